"""The one reader of sequence files, behind the API, uploads, pasted text and the command line."""

import os
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ... import limits
from ...data import chromosomes
from ...data.alphabet import Symbols
from ...data.dataset import Dataset
from ...errors import DataNote, InputError, listing
from . import label_columns, sequence_columns, symbols
from .cells import SPREADSHEET_ERRORS
from .formats import OpenFile
from .options import ChoiceNeeded, Column, ReadOptions, ask, counted
from .preview import Preview
from .source import File, Source
from .table import Table

FIRST_LOOK = 5_000  # rows
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d\d+")


def read(
    files: File | Iterable[File],
    sequence: Column | Sequence[Column] | None = None,
    label: Column | None = None,
    **options: Any,
) -> Dataset:
    """The sequences in one or more CSV, TSV, xlsx, FASTA or Copenhagen files.

    See `ReadOptions` for the arguments. Of labelled data, rows without a label or a sequence
    are left out; `label=False` keeps every row. Notes come as `DataNote` warnings.

    >>> from seqlvq.data import Upload
    >>> read(Upload("pasted", "sequence,label\\nACGT,x\\nGGT,y")).sequences
    ['ACGT', 'GGT']
    """
    found = preview(files, sequence=sequence, label=label, **options)
    for note in found.notes:
        warnings.warn(note, DataNote, stacklevel=2)
    return found.data


def preview(files: File | Iterable[File], **options: Any) -> Preview:
    """Like `read`, but with the notes, the choices that were made and their alternatives."""
    given = ReadOptions(**options)
    several = isinstance(files, Iterable) and not isinstance(files, str | bytes | os.PathLike)
    opened: list[OpenFile] = []
    size = 0
    for file in files if several else [files]:  # type: ignore[union-attr]
        source = Source.of(file, given.encoding)  # type: ignore[arg-type]
        size += len(source.content)
        source.check_size(size, "With those before it, the file")
        opened.append(OpenFile(source, given))
    if not opened:
        raise InputError("No file was given.")
    # Most files that are past a limit show it in their first rows, so they are refused at once.
    if sum(file.parse(FIRST_LOOK) for file in opened):
        with suppress(ChoiceNeeded):
            _interpret(opened, given, " (in the first rows alone)")
        for file in opened:
            file.parse()
    return _interpret(opened, given)


@dataclass(frozen=True)
class _Columns:
    """Each file's chosen columns, and the first file's candidates."""

    sequence: list[list[str]]
    label: list[str | None]
    ids: list[str | None]
    sequence_candidates: list[list[str]]
    label_candidates: list[str]


def _choose(tables: list[Table], given: ReadOptions) -> _Columns:
    label = [
        None if given.label is None or given.label is False else table.resolve(given.label, "label")
        for table in tables
    ]
    offers = [sequence_columns.candidates(t, [n]) for t, n in zip(tables, label, strict=True)]
    sequence = [
        sequence_columns.find(table, offer)
        if given.sequence is None
        else sequence_columns.given_columns(table, given.sequence)
        for table, offer in zip(tables, offers, strict=True)
    ]
    taken = {name for own in sequence for name in own}
    label_candidates = label_columns.candidates(tables, taken)
    if given.label is None:
        label = label_columns.find(tables, taken, label_candidates)
    if both := taken.intersection(label):
        first = tables[0]
        cause = f"{both.pop()!r:.40} cannot hold both the sequences and the labels"
        raise ask(first.source.name, cause, "label", label_candidates or first.names, first.names)
    ids = [label_columns.find_ids(table, given.ids, {*taken, *label}) for table in tables]
    return _Columns(sequence, label, ids, offers[0], label_candidates)


def _interpret(opened: list[OpenFile], given: ReadOptions, part: str = "") -> Preview:
    tables = [file.table() for file in opened]
    first = tables[0]
    where = first.source.name if len(tables) == 1 else counted(len(tables), "file")
    notes = [f"{table.source.name}: {note}" for table in tables for note in table.notes]
    columns = _choose(tables, given)
    own_notes: list[str] = []
    sequences, separator, keep_gaps = _sequences(where, tables, columns.sequence, given, own_notes)
    labels = _labels(tables, columns.label)
    copenhagen = all(table.format == "Copenhagen" for table in tables)
    if copenhagen and set(columns.label) == {"class"}:
        labels = list(map(int, labels))
    try:
        all_rows = Dataset(
            sequences,
            alphabet=chromosomes.ALPHABET if copenhagen and not given.fold_case else None,
            ids=_ids(tables, columns.ids),
            name=first.source.path.stem if len(tables) == 1 else where,
        )
        data = _labelled(all_rows, labels)
    except InputError as error:
        raise InputError(f"{where}{part}: ", *error.args) from None

    twins = [] if copenhagen else symbols.twins(data.alphabet, str.upper)
    if twins:
        own_notes.append(f"Case is mixed: {listing(twins)} are two symbols unless it is folded.")
    if given.label is None and data.labels is None and columns.label_candidates:
        own_notes.append(
            f"No labels were read; they may be in {listing(columns.label_candidates)}."
        )
    notes += [f"{where}: {note}" for note in own_notes + _label_notes(data, columns.label)]
    missing = _missing(tables, sequences, labels)
    fate = ", left out of training" if any(label is not None for label in labels) else ""
    return Preview(
        data,
        all_rows,
        labels,
        notes + [f"{what}{fate} (first on line {line})." for what, line in missing],
        notes + [f"{what} (first on line {line})." for what, line in missing],
        given.replace(
            sequence=sequence_columns.as_option(first, columns.sequence[0]),
            label=columns.label[0] or False,
            ids=columns.ids[0] or False,
            separator=separator,
            header=first.header,
            delimiter=first.delimiter,
            keep_gaps=keep_gaps,
            sheet=opened[0].sheet,
        ),
        first.format,
        first.names,
        [sequence_columns.as_option(first, offer) for offer in columns.sequence_candidates],
        columns.label_candidates,
        opened[0].sheets,
        mixed_case=bool(twins),
    )


def _intact(table: Table, name: str) -> list[str]:
    """A column's cells, unless a spreadsheet has destroyed one."""
    cells = table.column(name)
    for line, cell in zip(table.lines, cells, strict=True):
        if cell in SPREADSHEET_ERRORS or ("E+" in cell and _ROUNDED_NUMBER.fullmatch(cell)):
            raise table.source.error(
                f"{name!r:.40} holds {cell!r:.30}: a spreadsheet took the text for a formula or "
                "a number. Enter it again, in a column formatted as text.",
                line,
            )
    return cells


def _sequences(
    where: str, tables: list[Table], columns: list[list[str]], given: ReadOptions, notes: list[str]
) -> tuple[list[Symbols], str | None, bool]:
    """All files' sequences, the separator of their tokens, and whether gaps were kept."""
    cells = [[_intact(t, name) for name in own] for t, own in zip(tables, columns, strict=True)]
    separator, keep_gaps = given.separator, given.keep_gaps
    fasta = all(table.format == "FASTA" for table in tables)
    sequences: list[Symbols]
    if any(len(own) > 1 for own in columns):
        sequences = [row for own in cells for row in symbols.from_positions(own, notes)]
    else:
        texts = [text for own in cells for text in own[0]]
        if fasta and separator == " ":
            raise InputError(f"{where}: FASTA ignores spaces. Put tokens in a CSV file.")
        if separator is None:
            separator = "" if fasta else symbols.find_separator(where, texts)
        if separator:
            sequences = [symbols.tokens(text, separator) for text in texts]
        else:
            texts = symbols.without_spaces(texts, notes)
            if keep_gaps is None:
                keep_gaps = not symbols.has_alignment_gaps(texts, fasta)
            sequences = list(texts)
    if keep_gaps is False:
        before, sequences = sum(map(len, sequences)), symbols.without_gaps(sequences)
        if removed := before - sum(map(len, sequences)):
            notes.append(f"Removed {counted(removed, 'alignment gap')} ('-' or '.').")
    if given.fold_case:
        sequences = symbols.upper_case(sequences)
    for (table, line), sequence in zip(_places(tables), sequences, strict=True):
        if len(sequence) > limits.LENGTH:
            raise table.source.error(
                f"The sequence has {len(sequence):,} symbols, more than the limit of "
                f"{limits.LENGTH:,}. Cut it into windows.",
                line,
            )
    return sequences, separator, keep_gaps is not False


def _places(tables: list[Table]) -> Iterable[tuple[Table, int]]:
    return ((table, line) for table in tables for line in table.lines)


def _labels(tables: list[Table], names: list[str | None]) -> list[Any]:
    labels: list[str | None] = []
    for table, name in zip(tables, names, strict=True):
        labels += (
            [cell or None for cell in _intact(table, name)] if name else [None] * len(table.rows)
        )
    return labels


def _ids(tables: list[Table], names: list[str | None]) -> list[str]:
    """Each row's id, or else its number in its file."""
    ids = []
    for table, name in zip(tables, names, strict=True):
        prefix = f"{table.source.path.name}:" if len(tables) > 1 else ""
        cells = table.column(name) if name else [""] * len(table.rows)
        ids += [cell or f"{prefix}{number}" for number, cell in enumerate(cells, start=1)]
    return ids


def _labelled(rows: Dataset, labels: list[Any]) -> Dataset:
    kept = [row for row, label in enumerate(labels) if label is not None and rows.sequences[row]]
    if not kept:
        return rows
    return Dataset(
        [rows.sequences[row] for row in kept],
        [labels[row] for row in kept],
        alphabet=rows.alphabet if len(kept) == len(rows) else None,
        ids=rows.ids and [rows.ids[row] for row in kept],
        name=rows.name,
    )


def _label_notes(data: Dataset, names: list[str | None]) -> list[str]:
    if data.labels is None and any(names):
        return [f"The label column {next(filter(None, names))!r:.40} is empty."]
    twins = symbols.twins(map(str, data.classes), lambda text: re.sub(r"\.0?$", "", text).upper())
    return [f"The labels {listing(twins)} look alike, but are two classes."] if twins else []


def _missing(tables: list[Table], sequences: list[Symbols], labels: list[Any]) -> list[tuple]:
    """Which rows lack something, and the line of the first of them."""
    found = []
    lacking = {"no sequence": [not sequence for sequence in sequences]}
    if any(label is not None for label in labels):
        lacking["no label"] = [label is None for label in labels]
    for what, mask in lacking.items():
        if any(mask):
            table, line = next(p for p, hit in zip(_places(tables), mask, strict=True) if hit)
            found.append((f"{table.source.name}: {counted(sum(mask), 'row')} with {what}", line))
    return found
