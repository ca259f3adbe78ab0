import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from oracles import plain_distance, random_costs, random_sequences
from seqlvq import Costs, InputError, align, pairwise_distances

ALPHABETS = ["A", "ACGT", "aä€😀-", ["X", "XY", "Y"], [f"t{k}" for k in range(300)]]


def one_by_one(xs, ys, costs):
    return np.array([[align(x, y, costs).distance for y in ys] for x in xs])


@given(
    st.integers(0, 2**32),
    st.sampled_from(ALPHABETS),
    st.sampled_from([None, 1, 1 / 64, 2**-16]),
    st.booleans(),
    st.booleans(),
)
def test_equals_the_plain_recursion(seed, alphabet, grid, symmetric, square):
    rng = np.random.default_rng(seed)
    costs = random_costs(rng, alphabet, grid, symmetric)
    xs = random_sequences(rng, alphabet, rng.integers(1, 20), 12)
    ys = None if square else random_sequences(rng, alphabet, rng.integers(1, 40), 12)
    expected = [[plain_distance(x, y, costs) for y in ys or xs] for x in xs]
    found = pairwise_distances(xs, ys, costs)
    np.testing.assert_allclose(found, expected, rtol=1e-12 if grid is None else 0)


@pytest.mark.parametrize("grid", [None, 1, 1 / 4096])
@pytest.mark.parametrize("alphabet", ["ACGT", [f"t{k}" for k in range(40)]])
def test_long_and_unequal_sequences_span_many_tiles_and_tasks(grid, alphabet):
    rng = np.random.default_rng(0)
    costs = random_costs(rng, alphabet, grid, symmetric=True)
    xs = random_sequences(rng, alphabet, 70, 1200) + random_sequences(rng, alphabet, 20, 5)
    found = pairwise_distances(xs, costs=costs)
    np.testing.assert_allclose(
        found[::23], one_by_one(xs[::23], xs, costs), rtol=0 if grid else 1e-6
    )
    np.testing.assert_array_equal(found, found.T)
    np.testing.assert_array_equal(found, pairwise_distances(xs, costs=costs, n_jobs=1))


@pytest.mark.parametrize("length", [127, 128, 32767, 32768])
def test_scores_at_the_edge_of_each_lane_type(length):
    # A match scores 2, so these lengths lie on both sides of 255 and of 65535.
    xs = ["A" * length, "A" * (length - 1) + "B"] * max(1, 20000 // length)
    found = pairwise_distances(xs[:1] if length > 1000 else xs, xs)
    assert found[0, :2].tolist() == [0, 1]


@pytest.mark.parametrize("copies", [1, 10])  # a small job and a large one
def test_small_distances_between_long_sequences_keep_their_digits(copies):
    costs = Costs("AB", [[0, 1e-9, 1000.1], [1e-9, 0, 999.7], [1000.1, 999.7, 0]])
    xs = ["AB" * 1000, "AB" * 999 + "AA"]
    found = pairwise_distances(xs * copies, costs=costs)
    np.testing.assert_array_equal(found[:2, :2], [[0, 1e-9], [1e-9, 0]])


def test_agrees_with_biopython():
    rng = np.random.default_rng(1)
    matrix = random_costs(rng, "ACGT").matrix.copy()
    matrix[-1] = matrix[:, -1] = 0.7
    table = substitution_matrices.Array("ACGT", 2, -matrix[:-1, :-1])
    aligner = PairwiseAligner(mode="global", substitution_matrix=table, gap_score=-0.7)
    xs = random_sequences(rng, "ACGT", 20, 90, shortest=1)
    expected = [[-aligner.score(x, y) for y in xs] for x in xs]
    np.testing.assert_allclose(pairwise_distances(xs, costs=Costs("ACGT", matrix)), expected)


@pytest.mark.parametrize("width", [32, 64])  # AVX2 and AVX-512, both lowered to plain SSE here
def test_every_processor_gives_the_same(width, tmp_path):
    rng = np.random.default_rng(2)
    job = random_sequences(rng, "ACGT", 40, 300), None, random_costs(rng, "ACGT", 1 / 8)
    script = f"""
import pickle, sys, seqlvq
from seqlvq import vector
vector.NARROW_BYTES, vector.load = {width}, vector._loader({width})
pickle.dump(seqlvq.pairwise_distances(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
"""
    env = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    output = subprocess.check_output(
        [sys.executable, "-c", script], input=pickle.dumps(job), env=env
    )
    np.testing.assert_array_equal(pickle.loads(output), pairwise_distances(*job))


def test_nothing_to_align():
    assert pairwise_distances([], ["A"]).shape == (0, 1)
    assert pairwise_distances(["", ""]).tolist() == [[0, 0], [0, 0]]
    assert pairwise_distances(["AB", ""], [""]).tolist() == [[2], [0]]


@pytest.mark.parametrize(
    ("xs", "message"),
    [("ACGT", "list"), (["AX"], "'X'"), ([None], "Sequence 0"), (["A"] * 30000, "blocks")],
)
def test_bad_input_is_named(xs, message):
    with pytest.raises(InputError, match=message):
        pairwise_distances(xs, costs=Costs.unit("ACGT"))
