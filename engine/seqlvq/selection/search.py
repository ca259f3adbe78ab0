"""Which settings to try next: each change alone, and then the combinations that Optuna suggests."""

from collections.abc import Iterator
from threading import Lock
from typing import Any

from ..training.settings import Settings

CHOICES: dict[str, tuple[Any, ...]] = {
    "blend": (False, True),
    "prototype_rate": (1.0,),  # a lower one only slows the climb
    "alignment": ("auto",),
    "normalise": (True,),
    "start": ("balanced",),
    "hebbian_rate": (0.003, 0.05),
    "locality": (0.0, 1.5, 4.0),
    "sharpness": (10.0, 30.0, 100.0),
    "prototypes_per_class": (1, 3),
    "cost_prior": (10.0, 100.0, 1500.0),
    "cost_rate": (0.05, 0.15, 0.4),
}
"""The settings that matter most, in the order in which a short budget is spent on them."""

PRICE_OF_A_CHANGE = 0.002  # so that a change must earn its place in the best candidate
_MOST_REPEATS = 50  # suggestions in a row that were tried before; then the search has settled

_quiet = Lock()


class Search:
    """`record` the score of the current settings, and then that of each candidate it yields."""

    def __init__(self, current: Settings, on_kernel: bool) -> None:
        self.current = current
        self.choices = {
            name: sorted({getattr(current, name), *values})
            for name, values in CHOICES.items()
            if name not in current.unused(on_kernel)
        }
        self._merits: dict[Settings, float] = {}

    def changes(self, candidate: Settings) -> dict[str, Any]:
        values = {name: getattr(candidate, name) for name in self.choices}
        return {name: v for name, v in values.items() if v != getattr(self.current, name)}

    def single_changes(self) -> list[Settings]:
        return [
            self.current.replace(**{name: value})
            for name, values in self.choices.items()
            for value in values
            if value != getattr(self.current, name)
        ]

    def record(self, candidate: Settings, score: float) -> None:
        self._merits[candidate] = score - PRICE_OF_A_CHANGE * len(self.changes(candidate))

    def rule_out(self, candidate: Settings) -> None:
        """Try no more of a single change that was refused. A refused combination just loses."""
        if len(changes := self.changes(candidate)) > 1:
            self.record(candidate, 0.0)
        else:
            for name, value in changes.items():
                self.choices[name].remove(value)

    @property
    def best(self) -> Settings:
        return max(self._merits, key=self._merits.__getitem__, default=self.current)

    def __iter__(self) -> Iterator[Settings]:
        yield from self.single_changes()
        yield from self._combinations()

    def _combinations(self) -> Iterator[Settings]:
        """Optuna sees a value by its place among the choices, which keeps their order."""
        import optuna

        places: dict[str, Any] = {
            name: optuna.distributions.IntDistribution(0, len(values) - 1)
            for name, values in self.choices.items()
        }
        study = _study(self.current.seed)
        for tried, merit in self._merits.items():
            own = {
                name: values.index(getattr(tried, name)) for name, values in self.choices.items()
            }
            study.add_trial(optuna.create_trial(params=own, distributions=places, value=merit))
        repeats = 0
        while repeats < _MOST_REPEATS:
            trial = study.ask(places)
            values = {name: self.choices[name][place] for name, place in trial.params.items()}
            candidate = self.current.replace(**values)
            repeats = repeats + 1 if candidate in self._merits else 0
            if candidate not in self._merits:
                yield candidate
            study.tell(trial, self._merits[candidate])


def _study(seed: int) -> Any:
    """Optuna announces a new study, so its logging is turned down for that moment."""
    import optuna

    sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=0)
    with _quiet:
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        try:
            return optuna.create_study(direction="maximize", sampler=sampler)
        finally:
            optuna.logging.set_verbosity(verbosity)
