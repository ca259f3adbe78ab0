"""Costs as the whole-number scores and gap penalties of an ordinary local aligner.

A Smith-Waterman score ranks hits only if that of unrelated sequences grows with the logarithm of
their length, and not in proportion to it. Costs that were learned for whole sequences give scores
that are too high for that. Taking the same amount from every symbol of the aligned part, whether
it is replaced or gapped, lowers them and leaves each part's best alignment as it is.
"""

from typing import NamedTuple

import numpy as np

from ..data.alphabet import Encoded
from ..errors import InputError
from .costs import CodedCosts, Costs
from .pairwise import distance_matrix

MEAN_MATCH = 5.3  # of BLOSUM62 on proteins, so that aligners' usual thresholds are about right
_LENGTHS = 100, 400  # of the random sequences whose scores are compared
_MOST_GROWTH = 1.6  # between them; the logarithm gives about 1.4, and proportion 4
_MATCH_LEFT = np.geomspace(1, 1 / 256, 64)  # the shares of a match's score that are tried in turn
_SEQUENCES = 12  # on each side


class LocalScores(NamedTuple):
    """A run of n gaps has the penalty `opening + n * extension`."""

    scores: np.ndarray  # (K, K)
    opening: int
    extension: int


def local_scores(costs: Costs, counts: np.ndarray) -> LocalScores:
    """The scores of `costs`, lowered just enough for sequences with these (K,) symbol `counts`."""
    frequencies, scores = counts / counts.sum(), costs.coded.scores
    match = frequencies @ scores.diagonal() or 1.0
    rng = np.random.default_rng(0)
    unrelated = rng.choice(len(counts), (2, _SEQUENCES, _LENGTHS[1]), p=frequencies)
    for lowered in match / 2 * (1 - _MATCH_LEFT):
        scale = MEAN_MATCH / (match - 2 * lowered)
        found = LocalScores(
            np.rint(scale * (scores - 2 * lowered)).astype(int),
            round(scale * costs.opening),
            max(round(scale * (costs.extension + lowered)), 1),
        )
        short, long = (_mean_score(found, unrelated[..., :length]) for length in _LENGTHS)
        if long <= _MOST_GROWTH * short:
            return found
    raise InputError("These costs hardly tell the symbols apart, so they cannot rank hits.")


def _mean_score(scoring: LocalScores, sides: np.ndarray) -> float:
    """Of all pairs between two sides, each an array of (sequences, length) codes."""
    xs, ys = (
        Encoded(side.astype(np.int32).ravel(), np.arange(len(side) + 1) * side.shape[1])
        for side in sides
    )
    # With gap costs of 0, a cost is minus its score, and so is a distance.
    costs = CodedCosts(np.pad(-scoring.scores.astype(float), (0, 1)), *map(float, scoring[1:]))
    return -float(distance_matrix(xs, ys, costs, n_jobs=1).mean())
