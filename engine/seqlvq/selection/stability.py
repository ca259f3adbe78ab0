"""Which learned costs to believe, from refits on halves of the data.

Two complementary halves share no row, so their difference shows how much a cost owes to the
accidents of a sample: half of it estimates the standard error of a fit on all rows. Costs also
drift without any signal. A refit of each half with shuffled labels measures that.
"""

from collections import deque
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import ClassVar

import numpy as np

from .. import limits, markup
from ..alignment.costs import Costs
from ..alignment.gradient import weighted_gradient
from ..data.dataset import Dataset
from ..errors import InputError
from ..lvq.descent import free_entries
from ..training import start
from ..training.settings import Settings
from .trials import Progress, run_all, training

CONFIDENCE = 0.95
LEAST_CHANGE = 1.05  # as a factor; the costs' own grid is about 2% wide
LEAST_USAGE = 0.001  # at the start or in the end; a rarer edit only follows its symbols
_USAGE_CELLS = 1e9
_USAGE_ROWS = 300


@dataclass(frozen=True)
class Finding:
    """What the refits say of one cost. None is the gap."""

    HEADINGS: ClassVar = "edit", "change", "start", "mean", "95% interval", "uses in an alignment"

    symbol: str
    other: str | None
    start: float
    mean: float
    low: float
    high: float
    usage: float

    def __str__(self) -> str:
        return "{} is {}: {} to {} ({}), {} times an alignment".format(*self.cells())

    def cells(self) -> list[str]:
        """The text under `HEADINGS`."""
        return [
            f"{self.symbol} ↔ {self.other or 'gap'}",
            "cheaper" if self.mean < self.start else "dearer",
            *(f"{value:.3g}" for value in (self.start, self.mean)),
            f"{self.low:.3g} to {self.high:.3g}",
            f"{self.usage:.2g}",
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    """Each cost's geometric mean over the refits and its interval, at the scale of `start`."""

    start: Costs
    mean: Costs
    low: Costs
    high: Costs
    reliable: np.ndarray  # (K+1, K+1): changed beyond doubt
    usage: np.ndarray  # (K+1, K+1): how often the edit occurs in an alignment of two training rows
    simulated: bool = False

    def __post_init__(self) -> None:
        self.reliable.flags.writeable = self.usage.flags.writeable = False

    def entries(self) -> list[Finding]:
        """Every cost once, as in the upper triangle of the matrix."""
        return [self._entry(*cell) for cell in np.argwhere(np.triu(np.ones_like(self.reliable), 1))]

    def findings(self) -> list[Finding]:
        """The reliable costs: first those whose whole interval lies furthest from the start."""
        found = [self._entry(*cell) for cell in np.argwhere(np.triu(self.reliable))]
        return sorted(found, key=lambda f: min(f.high / f.start, f.start / f.low))

    def _entry(self, row: int, column: int) -> Finding:
        symbols = [*self.start.alphabet, None]
        tables = [costs.matrix for costs in (self.start, self.mean, self.low, self.high)]
        values = (float(table[row, column]) for table in (*tables, self.usage))
        return Finding(self.start.alphabet[row], symbols[column], *values)

    @property
    def verdict(self) -> str:
        size, firm = len(self.start.alphabet), np.triu(self.reliable).sum()
        return f"{firm:,} of {size * (size + 1) // 2:,} costs changed beyond doubt."

    def __repr__(self) -> str:
        return "\n".join([self.verdict, *map(str, self.findings()[:10])])

    def _repr_html_(self) -> str:
        found = self.findings()
        rows = [one.cells() for one in found[: markup.MOST_ROWS]]
        table = markup.table(Finding.HEADINGS, rows) if rows else markup.Html()
        more = markup.rest(len(found), len(rows), "costs")
        return markup.card(self.verdict, table, more, simulated=self.simulated)


def stability(
    data: Dataset,
    settings: Settings | None = None,
    epochs: int = 10,
    splits: int = 8,
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Stability:
    """Refit the costs on both halves of `splits` random splits, and again with shuffled labels.

    With a matrix for each class, it judges their mean.
    """
    from scipy.stats import t

    settings = (settings or Settings()).replace(blend=False)  # which has no part in the costs
    limits.whole_number("splits", splits, 2, limits.SWEEP_RUNS // 4)
    if settings.rule == "fixed":
        raise InputError("Fixed costs do not change, so there is nothing to judge.")
    symbols = start.experiment(data, None, settings, None).symbols
    first = start.costs(symbols, settings).over(symbols)
    halves = _halves(data, settings.replace(start_costs=first), splits)
    runs = [partial(_learned_costs, *half, epochs) for half in halves]
    refits = run_all(runs, n_jobs, progress, cancel)
    free = free_entries(len(first.matrix), len(symbols), settings.freeze)
    changes = np.array([_change(costs, first, free, settings.freeze) for costs in refits])
    real, shuffled = changes.reshape(2, splits, 2, *free.shape)

    change, drift = real.mean(axis=(0, 1)), shuffled.mean(axis=(0, 1))
    error = np.sqrt(np.mean((real[:, 0] - real[:, 1]) ** 2, axis=0)) / 2
    margin = t.ppf((1 + CONFIDENCE) / 2, splits) * error
    base = np.where(free, np.maximum(first.matrix, _floor(first, free)), first.matrix)
    mean, low, high = (Costs(symbols, base * np.exp(change + k * margin)) for k in (0, -1, 1))
    usage = _usage(data, mean, n_jobs)
    used = np.maximum(usage, _usage(data, first, n_jobs)) >= LEAST_USAGE
    certain = (np.abs(change) > margin) & (np.sign(change) * (change - drift) > margin)
    reliable = certain & (np.abs(change) > np.log(LEAST_CHANGE)) & used & free
    return Stability(first, mean, low, high, reliable, usage, data.simulated)


def _halves(data: Dataset, settings: Settings, splits: int) -> list[tuple[Dataset, Settings]]:
    """Both halves of each split, and then the same with shuffled labels."""
    rng = settings.generator(0, 1)
    seeds = rng.integers(limits.SEED, size=splits).tolist()
    halves = [(half, seed) for seed in seeds for half in data.split(0.5, seed)]
    if any(len(half.classes) < 2 for half, _ in halves):
        raise InputError("Each half of the data needs two classes; there are too few rows.")
    halves += [(Dataset(h.sequences, rng.permutation(h.labels)), seed) for h, seed in halves]
    return [(half, settings.replace(seed=seed)) for half, seed in halves]


def _learned_costs(half: Dataset, settings: Settings, epochs: int) -> Costs:
    (last,) = deque(training(half, None, settings, epochs), maxlen=1)
    return last.model.costs()


def _floor(first: Costs, free: np.ndarray) -> float:
    return float(first.matrix[free].mean() or 1) / 100 if free.any() else 1.0


def _change(costs: Costs, first: Costs, free: np.ndarray, freeze: str) -> np.ndarray:
    """The logarithm of each cost over its start. Unless some are frozen, only ratios count."""
    matrix, floor = costs.over(first.alphabet).matrix, _floor(first, free)
    if freeze == "nothing":
        matrix = matrix * first.matrix[free].mean() / (matrix[free].mean() or 1)
    return np.log(np.maximum(matrix, floor) / np.maximum(first.matrix, floor)) * free


def _usage(data: Dataset, costs: Costs, n_jobs: int | None) -> np.ndarray:
    """Measured on all pairs of evenly spaced rows."""
    length = np.mean([len(sequence) + 1 for sequence in data.sequences])
    count = int(np.clip(np.sqrt(_USAGE_CELLS) / length, 2, min(_USAGE_ROWS, len(data))))
    rows = [data.sequences[k * len(data) // count] for k in range(count)]
    codes = costs.alphabet.encode(sorted(rows, key=len))
    weights = np.tri(count, k=-1, dtype=np.float32)
    counts = weighted_gradient(codes, codes, weights, costs.matrix, None, n_jobs)
    counts += counts.T * (1 - np.eye(len(counts)))
    return np.where(counts > 0.01, counts / weights.sum(), 0)  # less is rounding
