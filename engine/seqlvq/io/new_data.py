"""Reading further files the way that the training data was read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.alphabet import Alphabet
from ..data.dataset import Dataset
from ..errors import InputError, OptionName, listing
from .reader.messages import ChoiceNeeded
from .reader.options import ReadOptions
from .reader.preview import Preview
from .reader.sequences import preview
from .reader.source import File
from .reader.symbols import state_names

_NOTE = "reading"
_CARRIED = (  # the read options that bear on other files
    *("sequence", "label", "ids", "header", "separator", "fold_case", "keep_gaps"),
    *("group", "order", "missing", "states"),
)


@dataclass(frozen=True)
class Conventions:
    """How training read its files, as far as that bears on others; nothing for built-in data."""

    options: ReadOptions | None = None
    columns: tuple[str, ...] = ()
    sequence_given: bool = False

    @classmethod
    def of(cls, found: Preview, given: ReadOptions) -> Conventions:
        values = {name: getattr(found.options, name) for name in _CARRIED}
        values["group"] = found.options.group or given.group  # False only if the user said so
        values["states"] = given.states and state_names(given.states)
        return cls(ReadOptions(**values), tuple(found.columns), given.sequence is not None)

    @classmethod
    def from_notes(cls, notes: dict[str, Any]) -> Conventions:
        """From a run's `notes`, as `as_notes` made them."""
        if not (saved := notes.get(_NOTE)):
            return cls()
        options = ReadOptions(**{name: saved[name] for name in _CARRIED if name in saved})
        return cls(options, tuple(saved["columns"]), saved["sequence_given"])

    def as_notes(self) -> dict[str, Any]:
        if self.options is None:
            return {}
        saved = {name: getattr(self.options, name) for name in _CARRIED}
        return {_NOTE: saved | {"sequence_given": self.sequence_given, "columns": [*self.columns]}}

    def read(
        self, files: Sequence[File], train: Dataset, needs_labels: bool = False, **given: Any
    ) -> Preview:
        """Read with the `given` options, and otherwise as the files of `train` were read.

        Symbols are made as in training. Columns are the same ones where the files have them.
        """
        known = self.options or ReadOptions()
        base = self._symbol_options(train, given.get("fold_case"))
        if not needs_labels:
            base["label"] = False
        hints = {"sequence": known.sequence, "ids": known.ids, "label": known.label or "label"}
        hints = {name: column for name, column in hints.items() if column}
        if known.group is not None and "group" not in given:
            hints |= {"group": known.group, "order": known.order}
        hints = {name: column for name, column in hints.items() if name not in given}
        found, hints = _read_with_hints(files, base, hints, given)
        if self.options is None or "sequence" in given:
            return found

        used = found.options.sequence
        if known.header is False:
            if tuple(found.columns) != self.columns:  # positions mean nothing in another shape
                return preview(files, **base | given)
        elif "sequence" not in hints and used in self.columns and found.format != "FASTA":
            raise InputError(
                f"{found.data.name} has {used!r:.40}, but training used {known.sequence!r:.80}. "
                "Name the column with ",
                OptionName("sequence"),
                ".",
            )
        first, is_range, _ = str(hints.get("sequence")).partition("..")
        if is_range and not self.sequence_given:
            # A table with one column a position is as wide as its own longest sequence.
            for offer in found.sequence_candidates:
                if str(offer).startswith(f"{first}..") and offer != used:
                    return preview(files, **base | hints | given | {"sequence": offer})
        return found

    def _symbol_options(self, train: Dataset, fold_case: bool | None) -> dict[str, Any]:
        characters = all(isinstance(sequence, str) for sequence in train.sequences)
        known = self.options or ReadOptions(separator="" if characters else None)
        carried = "separator", "fold_case", "missing", "states"
        options = {name: getattr(known, name) for name in carried}
        if fold_case and not known.fold_case:
            # Folding gives upper case, which is renamed to the case that the model knows.
            names = {symbol: symbol for symbol in train.alphabet} | (known.states or {})
            upper = {old.upper(): new for old, new in names.items() if old.upper() not in names}
            options["states"] = (known.states or {}) | upper
        if "-" in train.alphabet or "." in train.alphabet:
            options["keep_gaps"] = True
        elif known.keep_gaps is False:
            options["keep_gaps"] = False
        return options


def _read_with_hints(
    files: Sequence[File], base: dict[str, Any], hints: dict[str, Any], given: dict[str, Any]
) -> tuple[Preview, dict[str, Any]]:
    """The files, and those of the hinted columns that they have."""
    while True:
        try:
            return preview(files, **base | hints | given), hints
        except InputError as error:
            asked = error.option if isinstance(error, ChoiceNeeded) else ""
            culprit = asked if asked in hints else "label"
            if culprit not in hints:
                raise
            if culprit == "sequence" and "header" not in hints:
                hints = hints | {"header": True}  # a few rows may not show that there is one
            else:
                gone = culprit, {"sequence": "header", "group": "order"}.get(culprit)
                hints = {name: value for name, value in hints.items() if name not in gone}


def known_labels(labels: Iterable[Any], classes: np.ndarray, asked: bool) -> list[Any]:
    """Rows' labels as the `classes` have them; none if they are of another kind and not `asked`."""
    known, labels = {str(label): label for label in classes.tolist()}, list(labels)
    if not asked and not any(str(label) in known for label in set(labels) - {None}):
        return []
    return [None if label is None else known.get(str(label), label) for label in labels]


def unseen_counts(data: Dataset, seen: Alphabet, note: Callable[[str], object]) -> list[int]:
    """For each row, how many of its symbols training has not `seen`. Most of all is an error."""
    unseen = {symbol for symbol in data.alphabet if symbol not in seen}
    if not unseen:
        return [0] * len(data)
    counts = [sum(map(unseen.__contains__, sequence)) for sequence in data.sequences]
    names = listing(sorted(unseen))
    if 2 * sum(counts) > sum(map(len, data.sequences)):
        advice = ["Check ", OptionName("sequence"), " and ", OptionName("separator")]
        if {symbol.upper() for symbol in unseen} & {symbol.upper() for symbol in seen}:
            advice = ["If only the case differs, use ", OptionName("fold_case", True)]
        cause = f"Most symbols of {data.name} were not in training: {names}."
        raise InputError(f"{cause} The model knows {listing(seen)}. ", *advice, ".")
    if rows := sum(map(bool, counts)):
        note(
            f"{data.name}: {rows:,} of {len(data):,} rows have symbols that were not in training: "
            f"{names}. Each counts as a typical symbol that matches nothing."
        )
    return counts


def note_unfamiliar(data: Dataset, marked: np.ndarray, note: Callable[[str], object]) -> None:
    """Say which rows `Model.unfamiliar` has marked. Those without a sequence get no prediction."""
    ids = data.row_ids
    if strange := [ids[row] for row in np.flatnonzero(marked) if data.sequences[row]]:
        note(
            f"{data.name}: {len(strange):,} of {len(data):,} rows are unlike anything in training, "
            f"in length or in content, so their predictions mean little: {listing(strange, 5)}."
        )
