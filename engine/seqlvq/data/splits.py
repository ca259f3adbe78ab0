"""Dealing rows to the parts of a split: stratified, and with identical sequences together.

A dealing is an array with each row's part. `labels` are class codes from 0. scikit-learn is
imported only where it is needed, as that takes a second.
"""

import warnings
from collections import Counter

import numpy as np

from .. import limits

SIZE_TOLERANCE = 0.02  # of a part's share of all rows
CLASS_TOLERANCE = 0.03  # of a class's share of a part
ATTEMPTS = 8
BY_ROW = (
    "Split by row, as keeping identical sequences together would skew the sizes or the classes. "
    "Some test sequences are in the training data too."
)


def check_seed(seed: int) -> None:
    limits.whole_number("seed", seed, 0, 2**63 - 1)


def held_out(labels: np.ndarray, test_size: float, seed: int) -> np.ndarray:
    """Part 1 is a stratified sample for testing. Every class keeps a row in part 0."""
    # This draws as StratifiedShuffleSplit does, but that refuses a class of one row, and a test
    # part with fewer rows than there are classes.
    from sklearn.utils import resample

    wanted = max(1, round(test_size * len(labels)))
    parts, pool = np.zeros(len(labels), np.int64), np.arange(len(labels))
    while len(pool):
        size = min(wanted, len(pool))
        test = resample(
            pool, replace=False, n_samples=size, stratify=labels[pool], random_state=seed
        )
        classes, firsts, counts = np.unique(labels[test], return_index=True, return_counts=True)
        emptied = counts == np.bincount(labels)[classes]
        if not emptied.any():
            parts[test] = 1
            break
        pool = np.setdiff1d(pool, test[firsts[emptied]])
    return parts


def folds(labels: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Stratified folds whose sizes differ by one row at most."""
    from sklearn.model_selection import StratifiedKFold

    parts = np.zeros(len(labels), np.int64)
    if np.bincount(labels).max() < n_folds:
        # StratifiedKFold refuses this. Taking turns puts a class's rows in different folds.
        shuffled = np.random.default_rng(seed).permutation(len(labels))
        by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
        parts[by_class] = np.arange(len(labels)) % n_folds
        return parts
    splitter = StratifiedKFold(n_folds, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of small classes
        for part, (_, test) in enumerate(splitter.split(labels, labels)):
            parts[test] = part
    return parts


def together(
    by_row: np.ndarray, labels: np.ndarray, groups: np.ndarray, shares: np.ndarray, seed: int
) -> np.ndarray | None:
    """A dealing like `by_row` with each group in one part; None if no fair one is found.

    Fair is within the tolerances of the parts' `shares`, or as near as `by_row` itself comes.
    """
    if np.array_equal(by_row, by_row[groups]):
        return by_row
    quotas = _counts(by_row, labels, len(shares))
    allowed = np.maximum(_errors(quotas, shares), [SIZE_TOLERANCE, CLASS_TOLERANCE]) + 1e-9
    rng = np.random.default_rng(seed)
    for _ in range(ATTEMPTS):
        parts = _gathered(by_row, labels, groups, quotas, rng)
        counts = _counts(parts, labels, len(shares))
        if counts.any(axis=1).all() and (_errors(counts, shares) <= allowed).all():
            return parts
    return None


def _counts(parts: np.ndarray, labels: np.ndarray, n_parts: int) -> np.ndarray:
    """(parts, classes) numbers of rows."""
    counts = np.zeros((n_parts, labels.max() + 1), np.int64)
    np.add.at(counts, (parts, labels), 1)
    return counts


def _errors(counts: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The largest error in a part's size, and in a class's share of a part."""
    sizes, total = counts.sum(axis=1), counts.sum()
    mixes = counts / sizes[:, None] - counts.sum(axis=0) / total
    return np.array([np.abs(sizes / total - shares).max(), np.abs(mixes).max()])


def _gathered(
    by_row: np.ndarray,
    labels: np.ndarray,
    groups: np.ndarray,
    quotas: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Each group follows a random row of its own, unless it overfills that part more than another.

    So common and rare sequences are equally likely to be tested. Large groups go first, and
    single rows then even things out.
    """
    shuffled = rng.permutation(len(labels))
    shuffled = shuffled[np.argsort(-np.bincount(groups)[groups[shuffled]], kind="stable")]
    members: dict[int, list[int]] = {}
    for row, group in zip(shuffled.tolist(), groups[shuffled].tolist(), strict=True):
        members.setdefault(group, []).append(row)

    # Plain lists, since this loop visits every row and arrays are slow on so few numbers.
    room, classes, parts = quotas.tolist(), labels.tolist(), by_row.tolist()
    left_for_first = quotas.sum(axis=0).tolist()  # rows of a class that part 0 may still get

    def misfit(part: int, own: Counter[int]) -> tuple[bool, int]:
        """Whether part 0, which trains, would lose a class; and the rows over the quota."""
        takes_last = part > 0 and any(left_for_first[label] == n for label, n in own.items())
        return takes_last, sum(max(n - room[part][label], 0) for label, n in own.items())

    for rows in members.values():
        own = Counter(classes[row] for row in rows)
        part = parts[rows[0]]
        if any(misfit(part, own)):
            part = min([part, *range(len(room))], key=lambda other: misfit(other, own))
        for row in rows:
            parts[row] = part
            room[part][classes[row]] -= 1
            if part > 0:
                left_for_first[classes[row]] -= 1
    return np.array(parts)
