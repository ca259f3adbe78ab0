"""What all commands share: help, errors and care for files."""

import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import seqlvq
from command_line import EXAMPLES, MOTIFS, invoke, refusal, result, write
from seqlvq_dashboard import cli, server


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_help_loads_nothing_slow():
    script = f"""
import contextlib, sys
from seqlvq_dashboard.cli import main
for words in [[], *([name] for name in {list(cli.COMMANDS)})]:
    with contextlib.suppress(SystemExit):
        main([*words, "--help"])
print("loaded", {{"numba", "sklearn", "scipy", "pandas", "panel", "rich"}} & set(sys.modules))
"""
    out = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert out.count("usage: seqlvq") == len(cli.COMMANDS) + 1
    assert out.endswith("loaded set()\n")


@pytest.mark.parametrize("command", ["train", "evaluate", "sweep"])
def test_help_explains_every_setting(command):
    text = "".join(invoke(command, "--help").out.split())
    for name in seqlvq.Settings.names():
        assert f"--{name.replace('_', '-')}" in text
        assert "".join(seqlvq.Settings.param[name].doc.split()) in text


def test_version_and_data_sets():
    assert invoke("--version").out == f"seqlvq {version('seqlvq')}\n"
    assert list(result("datasets")["datasets"]) == list(seqlvq.data.DATASETS)
    assert "gap: Gap (simulated)" in invoke("datasets").out


def test_the_bare_command_serves_on_loopback(monkeypatch):
    calls = []
    monkeypatch.setattr(
        server, "serve", lambda *given, browser, tell: calls.append((*given, browser))
    )
    invoke()
    invoke("--port", 7, "--no-browser")
    assert calls == [("localhost", None, None, None, True), ("localhost", 7, None, None, False)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("trian", "not one of serve, train"),
        ("train", "Name either the data"),
        ("train gap --bogus", "--bogus"),
        ("train gap --epochs -1", "whole number from 0"),
        ("train gap --cost-rate nan", "--cost-rate must be a number"),
        ("train gap --rule best", "rule must be one of"),
        ("train gap --test-size 30", "between 0 and 1"),
        ("train gap --test-size 0.3 --test gap", "not allowed with"),
        ("train gap --label x", "--label applies only to files"),
        ("train gap --classes 9", "choose some of 1, 2"),
        ("train gap --gap-penalty 4", "goes with --start-costs"),
        ("train gap --costs-of 9", "one of '1', '2'"),
        ("train gap:a", "has no part"),
        ("train chromosomes-simulated --per-class 300 --distances d.csv", "limit of 5,000"),
        ("train digts", "neither a file nor one of replacement"),
        ("train missing.csv", "No such file"),
        ("train gap --kernel mi-hmm --kernel-topology x", "--kernel-topology must be one of"),
        ("train two.csv", "Use --sequence heavy or --sequence light"),
        ("train two.csv --per-class 3", "only to built-in sets"),
        ("train unlabelled.csv", "has no labels"),
        ("train --resume two.csv", "not a seqlvq model"),
        ("predict missing.seqlvq gap", "missing.seqlvq: No such file"),
        ("predict . gap", "Is a directory"),
        ("evaluate gap --folds 1", "from 2"),
        ("compare gap --folds 1000", "limit of 2,000"),
        ("tune gap --seconds 0", "--seconds must be above 0"),
        ("sweep gap --try hebbian-rate=0.1", "--hebbian-rate has no effect while --rule is"),
        ("sweep gap", "--try"),
        ("sweep gap --try rule", "SETTING=A,B"),
        ("sweep gap --try speed=1,2", "no setting 'speed'"),
        ("serve --port 70000", "from 0 to 65535"),
        ("serve --url localhost:80", "--url must look like"),
        ("serve --users missing.json", "No such file"),
        ("serve --users two.csv", "must hold JSON"),
    ],
)
def test_errors_take_one_line_and_leave_no_file(words, cause):
    write("two.csv", ["heavy", "light", "class"], ["EVQL", "DIQM", "a"], ["QVQL", "EIVL", "b"])
    write("unlabelled.csv", ["sequence"], ["ACGT"], ["GGT"])
    assert cause in refusal(*words.split())
    assert sorted(path.name for path in Path().iterdir()) == ["two.csv", "unlabelled.csv"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train data.csv -o data.csv", "is an input"),
        ("train data.csv --history soft.csv", "is an input"),
        ("train data.csv --costs hard.csv", "is an input"),
        ("train gap --test data.csv --predictions ./data.csv", "is an input"),
        ("train gap --start-costs data.csv --costs data.csv", "is an input"),
        ("train --resume data.csv -o data.csv", "is an input"),
        ("predict data.csv gap -o data.csv", "is an input"),
        ("predict model data.csv -o data.csv", "is an input"),
        ("compare data.csv -o data.csv", "is an input"),
        ("tune data.csv -o data.csv", "is an input"),
        ("evaluate data.csv -o data.csv", "is an input"),
        ("sweep data.csv --try rule=fixed -o data.csv", "is an input"),
        ("train gap --costs same --history same", "two outputs"),
        ("train gap -o nowhere/model", "No such file"),
        ("train gap -o .", "not a writable file"),
        ("train gap -o pipe", "not a writable file"),
        (f"train gap -o {'x' * 250}", "too long"),
    ],
)
def test_bad_outputs_are_refused_before_any_work(words, cause, monkeypatch):
    monkeypatch.setattr(seqlvq.Trainer, "__init__", lambda *_, **__: pytest.fail("it trained"))
    Path("data.csv").write_bytes(MOTIFS.read_bytes())
    Path("soft.csv").symlink_to("data.csv")
    Path("hard.csv").hardlink_to("data.csv")
    os.mkfifo("pipe")
    assert cause in refusal(*words.split())
    assert Path("data.csv").read_bytes() == MOTIFS.read_bytes()


def test_users_text_stays_text():
    name, label = "[bold]\x1b[31m.csv", "=[red]x\x1b[2J"
    rows = [[f"@{n}", "AB"[n % 2] * (n + 2), [label, "[/]"][n % 2]] for n in range(8)]
    write(name, ["id", "sequence", "label"], *rows)
    done = invoke(
        "train", name, "--epochs", 1, "-o", "m", "--predictions", "p.csv", "--costs", "\x1b[1m"
    )
    assert "Data: [bold]" in done.out
    assert r"Wrote costs: \x1b[1m" in done.out
    assert "\x1b" not in done.out + done.err + refusal("train", name, "--costs-of", "z")
    assert f"'@0,train,'{label},'{label}," in Path("p.csv").read_text()
    assert result("predict", "m", name)["predictions"][0]["predicted"] == label
    assert r"'=[red]x\x1b[2J," in invoke("predict", "m", name, terminal=True).out


def test_fetch_says_where_the_files_are_or_why_they_are_not(monkeypatch, tmp_path):
    def offline(progress):
        raise seqlvq.InputError("Could not download")

    monkeypatch.setattr(seqlvq.data, "fetch", lambda progress: progress(1, 1) or tmp_path)
    assert result("fetch")["folder"] == str(tmp_path)
    monkeypatch.setattr(seqlvq.data, "fetch", offline)
    assert refusal("fetch") == "Error: Could not download"


def test_the_manuals_commands_run():
    root = EXAMPLES.parents[1]
    Path("assets").symlink_to(root / "assets")
    commands = re.findall(r"^\$ seqlvq (.*)", (root / "docs/command-line.md").read_text(), re.M)
    assert len(commands) > 5
    for command in commands:
        done = invoke(*command.split())
        assert done.status == 0, (command, done.err)
