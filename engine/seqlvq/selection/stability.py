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
from ..alignment.costs import AFFINE_COSTS, CodedCosts, Costs
from ..alignment.gradient import weighted_gradient
from ..data.dataset import Dataset
from ..errors import InputError
from ..lvq.descent import free_costs, mean_edit
from ..training import start
from ..training.choice import choose_start
from ..training.settings import Settings
from .trials import Progress, run_all, training

CONFIDENCE = 0.95
LEAST_CHANGE = 1.05  # as a factor; the costs' own grid is about 2% wide
LEAST_USAGE = 0.001  # at the start or in the end; a rarer edit only follows its symbols
_USAGE_CELLS = 1e9
_USAGE_ROWS = 300


@dataclass(frozen=True)
class Finding:
    """What the refits say of one cost. None is the gap.

    For the opening or the extension, `affine` names it, and there is no symbol.
    """

    HEADINGS: ClassVar = "edit", "change", "start", "mean", "95% interval", "uses in an alignment"

    symbol: str | None
    other: str | None
    start: float
    mean: float
    low: float
    high: float
    usage: float
    affine: str | None = None

    @property
    def name(self) -> str:
        return self.affine or f"{self.symbol} ↔ {self.other or 'gap'}"

    def __str__(self) -> str:
        return "{} is {}: {} to {} ({}), {} times an alignment".format(*self.cells())

    def cells(self) -> list[str]:
        """The text under `HEADINGS`."""
        return [
            self.name,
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
    affine_reliable: np.ndarray  # (2,): the same two for the opening and the extension
    affine_usage: np.ndarray
    simulated: bool = False

    def __post_init__(self) -> None:
        for array in (self.reliable, self.usage, self.affine_reliable, self.affine_usage):
            array.flags.writeable = False

    def entries(self) -> list[Finding]:
        """Every cost once: the upper triangle of the matrix, and any opening and extension."""
        return self._findings(np.triu(np.ones_like(self.reliable), 1), self._affine_in_use)

    def findings(self) -> list[Finding]:
        """The reliable costs: first those whose whole interval lies furthest from the start."""
        found = self._findings(np.triu(self.reliable), self.affine_reliable)
        return sorted(found, key=lambda f: min(f.high / f.start, f.start / f.low))

    @property
    def _affine_in_use(self) -> np.ndarray:
        return np.array([self.start.opening, self.start.extension]) > 0

    def _findings(self, cells: np.ndarray, affine: np.ndarray) -> list[Finding]:
        """Of the matrix's cells and the affine costs that these masks mark."""
        symbols, all_costs = (
            [*self.start.alphabet, None],
            (self.start, self.mean, self.low, self.high),
        )
        tables = [*(costs.matrix for costs in all_costs), self.usage]
        found = [
            Finding(symbols[row], symbols[column], *(t[row, column].item() for t in tables))
            for row, column in np.argwhere(cells).tolist()
        ]
        for k in np.flatnonzero(affine).tolist():
            values = [
                *(getattr(costs, AFFINE_COSTS[k]) for costs in all_costs),
                self.affine_usage[k],
            ]
            start, mean, low, high, usage = map(float, values)
            found.append(Finding(None, None, start, mean, low, high, usage, AFFINE_COSTS[k]))
        return found

    @property
    def verdict(self) -> str:
        size, firm = len(self.start.alphabet), np.triu(self.reliable).sum()
        count = size * (size + 1) // 2 + self._affine_in_use.sum()
        return f"{firm + self.affine_reliable.sum():,} of {count:,} costs changed beyond doubt."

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

    The alignment is chosen once, on all rows, so that every refit has the same start. With a
    matrix for each class, it judges their mean.
    """
    from scipy.stats import t

    settings = (settings or Settings()).replace(blend=False)  # which has no part in the costs
    limits.whole_number("splits", splits, 2, limits.SWEEP_RUNS // 4)
    if settings.rule == "fixed":
        raise InputError("Fixed costs do not change, so there is nothing to judge.")
    experiment = start.experiment(data, None, settings, None)
    chosen, symbols = choose_start(experiment, settings, n_jobs), experiment.symbols
    first = chosen.costs.over(symbols)
    halves = _halves(data, settings.replace(start_costs=first, alignment=chosen.kind), splits)
    runs = [partial(_learned_costs, *half, epochs) for half in halves]
    refits = run_all(runs, n_jobs, progress, cancel)
    free = free_costs(first.values[None], len(symbols), settings.freeze)[0]
    changes = np.array([_change(costs, first, free, settings.freeze) for costs in refits])
    real, shuffled = changes.reshape(2, splits, 2, len(free))

    change, drift = real.mean(axis=(0, 1)), shuffled.mean(axis=(0, 1))
    error = np.sqrt(np.mean((real[:, 0] - real[:, 1]) ** 2, axis=0)) / 2
    margin = t.ppf((1 + CONFIDENCE) / 2, splits) * error
    base = np.where(free, np.maximum(first.values, _floor(first)), first.values)
    mean, low, high = (first.with_values(base * np.exp(change + k * margin)) for k in (0, -1, 1))
    usage = _usage(data, mean, n_jobs)
    used = np.maximum(usage.values, _usage(data, first, n_jobs).values) >= LEAST_USAGE
    certain = (np.abs(change) > margin) & (np.sign(change) * (change - drift) > margin)
    reliable = CodedCosts.of(certain & (np.abs(change) > np.log(LEAST_CHANGE)) & used & free)
    affine = np.array(reliable[1:]), np.array(usage[1:])
    return Stability(first, mean, low, high, reliable.matrix, usage.matrix, *affine, data.simulated)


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


def _mean_edit(costs: Costs) -> float:
    return mean_edit(costs.values[None], len(costs.alphabet))


def _floor(first: Costs) -> float:
    """The least cost that the gradient rule leaves."""
    return _mean_edit(first) / 100


def _change(costs: Costs, first: Costs, free: np.ndarray, freeze: str) -> np.ndarray:
    """The logarithm of each cost over its start. Unless some are frozen, only ratios count."""
    costs, floor = costs.over(first.alphabet), _floor(first)
    scale = _mean_edit(first) / _mean_edit(costs) if freeze == "nothing" else 1
    return np.log(np.maximum(scale * costs.values, floor) / np.maximum(first.values, floor)) * free


def _usage(data: Dataset, costs: Costs, n_jobs: int | None) -> CodedCosts:
    """Measured on all pairs of evenly spaced rows."""
    length = np.mean([len(sequence) + 1 for sequence in data.sequences])
    count = int(np.clip(np.sqrt(_USAGE_CELLS) / length, 2, min(_USAGE_ROWS, len(data))))
    rows = [data.sequences[k * len(data) // count] for k in range(count)]
    codes = costs.alphabet.encode(sorted(rows, key=len))
    weights = np.tri(count, k=-1, dtype=np.float32)
    counts = weighted_gradient(codes, codes, weights, costs.coded, n_jobs=n_jobs)
    either_way = counts.matrix + counts.matrix.T * (1 - np.eye(len(counts.matrix)))
    values = counts._replace(matrix=either_way).values
    return CodedCosts.of(np.where(values > 0.01, values / weights.sum(), 0))  # less is rounding
