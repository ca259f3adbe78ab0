"""Results as text files. Users' text stays text in a spreadsheet, and our readers read it back."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..alignment.costs import CodedCosts, Costs
from ..alignment.local_scores import local_scores
from ..data.dataset import Dataset
from ..errors import InputError, OptionName
from .reader.costs import DELETIONS, EXTENSION, GAP_NAME, INSERTIONS, OPENING, SCALE
from .spreadsheet import protect

_TOKEN_SEPARATORS = " |;,"
_ANY_SYMBOL = "*"


def file_bytes(name: str, text: str) -> bytes:
    """An export as the content of a file called `name`.

    Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark. Other programs
    may trip over the mark, so it is left out where it makes no difference.
    """
    marked = name.lower().endswith(".csv") and not text.isascii()
    return text.encode("utf-8-sig" if marked else "utf-8")


def table_csv(columns: Mapping[str, Sequence[Any] | np.ndarray], simulated: bool = False) -> str:
    """Named columns as CSV. None and NaN are empty cells; lists of tokens are joined.

    A table that rests on `simulated` data says so in a further column.

    >>> table_csv({"sequence": ["=A", "B"], "margin": [0.5, None]}).splitlines()
    ['sequence,margin', "'=A,0.5", 'B,']
    """
    sizes = {name: len(column) for name, column in columns.items()}
    if len(set(sizes.values())) > 1:
        raise InputError(f"The columns differ in length: {sizes!r:.200}.")
    if simulated:
        columns = {**columns, "data": ["simulated"] * max(sizes.values())}
    return _csv([_cells(columns), *zip(*map(_cells, columns.values()), strict=True)])


def result_csv(result: Any) -> str:
    """The table of a `Comparison`, `Tuning` or `Ranking`, with what it is a result of."""
    columns = result.columns()
    rows = len(next(iter(columns.values())))
    return table_csv(columns | {"result_of": [str(result.basis)] * rows}, result.basis.simulated)


def dataset_csv(data: Dataset) -> str:
    """A data set as the columns id, label (if it has labels) and sequence."""
    labels = {} if data.labels is None else {"label": data.labels}
    return table_csv({"id": data.row_ids, **labels, "sequence": data.sequences})


def matrix_csv(
    matrix: Any, rows: Iterable[Any], columns: Iterable[Any] | None = None, corner: str = "id"
) -> str:
    """A distance or kernel matrix as CSV, with a name for each row and column."""
    values = np.asarray(matrix)
    row_names = _cells(rows)
    column_names = row_names if columns is None else _cells(columns)
    if values.shape != (len(row_names), len(column_names)):
        raise InputError(
            f"The matrix has shape {values.shape}, but there are {len(row_names)} row names "
            f"and {len(column_names)} column names."
        )
    body = ([name, *row.tolist()] for name, row in zip(row_names, values, strict=True))
    return _csv([[protect(corner), *column_names]]) + _csv(body)


def square_csv(matrix: Any, data: Dataset) -> str:
    """A matrix with a row and a column for each row of `data`."""
    return matrix_csv(matrix, data.row_ids, corner=_marked("id", data.simulated))


def curves_csv(curves: Mapping[str, np.ndarray], simulated: bool = False) -> str:
    """Those of a run's curves that were measured."""
    return table_csv({name: c for name, c in curves.items() if not np.isnan(c[0])}, simulated)


def costs_csv(costs: Costs, simulated: bool = False) -> str:
    """Costs as CSV with the gap last; `read_costs` reads exactly these costs back.

    Any opening and extension stand in the corner, so that the table stays square.
    """
    corner = _marked("cost", simulated)
    if costs.affine:
        corner += f" opening={costs.opening!r} extension={costs.extension!r}"
    return matrix_csv(costs.matrix, [*costs.alphabet, GAP_NAME], corner=corner)


def costs_ncbi(costs: Costs, simulated: bool = False) -> str:
    """Costs as NCBI scores: s(a, b) = deletion(a) + insertion(b) - cost(a, b).

    An aligner that is set as the comments say finds the same optimal alignments.
    """
    return _exact_scores(list(costs.alphabet), costs.coded, simulated)


def costs_parasail(costs: Costs, simulated: bool = False) -> str:
    """The scores of `costs_ncbi` in whole numbers and with a last row `*`, as parasail needs them.

    The costs are scaled by a power of ten, so that the dearest has four digits, and rounded.
    `*` stands for any other symbol. The others must be single letters.
    """
    if odd := [symbol for symbol in costs.alphabet if not re.fullmatch("[A-Za-z*]", symbol)]:
        cause = f"parasail takes only single letters, not {odd[0]!r:.40}. Rename it with "
        raise InputError(cause, OptionName("states"), " when you read the data.")
    symbols = _with_any_symbol(costs)
    values = costs.over(symbols).values
    scale = 10.0 ** (3 - math.floor(math.log10(values.max() or 1)))
    whole = CodedCosts.of(np.rint(values * scale).astype(int))
    return _exact_scores(symbols, whole, simulated, f"{SCALE} {scale:g}")


def costs_local(costs: Costs, simulated: bool = False, data: Dataset | None = None) -> str:
    """Whole-number scores and their gap penalties, to rank hits with any Smith-Waterman aligner.

    They are at the scale of BLOSUM62, and unrelated sequences score low however long they are.
    `data` tells how common each symbol is; without it, all are equally common. The last row, `*`,
    stands for any other symbol.
    """
    counts = Counter(chain(costs.alphabet, *(data.sequences if data else ())))
    symbols = _with_any_symbol(costs)
    found = local_scores(costs.over(symbols), np.array([counts[symbol] for symbol in symbols]))
    if _ANY_SYMBOL not in costs.alphabet:  # two unknown symbols are no match
        found.scores[-1, -1] = np.median(found.scores[-1, :-1])
    comments = [
        "Scores from seqlvq for local alignment. Rank hits by their Smith-Waterman score, with",
        _penalties(found.opening, found.extension),
        f"{OPENING} {found.opening}",
        f"{EXTENSION} {found.extension}",
    ]
    return _ncbi(symbols, found.scores, simulated, comments)


def _with_any_symbol(costs: Costs) -> list[str]:
    return [*(symbol for symbol in costs.alphabet if symbol != _ANY_SYMBOL), _ANY_SYMBOL]


def _penalties(opening: float, extension: float) -> str:
    first = opening + extension
    return f"a penalty of {first!r} for a run's first gap and {extension!r} for each further one."


def _exact_scores(symbols: list[str], costs: CodedCosts, simulated: bool, *more: str) -> str:
    how, affine = ["Align globally with a gap score of 0."], []
    if costs.affine:
        how = [f"Align locally, with {_penalties(costs.opening, costs.extension)}"]
        affine = [f"{OPENING} {costs.opening!r}", f"{EXTENSION} {costs.extension!r}"]
    comments = [
        "Scores from seqlvq: s(a,b) = deletion(a) + insertion(b) - cost(a,b).",
        *how,
        "The distance is the deletion costs of all of the first sequence, plus the insertion",
        "costs of all of the second, minus the best score.",
        f"{DELETIONS} {' '.join(map(repr, costs.matrix[:-1, -1].tolist()))}",
        f"{INSERTIONS} {' '.join(map(repr, costs.matrix[-1, :-1].tolist()))}",
    ]
    return _ncbi(symbols, costs.scores, simulated, [*comments, *affine, *more])


def _ncbi(symbols: list[str], scores: np.ndarray, simulated: bool, comments: list[str]) -> str:
    if spaced := [symbol for symbol in symbols if symbol.split() != [symbol]]:
        raise InputError(f"NCBI format cannot hold the space in {spaced[0]!r:.40}; use CSV.")
    rows = [["", *symbols]]
    rows += [[name, *map(repr, row)] for name, row in zip(symbols, scores.tolist(), strict=True)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["# Learned from simulated data."] if simulated else []
    lines += [f"# {comment}" for comment in comments]
    lines += [" ".join(map(str.rjust, row, widths, strict=False)) for row in rows]
    return "\n".join(lines) + "\n"


def _marked(name: str, simulated: bool) -> str:
    return f"{name} (simulated data)" if simulated else name


def _cells(column: Iterable[Any]) -> list[Any]:
    """Lists of tokens are joined by a separator that occurs in none of the column's tokens."""
    values = column.tolist() if hasattr(column, "tolist") else list(column)
    tokens = {token for value in values if isinstance(value, list | tuple) for token in value}
    taken = set("".join(map(str, tokens)))
    separator = next((mark for mark in _TOKEN_SEPARATORS if mark not in taken), "\t")
    return [_cell(value, separator) for value in values]


def _cell(value: Any, separator: str) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, int | float):
        return value
    return protect(
        separator.join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    )


def _csv(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
