"""Reading further files the way that the training data was read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import seqlvq

from .terminal import listing

NOTE = "reading"
"""The key in `Run.notes` of what `habits` returns."""


def habits(found: seqlvq.data.Preview | None, given: dict[str, Any]) -> dict[str, Any]:
    """How training read its files, as far as that bears on other files."""
    if found is None:
        return {}
    names = "sequence", "label", "ids", "header", "separator", "fold_case", "keep_gaps"
    return {name: getattr(found.options, name) for name in names} | {
        "sequence_given": "sequence" in given,
        "columns": found.columns,
    }


def read_alike(
    files: Sequence[Any],
    given: dict[str, Any],
    known: dict[str, Any],
    train: seqlvq.Dataset,
    needs_labels: bool,
) -> seqlvq.data.Preview:
    """Read with the `given` options, and otherwise with the `known` habits of `train`.

    Symbols are made as in training. Columns are the same ones where the files have them.
    """
    base = _symbol_options(known, train) | ({} if needs_labels else {"label": False})
    hints = {name: known.get(name) for name in ("sequence", "ids")}
    hints["label"] = known.get("label") or "label"
    hints = {name: column for name, column in hints.items() if column and name not in given}
    found, hints = _read_with_hints(files, base, hints, given)
    if not known or "sequence" in given:
        return found

    used = found.options.sequence
    if known["header"] is False:
        if found.columns != known["columns"]:  # positions mean nothing in a table of another shape
            return seqlvq.data.preview(files, **base | given)
    elif "sequence" not in hints and used in known["columns"] and found.format != "FASTA":
        raise seqlvq.InputError(
            f"{found.data.name} has {used!r:.40}, but training used {known['sequence']!r:.80}. "
            "Name the column with --sequence."
        )
    first, wide, _ = str(hints.get("sequence")).partition("..")
    if wide and not known["sequence_given"]:
        # A table with one column a position is as wide as its own longest sequence.
        for offer in found.sequence_candidates:
            if str(offer).startswith(first + wide) and offer != used:
                return seqlvq.data.preview(files, **base | hints | given | {"sequence": offer})
    return found


def _read_with_hints(
    files: Sequence[Any], base: dict[str, Any], hints: dict[str, Any], given: dict[str, Any]
) -> tuple[seqlvq.data.Preview, dict[str, Any]]:
    """The files, and those of the hinted columns that they have."""
    while True:
        try:
            return seqlvq.data.preview(files, **base | hints | given), hints
        except seqlvq.InputError as error:
            culprit = getattr(error, "option", "")
            culprit = culprit if culprit in hints else "label"
            if culprit not in hints:
                raise
            if culprit == "sequence" and "header" not in hints:
                hints = hints | {"header": True}  # a few rows may not show that there is one
            else:
                gone = ("sequence", "header") if culprit == "sequence" else (culprit,)
                hints = {name: value for name, value in hints.items() if name not in gone}


def _symbol_options(known: dict[str, Any], train: seqlvq.Dataset) -> dict[str, Any]:
    characters = all(isinstance(sequence, str) for sequence in train.sequences)
    options = {
        "separator": known.get("separator", "" if characters else None),
        "fold_case": known.get("fold_case", False),
    }
    if "-" in train.alphabet or "." in train.alphabet:
        options["keep_gaps"] = True
    elif known.get("keep_gaps") is False:
        options["keep_gaps"] = False
    return options


def prediction_notes(found: seqlvq.data.Preview) -> list[str]:
    return [note.replace(", left out of training", "") for note in found.notes]


def known_labels(labels: list[Any], model: seqlvq.Model, asked: bool) -> list[Any]:
    """The rows' labels as the model has them; none if they are of another kind and not `asked`."""
    classes = {str(label): label for label in model.classes.tolist()}
    if not asked and not any(str(label) in classes for label in set(labels) - {None}):
        return []
    return [None if label is None else classes.get(str(label), label) for label in labels]


def unseen_counts(
    data: seqlvq.Dataset, model: seqlvq.Model, note: Callable[[str], object]
) -> list[int]:
    """For each row, how many of its symbols training never saw. Most of all is an error."""
    seen = model.costs().alphabet
    unseen = {symbol for symbol in data.alphabet if symbol not in seen}
    if not unseen:
        return [0] * len(data)
    counts = [sum(map(unseen.__contains__, sequence)) for sequence in data.sequences]
    names = listing(sorted(unseen))
    if 2 * sum(counts) > sum(map(len, data.sequences)):
        cased = any(symbol.upper() in seen for symbol in unseen)
        advice = "Try --fold-case" if cased else "Check --sequence and --separator"
        raise seqlvq.InputError(
            f"Most symbols of {data.name} were not in training: {names}. The model knows "
            f"{listing(seen)}. {advice}."
        )
    if rows := sum(map(bool, counts)):
        note(
            f"{data.name}: {rows:,} of {len(data):,} rows have symbols that were not in training: "
            f"{names}. Each counts as a typical symbol that matches nothing."
        )
    return counts
