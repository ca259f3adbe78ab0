"""Default kernels under a default SVM."""

from collections import Counter

import pytest
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import seqlvq
from seqlvq.kernels import KERNELS


def accuracy(key, train, test):
    model = make_pipeline(KERNELS[key].make(), SVC(kernel="precomputed"))
    return model.fit(train.sequences, train.labels).score(test.sequences, test.labels)


@pytest.mark.parametrize("seed", range(5))
def test_hidden_context_succeeds_where_counting_fails(seed):
    data = seqlvq.load("coding", seed=seed)
    assert data.simulated
    assert all(Counter(x) == dict.fromkeys("ACGT", 30) for x in data.sequences)
    train, test = data.split(seed=seed)
    assert accuracy("count", train, test) == 0.5
    assert accuracy("marginalized", train, test) >= 0.95
    assert accuracy("marginalized-pairs", train, test) >= 0.95


def test_real_chromosomes(real_data):
    real_data("copenhagen")
    a, b = (seqlvq.load("chromosomes", part=part) for part in "ab")
    assert accuracy("marginalized", a, b) >= 0.85
    assert accuracy("fisher", a, b) >= 0.93
