"""What every kernel promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

import seqlvq
from seqlvq.kernels import (
    HMM,
    KERNELS,
    CountKernel,
    FisherKernel,
    MarginalizedCountKernel,
    reporting,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

KINDS = {key: kind.make(n_samples=16) for key, kind in KERNELS.items()} | {
    "3-mers": CountKernel(3),
    "fisher-full": FisherKernel("full"),
    "fisher-identity": FisherKernel("identity"),
    "anchored": FisherKernel(hmm=HMM(topology="anchored")),
    "mi-exact": KERNELS["mi-hmm"].make(n_samples=4, sampler="exact"),
}
every_kernel = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
named_kernels = pytest.mark.parametrize("kind", [KINDS[key] for key in KERNELS], ids=KERNELS)


@every_kernel
@settings(max_examples=12)
@given(
    st.lists(st.text("AB", max_size=8), min_size=1, max_size=6).filter(any),
    st.lists(st.text("ABé😀", max_size=30), max_size=6),
)
def test_matrices_are_positive_semi_definite_and_induce_the_distances(kind, train, new):
    kernel = clone(kind).fit(train)
    matrix = kernel.matrix(new + train)
    slack = 1e-9 * (1 + np.abs(matrix).max())
    assert_array_equal(matrix, matrix.T)
    assert np.linalg.eigvalsh(matrix).min() > -slack
    rows, columns = slice(len(new)), slice(len(new), None)
    assert_allclose(kernel.transform(new), matrix[rows, columns], atol=slack)
    squares = matrix.diagonal()[:, None] + matrix.diagonal() - 2 * matrix
    assert_allclose(kernel.distances(new + train) ** 2, squares, atol=slack)
    assert_allclose(kernel.distances(new, train) ** 2, squares[rows, columns], atol=slack)


@named_kernels
def test_containers_tokens_and_pickles_give_the_same_matrix(kind, train):
    new = ["ABC", "", "CCAD"]
    kernel = clone(kind).fit(train)
    expected = kernel.transform(new)
    assert_array_equal(pickle.loads(pickle.dumps(kernel)).transform(new), expected)

    def tokens(xs):
        return [[symbol + "x" for symbol in x] for x in xs]

    for form in (np.array, pd.Series, pd.DataFrame, tokens):
        assert_array_equal(clone(kind).fit(form(train), range(7)).transform(form(new)), expected)
    with pytest.raises(NotFittedError):
        clone(kernel).transform(new)


@named_kernels
def test_threads_do_not_change_the_result(kind, strings):
    xs = strings(300, 60, 140)  # several parts for EM and several blocks for the matrix
    one, two = (clone(kind).set_params(n_jobs=n).fit_transform(xs) for n in (1, 2))
    assert_array_equal(one, two)


@named_kernels
def test_unlabelled_sequences_join_the_fit_but_not_the_columns(kind, train):
    extra = ["ABDD", "DDC"]
    found = clone(kind).fit(train, unlabelled=extra)
    joined = clone(kind).fit(train + extra)
    expected = joined.matrix(extra, train) / joined.scale_
    assert_allclose(found.transform(extra) / found.scale_, expected, atol=1e-12)


@named_kernels
def test_long_sequences_and_large_alphabets_are_finite(kind, strings):
    letters = "".join(map(chr, range(0x4E00, 0x4E00 + 1900)))
    for xs in (strings(2, 20_000, 20_000), strings(40, 50, 90, letters)):
        distances = clone(kind).fit(xs).distances(xs, [*xs, ""])
        assert np.isfinite(distances).all()
        assert distances[0, 0] < distances[0, 1] / 100


def test_jobs_too_large_for_memory_are_refused(strings):
    with pytest.raises(seqlvq.InputError, match="pairs of sequences"):
        CountKernel().fit(["A"]).matrix(["A"] * 50_000)
    xs = strings(200, 90, 90, "".join(map(chr, range(0x4E00, 0x4E00 + 1900))))
    hmm = HMM(256, "ergodic", n_iter=0).fit([*xs[:20], "".join(set("".join(xs)))])
    for kernel in (FisherKernel(hmm=hmm), MarginalizedCountKernel(2, hmm=hmm)):
        with pytest.raises(seqlvq.InputError, match="values to hold at once"):
            kernel.fit(xs)


def test_a_fitted_hmm_is_used_as_it_is_even_by_a_clone(hmm, train):
    kernel = FisherKernel(hmm=hmm)
    history, matrix = hmm.history_, kernel.fit(["AAA", "CC"]).transform(train)
    assert kernel.hmm_.history_ == clone(kernel).fit(["CC"]).hmm_.history_ == history
    hmm.step()
    assert_array_equal(kernel.transform(train), matrix)
    assert kernel.fit(train).hmm_.n_iter_ == 3
    assert kernel.set_params(hmm__n_states=5).fit(train).hmm_.n_states_ == 5
    assert hmm.n_states == 3


def test_grid_search_reaches_into_the_hmm():
    data = seqlvq.load("coding")
    steps = [("kernel", MarginalizedCountKernel()), ("svm", SVC(kernel="precomputed"))]
    search = GridSearchCV(Pipeline(steps), {"kernel__hmm__n_states": [1, 6]}, cv=2)
    search.fit(data.sequences, data.labels, kernel__unlabelled=["ACGT"])
    one_state, six_states = search.cv_results_["mean_test_score"]
    assert one_state <= 0.6 < 0.95 <= six_states


def test_automatic_scale_is_one_factor_and_leaves_equal_sequences_alone(train):
    scaled, plain = CountKernel().fit_transform(train), CountKernel(scale=1).fit_transform(train)
    assert_allclose(scaled, plain * 8 / (plain.diagonal().mean() - plain.mean()))
    assert CountKernel().fit(["ABC", "CAB", "BBAACC"]).scale_ == 1
    assert not CountKernel().fit(["", ""]).distances(["", ""]).any()


@named_kernels
def test_work_is_reported_and_a_cancelled_fit_changes_nothing(kind, train, strings):
    kernel, calls = clone(kind).fit(train), []
    with reporting(lambda stage, share: calls.append(share)):
        clone(kind).fit_transform(strings(300, 3, 9))
    assert all(0 <= share <= 1 for share in calls)
    before, other = kernel.transform(train), strings(40, 3, 9)
    with reporting(lambda *_: calls.append(None)):
        calls.clear()
        clone(kind).fit(other)
    for last in {0, len(calls) - 1} if calls else ():  # counting is too quick to report
        left = iter(range(last, -1, -1))
        with pytest.raises(ZeroDivisionError), reporting(lambda *_, left=left: 1 / next(left)):
            kernel.fit(other)
        assert_array_equal(kernel.transform(train), before)
    assert calls or not hasattr(kernel, "hmm_")
    with pytest.raises(seqlvq.InputError):
        kernel.fit(["XY"], unlabelled=[None])
    assert_array_equal(kernel.transform(train), before)


@pytest.mark.parametrize(
    ("key", "name", "value"),
    [
        ("count", "k", 0),
        ("count", "scale", "big"),
        ("marginalized", "order", 3),
        ("marginalized", "hmm", 8),
        ("fisher", "information", "some"),
        ("fisher", "ridge", 0),
        ("mi-markov", "trust", float("nan")),
        ("mi-markov", "prior", float("inf")),
        ("mi-hmm", "sampler", "gibbs"),
        ("mi-hmm", "random_state", -1),
    ],
)
def test_bad_settings_are_named(key, name, value, train):
    with pytest.raises(seqlvq.InputError, match=name):
        KERNELS[key].make().set_params(**{name: value}).fit(train)


def test_the_table_passes_each_kernel_its_own_settings():
    assert KERNELS["marginalized"].make(order=2, k=4).order == 1
    assert KERNELS["count"].make(order=2, k=4).k == 4
    with pytest.raises(seqlvq.InputError, match="trsut"):
        KERNELS["mi-markov"].make(trsut=1)
