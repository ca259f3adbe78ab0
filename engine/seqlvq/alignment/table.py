"""The textbook recursion for one pair: its table, its traceback and its edit counts."""

from dataclasses import dataclass

import numpy as np

from .. import limits, markup
from ..compiled import compiled
from ..data.alphabet import Symbols, as_sequences
from .costs import GAP, Costs


@compiled
def fill_table(a: np.ndarray, b: np.ndarray, matrix: np.ndarray, rows: int) -> np.ndarray:
    """The last `rows` rows of d*(a[:i], b[:j]), row i at `i % rows`: the Bellman equation."""
    table = np.empty((rows, len(b) + 1))
    fill_rows(a, b, matrix, table, 0, len(a))
    return table


@compiled
def fill_rows(
    a: np.ndarray, b: np.ndarray, matrix: np.ndarray, table: np.ndarray, first: int, end: int
) -> None:
    """The rows of `fill_table` for `a[first:end]`, given those before."""
    gap, rows = len(matrix) - 1, len(table)
    if first == 0:
        table[0, 0] = 0
        for j in range(len(b)):
            table[0, j + 1] = table[0, j] + matrix[gap, b[j]]
    for i in range(first, min(end, len(a))):
        above, row, costs = table[i % rows], table[(i + 1) % rows], matrix[a[i]]
        left = row[0] = above[0] + costs[gap]
        for j in range(len(b)):
            best = min(above[j] + costs[b[j]], above[j + 1] + costs[gap])
            left = row[j + 1] = min(best, left + matrix[gap, b[j]])


@compiled
def trace_back(a: np.ndarray, b: np.ndarray, matrix: np.ndarray, table: np.ndarray) -> np.ndarray:
    """One optimal alignment, as rows (code in a, code in b). Ties prefer a replacement."""
    gap = len(matrix) - 1
    i, j = len(a), len(b)
    edits = np.full((i + j, 2), gap)
    k = i + j
    while i > 0 or j > 0:
        k -= 1
        if i > 0 and j > 0 and table[i, j] == table[i - 1, j - 1] + matrix[a[i - 1], b[j - 1]]:
            i, j = i - 1, j - 1
            edits[k, 0], edits[k, 1] = a[i], b[j]
        elif j == 0 or (i > 0 and table[i, j] == table[i - 1, j] + matrix[a[i - 1], gap]):
            i -= 1
            edits[k, 0] = a[i]
        else:
            j -= 1
            edits[k, 1] = b[j]
    return edits[k:]


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """One optimal global alignment of two sequences."""

    costs: Costs
    edits: np.ndarray  # (columns, 2) indices into costs.matrix
    table: np.ndarray  # (len(a) + 1, len(b) + 1) distances between prefixes

    @property
    def distance(self) -> float:
        return float(self.table[-1, -1])

    @property
    def columns(self) -> list[tuple[str | None, str | None]]:
        """The aligned pairs of symbols, with None for a gap."""
        symbols = [*self.costs.alphabet, None]
        return [(symbols[top], symbols[bottom]) for top, bottom in self.edits]

    @property
    def column_costs(self) -> np.ndarray:
        return self.costs.matrix[self.edits[:, 0], self.edits[:, 1]]

    @property
    def path(self) -> np.ndarray:
        """The (row, column) cells of `table` that the alignment visits, from (0, 0) to the end."""
        return np.vstack([[0, 0], np.cumsum(self.edits < len(self.costs.alphabet), axis=0)])

    @property
    def edit_counts(self) -> np.ndarray:
        """How often each entry of the cost matrix is used: the distance's derivative by it."""
        counts = np.zeros(self.costs.matrix.shape, np.int64)
        np.add.at(counts, tuple(self.edits.T), 1)
        return counts

    def __repr__(self) -> str:
        cells = [(a or GAP, "|" if a == b else " ", b or GAP) for a, b in self.columns]
        widths = [max(map(len, cell)) for cell in cells]
        space = " " if max(widths, default=1) > 1 else ""
        lines = [
            space.join(cell[k].ljust(width) for cell, width in zip(cells, widths, strict=True))
            for k in range(3)
        ]
        return "\n".join([*map(str.rstrip, lines), f"distance {self.distance:g}"])

    def _repr_html_(self) -> str:
        title = f"Alignment at distance {self.distance:g}"
        return markup.card(title, markup.strip(self.columns, self.column_costs))


def check_table_size(a: Symbols | np.ndarray, b: Symbols | np.ndarray) -> None:
    cells = len(a) * len(b)
    limits.check(cells, limits.MATRIX_CELLS, "table cells", "Align shorter pieces.")


def align(a: Symbols, b: Symbols, costs: Costs | None = None) -> Alignment:
    """Align `a` with `b` globally at the least total cost; unit costs by default.

    >>> align("GATTACA", "GCATACA")
    GATTACA
    |  ||||
    GCATACA
    distance 2
    """
    pair = as_sequences([a, b])
    check_table_size(*pair)
    costs = costs or Costs.unit(sorted({*pair[0], *pair[1]}))
    codes = costs.alphabet.encode(pair)
    table = fill_table(codes[0], codes[1], costs.matrix, len(codes[0]) + 1)
    return Alignment(costs, trace_back(codes[0], codes[1], costs.matrix, table), table)
