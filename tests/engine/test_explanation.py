import numpy as np
import pytest

import seqlvq
from gradients import cost_gradient
from oracles import random_costs
from seqlvq import Costs, Settings, Trainer, explain, explain_training, explain_update

TRAIN, TEST = seqlvq.load("replacement").split()


def test_an_explanation_agrees_with_the_model():
    model = Trainer(TRAIN, None, Settings(prototypes_per_class=2)).step().model
    sequence = TEST.sequences[0] + "?"
    margins = model.margins([sequence])[0]
    for label, margin in zip(model.classes, margins, strict=True):
        found = explain(model, sequence, label)
        assert found.right.label == label != found.wrong.label
        assert found.mu == pytest.approx(-margin)
        assert found.predicted == model.predict([sequence])[0]
        assert "".join(b or "" for _, b in found.right.alignment.columns) == found.right.exemplar
    assert explain(model, sequence).mu < 0


def test_the_hebbian_push_is_the_step_that_the_sample_takes():
    only_one = np.eye(len(TRAIN))[7]
    trainer = Trainer(TRAIN, None, Settings.paper(hebbian_every=1), sample_weight=only_one)
    before = trainer.snapshot
    push = explain_update(before, 7).push
    assert push.any()
    np.testing.assert_allclose(trainer.step().costs.matrix - before.costs.matrix, push, atol=1e-7)


@pytest.mark.parametrize("alignment", ["global", "affine"])
def test_the_samples_pushes_add_up_to_the_gradient(alignment):
    data = TRAIN.take(np.arange(0, 100, 4))
    # No two paths tie under these costs, so one sample's pairs go the way that they go for all.
    start = Costs(
        "ABCD", random_costs(np.random.default_rng(0), "ABCD", None, True).matrix, 0.3, 0.1
    )
    trainer = Trainer(data, None, Settings(sharpness=3, alignment=alignment, start_costs=start))
    found = cost_gradient(trainer.snapshot)[0]
    gradient, affine = found[:25].reshape(5, 5) * (1 - np.eye(5)), found[25:]
    updates = [explain_update(trainer.snapshot, row) for row in range(len(data))]
    pushes, affine_pushes = sum(u.push for u in updates), sum(u.affine_push for u in updates)
    np.testing.assert_allclose(affine_pushes, -affine, atol=0.01 * abs(gradient).max())
    assert affine.all() == (alignment == "affine")
    np.testing.assert_allclose(pushes, -gradient - gradient.T, atol=0.01 * abs(gradient).max())


@pytest.mark.parametrize("values", [{}, {"locality": 0, "prototypes_per_class": 2}])
def test_the_landmarks_shares_add_up_to_the_verdict(values):
    last = Trainer(TRAIN, None, Settings(**values)).step()
    for found in explain(last.model, TEST.sequences[0]), explain_training(last, 3):
        difference = found.right.distance - found.wrong.distance
        assert found.shares.sum() == pytest.approx(difference, abs=1e-4)
        weights = [abs(one.share) for one in found.heaviest]
        assert len(weights) == 8 and weights == sorted(weights, reverse=True)
        for one in found.heaviest:
            assert one.share == found.shares[one.landmark]
            assert one.sequence == last.model.landmarks.sequences[one.landmark]
    assert TRAIN.sequences[3] not in [one.sequence for one in found.heaviest]


def test_a_training_sample_has_one_verdict_everywhere():
    last = Trainer(TRAIN, None, Settings(rule="fixed", start="half")).step()
    scored = TRAIN.classes[last.train.predicted].tolist()
    assert scored != last.model.predict(TRAIN.sequences).tolist()
    rows = range(len(TRAIN))
    assert [explain_training(last, row).predicted for row in rows] == scored
    assert [explain_update(last, row).explanation.predicted for row in rows] == scored
