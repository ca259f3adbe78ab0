"""Flat maps of dissimilarities, by classical scaling, that keep their bearings as data change."""

from dataclasses import dataclass

import numpy as np

from ..threads import serial_blas

_INERTIA = 0.25  # by this share another direction must be better, to displace a previous axis
_BLOCK, _POWERS = 8, 5


def double_centre(dissimilarities: np.ndarray) -> np.ndarray:
    """The kernel -J D J / 2, whose squared distances are the symmetric dissimilarities D."""
    means = dissimilarities.mean(axis=0)
    return (means + means[:, None] - means.mean() - dissimilarities) / 2


@dataclass(frozen=True, eq=False)
class Embedding:
    """Points in a plane whose squared distances come near the dissimilarities."""

    points: np.ndarray  # (n, 2)
    _means: np.ndarray
    _projection: np.ndarray

    def place(self, dissimilarities: np.ndarray) -> np.ndarray:
        """Where further points lie, given their (m, n) dissimilarities to the n points."""
        return (self._means - dissimilarities) @ self._projection / 2


def embed(dissimilarities: np.ndarray, previous: Embedding | None = None) -> Embedding:
    """Classical scaling. Given the `previous` map of the same points, it never flips or spins."""
    table = np.asarray(dissimilarities, np.float64)
    with serial_blas():
        kernel = double_centre(table)
        axes = _leading_axes(kernel, previous)
        values, turn = np.linalg.eigh(axes.T @ kernel @ axes)
        values, axes = values[::-1], axes @ turn[:, ::-1]
        real = values > 1e-9 * np.abs(table).max()
        projection = (axes - axes.mean(axis=0)) * real / np.sqrt(np.where(real, values, 1))
        points = kernel @ projection
        if previous is not None:  # the rotation or mirroring that moves the points least
            left, _, right = np.linalg.svd(points.T @ previous.points)
            points, projection = points @ left @ right, projection @ left @ right
    return Embedding(points, table.mean(axis=0), projection)


def _leading_axes(kernel: np.ndarray, previous: Embedding | None) -> np.ndarray:
    """Two orthonormal columns. A block Krylov space stands in for a full eigendecomposition."""
    blocks = [np.random.default_rng(0).standard_normal((len(kernel), _BLOCK))]
    if previous is not None:
        blocks[0][:, :2] = previous.points
    for _ in range(_POWERS - 1):
        grown = kernel @ blocks[-1]
        blocks.append(grown / (np.abs(grown).max() or 1))
    basis = np.linalg.qr(np.hstack(blocks))[0]
    small = basis.T @ kernel @ basis
    if previous is not None:  # the first two columns of the basis span the previous plane
        small[[0, 1], [0, 1]] += _INERTIA * max(np.linalg.eigvalsh(small)[-2], 0)
    return basis @ np.linalg.eigh(small)[1][:, -2:]
