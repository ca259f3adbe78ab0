"""Hurried hands, and faults of our own."""

import pytest
from playwright.sync_api import expect

from seqlvq_dashboard.session import painter
from seqlvq_dashboard.views.cards.map import Map


def test_a_field_that_has_the_focus_is_left_alone_during_play(open_page):
    page = open_page(speed="10")
    page.click("scoring", 2, 0)
    page.press("Play")
    field = page.field("Set cost")
    field.focus()
    page.page.keyboard.press("Control+a")
    shown, epoch = field.input_value(), page.session.store.state.snapshot.epoch
    page.eventually(lambda: page.session.store.state.snapshot.epoch > epoch + 12)
    assert field.input_value() == shown
    page.page.keyboard.type("2")
    page.page.keyboard.press("Enter")
    page.eventually(lambda: bool(page.session.store.state.history.changes))
    assert list(map(str, page.session.store.state.history.changes)) == ["cost of A and C = 2"]

    page.press("Pause")
    page.press("Reset")
    expect(field).to_have_value("1")


def test_refused_values_are_put_back_each_time(open_page):
    page = open_page(dataset="chromosomes-simulated", per_class=6)
    for _ in range(2):  # the second refusal changes nothing in the state
        page.enter("Seed", "x")
        expect(page.field("Seed")).to_have_value("0")
    page.field("Data").select_option(label="Your own data…")
    page.press("Close")
    expect(page.field("Data")).to_have_value("chromosomes-simulated")


@pytest.mark.parametrize(("owner", "name"), [(Map, "is_visible"), (painter, "query_of")])
def test_a_fault_in_painting_shows_and_the_tab_lives_on(
    open_page, monkeypatch, caplog, owner, name
):
    page = open_page()
    with monkeypatch.context() as patch:
        faults = [ZeroDivisionError()]
        works = getattr(owner, name)

        def once(*arguments):
            if faults:
                raise faults.pop()
            return works(*arguments)

        patch.setattr(owner, name, once)
        page.press("Step")
        page.sees("Something went wrong (ZeroDivisionError)")
    page.press("Step")
    page.at_epoch(2)
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
