"""A hidden Markov model over discrete symbols, learned by Baum-Welch."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from ..data.alphabet import Alphabet, Encoded, as_sequences
from ..errors import InputError
from ..progress import as_part
from .checks import Configured, check_features, generator
from .options import DEFAULT
from .probabilities import Probabilities
from .topology import ergodic, has_positions, left_right


class HMM(Configured):
    """A discrete hidden Markov model. `fit` is `start` followed by up to `n_iter` of `step`.

    Parameters
    ----------
    n_states : None chooses from the topology and the sequences' length.
    topology : "ergodic" allows every transition. "left-right" starts in the first state and then
        stays, goes one on, or skips up to `max_skip` states. "anchored" is left-right and also ends
        in the last state. "auto" is anchored if symbols depend on their position, else ergodic.
    n_iter : None is 30 steps for an ergodic model and 3 for the others, which start near their
        answer and with more steps give up position for local patterns.
    tol : `fit` stops early once a step gains less than `tol` nats a symbol; 0 never does.
    pseudocount : added to every allowed count, which keeps surplus states and rare symbols valid.
    random_state : seeds the ergodic model's start; the other starts are not random.

    Attributes
    ----------
    alphabet_, topology_, n_states_ : as found or chosen.
    start_, transitions_, emissions_ : states, states x states and states x symbols.
    end_ : each state's probability of stopping, the rest of its row; zero unless anchored.
    history_ : the training log-likelihood at the start and after each step.
    """

    history_: tuple[float, ...]

    def __init__(
        self,
        n_states: int | None = None,
        topology: str = DEFAULT.topology,
        *,
        max_skip: int = DEFAULT.max_skip,
        n_iter: int | None = None,
        tol: float = DEFAULT.tol,
        pseudocount: float = DEFAULT.pseudocount,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_states = n_states
        self.topology = topology
        self.max_skip = max_skip
        self.n_iter = n_iter
        self.tol = tol
        self.pseudocount = pseudocount
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, sequences: Any, y: Any = None) -> Self:
        self.start(sequences)
        while self.n_iter_ < self.max_iter_ and not self.converged_:
            with as_part("Fitting the HMM", self.n_iter_, self.max_iter_):
                self.step()
        return self

    def start(self, sequences: Any) -> Self:
        """Choose the shape and the starting probabilities, ready for `step`."""
        self.check_parameters()
        sequences = as_sequences(sequences)
        alphabet = Alphabet.of(sequences)
        if not len(alphabet):
            raise InputError("An HMM needs at least one sequence that is not empty.")
        data, n_symbols = alphabet.encode(sequences), len(alphabet)
        topology = self.topology
        if topology == "auto":
            topology = "anchored" if has_positions(data, n_symbols) else "ergodic"
        if topology == "ergodic":
            model = ergodic(data, n_symbols, self.n_states, generator(self.random_state))
        else:
            model = left_right(data, n_symbols, self.n_states, self.max_skip, topology)
        self._adopt(model, data, ())
        self.alphabet_ = alphabet
        return self

    def step(self) -> Self:
        """One step of Baum-Welch. Nothing is changed in place, so a `copy.copy` is a snapshot."""
        check_is_fitted(self)
        weights = self.model_.smoothed(self._counts, self.pseudocount)
        self._adopt(Probabilities.of(weights, self.topology_), self._data, self.history_)
        return self

    def step_to(self, n_iter: int) -> Self:
        """`step` until `n_iter` steps have been taken in all, converged or not."""
        while self.n_iter_ < n_iter:
            with as_part("Fitting the HMM", self.n_iter_, n_iter):
                self.step()
        return self

    def restore(
        self, model: Probabilities, alphabet: Alphabet, sequences: Any, history: list[float]
    ) -> Self:
        """Take up the `model_`, `alphabet_` and `history_` of an earlier fit."""
        self._adopt(model, alphabet.encode(as_sequences(sequences), unknown=True), ())
        self.alphabet_, self.history_ = alphabet, tuple(history)
        return self

    def unfitted(self) -> Self:
        """A copy that knows no data. If this one was stepped by hand, it takes as many steps."""
        twin = clone(self)
        if hasattr(self, "model_") and self.n_iter_ != self.max_iter_ and not self.converged_:
            twin.set_params(n_iter=self.n_iter_, tol=0)
        return twin

    def _adopt(self, model: Probabilities, data: Encoded, history: tuple[float, ...]) -> None:
        # The E-step comes first, so that a cancelled step leaves the last one intact.
        self._counts, score = model.pooled_counts(data, self.n_jobs)
        self.model_, self._data = model, data
        self.history_ = (*history, score)

    @property
    def n_states_(self) -> int:
        return self.model_.n_states

    @property
    def topology_(self) -> str:
        return self.model_.topology

    @property
    def start_(self) -> np.ndarray:
        return self.model_.start.copy()

    @property
    def transitions_(self) -> np.ndarray:
        return self.model_.by_target(self.model_.moves)

    @property
    def end_(self) -> np.ndarray:
        return (self.model_.moves - self.model_.inner_moves).sum(axis=0)

    @property
    def emissions_(self) -> np.ndarray:
        return self.model_.emissions.T.copy()

    @property
    def n_iter_(self) -> int:
        return len(self.history_) - 1

    @property
    def max_iter_(self) -> int:
        """The most steps that `fit` takes."""
        return (3 if self.model_.banded else 30) if self.n_iter is None else self.n_iter

    @property
    def converged_(self) -> bool:
        """Whether the last step changed the log-likelihood by less than `tol` a symbol."""
        changes = np.abs(np.diff(self.history_[-2:]))
        return bool((changes < self.tol * len(self._data.codes)).any())

    def score_samples(self, sequences: Any) -> np.ndarray:
        """log p(x) of each sequence; unless the model is anchored, given its length."""
        data = self.encode(sequences)
        return self.model_.expect(data, self.n_jobs).scores

    def score(self, sequences: Any, y: Any = None) -> float:
        """The log-likelihood of all the sequences."""
        return float(self.score_samples(sequences).sum())

    def posteriors(self, sequences: Any) -> list[np.ndarray]:
        """For each sequence, length x states: p(h_t = i | x)."""
        data = self.encode(sequences)
        size = len(data.codes)
        table = self.model_.expect(data, self.n_jobs, states=(np.arange(size), size)).states
        return _split(table[:, : self.n_states_], data, 0)

    def transition_posteriors(self, sequences: Any) -> list[np.ndarray]:
        """For each sequence, (length - 1) x states x states: p(h_t = i, h_t+1 = j | x)."""
        data = self.encode(sequences)
        size = len(data.codes)
        check_features(size, self.n_states_, self.n_states_)
        table = self.model_.expect(data, self.n_jobs, moves=(np.arange(size), size)).moves
        return _split(self.model_.by_target(table), data, 1)

    def encode(self, sequences: Any) -> Encoded:
        """Symbols as columns of `emissions_`; any unseen symbol is one past the last."""
        check_is_fitted(self)
        return self.alphabet_.encode(as_sequences(sequences), unknown=True)


def _split(table: np.ndarray, data: Encoded, skip: int) -> list[np.ndarray]:
    offsets = data.offsets.tolist()
    return [table[first + skip : last] for first, last in zip(offsets, offsets[1:], strict=False)]
