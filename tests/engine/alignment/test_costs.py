import pickle

import numpy as np
import pytest

from seqlvq import Costs, InputError

COSTS = Costs("ABC", [[0, 1, 9, 2], [1, 0, 3, 4], [9, 3, 0, 5], [2, 4, 5, 0]])


@pytest.mark.parametrize(
    ("matrix", "message"),
    [(np.ones((2, 2)), "3 x 3"), (-np.ones((3, 3)), "negative"), (np.full((3, 3), np.nan), "nan")],
)
def test_bad_matrices_are_refused(matrix, message):
    with pytest.raises(InputError, match=message):
        Costs("AB", matrix)


def test_costs_and_their_copies_are_read_only():
    for costs in (COSTS, pickle.loads(pickle.dumps(COSTS))):
        with pytest.raises(ValueError, match="read-only"):
            costs.matrix[0, 1] = 7


def test_only_the_replacement_dearer_than_two_gaps_is_bypassed():
    assert np.argwhere(COSTS.bypassed).tolist() == [[0, 2], [2, 0]]


def test_an_unseen_symbol_costs_the_median():
    assert COSTS.over("BXY").matrix.tolist() == [
        [0, 3, 3, 4],
        [3, 0, 3, 4],
        [3, 3, 0, 4],
        [4, 4, 4, 0],
    ]
