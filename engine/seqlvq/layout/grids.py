"""The rows and columns of the scoring matrix, the confusion matrix and an HMM's emissions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from .. import limits

if TYPE_CHECKING:
    from ..data.alphabet import Alphabet, Symbols
    from ..kernels.hmm import HMM

MOST_SYMBOLS = 80
MOST_CLASSES = 100


def common_symbols(alphabet: Alphabet, sequences: Iterable[Symbols]) -> np.ndarray:
    """The positions of all symbols or, of a large alphabet, of the commonest in `sequences`."""
    if len(alphabet) <= MOST_SYMBOLS:
        return np.arange(len(alphabet))
    counts = Counter(chain.from_iterable(sequences))
    ranking = np.argsort([-counts[symbol] for symbol in alphabet], kind="stable")
    return np.sort(ranking[:MOST_SYMBOLS])


def entry_places(symbols: int) -> np.ndarray:
    """The centres of a scoring matrix's rows: one for each symbol, and the gap's set apart."""
    return np.append(np.arange(symbols), symbols + max(0.2, symbols / 50))


def check_confusion(classes: int) -> None:
    """Refuse a figure with more rows than could be named."""
    limits.check(classes, MOST_CLASSES, "classes in a confusion figure", "Export the predictions.")


def confusion_counts(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Rows by true class, columns by prediction. A last row holds the unknown classes (-1)."""
    counts = np.zeros((classes + 1, classes), int)
    np.add.at(counts, (truth, predicted), 1)
    return counts


def confusion_shades(counts: np.ndarray) -> np.ndarray:
    """From -1 for right answers to 1 for mistakes. The root lets a single mistake show."""
    strength = 0.2 + 0.8 * np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(1))
    strength[counts == 0] = 0
    right = np.eye(len(counts), counts.shape[1], dtype=bool)
    return np.where(right, -strength, strength)


def emissions_over(hmm: HMM, alphabet: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """Those of these symbols that the HMM knows, and its (states, symbols) emissions of them."""
    symbols = [symbol for symbol in alphabet if symbol in hmm.alphabet_]
    return symbols, hmm.emissions_[:, [hmm.alphabet_.index(symbol) for symbol in symbols]]
