"""Figures of several runs: differences of costs, overlaid curves, comparisons and searches."""

import numpy as np
import pytest
from bokeh import models

import seqlvq
from figures import column, layers, plain_run, texts, trained
from seqlvq import Costs, Dataset, InputError, Settings, plot
from seqlvq.palette import ROLES


def difference(one, other):
    return column(plot.cost_difference(one, other), "Costs", "difference")


def test_costs_are_compared_at_one_scale_and_by_symbol():
    costs = plain_run().snapshot.costs
    larger = Costs(costs.alphabet, 7 * costs.matrix).over("DBCA")
    np.testing.assert_allclose(difference(costs, larger), 0, atol=1e-12)
    # The means of the six edits are 1 and 2.
    found = difference(Costs.unit("AB"), Costs.unit("AB", replacement=4, gap=1))
    np.testing.assert_allclose(found.reshape(3, 3), [[0, -1, 0.5], [-1, 0, 0.5], [0.5, 0.5, 0]])


def test_blosum_is_both_cheaper_and_dearer_than_the_default():
    data = Dataset(["ILVW", "ILVC", "DEWC", "DEKR"], [1, 1, 2, 2])
    runs = seqlvq.Run(data, None, Settings(start_costs="BLOSUM62")), seqlvq.Run(data)
    edits = column(plot.cost_difference(*runs), "Costs", "edit")
    found = dict(zip(edits, difference(*runs), strict=True))
    assert found["I ↔ V"] < -0.3 and found["C ↔ W"] > 0.3


@pytest.mark.parametrize("other", ["ABCD", "ACDEFGHIKLMNPQRSTVWY", "xyz"])
def test_unrelated_alphabets_are_not_subtracted(other):
    for pair in ("ACGT", other), (other, "ACGT"):
        with pytest.raises(InputError, match="cannot be compared"):
            plot.cost_difference(*map(Costs.unit, pair))
    figure = plot.cost_difference(Costs.unit("ACGTN"), Costs.unit("ACGT"))
    assert "left out" in " ".join(texts(figure))


def test_runs_show_the_held_out_training_score_unless_asked_for_the_test():
    run = plain_run()
    untested = trained(run.history.train, epochs=1)
    lines = layers(plot.runs({"a": run, "b": untested}), "Run")
    for line, own in zip(lines, (run, untested), strict=True):
        np.testing.assert_array_equal(line.dimension_values("y"), own.curves["train"])
    tested = column(plot.runs({"a": run}, part="test"), "Run", "y")
    np.testing.assert_array_equal(tested, run.curves["test"])
    with pytest.raises(InputError, match="b has no test data"):
        plot.runs({"a": run, "b": untested}, part="test")


def intervals(figure):
    return np.array([line.dimension_values("x") for line in layers(figure, "Interval")]) / 100


def test_a_comparison_and_a_search_draw_their_intervals_and_name_their_data():
    data = seqlvq.load("replacement", per_class=10)
    compared = seqlvq.compare(data, epochs=1, folds=2, repeats=1)
    searched = seqlvq.tune(data, epochs=1, seconds=3600, trials=3)
    for found, figure in (compared, plot.comparison(compared)), (searched, plot.tuning(searched)):
        table = found.columns()
        expected = [pair for pair in zip(table["low"], table["high"], strict=True) if any(pair)]
        np.testing.assert_allclose(intervals(figure)[: len(expected)], expected)
        assert "simulated" in " ".join(texts(figure))


def test_a_candidate_fills_the_cells_of_a_setting_that_it_ignores():
    grid = {"rule": ["gradient", "fixed"], "cost_rate": [0.1, 0.3]}
    ranked = seqlvq.sweep(plain_run().history.train, grid, epochs=1, seeds=1)
    (fixed,) = [one for one in ranked if one.unused]
    figure = plot.sweep(ranked, marked=fixed)
    assert column(figure, "Sweep", "settings").tolist().count("rule fixed") == 2
    centres = [line.array(["x", "y"])[:4].mean(axis=0) for line in layers(figure, "Marked")]
    np.testing.assert_allclose(centres, [[0, 0], [0, 1]], atol=1e-9)


def test_for_a_dark_page_no_light_colour_is_left():
    plots = plot.for_page(plot.curves(plain_run()), dark=True)
    assert [one.sizing_mode for one in plots] == ["stretch_both"] * 2
    used = " ".join(
        str(model.properties_with_values(include_defaults=False))
        for one in plots
        for model in one.references()
        if not isinstance(model, models.Plot)
    )
    assert ROLES["accent"][1] in used
    assert [role for role in ("ink", "muted", "accent", "warm") if ROLES[role][0] in used] == []
