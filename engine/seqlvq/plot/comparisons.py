"""Learners side by side: a `Comparison`, or any named scores."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..layout.scales import mean_and_spread
from ..palette import LIGHT
from ..selection.comparison import Comparison
from ..selection.evaluation import Evaluation
from . import layers
from .accuracy import MAJORITY, WIDTH, accuracy_axis, epoch_axis
from .backends import side_by_side
from .colours import RUN_COLOURS
from .frame import ROW, Axis, Frame, Key
from .gains import Gain, gains_panel
from .sources import note_on
from .text import printable, spaced

MOST_ROWS = 40
NEAR_MAJORITY = 0.15  # from further below, its line would flatten the curves


def comparison(
    results: Comparison | Mapping[Any, Evaluation | float],
    *,
    measure: str = "accuracy",
    data: Dataset | None = None,
) -> Any:
    """What `seqlvq.compare` found: the current settings' gains, and every learner by epoch.

    Of a mapping of names to `Evaluation`s or plain accuracies, it draws every run's last score and
    the curves of up to eight. Then `measure` may be "balanced_accuracy", and `data` names the data.
    """
    if isinstance(results, Comparison):
        return side_by_side([_gains(results), _learners(results)], columns=1)
    if not isinstance(results, Mapping) or not results:
        raise InputError("Expected a Comparison, or a mapping of names to Evaluations.")
    limits.check(len(results), MOST_ROWS, "results in a figure", "Leave some out.")
    simulated = any(getattr(one, "simulated", False) for one in results.values())
    return scores_figure(results, measure, "Held-out", note_on(data, simulated=simulated))


def _gains(found: Comparison) -> Any:
    gains = [Gain(one.name, one.gain, bool(one.standing)) for one in found.learners if one.gain]
    *rivals, majority = gains
    reach, note = max((one.difference.high for one in rivals), default=1), str(found.basis)
    if majority.difference.low > 2 * max(reach, 0.02):  # it would squeeze all the others
        gains, note = rivals, f"{note} · over the {majority.name}: {majority.difference}"
    return gains_panel("What the current settings gain over each", note, gains)


def _learners(found: Comparison) -> Any:
    """A learner without epochs is a level line."""
    x, what = epoch_axis(found.basis.epochs), spaced(found.measure)
    *learners, majority = found.learners
    if min(one.score for one in learners) - majority.score < NEAR_MAJORITY:
        learners.append(majority)
    drawn, keys, shown = [], [], []
    for learner, colour in zip(learners, RUN_COLOURS, strict=False):
        means = getattr(learner.evaluation, found.measure).mean(axis=0)
        epochs, dash = np.arange(len(means)), "solid"
        if len(means) == 1:
            epochs, means, dash = np.array([x.start, x.end]), np.repeat(means, 2), "dashed"
        facts = {"learner": [learner.name] * len(means), "mean": [f"{m:.1%}" for m in means]}
        drawn.append(layers.line("Curve", epochs, means, colour, dash, **facts))
        keys.append(Key(f"{learner.name}: {learner.score:.1%}", colour, dash))
        shown += means.tolist()
    y = accuracy_axis(what, min(shown), max(shown))
    return layers.panel(Frame(f"Mean held-out {what}", "", WIDTH, 220, x, y, keys), *drawn[::-1])


def _scores(result: Any, measure: str) -> np.ndarray:
    """(runs, epochs + 1)"""
    if isinstance(result, Evaluation):
        return getattr(result, measure)
    if isinstance(result, Real) and 0 <= float(result) <= 1:
        return np.full((1, 1), float(result))
    raise InputError(f"Expected an Evaluation or an accuracy from 0 to 1, not {result!r:.40}.")


def summary(last: np.ndarray, between: str = " ") -> str:
    mean, spread = mean_and_spread(last)
    return f"{mean:.1%}{between}± {100 * spread:.1f}" if len(last) > 1 else f"{mean:.1%}"


def scores_figure(results: Mapping[Any, Any], measure: str, held_out: str, note: str) -> Any:
    if measure not in ("accuracy", "balanced_accuracy"):
        raise InputError(f'measure must be "accuracy" or "balanced_accuracy", not {measure!r:.40}.')
    names, what = list(map(printable, results)), spaced(measure)
    scores = [_scores(result, measure) for result in results.values()]
    evaluations = [one for one in results.values() if isinstance(one, Evaluation)]
    majority = None
    if evaluations and measure == "accuracy":
        majority = float(np.mean([one.majority_rate.mean() for one in evaluations]))
    few = len(scores) <= len(RUN_COLOURS)
    colours = RUN_COLOURS[: len(scores)] if few else (RUN_COLOURS[0],) * len(scores)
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
        names.append(f"{name}:  {summary(last)}")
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
        Frame(title, note, WIDTH, height, accuracy_axis(what, lowest), y, keys), *drawn
    )


def _mean_curves(note: str, what: str, rows: list[tuple[str, str, np.ndarray]]) -> Any:
    bands, lines, lowest, highest = [], [], 1.0, 0.0
    for name, colour, scores in rows:
        (mean, spread), epochs = mean_and_spread(scores), np.arange(scores.shape[1])
        bands.append(
            layers.band(epochs, (mean - spread).clip(0), (mean + spread).clip(0, 1), colour)
        )
        facts: dict[str, Any] = {"result": [name] * len(epochs), "epoch": epochs, "mean": mean}
        lines.append(layers.line("Curve", epochs, mean, colour, **facts))
        lowest, highest = min(lowest, (mean - spread).min()), max(highest, (mean + spread).max())
    x = epoch_axis(max(scores.shape[1] for _, _, scores in rows) - 1)
    keys = [Key(name, colour, "solid") for name, colour, _ in rows]
    frame = Frame(
        "Mean ± s.d. by epoch", note, WIDTH, 240, x, accuracy_axis(what, lowest, highest), keys
    )
    return layers.panel(frame, *bands, *lines)
