"""One budget of memory for all tabs of a server."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from seqlvq import Dataset, InputError, limits

if TYPE_CHECKING:
    from seqlvq import History

    from .state import State

SHARES = 4  # where several visitors are served, each may take one


@dataclass(eq=False)
class Account:
    """What one tab has claimed, by purpose."""

    budget: Budget
    visitor: str = ""
    evict: Callable[[], object] | None = None  # set while the tab is away; called on any thread
    claims: dict[object, int] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        return sum(self.claims.copy().values())

    def claim(self, purpose: object, nbytes: int, advice: str) -> None:
        """Make room for `nbytes` in place of the last claim for `purpose`, or refuse."""
        self.budget.grant(self, purpose, nbytes, advice)

    def release(self, purpose: object) -> None:
        self.claims.pop(purpose, None)


class Budget:
    """Tabs that are away make room for those in use, the longest gone first."""

    def __init__(self, shared: bool = False) -> None:
        self._total = limits.memory()
        self._share = self._total // SHARES if shared else self._total
        self._accounts: list[Account] = []
        self._lock = threading.RLock()

    def open(self, visitor: str = "") -> Account:
        with self._lock:
            self._accounts.append(Account(self, visitor))
            return self._accounts[-1]

    def close(self, account: Account) -> None:
        with self._lock:
            account.evict = None
            if account in self._accounts:
                self._accounts.remove(account)

    def offer(self, account: Account, evict: Callable[[], object]) -> None:
        """The account may be closed, and `evict` called, when its memory is needed."""
        with self._lock:
            account.evict = evict
            self._accounts.sort(key=lambda other: other is account)

    def withdraw(self, account: Account) -> bool:
        """Take the offer back; False if it is too late."""
        with self._lock:
            account.evict = None
            return account in self._accounts

    def grant(self, account: Account, purpose: object, nbytes: int, advice: str) -> None:
        with self._lock:
            more = nbytes - account.claims.get(purpose, 0)
            own = [other for other in self._accounts if other.visitor == account.visitor]
            for group, limit in ((own, self._share), (self._accounts, self._total)):
                room = limit - sum(other.nbytes for other in group if not other.evict)
                if more > max(room, 0):
                    left = max(room + nbytes - more, 0)
                    raise InputError(
                        f"This needs about {nbytes / 1e6:,.0f} MB of memory, and the server has "
                        f"{left / 1e6:,.0f} MB left for you. {advice}"
                    )
            self._make_room(own, self._share - more, account)
            self._make_room(self._accounts.copy(), self._total - more, account)
            account.claims[purpose] = nbytes

    def _make_room(self, group: list[Account], limit: int, asking: Account) -> None:
        excess = sum(account.nbytes for account in group) - limit
        for account in group:
            if excess > 0 and account.evict and account is not asking:
                excess -= account.nbytes
                account.evict()
                self.close(account)


def held_bytes(state: State) -> int:
    """About how much the state itself holds: runs, data and uploaded files."""
    earlier = [version.history for version in (*state.undo, *state.redo)]
    histories = filter(None, [state.history, *earlier, *(p.history for p in state.tuning.pins)])
    largest: dict[int, int] = {}  # the versions of one run share most of their epochs
    data = {part for choice in state.uploads for part in choice.parts}
    for history in histories:
        run = id(history.experiment)
        largest[run] = max(largest.get(run, 0), history_bytes(history))
        data |= {part for part in (history.train, history.test) if part}
    files = sum(len(upload.content) for upload in state.files.uploads)
    return sum(largest.values()) + sum(map(_data_bytes, data)) + files


def history_bytes(history: History) -> int:
    return len(history.frames) * sum(snapshot.nbytes for snapshot in history.frames[-1])


_sizes: WeakKeyDictionary[Dataset, int] = WeakKeyDictionary()


def _data_bytes(data: Dataset) -> int:
    if data not in _sizes:
        symbol = 2 if isinstance(data.sequences[0], str) else 16
        _sizes[data] = 200 * len(data) + symbol * sum(map(len, data.sequences))
    return _sizes[data]
