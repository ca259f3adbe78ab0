"""A run on a kernel is kernel GLVQ, has no costs, and can do all that other runs can."""

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

import seqlvq
from seqlvq import InputError, Run, Settings, Trainer
from seqlvq.kernels import HMM, KERNELS, CountKernel, FisherKernel, KernelOptions, recognise

TRAIN, TEST = seqlvq.load("coding", per_class=12).split()


def test_without_locality_distances_are_those_of_the_feature_space():
    train, test = seqlvq.load("gap", per_class=20).split()
    trainer = Trainer(train, None, Settings(locality=0), kernel=CountKernel(scale=1))
    model = trainer.step().model

    def features(data):
        return np.array([[s.count(letter) / len(s) for letter in "ABCD"] for s in data.sequences])

    prototypes = model.coefficients.T @ features(train)
    expected = ((features(test)[:, None] - prototypes) ** 2).sum(axis=2)
    np.testing.assert_allclose(model.prototype_distances(test.sequences), expected, atol=1e-5)


def test_hidden_context_is_found():
    train, test = seqlvq.load("coding").split()
    trainer = Trainer(train, test, kernel=KERNELS["marginalized"].make())
    assert trainer.step().test.accuracy > 0.95


def test_there_are_no_pretend_costs():
    run = Run(TRAIN, TEST, kernel=CountKernel(3))
    last = run.step()
    assert last.settings.rule == run.history.start_settings.rule == "fixed"
    for action in (
        lambda: last.costs,
        lambda: run.edit_cost("A", "C", 1),
        lambda: run.change(cost_rate=0.1),
        lambda: seqlvq.explain_update(last, 0),
    ):
        with pytest.raises(InputError, match="no costs"):
            action()
    assert not run.history.changes and run.change(prototype_rate=0.5).epoch == 1
    assert seqlvq.explain(last.model, TEST.sequences[0]).right.alignment is None
    with pytest.raises(InputError, match="cost_rate has no effect"):
        seqlvq.sweep(TRAIN, {"cost_rate": [0.1]}, kernel=CountKernel())


@pytest.mark.parametrize("name", KERNELS)
def test_a_saved_run_goes_on_as_if_it_had_never_stopped(name):
    options = {"n_states": 3, "n_samples": 8, "information": "full", "k": 2}
    run = Run(
        TRAIN, TEST, Settings(landmarks=8), kernel=KERNELS[name].make(random_state=None, **options)
    )
    run.step()
    content = seqlvq.run_bytes(run)
    loaded, model = seqlvq.load_run(content), seqlvq.load_model(content)
    expected = run.snapshot.model.margins(TEST.sequences)
    np.testing.assert_array_equal(model.model_.margins(TEST.sequences), expected)
    assert model.costs_ is None
    np.testing.assert_array_equal(run.step().model.coefficients, loaded.step().model.coefficients)
    np.testing.assert_equal(run.curves, loaded.curves)
    heeded = {key: value for key, value in options.items() if key in KERNELS[name].options}
    assert recognise(loaded.snapshot.model.kernel) == (name, KernelOptions(**heeded))


def test_each_fold_fits_its_own_kernel_and_hmm(monkeypatch):
    fitted = FisherKernel(hmm=HMM(2).start(TRAIN.sequences).step()).fit(TRAIN.sequences)
    folds, seen, start = TRAIN.folds(3), [], HMM.start
    monkeypatch.setattr(HMM, "start", lambda hmm, xs: seen.append(xs) or start(hmm, xs))
    found = seqlvq.evaluate(folds, epochs=1, kernel=fitted, n_jobs=1)
    assert seen == [train.sequences for train, _ in folds]
    for (train, test), score in zip(folds, found.accuracy[:, -1], strict=True):
        kernel = FisherKernel(hmm=HMM(2, n_iter=1)).fit(train.sequences)
        assert Trainer(train, test, kernel=kernel).step().test.accuracy == score


def test_full_trust_follows_the_size_of_a_fold():
    kernel = KERNELS["mi-markov"].make(trust=len(TRAIN))
    assert len(seqlvq.sweep(TRAIN, {"locality": [0, 2]}, epochs=1, seeds=1, kernel=kernel)) == 2
    model = seqlvq.AlignmentLVQ(epochs=1, kernel=kernel)
    assert (
        cross_val_score(model, TRAIN.sequences, TRAIN.labels, cv=2, error_score="raise").mean()
        > 0.5
    )
