import numpy as np
import pytest
from scipy import stats

from seqlvq import Dataset
from seqlvq.selection.differences import PairedTest


def rows(labels, copies=1):
    return Dataset([str(row) for row in range(len(labels))] * copies, list(labels) * copies)


@pytest.mark.parametrize("comparisons", [1, 5])
def test_the_interval_is_students_widened_for_the_overlap(comparisons):
    scores, others = np.random.default_rng(0).uniform(0.6, 0.9, (2, 15))
    found = PairedTest.on(rows([0, 1] * 500).folds(5), "accuracy", comparisons)
    found = found.difference(scores, others)
    low, high = stats.ttest_rel(scores, others).confidence_interval(1 - 0.1 / comparisons)
    assert found.mean == pytest.approx((low + high) / 2)
    assert found.high - found.low == pytest.approx((high - low) * np.sqrt(1 + 15 * 200 / 800))


def test_runs_that_agree_on_a_small_difference_prove_it_only_on_many_rows():
    def difference(data, measure="accuracy", gain=0.1):
        return PairedTest.on(data.folds(5), measure).difference(np.full(5, gain), np.zeros(5))

    assert difference(rows([0, 1] * 25)).low < 0 < difference(rows([0, 1] * 500)).low
    assert difference(rows([0, 1] * 25, copies=20)).low < 0
    assert difference(rows([0] * 990 + [1] * 10), "balanced_accuracy").low < 0
    same = difference(rows([0, 1] * 25), gain=0.0)
    assert same.low < same.mean == 0 < same.high


def test_one_run_proves_nothing():
    test = PairedTest.on([rows([0, 1] * 500).split()], "accuracy")
    assert test.difference(np.ones(1), np.zeros(1)).low < 0
