"""`compare` and `tune`."""

import signal
from pathlib import Path

import pytest

import seqlvq
from command_line import MOTIFS, invoke, result, table

QUICK = "--epochs", 1, "--seed", 4, "--test-size", 0.5


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def training_rows():
    return seqlvq.read(MOTIFS).split(0.5, 4)[0]


def test_compare_gives_the_engines_table_and_verdict():
    expected = seqlvq.compare(training_rows(), seqlvq.Settings(seed=4), 1, 2, 1)
    words = "compare", MOTIFS, *QUICK, "--folds", 2, "--repeats", 1
    found = result(*words, "-o", "table.csv")
    assert found["verdict"] == expected.verdict
    assert [row["gain"] for row in found["learners"]] == expected.columns()["gain"]
    assert [row["learner"] for row in table("table.csv")] == expected.columns()["learner"]
    assert expected.verdict in invoke(*words).out


def test_tune_gives_the_engines_answer_without_the_test_rows():
    settings = seqlvq.Settings(seed=4, rule="fixed")
    expected = seqlvq.tune(training_rows(), settings, 1, 9999, trials=3)
    flags = "--rule", "fixed", "--seconds", 9999, "--trials", 3
    found = result("tune", MOTIFS, *QUICK, *flags, "-o", "effects.csv", "--figure", "e.svg")
    assert "What each change gains" in Path("e.svg").read_text("utf-8")
    assert (found["verdict"], found["changes"]) == (expected.verdict, expected.changes)
    assert (found["trials"], found["rows"]) == (3, len(training_rows()))
    assert [float(row["gain"]) for row in table("effects.csv")] == expected.columns()["gain"]


@pytest.mark.parametrize("command", ["compare", "tune"])
def test_ctrl_c_stops_it_and_writes_nothing(command, monkeypatch):
    monkeypatch.setattr(seqlvq.Trainer, "step", lambda _: signal.raise_signal(signal.SIGINT))
    done = invoke(command, "gap", "--jobs", 1, "-o", "table.csv")
    assert (done.status, done.out, list(Path().iterdir())) == (130, "", [])
