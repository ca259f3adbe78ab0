"""Learners that learn no costs and have no prototypes. Each gives its `Scores` on the test part."""

from collections.abc import Iterator

import numpy as np

from .. import limits
from ..alignment.normalisation import gap_totals
from ..alignment.pairwise import distance_matrix
from ..data.alphabet import Symbols
from ..data.dataset import Dataset
from ..progress import as_part, report
from ..threads import row_blocks
from ..training.snapshot import Scores
from ..training.starting_costs import usual_local_start

LONGEST_GRAM = 5
_GRAM_BYTES = 60  # for an entry of the sparse table, with its copies and its share of the names
_SEARCH_CELLS = 10**12  # about half a minute on one thread
_BLOCK_PAIRS = 2**22


def majority_class(train: Dataset, test: Dataset) -> Scores:
    return Scores.of(np.full(len(test), np.bincount(train.label_codes()).argmax()), test, train)


def best_hit(train: Dataset, test: Dataset) -> Scores:
    """The class of the training sequence with the highest Smith-Waterman score."""
    costs = usual_local_start(train.sequences, list(train.alphabet)).costs
    queries, targets = (costs.alphabet.encode(d.sequences, unknown=True) for d in (test, train))
    cells = len(queries.codes) * len(targets.codes)
    limits.check(cells, _SEARCH_CELLS, "alignment cells in a fold", "Use fewer rows.")
    target_gaps, hits = gap_totals(queries, targets, costs.padded)[1], []
    blocks = row_blocks((len(test), len(train)), _BLOCK_PAIRS)
    for done, rows in enumerate(blocks):
        with as_part("Aligning", done, len(blocks)):
            block = queries.take(np.arange(len(test))[rows])
            # A score is both gap totals less the distance, and the query's is the same for all.
            scores = target_gaps - distance_matrix(block, targets, costs.padded, n_jobs=1)
        hits.append(scores.argmax(axis=1))
    return Scores.of(train.label_codes()[np.concatenate(hits)], test, train)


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
