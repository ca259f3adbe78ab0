"""The blend's live view."""

import numpy as np
from playwright.sync_api import expect

import seqlvq


def test_the_weights_follow_the_run_and_come_back_after_a_reload(open_page):
    page = open_page(dataset="coding", per_class=20)
    page.at_epoch(0)
    page.tab("Blend")
    page.page.get_by_role("button", name="Start a blend").dblclick()
    expect(page.page.locator(".weights > b")).to_have_count(5)
    for _ in range(3):
        page.press("Step")
    page.at_epoch(3)

    state = page.session.store.state
    run = seqlvq.Run(state.train, None, state.settings)
    weights = [run.snapshot.model.weights, *(run.step().model.weights for _ in range(3))]

    def shows(epoch):
        expect(page.page.locator(".weights > b")).to_have_text(
            [f"{weight:.0%}" for weight in weights[epoch].values()]
        )
        page.holds("weights.lines", "fisher", np.array([one["fisher"] for one in weights]))

    shows(3)
    page.sees("Most weight is on hidden context.")
    page.page.reload()
    shows(3)
    page.click("weights", 1, 0.2)
    shows(1)
    page.field("Blend").uncheck()
    page.sees("Start a blend")
