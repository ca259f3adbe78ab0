import numpy as np
import pytest

import seqlvq
from gradients import cost_gradient
from oracles import normalised, plain_distance, random_costs, random_sequences
from seqlvq import Costs, Dataset, Settings, Trainer, align
from seqlvq.lvq.gradient import Budget
from seqlvq.lvq.hebbian import hebbian_rates, hebbian_update


def plain_glvq_cost(data, model, parameters, settings, lifts=0):
    """The whole objective from scratch, in double precision; and the table of dissimilarities."""
    owners = model.landmarks.label_codes() * (len(parameters) > 1)
    costs = [model.costs().with_values(values) for values in parameters]

    def distance(x, y, owner):
        own = costs[owner]
        if settings.beta is None:
            found = align(x, y, own).distance
        else:
            found = plain_distance(x, y, own, settings.beta)
        return normalised(found, x, y, own) if settings.normalise else found

    columns = list(zip(model.landmarks.sequences, owners, strict=True))
    table = np.array([[distance(x, *column) for column in columns] for x in data.sequences])
    if settings.locality:
        first = model.landmark_distances(data.sequences).astype(float)
        for own in (owners == owner for owner in set(owners)):  # each matrix keeps its scale
            table[:, own] *= first[:, own].mean() / table[:, own].mean()
        table = 1 - np.exp(-table / (model.saturation.reach * table.mean() / first.mean()))
    inner = table[[data.sequences.index(y) for y in model.landmarks.sequences]]
    alphas = model.coefficients.astype(float)
    distances = (table + lifts) @ alphas - np.diag(alphas.T @ inner @ alphas) / 2
    rows, labels = np.arange(len(data)), data.label_codes()
    right, wrong = distances[rows, labels], distances[rows, 1 - labels]
    mu = (right - wrong) / (abs(right) + abs(wrong))
    return np.sum(2 / settings.sharpness * np.log((1 + np.exp(settings.sharpness * mu)) / 2)), table


@pytest.mark.parametrize("normalise", [False, True])
@pytest.mark.parametrize(
    "values",
    [
        {},
        {"locality": 0},
        {"per_class_costs": True},
        {"beta": 3.0},
        {"landmarks": 6},
        {"alignment": "affine"},
        {"alignment": "affine", "per_class_costs": True},
    ],
)
def test_the_gradient_matches_finite_differences(values, normalise):
    rng = np.random.default_rng(0)
    sequences = list(dict.fromkeys(random_sequences(rng, "ABC", 14, 5, 2)))[:10]
    data = Dataset(sequences, np.arange(10) % 2)
    start = Costs("ABC", random_costs(rng, "ABC", symmetric=True).matrix, 0.21, 0.07)
    values = {"alignment": "global"} | values
    settings = Settings(sharpness=3, start_costs=start, normalise=normalise, **values)
    trainer = Trainer(data, None, settings)
    model = trainer.snapshot.model
    table = plain_glvq_cost(data, model, model.alignment.parameters, settings)[1]
    itself = np.equal.outer(sequences, model.landmarks.sequences)
    others = np.ma.array(table, mask=itself)
    mean, nearest = others.mean(axis=1).data[:, None], others.min(axis=1).data[:, None]
    lifts = itself * (mean * (1 - (1 - nearest / mean) ** 2) - table)
    cost = plain_glvq_cost(data, model, model.alignment.parameters, settings, lifts)[0]
    assert trainer.snapshot.cost * 10 == pytest.approx(cost, rel=1e-4)

    found = cost_gradient(trainer.snapshot)
    places = np.arange(found.size).reshape(found.shape)
    groups = [
        [own[4 * a + b], own[4 * b + a]] for own in places for b in range(4) for a in range(b)
    ]
    if model.costs().affine:
        groups += [[place] for place in places[:, -2:].ravel()]
    expected = []
    for group in groups:
        nudge = 1e-6 * np.isin(places, group)
        up, down = (
            plain_glvq_cost(data, model, model.alignment.parameters + step, settings, lifts)[0]
            for step in (nudge, -nudge)
        )
        expected.append((up - down) / 2e-6)
    found = [found.flat[group].sum() for group in groups]
    np.testing.assert_allclose(found, expected, atol=0.01 * np.abs(expected).max())


@pytest.mark.parametrize(
    "budget", [Budget(1e7, 0, 5000, 1e12), Budget(8000, 1e12, 0, 0)], ids=["pairs", "rows"]
)
def test_a_sampled_gradient_averages_to_the_whole_one(budget):
    last = Trainer(seqlvq.load("replacement", per_class=100)).snapshot
    edits = 0, np.flatnonzero(np.tri(5, k=-1))
    whole = cost_gradient(last)[edits]
    assert np.array_equal(whole, cost_gradient(last, seed=1)[edits])
    drawn = np.array([cost_gradient(last, budget, seed)[edits] for seed in range(100)])
    error = drawn.std(axis=0) / 10
    assert 0 < error.max() < 0.05 * abs(whole).max()
    assert (abs(drawn.mean(axis=0) - whole) <= 4 * error + 1e-5).all()


def test_a_hebbian_step_by_hand():
    # AB is aligned with the right exemplar AC (B to C) and with the wrong one A (B deleted).
    start = Costs.unit("ABC", gap=0.75)
    codes, costs = start.alphabet.encode(["AB", "AC", "A"]), start.matrix[None].copy()
    rates = hebbian_rates(start.matrix > 0, 0.1, 3)
    pulls, exemplars = np.array([[2, -1]], np.float32), np.array([1, 2])
    arguments = codes.codes, codes.offsets, np.array([0]), pulls, exemplars, np.array([0, 0])
    hebbian_update(costs, rates, *arguments)
    expected = start.with_cost(1, 2, 1 - 0.1 * 2).with_cost(1, -1, 0.75 + 0.1 * 3)
    np.testing.assert_allclose(costs[0], expected.matrix)
    hebbian_update(costs, rates * 9, *arguments)
    assert costs[0, 1, 2] == costs[0, 2, 1] == 0
