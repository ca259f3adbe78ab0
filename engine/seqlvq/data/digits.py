"""Handwritten digits as chain codes: the directions of the steps around each outline."""

from functools import cache

import numpy as np

from .alphabet import Alphabet, Symbols
from .dataset import Dataset

ALPHABET = Alphabet("01234567")  # Freeman's directions: 0 is east, 2 north, 4 west, 6 south
STEPS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
ZOOM = 4
INK = 6.1  # of 16; keeps faint strokes in one piece, and ties with no interpolated pixel


def digit_data() -> Dataset:
    codes, labels = _traced()
    return Dataset(codes, labels, alphabet=ALPHABET)


@cache
def _traced() -> tuple[list[str], np.ndarray]:
    from sklearn.datasets import load_digits

    digits = load_digits()
    # A blank border closes every outline, and flipping the rows makes y point up.
    images = np.pad(digits.images[:, ::-1], ((0, 0), (1, 1), (1, 1)))
    coarse = np.arange(images.shape[1])
    fine = np.arange(coarse[-1] * ZOOM + 1) / ZOOM
    stretch = (1 - abs(fine[:, None] - coarse)).clip(0)  # linear interpolation as a matrix
    return [chain_code(image) for image in stretch @ images @ stretch.T], digits.target


def chain_code(image: np.ndarray) -> str:
    """The longest outline of the ink, anticlockwise from the leftmost of its top points."""
    from contourpy import LineType, contour_generator

    lines = contour_generator(z=image, line_type=LineType.Separate).lines(INK)
    points = np.floor(max(map(np.asarray, lines), key=len)[:-1] + 0.5).astype(int)
    points = np.roll(points, -np.lexsort((points[:, 0], -points[:, 1]))[0], axis=0)
    steps = np.roll(points, -1, axis=0) - points
    steps = steps[steps.any(axis=1)]
    directions = np.rint(np.arctan2(steps[:, 1], steps[:, 0]) / (np.pi / 4)).astype(int) % 8
    return "".join(map(str, directions.tolist()))


def outline(sequence: Symbols) -> np.ndarray:
    """The (x, y) points that a chain code visits, from (0, 0), with y pointing up.

    >>> outline("603").tolist()
    [[0, 0], [0, -1], [1, -1], [0, 0]]
    """
    return np.cumsum(np.vstack([(0, 0), STEPS[ALPHABET.encode([sequence]).codes]]), axis=0)
