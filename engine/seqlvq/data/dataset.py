"""Labelled sequences, and their splits into training and test data."""

import warnings
from collections.abc import Iterable
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np

from .. import limits, markup
from ..errors import DataNote, InputError, OptionName
from . import splits
from .alphabet import Alphabet, as_sequences


def as_labels(labels: Any) -> np.ndarray:
    """Labels as a flat array, either all strings or all whole numbers."""
    found = np.asarray(labels if hasattr(labels, "shape") else list(labels), dtype=object)
    if found.ndim == 2 and found.shape[1] == 1:
        found = found[:, 0]
    values = found.tolist()
    if all(isinstance(label, str) for label in values):
        # Objects, since a fixed-width array would pad every row to the longest label.
        return np.array(list(map(str, values)), dtype=object)
    for index, label in enumerate(values):
        whole = isinstance(label, Integral | np.bool_) or (
            isinstance(label, Real) and float(label).is_integer()
        )
        if not whole and not isinstance(label, str):
            raise InputError(f"Label {index} is {label!r:.40}; expected a string or an integer.")
    if any(isinstance(label, str) for label in values):
        raise InputError("The labels mix strings and numbers; use one kind.")
    return np.array(values)


class Dataset:
    """Sequences with a label each, or with `labels=None` when they are only to be classified.

    `ids` names the rows, and `simulated` marks data that must be shown as simulated.
    """

    def __init__(
        self,
        sequences: Any,
        labels: Any = None,
        *,
        alphabet: Iterable[str] | None = None,
        ids: Iterable[str] | None = None,
        name: str = "",
        simulated: bool = False,
    ) -> None:
        self.sequences = as_sequences(sequences)
        limits.check(len(self), limits.ROWS, "sequences", "Use a sample of them.")
        limits.check_lengths(self.sequences)
        self.labels: Any = None if labels is None else as_labels(labels)
        self.ids = None if ids is None else list(ids)
        for what, column in (("labels", self.labels), ("ids", self.ids)):
            if column is not None and len(column) != len(self):
                raise InputError(f"There are {len(self)} sequences but {len(column)} {what}.")
        limits.check(
            len(self.classes), limits.CLASSES, "classes", "Check that the labels are not row ids."
        )
        self.alphabet = Alphabet.of(self.sequences) if alphabet is None else Alphabet(alphabet)
        self.name = name
        self.simulated = simulated

    def __len__(self) -> int:
        return len(self.sequences)

    def __repr__(self) -> str:
        kind = "simulated sequences" if self.simulated else "sequences"
        return f"<Dataset {self.name!r}: {len(self)} {kind}, {len(self.classes)} classes>"

    def _repr_html_(self) -> str:
        title = f"{self.name or 'Dataset'}: {len(self):,} sequences, {len(self.alphabet):,} symbols"
        summary = markup.sequences_by_class(self.sequences, self.labels, self.classes)
        return markup.card(title, summary, simulated=self.simulated)

    @cached_property
    def classes(self) -> np.ndarray:
        """The distinct labels, sorted."""
        if self.labels is None:
            return np.array([], dtype=object)
        return np.array(sorted(set(self.labels.tolist())), dtype=self.labels.dtype)

    @property
    def row_ids(self) -> list[Any]:
        """The `ids`, or else the rows' numbers."""
        return self.ids or list(range(1, len(self) + 1))

    def label_codes(self, classes: np.ndarray | None = None) -> np.ndarray:
        """Each row's position in `classes` (by default our own), or -1 if it is not there."""
        if self.labels is None:
            raise InputError(f"{self.name or 'The data'} has no labels, and this needs them.")
        if classes is None:
            return self._label_codes.copy()
        codes = {label: code for code, label in enumerate(classes.tolist())}
        own = [codes.get(label, -1) for label in self.classes.tolist()]
        return np.array(own, np.int64)[self._label_codes]

    @cached_property
    def _label_codes(self) -> np.ndarray:
        codes = {label: code for code, label in enumerate(self.classes.tolist())}
        return np.array([codes[label] for label in self.labels.tolist()], np.int64)

    @cached_property
    def groups(self) -> np.ndarray:
        """For each row, the first row that holds the identical sequence."""
        first: dict[Any, int] = {}
        # A string equals the list of its characters; only a mix of the two needs converting.
        all_strings = set(map(type, self.sequences)) == {str}
        keys = self.sequences if all_strings else map(tuple, self.sequences)
        rows = [first.setdefault(key, row) for row, key in enumerate(keys)]
        return np.array(rows, np.int64)

    def take(self, rows: Any) -> Dataset:
        """The rows at these indices, or where this mask is true. The alphabet stays."""
        rows = np.arange(len(self))[rows]
        return Dataset(
            [self.sequences[row] for row in rows],
            None if self.labels is None else self.labels[rows],
            alphabet=self.alphabet,
            ids=None if self.ids is None else [self.ids[row] for row in rows],
            name=self.name,
            simulated=self.simulated,
        )

    def split(self, test_size: float = 0.5, seed: int = 0) -> tuple[Dataset, Dataset]:
        """A stratified (train, test) split, in which every class is trained on.

        Identical sequences stay on one side while the size holds within 2 points and the class
        shares within 3. Otherwise the split is by row, and a `DataNote` warning says so.
        """
        if not 0 < test_size < 1:
            cause = f" must lie between 0 and 1, not {test_size}."
            raise InputError(OptionName("test_size"), cause)
        splits.check_seed(seed)
        by_row = splits.held_out(self.label_codes(), test_size, seed % 2**32)
        if not by_row.any():
            raise InputError("There are too few rows to hold any out: each class has only one.")
        parts = self._dealt(by_row, np.array([1 - test_size, test_size]), seed)
        return self._pair(parts == 1)

    def folds(self, n_folds: int = 5, seed: int = 0) -> list[tuple[Dataset, Dataset]]:
        """Stratified cross-validation: (train, test) pairs, as fair as those of `split`."""
        limits.whole_number("The number of folds", n_folds, 2, len(self))
        splits.check_seed(seed)
        by_row = splits.folds(self.label_codes(), n_folds, seed % 2**32)
        parts = self._dealt(by_row, np.full(n_folds, 1 / n_folds), seed)
        return [self._pair(parts == part) for part in range(n_folds)]

    def count_shared(self, other: Dataset) -> int:
        """How many of our rows have a sequence that `other` has too."""
        theirs = set(map(tuple, other.sequences))
        return sum(tuple(sequence) in theirs for sequence in self.sequences)

    def _dealt(self, by_row: np.ndarray, shares: np.ndarray, seed: int) -> np.ndarray:
        parts = splits.together(by_row, self.label_codes(), self.groups, shares, seed)
        if parts is None:
            warnings.warn(splits.BY_ROW, DataNote, stacklevel=3)
            return by_row
        return parts

    def _pair(self, tested: np.ndarray) -> tuple[Dataset, Dataset]:
        """The two sides. Rows without ids are named by their numbers in the whole."""
        train, test = self.take(~tested), self.take(tested)
        if self.ids is None:
            numbers = np.arange(1, len(self) + 1).astype(str)
            train.ids, test.ids = numbers[~tested].tolist(), numbers[tested].tolist()
        return train, test
