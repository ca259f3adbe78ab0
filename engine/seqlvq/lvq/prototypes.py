"""Relational prototypes: combinations of landmark sequences, known only by their coefficients."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.optimize import minimize

from ..threads import parallel_map, row_blocks
from .glvq import total_cost

_ITERATIONS = 15  # of L-BFGS in one epoch
_DAMPED = 32  # principal directions that the preconditioner evens out
_SETTLED = 1e-6  # a gain in mean cost below this is not worth moving for
_BLOCK = 2**20


@dataclass(frozen=True, eq=False)
class Task:
    """What stays the same while prototypes and costs learn."""

    labels: np.ndarray  # class codes of the training samples
    weights: np.ndarray  # how much each sample counts
    landmarks: np.ndarray  # the training rows that prototypes are made of
    prototype_labels: np.ndarray
    sharpness: float

    def __post_init__(self) -> None:
        for array in (self.labels, self.weights, self.landmarks, self.prototype_labels):
            array.flags.writeable = False

    def cost(self, distances: np.ndarray) -> tuple[float, np.ndarray]:
        """The GLVQ cost and its derivative by the sample-to-prototype `distances`."""
        arguments = self.labels, self.prototype_labels, self.weights, float(self.sharpness)
        return total_cost(distances, *arguments)

    @property
    def own(self) -> np.ndarray:
        """(landmarks, prototypes) mask: is the landmark of the prototype's class?"""
        return self.labels[self.landmarks, None] == self.prototype_labels


def mix(table: np.ndarray, coefficients: np.ndarray, n_jobs: int | None = None) -> np.ndarray:
    """`table @ coefficients`, in fixed blocks so that the thread count cannot change a digit."""
    blocks = row_blocks(table.shape, _BLOCK) or [slice(0)]
    return np.concatenate(parallel_map(lambda rows: table[rows] @ coefficients, blocks, n_jobs))


def spreads(mixed: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """1/2 sum_ll' alpha_l alpha_l' d_ll' for each prototype, from the landmarks' rows of `mix`."""
    return np.einsum("lp,lp->p", mixed, coefficients) / 2


def head_starts(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """How much nearer each of these table `rows` is to itself, in `columns`, than to any other."""
    own = np.arange(len(rows)), columns
    others = rows.copy()
    others[own] = np.inf
    return others.min(axis=1) - rows[own]


def row_factor(pulls: np.ndarray, coefficients: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """F, for which the cost's derivative by the dissimilarity table is F @ coefficients.T."""
    factor = pulls.copy()
    factor[landmarks] -= coefficients * (pulls.sum(axis=0) / 2)
    return factor


@dataclass(frozen=True, eq=False)
class Space:
    """The dissimilarities of all training samples (rows) to the landmarks (columns).

    Coefficients (the paper's alpha) are (landmarks, prototypes) arrays whose columns sum to 1.
    """

    table: np.ndarray
    task: Task
    n_jobs: int | None = None
    _settled: dict[float, np.ndarray] = field(default_factory=dict)

    def distances(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """d(a_i, w_j) = sum_l alpha_l d_il - spread_j for all samples, and those spreads."""
        mixed = mix(self.table, coefficients, self.n_jobs)
        spread = spreads(mixed[self.task.landmarks], coefficients)
        return mixed - spread, spread

    def held_out_distances(self, coefficients: np.ndarray) -> np.ndarray:
        """The distances if each landmark were as far from itself as from its nearest neighbour.

        That is how new sequences fare. Costs that learned from the plain distances would be
        rewarded for making each sample easy to memorise.
        """
        landmarks, distances = self.task.landmarks, self.distances(coefficients)[0]
        for block in row_blocks((len(landmarks),) * 2):
            columns = np.arange(len(landmarks))[block]
            lifts = head_starts(self.table[landmarks[block]], columns)
            distances[landmarks[block]] += lifts[:, None] * coefficients[block]
        return distances

    def gradient(self, coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        """The GLVQ cost, and its derivative by the coefficients."""
        distances, spread = self.distances(coefficients)
        cost, pulls = self.task.cost(distances)
        factor = row_factor(pulls, coefficients, self.task.landmarks)
        blocks = row_blocks(self.table.shape, _BLOCK)
        parts = parallel_map(lambda rows: factor[rows].T @ self.table[rows], blocks, self.n_jobs)
        inner = (distances[self.task.landmarks] + spread) * (pulls.sum(axis=0) / 2)
        return cost, np.sum(parts, axis=0).T - inner

    def batch_update(
        self, coefficients: np.ndarray, means: np.ndarray, prior: float, rate: float
    ) -> np.ndarray:
        """Descend on cost + prior / 2 x |coefficients - means|^2, and go `rate` of that way."""
        if self._settled.get(prior) is coefficients:
            return coefficients
        axes, damping = self._principal_axes
        costs: list[float] = []

        def even(change: np.ndarray) -> np.ndarray:
            change = change - change.mean(axis=0)  # keeps each column's sum at 1
            return change - axes @ (damping * (axes.T @ change))

        def moved(flat: np.ndarray) -> np.ndarray:
            return coefficients + even(flat.astype(np.float32).reshape(coefficients.shape))

        def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
            trial = moved(flat)
            cost, gradient = self.gradient(trial)
            offset = trial - means
            costs.append(cost + prior / 2 * float(np.vdot(offset, offset)))
            return costs[-1], even(gradient + prior * offset).ravel().astype(np.float64)

        options = {"maxfun": _ITERATIONS, "maxiter": _ITERATIONS, "maxls": 8, "ftol": 0, "gtol": 0}
        start = np.zeros(coefficients.size)
        best = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
        if costs[0] - min(costs) < _SETTLED * len(self.table):
            self._settled[prior] = coefficients  # with fixed costs, later epochs are then free
            return coefficients
        return moved(rate * best.x)

    @cached_property
    def _principal_axes(self) -> tuple[np.ndarray, np.ndarray]:
        """The table's few dominant directions, which would stall descent, and how to damp them."""
        rows = self.task.landmarks
        square = self.table if len(rows) == len(self.table) else self.table[rows]

        def project(vectors: np.ndarray) -> np.ndarray:
            image = mix(square, vectors - vectors.mean(axis=0), self.n_jobs)
            return image - image.mean(axis=0)

        size = len(rows), max(1, min(_DAMPED, len(rows) // 4))
        probes = np.random.default_rng(0).standard_normal(size, np.float32)
        basis = np.linalg.qr(project(project(probes)))[0]
        image = project(basis).astype(np.float64)
        energy, rotation = np.linalg.eigh(image.T @ image)
        energy = np.maximum(energy, energy[-1] * 1e-6 + 1e-30)
        damping = 1 - np.sqrt(energy[0] / energy)
        return basis @ rotation.astype(np.float32), damping.astype(np.float32)[:, None]
