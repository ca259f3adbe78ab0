"""What a result is a result of: the data, the settings, the kernel and the epochs."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Self
from weakref import WeakKeyDictionary

from ..alignment.costs import Costs
from ..alignment.substitution import from_scores, matrix_names, scores_of
from ..data.dataset import Dataset
from ..errors import InputError, counted
from ..kernels.catalogue import recognise
from ..training.settings import Settings

_identities: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class Basis:
    """It is small, as it holds no rows. `differences` tells whether a result still holds."""

    name: str
    rows: int
    classes: tuple[Any, ...]
    simulated: bool
    identity: str  # a digest of the sequences and their labels
    settings: Settings  # with those that have no effect at their defaults
    kernel: str | None  # in words
    epochs: int

    @classmethod
    def of(cls, data: Dataset, settings: Settings, epochs: int, kernel: Any = None) -> Self:
        return cls(
            data.name,
            len(data),
            tuple(data.classes.tolist()),
            data.simulated,
            _identity(data),
            effective(settings, kernel is not None),
            None if kernel is None else _kernel_in_words(kernel),
            epochs,
        )

    @property
    def data_in_words(self) -> str:
        """As in "chromosomes, 495 sequences, classes 4, 5, 6"."""
        name = f"{self.name or 'unnamed data'}{' (simulated data)' if self.simulated else ''}"
        classes = "classes " + ", ".join(map(str, self.classes))
        if len(classes) > 50:
            classes = f"{len(self.classes):,} classes"
        return f"{name}, {counted(self.rows, 'sequence')}, {classes}"

    @property
    def settings_in_words(self) -> str:
        """The kernel, and the settings that are not at their defaults."""
        settings = in_words(self.settings.changed()) or "default settings"
        return f"{self.kernel}, {settings}" if self.kernel else settings

    def __str__(self) -> str:
        return f"{self.data_in_words}; {self.settings_in_words}; {counted(self.epochs, 'epoch')}"

    def differences(self, now: Basis, apart_from: Iterable[str] = ()) -> list[str]:
        """How `now` differs, as in "cost_rate was 0.15, now 0.3"; empty if the result holds.

        `apart_from` names settings that do not count, such as those that a sweep varied.
        """
        found = []
        if self.identity != now.identity:
            other = "other rows" if self.data_in_words == now.data_in_words else now.data_in_words
            found.append(f"the data was {self.data_in_words}, now {other}")
        if self.kernel != now.kernel:
            found.append(f"it ran on {self.kernel or 'alignment'}, now {now.kernel or 'alignment'}")
        ignored = set(apart_from).union(*(b.settings.unused(bool(b.kernel)) for b in (self, now)))
        for name, before in self.settings.values().items():
            after = getattr(now.settings, name)
            if after != before and name not in ignored:
                other = "another" if written(after) == written(before) else written(after)
                found.append(f"{name} was {written(before)}, now {other}")
        if self.epochs != now.epochs:
            found.append(f"it ran for {counted(self.epochs, 'epoch')}, now {now.epochs:,}")
        return found


def effective(settings: Settings, on_kernel: bool) -> Settings:
    """With the unused settings at their defaults, so that equal runs have equal settings."""
    unused = settings.unused(on_kernel)
    return Settings(**{name: v for name, v in settings.changed().items() if name not in unused})


def in_words(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} {written(value)}" for name, value in values.items())


def written(value: Any) -> str:
    """A setting's value as one would type it."""
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, str):
        return value
    if isinstance(value, int | None):
        return str(value).lower()
    return (matrix_name(value) if isinstance(value, Costs) else None) or "given"


def matrix_name(costs: Costs) -> str | None:
    """The name of Biopython's matrix that gives these costs, over its own alphabet or another."""
    # On the twenty amino acids BLASTP is BLOSUM62, which is the better known.
    for name in sorted(matrix_names(), key=lambda name: name == "BLASTP"):
        named = _named_costs(name)
        shared = sum(symbol in named.alphabet for symbol in costs.alphabet)
        if 2 * shared >= len(costs.alphabet) and named.over(costs.alphabet) == costs:
            return name
    return None


@cache
def _named_costs(name: str) -> Costs:
    return from_scores(*scores_of(name))[0]


def _identity(data: Dataset) -> str:
    if data not in _identities:
        digest = hashlib.sha256()
        for row in zip(data.sequences, data.label_codes().tolist(), strict=True):
            digest.update(ascii(row).encode())
        _identities[data] = digest.hexdigest()
    return _identities[data]


def _kernel_in_words(kernel: Any) -> str:
    try:
        name, options = recognise(kernel)
    except StopIteration, InputError:  # a kernel of one's own, or options beyond the menus'
        return " ".join(repr(kernel.unfitted()).split())
    changed = in_words(options.changed())
    return f"the {name} kernel ({changed})" if changed else f"the {name} kernel"
