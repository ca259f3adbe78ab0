"""Training, one epoch at a time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import limits
from .data.dataset import Dataset
from .errors import InputError
from .lvq import start
from .lvq.descent import Descent, free_entries
from .lvq.gradient import PairSampler
from .lvq.hebbian import hebbian_rates, hebbian_update
from .lvq.metric import Metric, Saturation
from .lvq.online import online_update
from .lvq.prototypes import Space, Task
from .model import Model
from .settings import LIVE, Settings
from .snapshot import Scorer, Snapshot
from .threads import serial_blas

EXEMPLARS = 5


@dataclass(frozen=True, eq=False)
class _Tables:
    """The large arrays, which follow from the metric and are kept while it stays the same."""

    metric: Metric
    distances: np.ndarray  # (training samples, landmarks)
    saturation: Saturation
    space: Space
    test: np.ndarray | None  # (test samples, landmarks) dissimilarities


class Trainer:
    """Learns costs and prototypes from `train`; `test` is only ever scored.

    `snapshot` is the current state, epoch 0 at first. Given a fitted `kernel`, prototypes learn
    on its induced distance and the costs play no part. `landmark_rows` overrides the choice of
    landmarks.
    """

    def __init__(
        self,
        train: Dataset,
        test: Dataset | None = None,
        settings: Settings | None = None,
        *,
        kernel: Any = None,
        sample_weight: Any = None,
        landmark_rows: np.ndarray | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.train, self.test, self.n_jobs = train, test or None, n_jobs
        self._settings = settings = (settings or Settings()).replace()
        labels = train.label_codes()
        if len(train.classes) < 2:
            raise InputError(f"Training needs two classes or more, not {len(train.classes)}.")
        self._scorers = [Scorer(data, train) for data in (train, self.test) if data]

        rng = self._rng(0)
        seen = set().union(*train.sequences)
        if not seen:
            raise InputError("All training sequences are empty.")
        train.alphabet.encode([list(seen)])  # names any symbol that the alphabet lacks
        costs = start.start_costs([s for s in train.alphabet if s in seen], settings, rng)
        rows = start.choose_landmarks(labels, train.groups, settings.landmarks, rng)
        rows = rows if landmark_rows is None else landmark_rows
        matrices = len(train.classes) if settings.per_class_costs else 1
        cells = (len(train) + len(self.test or [])) * len(rows)
        limits.check(cells, limits.MATRIX_CELLS, "distances", "Use fewer landmarks or rows.")
        entries = matrices * costs.matrix.size
        limits.check(entries, limits.COSTS, "costs", "Use one matrix for all classes.")

        self.landmarks = train if len(rows) == len(train) else train.take(rows)
        work = sum(sum(map(len, data.sequences)) for data in (train, self.test) if data)
        work *= sum(map(len, self.landmarks.sequences))
        advice = "Use fewer landmarks, or fewer or shorter sequences."
        limits.check(work, limits.EPOCH_CELLS, "alignment cells in an epoch", advice)
        self.task = _task(labels, rows, settings, sample_weight)
        owners = labels[rows] if settings.per_class_costs else np.zeros(len(rows), np.int64)
        self.sampler = PairSampler(costs.alphabet.encode(train.sequences), rows, owners, n_jobs)
        self._cache: _Tables | None = None
        metric = Metric((costs,) * matrices, settings.beta, kernel)
        with serial_blas():
            means = start.start_prototypes(self._tables(metric).space, rng)
            self.snapshot = self._snapshot(0, metric, means, means, Descent.start(metric.matrices))

    @property
    def settings(self) -> Settings:
        """A copy of the settings in force; `change` changes them."""
        return self._settings.replace()

    def step(self) -> Snapshot:
        """One epoch: the costs take a step, and the prototypes follow."""
        last, settings = self.snapshot, self._settings
        epoch, metric, descent = last.epoch + 1, last.model.metric, last.descent
        limits.check(epoch, limits.EPOCHS, "epochs", "Start a new run.")
        rng, coefficients = self._rng(epoch), last.model.coefficients
        rule = settings.rule if metric.kernel is None else "fixed"
        with serial_blas():
            if rule == "gradient" and settings.cost_rate > 0:
                for _ in range(2 if epoch == 1 else 0):  # the gradient needs fitted prototypes
                    coefficients = self._move_prototypes(metric, coefficients, rng)
                metric, descent = self._descend(metric, coefficients, descent, rng)
            elif rule == "hebbian" and epoch % settings.hebbian_every == 0:
                metric = self._hebbian(last.model, rng)
            coefficients = self._move_prototypes(metric, coefficients, rng)
            self.snapshot = self._snapshot(epoch, metric, coefficients, last.means, descent)
        return self.snapshot

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to one of this run's snapshots, with the settings that it had."""
        self.snapshot, self._settings = snapshot, snapshot.settings

    def change(self, **values: Any) -> Snapshot:
        """Change settings for the coming epochs; only those in `settings.LIVE` can."""
        settings = self._settings.replace(**values)
        if fixed := [name for name in values if name not in LIVE]:
            raise InputError(f"{fixed[0]} cannot change during a run; {', '.join(LIVE)} can.")
        self.restore(replace(self.snapshot, changed_settings=tuple(settings.changed().items())))
        return self.snapshot

    def edit_cost(
        self, symbol: str | None, other: str | None, cost: float, label: Any = None
    ) -> Snapshot:
        """Set the cost between two symbols (None is the gap), for class `label` or for all."""
        last = self.snapshot
        metric = last.model.metric
        alphabet = metric.costs[0].alphabet
        row, column = (-1 if s is None else alphabet.index(s) for s in (symbol, other))
        if row == column:
            raise InputError("A match always costs nothing; choose two different symbols.")
        last.model.costs(label)  # names an unknown class
        matrices, smooth = list(metric.costs), last.descent.costs.copy()
        for owner, costs in enumerate(matrices):
            if label is None or len(matrices) == 1 or self.train.classes[owner] == label:
                matrices[owner] = costs.with_cost(row, column, cost)
                smooth[owner, row, column] = smooth[owner, column, row] = cost
        metric, descent = (
            replace(metric, costs=tuple(matrices)),
            replace(last.descent, costs=smooth),
        )
        with serial_blas():
            coefficients = last.model.coefficients
            self.snapshot = self._snapshot(last.epoch, metric, coefficients, last.means, descent)
        return self.snapshot

    def cost_gradient(
        self, metric: Metric, coefficients: np.ndarray, rng: np.random.Generator
    ) -> tuple[float, np.ndarray]:
        """The held-out GLVQ cost, and an estimate of its derivative by each cost matrix."""
        tables = self._tables(metric)
        cost, pulls = self.task.cost(tables.space.held_out_distances(coefficients))
        return cost, self.sampler.cost_gradient(
            metric, tables.saturation, pulls, coefficients, tables.distances.__getitem__, rng
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cache": None}  # a copy makes its own tables if it ever needs them

    def _rng(self, epoch: int) -> np.random.Generator:
        # One stream an epoch, so that a snapshot need not carry a generator's state.
        return np.random.default_rng([self._settings.seed, epoch])

    def _tables(self, metric: Metric) -> _Tables:
        if self._cache is None or self._cache.metric is not metric:
            self._cache = None  # frees the old tables before the new ones are made
            owners = self.sampler.owners

            def measure(data: Dataset) -> np.ndarray:
                targets = self.landmarks.sequences
                return metric.distances(data.sequences, targets, owners, self.n_jobs)

            distances = measure(self.train)
            mean = float(distances.mean(dtype=np.float64)) or 1.0
            locality = self._settings.locality
            saturation = Saturation(mean / locality if locality else None)
            space = Space(saturation(distances, self.n_jobs), self.task, self.n_jobs)
            test = saturation(measure(self.test), self.n_jobs) if self.test else None
            self._cache = _Tables(metric, distances, saturation, space, test)
        return self._cache

    def _move_prototypes(
        self, metric: Metric, coefficients: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        settings, space = self._settings, self._tables(metric).space
        rate = settings.prototype_rate
        if rate == 0:
            return coefficients
        if settings.prototype_update == "online":
            return online_update(space, coefficients, rng.permutation(len(self.train)), rate)
        prior = 2 * max(settings.sharpness, 1) * settings.prototype_prior
        return space.batch_update(coefficients, self.snapshot.means, prior, rate)

    def _descend(
        self, metric: Metric, coefficients: np.ndarray, descent: Descent, rng: np.random.Generator
    ) -> tuple[Metric, Descent]:
        settings, current = self._settings, metric.matrices
        cost, gradient = self.cost_gradient(metric, coefficients, rng)
        # Descend on the logarithm of a loss that nears 0 when no call is close: clean data then
        # outweighs the prior, and noisy data, whose loss stays high, does not.
        loss = cost / self.task.weights.sum() * settings.sharpness / 2 + np.log(2) + 1e-4
        gradient *= max(settings.sharpness, 1) / loss
        free = free_entries(current.shape[1], settings.freeze)
        descent = descent.step(gradient, free, settings.cost_rate, settings.cost_prior)
        return metric.with_matrices(descent.published(free, current)), descent

    def _hebbian(self, model: Model, rng: np.random.Generator) -> Metric:
        settings, costs = self._settings, model.metric.matrices
        table = self._tables(model.metric).distances
        _, pulls = self.task.cost(model.plain_distances(table, self.n_jobs))
        hebbian_update(
            costs,
            hebbian_rates(free_entries(costs.shape[1], settings.freeze), settings.hebbian_rate),
            self.sampler.samples.codes,
            self.sampler.samples.offsets,
            rng.permutation(len(self.train)),
            pulls,
            self.task.landmarks[model.exemplars[:, 0]],
            self.sampler.owners[model.exemplars[:, 0]],
        )
        return model.metric.with_matrices(costs)

    def _snapshot(
        self,
        epoch: int,
        metric: Metric,
        coefficients: np.ndarray,
        means: np.ndarray,
        descent: Descent,
    ) -> Snapshot:
        tables, task = self._tables(metric), self.task
        distances, spreads = tables.space.distances(coefficients)
        own = np.where(task.own, distances[task.landmarks], np.inf)
        ranks = np.minimum(np.arange(EXEMPLARS)[:, None], task.own.sum(axis=0) - 1)
        exemplars = np.take_along_axis(np.argsort(own, axis=0, kind="stable"), ranks, axis=0).T
        labels = task.prototype_labels
        model = Model(
            metric, tables.saturation, self.landmarks, coefficients, spreads, labels, exemplars
        )
        train, test = self._scorers[0](labels[distances.argmin(axis=1)]), None
        if tables.test is not None:
            test = self._scorers[1](labels[model.distances_from(tables.test).argmin(axis=1)])
        cost = task.cost(distances)[0] / task.weights.sum()
        settings = tuple(self._settings.changed().items())
        alphabet = self.train.alphabet
        return Snapshot(epoch, model, cost, train, test, alphabet, means, descent, settings)


def _task(labels: np.ndarray, landmarks: np.ndarray, settings: Settings, given: Any) -> Task:
    counts = np.bincount(labels)
    weights = np.ones(len(labels)) if given is None else np.array(given, np.float64)
    if weights.shape != labels.shape or not (0 < weights.sum() < np.inf and weights.min() >= 0):
        raise InputError(f"sample_weight must be {len(labels)} numbers from 0 up, not all 0.")
    if settings.class_weight == "balanced":
        weights *= counts.mean() / counts[labels]
    prototypes = np.minimum(np.bincount(labels[landmarks]), settings.prototypes_per_class)
    prototype_labels = np.repeat(np.arange(len(counts)), prototypes)
    prototype_labels.flags.writeable = False
    return Task(labels, weights, landmarks, prototype_labels, settings.sharpness)
