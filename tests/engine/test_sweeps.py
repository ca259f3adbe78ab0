import csv
import threading
from concurrent.futures import CancelledError

import pytest

import seqlvq
from seqlvq import InputError, Settings, Trainer, sweep

GRID = {"rule": ["fixed", "gradient"], "prototypes_per_class": [1, 2]}


@pytest.fixture(scope="module")
def data():
    return seqlvq.load("gap", per_class=40).take(slice(20, None))


def outcome(ranked):
    return [(one.values, one.validation.accuracy.tolist()) for one in ranked]


@pytest.mark.parametrize(
    ("weight", "measure"), [("none", "accuracy"), ("balanced", "balanced_accuracy")]
)
def test_every_combination_is_ranked_best_first(data, weight, measure):
    ranked = sweep(data, GRID, Settings(class_weight=weight), epochs=2, seeds=2)
    points = {(one.settings.rule, one.settings.prototypes_per_class) for one in ranked}
    assert points == {("fixed", 1), ("fixed", 2), ("gradient", 1), ("gradient", 2)}
    assert all(one.settings.class_weight == weight for one in ranked)
    means = [getattr(one.validation, measure)[:, -1].mean() for one in ranked]
    assert means == sorted(means, reverse=True)
    assert means[0] > means[-1]


def test_validation_rows_come_from_training_and_are_the_same_for_all(data, monkeypatch):
    train, test = data.split(0.3)
    splits, start = {}, Trainer.__init__

    def watched(trainer, learned, scored, settings, **options):
        learned_rows, scored_rows = set(learned.sequences), set(scored.sequences)
        assert not learned_rows & scored_rows
        assert learned_rows | scored_rows == set(train.sequences) - set(test.sequences)
        splits.setdefault(settings.seed, []).append(frozenset(scored_rows))
        start(trainer, learned, scored, settings, **options)

    monkeypatch.setattr(Trainer, "__init__", watched)
    sweep(train, GRID, Settings(seed=7), epochs=0, seeds=2)
    assert {seed: (len(own), len(set(own))) for seed, own in splits.items()} == {
        7: (4, 1),
        8: (4, 1),
    }
    assert splits[7] != splits[8]


def test_a_candidates_scores_are_its_own_at_any_thread_count(data):
    calls = []
    ranked = sweep(data, GRID, epochs=2, seeds=2, n_jobs=3, progress=lambda *c: calls.append(c))
    assert outcome(ranked) == outcome(sweep(data, GRID, epochs=2, seeds=2, n_jobs=1))
    assert calls == [(done, 8) for done in range(1, 9)]
    for one in ranked:
        trainer = Trainer(*data.split(0.3, 1), one.settings.replace(seed=1))
        assert one.validation.accuracy[1, 1] == trainer.step().test.accuracy


def test_cancel(data):
    cancel, calls = threading.Event(), []
    with pytest.raises(CancelledError):
        sweep(data, GRID, epochs=1, cancel=cancel, progress=lambda *_: calls.append(cancel.set()))
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("grid", "seeds", "cause"),
    [
        ({}, 1, "needs"),
        ({"rule": []}, 1, "needs"),
        ({"seed": [1, 2]}, 1, "needs"),
        (GRID, 0, "needs"),
        (GRID, 10**9, "limit"),
        ({"rule": ["fixed", "best"]}, 1, "rule must be"),
        ({"speed": [1]}, 1, "no setting"),
    ],
)
def test_a_bad_grid_is_refused_before_any_run(data, grid, seeds, cause):
    with pytest.raises(InputError, match=cause):
        sweep(data, grid, seeds=seeds, progress=lambda *_: pytest.fail("it ran"))


@pytest.mark.parametrize(
    ("grid", "settings", "cause"),
    [
        ({"hebbian_rate": [0.1, 0.2]}, {}, "hebbian_rate has no effect while rule is gradient"),
        ({"rule": ["fixed", "hebbian"], "cost_rate": [0.1]}, {}, "cost_rate .* while rule is"),
        ({"start": ["half"]}, {"start_costs": "BLOSUM62"}, "while start_costs is BLOSUM62"),
        ({"prototype_prior": [1]}, {"prototype_update": "online"}, "prototype_update is online"),
    ],
)
def test_a_setting_without_effect_is_refused_with_the_reason(data, grid, settings, cause):
    with pytest.raises(InputError, match=cause):
        sweep(data, grid, Settings(**settings), progress=lambda *_: pytest.fail("it ran"))


def test_points_that_give_the_same_run_are_one_candidate(data):
    grid, calls = {"rule": ["fixed", "gradient"], "cost_rate": [0.1, 0.3, 0.3]}, []
    ranked = sweep(data, grid, epochs=1, seeds=1, progress=lambda *call: calls.append(call))
    labels = ["rule fixed", "rule gradient, cost_rate 0.1", "rule gradient, cost_rate 0.3"]
    assert sorted(one.label for one in ranked) == labels
    assert calls[-1] == (3, 3)


def test_ties_share_a_rank_and_only_clear_losers_are_marked():
    data = seqlvq.load("gap", per_class=100)
    ranked = sweep(data, {"cost_rate": [0, 0.3, 0.31]}, Settings(prototype_rate=0.0), seeds=5)
    assert [one.validation.summary()["accuracy"] for one in ranked[:2]] == [1, 1]
    assert [(one.rank, one.near_best) for one in ranked] == [(1, True), (1, True), (3, False)]
    assert ranked.verdict.startswith("2 candidates share the best score")
    rows = list(csv.DictReader(seqlvq.export.result_csv(ranked).splitlines()))
    assert [(row["cost_rate"], row["rank"]) for row in rows] == [
        ("0.3", "1"),
        ("0.31", "1"),
        ("0", "3"),
    ]
    assert (rows[0]["result_of"], rows[0]["data"]) == (str(ranked.basis), "simulated")
