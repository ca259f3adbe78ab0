"""Soft alignment: the distances of many pairs, and all about one."""

from dataclasses import dataclass

import numpy as np

from ..data.alphabet import Encoded, Symbols, as_sequences
from ..errors import InputError
from ..progress import tracked_map
from .costs import CodedCosts, Costs
from .softmin import add_gradient, soft_distances
from .table import check_table_size

NO_CLOUD = np.zeros((0, 0))


def checked_beta(beta: float | None) -> float:
    if beta is not None and not beta > 0:
        raise InputError(f"beta must be above 0, not {beta}.")
    return np.inf if beta is None or beta > 1e30 else float(beta)


def check_global(costs: CodedCosts) -> None:
    if costs.affine:
        raise InputError("Soft alignment is global, so it takes no opening or extension cost.")


def soft_distance_matrix(
    xs: Encoded, ys: Encoded, matrix: np.ndarray, beta: float, mirror: bool, n_jobs: int | None
) -> np.ndarray:
    """Soft distances in the precision of `matrix`. `mirror` computes one triangle and copies it."""
    beta = checked_beta(beta)
    out = np.zeros((len(xs), len(ys)), matrix.dtype)
    order = np.argsort(ys.lengths, kind="stable")

    def fill(rank: int) -> None:
        row, targets = (order[rank], order[: rank + 1]) if mirror else (rank, order)
        soft_distances(matrix, beta, xs[row], ys.codes, ys.offsets, targets, out[row])

    tracked_map("Aligning", fill, range(len(xs))[::-1], n_jobs)
    return np.maximum(out, out.T) if mirror else out


@dataclass(frozen=True, eq=False)
class SoftAlignment:
    """The soft distance of two sequences, its gradient, and its likely paths."""

    distance: float
    gradient: np.ndarray  # by each entry of the cost matrix; edit counts as beta grows
    cloud: np.ndarray  # for each cell of the table, the chance that the path goes through it


def soft_align(a: Symbols, b: Symbols, costs: Costs, beta: float) -> SoftAlignment:
    """The paper's softmin alignment of `a` with `b`; it tends to `align` as `beta` grows."""
    pair = as_sequences([a, b])
    check_table_size(*pair)
    check_global(costs.coded)
    codes, matrix = costs.alphabet.encode(pair), costs.matrix.copy()
    arguments = matrix, checked_beta(beta), codes[0], codes.codes, codes.offsets, np.array([1])
    distances, gradient = np.zeros(2), np.zeros(matrix.shape)
    cloud = np.zeros(codes.lengths + 1)
    soft_distances(*arguments, distances)
    add_gradient(*arguments, np.ones(1), gradient, NO_CLOUD)
    # The pass that fills a cloud carries chances, not derivatives, so its gradient is dropped.
    add_gradient(*arguments, np.ones(1), gradient.copy(), cloud)
    return SoftAlignment(float(distances[1]), gradient, cloud)
