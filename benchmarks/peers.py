"""Other libraries' all-pairs alignment, each as strings in and distances out.

With an opening or an extension cost they align locally, and otherwise globally.

None has per-symbol gap costs, so all get them folded into their scores, as seqlvq does itself.
Each one's `ys=None` computes only one triangle, by its own means or by our loop.
"""

import string
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import parasail
import pyopal
import stringzilla
import stringzillas
from Bio.Align import PairwiseAligner, substitution_matrices
from scoring_matrices import ScoringMatrix


def _penalties(costs):
    """Of a run's first gap, and of each further one."""
    return int(costs.opening + costs.extension), int(costs.extension)


def _unfolded(scores, xs, ys, costs):
    gaps = np.zeros(1 + max(map(ord, costs.alphabet)))
    gaps[list(map(ord, costs.alphabet))] = costs.matrix[:-1, -1]

    def totals(sequences):
        points = np.frombuffer("".join(sequences).encode("utf-32-le"), np.uint32)
        return np.add.reduceat(gaps[points], np.cumsum([0, *map(len, sequences[:-1])]))

    distances = totals(xs)[:, None] - scores
    distances += totals(ys or xs)
    return distances


def _by_rows(score_row, xs, ys, threads):
    scores = np.zeros((len(xs), len(ys or xs)))

    def fill(i):
        first = 0 if ys else i
        scores[i, first:] = score_row(xs[i], first)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, range(len(xs))))
    return scores if ys else np.maximum(scores, scores.T)


def _as_letters(costs, *collections):
    """For peers that fold case or accept only letters."""
    letters = string.ascii_uppercase[: len(costs.alphabet)]
    rename = str.maketrans("".join(costs.alphabet), letters)
    return letters, *([s.translate(rename) for s in strings] for strings in collections)


def with_stringzilla(xs, ys, costs, threads):
    size = len(costs.alphabet)
    classes, scores = np.zeros(256, np.uint8), np.zeros((32, 32), np.int8)
    classes[list(map(ord, costs.alphabet))] = np.arange(size)
    scores[:size, :size] = costs.coded.scores
    scope = stringzillas.DeviceScope(cpu_cores=threads)
    kind = stringzillas.SmithWatermanScores if costs.affine else stringzillas.NeedlemanWunschScores
    engine = kind(classes, scores, *(-penalty for penalty in _penalties(costs)), scope)
    found = engine(stringzilla.Strs(xs), ys and stringzilla.Strs(ys), device=scope)
    return _unfolded(found, xs, ys, costs)


def with_pyopal(xs, ys, costs, threads):
    letters, queries, targets = _as_letters(costs, xs, ys or xs)
    matrix = ScoringMatrix(costs.coded.scores.tolist(), alphabet=letters)
    aligner, algorithm = pyopal.Aligner(matrix, *_penalties(costs)), "sw" if costs.affine else "nw"
    database = pyopal.Database(targets, aligner.alphabet)

    def score_row(query, first):
        hits = aligner.align(query, database, algorithm=algorithm, start=first)
        return [hit.score for hit in hits]

    return _unfolded(_by_rows(score_row, queries, ys, threads), xs, ys, costs)


def with_parasail(xs, ys, costs, threads):
    letters, queries, targets = _as_letters(costs, xs, ys or xs)
    matrix = parasail.matrix_create(letters, 0, 0)
    for cell, score in np.ndenumerate(costs.coded.scores):
        matrix.set_value(*cell, int(score))
    align = parasail.sw_striped_profile_sat if costs.affine else parasail.nw_scan_profile_sat
    penalties = _penalties(costs)

    def score_row(query, first):
        profile = parasail.profile_create_sat(query, matrix)
        return [align(profile, y, *penalties).score for y in targets[first:]]

    return _unfolded(_by_rows(score_row, queries, ys, threads), xs, ys, costs)


def with_biopython(xs, ys, costs, threads):
    matrix = substitution_matrices.Array("".join(costs.alphabet), 2, costs.coded.scores)
    aligner = PairwiseAligner(mode="global", substitution_matrix=matrix, gap_score=0)

    def score_row(query, first):
        return [aligner.score(query, y) for y in (ys or xs)[first:]]

    return _unfolded(_by_rows(score_row, xs, ys, threads), xs, ys, costs)
