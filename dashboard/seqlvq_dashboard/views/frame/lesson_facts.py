"""What a lesson's words quote of the run that is shown, as in "{test}"."""

from __future__ import annotations

from functools import cached_property
from itertools import combinations

import numpy as np

from seqlvq import counted
from seqlvq.layout import edit_name, symbol_name

from ...session.kernel_bench import Measures
from ...session.kernel_worker import is_current, outcome_of
from ...session.state import State
from ..parts.words import number, percent, spelled
from ..tabs.inspection import Inspection, inspect

PENDING = "…"


class Facts:
    """Each fact is worked out only if the words ask for it."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __getitem__(self, name: str) -> str:
        """`name` is a property, or a method and its argument, as in "svm count"."""
        if self._state.loading:
            return PENDING
        fact, *arguments = name.split()
        value = getattr(self, fact)
        return str(value(*arguments) if arguments else value)

    def _accuracy(self, curve: str, epoch: int) -> str:
        return percent(self._state.history.curves[curve][epoch])

    @property
    def epoch(self) -> int:
        return self._state.snapshot.epoch

    @property
    def test(self) -> str:
        return self._accuracy("test", self.epoch)

    @property
    def fixed(self) -> str:
        return self._accuracy("fixed_test", self.epoch)

    @property
    def start(self) -> str:
        return self._accuracy("test", 0)

    @property
    def chance(self) -> str:
        snapshot = self._state.snapshot
        return percent((snapshot.test or snapshot.train).majority_rate)

    @cached_property
    def _swaps(self) -> list[tuple[float, str]]:
        """Every replacement's cost and name, the cheapest first."""
        costs = self._state.snapshot.model.costs()
        pairs = combinations(range(len(costs.alphabet)), 2)
        return sorted((costs.matrix[pair], edit_name(costs, *pair)) for pair in pairs)

    @property
    def cheapest_swaps(self) -> str:
        if self.epoch == 0:
            return PENDING
        return " and ".join(f"{name} ({cost:.2f})" for cost, name in self._swaps[:2])

    @property
    def swap_range(self) -> str:
        return f"{self._swaps[0][0]:.2f} to {self._swaps[-1][0]:.2f}"

    @property
    def gap_range(self) -> str:
        gaps = self._state.snapshot.model.costs().matrix[:-1, -1]
        return f"{gaps.min():.2f} to {gaps.max():.2f}"

    @property
    def cheapest_gap(self) -> str:
        costs = self._state.snapshot.model.costs()
        gaps = costs.matrix[:-1, -1]
        names = [symbol_name(costs.alphabet[int(k)]) for k in np.flatnonzero(gaps == gaps.min())]
        return f"{' and '.join(names)} ({gaps.min():.2f})" if len(names) < 4 else PENDING

    @property
    def opening(self) -> str:
        return number(self._state.snapshot.model.costs().opening)

    @property
    def extension(self) -> str:
        return number(self._state.snapshot.model.costs().extension)

    @property
    def choice(self) -> str:
        return str(self._state.history.start)

    def _measures(self, kernel: str) -> Measures | None:
        outcome = outcome_of(self._state, kernel)
        return outcome.measures if outcome and is_current(self._state, kernel) else None

    def svm(self, kernel: str) -> str:
        found = self._measures(kernel)
        return percent(found.accuracy) if found and found.accuracy is not None else PENDING

    def target(self, kernel: str) -> str:
        found = self._measures(kernel)
        return f"{found.target_alignment:z.2f}" if found else PENDING

    def typical(self, kernel: str) -> str:
        """The median value between two different sequences."""
        if not (found := self._measures(kernel)):
            return PENDING
        return f"{np.median(found.matrix[np.triu_indices(len(found.matrix), 1)]):.2f}"

    @cached_property
    def _inspected(self) -> Inspection:
        return inspect(self._state)

    @property
    def pair(self) -> str:
        found = self._inspected
        other = found.pair.other if found.pair else ""
        return f"{spelled(found.sequence, 20)} and {spelled(other, 20)}"

    @property
    def edits(self) -> str:
        if not (alignment := self._inspected.pair and self._inspected.pair.alignment):
            return PENDING
        gaps = sum(None in column for column in alignment.columns)
        swaps = sum(top != bottom for top, bottom in alignment.columns) - gaps
        return f"{counted(swaps, 'replacement')} and {counted(gaps, 'gap')}"

    @property
    def aligned_part(self) -> str:
        if not (alignment := self._inspected.pair and self._inspected.pair.alignment):
            return PENDING
        columns = alignment.columns[alignment.aligned]
        matches = sum(top == bottom for top, bottom in columns)
        return f"{counted(len(columns), 'column')}, of which {matches} match"

    @property
    def distance(self) -> str:
        alignment = self._inspected.pair and self._inspected.pair.alignment
        return number(alignment.distance) if alignment else PENDING

    @property
    def verdict(self) -> str:
        if not (found := self._inspected.explanation):
            return PENDING
        right, wrong = found.right, found.wrong
        return (
            f"{number(right.distance)} from class {right.label}'s (d⁺) and "
            f"{number(wrong.distance)} from class {wrong.label}'s (d⁻), so it is taken for class "
            f"{found.predicted}"
        )
