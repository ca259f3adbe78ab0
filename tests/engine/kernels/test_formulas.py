"""The count, marginalized and Fisher kernels against their definitions."""

import copy
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

from seqlvq.kernels import HMM, CountKernel, FisherKernel, MarginalizedCountKernel


def count_kernel(a, b, k):
    first, second = (Counter(tuple(x[i : i + k]) for i in range(len(x) - k + 1)) for x in (a, b))
    return sum(n * second[word] for word, n in first.items()) / (
        first.total() * second.total() or 1
    )


def marginalized(paths, x, y, joint_kernel):
    """The sum of p(h | x) p(h' | x') K_z(z, z') over all pairs of paths."""
    ours, theirs = paths.posterior(x).items(), paths.posterior(y).items()
    return sum(p * q * joint_kernel(x, h, y, g) for h, p in ours for g, q in theirs)


def numeric_score(paths, log_probability):
    """Central differences by the log weight of every allowed probability, in `scores` order."""
    cells = [("start", (i,)) for i in np.flatnonzero(paths.start)]
    moves = np.argwhere(np.column_stack([paths.transitions, paths.end]) > 0).tolist()
    banded = not np.tril(paths.transitions, -1).any()
    cells += [("moves", (i, j)) for i, j in sorted(moves, key=lambda m: (m[1] - banded * m[0], m))]
    cells += [("emissions", (i, k)) for k in range(3) for i in range(3)]

    def nudged(name, cell, step):
        other = copy.deepcopy(paths)
        other.moves = np.column_stack([paths.transitions, paths.end])
        table = getattr(other, name)
        table[cell] *= np.exp(step)
        table /= table.sum(axis=-1, keepdims=True)
        other.transitions, other.end = other.moves[:, :3], other.moves[:, 3]
        return log_probability(other)

    return np.array([nudged(*cell, 1e-5) - nudged(*cell, -1e-5) for cell in cells]) / 2e-5


@pytest.mark.parametrize("k", [1, 2, 5])
def test_count_kernel(strings, k):
    train, new = strings(140, 0, 12), strings(9, 0, 12, "ABCX", seed=1)
    kernel = CountKernel(k, scale=1).fit(train)
    assert_allclose(kernel.transform(new), [[count_kernel(x, y, k) for y in train] for x in new])
    assert_allclose(kernel.matrix(new), [[count_kernel(x, y, k) for y in new] for x in new])


@pytest.mark.parametrize("order", [1, 2])
def test_marginalized_counts_equal_the_sum_over_all_paths(hmm, paths, order):
    def joint_kernel(x, h, y, g):
        return count_kernel([*zip(x, h, strict=True)], [*zip(y, g, strict=True)], order)

    train, new = ["ABC", "BCB"], ["ABCB", "CB"]
    found = MarginalizedCountKernel(order, hmm=hmm, scale=1).fit(train).transform(new)
    assert_allclose(found, [[marginalized(paths, x, y, joint_kernel) for y in train] for x in new])


def test_many_sequences_give_the_products_of_their_posterior_counts(strings):
    xs = strings(300, 1, 9, "AAAAABBBCD")  # several blocks, with common and rare symbols
    hmm = HMM(11, "ergodic", n_iter=1).fit(xs)
    gammas = [
        (np.equal.outer(list("ABCD"), list(x)) @ posterior).ravel() / len(x)
        for x, posterior in zip(xs, hmm.posteriors(xs), strict=True)
    ]
    kernel = MarginalizedCountKernel(hmm=hmm, scale=1).fit(xs)
    assert_allclose(kernel.transform(xs), np.inner(gammas, gammas))
    assert_allclose(kernel.transform(xs[1:] * 8), np.inner(gammas[1:] * 8, gammas))


def test_fisher_scores_equal_finite_differences(hmm, paths, train):
    found = FisherKernel(hmm=hmm).fit(train).scores(["AB", "CABB"])[1]
    assert_allclose(found, numeric_score(paths, lambda model: model.score("CABB")), atol=1e-8)


@pytest.mark.parametrize("count", [5, 60], ids=["few sequences", "many sequences"])
@pytest.mark.parametrize("information", ["identity", "diagonal", "full"])
def test_fisher_kernel_inverts_the_information(hmm, strings, information, count):
    train, extra, new = (strings(n, 2, 9, seed=n) for n in (count, 3, 4))
    kernel = FisherKernel(information, ridge=0.2, hmm=hmm, scale=1).fit(train, unlabelled=extra)
    pool = kernel.scores(train + extra)
    full, eye = pool.T @ pool / len(pool), np.eye(pool.shape[1])
    z = {
        "identity": eye,
        "diagonal": full * eye + 0.2 * np.trace(full) / len(eye) * eye,
        "full": full + 0.2 * np.trace(full) / min(pool.shape) * eye,
    }[information]
    expected = kernel.scores(new) @ np.linalg.solve(z, kernel.scores(train).T)
    assert_allclose(kernel.transform(new), expected, atol=1e-9)


def test_fisher_kernel_equals_its_marginalized_form(hmm, paths, train):
    kernel = FisherKernel("full", hmm=hmm, scale=1).fit(train)
    pool = kernel.scores(train)
    z = pool.T @ pool / len(pool)
    inverse = np.linalg.inv(z + np.trace(z) / len(train) * np.eye(len(z)))
    joint_scores = {
        (x, h): numeric_score(paths, lambda model, x=x, h=h: np.log(model.joint(x)[h]))
        for x in ("AB", "CB")
        for h in paths.joint(x)
    }
    expected = marginalized(
        paths, "AB", "CB", lambda x, h, y, g: joint_scores[x, h] @ inverse @ joint_scores[y, g]
    )
    assert_allclose(kernel.matrix(["AB"], ["CB"]), [[expected]], atol=1e-7)
