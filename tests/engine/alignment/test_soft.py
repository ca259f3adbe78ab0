import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracles import plain_distance, random_costs, random_sequences
from seqlvq import Costs, InputError, align, pairwise_distances, soft_align

words = st.text("ABC", max_size=7)


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("beta", [0.1, 3, 200])
def test_distances_follow_the_papers_recursion(beta, symmetric):
    rng = np.random.default_rng(0)
    costs, xs = random_costs(rng, "ABC", symmetric=symmetric), random_sequences(rng, "ABC", 20, 7)
    expected = [[plain_distance(x, y, costs, beta) for y in xs] for x in xs]
    np.testing.assert_allclose(pairwise_distances(xs, costs=costs, beta=beta), expected, atol=1e-12)


@given(words, words, st.integers(0, 999), st.floats(0.2, 20))
def test_the_gradient_matches_finite_differences(a, b, seed, beta):
    matrix = random_costs(np.random.default_rng(seed), "ABC").matrix + 0.01
    expected = np.zeros_like(matrix)
    for cell in np.ndindex(matrix.shape):
        nudge = np.zeros_like(matrix)
        nudge[cell] = 1e-6
        up, down = (plain_distance(a, b, Costs("ABC", matrix + d), beta) for d in (nudge, -nudge))
        expected[cell] = (up - down) / 2e-6
    found = soft_align(a, b, Costs("ABC", matrix), beta).gradient
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("beta", [1e7, np.inf])
@pytest.mark.parametrize("length", [9, 400])  # the long table is kept in strips
def test_a_large_beta_gives_the_crisp_distance_and_edit_counts(beta, length):
    rng = np.random.default_rng(1)
    costs = random_costs(rng, "ABC")
    a, b = random_sequences(rng, "ABC", 2, length, length // 2)
    soft, crisp = soft_align(a, b, costs, beta), align(a, b, costs)
    assert soft.distance == pytest.approx(crisp.distance)
    np.testing.assert_allclose(soft.gradient, crisp.edit_counts, atol=1e-4)


def test_the_cloud_is_the_path_when_there_is_only_one():
    costs = Costs.unit("ABCD")
    path = np.zeros((5, 4))
    path[tuple(align("ABCD", "BCD", costs).path.T)] = 1
    np.testing.assert_allclose(soft_align("ABCD", "BCD", costs, 100).cloud, path, atol=1e-9)
    assert 0.05 < soft_align("ABCD", "BCD", costs, 1).cloud[1, 1] < 0.95


@pytest.mark.parametrize("beta", [0.01, 5, 1e9])
def test_astronomically_many_ties_stay_finite(beta):
    # Every one of more than 10^600 alignments costs the same.
    soft = soft_align("A" * 900, "B" * 900, Costs.unit("AB", replacement=2), beta)
    assert soft.distance == pytest.approx(1800)
    assert soft.gradient[0].sum() == pytest.approx(900)
    assert soft.gradient[:, 1].sum() == pytest.approx(900)


def test_beta_must_be_positive():
    with pytest.raises(InputError, match="beta"):
        pairwise_distances(["A"], beta=0)
