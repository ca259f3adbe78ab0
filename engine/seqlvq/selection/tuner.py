"""Finding good settings within a time budget, and confirming them on fresh folds."""

from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Real
from threading import Event
from typing import Any

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError, OptionName
from ..training.settings import Settings
from .baselines import majority_class
from .basis import Basis, in_words
from .budget import Budget, OutOfTime
from .differences import Difference, PairedTest, Split, measure_for
from .evaluation import evaluate, repeated_folds
from .search import Search
from .trials import Progress
from .tuning import Effect, Tuning

SEARCH_FOLDS, SEARCH_REPEATS = 3, 2
FRESH_FOLDS, FRESH_REPEATS = 5, 3
FEWEST_ROWS = 40
_STRETCH = 1.25  # a sample is not worth growing by less, nor worth drawing to save less

# Shares of the budget.
_FOR_A_CANDIDATE = 1 / 30
_MOST_FOR_CONFIRMING = 0.4
_FOR_WINDING_UP = 0.02

# A run's time grows with the square of its training rows.
_FRESH_WORK = FRESH_FOLDS * FRESH_REPEATS * (1 - 1 / FRESH_FOLDS) ** 2
_SEARCH_WORK = SEARCH_FOLDS * SEARCH_REPEATS * (1 - 1 / SEARCH_FOLDS) ** 2


def tune(
    data: Dataset,
    settings: Settings | None = None,
    epochs: int = 10,
    seconds: float = 45,
    *,
    trials: int = 30,
    kernel: Any = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Tuning:
    """Search for settings that clearly beat `settings` on `data`, which must be training data.

    It ends after `trials` candidates, or in time to keep to `seconds`. The result depends on the
    clock only if the time runs short, and then its `notes` say so.
    """
    current = settings or Settings()
    if not (isinstance(seconds, Real) and 0 < seconds <= limits.TUNING_SECONDS):
        cause = f" must be above 0 and at most {limits.TUNING_SECONDS:,}, not {seconds!r:.40}."
        raise InputError(OptionName("seconds"), cause)
    limits.whole_number(OptionName("trials"), trials, 2, limits.TUNING_TRIALS)
    limits.whole_number("epochs", epochs, 0, limits.EPOCHS)
    most_runs = trials * SEARCH_FOLDS * SEARCH_REPEATS + 2 * FRESH_FOLDS * FRESH_REPEATS
    budget = Budget(seconds, most_runs, progress)
    found = _Tuner(data, current, epochs, kernel, n_jobs, cancel, budget).tune(trials)
    budget.finish()
    return found


@dataclass
class _Tuner:
    data: Dataset
    current: Settings
    epochs: int
    kernel: Any
    n_jobs: int | None
    cancel: Event | None
    budget: Budget
    scores: dict[Settings, np.ndarray] = field(default_factory=dict)  # on the search's splits
    seconds: dict[Settings, float] = field(default_factory=dict)  # that those took
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.measure = measure_for(self.current)
        self.search = Search(self.current, self.kernel is not None)
        self.deadline = self.budget.seconds * (1 - _FOR_WINDING_UP)
        self.search_seed, self.fresh_seed = self.current.seed, self.current.seed + SEARCH_REPEATS

    def tune(self, trials: int) -> Tuning:
        basis = Basis.of(self.data, self.current, self.epochs, self.kernel)
        rows, splits = self._affordable_splits()
        if self.scores:
            self._explore(splits, trials)
        best = self.search.best
        gain, won = self._confirm(best, rows) if best != self.current else (None, False)
        return Tuning(
            basis,
            best if won else self.current,
            self.measure,
            float(self.scores[self.current].mean()) if self.scores else None,
            self._effects(splits, confirmed={best: won} if gain else {}),
            self.search.changes(best),
            gain,
            won,
            len(self.scores),
            rows,
            tuple(self.notes),
        )

    def _affordable_splits(self) -> tuple[int, list[Split]]:
        """Score the current settings on ever more rows, for as long as a candidate stays cheap."""
        size, allowed = len(self.data), self.budget.seconds * _FOR_A_CANDIDATE
        rows, splits, times = 0, [], []
        wanted = min(size, max(FEWEST_ROWS, SEARCH_FOLDS * len(self.data.classes)))
        with suppress(OutOfTime), self.budget.until(self.deadline, "Timing the current settings"):
            while wanted > rows:
                larger = self._splits(wanted, SEARCH_FOLDS, SEARCH_REPEATS, self.search_seed)
                if not rows:  # the first run of all also loads code, which says nothing of the rest
                    self._scored(self.current, larger[:1])
                self._try(self.current, larger)
                rows, splits = wanted, larger
                times.append(self.seconds[self.current])
                wanted = _next_size(rows, size, times, allowed)
        if not rows:
            self.notes.append("The time was too short even to score the current settings.")
        elif rows < size:
            self.notes.append(
                f"The time allowed only samples of {rows:,} of the {size:,} rows, "
                "and what suits those may not suit all."
            )
        return rows, splits

    def _explore(self, splits: list[Split], trials: int) -> None:
        """Try candidates for as long as that leaves time to confirm the best."""
        for candidate in self.search:
            try:
                with self.budget.until(self.deadline - self._time_to_confirm(), "Searching"):
                    self._try(candidate, splits, self.budget.count_run)
            except OutOfTime:
                untried = [one for one in self.search.single_changes() if one not in self.scores]
                left_out = "; ".join(in_words(self.search.changes(one)) for one in untried)
                self.notes.append(
                    f"The time was too short to try: {left_out}."
                    if untried
                    else f"The time ran out after {len(self.scores):,} of {trials:,} candidates."
                )
                return
            except InputError as refusal:  # past a limit that the current settings keep to
                self.notes.append(f"Left out {in_words(self.search.changes(candidate))}: {refusal}")
                self.search.rule_out(candidate)
            if len(self.scores) == trials:
                return

    def _time_to_confirm(self) -> float:
        pair = self.seconds[self.current] + self.seconds[self.search.best]
        return min(pair * _FRESH_WORK / _SEARCH_WORK, self.budget.seconds * _MOST_FOR_CONFIRMING)

    def _confirm(self, best: Settings, rows: int) -> tuple[Difference | None, bool]:
        """The gain of `best` on as many fresh cross-validations as fit, and whether it is clear."""
        fresh = self._splits(rows, min(FRESH_FOLDS, rows), FRESH_REPEATS, self.fresh_seed)
        folds, pairs = len(fresh) // FRESH_REPEATS, []
        with suppress(OutOfTime), self.budget.until(self.deadline, "Confirming"):
            for first in range(0, len(fresh), folds):
                splits, count = fresh[first : first + folds], self.budget.count_run
                pairs.append([self._scored(one, splits, count) for one in (best, self.current)])
        if len(pairs) < FRESH_REPEATS:
            done = f"{len(pairs)} of {FRESH_REPEATS}"
            self.notes.append(f"The time allowed {done} cross-validations to confirm the best.")
        if not pairs:
            return None, False
        splits, (scores, current) = fresh[: folds * len(pairs)], np.hstack(pairs)
        test = PairedTest.on(splits, self.measure)
        gain = test.difference(scores, current)
        return gain, gain.low > 0 and test.difference(scores, self._majority(splits)).low > 0

    def _effects(self, splits: list[Split], confirmed: dict[Settings, bool]) -> tuple[Effect, ...]:
        """Of each single change. Only what beats the majority class can be clearly ahead.

        Where a change was tried on fresh folds, those have the last word.
        """
        singles = [one for one in self.search.single_changes() if one in self.scores]
        if not singles:
            return ()
        test = PairedTest.on(splits, self.measure, comparisons=len(singles))
        current, majority, effects = self.scores[self.current], self._majority(splits), []
        for candidate in singles:
            ((name, value),) = self.search.changes(candidate).items()
            scores = self.scores[candidate]
            gain = test.difference(scores, current)
            ahead = scores if gain.mean > 0 else current
            clear = (gain.low > 0 or gain.high < 0) and test.difference(ahead, majority).low > 0
            mattered = confirmed.get(candidate, clear)
            effects.append(Effect(name, value, float(scores.mean()), gain, mattered))
        return tuple(effects)

    def _splits(self, rows: int, folds: int, repeats: int, seed: int) -> list[Split]:
        return repeated_folds(_sample(self.data, rows, seed), folds, repeats, seed)

    def _try(self, candidate: Settings, splits: list[Split], count: Progress | None = None) -> None:
        before = self.budget.used
        self.scores[candidate] = self._scored(candidate, splits, count)
        self.seconds[candidate] = self.budget.used - before
        self.search.record(candidate, float(self.scores[candidate].mean()))

    def _scored(
        self, settings: Settings, splits: list[Split], count: Progress | None = None
    ) -> np.ndarray:
        options = {"kernel": self.kernel, "n_jobs": self.n_jobs, "cancel": self.cancel}
        return evaluate(splits, settings, self.epochs, progress=count, **options).last(self.measure)

    def _majority(self, splits: list[Split]) -> np.ndarray:
        return np.array([getattr(majority_class(*split), self.measure) for split in splits])


def _next_size(rows: int, size: int, times: list[float], allowed: float) -> int:
    """How many of `size` rows to time next, after `times` on ever more of them; `rows` to stop.

    Most of the first time is overhead, which a smaller sample would not save.
    """
    growing = max(times[-1] - times[0], times[-1] / 3, 1e-6)
    affordable = rows * (allowed / growing) ** 0.5
    if affordable * _STRETCH >= size:
        return min(size, 3 * rows)
    return int(min(affordable, 3 * rows)) if affordable >= rows * _STRETCH else rows


def _sample(data: Dataset, rows: int, seed: int) -> Dataset:
    """About so many rows, stratified. A small class keeps a row for each fold of the search."""
    if rows == len(data):
        return data
    labels, rng, kept = data.label_codes(), np.random.default_rng(seed), []
    for label, count in enumerate(np.bincount(labels)):
        wanted = max(round(count * rows / len(data)), SEARCH_FOLDS)
        kept.append(rng.permutation(np.flatnonzero(labels == label))[:wanted])
    return data.take(np.sort(np.concatenate(kept)))
