"""A session outlives its page, and belongs to its browser tab alone."""

import gc
import threading
import time
import weakref
from urllib.parse import parse_qs, urlsplit

import pytest
from bokeh.server.session import ServerSession
from playwright.sync_api import expect

import seqlvq
from command_line import MOTIFS
from seqlvq_dashboard import app
from seqlvq_dashboard.session import keeper

# Lets a test cut the line, or hold back what the page sends.
LINE = """
const send = WebSocket.prototype.send
window.held = null
WebSocket.prototype.send = function (data) {
    window.socket = this
    window.held ? window.held.push(data) : send.call(this, data)
}
window.letGo = () => { const all = held; held = null; all.forEach((data) => socket.send(data)) }
const replace = history.replaceState.bind(history)
window.rewrites = []
history.replaceState = (...all) => (rewrites.push(performance.now()), replace(...all))
"""


def query(page):
    found = parse_qs(urlsplit(page.page.evaluate("location.href")).query)
    return {name: values[0] for name, values in found.items()}


def test_all_is_there_after_a_reload_or_a_cut_and_only_in_that_tab(open_page):
    page, asked = open_page(script=LINE), []
    page.page.on("dialog", lambda dialog: asked.append(dialog.type) or dialog.accept())
    page.press("Step")
    page.at_epoch(1)
    page.page.reload()
    page.at_epoch(1)
    assert asked == []  # the address holds all of this

    page.upload(MOTIFS.read_text())
    page.sees("Undo brings back")
    page.press("Step")
    page.at_epoch(1)
    page.tab("Tuning")
    page.press("Pin this run")
    page.press("Sweep")
    page.enter("Epochs", "1")
    page.press("Run")
    page.sees("A click loads one.")
    before = page.state
    page.page.reload()
    page.sees("A click loads one.")
    assert asked == ["beforeunload"]

    page.page.evaluate("held = []")
    page.sees("seqlvq has not answered")
    page.page.evaluate("letGo()")
    expect(page.page.get_by_text("seqlvq has not answered")).to_have_count(0)

    page.page.route("**/liveness", lambda route: route.fulfill(status=304))
    page.page.evaluate("socket.close()")
    page.sees("The connection to seqlvq is lost.")
    assert page.page.evaluate("document.body.inert")
    with page.page.expect_navigation():
        page.page.unroute("**/liveness")
    page.sees("A click loads one.")
    assert page.state.history is before.history and page.state.tuning == before.tuning
    page.press("Step")
    page.at_epoch(2)

    assert open_page(**query(page)).state.uploads == ()
    with page.page.context.expect_page() as opened:  # as "Duplicate tab" does
        page.page.evaluate("open(location.href)")
    opened.value.get_by_role("button", name="Step", exact=True).click()
    expect(opened.value.get_by_text("Epoch 3", exact=True)).to_be_visible()
    assert page.state.snapshot.epoch == 2


def test_a_new_page_is_drawn_before_the_old_one_is_missed(open_page, monkeypatch):
    page = open_page(epoch=1)
    page.at_epoch(1)
    monkeypatch.setattr(keeper, "_LOOK", 5)
    page.page.wait_for_timeout(300)  # until the next look
    page.page.reload()
    page.at_epoch(1)


def test_a_slow_reload_sends_nothing_into_a_closed_line(open_page, monkeypatch):
    """Firefox closes the line as a reload begins, and runs the old page until the new one comes."""
    page, create_app, visits = open_page(), app.create_app, []

    def slowly(*arguments):
        visits.append(arguments)
        time.sleep(1.2)  # longer than a heartbeat
        return create_app(*arguments)

    monkeypatch.setattr(app, "create_app", slowly)
    page.page.reload()
    page.at_epoch(0)
    assert len(visits) == 1


def test_a_page_that_takes_minutes_to_connect_asks_nothing_of_the_internet(open_page, monkeypatch):
    page, held, looked = open_page(), [], threading.Event()
    page.page.route("**/bokeh.min.js*", lambda route: held.append(route))
    page.page.goto(page.page.url.partition("?")[0] + "?epoch=2", wait_until="commit")
    page.eventually(lambda: page.page.evaluate("true") and bool(held))  # lets the route run

    waited = property(lambda _: looked.set() or 4 * 60_000)
    monkeypatch.setattr(ServerSession, "milliseconds_since_last_unsubscribe", waited)
    assert looked.wait(30)
    held.pop().continue_()
    page.at_epoch(2)


def test_a_cut_is_noticed_after_the_user_chose_to_stay(open_page):
    page = open_page(script=LINE)
    expect(page.page.locator("meta[name=viewport]")).to_have_count(1)
    page.page.evaluate("dispatchEvent(new Event('beforeunload'))")
    echo = "[...Bokeh.documents[0].all_models].find((model) => 'echo' in model.properties).echo"
    page.page.wait_for_function(f"{echo} > {page.page.evaluate(echo) + 1}")
    page.page.route("**/liveness", lambda route: route.fulfill(status=304))
    page.page.evaluate("socket.close()")
    page.sees("The connection to seqlvq is lost.")

    # Sizes, keys and clicks stay in the page. To send one would be an error in the console.
    whole = page.place("map", 1, 1)
    page.page.set_viewport_size({"width": 1100, "height": 600})
    page.eventually(lambda: page.place("map", 1, 1) != whole)
    page.page.locator("body").dispatch_event("keydown", {"key": " "})
    page.page.locator("[aria-label=Step]").dispatch_event("click")


def test_another_link_in_the_same_tab_is_followed_and_can_be_undone(open_page):
    page = open_page(epoch=2)
    page.at_epoch(2)
    link = "?dataset=gap&epoch=1&self=1&utm_source=x?from=mail"
    page.page.goto(page.page.url.partition("?")[0] + link)
    page.at_epoch(1)
    assert (page.state.data.name, page.state.notice) == ("gap", None)
    page.press("Undo")
    page.at_epoch(2)
    expect(page.field("Data")).to_have_value("replacement")


def test_the_address_follows_play_within_what_safari_allows(open_page):
    page = open_page(
        script=LINE, speed="top", per_class_costs="true", costs="change", **{"class": 2}
    )
    expect(page.field("Matrix of")).to_have_value("1")
    page.press("Play")
    page.eventually(lambda: page.page.evaluate("rewrites.length") > 36)
    first, *later = page.page.evaluate("rewrites")
    assert 1 + len(later) <= 31 + (later[-1] - first) / 500
    assert page.state.playing and int(query(page)["epoch"]) > 30
    assert (query(page)["class"], query(page)["costs"]) == ("2", "change")


def test_a_paused_replay_keeps_its_target_and_a_closed_tab_stops_it(open_page, monkeypatch):
    changes = '[[1,{"cost_rate":0.1}],[99999,{"cost_rate":0.2}]]'
    page = open_page(epoch=100_000, changes=changes)
    page.eventually(lambda: page.state.snapshot.epoch > 2)
    page.press("Pause")
    expect(page.field("Play")).to_be_visible()
    assert (query(page)["epoch"], query(page)["changes"]) == ("100000", changes)
    page.press("Play")

    waiting, wait = threading.Event(), threading.Event.wait
    awake = page.session.jobs._awake
    monkeypatch.setattr(awake, "wait", lambda s: wait(awake, s) or waiting.set())
    page.page.close()
    assert waiting.wait(30)
    epoch = page.state.snapshot.epoch
    waiting.clear()
    assert waiting.wait(30) and page.state.snapshot.epoch == epoch


@pytest.mark.parametrize("cause", ["time", "memory"])
def test_a_kept_session_is_freed_when_its_time_is_over_or_its_memory_is_needed(
    open_page, monkeypatch, cause
):
    if cause == "time":
        monkeypatch.setattr(keeper, "KEPT_MINUTES", 0.001)
    page, other = open_page(speed="top"), open_page()
    page.press("Play")
    page.eventually(lambda: page.state.snapshot.epoch > 3)
    runs, account = weakref.WeakSet([page.state.history.experiment]), page.session.jobs.account
    page.page.close()
    if cause == "memory":
        page.eventually(lambda: account.evict is not None)
        own = other.session.jobs.account
        page.eventually(lambda: own.claim("all", seqlvq.limits.memory() - own.nbytes - 10**6, ""))
        own.release("all")

    def freed():
        gc.collect()
        return page.session is None and not runs

    page.eventually(freed)
