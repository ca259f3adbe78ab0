"""The one reader of sequence files, behind the API, uploads, pasted text and the command line."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from ... import limits
from ...data import chromosomes
from ...data.alphabet import Symbols
from ...data.dataset import Dataset
from ...errors import DataNote, InputError, OptionName, counted, listing
from . import events, label_columns, sequence_columns, symbols
from .formats import read_rows
from .messages import spelled
from .options import Column, ReadOptions
from .preview import Preview
from .source import File, Source, files_in
from .table import Rows, Table

_MISSING_MARKS = {"NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null"}


def read(
    files: File | Iterable[File],
    sequence: Column | Sequence[Column] | None = None,
    label: Column | None = None,
    **options: Any,
) -> Dataset:
    """The sequences in CSV, TSV, xlsx, FASTA or Copenhagen files, or in a folder of them.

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
    opened = _open(files, given)
    table = Table(opened, given.missing)
    label = _column(table, given, "label")
    offers = sequence_columns.candidates(table, label)
    columns, sequences = _sequences(table, given, offers, label)

    group = table.settled["group"]
    label_offers = label_columns.candidates(table, {*columns, group})
    if given.label is None:
        label = label_columns.find(table, {*columns, group}, label_offers)
    if label in columns:
        cause = f"{label!r:.40} cannot hold both the sequences and the labels"
        raise table.ask(cause, "label", label_offers or table.columns)
    ids = _column(table, given, "ids")
    if given.ids is None:
        ids = group or label_columns.find_ids(table, {*columns, label})
    labels: list[Any] = label_columns.labels(table, label) if label else [""] * len(table)
    labels = [text or None for text in labels]

    alphabet = None
    if table.formats == {"Copenhagen"}:
        labels = list(map(int, labels)) if label == "class" else labels
        alphabet = None if given.fold_case or given.states else chromosomes.ALPHABET
    try:
        name = opened[0].source.path.stem if len(opened) == 1 else table.name
        rows = Dataset(sequences, alphabet=alphabet, ids=label_columns.ids(table, ids), name=name)
        data = _labelled(rows, labels)
    except InputError as error:
        raise table.error(*error.args) from None

    if label and set(labels) == {None}:
        table.note(f"The label column {label!r:.40} is empty.")
    elif data.labels is None and given.label is None and label_offers:
        where = f" may be one of {listing(label_offers)}."
        table.note("No labels were read; ", OptionName("label"), where)
    _note_oddities(table, rows, labels, given)
    if table.guesses:
        table.note("Guessed ", *spelled(table.guesses, ", "), ". Change what is wrong.")
    used = given.replace(label=label or False, ids=ids or False, **table.settled)
    choices = [sequence_columns.as_option(table, offer) for offer in offers]
    return Preview(
        data,
        all_rows=rows,
        row_labels=labels,
        notes=table.notes,
        options=used,
        format=opened[0].format,
        columns=table.columns,
        sequence_candidates=choices,
        label_candidates=label_offers,
        sheets=list(opened[0].sheets),
    )


def _open(files: File | Iterable[File], given: ReadOptions) -> list[Rows]:
    opened, size = [], 0
    for file in files_in(files):
        source = Source(file, given.encoding)
        size += len(source.content)
        source.check_size(size, "With those before it, the file")
        opened.append(read_rows(source, given))
    if not opened:
        raise InputError("No file was given, or the folder holds none.")
    return opened


def _column(table: Table, given: ReadOptions, option: str) -> str | None:
    column = getattr(given, option)
    return None if column is None or column is False else table.resolve(column, option)


def _sequences(
    table: Table, given: ReadOptions, offers: list[list[str]], label: str | None
) -> tuple[list[str], list[Symbols]]:
    """The columns that hold the sequences, and the sequence of each row of the table."""
    columns, group = [], _column(table, given, "group")
    if given.sequence is not None:
        columns = sequence_columns.given_columns(table, given.sequence)
    if given.group is None and table.formats <= {"text", "xlsx"}:
        group = events.find_group(table, [columns] if columns else offers, label)
    if given.order and not group:
        raise table.ask("Only the events of a group have an order", "group", table.columns)
    if group and len(columns) > 1:
        raise table.ask("The events of a group are in one column", "sequence", columns)
    if group:
        event = columns[0] if columns else None
        event, rows = events.gather(table, group, event, given.order, label)
        columns, sequences = [event], symbols.from_positions(rows, table)
    else:
        columns = columns or sequence_columns.find(table, offers)
        cells = [table.intact(column) for column in columns]
        if len(columns) > 1:
            sequences = symbols.from_positions(list(zip(*cells, strict=True)), table)
        else:
            sequences = symbols.from_texts(cells[0], given, table)
    table.settled.update(group=group or False, sequence=sequence_columns.as_option(table, columns))
    sequences = symbols.rewritten(sequences, given, table)
    for row, length in enumerate(map(len, sequences)):
        if length > limits.LENGTH:
            cause = f"The sequence has {length:,} symbols, more than the limit of {limits.LENGTH:,}"
            raise table.error_in(row, cause, ". Cut it into windows.")
    return columns, sequences


def _labelled(rows: Dataset, labels: list[Any]) -> Dataset:
    kept = [row for row, label in enumerate(labels) if label is not None and rows.sequences[row]]
    if not kept:
        return rows
    return Dataset(
        [rows.sequences[row] for row in kept],
        [labels[row] for row in kept],
        alphabet=rows.alphabet if len(kept) == len(rows) else None,
        ids=[rows.row_ids[row] for row in kept],
        name=rows.name,
    )


def _note_oddities(table: Table, rows: Dataset, labels: list[Any], given: ReadOptions) -> None:
    classes = [str(label) for label in dict.fromkeys(labels) if label is not None]
    if "Copenhagen" not in table.formats and (twins := symbols.twins(rows.alphabet, str.upper)):
        fold = OptionName("fold_case", True)
        table.note(f"Case is mixed: {twins} are two symbols. To merge them, use ", fold, ".")
    if twins := symbols.twins(sorted(classes), lambda text: re.sub(r"\.0?$", "", text).upper()):
        table.note(f"The labels {twins} look alike, but are two classes.")
    texts = chain(classes, rows.alphabet, (one for one in rows.sequences if isinstance(one, str)))
    if given.missing is None and (marks := sorted(_MISSING_MARKS.intersection(texts))):
        offer = OptionName("missing", marks[0])
        table.note(f"{marks[0]!r} is read as text. If it marks a missing value, use ", offer, ".")
    lacking = {
        "sequence": [row for row, sequence in enumerate(rows.sequences) if not sequence],
        "label": [row for row, label in enumerate(labels) if classes and label is None],
    }
    for what, found in lacking.items():
        if found:
            source, line = table.places[found[0]]
            rows_without = f"{counted(len(found), 'row')} with no {what}, left out of training"
            table.notes.append(f"{source.name}: {rows_without} (first on line {line}).")
