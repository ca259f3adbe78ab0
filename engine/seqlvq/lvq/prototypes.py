"""Relational prototypes: combinations of landmark sequences, known only by their coefficients."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..compiled import compiled
from ..threads import parallel_map, row_blocks
from .glvq import Loss, total_cost

_DAMPED = 32  # principal directions that the preconditioner evens out
_BLOCK = 2**20
_FEW = 7  # columns, up to which BLAS is quicker with one at a time


@dataclass(frozen=True, eq=False)
class Task:
    """What stays the same while prototypes and costs learn."""

    labels: np.ndarray  # class codes of the training samples
    weights: np.ndarray  # how much each sample counts
    landmarks: np.ndarray  # the training rows that prototypes are made of
    prototype_labels: np.ndarray
    groups: np.ndarray  # a number that identical training sequences share

    def __post_init__(self) -> None:
        for array in (
            self.labels,
            self.weights,
            self.landmarks,
            self.prototype_labels,
            self.groups,
        ):
            array.flags.writeable = False

    def identities(self, rows: np.ndarray | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """The groups of these rows and of the landmarks."""
        return self.groups[rows], self.groups[self.landmarks]

    @property
    def own(self) -> np.ndarray:
        """(landmarks, prototypes) mask: is the landmark of the prototype's class?"""
        return self.labels[self.landmarks, None] == self.prototype_labels


@dataclass(frozen=True, eq=False)
class Prototypes:
    coefficients: np.ndarray  # (landmarks, prototypes), the paper's alpha; columns sum to 1
    means: np.ndarray  # the starting coefficients
    prior: float | None  # how firmly they are held near `centres`; None until the data are asked
    contrast: float = 1.0

    def __post_init__(self) -> None:
        self.coefficients.flags.writeable = self.means.flags.writeable = False

    @property
    def centres(self) -> np.ndarray:
        """The `means`, at `contrast` times their distance from the mean of all landmarks."""
        rest = (1 - self.contrast) / len(self.means)
        return np.float32(self.contrast) * self.means + np.float32(rest)


def mix(table: np.ndarray, coefficients: np.ndarray, n_jobs: int | None = None) -> np.ndarray:
    """`table @ coefficients`, in fixed blocks so that the thread count cannot change a digit."""
    blocks = row_blocks(table.shape, _BLOCK) or [slice(0)]

    def product(rows: slice) -> np.ndarray:
        if coefficients.shape[1] > _FEW:
            return table[rows] @ coefficients
        return np.matmul(table[rows], coefficients.T.copy()[:, :, None])[:, :, 0].T.copy()

    return np.concatenate(parallel_map(product, blocks, n_jobs))


def spreads(mixed: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """1/2 sum_ll' alpha_l alpha_l' d_ll' for each prototype, from the landmarks' rows of `mix`."""
    return np.einsum("lp,lp->p", mixed, coefficients) / 2


def by_table(pulls: np.ndarray, coefficients: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """F, such that `F @ coefficients.T` is the derivative by the table of a cost with `pulls`."""
    factor = pulls.copy()
    factor[landmarks] -= coefficients * (pulls.sum(axis=0) / 2)  # through the spreads
    return factor


@compiled
def _pulled(table: np.ndarray, pulls: np.ndarray) -> np.ndarray:
    """`pulls.T @ table`, for pulls that are mostly 0."""
    out = np.zeros((pulls.shape[1], table.shape[1]), table.dtype)
    for i in range(len(pulls)):
        row = table[i]
        for j in range(pulls.shape[1]):
            if pulls[i, j]:
                total, pull = out[j], pulls[i, j]
                for k in range(len(row)):
                    total[k] += pull * row[k]
    return out


@dataclass(frozen=True, eq=False)
class Space:
    """The dissimilarities of all training samples (rows) to the landmarks (columns).

    Coefficients (the paper's alpha) are (landmarks, prototypes) arrays whose columns sum to 1.
    """

    table: np.ndarray
    task: Task
    loss: Loss
    symmetric: bool = False  # among the landmarks
    n_jobs: int | None = None
    settled: dict[float, np.ndarray] = field(default_factory=dict)  # best coefficients, by prior
    _last: list[np.ndarray] = field(default_factory=list)

    def cost(self, distances: np.ndarray) -> tuple[float, np.ndarray]:
        """The GLVQ cost and its derivative by the sample-to-prototype `distances`."""
        task = self.task
        return total_cost(distances, task.labels, task.prototype_labels, task.weights, self.loss)

    def mixed(self, coefficients: np.ndarray) -> np.ndarray:
        """`mix` for the table. An epoch asks for the same one several times."""
        if not self._last or self._last[0] is not coefficients:
            self._last[:] = coefficients, mix(self.table, coefficients, self.n_jobs)
        return self._last[1]

    def distances(self, coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """d(a_i, w_j) = sum_l alpha_l d_il - spread_j for all samples, and those spreads."""
        mixed = self.mixed(coefficients)
        spread = spreads(mixed[self.task.landmarks], coefficients)
        return mixed - spread, spread

    def gradient(
        self, coefficients: np.ndarray, mixed: np.ndarray, pulls: np.ndarray
    ) -> np.ndarray:
        """The cost's derivative by the coefficients, given their `mix` and the cost's `pulls`."""
        blocks = row_blocks(self.table.shape, 2 * _BLOCK)
        parts = parallel_map(
            lambda rows: _pulled(self.table[rows], pulls[rows]), blocks, self.n_jobs
        )
        inner = mixed[self.task.landmarks]
        if not self.symmetric:
            inner = (inner + mix(self._square.T, coefficients, self.n_jobs)) / 2
        return np.ascontiguousarray(sum(parts[1:], parts[0]).T) - inner * pulls.sum(axis=0)

    @cached_property
    def _square(self) -> np.ndarray:
        rows = self.task.landmarks
        return self.table if len(rows) == len(self.table) else self.table[rows]

    @cached_property
    def principal_axes(self) -> tuple[np.ndarray, np.ndarray]:
        """The table's few dominant directions, which would stall descent, and how to damp them."""
        square = self._square

        def project(vectors: np.ndarray) -> np.ndarray:
            image = mix(square, vectors - vectors.mean(axis=0), self.n_jobs)
            return image - image.mean(axis=0)

        size = len(square), max(1, min(_DAMPED, len(square) // 4))
        probes = np.random.default_rng(0).standard_normal(size, np.float32)
        # Beside a constant, so that they are orthogonal to it even if the table has no variety.
        spanned = np.column_stack([np.ones(len(square), np.float32), project(probes)])
        basis = np.ascontiguousarray(np.linalg.qr(spanned)[0][:, 1:])
        image = project(basis).astype(np.float64)
        energy, rotation = np.linalg.eigh(image.T @ image)
        energy = np.maximum(energy, energy[-1] * 1e-3 + 1e-30)
        damping = 1 - energy[0] / energy
        return (basis @ rotation).astype(np.float32), damping.astype(np.float32)[:, None]
