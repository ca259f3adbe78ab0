import copy

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from numpy.testing import assert_allclose, assert_array_equal

import seqlvq
from seqlvq.kernels import HMM, probabilities, reporting

TOPOLOGIES = ["ergodic", "left-right", "anchored"]


def peer_of(hmm, **options):
    peer = CategoricalHMM(hmm.n_states_, init_params="", tol=-np.inf, **options)
    peer.startprob_, peer.transmat_ = hmm.start_, hmm.transitions_
    peer.emissionprob_ = hmm.emissions_
    return peer


@pytest.fixture(params=["rescaled", "in logs"])
def either_route(request, monkeypatch):
    if request.param == "in logs":
        monkeypatch.setattr(
            probabilities,
            "forward_backward",
            lambda codes, offsets, *_: np.full(len(offsets) - 1, np.nan),
        )


@pytest.mark.parametrize("x", ["CA", "ABCCB", "BBBABC"])
def test_posteriors_equal_the_sum_over_all_paths(hmm, paths, x, either_route):
    states, moves = np.zeros((len(x), 3)), np.zeros((len(x) - 1, 3, 3))
    for path, p in paths.posterior(x).items():
        states[range(len(x)), path] += p
        moves[range(len(x) - 1), path[:-1], path[1:]] += p
    batch = ["ABCABCABC", x, "CC"]  # a longer sequence has used the buffers before
    assert_allclose(hmm.posteriors(batch)[1], states, atol=1e-12)
    assert_allclose(hmm.transition_posteriors(batch)[1], moves, atol=1e-12)
    assert_allclose(hmm.score_samples(batch)[1], paths.score(x))


def test_a_step_sets_each_probability_to_its_expected_share(hmm, paths, train, either_route):
    start, moves, emissions = np.zeros(3), np.zeros((3, 4)), np.zeros((3, 3))
    for x in train:
        for path, p in paths.posterior(x).items():
            start[path[0]] += p
            np.add.at(moves, (list(path), [*path[1:], 3]), p)  # column 3 is the end
            np.add.at(emissions, (list(path), ["ABC".index(symbol) for symbol in x]), p)
    allowed = np.column_stack([hmm.transitions_, hmm.end_]) > 0
    weights = [(start + 0.1) * (hmm.start_ > 0), (moves + 0.1) * allowed, emissions + 0.1]
    hmm.set_params(n_iter=3).fit(train)
    found = [hmm.start_, np.column_stack([hmm.transitions_, hmm.end_]), hmm.emissions_]
    for values, weight in zip(found, weights, strict=True):
        assert_allclose(values, weight / weight.sum(axis=-1, keepdims=True))


@pytest.mark.parametrize("topology", ["ergodic", "left-right"])
@pytest.mark.parametrize("n_states", [1, 5, 8, 16, 19])
def test_em_agrees_with_hmmlearn_from_the_same_start(strings, topology, n_states):
    xs = strings(30, 15, 40)
    hmm = HMM(n_states, topology, pseudocount=1e-30).start(xs)
    data = hmm.encode(xs)
    peer = peer_of(hmm, n_iter=5).fit(data.codes[:, None], data.lengths)
    for _ in range(5):
        hmm.step()
    assert_allclose(hmm.history_[:-1], list(peer.monitor_.history))
    assert_allclose(hmm.start_, peer.startprob_, atol=1e-9)
    assert_allclose(hmm.transitions_, peer.transmat_, atol=1e-9)
    assert_allclose(hmm.emissions_, peer.emissionprob_, atol=1e-9)


@pytest.mark.parametrize("topology", ["ergodic", "left-right"])
@pytest.mark.parametrize("x", ["AB" * 10_000, "B" * 2000 + "A" * 3000], ids=["mixed", "late turn"])
def test_long_sequences_do_not_underflow(topology, x):
    # In the late turn, the best left-to-right path trails by a factor far below 1e-308.
    hmm = HMM(2, topology, n_iter=10).fit(["A" * 20 + "B" * 20] * 5)
    score, posteriors = peer_of(hmm).score_samples(hmm.encode([x]).codes[:, None])
    assert_allclose(hmm.score([x]), score)
    assert_allclose(hmm.posteriors([x])[0], posteriors, atol=1e-7)


@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_surplus_states_leave_valid_probabilities(topology):
    hmm = HMM(40, topology, n_iter=20, tol=0).fit(["AB", "A", "", "BBA"])
    assert hmm.n_iter_ == 20
    assert_allclose(hmm.start_.sum(), 1)
    assert_allclose(hmm.transitions_.sum(axis=1) + hmm.end_, 1)
    assert_allclose(hmm.emissions_.sum(axis=1), 1)
    for x, posterior in zip(
        ["", "B", "AB" * 99], hmm.posteriors(["", "B", "AB" * 99]), strict=True
    ):
        assert posterior.shape == (len(x), 40)
        assert_allclose(posterior.sum(axis=1), 1)


def test_an_unseen_symbol_is_finite_and_favours_no_state(hmm, paths):
    paths.symbols.append("?")
    paths.emissions = np.column_stack([paths.emissions, np.full(3, 1 / 4)])
    assert_allclose(hmm.score_samples(["A?C?"]), paths.score("A?C?"))


def test_left_right_allows_only_short_steps_forward(strings):
    hmm = HMM(7, "left-right", max_skip=1).fit(strings(20, 5, 12))
    steps = np.arange(7) - np.arange(7)[:, None]
    assert_array_equal(hmm.transitions_ > 0, (steps >= 0) & (steps <= 2))


@pytest.mark.parametrize(
    ("name", "topology"),
    [("coding", "ergodic"), ("gap", "ergodic"), ("replacement", "anchored")],
)
def test_the_default_topology_follows_the_data(name, topology):
    hmm = HMM().start(seqlvq.load(name).sequences)
    assert (hmm.topology_, hmm.n_states_) == (topology, 8 if topology == "ergodic" else 12)


def test_fit_is_start_and_steps_and_stops_when_converged(strings):
    xs = strings(20, 5, 12)
    fitted = HMM(3, "ergodic", n_iter=500, tol=1e-3).fit(xs)
    stepped = HMM(3, "ergodic", tol=1e-3).start(xs)
    while not stepped.converged_:
        stepped.step()
    assert stepped.history_ == fitted.history_
    assert 0 < fitted.n_iter_ < 500


def test_neither_a_copy_nor_a_cancelled_step_changes(hmm):
    before, emissions = copy.copy(hmm), hmm.emissions_
    with pytest.raises(ZeroDivisionError), reporting(lambda *_: 1 / 0):
        hmm.step()
    assert hmm.history_ == before.history_
    hmm.step()
    assert_array_equal(before.emissions_, emissions)
    assert (before.n_iter_, hmm.n_iter_) == (2, 3)


@pytest.mark.parametrize(
    "bad",
    [{"n_states": 0}, {"n_states": 10**6}, {"topology": "ring"}, {"pseudocount": 0}, {"tol": -1}],
)
def test_bad_settings_are_named(bad, train):
    with pytest.raises(seqlvq.InputError, match=next(iter(bad))):
        HMM(**bad).fit(train)
