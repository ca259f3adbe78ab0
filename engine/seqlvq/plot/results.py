"""The scores of many runs: a comparison, and a sweep."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..layout.scales import mean_and_spread
from ..layout.words import written
from ..palette import COST_PALETTE, LIGHT, colour_places
from ..selection.evaluation import Evaluation
from ..selection.sweeps import Candidate
from . import layers
from .accuracy import MAJORITY, accuracy_axis, epoch_axis
from .backends import side_by_side
from .frame import Axis, Frame, Key, Scale
from .sources import note_on
from .text import printable

MOST_ROWS = 40
MOST_VALUES = 12  # along one side of a sweep's grid
ROW = 30  # pixels
# Paul Tol's muted set, as the bright colours stand for classes.
COLOURS = "#332288", "#cc6677", "#117733", "#c9b444", "#66b2dd", "#882255", "#44aa99", "#aa4499"


def comparison(
    results: Mapping[Any, Evaluation | float],
    *,
    measure: str = "accuracy",
    data: Dataset | None = None,
) -> Any:
    """Named `Evaluation`s side by side: every run's last score, and the curves of up to eight.

    `measure` may be "balanced_accuracy". A plain accuracy may stand for an `Evaluation`.
    """
    if not isinstance(results, Mapping) or not results:
        raise InputError("Expected a mapping of names to Evaluations.")
    limits.check(len(results), MOST_ROWS, "results in a figure", "Leave some out.")
    return _compared(results, measure, "Held-out", data)


def sweep(candidates: Sequence[Candidate], *, data: Dataset | None = None) -> Any:
    """What `seqlvq.sweep` found: a grid for two settings, or else the ranking."""
    ranked = list(candidates) if isinstance(candidates, Sequence) else []
    if not ranked or not all(isinstance(one, Candidate) for one in ranked):
        raise InputError("Expected the list that seqlvq.sweep returns.")
    grid = {name: _tried(ranked, name) for name in ranked[0].values}
    if len(grid) == 2 and all(1 < len(values) <= MOST_VALUES for values in grid.values()):
        return side_by_side([_grid_panel(ranked, grid, data)])
    best = {
        f"{rank}. {_settings(one)}": one.validation
        for rank, one in enumerate(ranked[:MOST_ROWS], 1)
    }
    remark = f"the best {len(best)} of {len(ranked):,}" if len(best) < len(ranked) else ""
    return _compared(best, ranked[0].measure, "Validation", data, remark)


def _settings(candidate: Candidate) -> str:
    return ", ".join(f"{name} {written(value)}" for name, value in candidate.values.items())


def _tried(ranked: list[Candidate], name: str) -> list[Any]:
    """A setting's values: numbers in order, after any others."""
    values: list[Any] = []
    for candidate in ranked:
        if candidate.values[name] not in values:
            values.append(candidate.values[name])
    return sorted(values, key=lambda v: (1, v) if isinstance(v, Real) else (0, written(v)))


def _scores(result: Any, measure: str) -> np.ndarray:
    """(runs, epochs + 1)"""
    if isinstance(result, Evaluation):
        return getattr(result, measure)
    if isinstance(result, Real) and 0 <= float(result) <= 1:
        return np.full((1, 1), float(result))
    raise InputError(f"Expected an Evaluation or an accuracy from 0 to 1, not {result!r:.40}.")


def _summary(last: np.ndarray, between: str = " ") -> str:
    mean, spread = mean_and_spread(last)
    return f"{mean:.1%}{between}± {100 * spread:.1f}" if len(last) > 1 else f"{mean:.1%}"


def _compared(
    results: Mapping[Any, Any], measure: str, held_out: str, data: Dataset | None, remark: str = ""
) -> Any:
    if measure not in ("accuracy", "balanced_accuracy"):
        raise InputError(f'measure must be "accuracy" or "balanced_accuracy", not {measure!r:.40}.')
    names, what = list(map(printable, results)), measure.replace("_", " ")
    scores = [_scores(result, measure) for result in results.values()]
    evaluations = [one for one in results.values() if isinstance(one, Evaluation)]
    note = note_on(data, remark, simulated=any(one.simulated for one in evaluations))
    majority = None
    if evaluations and measure == "accuracy":
        majority = float(np.mean([one.majority_rate.mean() for one in evaluations]))
    few = len(scores) <= len(COLOURS)
    colours = COLOURS[: len(scores)] if few else (COLOURS[0],) * len(scores)
    rows = list(zip(names, colours, scores, strict=True))
    panels = [_last_scores(f"{held_out} {what}", note, what, rows, majority)]
    if few and all(one.shape[1] > 1 for one in scores):
        panels.append(_mean_curves(note, what, rows))
    return side_by_side(panels, columns=1)


def _last_scores(
    title: str,
    note: str,
    what: str,
    rows: list[tuple[str, str, np.ndarray]],
    majority: float | None,
) -> Any:
    drawn, names = [], []
    lowest = min(majority or 1, *(scores[:, -1].min() for _, _, scores in rows))
    keys, bottom = [], len(rows) - 0.4
    if any(len(scores) > 1 for _, _, scores in rows):
        keys = [
            Key("one run", LIGHT["muted"], "circle"),
            Key("mean ± s.d.", LIGHT["ink"], "diamond"),
        ]
    if majority is not None:
        drawn.append(
            layers.line("Majority", [majority] * 2, [-0.6, bottom], MAJORITY.colour, "dotted")
        )
        keys.append(MAJORITY)
    for row, (name, colour, scores) in enumerate(rows):
        last = scores[:, -1]
        mean, spread = mean_and_spread(last)
        names.append(f"{name}:  {_summary(last)}")
        if len(last) > 1:
            heights = row + np.linspace(-0.25, 0.25, len(last))  # so that equal scores all show
            drawn.append(
                layers.dots("Runs", np.c_[last, heights], colour, 6, alpha=0.45, score=last)
            )
            drawn.append(layers.line("Spread", [mean - spread, mean + spread], [row] * 2, colour))
        drawn.append(layers.dots("Mean", [(mean, row)], colour, 8, "diamond", result=names[-1:]))
    y = Axis.named("", bottom, -0.6, range(len(rows)), names)
    height = max(ROW * len(rows), 70)
    return layers.panel(
        Frame(title, note, 400, height, accuracy_axis(what, lowest), y, keys), *drawn
    )


def _mean_curves(note: str, what: str, rows: list[tuple[str, str, np.ndarray]]) -> Any:
    bands, lines, lowest = [], [], 1.0
    for name, colour, scores in rows:
        (mean, spread), epochs = mean_and_spread(scores), np.arange(scores.shape[1])
        bands.append(
            layers.band(epochs, (mean - spread).clip(0), (mean + spread).clip(0, 1), colour)
        )
        facts: dict[str, Any] = {"result": [name] * len(epochs), "epoch": epochs, "mean": mean}
        lines.append(layers.line("Curve", epochs, mean, colour, **facts))
        lowest = min(lowest, (mean - spread).min())
    x = epoch_axis(max(scores.shape[1] for _, _, scores in rows) - 1)
    keys = [Key(name, colour, "solid") for name, colour, _ in rows]
    frame = Frame("Mean ± s.d. by epoch", note, 400, 240, x, accuracy_axis(what, lowest), keys)
    return layers.panel(frame, *bands, *lines)


def _grid_panel(ranked: list[Candidate], grid: dict[str, list[Any]], data: Dataset | None) -> Any:
    x, y = (np.array([grid[name].index(one.values[name]) for one in ranked]) for name in grid)
    last = [getattr(one.validation, one.measure)[:, -1] for one in ranked]
    means, what = 100 * np.mean(last, axis=1), ranked[0].measure.replace("_", " ")
    scale = Scale(
        f"{what} in %", COST_PALETTE[::-1], min(means.min(), means.max() - 2), means.max()
    )
    colours = np.array(scale.palette)[colour_places(scale.palette, scale.shares(means))]
    (across, columns), (down, rows) = grid.items()
    cell = max(56, 280 / max(len(columns), len(rows)))
    frame = Frame(
        f"Validation {what}",
        note_on(data, "mean ± s.d.", simulated=ranked[0].validation.simulated),
        cell * len(columns),
        cell * len(rows),
        Axis.named(across, -0.5, len(columns) - 0.5, range(len(columns)), map(written, columns)),
        Axis.named(down, len(rows) - 0.5, -0.5, range(len(rows)), map(written, rows)),
        scale=scale,
    )
    facts = {"settings": list(map(_settings, ranked)), "mean": means}
    return layers.panel(
        frame,
        layers.cells("Sweep", x, y, colours, facts, cell),
        *layers.numbers(x, y, [_summary(one, "\n") for one in last], means, scale, cell),
    )
