"""Where a run starts: its costs, its landmarks and its prototypes."""

import numpy as np

from .. import limits
from ..alignment.costs import Costs
from ..data.alphabet import Alphabet
from ..settings import Settings
from .prototypes import Space, spreads

ALL_LANDMARKS_UP_TO = 3000
USUAL_LANDMARKS = 1000


def start_costs(used: list[str], settings: Settings, rng: np.random.Generator) -> Costs:
    """The starting matrix over the symbols `used` in training, and any that a given one adds."""
    if (given := settings.start_costs) is not None:
        return given.over(dict.fromkeys([*used, *given.alphabet]))
    if settings.start in ("balanced", "unit"):
        # At 1/2, a replacement would tie with its two gaps, on a kink of the distance.
        return Costs.unit(used, gap=0.75 if settings.start == "balanced" else 1)
    noise = np.triu(rng.uniform(-1, 1, (len(used) + 1,) * 2), 1)
    noise += noise.T
    if settings.start == "random":
        return Costs(used, np.round(Costs.unit(used).matrix * (1 + noise / 2) * 64) / 64)
    replacement = 1 / max(len(used) - 1, 1)
    standard = Costs.unit(used, replacement, replacement / 2)
    return Costs(Alphabet(used), standard.matrix * (1 + noise / 100))  # the noise breaks ties


def choose_landmarks(
    labels: np.ndarray, groups: np.ndarray, wanted: int | None, rng: np.random.Generator
) -> np.ndarray:
    """Sorted training rows: all of a small set, else a stratified sample that avoids repeats."""
    size = len(labels)
    affordable = limits.MATRIX_CELLS // 2 // size  # the other half is for a test set
    wanted = wanted or min(max(USUAL_LANDMARKS, ALL_LANDMARKS_UP_TO**2 // size), affordable)
    if wanted >= size:
        return np.arange(size)
    # Each class queues its rows. A place counts less in a large class, but only by the square
    # root of its size, so that small classes are well covered too.
    order = np.lexsort((rng.random(size), groups != np.arange(size), labels))
    counts = np.bincount(labels)
    places = np.arange(size) - np.repeat(np.cumsum(counts) - counts, counts)
    priority = places / np.sqrt(counts[labels[order]])
    return np.sort(order[np.argsort(priority, kind="stable")[: max(wanted, len(counts))]])


def start_prototypes(space: Space, rng: np.random.Generator) -> np.ndarray:
    """Coefficients of the class means or, for several prototypes a class, of cluster means."""
    task = space.task
    coefficients = np.zeros(task.own.shape, np.float32)
    for label in np.unique(task.prototype_labels):
        members = np.flatnonzero(task.labels[task.landmarks] == label)
        columns = np.flatnonzero(task.prototype_labels == label)
        if len(columns) == 1:
            coefficients[members, columns[0]] = 1 / len(members)
        else:
            table = space.table[np.ix_(task.landmarks[members], members)]
            tries = [_k_means(table, len(columns), rng) for _ in range(5)]
            coefficients[np.ix_(members, columns)] = min(tries, key=lambda found: found[0])[1]
    return coefficients


def _k_means(table: np.ndarray, k: int, rng: np.random.Generator) -> tuple[float, np.ndarray]:
    """Relational k-means from k-means++ seeds: its error, and the clusters' coefficients."""
    seeds = [int(rng.integers(len(table)))]
    for _ in range(k - 1):
        far = np.maximum(table[:, seeds].min(axis=1), 1e-9).astype(np.float64)
        far[seeds] = 0
        seeds.append(rng.choice(len(table), p=far / far.sum()))
    clusters = table[:, seeds].argmin(axis=1)
    clusters[seeds] = np.arange(k)
    for _ in range(20):
        means = np.eye(k, dtype=np.float32)[clusters] / np.bincount(clusters).astype(np.float32)
        mixed = table @ means
        distances = mixed - spreads(mixed, means)
        closest = distances.argmin(axis=1)
        if np.array_equal(closest, clusters) or len(np.unique(closest)) < k:
            break
        clusters = closest
    return float(distances.min(axis=1).sum()), means
