"""Default kernels under a default SVM."""

from collections import Counter
from statistics import fmean

from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import seqlvq
from seqlvq.kernels import KERNELS


def accuracy(key, train, test):
    model = make_pipeline(KERNELS[key].make(), SVC(kernel="precomputed"))
    return model.fit(train.sequences, train.labels).score(test.sequences, test.labels)


def test_hidden_context_succeeds_where_counting_fails():
    sets = [seqlvq.load("coding", seed=seed) for seed in range(5)]
    for data in sets:
        assert data.simulated
        assert all(Counter(x) == dict.fromkeys("ACGT", 30) for x in data.sequences)
    splits = [data.split(seed=seed) for seed, data in enumerate(sets)]
    assert {accuracy("count", *split) for split in splits} == {0.5}
    for key in ("marginalized", "marginalized-pairs"):
        assert fmean(accuracy(key, *split) for split in splits) >= 0.95


def test_real_chromosomes(real_data):
    real_data("copenhagen")
    a, b = (seqlvq.load("chromosomes", part=part) for part in "ab")
    assert accuracy("marginalized", a, b) >= 0.85
    assert accuracy("fisher", a, b) >= 0.93
