"""The tabs of a server share one budget of memory."""

import asyncio

import pytest

from seqlvq import InputError, Settings
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.keeper import Keeper, Visitor
from seqlvq_dashboard.session.memory import Budget
from seqlvq_dashboard.session.state import State

MB = 10**6


def test_one_visitors_tabs_leave_room_for_the_others():
    budget = Budget(shared=True)
    budget.open("greedy").claim("run", 900 * MB, "")
    with pytest.raises(InputError, match="about 200 MB.*has 100 MB left for you. Less"):
        budget.open("greedy").claim("run", 200 * MB, "Less.")
    for visitor in "abc":
        budget.open(visitor).claim("run", 1000 * MB, "")
    with pytest.raises(InputError, match="has 100 MB left"):
        budget.open("late").claim("run", 101 * MB, "")


def test_tabs_that_are_away_give_way_in_the_order_of_leaving_and_only_if_it_helps():
    budget, evicted = Budget(), []
    tabs = {name: budget.open() for name in "abcd"}
    for account in tabs.values():
        account.claim("run", 1000 * MB, "")
    for name in "cab":
        budget.offer(tabs[name], lambda name=name: evicted.append(name))
    with pytest.raises(InputError):
        budget.open().claim("run", 3001 * MB, "")
    assert evicted == []
    tabs["d"].claim("run", 2500 * MB, "")
    assert evicted == ["c", "a"]
    assert [budget.withdraw(tabs[name]) for name in "ab"] == [False, True]


def test_a_run_too_large_for_a_visitors_share_is_refused_and_the_last_one_stays():
    async def visit():
        keeper = Keeper(asyncio.get_running_loop(), shared=True)
        tab = keeper.open(Visitor("browser"), State())
        player = tab.session.player
        player.start()
        await player.idle()
        player.start(DataChoice("gap", per_class=5000, test_size=0.05), Settings(landmarks=9500))
        await player.idle()
        keeper.close(tab)
        return player.state

    state = asyncio.run(visit())
    assert "MB left for you. Use fewer landmarks" in state.notice
    assert state.recipe.data.name == state.data.name == "replacement"
