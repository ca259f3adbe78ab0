import dataclasses
from functools import partial

import numpy as np
import pytest

import seqlvq
from oracles import random_costs, random_sequences
from seqlvq import Costs, Dataset, InputError, Settings, Trainer

VARIANTS = [
    Settings(),
    Settings(rule="hebbian", per_class_costs=True),
    Settings(per_class_costs=True, prototypes_per_class=2, start="random"),
    Settings(beta=4, landmarks=30, class_weight="balanced"),
    Settings.paper(hebbian_every=1),
]


def trained(train, test=None, settings=None, epochs=10, **options):
    trainer = Trainer(train, test, settings, **options)
    return [trainer.step() for _ in range(epochs)][-1]


def assert_same(one, other):
    np.testing.assert_array_equal(one.model.alignment.parameters, other.model.alignment.parameters)
    np.testing.assert_array_equal(one.model.coefficients, other.model.coefficients)


@pytest.mark.parametrize("name", ["replacement", "gap"])
def test_the_defaults_solve_the_papers_data_on_every_seed(name):
    for seed in range(20):
        last = trained(*seqlvq.load(name, seed).split(0.5, seed), Settings(seed=seed), n_jobs=1)
        assert last.test.accuracy == 1
        if name == "replacement":
            assert np.sort(last.costs.matrix[np.triu_indices(5, 1)])[:2].tolist() == sorted(
                last.costs.matrix[[0, 2], [1, 3]]
            )


@pytest.mark.parametrize("preset", [partial(Settings, alignment="global"), Settings.paper])
@pytest.mark.parametrize("name", ["replacement", "gap"])
def test_the_papers_data_is_solved_with_the_papers_matrices(name, preset):
    perfect = 0
    for seed in range(20):
        last = trained(*seqlvq.load(name, seed).split(0.5, seed), preset(seed=seed), n_jobs=1)
        perfect += last.test.accuracy == 1
        costs = last.costs.matrix
        if name == "replacement":
            assert (
                max(costs[0, 1], costs[2, 3]) < min(costs[:2, 2:4].min(), costs[-1, :-1].min()) / 2
            )
        else:
            swaps, gaps = costs[np.triu_indices(4, 1)], costs[-1, :-1]
            assert swaps.max() < gaps.min() and swaps.mean() < gaps.mean() / 2
            assert swaps.max() < gaps.min() / 2 or preset == Settings.paper
    assert perfect >= 19


def test_three_real_chromosomes(real_data):
    real_data("copenhagen")
    sets = [seqlvq.load("chromosomes", s, classes=[4, 5, 6], per_class=165) for s in range(5)]
    scores = [trained(*data.split(0.5, seed)).test.accuracy for seed, data in enumerate(sets)]
    assert np.mean(scores) >= 0.975


def test_all_real_chromosomes(real_data):
    real_data("copenhagen")
    a, b = (seqlvq.load("chromosomes", part=part) for part in "ab")
    hits = [trained(x).model.predict(y.sequences) == y.labels for x, y in ((a, b), (b, a))]
    assert np.mean(hits) >= 0.972


def test_the_papers_preset():
    trainer = Trainer(*seqlvq.load("gap").split(), Settings.paper(hebbian_rate=1e-4))
    snapshots = [trainer.snapshot] + [trainer.step() for _ in range(7)]
    standard = Costs.unit("ABCD", 1 / 3, 1 / 6).matrix
    np.testing.assert_allclose(snapshots[0].costs.matrix, standard, rtol=0.01)
    assert [s.epoch for s in snapshots[1:] if s.costs != snapshots[s.epoch - 1].costs] == [3, 6]
    assert snapshots[-1].model.coefficients.min() >= 0


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_neither_threads_nor_test_data_change_a_run(settings):
    train, test = seqlvq.load("chromosomes-simulated", classes=[20, 21, 22], per_class=40).split()
    last = trained(train, test, settings, 2, n_jobs=2)
    assert_same(last, trained(train, None, settings, 2, n_jobs=1))
    wider = Dataset(train.sequences, train.labels, alphabet=[*train.alphabet, "test only"])
    assert_same(last, trained(wider, None, settings, 2))
    predicted = last.model.predict(test.sequences)
    np.testing.assert_array_equal(predicted, train.classes[last.test.predicted])
    np.testing.assert_allclose(last.model.coefficients.sum(axis=0), 1, atol=1e-5)


def test_threads_do_not_change_a_run_that_spans_many_blocks():
    data = seqlvq.load("chromosomes-simulated", classes=[19, 20, 21, 22], per_class=400)
    assert_same(trained(data, epochs=1, n_jobs=1), trained(data, epochs=1, n_jobs=2))


def test_snapshots_cannot_be_changed():
    last = trained(*seqlvq.load("gap").split(), epochs=1)
    with pytest.raises(dataclasses.FrozenInstanceError):
        last.epoch = 5
    model, descent = last.model, last.descent
    for array in (last.costs.matrix, model.coefficients, last.test.predicted, descent.costs):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


@pytest.mark.parametrize("update", ["batch", "online"])
@pytest.mark.parametrize("rule", ["gradient", "hebbian"])
def test_training_stays_finite_with_negative_distances(rule, update):
    # A-B and B-C are free but A-C is dear, so B lies less than nothing from the mean of A and C.
    costs = Costs.unit("ABCD", 5, 5).with_cost(0, 1, 0).with_cost(1, 2, 0)
    train = test = Dataset(["AA", "BB", "CC", "DD", "DB", "DA"], [0, 0, 0, 1, 1, 1])
    values = {"locality": 0, "hebbian_rate": 1, "cost_rate": 1, "prototype_prior": 0}
    trainer = Trainer(
        train, test, Settings(rule=rule, prototype_update=update, start_costs=costs, **values)
    )
    assert trainer.snapshot.model.prototype_distances(train.sequences).min() < 0
    for _ in range(15):
        distances = trainer.step().model.prototype_distances(train.sequences)
        assert np.isfinite(distances).all() and np.isfinite(trainer.snapshot.cost)


@pytest.mark.parametrize("rule", ["gradient", "hebbian"])
@pytest.mark.parametrize("freeze", ["gaps", "replacements"])
def test_frozen_costs_keep_their_exact_value(rule, freeze):
    start = random_costs(np.random.default_rng(0), "ABCD", symmetric=True)
    settings = Settings(rule=rule, freeze=freeze, start_costs=start)
    moved = trained(seqlvq.load("gap"), None, settings, 2).costs.matrix != start.matrix
    assert moved[-1].any() == (freeze != "gaps")
    assert moved[:-1, :-1].any() == (freeze != "replacements")


def test_rare_symbols_follow_their_kind():
    rng = np.random.default_rng(0)
    data, rare = seqlvq.load("replacement"), [f"r{k}" for k in range(150)]
    last = trained(Dataset([[*s, rng.choice(rare)] for s in data.sequences], data.labels))
    costs = last.costs.matrix
    among_rare = costs[4:-1, 4:-1][costs[4:-1, 4:-1] > 0]
    assert np.log(among_rare).std() < 0.1
    assert costs[0, 1] < costs[0, 2] / 2


def test_class_weights_help_the_small_class():
    rng, gains = np.random.default_rng(0), []
    for _ in range(5):  # with 30 test rows of the small class, one draw says little
        sequences = [
            "".join(rng.choice(["A", "B"], 30, p=[p, 1 - p])) for p in [0.5] * 540 + [0.62] * 60
        ]
        splits = Dataset(sequences, [0] * 540 + [1] * 60).split()
        plain, weighted = (
            trained(*splits, Settings(class_weight=weight, landmarks=40)).test
            for weight in ("none", "balanced")
        )
        assert plain.majority_rate == 0.9
        gains.append(weighted.balanced_accuracy - plain.balanced_accuracy)
    assert np.mean(gains) > 0.05


def test_a_test_class_that_training_lacks_counts_as_wrong():
    test = trained(Dataset(["AA", "BB"], ["a", "b"]), Dataset(["AA", "AB"], ["a", "c"])).test
    assert test.accuracy == test.balanced_accuracy == 0.5


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
@pytest.mark.parametrize(
    ("sequences", "labels", "least"),
    [
        (["AB"] * 4, [0, 0, 1, 1], 0.5),
        (["A", "B"], [0, 1], 1),
        (["", "", "AAA", "AAAA"], [0, 0, 1, 1], 1),
        (["AAB", "AAA", "ABA", "CCC"], [0, 0, 0, 1], 1),
    ],
)
def test_degenerate_data_gives_a_result(settings, sequences, labels, least):
    last = trained(Dataset(sequences, labels), None, settings, 3)
    assert np.isfinite(last.cost) and np.isfinite(last.model.margins(["", "ZZ"])).all()
    assert np.mean(last.model.predict(sequences) == labels) >= least


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (Dataset(["A", "B"], [0, 0]), "two classes"),
        (Dataset([], []), "two classes"),
        (Dataset(["", ""], [0, 1]), "empty"),
        (Dataset(["A", "B"]), "no labels"),
        (Dataset(["A" * 20000, "B" * 20000] * 100, [0, 1] * 100), "alignment cells"),
    ],
)
def test_impossible_data_gets_a_clear_error(data, message):
    with pytest.raises(InputError, match=message):
        Trainer(data)


def test_too_many_costs_are_refused():
    tokens = [f"t{k}" for k in range(1000)]
    data = Dataset(random_sequences(np.random.default_rng(0), tokens, 100, 50), np.arange(100) % 50)
    with pytest.raises(InputError, match="one matrix"):
        Trainer(data, None, Settings(per_class_costs=True))
