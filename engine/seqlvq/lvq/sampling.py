"""Thinning a weighted sum without bias: heavy terms stay for certain, and light ones by chance."""

import numpy as np

from ..alignment.gradient import BLOCK
from ..compiled import compiled

_NOISE = 1.0  # the variance that thinning may add, in units of the terms' own squares


def chances(masses: np.ndarray, work: np.ndarray, affordable: float) -> np.ndarray:
    """Each item's chance to stay: as mass / sqrt(work), which gives the least variance, up to 1."""
    if work.sum() <= affordable:
        return np.ones(len(masses))
    merit, found = masses / np.sqrt(np.maximum(work, 1)), np.zeros(len(masses))
    for _ in range(6):  # what the certain items leave over goes to the others
        certain = found == 1
        if (rest := np.where(certain, 0, merit) @ work) > 0:
            found = np.minimum(merit * ((affordable - certain @ work) / rest), 1)
    return found


def draw(chances: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """1 / chance for the items that stay, and 0 for the others.

    The draws are evenly spaced, so that each stretch of items gets its share.
    """
    drawn = np.diff(np.floor(np.cumsum(chances) + rng.random()), prepend=0)
    return np.divide(drawn, chances, out=np.zeros(len(chances)), where=drawn > 0)


def thin_blocks(
    weights: np.ndarray,
    heights: np.ndarray,
    widths: np.ndarray,
    shares: tuple[float, float],
    rng: np.random.Generator,
) -> None:
    """Zero most blocks of pairs in `weights`, and scale the others to match.

    `heights` and `widths` are the sequences' lengths. Of the work, a share between the two `shares`
    stays: more where the weight is spread evenly, as it is on noisy data.
    """
    masses = _block_masses(weights)
    work = np.outer(np.maximum.reduceat(widths, np.arange(0, len(widths), BLOCK)), heights)
    masses, work = (masses * work**0.25).ravel(), (work * (masses > 0)).ravel()
    share, most = shares
    while True:
        found = chances(masses, work, share * work.sum())
        noise = masses**2 @ (1 / np.maximum(found, 1e-12) - 1)
        if share >= most or noise <= _NOISE * (masses @ masses):
            break
        share = min(2 * share, most)
    _scale_blocks(weights, draw(found, rng).reshape(-1, len(weights)))


@compiled
def _block_masses(weights: np.ndarray) -> np.ndarray:
    """(blocks, rows): about how far each block's weighted counts lie from 0."""
    masses = np.empty((-(-weights.shape[1] // BLOCK), len(weights)))
    for i in range(len(weights)):
        for block in range(len(masses)):
            total = squares = np.float32(0)
            for weight in weights[i, block * BLOCK : (block + 1) * BLOCK]:
                total, squares = total + weight, squares + weight * weight
            masses[block, i] = np.sqrt(total * total + squares)
    return masses


@compiled
def _scale_blocks(weights: np.ndarray, scales: np.ndarray) -> None:
    for i in range(len(weights)):
        for block in range(len(scales)):
            part, scale = (
                weights[i, block * BLOCK : (block + 1) * BLOCK],
                np.float32(scales[block, i]),
            )
            for k in range(len(part)):
                part[k] *= scale
