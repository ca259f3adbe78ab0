"""Tables with one row for each event, as logs and panels are kept."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from ...errors import OptionName
from . import clues
from .clues import is_categorical, is_measurement
from .options import Column
from .table import Table

_LARGEST_FIRST = re.compile(r"[A-Za-z_ ]*\d+|\d{4}([-/.: QW]+\d\d?)+|\d+(:\d\d)+")
_YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{4}([ :]\d\d?)*")


def find_group(table: Table, offers: list[list[str]], label: str | None) -> str | None:
    """The column that ties events together, if the table looks like a log; asks unless it is plain.

    `offers` are the candidates for the sequences, which in a log recur from row to row.
    """
    called = clues.named(table.columns, clues.EVENT)
    if any(len(run) > 1 and set(run).isdisjoint(called) for run in offers):
        return None  # a column for each position
    texts = [name for offer in offers for name in offer]
    if not (events := [name for name in called or texts if is_categorical(table.cells[name])]):
        return None
    orders = _orders(table)
    distinct = {name: len(set(cells)) for name, cells in table.cells.items()}
    taken = {label, *called, *orders, *clues.named(table.columns, clues.LABEL)}
    if len(events) == 1:
        taken.add(events[0])
    recurring = [n for n in table.columns if n not in taken and 1 < distinct[n] < 0.9 * len(table)]
    groups = [name for name in recurring if clues.words(name) & clues.GROUP_WORDS]
    if clues.named(texts, (*clues.SEQUENCE, *clues.MOLECULE)) and not (groups and orders):
        return None
    rivals = [name for name in texts if name not in taken and distinct[name] >= 0.9 * len(table)]
    if len(groups) == len(called) == 1 and orders and not rivals:
        return table.guess("group", groups[0])
    if not groups and len(table.columns) > 2:  # unlike the kinds of a thing, cases are many
        many = min(10, *(distinct[name] for name in events))
        groups = [name for name in recurring if orders or distinct[name] >= many]
    if groups:
        raise table.ask("Each row may be one event of a case", "group", [*groups, False])
    return None


def _orders(table: Table) -> list[str]:
    """The columns of numbers or times that are called like an order."""
    called = [name for name in table.columns if clues.is_order(name)]
    return [name for name in called if all(re.search(r"\d", cell) for cell in table.sample(name))]


def gather(
    table: Table, group: str, event: str | None, order: Column | None, label: str | None
) -> tuple[str, list[list[str]]]:
    """The column of the events, and each case's events in order.

    The table is left with a row for each case, with the values that hold for all of it.
    """
    by_case: dict[Any, list[int]] = {}
    for row, case in enumerate(_complete(table, group)):
        by_case.setdefault((table.places[row][0], case), []).append(row)
    cases = list(by_case.values())
    values = {}
    for name, cells in table.cells.items():
        values[name] = [{cells[row] for row in rows} - {""} for rows in cases]
    varying = [name for name in table.columns if max(map(len, values[name])) > 1]
    labels = [label] if label else clues.named(table.columns, clues.LABEL[:1])
    for name in set(varying).intersection(labels):
        first = next(rows[0] for rows, own in zip(cases, values[name], strict=True) if len(own) > 1)
        cause = f"The label {name!r:.40} changes within this {group!r:.40}. If each row is a "
        raise table.error_in(first, cause, "sequence, use ", OptionName("group", False), ".")

    event = event or _find_event(table, varying)
    if order is None:
        found = [name for name in _orders(table) if name in varying and name != event]
        choices = found if len(found) == 1 else [*found, False]
        order = table.pick("It is not clear what orders the events", "order", choices)
    column = None if order is False else table.resolve(order, "order")
    table.settled["order"] = column or False
    events = table.intact(event)
    sequences = [[events[row] for row in rows] for rows in _sorted(table, cases, column)]
    table.places = [table.places[rows[0]] for rows in cases]
    for name in table.columns:
        table.cells[name] = ["" if name in varying else "".join(own) for own in values[name]]
    return event, sequences


def _find_event(table: Table, varying: list[str]) -> str:
    if len(called := clues.named(table.columns, clues.EVENT)) == 1:
        return called[0]
    free = [n for n in varying if n not in _orders(table) and not clues.is_bookkeeping(n)]
    found = [name for name in free if not is_measurement(table.sample(name))]
    return table.pick("It is not clear which column holds the events", "sequence", found)


def _complete(table: Table, name: str) -> list[str]:
    if "" in table.cells[name]:
        raise table.error_in(table.cells[name].index(""), f"This event has no {name!r:.40}.")
    return table.cells[name]


def _sorted(table: Table, cases: list[list[int]], order: str | None) -> list[list[int]]:
    """Each case's rows by the column `order`, if there is one. Ties stay as they are."""
    if not order:
        return cases
    readings = _times(_complete(table, order))
    found = [[sorted(rows, key=times.__getitem__) for rows in cases] for times in readings]
    if found and found[0] == found[-1]:
        return found[0]
    cause = "the day or the month may come first" if found else "not all of it is numbers or dates"
    advice = "Write dates like 2024-12-31, or leave it unsorted with ", OptionName("order", False)
    raise table.error(f"Cannot sort by {order!r:.40}: {cause}. ", *advice, ".")


def _times(cells: list[str]) -> list[list[Any]]:
    """Keys to sort by, for each way to read the cells: two for dates such as 01/02/2024."""
    if not all(re.search(r"\d", cell) and len(cell) < 50 for cell in cells):
        return []
    with suppress(ValueError):  # 1,250 is left out, as its comma may be either kind
        return [[float(re.sub(r",(?=\d\d?$)", ".", cell)) for cell in cells]]
    with suppress(ValueError):
        times = map(datetime.fromisoformat, cells)
        return [[time if time.tzinfo else time.replace(tzinfo=UTC) for time in times]]
    numbers = [list(map(int, re.findall(r"\d+", cell))) for cell in cells]
    if all(map(_YEAR_LAST.fullmatch, cells)):
        months = [place for place in (0, 1) if all(own[place] <= 12 for own in numbers)]
        return [[(n[2], n[month], n[1 - month], *n[3:]) for n in numbers] for month in months]
    words = {re.sub(r"\d.*", "", cell) for cell in cells}  # "wave 2" may follow "wave 1"
    return [numbers] if len(words) == 1 and all(map(_LARGEST_FIRST.fullmatch, cells)) else []
