import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC

from seqlvq import InputError
from seqlvq.kernels import CountKernel, spectrum, svm_accuracy, target_alignment


def test_spectrum_finds_the_negative_share():
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4)))[0]
    found = spectrum(rotation @ np.diag([2, -1, 0, 5]) @ rotation.T)
    assert_allclose(found.eigenvalues, [5, 2, 0, -1])
    assert_allclose(found.negative_share, 1 / 8)
    assert spectrum(np.ones((9, 9))).negative_share == spectrum([[0]]).negative_share == 0


def test_target_alignment_is_the_cosine_of_the_centred_matrices():
    labels = np.array(list("aabbbcc"))
    matrix = np.random.default_rng(0).normal(size=(7, 7))
    centre, same = np.eye(7) - 1 / 7, np.equal.outer(labels, labels)
    a, b = ((centre @ m @ centre).ravel() for m in (matrix + matrix.T, same))
    assert_allclose(target_alignment(matrix + matrix.T, labels), np.corrcoef(a, b)[0, 1])
    assert_allclose(target_alignment(3 * same + 10, labels), 1)
    assert target_alignment(np.full((7, 7), 0.1), labels) == target_alignment(same, [1] * 7) == 0


def test_svm_accuracy_ignores_the_kernels_scale(strings):
    xs, labels = strings(60, 5, 9, "AABC") + strings(60, 5, 9, "ABBC"), ["a"] * 60 + ["b"] * 60
    kernel = CountKernel().fit(xs[::2])
    train, test = kernel.transform(xs[::2]), kernel.transform(xs[1::2])
    expected = SVC(kernel="precomputed").fit(train, labels[::2]).score(test, labels[1::2])
    assert svm_accuracy(train / 1e6, labels[::2], test / 1e6, labels[1::2]) == expected


def test_svm_accuracy_leaves_out_negative_directions():
    rng, labels = np.random.default_rng(0), np.arange(160) % 2
    signal, noise = rng.normal(size=(160, 4)) + labels[:, None], rng.normal(size=(160, 3))
    matrix = signal @ signal.T - noise @ noise.T
    known, new = matrix[:80, :80], matrix[80:, :80]
    plain = SVC(kernel="precomputed").fit(known, labels[:80]).score(new, labels[80:])
    clean = SVC(kernel="linear").fit(signal[:80], labels[:80]).score(signal[80:], labels[80:])
    assert plain < clean - 0.05 < svm_accuracy(known, labels[:80], new, labels[80:])


def test_svm_accuracy_takes_indefinite_and_flat_matrices():
    matrix = np.kron([[1, -1], [-1, 1]], np.ones((3, 3))) - 0.2 * np.eye(6)
    labels = [1, 1, 1, 2, 2, 2]
    assert spectrum(matrix).negative_share > 0.1
    assert svm_accuracy(matrix, labels, matrix, [1, 1, 1, 2, 2, 3]) == 5 / 6
    assert svm_accuracy(np.ones((3, 3)), list("abb"), np.ones((4, 3)), list("bbba")) == 3 / 4
    with pytest.raises(InputError, match=r"\(2, 6\), not \(6, 2\)"):
        svm_accuracy(matrix, labels, matrix[:, :2], [1, 2])
