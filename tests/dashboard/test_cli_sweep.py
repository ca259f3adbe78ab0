"""`sweep` and `evaluate`, here and on a Dask cluster."""

import os
import signal
import socket
import sys
import threading
from concurrent.futures import CancelledError

import joblib
import pytest

import seqlvq
from command_line import MOTIFS, invoke, refusal, result, table, write
from seqlvq_dashboard.cli import cluster

SWEEP = "sweep", MOTIFS, "--try", "rule=fixed,gradient", "--try", "cost-rate=0.1,0.3", "--epochs", 2
EVALUATE = "evaluate", MOTIFS, "--folds", 4, "--epochs", 2


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_sweep_ranks_as_the_api_does_without_the_test_rows():
    found = result(*SWEEP, "--seeds", 2, "--seed", 4, "--test-size", 0.3, "-o", "ranking")
    train, _ = seqlvq.read(MOTIFS).split(0.3, 4)
    grid = {"rule": ["fixed", "gradient"], "cost_rate": [0.1, 0.3]}
    ranked = seqlvq.sweep(train, grid, seqlvq.Settings(seed=4), epochs=2, seeds=2)
    assert found["candidates"] == [
        one.values | one.validation.summary() | {"rank": one.rank, "near_best": one.near_best}
        for one in ranked
    ]
    assert [row["rule"] for row in table("ranking")] == [one.values["rule"] for one in ranked]


def test_the_best_flags_of_a_sweep_can_be_given_to_train():
    grid = "--try", "per-class-costs=true", "--try", "beta=none", "--try", "class_weight=balanced"
    out = invoke("sweep", "gap", *grid, "--epochs", 0, "--seeds", 1).out
    assert "gap (simulated)" in out
    used = result("train", "gap", "--epochs", 0, *out.partition("Best:")[2].split())["settings"]
    assert (used["per_class_costs"], used["beta"], used["class_weight"]) == (True, None, "balanced")


def test_cross_validation_and_repeated_splits():
    data = seqlvq.read(MOTIFS)
    folds = seqlvq.evaluate(data.folds(4) + data.folds(4, 1), epochs=2)
    assert result(*EVALUATE, "--repeats", 2, "-o", "runs")["scores"] == folds.summary()
    assert [float(row["accuracy"]) for row in table("runs")] == folds.accuracy[:, -1].tolist()
    splits = seqlvq.evaluate([data.split(0.5, seed) for seed in range(3)], epochs=1).summary()
    out = invoke("evaluate", MOTIFS, "--test-size", 0.5, "--repeats", 3, "--epochs", 1).out
    assert "{accuracy:.1%} ± {accuracy_std:.1%}".format(**splits) in out


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "seqlvq[dask]" in refusal(*SWEEP, "--scheduler", "tcp://127.0.0.1:0")


def test_an_absent_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "No Dask scheduler answers" in refusal(*SWEEP, "--scheduler", address)


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as own,
        distributed.Client(own, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize("words", [SWEEP, EVALUATE], ids=["sweep", "evaluate"])
def test_a_cluster_gives_the_serial_result(client, words, monkeypatch):
    serial = result(*words, "--jobs", 1)
    monkeypatch.setattr(seqlvq.Trainer, "step", lambda _: pytest.fail("it trained here"))
    assert result(*words, "--scheduler", client.scheduler.address) == serial


def test_bad_input_on_a_worker_comes_back_as_one_line(client):
    words = "evaluate", "gap", "--classes", 1, "--scheduler", client.scheduler.address
    assert "two classes" in refusal(*words)


def test_work_on_a_cluster_can_be_cancelled(client):
    cancel, folds = threading.Event(), seqlvq.load("gap").folds(3)
    with joblib.parallel_config("dask", client=client), pytest.raises(CancelledError):
        seqlvq.evaluate(folds, epochs=0, cancel=cancel, progress=lambda *_: cancel.set())


def test_killing_a_worker_changes_no_result(client):
    data, grid = seqlvq.load("gap"), {"rule": ["gradient", "hebbian"]}

    def scores(**options):
        ranked = seqlvq.sweep(data, grid, epochs=3, seeds=4, **options)
        return [(one.values, one.validation.accuracy.tolist()) for one in ranked]

    def folds(**options):
        return seqlvq.evaluate(data.folds(8), epochs=3, **options).accuracy.tolist()

    for work in (scores, folds):
        client.wait_for_workers(2, timeout=60)
        victim, pid = next(iter(client.run(os.getpid).items()))

        def kill(done, total, pid=pid):
            if done == 1:
                os.kill(pid, signal.SIGKILL)

        with joblib.parallel_config("dask", client=client):
            found = work(progress=kill)
        assert found == work(n_jobs=1)
        assert victim not in client.nthreads()


@pytest.mark.parametrize("words", [["evaluate"], ["sweep", "--try", "cost-rate=0.1"]])
def test_a_split_by_row_is_noted_once(words, tmp_path):
    rows = [["AAAA", "m"]] * 20 + [["BBBB", "w"]] * 20
    data = write(tmp_path / "common.csv", ["sequence", "label"], *rows)
    (note,) = result(words[0], data, *words[1:], "--epochs", 0)["notes"]
    assert note.startswith("Split by row")
