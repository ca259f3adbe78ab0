"""The Tuning tab in the page, against the engine."""

import csv
import threading
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

import seqlvq
from dashboard_runs import reference
from seqlvq import Settings
from seqlvq.selection import search
from seqlvq_dashboard.session.recipe import Recipe
from seqlvq_dashboard.views.tabs.tuning.part import DOUBLE_CLICK

TRAIN, TEST = seqlvq.load("replacement").split()

# The document still holds the plots that were replaced, but only this one has a view.
_VIEW = 'Bokeh.index.query_one((view) => view.model.name == "tuning-0")'
_DRAWN = f"""(column) => {_VIEW}.model.renderers.flatMap(
    (renderer) => Array.from(renderer.data_source.data[column] ?? []))"""
_ORIGIN = f"""() => {{
    const view = {_VIEW}, {{left, top}} = view.el.getBoundingClientRect()
    return [left + view.frame.x_scale.compute(0), top + view.frame.y_scale.compute(0)]
}}"""


def draws(app, column, expected):
    """The tab's first plot has these values, in all its layers that have the column."""

    def check():
        found = app.page.evaluate(_DRAWN, column)
        np.testing.assert_allclose(found, np.ravel(expected), atol=1e-6)

    app.eventually(check)


def button(app, name):
    return app.page.get_by_role("button", name=name, exact=True)


def table(app):
    with app.page.expect_download() as download:
        app.press("Download the table as CSV")
    file = Path(download.value.path())
    rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
    file.unlink()
    return rows


def test_pins_say_what_they_are_and_lead_back(open_page):
    app = open_page(epoch=1, cost_rate=0.25, tab="Tuning")
    app.at_epoch(1)
    for rate in ("0.9", "0.01"):
        app.enter("Cost rate", rate)
        app.sees(f"cost_rate = {rate}")
    app.press("Step")
    app.at_epoch(2)
    button(app, "Pin this run").dblclick()
    run = reference(epochs=1, settings=Settings(cost_rate=0.25))
    run.change(cost_rate=0.01)
    pinned = run.step()
    app.sees("defaults; cost rate 0.25, then 0.01 from epoch 1", exact=True)
    app.sees(
        f"Pin 1: {pinned.train.accuracy:.1%}".replace("100.0", "100") + " held out in training"
    )
    draws(app, "y", [*run.curves["train"], pinned.train.accuracy])

    app.press("Paper")
    app.at_epoch(0)
    assert len(app.state.tuning.pins) == 1
    app.press("Compare costs with pin 1")
    now, then = reference(settings=Settings.paper()).snapshot.costs.matrix, pinned.costs.matrix
    draws(app, "difference", 20 * (now / now.sum() - then / then.sum()))  # there are 20 edits
    app.field("Data").select_option("coding")
    app.sees("These costs cannot be compared")

    app.press("Pin this run")
    app.sees("Pin 2")
    assert [row["test_accuracy"] for row in table(app)][0] == str(pinned.test.accuracy)
    app.press("Go back to pin 1")
    app.at_epoch(2)
    app.press("Step")
    app.holds("scoring.cells", "value", run.step().costs.matrix)
    button(app, "Remove pin 1").dblclick()
    expect(button(app, "Remove pin 1")).to_be_hidden()
    app.press("Reset")
    app.at_epoch(0)
    assert [pin.number for pin in app.state.tuning.pins] == [2]


def test_sweeps_are_kept_and_compare_scores_the_candidate_that_is_loading(open_page, monkeypatch):
    app = open_page(tab="Tuning")
    app.press("Sweep")
    expect(app.field("First setting")).not_to_contain_text("hebbian")
    app.enter("Epochs", "2")
    app.enter("First values", "0, fast")
    app.press("Run")
    app.sees("“Cost rate” must be a number from 0 to 1, not 'fast'")
    app.enter("First values", "0, 0.3, 0.31")
    app.press("Run")
    first = seqlvq.sweep(TRAIN, {"cost_rate": [0.0, 0.3, 0.31]}, epochs=2)
    ranks = app.page.locator(".scores td:first-child")
    expect(ranks).to_have_text(["1", "1", "3"])
    assert [float(row["accuracy"]) for row in table(app)] == first.columns()["accuracy"]

    app.enter("First values", "0, 0.3")
    app.field("Second setting").select_option("locality")
    app.enter("Second values", "0, 1.5")
    app.press("Run")
    second = seqlvq.sweep(TRAIN, {"cost_rate": [0, 0.3], "locality": [0, 1.5]}, epochs=2)
    draws(app, "mean", 100 * np.array(second.columns()["accuracy"]))
    app.page.wait_for_timeout(1000 * DOUBLE_CLICK)
    app.page.mouse.click(*app.page.evaluate(_ORIGIN))
    expect(button(app, "Load cost rate 0, locality 0")).to_have_text("Loaded")
    app.at_epoch(2)
    expect(app.page.get_by_text("Out of date:")).to_be_hidden()
    app.field("Result shown").select_option("1")
    app.sees("Out of date: locality was 1.5, now 0.")

    gate, make = threading.Event(), Recipe.run
    monkeypatch.setattr(Recipe, "run", lambda *given: gate.wait(30) and make(*given))
    app.press("Load cost rate 0.3")
    app.press("Compare")
    app.enter("Folds", "3")
    app.enter("Repeats", "1")
    app.press("Run")
    app.sees("Comparing…")
    assert app.state.loading
    gate.set()
    found = seqlvq.compare(TRAIN, Settings(cost_rate=0.3), 2, folds=3, repeats=1)
    app.sees(found.verdict)
    app.sees("100 sequences, classes 1, 2; cost rate 0.3; 2 epochs")
    app.sees(f"{found.learners[1].gain} points over fixed costs")
    assert [float(row["accuracy"]) for row in table(app)] == found.columns()["accuracy"]

    app.enter("Epochs", "3")
    app.sees("Out of date: it ran for 2 epochs, now 3.")
    expect(app.page.get_by_text("current settings")).to_have_count(0)
    app.enter("Epochs", "2")
    app.page.reload()
    app.sees(found.verdict)


def test_good_settings_are_found_and_used_or_cancelled(open_page, monkeypatch):
    monkeypatch.setattr(search, "CHOICES", {"cost_rate": (0.15,), "sharpness": (10.0,)})
    app = open_page(tab="Tuning", cost_rate=0)
    app.press("Find good settings")
    app.enter("Epochs", "1000")
    app.enter("Seconds", "3600")
    app.press("Run")
    app.press("Cancel")
    app.eventually(lambda: not app.state.activities)
    assert not app.state.tuning.kept

    app.enter("Epochs", "1")
    app.press("Find good settings: Which settings should I use?")
    app.sees("What mattered: cost rate")
    app.sees("Change yours")
    (kept,) = app.state.tuning.kept
    assert kept.result.basis == seqlvq.Basis.of(TRAIN, Settings(cost_rate=0), 1)
    app.press("Use these settings")
    app.sees("These settings are in use")
    better = reference(epochs=1, settings=kept.result.settings)
    app.press("Shrink tabs")
    app.holds("scoring.cells", "value", better.snapshot.costs.matrix)
