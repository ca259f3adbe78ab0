import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracles import plain_distance, random_costs
from seqlvq import align

words = st.text("ABC", max_size=10)


@given(words, words, st.integers(0, 999), st.sampled_from([None, 1]))
def test_the_traceback_spells_both_sequences_at_the_optimal_cost(a, b, seed, grid):
    costs = random_costs(np.random.default_rng(seed), "ABC", grid)
    alignment = align(a, b, costs)
    best = pytest.approx(plain_distance(a, b, costs))
    assert "".join(top or "" for top, _ in alignment.columns) == a
    assert "".join(bottom or "" for _, bottom in alignment.columns) == b
    assert alignment.distance == best
    assert (alignment.edit_counts * costs.matrix).sum() == best
    along = alignment.table[tuple(alignment.path.T)]
    np.testing.assert_allclose(np.diff(along), alignment.column_costs, atol=1e-12)


def test_tokens_print_in_columns():
    printed = str(align(["go", "to", "bed"], ["go", "bed"]))
    assert printed == "go to bed\n|     |\ngo -  bed\ndistance 1"
