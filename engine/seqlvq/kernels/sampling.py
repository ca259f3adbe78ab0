"""The mutual-information kernel of an HMM, by drawing models from the tempered posterior."""

import numpy as np

from ..data.alphabet import Symbols
from ..progress import as_part, tracked_map
from .checks import check_features
from .features import Features
from .hmm import HMM
from .probabilities import SMALLEST, Counts

BURN_IN = 60
LEAPS = 6


class Posterior:
    """The posterior over an HMM's probabilities, given a pool of sequences.

    Models are drawn as flat vectors of weights (see `Probabilities.flat`). In the mean-field form
    the hidden paths keep the posterior that the fitted HMM gives them, which leaves independent
    Dirichlet distributions. That is exact at trust 0, and wherever symbols reveal their states.
    """

    def __init__(self, pool: list[Symbols], hmm: HMM, prior: float, seed: int, n_jobs: int | None):
        self.hmm, self.prior, self.seed, self.n_jobs = hmm, prior, seed, n_jobs
        self.pool = hmm.encode(pool)
        self.counts, _ = hmm.model_.pooled_counts(self.pool, n_jobs)

    def draw(self, share: float, n_samples: int, exact: bool) -> np.ndarray:
        """Models from the prior times the pool's likelihood to the power `share`."""
        rng = np.random.default_rng(self.seed)
        a = self.prior + share * self.hmm.model_.flat(self.counts)
        check_features(n_samples, len(a))
        draws = np.maximum(rng.gamma(a, size=(n_samples, len(a))), SMALLEST)
        if exact and share:
            self._walk(draws, a, share, rng)
        return draws

    def embed(self, draws: np.ndarray, sequences: list[Symbols]) -> Features:
        """Each sequence's likelihoods under the drawn models, as a unit vector."""
        data, shape = self.hmm.encode(sequences), self.hmm.model_
        check_features(3, len(data), len(draws))
        scores = tracked_map(
            "Scoring models", lambda draw: shape.weighted(draw).scores(data), [*draws], self.n_jobs
        )
        likelihoods = np.exp(scores - np.max(scores, axis=0)).T
        return Features.dense(likelihoods / np.linalg.norm(likelihoods, axis=1, keepdims=True))

    def _walk(
        self, draws: np.ndarray, a: np.ndarray, share: float, rng: np.random.Generator
    ) -> None:
        """Replace `draws` by Hamiltonian Monte Carlo on the log weights, with masses `a`."""
        logs, step = np.log(draws[0]), len(a) ** -0.25
        density, slope = self._log_density(logs, a, share)
        for index in range(-BURN_IN, len(draws)):
            push, leap = rng.normal(size=len(a)) * np.sqrt(a), step * rng.uniform(0.7, 1.3)
            energy = (push**2 / a).sum() / 2 - density
            moved, new_slope = logs, slope
            with as_part("Drawing models", index + BURN_IN, len(draws) + BURN_IN):
                for _ in range(LEAPS):
                    push = push + leap / 2 * new_slope
                    moved = moved + leap * push / a
                    new_density, new_slope = self._log_density(moved, a, share)
                    push = push + leap / 2 * new_slope
            chance = np.exp(min(energy - (push**2 / a).sum() / 2 + new_density, 0))
            if rng.random() < chance:
                logs, density, slope = moved, new_density, new_slope
            if index < 0:
                step *= np.exp((chance - 0.8) / 2)
            else:
                draws[index] = _weights(logs)

    def _log_density(
        self, logs: np.ndarray, a: np.ndarray, share: float
    ) -> tuple[float, np.ndarray]:
        """The mean-field density with the true likelihood in place of its own, and the gradient."""
        weights = _weights(logs)
        model = self.hmm.model_.weighted(weights)
        counts, score = model.pooled_counts(self.pool, self.n_jobs)
        stand_in = model.flat(self.counts) @ np.log(model.flat(model.probabilities))
        surplus = Counts(*(new - old for new, old in zip(counts, self.counts, strict=True)))
        density = a @ logs - weights.sum() + share * (score - stand_in)
        return density, a - weights + share * model.gradient(surplus)


def _weights(logs: np.ndarray) -> np.ndarray:
    # Too long a leap is refused anyway, but must not overflow on its way.
    return np.exp(np.clip(logs, np.log(SMALLEST), 100))
