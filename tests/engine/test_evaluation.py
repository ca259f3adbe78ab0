import threading
from concurrent.futures import CancelledError

import joblib
import numpy as np
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score

import seqlvq
from seqlvq import InputError, Settings, Trainer, evaluate


@pytest.fixture(scope="module")
def folds():
    unbalanced = seqlvq.load("gap", per_class=40).take(slice(15, None))
    return unbalanced.folds(4)


def test_scores_are_those_of_separate_runs_on_their_held_out_rows(folds):
    settings = Settings(seed=3, rule="hebbian")
    found = evaluate(iter(folds), settings, epochs=2)
    assert found.accuracy.shape == (4, 3)
    for run, (train, test) in enumerate(folds):
        trainer = Trainer(train, None, settings)  # which never sees the held-out rows
        for epoch in (1, 2):
            guesses = trainer.step().model.predict(test.sequences)
            assert found.accuracy[run, epoch] == accuracy_score(test.labels, guesses)
            balanced = balanced_accuracy_score(test.labels, guesses)
            assert found.balanced_accuracy[run, epoch] == pytest.approx(balanced)
        largest = np.bincount(train.labels).argmax()
        assert found.majority_rate[run] == np.mean(test.labels == largest)


def test_the_summary_is_the_mean_and_sample_spread_of_the_last_epoch():
    curves = np.array([[0.0, 0.7], [0.0, 0.8], [0.0, 0.9]])
    found = seqlvq.Evaluation(curves, curves / 2, np.full(3, 0.6))
    assert str(found) == "accuracy 80.0% ± 10.0%, balanced 40.0% ± 5.0%, majority class 60.0%"
    assert seqlvq.Evaluation(curves[:1], curves[:1], curves[0]).summary()["accuracy_std"] == 0


def test_threads_change_nothing_and_progress_counts_each_run(folds):
    calls = []
    serial = evaluate(folds, epochs=2, n_jobs=1)
    threaded = evaluate(folds, epochs=2, n_jobs=3, progress=lambda *call: calls.append(call))
    np.testing.assert_array_equal(serial.balanced_accuracy, threaded.balanced_accuracy)
    assert calls == [(1, 4), (2, 4), (3, 4), (4, 4)]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_cancel_acts_within_an_epoch(folds, n_jobs, monkeypatch):
    cancel, steps = threading.Event(), []
    monkeypatch.setattr(Trainer, "step", lambda _: steps.append(cancel.set()))
    with pytest.raises(CancelledError):
        evaluate(folds, epochs=50, n_jobs=n_jobs, cancel=cancel)
    assert 1 <= len(steps) <= n_jobs


@pytest.mark.filterwarnings("error")
def test_ctrl_c_leaves_no_run_going(folds, monkeypatch):
    interrupted, waiting, late = threading.Event(), [], []

    def step(trainer):
        if trainer.train is not folds[0][0]:
            waiting.append(threading.current_thread())
            late.append(interrupted.is_set())
            interrupted.wait(10)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Trainer, "step", step)
    with pytest.raises(KeyboardInterrupt):
        evaluate(folds, epochs=500, n_jobs=2, progress=interrupt)
    interrupted.set()
    for thread in waiting:
        thread.join(10)
    assert sum(late) <= 2  # a thread may just have passed its check


def test_bad_input_is_named(folds):
    train, test = folds[0]
    for cause, splits, options in [
        ("nothing to run", [], {}),
        ("no test sequences", [(train, test.take([]))], {}),
        ("epochs", folds, {"epochs": -1}),
        ("n_jobs", folds, {"n_jobs": 0}),
    ]:
        with pytest.raises(InputError, match=cause):
            evaluate(splits, **options)


@pytest.mark.parametrize("backend", ["sequential", "threading", "loky", "multiprocessing"])
def test_a_sweep_gives_the_same_on_each_backend(backend):
    def scores():
        ranked = seqlvq.sweep(
            seqlvq.load("gap", per_class=20), {"locality": [0, 1]}, None, 1, 2, n_jobs=2
        )
        return [one.validation.accuracy.tolist() for one in ranked]

    expected = scores()
    with joblib.parallel_config(backend):
        assert scores() == expected
