import pickle

import numpy as np
import pandas as pd
import pytest
from Bio.Align import substitution_matrices
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import seqlvq
from seqlvq import AlignmentLVQ, InputError, LearnedDistance, Settings, Trainer

TRAIN, TEST = seqlvq.load("replacement").split()
X, Y = TRAIN.sequences, TRAIN.labels


@pytest.fixture(scope="module")
def model():
    return AlignmentLVQ().fit(X, Y)


def test_it_offers_every_setting_and_gives_the_trainers_run(model):
    assert set(Settings.names()) - set(model.get_params()) == {"seed"}
    trainer = Trainer(TRAIN)
    assert [trainer.step() for _ in range(10)][-1].costs == model.costs_


@pytest.mark.parametrize(
    "wrap",
    [
        tuple,
        np.array,
        lambda values: pd.Series(values, index=range(500, 600)),
        lambda values: pd.Series(values, dtype="category"),
        lambda values: pd.DataFrame({"column": values}),
    ],
)
def test_any_container_will_do(model, wrap):
    other = AlignmentLVQ().fit(wrap(X), wrap(Y))
    np.testing.assert_array_equal(other.decision_function(wrap(X)), model.decision_function(X))


def test_tokens_equal_characters(model):
    tokens = [[symbol * 2 for symbol in sequence] for sequence in X]
    np.testing.assert_array_equal(AlignmentLVQ().fit(tokens, Y).costs_.matrix, model.costs_.matrix)


def test_search_pipeline_and_pickle():
    upper = FunctionTransformer(np.char.upper)
    grid = {"alignmentlvq__rule": ["fixed", "gradient"]}
    search = GridSearchCV(make_pipeline(upper, AlignmentLVQ(epochs=5)), grid, cv=2)
    search = pickle.loads(pickle.dumps(search.fit([x.lower() for x in X], Y)))
    assert search.best_params_ == {"alignmentlvq__rule": "gradient"}
    assert search.score(TEST.sequences, TEST.labels) > 0.95
    assert cross_val_score(AlignmentLVQ(epochs=5), X, Y, cv=2, scoring="roc_auc").min() > 0.95


def test_the_learned_distance_serves_other_estimators():
    def score(rule):
        neighbours = KNeighborsClassifier(1, metric="precomputed")
        pipeline = make_pipeline(LearnedDistance(AlignmentLVQ(rule, landmarks=40)), neighbours)
        return pipeline.fit(X, Y).score(TEST.sequences, TEST.labels)

    assert score("gradient") > 0.95 > score("fixed")


def test_margins_agree_with_predictions(model):
    np.testing.assert_array_equal(
        model.classes_[(model.decision_function(X) > 0).astype(int)], model.predict(X)
    )
    data = seqlvq.load("chromosomes-simulated", classes=[20, 21, 22], per_class=20)
    three = AlignmentLVQ(epochs=1, prototypes_per_class=2).fit(data.sequences, data.labels)
    margins = three.decision_function(data.sequences)
    assert ((margins > 0).sum(axis=1) == 1).all()
    np.testing.assert_array_equal(three.classes_[margins.argmax(1)], three.predict(data.sequences))
    for label, exemplars in three.exemplars_:
        assert {data.labels[data.sequences.index(one)] for one in exemplars} == {label}


def test_all_unseen_symbols_are_the_same_typical_one(model):
    margins = model.decision_function(["AAAAAACCCCCx", "AAAAAACCCCC€"])
    assert margins[0] == pytest.approx(margins[1])
    assert model.predict(["AAAAAACCCCCx"]) == model.predict(["AAAAAACCCCCC"])
    assert model.predict([]).shape == (0,)


def test_class_weights_as_a_dict_are_sample_weights():
    heavy = TRAIN.classes[0]
    by_class = AlignmentLVQ(epochs=2, class_weight={heavy: 5}).fit(X, Y)
    by_sample = AlignmentLVQ(epochs=2).fit(X, Y, np.where(heavy == Y, 5, 1))
    assert by_class.costs_ == by_sample.costs_ != AlignmentLVQ(epochs=2).fit(X, Y).costs_


def test_saving_keeps_predictions_and_parameters(tmp_path):
    model = AlignmentLVQ(epochs=2, per_class_costs=True, class_weight="balanced").fit(X, Y)
    model.save(tmp_path / "m.seqlvq")
    loaded = seqlvq.load_model(tmp_path / "m.seqlvq")
    assert loaded.get_params() == model.get_params()
    assert loaded.class_costs_ == model.class_costs_
    np.testing.assert_array_equal(loaded.decision_function(X), model.decision_function(X))


def test_errors(model):
    with pytest.raises(NotFittedError):
        clone(model).predict(X)
    with pytest.raises(InputError, match="100 sequences but 99 labels"):
        AlignmentLVQ().fit(X, Y[1:])
    with pytest.raises(InputError, match="epochs"):
        AlignmentLVQ(epochs=-1).fit(X, Y)
    with pytest.raises(InputError, match="rule"):
        AlignmentLVQ("magic").fit(X, Y)


def test_a_weight_of_0_removes_the_row():
    extra, labels = ["ZZZZ", X[0], "AB"], [1, 2, 3]
    weights = [0] * 3 + [1] * len(X)
    weighted = AlignmentLVQ(epochs=2).fit(extra + X, [*labels, *Y], sample_weight=weights)
    plain = AlignmentLVQ(epochs=2).fit(X, Y)
    assert weighted.costs_ == plain.costs_
    np.testing.assert_array_equal(weighted.decision_function(X), plain.decision_function(X))


def test_the_learned_distance_works_with_set_output():
    learned = LearnedDistance(AlignmentLVQ(epochs=1))
    expected = learned.fit_transform(X, Y)
    frame = learned.set_output(transform="pandas").transform(pd.Series(X[:2], index=["p", "q"]))
    assert frame.index.tolist() == ["p", "q"] and frame.columns.is_unique
    np.testing.assert_array_equal(frame, expected[:2])


@pytest.mark.parametrize(
    "matrix", ["BLOSUM62", substitution_matrices.load("BLOSUM62")], ids=["name", "object"]
)
def test_costs_start_from_a_substitution_matrix(matrix):
    model = clone(AlignmentLVQ(epochs=0, start_costs=matrix)).fit(X, Y)
    a, c = map(model.costs_.alphabet.index, "AC")
    assert model.costs_.matrix[a, c] == (4 + 9) / 2 - 0
    with pytest.raises(InputError, match="case matters"):
        model.fit([sequence.lower() for sequence in X], Y)
    with pytest.raises(InputError, match="start_costs must be .*PAM250"):
        model.set_params(start_costs="BLOSUM63").fit(X, Y)
