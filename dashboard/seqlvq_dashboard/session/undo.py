"""The runs that Undo and Redo lead to."""

from __future__ import annotations

from .memory import history_bytes
from .state import State, Version

MOST_VERSIONS = 20
MOST_BYTES = 256 * 2**20  # beyond the latest version


def with_current(versions: tuple[Version, ...], state: State) -> tuple[Version, ...]:
    """`versions`, and after them the run that is shown. The oldest give way."""
    kept = [*versions, Version(state.recipe, state.bench, state.history, state.snapshot)]
    kept = kept[-MOST_VERSIONS:]
    while sum(history_bytes(version.history) for version in kept[:-1]) > MOST_BYTES:
        del kept[0]
    return tuple(kept)


def before_replacing(state: State) -> tuple[Version, ...]:
    """A run that was only passed through, as by arrow keys on a menu, adds no step to undo."""
    history = state.history
    if history is None:
        return state.undo
    untouched = not history.last.epoch and not history.changes
    if untouched and state.undo and _adds_nothing(state, state.undo[-1]):
        return state.undo
    return with_current(state.undo, state)


def _adds_nothing(state: State, earlier: Version) -> bool:
    """Uploaded data stay in the menu, but an uploaded matrix is only in its run."""
    matrix = state.recipe.settings.start_costs
    return matrix is None or matrix is earlier.recipe.settings.start_costs
