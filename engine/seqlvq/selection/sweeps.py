"""Trying a grid of settings, ranked on validation data that is taken from the training set."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from numbers import Real
from threading import Event
from typing import Any

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError, OptionName, counted
from ..training.settings import COST_SETTINGS, Settings
from .basis import Basis, effective, in_words, written
from .differences import PairedTest, measure_for
from .evaluation import Evaluation, held_out_curve
from .result import Result
from .trials import Progress, run_all

VALIDATION_SHARE = 0.3
_TIE = 1e-9  # equal means of different scores can differ by rounding


@dataclass(frozen=True, eq=False)
class Candidate:
    """One point of a sweep's grid, and its validation scores over the seeds."""

    values: dict[str, Any]
    settings: Settings
    validation: Evaluation
    measure: str  # what the sweep ranks by: "accuracy" or "balanced_accuracy"
    rank: int  # from 1; ties share one
    near_best: bool  # not clearly worse than the first
    unused: frozenset[str]  # those of `values` that have no effect here, so that it stands for all

    @property
    def label(self) -> str:
        """The values that have an effect, as in "rule gradient, cost_rate 0.1"."""
        return in_words({name: v for name, v in self.values.items() if name not in self.unused})


class Ranking(Result, list[Candidate]):
    """A sweep's candidates, best first."""

    def __init__(self, candidates: Sequence[Candidate], basis: Basis) -> None:
        super().__init__(candidates)
        self.basis = basis

    @property
    def verdict(self) -> str:
        best, tied = self[0].label, sum(one.rank == 1 for one in self)
        if len(self) == 1:
            return f"The only candidate is {best}."
        if tied == len(self):
            return f"All {len(self):,} candidates score the same."
        first = f"The best score is that of {best}"
        if tied > 1:
            first = f"{tied:,} candidates share the best score, among them {best}"
        others, worse = len(self) - tied, sum(not one.near_best for one in self)
        if worse == 0:
            return f"{first}, but no other is clearly worse."
        if worse == others:
            return f"{first}, and every other is clearly worse."
        return f"{first}. Clearly worse: {worse:,} of the {others:,} others."

    @property
    def remarks(self) -> list[str]:
        measure, runs = self[0].measure.replace("_", " "), len(self[0].validation.accuracy)
        held_out = f"{VALIDATION_SHARE:.0%} of the rows, held out"
        return [f"Ranked by {measure} on {held_out} with {counted(runs, 'seed')}."]

    def table(self) -> list[list[str]]:
        rows = [["rank", *self[0].values, *Evaluation.HEADINGS, "beside the best"]]
        for one in self:
            values = ("any" if name in one.unused else written(v) for name, v in one.values.items())
            standing = "not clearly worse" if one.near_best else "clearly worse"
            rows.append(
                [str(one.rank), *values, *one.validation.cells(), standing if one.rank > 1 else ""]
            )
        return rows

    def columns(self) -> dict[str, list[Any]]:
        rows = [
            {name: _plain(value) for name, value in one.values.items()}
            | one.validation.summary()
            | {"rank": one.rank, "near_best": one.near_best}
            for one in self
        ]
        return {name: [row[name] for row in rows] for name in rows[0]}


def sweep(
    train: Dataset,
    grid: Mapping[str, Sequence[Any]],
    settings: Settings | None = None,
    epochs: int = 10,
    seeds: int = 3,
    *,
    kernel: Any = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Ranking:
    """Every combination of the values in `grid` that gives a run of its own, best first.

    Each of `seeds` runs holds out its own 30% of `train`, the same for all candidates. They rank
    by mean accuracy there, or by balanced accuracy when `settings` weights the classes.
    A `kernel` is fitted anew on each training part.
    """
    base, on_kernel = settings or Settings(), kernel is not None
    count = math.prod(map(len, grid.values())) * seeds
    limits.check(count, limits.SWEEP_RUNS, "runs", "Try fewer values or seeds.")
    if count < 1 or not grid or "seed" in grid:
        raise InputError("A sweep needs a seed count from 1, and values for a setting but `seed`.")
    points = _distinct_points(grid, base, on_kernel)
    own_seeds = [seed % 2**32 for seed in range(base.seed, base.seed + seeds)]
    splits = [train.split(VALIDATION_SHARE, seed) for seed in own_seeds]
    runs = [
        partial(held_out_curve, *split, base.replace(**point, seed=seed), epochs, kernel)
        for point in points
        for seed, split in zip(own_seeds, splits, strict=True)
    ]
    curves = run_all(runs, n_jobs, progress, cancel)
    scored = [
        Evaluation.of(curves[first : first + seeds], train.simulated)
        for first in range(0, len(curves), seeds)
    ]

    measure = measure_for(base)
    test, scores = PairedTest.on(splits, measure), [one.last(measure) for one in scored]
    means = [float(own.mean()) for own in scores]
    ranks = [1 + sum(other > mean + _TIE for other in means) for mean in means]
    best, candidates = scores[ranks.index(1)], []
    for point, validation, own, rank in zip(points, scored, scores, ranks, strict=True):
        tried = base.replace(**point)
        near_best = test.difference(best, own).low <= 0
        unused = frozenset(point.keys() & tried.unused(on_kernel))
        candidates.append(Candidate(point, tried, validation, measure, rank, near_best, unused))
    candidates.sort(key=lambda one: one.rank)
    return Ranking(candidates, Basis.of(train, base, epochs, kernel))


def _distinct_points(
    grid: Mapping[str, Sequence[Any]], base: Settings, on_kernel: bool
) -> list[dict[str, Any]]:
    """The first of each set of points that would give the same run."""
    points: dict[Settings, dict[str, Any]] = {}
    idle = set(grid)
    for values in product(*grid.values()):
        point = dict(zip(grid, values, strict=True))
        settings = base.replace(**point)
        idle &= settings.unused(on_kernel)
        points.setdefault(effective(settings, on_kernel), point)
    if idle:
        raise _no_effect(min(idle), settings, on_kernel)
    return list(points.values())


def _no_effect(name: str, settings: Settings, on_kernel: bool) -> InputError:
    """The refusal of a setting, which names the other setting that keeps it from acting."""
    if on_kernel and name in COST_SETTINGS:
        cause = " has no effect on a kernel; sweep a setting of the prototypes."
        return InputError(OptionName(name), cause)
    for other, value in settings.values().items():
        declared = Settings.declared(other)
        choices = getattr(declared, "objects", [declared.default])
        if any(name not in settings.replace(**{other: one}).unused() for one in choices):
            cause = f" is {written(value)}. Change that, or sweep another setting."
            return InputError(OptionName(name), " has no effect while ", OptionName(other), cause)
    return InputError(OptionName(name), " has no effect with these settings.")


def _plain(value: Any) -> Any:
    """A matrix by its name, and any other value as it is."""
    return value if isinstance(value, Real | str | None) else written(value)
