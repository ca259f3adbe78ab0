import numpy as np
import pytest
from scipy.spatial.distance import cdist

from seqlvq import double_centre, embed


def squared(a, b=None):
    return cdist(a, a if b is None else b, "sqeuclidean")


def cloud(spreads, size=120):
    return np.random.default_rng(0).normal(size=(size, len(spreads))) * spreads


def test_double_centring_gives_the_centred_inner_products():
    points = cloud([1, 2, 3])
    centred = points - points.mean(axis=0)
    np.testing.assert_allclose(double_centre(squared(points)), centred @ centred.T, atol=1e-9)


def test_a_plane_is_recovered_and_further_points_fall_into_place():
    points, more = np.split(cloud([3, 1]), [100])
    found = embed(squared(points))
    np.testing.assert_allclose(squared(found.points), squared(points), atol=1e-7)
    placed = found.place(squared(more, points))
    np.testing.assert_allclose(squared(placed, found.points), squared(more, points), atol=1e-7)


def test_the_map_shows_the_principal_axes_despite_larger_negative_ones():
    table = squared(cloud([5, 4, *[1] * 60])) - squared(cloud([9])[::-1])
    values, vectors = np.linalg.eigh(double_centre(table))
    exact = vectors[:, -2:] * np.sqrt(values[-2:])
    assert np.abs(squared(embed(table).points) - squared(exact)).max() < 0.01 * squared(exact).max()


def test_the_map_does_not_jump_where_two_axes_swap_ranks():
    points, last = np.linalg.qr(cloud([1, 1, 1]))[0], None
    for third in np.linspace(0.9, 1.05, 10):
        now = embed(squared(points * [1.02, 1, third]), last)
        if last is not None:
            assert np.abs(now.points - last.points).max() < 0.05 * np.abs(now.points).max()
        last = now


@pytest.mark.parametrize("table", [np.zeros((5, 5)), 1 - np.eye(2), squared(cloud([1], 9))])
def test_degenerate_tables_stay_finite(table):
    np.testing.assert_allclose(squared(embed(table, embed(table)).points), table, atol=1e-7)
