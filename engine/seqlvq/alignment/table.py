"""The textbook recursion for one pair: its table, its traceback and its edit counts."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from .. import limits, markup
from ..compiled import compiled
from ..data.alphabet import Symbols, as_sequences
from .costs import GAP, CodedCosts, Costs
from .normalisation import normalise_in_place

# What the affine recursion notes in a cell. The low two bits say how the best aligned part that
# ends there got there; the flags say whether each run of gaps goes on from the cell before.
_BEGUN, _REPLACED, _DELETED, _INSERTED = range(4)
_DELETION_GOES_ON, _INSERTION_GOES_ON = 4, 8

_BETWEEN = {"match": "|", "edit": " ", "flank": "."}  # the middle line of an alignment as text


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


@compiled
def fill_affine_table(
    a: np.ndarray, b: np.ndarray, costs: CodedCosts, rows: int
) -> tuple[np.ndarray, np.ndarray, tuple[int, int]]:
    """`fill_table` with an opening and an extension cost, by Gotoh's recursion.

    Also returns each cell's moves, in as many rows, and the cell where the aligned part ends.
    """
    matrix, gap, first = costs.matrix, len(costs.matrix) - 1, costs.opening + costs.extension
    table, moves = np.empty((rows, len(b) + 1)), np.zeros((rows, len(b) + 1), np.uint8)
    table[0, 0] = 0
    for j in range(len(b)):
        table[0, j + 1] = table[0, j] + matrix[gap, b[j]]
    flank = table[0].copy()  # of b's prefixes, all inserted
    inside, deleting = flank.copy(), np.full(len(b) + 1, np.inf)
    ends = np.zeros((len(b) + 1, 2), np.int64)  # of the best aligned part of each two prefixes
    for i in range(len(a)):
        above, row, deletion = table[i % rows], table[(i + 1) % rows], matrix[a[i], gap]
        diagonal, inserting = inside[0], np.inf
        row[0] = inside[0] = above[0] + deletion
        for j in range(len(b)):
            insertion = matrix[gap, b[j]]
            down = deleting[j + 1] + costs.extension, inside[j + 1] + first
            across = inserting + costs.extension, inside[j] + first
            deleting[j + 1], inserting = min(down) + deletion, min(across) + insertion
            replaced = diagonal + matrix[a[i], b[j]]
            best, move = row[0] + flank[j + 1], _BEGUN
            for other, cost in enumerate((replaced, deleting[j + 1], inserting)):
                if cost < best:
                    best, move = cost, _REPLACED + other
            move += _DELETION_GOES_ON * (down[0] < down[1])
            moves[(i + 1) % rows, j + 1] = move + _INSERTION_GOES_ON * (across[0] < across[1])
            diagonal, inside[j + 1] = inside[j + 1], best

            row[j + 1] = above[j + 1] + deletion  # in the second flank, gaps cost nothing more
            if row[j] + insertion < row[j + 1]:
                row[j + 1] = row[j] + insertion
                ends[j + 1, 0], ends[j + 1, 1] = ends[j, 0], ends[j, 1]
            if move & 3 == _REPLACED and best <= row[j + 1]:
                row[j + 1], ends[j + 1, 0], ends[j + 1, 1] = best, i + 1, j + 1
    return table, moves, (ends[-1, 0], ends[-1, 1])


def _trace_back_affine(
    a: np.ndarray, b: np.ndarray, gap: int, moves: np.ndarray, end: tuple[int, int]
) -> tuple[np.ndarray, slice]:
    """The edits as `trace_back` gives them, and which of them are the aligned part."""
    (i, j), part, run = end, [], None
    while (move := run or moves[i, j] & 3) != _BEGUN:
        flag = {_REPLACED: 0, _DELETED: _DELETION_GOES_ON, _INSERTED: _INSERTION_GOES_ON}[move]
        run = move if moves[i, j] & flag else None
        i, j = i - int(move != _INSERTED), j - int(move != _DELETED)
        part.append((gap if move == _INSERTED else a[i], gap if move == _DELETED else b[j]))

    def flank(deleted: np.ndarray, inserted: np.ndarray) -> list[tuple[int, int]]:
        return [*((code, gap) for code in deleted), *((gap, code) for code in inserted)]

    edits = [*flank(a[:i], b[:j]), *reversed(part), *flank(a[end[0] :], b[end[1] :])]
    return np.array(edits, np.int64).reshape(-1, 2), slice(int(i + j), int(i + j) + len(part))


class Column(NamedTuple):
    """A column of an alignment as it is shown. None is a gap, or in a flank an empty place."""

    top: str | None
    bottom: str | None
    cost: float
    kind: str  # "match", "edit", "flank", or "cut" for the far end of a long flank


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """One optimal alignment of two sequences."""

    costs: Costs
    edits: np.ndarray  # (columns, 2) indices into costs.matrix
    table: np.ndarray  # (len(a) + 1, len(b) + 1) distances between prefixes
    aligned: slice  # the columns between the two flanks; all, in a global alignment

    @property
    def distance(self) -> float:
        return float(self.table[-1, -1])

    @property
    def normalised_distance(self) -> float:
        """The distance from 0 to 1, as `pairwise_distances` gives it with `normalise`."""
        gap, matrix = len(self.costs.alphabet), self.costs.matrix
        deleted, inserted = (codes[codes < gap] for codes in self.edits.T)
        table, deletions = np.array([[self.distance]]), matrix[deleted, gap].sum(keepdims=True)
        normalise_in_place(table, deletions, matrix[gap, inserted].sum(keepdims=True))
        return table.item()

    @property
    def columns(self) -> list[tuple[str | None, str | None]]:
        """The aligned pairs of symbols, with None for a gap."""
        symbols = [*self.costs.alphabet, None]
        return [(symbols[top], symbols[bottom]) for top, bottom in self.edits]

    @property
    def column_costs(self) -> np.ndarray:
        """What each column adds to the distance. A run's first gap pays for its opening."""
        costs = self.costs.matrix[self.edits[:, 0], self.edits[:, 1]]
        gaps = self.edits[self.aligned] == len(self.costs.alphabet)
        opens = np.diff(gaps.astype(int), axis=0, prepend=0) > 0
        costs[self.aligned] += (opens * self.costs.opening + gaps * self.costs.extension).sum(1)
        return costs

    @property
    def flank_cost(self) -> float:
        """The part of the distance that lies outside the aligned part."""
        return float(np.delete(self.column_costs, self.aligned).sum())

    def shown(self, most_flank: int | None = None) -> list[Column]:
        """The columns for a reader: the two sequences' flanks stand one above the other.

        Of a flank longer than `most_flank`, the far end becomes one column of the kind "cut".
        """
        pairs = zip(self.columns, self.column_costs.tolist(), strict=True)
        columns = [Column(a, b, cost, "match" if a == b else "edit") for (a, b), cost in pairs]
        before, after = columns[: self.aligned.start], columns[self.aligned.stop :]
        return [
            *_stacked(before[::-1], most_flank)[::-1],
            *columns[self.aligned],
            *_stacked(after, most_flank),
        ]

    @property
    def path(self) -> np.ndarray:
        """The (row, column) cells of `table` that the alignment visits, from (0, 0) to the end."""
        return np.vstack([[0, 0], np.cumsum(self.edits < len(self.costs.alphabet), axis=0)])

    @property
    def aligned_path(self) -> np.ndarray:
        """The stretch of `path` between the flanks."""
        return self.path[self.aligned.start : self.aligned.stop + 1]

    @property
    def edit_counts(self) -> np.ndarray:
        """How often each entry of the cost matrix is used: the distance's derivative by it."""
        counts = np.zeros(self.costs.matrix.shape, np.int64)
        np.add.at(counts, tuple(self.edits.T), 1)
        return counts

    def __repr__(self) -> str:
        cells = []
        for top, bottom, _, kind in self.shown():
            blank = GAP if kind == "edit" else " "
            cells.append((top or blank, _BETWEEN[kind], bottom or blank))
        widths = [max(map(len, cell)) for cell in cells]
        space = " " if max(widths, default=1) > 1 else ""
        lines = [
            space.join(cell[k].ljust(width) for cell, width in zip(cells, widths, strict=True))
            for k in range(3)
        ]
        return "\n".join([*map(str.rstrip, lines), f"distance {self.distance:g}"])

    def _repr_html_(self) -> str:
        title = f"Alignment at distance {self.distance:g}"
        return markup.card(title, self.as_html())

    def as_html(self) -> markup.Html:
        return markup.strip(self.shown(markup.MOST_FLANK))


def _stacked(flank: list[Column], most: int | None) -> list[Column]:
    """A flank's deletions above its insertions, given from the aligned part outwards."""
    nothing = Column(None, None, 0.0, "flank")
    sides = [one for one in flank if one.top], [one for one in flank if one.bottom]
    columns = [
        Column(deleted.top, inserted.bottom, deleted.cost + inserted.cost, "flank")
        for deleted, inserted in zip_longest(*sides, fillvalue=nothing)
    ]
    if most is None or len(columns) <= most + 1:
        return columns
    top, bottom = ("…" if len(side) > most else None for side in sides)
    return [*columns[:most], Column(top, bottom, sum(one.cost for one in columns[most:]), "cut")]


def check_table_size(a: Symbols | np.ndarray, b: Symbols | np.ndarray) -> None:
    cells = len(a) * len(b)
    limits.check(cells, limits.MATRIX_CELLS, "table cells", "Align shorter pieces.")


def align(a: Symbols, b: Symbols, costs: Costs | None = None) -> Alignment:
    """Align `a` with `b` at the least total cost; unit costs by default.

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
    first, second = codes[0], codes[1]
    if costs.affine:
        table, moves, end = fill_affine_table(first, second, costs.coded, len(first) + 1)
        edits, aligned = _trace_back_affine(first, second, len(costs.alphabet), moves, end)
        return Alignment(costs, edits, table, aligned)
    table = fill_table(first, second, costs.matrix, len(first) + 1)
    edits = trace_back(first, second, costs.matrix, table)
    return Alignment(costs, edits, table, slice(0, len(edits)))
