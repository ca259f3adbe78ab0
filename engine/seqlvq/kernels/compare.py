"""Measures by which kernel matrices are compared. None needs a positive semi-definite one."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ..data.dataset import as_labels
from ..errors import InputError
from ..threads import serial_blas


class Spectrum(NamedTuple):
    eigenvalues: np.ndarray  # largest first
    negative_share: float  # of the summed absolute eigenvalues


def spectrum(matrix: Any) -> Spectrum:
    """The eigenvalues of a kernel matrix. Those within rounding of zero are zero."""
    matrix = _checked(matrix)
    with serial_blas():
        values = np.linalg.eigvalsh((matrix + matrix.T) / 2)[::-1]
    values[np.abs(values) < len(values) * np.finfo(float).eps * np.abs(values).max()] = 0
    negative = np.abs(values[values < 0]).sum()
    return Spectrum(values, float(negative and negative / np.abs(values).sum()))


def target_alignment(matrix: Any, labels: Any) -> float:
    """The cosine between the kernel and "same class or not", both centred: from -1 to 1.

    Centring makes it blind to a constant added to the kernel, as an SVM is.
    """
    classes, codes = np.unique(as_labels(labels), return_inverse=True)
    matrix = _checked(matrix, (len(codes), len(codes)))
    centred = matrix - matrix.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    members = np.eye(len(classes))[codes]
    members -= members.mean(axis=0)
    with serial_blas():
        size = np.linalg.norm(centred)
        if len(classes) < 2 or size <= 1e-12 * np.linalg.norm(matrix):
            return 0.0
        agreement = (centred @ members * members).sum()
        return float(agreement / (size * np.linalg.norm(members.T @ members)))


def svm_accuracy(train: Any, train_labels: Any, test: Any, test_labels: Any) -> float:
    """An SVM's test accuracy from a train x train and a test x train kernel matrix.

    The kernel is first brought to the variance that `scale="auto"` gives, so that kernels of any
    scale meet the same regularisation. An SVM trains badly on an indefinite matrix, so the
    directions of negative eigenvalues are left out.
    """
    from sklearn.svm import SVC

    from .base import SVM_VARIANCE

    known, wanted = as_labels(train_labels), as_labels(test_labels)
    train = _checked(train, (len(known), len(known)))
    test = _checked(test, (len(wanted), len(known)))
    classes, codes = np.unique(known, return_inverse=True)
    offset = train.mean()
    variance = train.diagonal().mean() - offset
    predicted = np.full(len(wanted), np.bincount(codes).argmax())
    if len(classes) > 1 and variance > 1e-12 * abs(offset):
        scale = SVM_VARIANCE / variance
        with serial_blas():
            train, test = _definite((train - offset) * scale, (test - offset) * scale)
        predicted = SVC(kernel="precomputed").fit(train, codes).predict(test)
    return float(np.mean(classes[predicted] == wanted))


def _definite(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both matrices, centred on the training rows and projected onto their positive directions."""
    means = train.mean(axis=0)
    train, test = (m - means - (m - means).mean(axis=1, keepdims=True) for m in (train, test))
    with suppress(np.linalg.LinAlgError):  # much the quicker way to see that nothing is negative
        np.linalg.cholesky(train + 1e-4 * np.eye(len(train)))
        return train, test
    values, vectors = np.linalg.eigh(train)
    negative = vectors[:, values < 0]
    return train - train @ negative @ negative.T, test - test @ negative @ negative.T


def _checked(matrix: Any, shape: tuple[int, int] | None = None) -> np.ndarray:
    matrix = np.atleast_1d(np.asarray(matrix, dtype=float))
    shape = shape or (len(matrix), len(matrix))
    if matrix.shape != shape:
        raise InputError(f"Expected a kernel matrix of shape {shape}, not {matrix.shape}.")
    if not matrix.size or not np.isfinite(matrix).all():
        raise InputError("A kernel matrix must hold at least one value, and only finite ones.")
    return matrix
