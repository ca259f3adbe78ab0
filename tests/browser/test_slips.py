"""No slip of the hand destroys a run, and slow work shows itself and stops."""

import threading
import time

import pytest
from playwright.sync_api import expect

import seqlvq
from command_line import MOTIFS
from seqlvq.progress import report
from seqlvq_dashboard.views.cards.map import Map

MATRIX = "cost,A,B,C,D,gap\nA,0,1,2,2,1\nB,1,0,2,2,1\nC,2,2,0,1,1\nD,2,2,1,0,1\ngap,1,1,1,1,0"


def test_undo_brings_back_whatever_was_replaced(open_page):
    page = open_page(speed="top", stop_every=4)
    page.upload(MOTIFS.read_text())
    page.eventually(lambda: page.state.recipe.data.own is not None)
    page.press("Play")
    page.at_epoch(4)
    history = page.state.history

    def undo(epoch=4):
        page.eventually(lambda: page.state.history is not history and not page.state.loading)
        page.press("Undo")
        page.eventually(lambda: page.state.history is history)
        page.at_epoch(epoch)

    page.press("Defaults")  # already chosen
    page.field("Data").focus()
    page.page.keyboard.press("ArrowUp")
    page.eventually(lambda: page.state.recipe.data.name == "coding")
    page.page.keyboard.press("ArrowUp")
    page.eventually(lambda: page.state.recipe.data.name == "digits")
    undo()
    page.field("Lesson").select_option("gap")
    undo()
    assert page.state.lesson is None
    page.page.get_by_role("button", name="Reset").dblclick()
    undo()
    page.field("Epoch").fill("2")
    page.at_epoch(2)
    page.enter("Cost rate", "0.05")
    undo(epoch=2)
    expect(page.field("Cost rate")).to_have_value("0.15")
    page.page.keyboard.press("Control+Shift+Z")
    expect(page.field("Cost rate")).to_have_value("0.05")

    page.field("Data").select_option("gap")
    page.eventually(lambda: page.state.recipe.data.name == "gap")
    page.field("Data").select_option(label="Pasted text")
    page.eventually(lambda: page.state.train.sequences == history.train.sequences)


def test_a_double_click_only_resets_the_zoom(open_page):
    page = open_page(epoch=6)
    page.at_epoch(6)
    whole = page.place("accuracy", 2, 0.9)
    page.page.mouse.move(*page.place("accuracy", 4, 0.95))
    page.page.mouse.wheel(0, -400)
    page.eventually(lambda: page.place("accuracy", 2, 0.9) != whole)
    page.page.mouse.dblclick(*page.place("accuracy", 4, 0.95), delay=40)
    page.eventually(lambda: page.place("accuracy", 2, 0.9) == pytest.approx(whole))
    page.click("scoring", 2, 0)  # a later click, which has then been heard
    page.sees("started at")
    assert page.state.snapshot.epoch == 6


def test_the_matrix_and_the_test_size_stay_or_it_is_said_why_not(open_page):
    page = open_page(test_size=0.3)
    page.on_server(lambda session: session.intake.open("matrix"))
    page.field("Pasted text").fill(MATRIX)
    page.press("Read the text")
    page.press("Start from this matrix")
    page.press("Teaching")
    page.field("Data").select_option("gap")
    page.sees("This run starts from your matrix too.")
    assert page.state.snapshot.costs.matrix[0, 2] == 2 and page.state.settings.locality == 0
    page.upload("sequence,label\n" + "".join(f"X{'Y' * k}Z,{k % 2}\n" for k in range(20)))
    page.sees("Your starting matrix lacks these data's symbols")
    assert page.state.settings.start_costs is None and len(page.state.bench.test) == 6


def test_the_dialog_keeps_its_text_and_the_keys(open_page):
    page = open_page()
    page.field("Data").select_option(label="Your own data…")
    page.field("Pasted text").fill("half a table")
    page.page.mouse.click(5, 5)
    page.page.reload()
    expect(page.field("Pasted text")).to_have_value("half a table")
    page.page.evaluate("document.activeElement.blur()")
    for key in ("ArrowRight", "Space", "Escape"):
        page.page.keyboard.press(key)
    expect(page.page.get_by_role("dialog")).to_have_count(0)
    assert (page.state.snapshot.epoch, page.state.playing) == (0, False)
    page.field("Data").select_option(label="Your own data…")
    expect(page.field("Pasted text")).to_have_value("half a table")


@pytest.fixture
def slow(monkeypatch):
    """`slow(owner, name)` makes a method crawl until it is cancelled, which sets the result."""

    def make(owner, name):
        stopped = threading.Event()

        def crawl(*_, **__):
            monkeypatch.setattr(owner, name, works)
            try:
                for step in range(3000):
                    report("Aligning", step / 3000)
                    time.sleep(0.02)
            finally:
                stopped.set()

        works = getattr(owner, name)
        monkeypatch.setattr(owner, name, crawl)
        return stopped

    return make


def test_slow_work_shows_its_time_left_and_stops(open_page, slow):
    page = open_page(epoch=1)
    page.at_epoch(1)
    page.click("scoring", 2, 0)
    page.sees("started at")
    history, views = page.state.history, page.page.get_by_role("main")

    stopped = slow(seqlvq.Trainer, "__init__")
    page.field("Data").select_option("gap")
    page.sees("s left")
    expect(views).to_have_attribute("aria-busy", "true")
    expect(page.page.locator(".score")).to_be_empty()
    page.enter("Set cost", "3")
    page.field("Data").select_option("coding")
    assert stopped.wait(30)
    page.at_epoch(0)
    assert (page.state.recipe.data.name, page.state.history.changes) == ("coding", ())
    page.press("Undo")
    page.at_epoch(1)

    for method, button, title in (("__init__", "Reset", "Loading…"), ("step", "Step", "Training…")):
        stopped = slow(seqlvq.Trainer, method)
        page.press(button)
        page.sees(title)
        page.press("Cancel")
        assert stopped.wait(30)
        expect(views).to_have_attribute("aria-busy", "false")
        assert page.state.history is history

    stopped = slow(Map, "prepare")
    page.press("Step")
    page.sees("Drawing…")
    page.at_epoch(2)
    page.field("Data").select_option("gap")
    assert stopped.wait(30)
    page.sees("Undo brings back")
