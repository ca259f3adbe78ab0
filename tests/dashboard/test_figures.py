"""The figures of the Export menu and of the commands."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import seqlvq
from command_line import refusal, result
from dashboard_runs import state_of
from figures import column, image, layers, plain_run, texts
from seqlvq import plot
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.kernel_bench import Fits, Outcome
from seqlvq_dashboard.session.state import Selection
from seqlvq_dashboard.session.tuning_state import SWEEP
from seqlvq_dashboard.views.dialogs.figure_downloads import FIGURES

BY_TITLE = {figure.title: figure for figure in FIGURES}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_export_draws_what_the_page_shows():
    run = plain_run()
    train, shown = run.history.train, run.at(1)
    state = state_of(run, DataChoice("replacement"), selection=Selection("train", 3, 7))
    state = replace(state, snapshot=shown, part="train", symbol_order=tuple("DCBA"))
    drawn = {one.title: one.draw(state) for one in FIGURES if one.is_ready(state)}
    ready = ["Scoring matrix", "Accuracy", "Kernel matrix", "Map", "Alignment", "Confusion"]
    assert list(drawn) == ready
    costs = layers(drawn["Scoring matrix"], "Costs")[1].dimension_values("cost")
    np.testing.assert_array_equal(costs, shown.costs.over("DCBA").matrix.ravel())
    assert column(drawn["Accuracy"], "Test", "x").tolist() == [0, 1]
    assert not image(drawn["Kernel matrix"], "Matrix").diagonal().any()
    pair = seqlvq.align(train.sequences[3], train.sequences[7], shown.costs)
    np.testing.assert_allclose(image(drawn["Alignment"], "Table"), pair.table)
    right = column(drawn["Confusion"], "Confusion", "sequences")[[0, 3]].sum()
    assert right == round(shown.train.accuracy * len(train))


def test_export_draws_the_kernels_once_they_are_measured():
    state = state_of(plain_run(), DataChoice("replacement"))
    choice = state.kernel.only("marginalized")
    measures = Fits(state.bench).measure(choice)
    state = replace(
        state, kernel=choice, kernels=(Outcome(choice.name, state.bench, choice, measures),)
    )
    matrix, hmm, scores = (
        BY_TITLE[name].draw(state) for name in ("Kernel matrix", "HMM", "Kernels")
    )
    np.testing.assert_allclose(image(matrix, "Matrix"), measures.matrix, atol=1e-4)
    np.testing.assert_allclose(image(hmm, "Transitions"), measures.hmm.transitions_, atol=1e-6)
    assert f"SVM on Marginalized counts:  {measures.accuracy:.1%}" in texts(scores)


def test_export_draws_a_tuning_result_only_beside_its_data():
    state = state_of(plain_run(), DataChoice("replacement"))
    ranking = seqlvq.sweep(state.train, {"cost_rate": [0.1, 0.2]}, epochs=1)
    state = replace(state, tuning=state.tuning.with_result(SWEEP, state.recipe, ranking))
    ready = [name for name in ("Comparison", "Search", "Sweep") if BY_TITLE[name].is_ready(state)]
    assert ready == ["Sweep"]
    assert texts(BY_TITLE["Sweep"].draw(state)) == texts(seqlvq.plot.sweep(ranking)) != []
    other = replace(state, recipe=replace(state.recipe, data=DataChoice("gap")))
    assert not BY_TITLE["Sweep"].is_ready(other)


def test_train_writes_figures_a_replay_and_its_methods():
    figures = "--figure", "costs", "a.svg", "--figure", "kernel-matrix", "b.png"
    more = "--replay", "c.html", "--methods", "d.txt", "-o", "run.seqlvq"
    printed = result("train", "gap", "--per-class", 10, "--epochs", 1, *figures, *more)
    assert {"a.svg", "b.png", "c.html", "d.txt"} < set(printed["files"].values())
    run = seqlvq.load_run("run.seqlvq")
    assert Path("a.svg").read_bytes() == plot.render(plot.costs(run), "svg")
    assert Path("b.png").read_bytes() == plot.render(plot.kernel_matrix(run), "png")
    assert "Costs at epoch 1" in Path("c.html").read_text("utf-8")
    assert Path("d.txt").read_text("utf-8") == seqlvq.methods(
        run, seqlvq.data.DATASETS["gap"].credit
    )


@pytest.mark.parametrize(
    ("words", "title"),
    [
        (["stability", "--splits", 2], "Mean of the refits"),
        (["evaluate", "--folds", 2], "Held-out accuracy"),
        (["sweep", "--try", "cost-rate=0.1,0.2", "--seeds", 1], "Validation accuracy"),
    ],
)
def test_commands_of_many_runs_write_their_figure(words, title):
    command, *flags = words
    result(command, "gap", *flags, "--per-class", 10, "--epochs", 0, "--figure", "a.svg")
    svg = Path("a.svg").read_text("utf-8")
    assert title in svg and "gap (simulated" in svg


def test_a_figure_that_cannot_be_drawn_is_refused_before_training():
    assert "must end in" in refusal("train", "gap", "--figure", "map", "a.jpg")
    assert "must end in" in refusal("stability", "gap", "--figure", "a")
    assert "not 'pie'" in refusal("train", "gap", "--figure", "pie", "a.svg")
    assert "no costs" in refusal("train", "gap", "--kernel", "count", "--figure", "costs", "a.svg")
    twice = "--figure", "map", "a.svg", "--figure", "costs", "a.svg"
    assert "two outputs" in refusal("train", "gap", *twice)
    assert not list(Path().iterdir())
