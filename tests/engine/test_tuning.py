import logging
import threading
from concurrent.futures import CancelledError
from types import SimpleNamespace

import numpy as np
import optuna
import pytest

import seqlvq
from seqlvq import Dataset, Evaluation, InputError, Settings, tune
from seqlvq.kernels import CountKernel
from seqlvq.progress import report
from seqlvq.selection import budget, tuner

ROWS = Dataset([str(row) for row in range(3000)], [0, 1] * 1500)


@pytest.fixture
def pretend(monkeypatch):
    """Puts `score(settings, folds)` in place of training, on a clock that only the runs move."""
    world = SimpleNamespace(now=0.0, calls=[])
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: world.now))

    def install(score, seconds=lambda train, settings: 0.0):
        def evaluate(splits, settings, epochs, **_):
            world.calls.append((settings, splits))
            for train, _ in splits * 10:
                report("Training", 0.0)
                world.now += seconds(train, settings) / 10
            scores = np.full((len(splits), 1), score(settings, round(3000 / len(splits[0][1]))))
            return Evaluation(scores, scores, scores[:, 0])

        monkeypatch.setattr(tuner, "evaluate", evaluate)
        return world

    return install


def test_it_mends_a_setting_that_holds_learning_back():
    data, calls = seqlvq.load("gap", per_class=60), []
    stuck = Settings(cost_rate=0.0)
    found = tune(data, stuck, 5, 10_000, trials=12, progress=lambda *call: calls.append(call))
    assert list(found.changes) == ["cost_rate"] and "cost_rate" in found.mattered
    assert found.settings == stuck.replace(**found.changes)
    assert found.verdict.startswith("Use cost_rate") and found.verdict in str(found)
    assert (found.trials, found.rows, found.notes) == (12, 120, ())
    assert calls == sorted(calls) and calls[-1][0] == calls[-1][1]
    folds = data.folds(3, 0) + data.folds(3, 1)
    assert found.score == seqlvq.evaluate(folds, stuck, 5).summary()["accuracy"]


def test_it_finds_a_combination_quietly_and_the_same_each_time(pretend, caplog, monkeypatch):
    pretend(lambda s, _: 0.6 + 0.1 * (s.locality == 4) + 0.1 * (s.cost_prior == 10))
    monkeypatch.setattr(logging.getLogger("optuna"), "propagate", True)
    first, second = tune(ROWS), tune(ROWS)
    assert first.changes == second.changes == {"locality": 4, "cost_prior": 10}
    assert first.mattered == ["locality", "cost_prior"]
    assert not caplog.records and optuna.logging.get_verbosity() == logging.INFO


def test_a_lead_that_fresh_folds_do_not_confirm_changes_nothing(pretend):
    world = pretend(lambda s, folds: 0.7 + 0.01 * (s.blend and folds == 3))
    found = tune(ROWS, trials=5)
    assert (found.best, found.settings, found.changes) == ({"blend": True}, Settings(), {})
    assert "no clear gain on fresh folds" in found.verdict
    assert found.verdict.endswith("No setting clearly mattered on its own.")
    tested = [frozenset(test.sequences) for _, splits in world.calls for _, test in splits]
    assert len(set(tested[-30:])) == 15 and not set(tested[-30:]) & set(tested[:-30])


def test_a_lead_that_only_reaches_the_majority_class_changes_nothing(pretend):
    pretend(lambda settings, _: 0.5 if settings.blend else 0.3)
    found = tune(ROWS, trials=3)
    assert found.gain.low > 0
    assert (found.settings, found.mattered) == (Settings(), [])


@pytest.mark.parametrize(
    ("settings", "kernel", "idle"),
    [
        (Settings(), None, {"hebbian_rate"}),
        (Settings.paper(), None, {"cost_rate", "cost_prior"}),
        (Settings(), CountKernel(), {"blend", "cost_rate", "cost_prior", "hebbian_rate"}),
    ],
)
def test_settings_without_effect_are_left_alone(pretend, settings, kernel, idle):
    world = pretend(lambda *_: 0.7)
    found = tune(ROWS, settings, trials=15, kernel=kernel)
    assert found.verdict.startswith("Keep the current settings: no others came out ahead.")
    for name in idle:
        assert {getattr(tried, name) for tried, _ in world.calls} == {getattr(settings, name)}


@pytest.mark.parametrize("slowness", [1, 30, 1000])
def test_slow_data_is_sampled_and_the_budget_holds(pretend, slowness):
    def seconds(train, settings):
        return slowness * (len(train) / 2000) ** 2 * (3 if settings.blend else 1)

    world, shares = pretend(lambda settings, _: 0.6 + 0.35 * settings.blend, seconds), []
    with seqlvq.reporting(lambda _, share: shares.append(share)):
        found = tune(ROWS, seconds=45)
    assert world.now <= 45
    assert found.rows < 3000 and f"samples of {found.rows:,} of the 3,000 rows" in str(found)
    assert shares == sorted(shares) and shares[-1] > 0.5
    if slowness < 1000:
        assert found.changes == {"blend": True}
    else:
        assert "too short to try" in str(found)


def test_time_that_a_sample_would_not_save_is_no_reason_for_one(pretend):
    pretend(lambda *_: 0.7, lambda train, _: 0.25 + 0.1 * (len(train) / 400) ** 2)
    assert tune(ROWS.take(slice(600)), seconds=45).rows == 600


def test_a_budget_that_allows_nothing_is_owned_up_to(pretend):
    pretend(lambda *_: 0.7, lambda *_: 5.0)
    found = tune(ROWS, seconds=10)
    assert (found.settings, found.trials) == (Settings(), 0)
    assert "too short even to score" in str(found) and "tried no others" in found._repr_html_()
    assert seqlvq.export.result_csv(found).startswith("setting,")


def test_a_change_that_is_refused_is_noted_and_tried_no_more(pretend):
    def score(settings, _):
        if settings.blend:
            raise InputError("Too large.")
        return 0.7

    world = pretend(score)
    assert tune(ROWS, trials=20).notes == ("Left out blend true: Too large.",)
    assert sum(settings.blend for settings, _ in world.calls) == 1


def test_cancel():
    cancel = threading.Event()
    with pytest.raises(CancelledError):
        tune(
            seqlvq.load("gap", per_class=10),
            None,
            0,
            cancel=cancel,
            progress=lambda *_: cancel.set(),
        )


@pytest.mark.parametrize(
    "options", [{"seconds": 0}, {"seconds": float("nan")}, {"trials": 1}, {"epochs": -1}]
)
def test_bad_input_is_named(options):
    with pytest.raises(InputError, match=f"{next(iter(options))} must be"):
        tune(ROWS, **options)
