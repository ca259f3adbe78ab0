import errno
import json
import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from Bio.Align import substitution_matrices
from sklearn.metrics import accuracy_score, balanced_accuracy_score

import seqlvq
from command_line import EXAMPLES, MOTIFS, SEQLVQ, invoke, refusal, result, table, write
from seqlvq_dashboard.cli import stopping


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def trained(train, test=None, settings=None, epochs=3):
    trainer = seqlvq.Trainer(train, test, settings)
    for _ in range(epochs):
        trainer.step()
    return trainer.snapshot


def assert_holds(file, snapshot):
    model, _, epochs = seqlvq.read_model(file)
    assert epochs == snapshot.epoch
    assert model.costs() == snapshot.model.costs()
    np.testing.assert_array_equal(model.coefficients, snapshot.model.coefficients)


def test_every_output_holds_what_the_api_gives():
    files = "-o m --costs c --ncbi n --history h --distances d --predictions p"
    found = result("train", MOTIFS, *f"--test-size 0.4 --seed 5 --epochs 3 {files}".split())
    train, test = seqlvq.read(MOTIFS).split(0.4, 5)
    last = trained(train, test, seqlvq.Settings(seed=5))

    assert_holds("m", last)
    assert seqlvq.read_costs("c") == last.costs
    np.testing.assert_allclose(seqlvq.read_costs("n").matrix, last.costs.matrix, atol=1e-12)
    assert [row["epoch"] for row in table("h")] == ["0", "1", "2", "3"]
    assert float(table("h")[-1]["test"]) == found["test"]["accuracy"]
    distances = [[float(row[name]) for name in train.ids] for row in table("d")]
    expected = seqlvq.pairwise_distances(train.sequences, costs=last.costs, normalise=True)
    np.testing.assert_allclose(distances, expected, rtol=1e-5)

    rows = [row for row in table("p") if row["part"] == "test"]
    assert [row["id"] for row in rows] == test.ids
    guesses = [row["predicted"] for row in rows]
    assert found["test"]["accuracy"] == accuracy_score(test.labels, guesses)
    balanced = balanced_accuracy_score(test.labels, guesses)
    assert found["test"]["balanced_accuracy"] == pytest.approx(balanced)
    assert found["test"]["majority_rate"] == last.test.majority_rate


def test_flags_change_the_papers_preset():
    flags = "--paper --epochs 3 --hebbian-every 2 --per-class-costs --beta none --baseline"
    done = invoke("train", "gap", *flags.split(), "--costs", "c", "--costs-of", 2)
    settings = seqlvq.Settings.paper(hebbian_every=2, per_class_costs=True, beta=None)
    last = trained(seqlvq.load("gap"), settings=settings)
    assert_holds("gap.seqlvq", last)
    assert seqlvq.read_costs("c") == last.class_costs(2) != last.costs
    assert "train, fixed costs" in done.out


def test_a_start_matrix_is_converted_and_used():
    Path("blosum").write_text(str(substitution_matrices.load("BLOSUM62")))
    flags = "--label 2 --start-costs blosum --gap-penalty 6 --epochs 0 --costs c"
    found = result("train", EXAMPLES / "simulated-peptides.fasta", *flags.split())
    costs = seqlvq.read_costs("c")
    expected = seqlvq.read_costs("blosum", costs.alphabet, gap_penalty=6).matrix
    np.testing.assert_allclose(costs.matrix / costs.matrix.max(), expected / expected.max(), 0.02)
    assert found["notes"]


def test_simulated_data_is_called_so_everywhere():
    flags = "--classes 4,5 --per-class 8 --epochs 1 -o m --costs c --ncbi n --history h"
    source = "chromosomes-simulated"
    words = "train", f"{source}:a", "--test", f"{source}:b", *flags.split()
    assert "test (simulated)" in invoke(*words, "--distances", "d", "--predictions", "p").out
    assert result(*words)["data"] == {
        "name": f"{source}:a",
        "simulated": True,
        "sequences": 16,
        "classes": 2,
        "symbols": len(seqlvq.load(source, per_class=1).alphabet),
    }
    for name in "cnhdp":
        assert "simulated" in Path(name).read_text()
    assert seqlvq.read_costs("n").alphabet == seqlvq.read_costs("c").alphabet


def test_an_unnamed_model_replaces_no_earlier_one():
    names = [result("train", "gap", "--epochs", epochs)["files"]["model"] for epochs in (1, 0)]
    assert names == ["gap.seqlvq", "gap-2.seqlvq"]
    assert seqlvq.read_model("gap.seqlvq")[2] == 1


def test_a_test_file_is_read_like_the_training_data():
    data = seqlvq.load("gap", seed=1)
    rows = [*zip(data.sequences, data.labels, strict=True), (seqlvq.load("gap").sequences[0], 3)]
    write("test.csv", ["sequence", "label"], *rows)
    found = result("train", "gap", "--test", "test.csv", "--epochs", 3)
    hits = trained(seqlvq.load("gap"), data).test.accuracy * len(data)
    assert found["test"]["accuracy"] == pytest.approx(hits / len(rows))
    assert "labels that training lacks: '3'" in found["notes"][0]
    assert "1 of 201 test sequences are in the training data" in found["notes"][1]
    assert "Training has '1', '2'" in refusal("train", "gap", "--test", MOTIFS)


def test_a_resumed_run_equals_one_that_never_stopped():
    result("train", MOTIFS, "--test-size", 0.3, "--epochs", 2, "-o", "half")
    result("train", "--resume", "half", "--epochs", 5, "-o", "whole")
    assert_holds("whole", trained(*seqlvq.read(MOTIFS).split(0.3), epochs=5))

    assert result("train", "--resume", "whole", "--costs", "c")["files"] == {"costs": "c"}
    result("train", "--resume", "half", "--epochs", 3, "--cost-rate", 0, "-o", "held")
    assert seqlvq.read_model("held")[0].costs() == seqlvq.read_model("half")[0].costs()
    assert "seed cannot change" in refusal("train", "--resume", "half", "--seed", 9)
    assert "--paper cannot change" in refusal("train", "--resume", "half", "--paper")
    assert "at epoch 2" in refusal("train", "--resume", "half", "--epochs", 1)


def test_ctrl_c_saves_the_last_finished_epoch():
    words = [SEQLVQ, "train", "gap", "--epochs", "100000", "-o", "m", "--history", "h"]
    terminal = os.environ | {"TTY_COMPATIBLE": "1", "TERM": "xterm"}
    with subprocess.Popen(words, env=terminal, stderr=subprocess.PIPE) as process:
        try:
            shown = b""
            while b"/100,000 train" not in shown or b" 0/100,000" in shown:
                shown = process.stderr.read1()
                assert shown, "it ended before a progress bar showed an epoch"
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1].decode()
        finally:
            process.kill()
    assert process.returncode == 130
    epoch = seqlvq.read_model("m")[2]
    assert f"Epoch {epoch} is saved" in said
    assert len(table("h")) == epoch + 1
    result("train", "--resume", "m", "--epochs", epoch + 2, "-o", "on")
    assert_holds("on", trained(seqlvq.load("gap"), epochs=epoch + 2))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_run_survives_a_second_signal_and_remembers_its_goal(number, monkeypatch):
    step, write_file = seqlvq.Trainer.step, seqlvq.io.write_atomically

    def stopped_step(trainer):
        if step(trainer).epoch == 3:
            signal.raise_signal(number)

    with monkeypatch.context() as patch:
        patch.setattr(seqlvq.Trainer, "step", stopped_step)
        patch.setattr(
            seqlvq.io, "write_atomically", lambda *a: signal.raise_signal(number) or write_file(*a)
        )
        assert invoke("train", "gap", "--epochs", 4, "-o", "m").status == 130
    assert seqlvq.read_model("m")[2] == 3
    result("train", "--resume", "m")
    assert_holds("m.seqlvq", trained(seqlvq.load("gap"), epochs=4))


def test_a_closed_terminal_shows_a_slow_epoch_moving_and_then_leaves_a_saved_run():
    rows = np.random.default_rng(0).choice(list("ACGT"), (2, 5000))
    write("long.csv", ["sequence", "label"], *zip(map("".join, rows), "xy", strict=True))
    ours, theirs = pty.openpty()
    words = [SEQLVQ, "train", "long.csv", "--beta", "1", "--epochs", "1", "-o", "m"]
    with subprocess.Popen(words, env=os.environ | {"TERM": "xterm"}, stderr=theirs) as process:
        try:
            os.close(theirs)
            shown = ""
            while not re.search(r"Epoch.* [1-4]\d%", shown):
                shown = os.read(ours, 65536).decode(errors="replace")
            os.close(ours)
            process.send_signal(signal.SIGHUP)
            process.wait(60)
        finally:
            process.kill()
    assert seqlvq.load_run("m").snapshot.epoch == 0


def test_work_that_checks_no_flag_is_interrupted_all_the_same(monkeypatch):
    def deaf(*_, **__):
        signal.raise_signal(signal.SIGINT)
        for _ in range(3000):
            time.sleep(0.01)
        pytest.fail("not interrupted")

    monkeypatch.setattr(stopping, "PATIENCE", 0.05)
    monkeypatch.setattr(seqlvq, "load", deaf)
    done = invoke("train", "gap")
    assert (done.status, done.err) == (130, "Interrupted.\n")


@pytest.mark.parametrize("held", ["m.seqlvq", "*"])
def test_a_failed_final_write_costs_neither_the_model_nor_the_other_files(
    held, monkeypatch, tmp_path_factory
):
    write_file = seqlvq.io.write_atomically

    def locked(path, content):
        if path.match(held) and path.resolve().parent == Path.cwd():
            raise OSError(errno.EACCES, "Permission denied", str(path))
        write_file(path, content)

    monkeypatch.setattr(seqlvq.io, "write_atomically", locked)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("spare")))
    done = invoke("train", "gap", "--epochs", 3, "-o", "m.seqlvq", "--history", "h", "--json")
    files = json.loads(done.out)["files"]
    assert done.status == 1 and f"Permission denied. It is kept as {files['model']}." in done.err
    assert_holds(files["model"], trained(seqlvq.load("gap")))
    assert len(table(files["history"])) == 4


def test_closed_output_streams_are_no_error():
    done = subprocess.run(["sh", "-c", f'"{SEQLVQ}" train gap --epochs 1 -o m >&- 2>&-'])
    assert done.returncode == 0 and seqlvq.read_model("m")[2] == 1


def test_a_kernel_takes_the_place_of_alignment():
    words = "gap", "--per-class", 20, "--kernel", "fisher", "--kernel-n-states", 2, "--epochs", 1
    found = result("train", *words, "-o", "k.seqlvq")
    assert found["kernel"] == {"name": "fisher", "n_states": 2}
    assert result("train", "--resume", "k.seqlvq", "--epochs", 2)["epochs"] == 2
    data, kernel = (
        seqlvq.load("gap", per_class=20),
        seqlvq.kernels.KERNELS["fisher"].make(n_states=2),
    )
    expected = seqlvq.Trainer(data, kernel=kernel).step().model.predict(data.sequences)
    rows = result("predict", "k.seqlvq", "gap", "--per-class", 20)["predictions"]
    assert [row["predicted"] for row in rows] == expected.tolist()
    scores = seqlvq.evaluate(data.folds(5), epochs=1, kernel=kernel).summary()
    assert result("evaluate", *words)["scores"] == scores
    assert "no costs" in refusal("train", *words, "--costs", "c.csv")
    assert "--kernel-k goes with --kernel count" in refusal("train", *words, "--kernel-k", 2)


def test_a_blend_reports_and_draws_its_weights():
    found = result("train", "gap", "--blend", "--epochs", "2", "--figure", "blend", "blend.svg")
    data = seqlvq.load("gap")
    model = seqlvq.AlignmentLVQ(blend=True, epochs=2).fit(data.sequences, data.labels)
    assert found["blend"] == model.blend_
    assert "long k-mers (motifs)" in Path("blend.svg").read_text("utf-8")
    assert "--blend" in refusal("train", "gap", "--figure", "blend", "none.svg")


def test_it_says_which_alignment_was_chosen_and_exports_its_costs():
    flags = "motif", "--per-class", "20", "--epochs", "1", "-o", "m.seqlvq"
    found = result("train", *flags, "--costs", "costs.csv", "--search", "search.txt")
    costs = seqlvq.load_model("m.seqlvq").costs_
    affine = {"opening": costs.opening, "extension": costs.extension}
    assert found["alignment"] == {"kind": "local", "matrix": None, **affine}
    assert seqlvq.read_costs("costs.csv") == costs
    assert substitution_matrices.read("search.txt")["A", "C"] < 0
    assert "Local alignment was chosen" in invoke("train", *flags).out
