"""The costs that training can start from, for global, affine and local alignment.

The three kinds share one recursion, and differ only in these costs.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..alignment.costs import Costs
from ..alignment.substitution import from_scores, scores_of
from ..data.alphabet import Symbols
from ..errors import InputError, OptionName
from ..lvq.descent import on_grid
from .settings import Settings

KINDS = "global", "affine", "local"
BLOSUM = "BLOSUM62"

_GAPS = {"balanced": 0.75, "half": 0.5, "unit": 1.0}  # at 1/2 a replacement ties with its two gaps
_CHEAPEST_GAP = 0.25  # of the mean gap, when a given matrix is made affine
_AMINO_ACIDS, _NUCLEOTIDES = "ACDEFGHIKLMNPQRSTVWY", "ACGTUN"
_PROTEIN_SHARE = 0.95  # of standard amino acids; capital letters in prose have about 0.88
_NUCLEIC_SHARE = 0.8  # of nucleotide letters, from which it is DNA; proteins have about 0.27


class _GapCosts(NamedTuple):
    gap: float
    opening: float
    extension: float


# The gap is what comes on top of s(a, a) / 2. Local alignment is then BLAST's, with its gap
# penalties of 11 and 1.
_BLOSUM_GAPS = {
    "global": _GapCosts(4, 0, 0),
    "affine": _GapCosts(1, 10, 0.125),
    "local": _GapCosts(0, 10, 1),
}


@dataclass(frozen=True)
class Start:
    """The alignment that a run began with. As text, it says why."""

    kind: str  # one of `KINDS`
    costs: Costs
    matrix: str | None = None  # the name of a matrix that the data chose
    reason: str = ""  # a sentence, unless the settings named the kind

    @property
    def title(self) -> str:
        """As in "local alignment from BLOSUM62"."""
        return f"{self.kind} alignment" + (f" from {self.matrix}" if self.matrix else "")

    def __str__(self) -> str:
        return self.reason or f"The settings ask for {self.title}."


def candidate_starts(sequences: list[Symbols], used: list[str], settings: Settings) -> list[Start]:
    """The starts that the settings allow for these sequences, whose symbols are `used`.

    Of several, the first is global alignment.
    """
    first, frequencies = first_costs(used, settings), _frequencies(sequences, used)
    kind, cause = settings.alignment, settings.needs_global
    if cause and kind in ("affine", "local"):
        raise InputError(
            f"There is no {kind} alignment with {cause}. Set ",
            OptionName("alignment", "global"),
            ".",
        )
    if kind != "auto":
        return [Start(kind, _as_kind(first, kind, frequencies))]
    if cause:
        reason = f"The alignment is global, as {cause} allows no other."
        return [Start("global", _as_kind(first, "global", frequencies), reason=reason)]
    if first.affine:
        chance_score = frequencies @ first.over(used).coded.scores @ frequencies
        kind = "local" if chance_score < 0 else "affine"
        return [Start(kind, first, reason=f"The starting costs are those of {kind} alignment.")]
    starts = [Start(kind, _as_kind(first, kind, frequencies)) for kind in KINDS]
    own_start = settings.start_costs is not None or settings.start != Settings().start
    if not own_start and _are_amino_acids(used, frequencies):
        starts += [Start(kind, _blosum(used, kind), BLOSUM) for kind in KINDS]
    return starts


def usual_local_start(sequences: list[Symbols], used: list[str]) -> Start:
    """Smith-Waterman as one would run it without learning: with BLOSUM62 on amino acids."""
    frequencies = _frequencies(sequences, used)
    if _are_amino_acids(used, frequencies):
        return Start("local", _blosum(used, "local"), BLOSUM)
    return Start("local", _as_kind(Costs.unit(used), "local", frequencies))


def first_costs(used: list[str], settings: Settings) -> Costs:
    """The matrix that the settings name, over the symbols `used` and any that a given one adds."""
    if (given := settings.start_costs) is not None:
        if any(s not in given.alphabet and s.upper() in given.alphabet for s in used):
            given.check_symbols(used)  # BLOSUM62 would mean nothing to data in lower case
        return given.over(dict.fromkeys([*used, *given.alphabet]))
    if settings.start in _GAPS:
        return Costs.unit(used, gap=_GAPS[settings.start])
    noise = np.triu(settings.generator(0).uniform(-1, 1, (len(used) + 1,) * 2), 1)
    noise += noise.T
    if settings.start == "random":
        return Costs(used, np.round(Costs.unit(used).matrix * (1 + noise / 2) * 64) / 64)
    replacement = 1 / max(len(used) - 1, 1)
    standard = Costs.unit(used, replacement, replacement / 2)
    return Costs(used, standard.matrix * (1 + noise / 100))  # the noise breaks ties


def _as_kind(costs: Costs, kind: str, frequencies: np.ndarray) -> Costs:
    """The same replacements, with the gap costs of this kind of alignment.

    `frequencies` are those of the first symbols of `costs`. Given affine costs stay as they are.
    """
    if kind == "global":
        return Costs(costs.alphabet, costs.matrix)
    if costs.affine:
        return costs
    if costs == _blosum(list(costs.alphabet), "global"):
        return _blosum(list(costs.alphabet), kind)
    used, matrix = slice(len(frequencies)), costs.matrix.copy()
    pairs = np.outer(frequencies, frequencies)
    match_chance = pairs.trace()
    np.fill_diagonal(pairs, 0)
    replacement = np.sum(pairs * matrix[used, used]) / (pairs.sum() or 1) or 1.0
    wanted = _gap_costs(kind, match_chance)
    level = wanted.gap * replacement
    for gaps in (matrix[:-1, -1], matrix[-1, :-1]):
        # A shift changes all scores alike. It stops short of a free gap; a factor does the rest.
        gaps += max(level - frequencies @ gaps[used], level * _CHEAPEST_GAP - gaps[used].min())
        gaps[:] = on_grid(gaps * level / (frequencies @ gaps[used]), replacement)
    opening, extension = on_grid(replacement * np.array(wanted[1:]), replacement)
    return Costs(costs.alphabet, matrix, opening, extension)


def _gap_costs(kind: str, match_chance: float) -> _GapCosts:
    """In units of one replacement, given the chance that two random symbols match."""
    if kind == "affine":  # a mismatch scores just above 0, so the aligned part stays long
        return _GapCosts(0.55, 0.75, 0.02)
    # A mismatch loses this share of what a match gains, so that random symbols lose on average.
    loss = np.clip(3 * match_chance / max(1 - match_chance, 0.5), 0.25, 1)
    return _GapCosts(0.5 / (1 + loss), 1.0, 0.2)


def _blosum(symbols: list[str], kind: str) -> Costs:
    """BLOSUM62 for these symbols, in upper case or all in lower case."""
    gaps = _BLOSUM_GAPS[kind]
    matrix = _blosum_with_gap(gaps.gap).over(_as_capitals(symbols)).matrix
    return Costs(symbols, matrix, gaps.opening, gaps.extension)


@cache
def _blosum_with_gap(penalty: float) -> Costs:
    return from_scores(*scores_of(BLOSUM), penalty)[0]


def _as_capitals(symbols: list[str]) -> list[str]:
    letters = "".join(symbols)
    return [s.upper() for s in symbols] if letters.isascii() and letters.islower() else symbols


def _are_amino_acids(symbols: list[str], frequencies: np.ndarray) -> bool:
    def share(letters: str) -> float:
        return frequencies[np.isin(_as_capitals(symbols), list(letters))].sum()

    return share(_AMINO_ACIDS) >= _PROTEIN_SHARE and share(_NUCLEOTIDES) < _NUCLEIC_SHARE


def _frequencies(sequences: list[Symbols], symbols: list[str]) -> np.ndarray:
    counts = Counter(chain.from_iterable(sequences))
    return np.array([counts[symbol] for symbol in symbols]) / counts.total()
