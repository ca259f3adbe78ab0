"""Seeger's mutual-information kernel (2002): alike if the same models explain them."""

import copy
from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ..data.alphabet import Symbols
from ..errors import InputError
from ..threads import serial_blas
from .base import OnHMM
from .checks import generator
from .features import Representation
from .hmm import HMM
from .markov import Chain
from .options import DEFAULT
from .sampling import Posterior

PROBES = 32  # sequences, and models, from which the default trust is judged


class MutualInformationKernel(OnHMM):
    """K(x, x') = Q(x, x') / sqrt(Q(x, x) Q(x', x')), with Q the mean of p(x | m) p(x' | m).

    The models m follow the prior times the likelihood of the n sequences given to `fit`, raised
    to the power `trust` / n.

    Parameters
    ----------
    model : "markov" is a Markov chain of this `order`, in closed form. "hmm" averages over
        `n_samples` models of the shape of `hmm`, drawn with `random_state`.
    trust : from 0, the prior alone, to n, the full posterior. None takes the trust at which a
        typical pair has a kernel value near 1/2, so that it is neither all 0 nor all 1.
    sampler : "mean-field" holds the posterior of the hidden paths fixed, so draws cost nothing.
        "exact" is Hamiltonian Monte Carlo, with six passes over the sequences for each draw.
    prior : the pseudocount of the Dirichlet prior on every distribution.

    Attributes
    ----------
    trust_, max_trust_ : the trust in use, and n.
    """

    def __init__(
        self,
        model: str = DEFAULT.model,
        *,
        trust: float | None = None,
        order: int = DEFAULT.order,
        prior: float = DEFAULT.prior,
        hmm: HMM | None = None,
        n_samples: int = DEFAULT.n_samples,
        sampler: str = DEFAULT.sampler,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.model = model
        self.trust = trust
        self.order = order
        self.prior = prior
        self.hmm = hmm
        self.n_samples = n_samples
        self.sampler = sampler
        self.random_state = random_state
        self.n_jobs = n_jobs

    def with_trust(self, trust: float | None) -> Self:
        """A fitted copy with another trust, without fitting the model again."""
        check_is_fitted(self)
        twin = copy.copy(self)
        twin.trust, twin._choices = trust, {}
        twin.check_parameters()
        with serial_blas():
            twin._temper()
            twin._embed_train(self.sequences_)
        return twin

    def for_size(self, count: int) -> Self:
        return super().for_size(count).set_params(trust=self.trust and min(self.trust, count))

    def choices(self) -> dict[str, np.ndarray]:
        return dict(self._choices)

    def _learn(self, pool: list[Symbols]) -> None:
        self.max_trust_ = len(pool)
        # In sorted order, so that the order of the rows cannot change the trust.
        self._probes = sorted(pool, key=tuple)[:: -(-len(pool) // PROBES)]
        self._family: Chain | Posterior
        if self.model == "markov":
            self._family = Chain(pool, self.order, self.prior)
        else:
            self.hmm_ = self._fit_hmm(pool)
            seed = int(generator(self.random_state).integers(2**63))
            self._family = Posterior(pool, self.hmm_, self.prior, seed, self.n_jobs)
        self._temper()

    def _temper(self) -> None:
        if self.trust is not None and self.trust > self.max_trust_:
            raise InputError(
                f"trust must be a number from 0 to {self.max_trust_}, not {self.trust}."
            )
        if not self._choices:
            trust = self._suitable_trust() if self.trust is None else self.trust
            self._choices = self._choose(trust, self.n_samples, self.sampler == "exact")
        self.trust_ = float(self._choices["trust"])

    def _choose(self, trust: float, n_samples: int, exact: bool) -> dict[str, np.ndarray]:
        choices = {"trust": np.array(float(trust))}
        if isinstance(self._family, Posterior):
            choices["draws"] = self._family.draw(trust / self.max_trust_, n_samples, exact)
        return choices

    def _represent(self, choices: dict[str, np.ndarray], xs: list[Symbols]) -> Representation:
        if isinstance(self._family, Posterior):
            return self._family.embed(choices["draws"], xs)
        return self._family.embed(float(choices["trust"]) / self.max_trust_, xs)

    def _suitable_trust(self) -> float:
        """The trust at which the median of K is near 1/2; -log K falls about as 1 / trust."""
        trust, size = float(self.max_trust_), len(self._probes)
        if size < 2:
            return trust
        for _ in range(3):
            probes = self._represent(self._choose(trust, PROBES, False), self._probes)
            values = np.zeros((size, size))
            probes.against(probes)(values, slice(0, size), 0)
            typical = max(np.median(values[np.triu_indices(size, 1)]), 1e-9)
            trust = float(np.clip(trust * -np.log2(typical), 1, self.max_trust_))
        return trust

    def _embed(self, sequences: list[Symbols]) -> Representation:
        return self._represent(self._choices, sequences)
