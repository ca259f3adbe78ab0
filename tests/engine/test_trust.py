"""What makes a learned matrix, and the scores beside it, worth believing."""

import numpy as np
import pytest

import seqlvq
from oracles import random_sequences
from seqlvq import Costs, Dataset, InputError, Settings, Trainer, stability


def epochs(train, test, settings, count=10):
    trainer = Trainer(train, test, settings, n_jobs=1)
    return [trainer.snapshot, *(trainer.step() for _ in range(count))]


def shuffled(data):
    return Dataset(data.sequences, np.random.default_rng(0).permutation(data.labels))


def test_the_seed_does_not_change_the_matrix_of_short_sequences(real_data):
    data = seqlvq.read(real_data("sets") / "tcr.tsv")
    one, other = (epochs(data, None, Settings(seed=seed), 3)[-1].costs for seed in (0, 1))
    assert one == other != Costs.unit(data.alphabet, gap=0.75)


@pytest.mark.parametrize("repeats", [1, 3])
def test_labels_without_signal_score_near_chance_in_training_too(repeats):
    sequences = random_sequences(np.random.default_rng(0), "ABCD", 300, 25, 15) * repeats
    run = epochs(Dataset(sequences, np.arange(300 * repeats) % 2), None, Settings(), 5)
    assert all(0.35 < snapshot.train.accuracy < 0.65 for snapshot in run)


def test_the_prior_follows_the_data():
    clean = seqlvq.load("chromosomes-simulated", classes=[4, 5, 6], per_class=60)
    loose, firm = (epochs(data, None, Settings(), 1)[-1] for data in (clean, shuffled(clean)))
    assert loose.prototypes.prior < 1 < firm.prototypes.prior
    assert epochs(clean, None, Settings(prototype_prior=3), 1)[-1].prototypes.prior == 3


def test_weak_signal_is_not_lost_to_overfitting(real_data):
    data = seqlvq.read(real_data("files") / "biofam.csv", "15..30", "sex")
    found = seqlvq.evaluate([fold for seed in range(4) for fold in data.folds(5, seed)])
    assert found.accuracy[:, -1].mean() > found.majority_rate.mean() + 0.03
    assert found.accuracy[:, -1].mean() > found.accuracy[:, 0].mean() - 0.01


@pytest.mark.parametrize(
    "values",
    [
        {"locality": 10},
        {"locality": 0},
        {"sharpness": 0},
        {"sharpness": 500},
        {"prototype_prior": 0},
        {"cost_rate": 1, "cost_prior": 0},
        {"rule": "hebbian", "hebbian_rate": 1},
        {"landmarks": 3},
    ],
    ids=str,
)
def test_no_extreme_setting_collapses_unseen(real_data, values):
    real_data("copenhagen")
    data = seqlvq.load("chromosomes", classes=[4, 5, 6], per_class=40)
    last = epochs(*data.split(), Settings(**values))[-1]
    assert last.test.accuracy > last.train.accuracy - 0.2
    assert last.test.accuracy > 0.85 or "locality" not in values


@pytest.mark.parametrize("rule", ["gradient", "hebbian"])
def test_symbols_that_training_lacks_change_nothing_even_with_a_start_matrix(rule):
    data = seqlvq.load("gap", per_class=20)
    wider = Dataset(data.sequences, data.labels, alphabet="ABCDXYZ")
    starts = (data, "ABCD"), (wider, "ABCD"), (wider, "ABCDXY")
    first, *others = (
        epochs(train, None, Settings(rule=rule, start_costs=Costs.unit(known, gap=0.75)), 2)[-1]
        for train, known in starts
    )
    for other in others:
        np.testing.assert_allclose(other.costs.over("ABCD").matrix, first.costs.matrix)


@pytest.mark.parametrize(("name", "alike"), [("replacement", "AB CD"), ("gap", "AB AC AD BC CD")])
def test_the_teaching_preset_climbs_from_near_chance(name, alike):
    splits = [seqlvq.load(name, seed).split(0.5, seed) for seed in range(20)]
    runs = [epochs(*split, Settings.teaching(seed=seed), 12) for seed, split in enumerate(splits)]
    curves = np.array([[snapshot.test.accuracy for snapshot in run] for run in runs])
    mean = curves.mean(axis=0)
    assert mean[0] <= 0.7 and mean[0] + 0.05 < mean[3] <= 0.9
    assert (curves[:, 12] == 1).sum() >= 19
    cells = tuple(zip(*(map("ABCD".index, pair) for pair in alike.split()), strict=True))
    costs = np.array([run[-1].costs.matrix[cells] for run in runs])
    assert np.median(costs.max(axis=1) / costs.min(axis=1)) < 1.15


def test_the_presets_gain_on_three_real_chromosomes(real_data):
    real_data("copenhagen")
    sets = [seqlvq.load("chromosomes", s, classes=[4, 5, 6], per_class=165) for s in range(20)]
    splits = [data.split(0.5, seed) for seed, data in enumerate(sets)]
    paper = Settings.paper(hebbian_rate=5e-5)
    fixed, learned = (
        seqlvq.evaluate(splits, s).accuracy for s in (paper.with_fixed_costs(), paper)
    )
    # The median, since the Hebbian rule loses over ten points on about one split in a hundred.
    assert np.median(learned[:, -1] - fixed[:, -1]) >= 0.01
    taught = seqlvq.evaluate(splits[:5], Settings.teaching(), 12).accuracy.mean(axis=0)
    assert taught[-1] >= taught[0] + 0.03


def test_stability_finds_the_planted_swaps():
    found = stability(seqlvq.load("replacement"))
    best = found.findings()[:2]
    assert {(one.symbol, one.other) for one in best} == {("A", "B"), ("C", "D")}
    assert all(one.low < one.mean < one.high < one.start and one.usage > 0.5 for one in best)
    assert "A ↔ B is cheaper" in repr(found) and len(found.entries()) == 10


def test_stability_finds_little_under_shuffled_labels(real_data):
    found = stability(shuffled(seqlvq.read(real_data("sets") / "tcr.tsv").split()[0]))
    assert len(found.findings()) <= len(found.entries()) / 10


def test_stability_leaves_frozen_costs_alone_and_counts_usage():
    data = Dataset(["A" * k + last for last in "BC" for k in range(8)], [0] * 8 + [1] * 8)
    found = stability(data, Settings(freeze="gaps"), 2, 2)
    assert not found.reliable[-1].any()
    np.testing.assert_array_equal(found.mean.matrix[-1], found.start.matrix[-1])
    assert found.usage[0, -1] == pytest.approx(2.8, rel=0.01)  # the mean difference in length
    with pytest.raises(InputError, match="nothing to judge"):
        stability(data, Settings(rule="fixed"))


def test_similar_symbols_come_to_stand_together():
    costs = Costs.unit("ABCDEF")
    for pair in (0, 3), (3, 5), (0, 5), (1, 4):
        costs = costs.with_cost(*pair, 0.1)
    order = "".join("ABCDEF"[k] for k in costs.similarity_order())
    assert sorted(order) == list("ABCDEF")
    for group in "ADF", "BE":
        assert np.ptp([order.index(symbol) for symbol in group]) == len(group) - 1
