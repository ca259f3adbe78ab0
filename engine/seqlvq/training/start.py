"""Where a run starts: its landmarks, its dissimilarity and its prototypes."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..lvq.prototypes import Prototypes, Space, spreads
from .choice import choose_start
from .dissimilarities import AlignmentCost, Dissimilarity, KernelDistance
from .experiment import Experiment
from .settings import Settings

if TYPE_CHECKING:
    from ..kernels.base import Kernel

ALL_LANDMARKS_UP_TO = 3000
USUAL_LANDMARKS = 1000


def experiment(
    train: Dataset, test: Dataset | None, settings: Settings, sample_weight: Any
) -> Experiment:
    labels = train.label_codes()
    if len(train.classes) < 2:
        raise InputError(f"Training needs two classes or more, not {len(train.classes)}.")
    if not any(train.sequences):
        raise InputError("All training sequences are empty.")
    wanted = settings.landmarks or usual_landmarks(len(train), settings.blend)
    rows = choose_landmarks(labels, train.groups, wanted, settings.generator(0))
    return Experiment.of(train, test, settings, rows, sample_weight)


def dissimilarity(
    experiment: Experiment, settings: Settings, kernel: Kernel | None, n_jobs: int | None
) -> Dissimilarity:
    """What the prototypes first measure with."""
    if kernel is not None:
        return KernelDistance(_fitted(kernel, experiment))
    start = choose_start(experiment, settings, n_jobs)
    matrices = len(experiment.train.classes) if settings.per_class_costs else 1
    return AlignmentCost((start.costs,) * matrices, start, settings.beta, settings.normalise)


def _fitted(kernel: Kernel, experiment: Experiment) -> Kernel:
    """Its own copy. A large training set lends the kernel only a part of its rows."""
    if hasattr(kernel, "sequences_"):
        return copy(kernel)
    train, landmarks = experiment.train, experiment.landmarks.sequences
    others = np.setdiff1d(np.arange(len(train)), experiment.task.landmarks)
    room = min(max(ALL_LANDMARKS_UP_TO - len(landmarks), 0), len(others))
    unlabelled = [train.sequences[others[k * len(others) // room]] for k in range(room)]
    return kernel.for_size(len(landmarks) + room).fit(landmarks, unlabelled=unlabelled)


def usual_landmarks(size: int, blend: bool) -> int:
    """How many a training set of this size gets; all of it, if that is fewer."""
    affordable = limits.MATRIX_CELLS // 2 // size  # the other half is for a test set
    if blend:  # it holds seven tables for alignment's two
        affordable //= 4
    return min(max(USUAL_LANDMARKS, ALL_LANDMARKS_UP_TO**2 // size), affordable)


def choose_landmarks(
    labels: np.ndarray, groups: np.ndarray, wanted: int, rng: np.random.Generator
) -> np.ndarray:
    """Sorted training rows: all, or a stratified sample of `wanted` that avoids repeats."""
    size = len(labels)
    if wanted >= size:
        return np.arange(size)
    # Each class queues its rows. A place counts less in a large class, but only by the square
    # root of its size, so that small classes are well covered too.
    order = np.lexsort((rng.random(size), groups != np.arange(size), labels))
    counts = np.bincount(labels)
    places = np.arange(size) - np.repeat(np.cumsum(counts) - counts, counts)
    priority = places / np.sqrt(counts[labels[order]])
    return np.sort(order[np.argsort(priority, kind="stable")[: max(wanted, len(counts))]])


def prototypes_on(space: Space, settings: Settings) -> Prototypes:
    means = prototypes(space, settings.generator(0))
    return Prototypes(means, means, settings.prototype_prior)


def prototypes(space: Space, rng: np.random.Generator) -> np.ndarray:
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
