import numpy as np
import pytest

import seqlvq
from gradients import full_gradient
from seqlvq import Settings, Trainer, explain, explain_update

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


def test_the_samples_pushes_add_up_to_the_gradient():
    data = TRAIN.take(np.arange(0, 100, 4))
    trainer = Trainer(data, None, Settings(sharpness=3))
    rng = np.random.default_rng(0)
    gradients = [full_gradient(trainer.snapshot, rng) for _ in range(20)]
    gradient = np.mean(gradients, axis=(0, 1)) * (1 - np.eye(5))
    pushes = sum(explain_update(trainer.snapshot, row).push for row in range(len(data)))
    np.testing.assert_allclose(pushes, -gradient - gradient.T, atol=0.2 * abs(gradient).max())
