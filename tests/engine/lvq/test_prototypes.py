import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from seqlvq.lvq.batch import batch_update
from seqlvq.lvq.glvq import Loss
from seqlvq.lvq.online import online_update
from seqlvq.lvq.prototypes import Space, Task
from seqlvq.training.start import choose_landmarks, usual_landmarks
from seqlvq.training.start import prototypes as start_prototypes

LABELS = np.arange(12) % 2


def space_of(table, landmarks, labels=LABELS, prototypes=(0, 1), sharpness=4.0):
    count = len(labels)
    task = Task(labels, np.ones(count), landmarks, np.array(prototypes), np.arange(count))
    return Space(table, task, Loss(sharpness))


def cost_of(space, coefficients):
    return space.cost(space.distances(coefficients)[0])


def test_relational_distances_equal_euclidean_ones():
    rng = np.random.default_rng(0)
    points, landmarks = rng.normal(size=(12, 3)), np.arange(1, 9)
    coefficients = rng.dirichlet(np.ones(8), 2).T
    space = space_of(cdist(points, points[landmarks], "sqeuclidean"), landmarks)
    expected = cdist(points, coefficients.T @ points[landmarks], "sqeuclidean")
    np.testing.assert_allclose(space.distances(coefficients)[0], expected)


def test_the_gradient_matches_finite_differences_on_an_asymmetric_table():
    rng = np.random.default_rng(1)
    space = space_of(rng.uniform(1, 2, (12, 8)), np.arange(2, 10))
    coefficients = rng.dirichlet(np.ones(8), 2).T
    expected = np.zeros_like(coefficients)
    for cell in np.ndindex(coefficients.shape):
        nudge = np.zeros_like(coefficients)
        nudge[cell] = 1e-6
        up, down = (cost_of(space, coefficients + step)[0] for step in (nudge, -nudge))
        expected[cell] = (up - down) / 2e-6
    pulls = cost_of(space, coefficients)[1]
    found = space.gradient(coefficients, space.mixed(coefficients), pulls)
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("dimensions", [2, 30])
def test_batch_updates_come_near_the_optimum_that_scipy_finds(dimensions):
    labels = np.arange(40) % 2
    points = np.random.default_rng(3).normal(size=(40, dimensions)) + labels[:, None] / 2
    table = cdist(points, points, "sqeuclidean")
    space, exact = (space_of(t, np.arange(40), labels) for t in (np.float32(table), table))
    found = means = start_prototypes(space, None)

    def objective(change):
        change = change.reshape(40, 2) - change.reshape(40, 2).mean(axis=0)
        return cost_of(exact, means + change)[0] + 4 * 2.0 * np.sum(change**2)

    for _ in range(10):
        found = batch_update(space, found, means, 2.0)
    start, best = objective(np.zeros(80)), minimize(objective, np.zeros(80)).fun
    assert start - objective(np.float64(found - means)) > 0.9 * (start - best)
    np.testing.assert_allclose(found.sum(axis=0), 1, atol=1e-5)


def test_an_online_step_is_the_papers():
    points = np.random.default_rng(2).normal(size=(12, 3))
    table = cdist(points, points, "sqeuclidean").astype(np.float32)
    space = space_of(table, np.arange(12), sharpness=0.0)
    alphas = start_prototypes(space, None)
    right, wrong = space.distances(alphas)[0][0]
    pulls = np.array([2 * wrong, -2 * right]) / (right + wrong) ** 2
    expected = (alphas - 0.003 / 6 * pulls * (table[0][:, None] - table @ alphas)) * (alphas > 0)
    found = online_update(space, alphas, np.array([0]), 1.0)
    np.testing.assert_allclose(found, expected / expected.sum(axis=0), atol=1e-6)


def test_several_prototypes_start_on_the_clusters_of_their_class():
    points = np.repeat([0.0, 10, 20, 30], 3)[:, None] + np.tile([0, 0.1, 0.2], 4)[:, None]
    table = cdist(points, points, "sqeuclidean").astype(np.float32)
    space = space_of(table, np.arange(12), np.repeat([0, 1, 0, 1], 3), (0, 0, 1, 1))
    centres = start_prototypes(space, np.random.default_rng(0)).T @ points[:, 0]
    assert [*sorted(centres[:2]), *sorted(centres[2:])] == pytest.approx([0.1, 20.1, 10.1, 30.1])


def test_landmarks_cover_every_class_and_avoid_repeats():
    labels, groups = np.repeat([0, 1, 2], [900, 99, 1]), np.arange(1000) // 3 * 3
    rows = choose_landmarks(labels, groups, 40, np.random.default_rng(0))
    assert len(set(groups[rows])) == 40
    assert np.bincount(labels[rows]).tolist() == [29, 10, 1]


@pytest.mark.parametrize(
    ("size", "expected"), [(3000, 3000), (4500, 2000), (50000, 1000), (500000, 400)]
)
def test_the_automatic_number_of_landmarks(size, expected):
    rows, wanted = np.arange(size), usual_landmarks(size, blend=False)
    assert len(choose_landmarks(rows % 2, rows, wanted, np.random.default_rng(0))) == expected
