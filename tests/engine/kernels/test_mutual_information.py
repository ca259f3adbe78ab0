from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from seqlvq import InputError
from seqlvq.kernels import HMM, MutualInformationKernel

POOL = ["AABB", "ABBB", "AAAB", "AAABB", "BBB", "AAAAB"]
NEW = ["AAAA", "ABAB", "BBA", "AABBB", "B"]


def integrated(likelihood, trust, prior=1):
    """The kernel on NEW, by quadrature over three probabilities with Beta(prior, prior) priors."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    grid = np.array(list(product((nodes + 1) / 2, repeat=3))).T
    mediator = np.prod(list(product(weights, repeat=3)), axis=1)
    mediator *= (grid * (1 - grid)).prod(axis=0) ** (prior - 1)
    mediator *= np.prod([likelihood(x, *grid) for x in POOL], axis=0) ** (trust / len(POOL))
    each = np.array([likelihood(x, *grid) for x in NEW])
    q = each * mediator @ each.T
    return q / np.sqrt(np.outer(q.diagonal(), q.diagonal()))


def chance(symbol, of_a):
    return of_a if symbol == "A" else 1 - of_a


def markov_chain(x, first, after_a, after_b):
    of_a = {"^": first, "A": after_a, "B": after_b}
    return np.prod([chance(b, of_a[a]) for a, b in zip("^" + x, x, strict=False)], axis=0)


def two_states(x, stay, early, late):
    """A left-to-right HMM, summed over the number of symbols that its first state emits."""
    return sum(
        np.prod([chance(s, early if t < n else late) for t, s in enumerate(x)], axis=0)
        * stay ** (n - 1)
        * (1 - stay) ** (n < len(x))
        for n in range(1, len(x) + 1)
    )


def sampled(**settings):
    hmm = HMM(2, "left-right", n_iter=20)
    return MutualInformationKernel("hmm", hmm=hmm, n_jobs=1, **settings).fit(POOL)


@pytest.mark.parametrize(("trust", "prior"), [(0, 1), (2.5, 2), (6, 1)])
def test_closed_form_agrees_with_numerical_integration(trust, prior):
    kernel = MutualInformationKernel(trust=trust, prior=prior).fit(POOL[:2], unlabelled=POOL[2:])
    expected = integrated(markov_chain, trust, prior)
    assert_allclose(kernel.matrix(NEW), expected, rtol=1e-5)
    assert_allclose(kernel.matrix(NEW[:2], NEW[1:]), expected[:2, 1:], rtol=1e-5)


@pytest.mark.parametrize("order", [0, 2, 3])
def test_closed_form_equals_the_ratio_of_predictions_for_any_order(strings, order):
    def q(x, y):
        """Each symbol is predicted from the counts so far: Polya's urn."""
        seen, p = {}, 1.0
        for sequence, is_pool in [*((s, True) for s in pool), (x, False), (y, False)]:
            for t, symbol in enumerate(sequence):
                urn = seen.setdefault(sequence[max(t - order, 0) : t], dict.fromkeys("ABC", 0.5))
                p *= 1 if is_pool else urn[symbol] / sum(urn.values())
                urn[symbol] += 0.25 if is_pool else 1
        return p

    pool, new = strings(8, 0, 30), strings(5, 0, 30, seed=1)
    kernel = MutualInformationKernel(order=order, trust=2, prior=0.5).fit(pool)
    expected = [[q(x, y) / np.sqrt(q(x, x) * q(y, y)) for y in pool] for x in new]
    assert_allclose(kernel.transform(new), expected)


@pytest.mark.parametrize(("sampler", "trust"), [("mean-field", 0), ("exact", 6)])
def test_sampling_agrees_with_numerical_integration(sampler, trust):
    # This many draws err by up to 0.03 over eight seeds; mean-field at trust 6 errs by 0.15.
    kernel = sampled(sampler=sampler, trust=trust, n_samples=2000)
    assert_allclose(kernel.matrix(NEW), integrated(two_states, trust), atol=0.05)


def test_sampling_one_state_agrees_with_the_closed_form():
    drawn = MutualInformationKernel("hmm", hmm=HMM(1, "ergodic"), trust=3, n_samples=2000)
    closed = MutualInformationKernel(order=0, trust=3)
    assert_allclose(drawn.fit(POOL).matrix(NEW), closed.fit(POOL).matrix(NEW), atol=0.03)


@pytest.mark.parametrize("model", ["markov", "hmm"])
def test_unit_diagonal_and_the_prior_alone_at_trust_zero(model):
    def matrix(pool, trust):
        hmm = HMM(3, "anchored")
        kernel = MutualInformationKernel(model, trust=trust, hmm=hmm, n_samples=50).fit(pool)
        return kernel.matrix(NEW, NEW[::-1])[:, ::-1]  # not told that rows and columns are alike

    other = ["BABABA", "BBBBBBBA"]
    assert_array_equal(matrix(POOL, 0), matrix(other, 0))
    assert np.abs(matrix(POOL, 2) - matrix(other, 2)).max() > 0.05
    for trust in (0, 1.5, 6):
        assert_allclose(matrix(POOL, trust).diagonal(), 1)


@pytest.mark.parametrize("model", ["markov", "hmm"])
def test_changing_the_trust_equals_fitting_with_it(model):
    kernel = MutualInformationKernel(model, trust=1, n_samples=20).fit(POOL)
    before = kernel.transform(NEW)
    again = MutualInformationKernel(model, trust=5, n_samples=20).fit(POOL)
    assert_array_equal(kernel.with_trust(5).transform(NEW), again.transform(NEW))
    assert_array_equal(kernel.transform(NEW), before)
    with pytest.raises(InputError, match="trust must be a number from 0 to 6"):
        kernel.with_trust(7)


@pytest.mark.parametrize("length", [10, 3000])
def test_the_default_trust_keeps_typical_values_moderate(strings, length):
    xs = strings(60, length, length)
    assert 0.35 < np.median(MutualInformationKernel().fit_transform(xs)) < 0.65


@pytest.mark.parametrize("model", ["markov", "hmm"])
def test_the_automatic_trust_ignores_the_order_of_the_rows(strings, model):
    pool = [s + "A" * (k % 2) * 12 for k, s in enumerate(strings(120, 10, 30))]
    kernel = MutualInformationKernel(model, hmm=HMM(2), n_samples=20)
    orders = pool, pool[::-1], pool[1::2] + pool[::2]
    first, *others = (kernel.fit(rows).trust_ for rows in orders)
    assert 1 < first < 120
    assert others == pytest.approx([first] * 2, rel=1e-3)
