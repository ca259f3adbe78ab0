import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlvq.lvq.glvq import Loss, margins, sample_cost

distance = st.floats(0.05, 50) | st.floats(-50, -0.05)


@given(distance, distance, st.sampled_from([0.0, 3.0, 500.0]), st.booleans())
def test_slopes_match_finite_differences_also_for_negative_distances(
    right, wrong, sharpness, sigmoid
):
    loss = Loss(sharpness, sigmoid, 2.0)
    mu, _, by_right, by_wrong = sample_cost(right, wrong, loss)

    def slope(dr, dw):
        up, down = (sample_cost(right + k * dr, wrong + k * dw, loss)[1] for k in (1, -1))
        return pytest.approx((up - down) / 2e-7, abs=1e-5)

    assert (by_right, by_wrong) == (slope(1e-7, 0), slope(0, 1e-7))
    assert -1 <= mu <= 1
    assert np.sign(mu) == np.sign(right - wrong)


def test_without_sharpness_the_slopes_are_the_papers():
    assert sample_cost(1.0, 3.0, Loss(0.0)) == (-0.5, -0.5, 2 * 3 / 4**2, -2 * 1 / 4**2)


def test_a_sample_on_both_prototypes_pulls_on_neither():
    assert sample_cost(0.0, 0.0, Loss(30.0)) == (0, 0, 0, 0)


def test_a_sample_beyond_the_wrong_prototype_still_pulls_both():
    mu, _, by_right, by_wrong = sample_cost(1.0, -1.0, Loss(30.0))
    assert mu == 1 and by_right > 0.5 and by_wrong < -0.5


def test_margins_compare_each_class_with_its_best_rival():
    found = margins(np.array([[5.0, 1.0, 3.0, 7.0]]), np.array([0, 0, 1, 2]))
    np.testing.assert_allclose(found, [[2 / 4, -2 / 4, -6 / 8]])
