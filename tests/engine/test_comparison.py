import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import seqlvq
from oracles import random_sequences
from seqlvq import Dataset, InputError, Settings, compare, evaluate, limits
from seqlvq.kernels import CountKernel
from seqlvq.selection import baselines

QUICK = {"epochs": 0, "folds": 2, "repeats": 1}


@pytest.fixture(scope="module")
def data():
    return seqlvq.load("gap", per_class=30).take(slice(12, None))


def names(found):
    return [one.name for one in found.learners]


def test_every_learner_is_scored_on_the_same_folds(data):
    settings = Settings(start="half", class_weight="balanced", seed=4)
    found = compare(data, settings, epochs=1, folds=2, repeats=2)
    folds, scores = data.folds(2, 4) + data.folds(2, 5), found.evaluations
    for name, changes in {
        "current settings": {},
        "fixed costs": {"rule": "fixed", "start": "balanced"},
        "fixed costs from the starting matrix": {"rule": "fixed"},
        "blend": {"blend": True},
    }.items():
        expected = evaluate(folds, settings.replace(**changes), 1)
        np.testing.assert_array_equal(scores[name].accuracy, expected.accuracy)

    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 5), lowercase=False)
    svm = make_pipeline(grams, LinearSVC(class_weight="balanced", dual=False))
    hits = [svm.fit(a.sequences, a.labels).score(b.sequences, b.labels) for a, b in folds]
    assert scores["n-gram SVM"].last("accuracy").tolist() == hits

    current, majority = found.learners[0], found.learners[-1]
    assert (found.measure, majority.score) == ("balanced_accuracy", 0.5)
    assert current.score == current.evaluation.balanced_accuracy[:, -1].mean()
    assert majority.gain.mean == pytest.approx(current.score - 0.5)


def test_the_best_hit_on_proteins_is_biopythons_with_blosum62(monkeypatch):
    monkeypatch.setattr(baselines, "_BLOCK_PAIRS", 100)
    rng = np.random.default_rng(0)
    data = Dataset(random_sequences(rng, "ACDEFGHIKLMNPQRSTVWY", 60, 150, 30), np.arange(60) % 10)
    aligner = PairwiseAligner(mode="local", open_gap_score=-11, extend_gap_score=-1)
    aligner.substitution_matrix = substitution_matrices.load("BLOSUM62")
    train, test = data.split()
    hits = np.argmax([[aligner.score(x, y) for y in train.sequences] for x in test.sequences], 1)
    assert baselines.best_hit(train, test).predicted.tolist() == train.labels[hits].tolist()
    assert "Smith-Waterman uses BLOSUM62" in str(compare(data, **QUICK))


def test_the_best_hit_finds_a_motif_in_dna():
    assert baselines.best_hit(*seqlvq.load("motif", per_class=30).split()).accuracy > 0.7


def test_the_svm_counts_tokens_and_not_their_letters():
    data = Dataset([["ab", "c"], ["a", "bc"]] * 3, [0, 1] * 3)
    assert baselines.gram_svm(data, data, balanced=False).accuracy == 1


@pytest.mark.parametrize(
    ("settings", "kernel", "rivals"),
    [
        ({}, None, ["fixed costs", "blend"]),
        ({"rule": "fixed", "cost_rate": 0.9}, None, ["blend"]),
        ({"blend": True}, None, ["fixed costs", "alignment alone"]),
        ({"start_costs": "BLOSUM62"}, None, ["fixed costs", "fixed costs from BLOSUM62", "blend"]),
        ({}, CountKernel(), ["fixed costs", "alignment alone", "blend"]),
    ],
)
def test_learners_that_coincide_appear_once(data, settings, kernel, rivals):
    found = compare(data, Settings(**settings), kernel=kernel, **QUICK)
    others = "Smith-Waterman best hit", "n-gram SVM", "majority class"
    assert names(found) == ["current settings", *rivals, *others]
    fixed = [one.settings for one in found.learners if one.name.startswith("fixed costs")]
    assert not any(one.blend for one in fixed)


def test_a_real_gain_is_found_and_printed():
    found = compare(seqlvq.load("gap", per_class=100), repeats=2)
    assert found.learners[1].standing == "worse"
    gain, _, _ = found.verdict.partition(", but no clear gain")
    assert "a clear gain over" in gain and "fixed costs" in gain
    for text in (str(found), repr(found), found._repr_html_()):
        assert found.verdict in text and "(simulated data)" in text
        assert str(found.learners[1].gain) in text


def test_beating_a_learner_that_is_below_the_majority_class_is_no_gain(monkeypatch):
    def always_wrong(train, test, balanced):
        return seqlvq.Scores.of(1 - test.label_codes(), test, train)

    monkeypatch.setattr(baselines, "gram_svm", always_wrong)
    data = seqlvq.load("gap", per_class=50)
    shuffled = Dataset(data.sequences, np.random.default_rng(0).permutation(data.labels))
    found = compare(shuffled, epochs=0, repeats=1)
    assert found.learners[-2].gain.low > 0
    assert not any(one.standing for one in found.learners)
    assert found.verdict.endswith(
        "no clear gain over the majority class, nor does any other learner."
    )


def test_a_rival_past_its_limit_is_left_out_with_a_note(data, monkeypatch):
    monkeypatch.setattr(baselines, "_GRAM_BYTES", limits.memory())
    found = compare(data, **QUICK)
    assert "n-gram SVM" not in names(found)
    assert "Left out the n-gram SVM: This needs about" in str(found)


def test_folds_that_share_sequences_are_noted():
    with pytest.warns(seqlvq.io.DataNote):
        found = compare(Dataset(["AAAA", "BBBB"] * 10, [0, 1] * 10), **QUICK)
    assert "recalling" in str(found)


def test_progress_and_cancel(data):
    cancel, calls = threading.Event(), []
    compare(data, progress=lambda *call: calls.append(call), **QUICK)
    assert calls == [(done, 12) for done in range(1, 13)]
    with pytest.raises(CancelledError):
        compare(data, cancel=cancel, progress=lambda *_: cancel.set(), **QUICK)


@pytest.mark.parametrize(
    ("labels", "options", "cause"),
    [
        (None, {}, "no labels"),
        ([0, 0, 0, 1], {"folds": 2}, "two classes that have two"),
        ([0, 0, 1, 1], {}, "5 folds need 5"),
        ([0, 0, 1, 1], {"repeats": 0}, "repeats must be"),
        ([0, 0, 1, 1], {"folds": 2, "epochs": -1}, "epochs must be"),
    ],
)
def test_bad_input_is_named(labels, options, cause):
    with pytest.raises(InputError, match=cause):
        compare(Dataset(["AB", "BA", "AA", "BB"], labels), **options)
