"""Learners that use no alignment. Each gives its `Scores` on the test part."""

from collections.abc import Iterator

import numpy as np

from .. import limits
from ..data.alphabet import Symbols
from ..data.dataset import Dataset
from ..progress import report
from ..training.snapshot import Scores

LONGEST_GRAM = 5
_GRAM_BYTES = 60  # for an entry of the sparse table, with its copies and its share of the names


def majority_class(train: Dataset, test: Dataset) -> Scores:
    return Scores.of(np.full(len(test), np.bincount(train.label_codes()).argmax()), test, train)


def gram_svm(train: Dataset, test: Dataset, balanced: bool) -> Scores:
    """A linear SVM on the tf-idf of all runs of one to five symbols."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    limits.claim(_GRAM_BYTES * LONGEST_GRAM * sum(map(len, train.sequences)), "Use fewer rows.")
    # The dual solver draws from one generator for all threads, so its result would vary.
    svm = LinearSVC(dual=False, class_weight="balanced" if balanced else None)
    learner = make_pipeline(TfidfVectorizer(analyzer=_grams), svm)
    learner.fit(train.sequences, train.label_codes())
    return Scores.of(learner.predict(test.sequences), test, train)


def _grams(sequence: Symbols) -> Iterator[tuple[str, ...]]:
    report("Counting n-grams", 0.0)  # so that it can be cancelled
    symbols = tuple(sequence)
    for size in range(1, LONGEST_GRAM + 1):
        for first in range(len(symbols) - size + 1):
            yield symbols[first : first + size]
