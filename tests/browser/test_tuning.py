import numpy as np

import seqlvq
from seqlvq import Run, Settings

TRAIN, TEST = seqlvq.load("replacement").split()


def run_to(epochs, settings):
    run = Run(TRAIN, TEST, settings)
    for _ in range(epochs):
        run.step()
    return run


def test_pins_sweeps_and_cross_validation(open_page):
    app = open_page(epoch=2)
    app.at_epoch(2)
    app.tab("Tuning")
    app.press("Pin this run")
    app.sees("Pin 1")
    app.enter("Cost rate", "0.05")
    app.press("Reset")
    app.at_epoch(0)
    app.press("Step")
    app.at_epoch(1)
    pinned, slow = run_to(2, Settings()), run_to(1, Settings(cost_rate=0.05))
    app.sees(f"cost_rate {Settings().cost_rate}")
    app.holds("pins.lines", "ys", np.r_[pinned.curves["test"], slow.curves["test"]])
    top = app.place("pins", 0, 1)[1]
    app.press("Paper")  # a far lower curve, for which the axis must make room
    lowest = Run(TRAIN, TEST, Settings.paper()).snapshot.test.accuracy
    app.holds("pins.lines", "ys", np.r_[pinned.curves["test"], lowest])
    app.eventually(lambda: top < app.place("pins", 0, lowest)[1] < 700)
    app.press("Defaults")
    app.press("Compare costs with pin 1")
    app.holds("difference.cells", "value", slow.at(0).costs.matrix - pinned.snapshot.costs.matrix)
    app.click("difference", 2, 0)
    app.holds("difference.cursor", "x", [0, 2])
    app.press("Go back to pin 1")
    app.at_epoch(2)
    app.press("Step")
    app.holds("scoring.cells", "value", pinned.step().costs.matrix)
    app.sees("at epoch 2")  # the pin itself has not moved

    app.press("Sweep")
    app.enter("Epochs", "1000")
    app.press("Run")
    app.press("Cancel")
    app.eventually(lambda: not app.session.store.state.activities)
    assert app.session.store.state.tuning.sweep is None
    app.enter("Epochs", "2")
    app.enter("First values", "0, fast")
    app.press("Run")
    app.sees("“Cost rate” must be a number from 0 to 1, not 'fast'")
    app.enter("First values", "0, 0.3")
    app.press("Run")
    found = seqlvq.sweep(TRAIN, {"cost_rate": [0, 0.3]}, epochs=2)
    app.holds("sweep.lines", "ys", [c.validation.accuracy.mean(axis=0) for c in found])

    app.field("Second setting").select_option("per_class_costs")
    app.field("Second values").wait_for()
    app.press("Run")
    found = seqlvq.sweep(TRAIN, {"cost_rate": [0, 0.3], "per_class_costs": [False, True]}, epochs=2)
    app.holds("grid.cells", "mean", [c.validation.summary()["accuracy"] for c in found])
    app.click("grid", 1, 0)
    app.holds("scoring.cells", "value", run_to(2, Settings(cost_rate=0.3)).snapshot.costs.matrix)

    app.press("Validate")
    app.field("Scheme").wait_for()
    app.press("Run")
    both = [Settings(cost_rate=0.3), Settings(rule="fixed")]
    expected = [seqlvq.evaluate(TRAIN.folds(5), one, 2).accuracy.mean(axis=0) for one in both]
    app.holds("folds.lines", "ys", expected)
    app.sees("5 folds of the 100 training sequences")
