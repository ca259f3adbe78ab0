"""What was read from an upload, shown before it is used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from seqlvq import written
from seqlvq.layout import symbol_name

from ...session.kernel_choice import KernelChoice
from ...session.state import State
from ...ui.controls import class_tag
from ...ui.html import Node, el
from ..parts.words import number, percent, spelled

if TYPE_CHECKING:
    from seqlvq.io import CostsPreview

    from ...session.reading import SavedRun, Sequences

ROWS, CLASSES, SYMBOLS, NOTES, MATRIX_SIDE = 8, 24, 60, 50, 10  # how many of each are shown


def preview(state: State) -> list[Node]:
    show: Any = {"matrix": _matrix, "run": _run}.get(state.files.purpose, _sequences)
    return show(state.files.result)


def _sequences(read: Sequences) -> list[Node]:
    found, predictions = read.preview, read.predictions
    data = found.all_rows if predictions else found.data
    least, median, most = read.lengths
    return [
        _facts(
            rows=f"{len(data):,}",
            classes=f"{len(read.counts):,}",
            symbols=f"{len(data.alphabet):,}",
            length=f"{least:,} to {most:,}" if least < most else f"{most:,}",
            median=f"{median:,}",
        ),
        el("p.problem", read.obstacle, role="alert") if read.obstacle else None,
        *_notes(read.notes),
        _line("Predicted" if predictions else "Classes", _tags(read.counts)),
        _line("Alphabet", _symbols(data.alphabet.symbols)),
        _first_rows(read),
    ]


def _first_rows(read: Sequences) -> Node:
    """With their labels, or with their predictions if there are any."""
    first = read.preview.first_rows(ROWS)
    if not read.predictions:
        rows = [[name, "" if label is None else label, spelled(s)] for name, label, s in first]
        return _table("rows", ["Name", "Label", "Sequence"], rows)
    rows = []
    for row, (name, _, sequence) in enumerate(first):
        label, margin = read.predictions["predicted"][row], read.predictions["margin"][row]
        verdict = ("", "") if label is None else (label, f"{margin:.2f}")
        rows.append([name, *verdict, spelled(sequence)])
    return _table("rows", ["Name", "Predicted", "Margin", "Sequence"], rows)


def _matrix(read: CostsPreview) -> list[Node]:
    costs = read.costs
    size = len(costs.alphabet)
    places = [*range(min(size, MATRIX_SIDE)), size]
    names = [*map(symbol_name, costs.alphabet.symbols[:MATRIX_SIDE]), "gap"]
    rows = (
        [name, *map(number, costs.matrix[place, places])]
        for name, place in zip(names, places, strict=True)
    )
    part = f"The first {MATRIX_SIDE} of {size:,}" if size > MATRIX_SIDE else f"All {size}"
    return [
        *_notes(read.notes),
        el("p.muted", f"{part} symbols of the current data, as costs:"),
        _table("numbers", ["", *names], rows),
    ]


def _run(saved: SavedRun) -> list[Node]:
    last, train, test = saved.history.last, saved.history.train, saved.history.test
    scores = {"training accuracy": last.train, "test accuracy": last.test}
    sizes = {"epochs": last.epoch, "training rows": len(train), "test rows": len(test or ())}
    settings = [f"{name} = {written(value)}" for name, value in last.settings.changed().items()]
    if last.model.kernel is not None:
        settings.insert(0, f"kernel = {KernelChoice.of(last.model.kernel).name}")
    counts = Counter(train.labels.tolist())
    return [
        _facts(
            **{name: f"{size:,}" for name, size in sizes.items()},
            **{name: percent(score.accuracy) for name, score in scores.items() if score},
        ),
        _line("Data", [train.name or "unnamed", " (simulated)" if train.simulated else None]),
        _line("Classes", _tags({label: counts[label] for label in train.classes.tolist()})),
        _line("Alphabet", _symbols(train.alphabet.symbols)),
        _line("Settings", [", ".join(settings) or "the defaults"]),
    ]


def _facts(**facts: str) -> Node:
    tiles = (el("p", el("b", value), " ", el("span", name)) for name, value in facts.items())
    return el("div.facts", *tiles)


def _notes(notes: Sequence[str]) -> list[Node]:
    return [el("p.remark", note) for note in notes[:NOTES]] + _more(notes, NOTES)


def _line(title: str, nodes: list[Node]) -> Node:
    return el("div.listed", el("h3", title), el("div", *nodes), hidden=not nodes)


def _tags(counts: Mapping[Any, int]) -> list[Node]:
    tags = [
        el("span", class_tag(str(label)[:200], place), el("span.muted", f" ({count:,})"))
        for place, (label, count) in enumerate(list(counts.items())[:CLASSES])
    ]
    return tags + _more(list(counts), CLASSES)


def _symbols(symbols: Sequence[str]) -> list[Node]:
    shown = [el("code.cut", symbol_name(symbol[:200])) for symbol in symbols[:SYMBOLS]]
    return shown + _more(symbols, SYMBOLS)


def _more(items: Sequence[Any], shown: int) -> list[Node]:
    return [el("span.muted", f"and {len(items) - shown:,} more")] if len(items) > shown else []


def _table(look: str, head: Sequence[str], rows: Iterable[Sequence[Any]]) -> Node:
    def line(tag: str, cells: Sequence[Any]) -> Node:
        return el("tr", *(el(tag, str(cell)[:200]) for cell in cells))

    return el(f"table.{look}", line("th", head), *(line("td", row) for row in rows))
