"""Trying many settings, ranked on validation data that is taken from the training set."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from threading import Event
from typing import Any

from .. import limits, markup
from ..data.dataset import Dataset
from ..errors import InputError, OptionName
from ..training.settings import COST_SETTINGS, Settings
from .evaluation import Evaluation, score_trials
from .trials import Progress

VALIDATION_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Candidate:
    """One point of a sweep's grid, and its validation scores over the seeds."""

    values: dict[str, Any]
    settings: Settings
    validation: Evaluation
    measure: str  # what the sweep ranks by: "accuracy" or "balanced_accuracy"


class Ranking(list[Candidate]):
    """A sweep's candidates, best first. A notebook shows them as a table."""

    def _repr_html_(self) -> str:
        scores = [one.validation for one in self]
        table = markup.scores([one.values for one in self], [one.summary() for one in scores])
        simulated = any(one.simulated for one in scores)
        return markup.card("Validation scores, best first", table, simulated=simulated)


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
    """Every combination of the values in `grid`, best first.

    Each of `seeds` runs holds out its own 30% of `train`, the same for all candidates. They rank
    by mean accuracy there, or by balanced accuracy when `settings` weights the classes.
    A `kernel` is fitted anew on each training part.
    """
    base = settings or Settings()
    count = math.prod(map(len, grid.values())) * seeds
    limits.check(count, limits.SWEEP_RUNS, "runs", "Try fewer values or seeds.")
    if count < 1 or not grid or "seed" in grid:
        raise InputError("A sweep needs a seed count from 1, and values for a setting but `seed`.")
    if kernel is not None and (idle := [name for name in grid if name in COST_SETTINGS]):
        raise InputError(
            OptionName(idle[0]), " has no effect on a kernel; sweep a setting of the prototypes."
        )
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    tried = [base.replace(**point) for point in points]
    splits = {
        seed % 2**32: train.split(VALIDATION_SHARE, seed)
        for seed in range(base.seed, base.seed + seeds)
    }
    trials = [(*split, one.replace(seed=seed)) for one in tried for seed, split in splits.items()]
    options = {"kernel": kernel, "n_jobs": n_jobs, "progress": progress, "cancel": cancel}
    scores = score_trials(trials, epochs, **options)
    by_point = scores.reshape(len(points), seeds, -1, 3)
    found = [Evaluation.of(own, train.simulated) for own in by_point]
    measure = "balanced_accuracy" if base.class_weight == "balanced" else "accuracy"
    candidates = [Candidate(*entry, measure) for entry in zip(points, tried, found, strict=True)]
    return Ranking(sorted(candidates, key=lambda one: -one.validation.summary()[measure]))
