import tracemalloc

import numpy as np
import pytest

from oracles import plain_distance, random_costs, random_sequences
from seqlvq import Costs, align, soft_align
from seqlvq.alignment.gradient import weighted_gradient


def summed(xs, ys, weights, costs, beta=None, n_jobs=None):
    codes = (costs.alphabet.encode(sequences) for sequences in (xs, ys))
    found = weighted_gradient(*codes, np.float32(weights), costs.coded, beta=beta, n_jobs=n_jobs)
    return found.matrix


@pytest.mark.parametrize("beta", [None, 2.0])
def test_lanes_of_weighted_pairs_give_the_finite_differences(beta):
    rng = np.random.default_rng(2)
    costs = Costs("ABC", random_costs(rng, "ABC").matrix + 0.01)
    xs, ys = random_sequences(rng, "ABC", 2, 6), random_sequences(rng, "ABC", 40, 6)
    weights = rng.normal(size=(2, 40))

    def total(matrix):
        nudged = Costs("ABC", matrix)
        return np.sum(weights * [[plain_distance(x, y, nudged, beta) for y in ys] for x in xs])

    expected = np.zeros((4, 4))
    for cell in np.ndindex(4, 4):
        nudge = np.zeros((4, 4))
        nudge[cell] = 1e-6
        expected[cell] = (total(costs.matrix + nudge) - total(costs.matrix - nudge)) / 2e-6
    np.testing.assert_allclose(summed(xs, ys, weights, costs, beta), expected, atol=1e-3)


@pytest.mark.parametrize("longest", [20, 400])
@pytest.mark.parametrize("grid", [1, 1 / 64])
def test_the_counted_edits_are_those_of_a_best_path_also_across_tiles(longest, grid):
    rng = np.random.default_rng(3)
    costs = random_costs(rng, "ABCD", grid)
    xs, ys = random_sequences(rng, "ABCD", 3, longest), random_sequences(rng, "ABCD", 35, longest)
    weights = rng.uniform(size=(3, 35))
    counts = summed(xs, ys, weights, costs)
    distances = [[align(x, y, costs).distance for y in ys] for x in xs]
    assert np.sum(counts * costs.matrix) == pytest.approx(np.sum(weights * distances), rel=1e-4)
    letters = [[x.count(letter) for letter in "ABCD"] for x in xs]
    np.testing.assert_allclose(counts[:-1].sum(axis=1), weights.sum(axis=1) @ letters, rtol=1e-4)
    assert counts.min() > -1e-2
    np.testing.assert_array_equal(counts, summed(xs, ys, weights, costs, n_jobs=1))


def test_tied_paths_share_the_count():
    costs = Costs.unit("ABC", gap=0.75)
    found = summed(["A"], ["BC"], [[1]], costs)
    assert found[0, 1] == found[0, 2] == found[-1, 1] == found[-1, 2] == 0.5
    np.testing.assert_allclose(found, soft_align("A", "BC", costs, 100).gradient, atol=1e-6)


def test_memory_does_not_grow_with_alphabet_times_length():
    rng, tokens = np.random.default_rng(0), [f"t{k}" for k in range(1500)]
    xs, costs = random_sequences(rng, tokens, 4, 6000, 6000), Costs.unit(tokens, gap=0.75)
    summed([xs[0][:200]], [xs[1][:200]], [[1]], costs)  # compile or load
    tracemalloc.start()
    counts = summed(xs[:1], xs, np.ones((1, 4)), costs, n_jobs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counts[:-1].sum() == pytest.approx(4 * 6000)
    assert peak < 200e6
