"""Runs made with the engine alone, against which the dashboard is checked."""

import re

import numpy as np
from bokeh.models import ColumnDataSource

import seqlvq
from seqlvq_dashboard.session.kernel_bench import Bench
from seqlvq_dashboard.session.recipe import Recipe
from seqlvq_dashboard.session.state import State

THREE = {"classes": [4, 5, 6], "per_class": 165}


def reference(name="replacement", epochs=0, settings=None, **options):
    settings = settings or seqlvq.Settings()
    run = seqlvq.Run(
        *seqlvq.load(name, settings.seed, **options).split(0.5, settings.seed), settings
    )
    for _ in range(epochs):
        run.step()
    return run


def drawn_costs(run, matrix):
    """`matrix` with NaN, which is drawn grey, for the symbols that training has not seen."""
    seen = set().union(*run.trainer.train.sequences)
    used = np.array([*(symbol in seen for symbol in run.trainer.train.alphabet), True])
    return np.where(used & used[:, None], matrix, np.nan)


def state_of(run, data, **more):
    """The state of a tab that shows the last epoch of `run`."""
    history = run.history
    recipe = Recipe(data, history.start_settings)
    bench = Bench.of(history.train, history.test, recipe.settings)
    shown = {"recipe": recipe, "bench": bench, "history": history, "snapshot": history.last}
    return State(data, recipe.settings, **shown, **more)


def assert_only_numbers(view, state):
    """No NaN or infinity is in the view's text or its charts, except for what is absent."""
    assert not re.search(r"\b(nan|inf|infinity)\b", view.html.content.tree, re.IGNORECASE)
    absent = {"sequences.image.image", "history.lines.gaps"}  # past an end; the gaps of a gap
    if not state.history.test:
        absent |= {f"accuracy.lines.{name}" for name in ("test", "test_balanced", "fixed_test")}
    if len(state.snapshot.model.symbols) < len(state.train.alphabet):
        absent |= {"scoring.cells.value", "push.cells.value"}
    figures = [slot.object for slot in view.html.slots if hasattr(slot, "object")]
    for source in (s for figure in figures for s in figure.select(ColumnDataSource)):
        for name, column in source.data.items():
            values = np.concatenate([np.ravel(part) for part in column] or [[]])
            if values.dtype.kind == "f":
                allowed = np.isnan(values) if f"{source.name}.{name}" in absent else False
                assert (np.isfinite(values) | allowed).all(), f"{source.name}.{name}"
            elif values.dtype.kind == "U":
                assert not re.search(r"\b(nan|inf)\b", " ".join(values), re.IGNORECASE)
