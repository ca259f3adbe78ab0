"""Opening and extension costs, and normalised distances."""

import pickle

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from oracles import brute_force_distance, gap_total, normalised, random_costs, random_sequences
from seqlvq import Costs, InputError, align, pairwise_distances, read_costs, soft_align
from seqlvq.alignment import gradient, pairwise

PROTEIN = "ACDEFGHIKLMNPQRSTVWY"
PENALTIES = st.sampled_from([(1, 0.25), (0.5, 0), (0, 0.5)])


def affine_costs(rng, grid=None, penalties=(1, 0.25), symmetric=False):
    return Costs("ABC", random_costs(rng, "ABC", grid, symmetric).matrix, *penalties)


def blast_costs():
    return Costs(PROTEIN, read_costs("BLOSUM62", PROTEIN, gap_penalty=0).matrix, 10, 1)


def one_by_one(xs, ys, costs):
    return np.array([[align(x, y, costs).distance for y in ys] for x in xs])


def summed(xs, ys, weights, costs, **options):
    codes = (costs.alphabet.encode(sequences) for sequences in (xs, ys))
    return gradient.weighted_gradient(*codes, np.float32(weights), costs.coded, **options)


@given(st.integers(0, 2**32), st.sampled_from([None, 1, 1 / 64, 2**-16]), PENALTIES)
def test_both_recursions_equal_brute_force(seed, grid, penalties):
    rng = np.random.default_rng(seed)
    costs = affine_costs(rng, grid, penalties)
    xs, ys = random_sequences(rng, "ABC", 2, 5), random_sequences(rng, "ABC", 3, 4)
    expected = [[brute_force_distance(x, y, costs) for y in ys] for x in xs]
    np.testing.assert_allclose(pairwise_distances(xs, ys, costs), expected, atol=1e-12)
    np.testing.assert_allclose(one_by_one(xs, ys, costs), expected, atol=1e-12)


@given(st.integers(0, 2**32), st.sampled_from([None, 1]), PENALTIES)
def test_an_alignment_spells_its_sequences_and_adds_up_to_its_distance(seed, grid, penalties):
    rng = np.random.default_rng(seed)
    pair = random_sequences(rng, "ABC", 2, 30)
    found = align(*pair, affine_costs(rng, grid, penalties))
    for columns in found.columns, found.shown():
        assert ["".join(column[side] or "" for column in columns) for side in (0, 1)] == pair
    for costs in found.column_costs, [column.cost for column in found.shown(most_flank=1)]:
        assert sum(costs) == pytest.approx(found.distance)
    flanks = found.columns[: found.aligned.start] + found.columns[found.aligned.stop :]
    assert all(None in column for column in flanks)


def test_the_flanks_stand_apart():
    costs = Costs("ACGT", Costs.unit("ACGT", gap=0.25).matrix, 0.25, 0.125)
    found = align("TTTTGATTACAGG", "CCGATACACC", costs)
    assert found.columns[found.aligned][:2] == [("G", "G"), ("A", "A")]
    assert (found.flank_cost, found.distance) == (10 * 0.25, 11 * 0.25 + 0.25 + 0.125)
    assert repr(found).splitlines()[:2] == ["TTTTGATTACAGG", "....|| ||||.."]


@pytest.mark.parametrize("large", [False, True])
def test_it_is_biopythons_smith_waterman(large, monkeypatch):
    """A large job tries narrow lanes first, which the related sequences overflow."""
    monkeypatch.setattr(pairwise, "_LARGE_CELLS", 0 if large else np.inf)
    rng, costs = np.random.default_rng(0), blast_costs()
    xs = random_sequences(rng, PROTEIN, 70, 300, shortest=1)
    xs += [xs[k][:60] + "WW" + xs[k][70:] for k in range(8)]
    aligner = PairwiseAligner(mode="local", open_gap_score=-11, extend_gap_score=-1)
    aligner.substitution_matrix = substitution_matrices.load("BLOSUM62")
    scores = np.array([[aligner.score(x, y) for y in xs] for x in xs])
    assert np.tril(scores, -1).max() > 255 > np.median(scores)
    totals = np.array([gap_total(x, costs) for x in xs])
    expected = totals[:, None] + totals - scores
    np.testing.assert_array_equal(pairwise_distances(xs, costs=costs), expected)
    np.testing.assert_array_equal(pairwise_distances(xs[:9], xs, costs, n_jobs=1), expected[:9])
    np.testing.assert_array_equal(pairwise_distances([*xs, ""], costs=costs)[-1, :-1], totals)
    selves = np.sqrt(scores.diagonal())
    found = pairwise_distances(xs, costs=costs, normalise=True)
    np.testing.assert_allclose(found, 1 - scores / selves / selves[:, None], atol=1e-12)


@pytest.mark.parametrize("length", [127, 128, 32767, 32768])
def test_scores_at_the_edge_of_each_lane_type(length):
    xs = ["A" * length, "A" * (length - 1) + "B"] * max(1, 20000 // length)
    costs = Costs("AB", Costs.unit("AB").matrix, 1, 1)
    assert pairwise_distances(xs[:1] if length > 1000 else xs, xs, costs)[0, :2].tolist() == [0, 1]


def test_small_distances_between_long_sequences_keep_their_digits():
    costs = Costs("AB", [[0, 1e-9, 1000.1], [1e-9, 0, 999.7], [1000.1, 999.7, 0]], 3.3, 0.1)
    found = pairwise_distances(["AB" * 300, "AB" * 299 + "AA"], costs=costs)
    np.testing.assert_array_equal(found, [[0, 1e-9], [1e-9, 0]])


@pytest.mark.parametrize("normalise", [False, True])
def test_the_gradient_gives_the_finite_differences(normalise):
    rng = np.random.default_rng(1)
    costs = Costs("ABC", random_costs(rng, "ABC").matrix + 0.01, 0.31, 0.07)
    xs, ys = random_sequences(rng, "ABC", 3, 14), random_sequences(rng, "ABC", 40, 14)
    weights = rng.normal(size=(3, 40))

    def table(values):
        return pairwise_distances(xs, ys, costs.with_values(values), normalise=normalise)

    nudges = 1e-7 * np.eye(len(costs.values))
    nudges[costs.matrix.size - 1] = 0  # the corner is no cost
    rises = [table(costs.values + nudge) - table(costs.values - nudge) for nudge in nudges]
    expected = [np.sum(weights * rise) / 2e-7 for rise in rises]
    found = summed(xs, ys, weights, costs, normalised=table(costs.values) if normalise else None)
    assert abs(found.opening) > 0.01 and abs(found.extension) > 0.01
    np.testing.assert_allclose(found.values, expected, atol=1e-3)


@pytest.mark.parametrize("grid", [1, 1 / 64, None])
def test_paths_are_best_paths_and_the_same_across_tiles(grid, monkeypatch):
    rng = np.random.default_rng(3)
    costs = affine_costs(rng, grid, (2, 1 / 64), symmetric=True)
    xs = random_sequences(rng, "ABC", 3, 300, shortest=100)
    ys = random_sequences(rng, "ABC", 34, 400) + [xs[0][:50] + "C" * 120 + xs[0][50:]]
    weights = rng.uniform(size=(3, 35))
    whole = summed(xs, ys, weights, costs).values
    total = np.sum(weights * one_by_one(xs, ys, costs))
    assert whole @ costs.values == pytest.approx(total, rel=1e-5)
    np.testing.assert_array_equal(whole, summed(xs, ys, weights, costs, n_jobs=1).values)
    monkeypatch.setattr(gradient, "WHOLE_TABLE_BYTES", 0)
    np.testing.assert_allclose(summed(xs, ys, weights, costs).values, whole, rtol=1e-9, atol=1e-9)


@given(st.integers(0, 2**32), st.sampled_from([(0, 0), (1, 0.25)]))
def test_normalised_distances_follow_their_formula(seed, penalties):
    rng = np.random.default_rng(seed)
    costs = affine_costs(rng, None, penalties, symmetric=True)
    xs = random_sequences(rng, "ABC", 5, 12, shortest=1)
    expected = [[normalised(align(x, y, costs).distance, x, y, costs) for y in xs] for x in xs]
    found = pairwise_distances(xs, costs=costs, normalise=True)
    np.testing.assert_allclose(found, expected, atol=1e-12)
    assert not found.diagonal().any()
    assert align(*xs[:2], costs).normalised_distance == pytest.approx(found[0, 1], abs=1e-12)


def test_an_empty_sequence_has_nothing_in_common_with_any_other():
    found = pairwise_distances(["", "", "AB"], normalise=True)
    assert found.tolist() == [[0, 0, 1], [0, 0, 1], [1, 1, 0]]


def test_the_two_costs_travel_with_the_matrix():
    costs = Costs("AB", Costs.unit("AB").matrix, 2, 0.5)
    for copy in costs.over("BAC"), costs.with_cost(0, 1, 3), pickle.loads(pickle.dumps(costs)):
        assert (copy.opening, copy.extension) == (2, 0.5)
    assert costs == Costs(**costs.as_keywords()) != Costs.unit("AB")
    assert str(costs).endswith("opening 2, extension 0.5")
    assert [costs.with_cost(0, 1, cost).bypassed.any() for cost in (7, 7.5)] == [False, True]


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, "1", None])
def test_a_bad_opening_is_named(bad):
    with pytest.raises(InputError, match="opening must be finite"):
        Costs("A", [[0, 1], [1, 0]], opening=bad)


def test_soft_alignment_says_that_it_is_global():
    with pytest.raises(InputError, match="Soft alignment is global"):
        soft_align("AC", "AD", blast_costs(), beta=2)
    with pytest.raises(InputError, match="Soft alignment is global"):
        pairwise_distances(["AC"], costs=blast_costs(), beta=2)
