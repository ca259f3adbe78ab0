"""A lesson leads the page through its steps. Its claims are checked in tests/dashboard."""

from playwright.sync_api import expect

from dashboard_runs import reference
from seqlvq import Settings


def test_steps_set_the_page_up(open_page):
    page = open_page(speed="top", seed=1)
    page.press("Step")
    page.at_epoch(1)
    before = page.state
    page.field("Lesson").select_option("gap")
    fixed = reference("gap", 10, Settings.paper(rule="fixed", seed=1)).snapshot.test.accuracy
    page.sees(f"the test accuracy is {fixed:.1%} at epoch 10")
    page.page.locator(".lesson").get_by_role("button", name="fixed costs").click()
    page.sees("Fixed costs: The same run with costs that never change.")
    page.press("Next")
    page.sees("Step 2 of 3")
    page.holds(
        "accuracy.lines", "test", reference("gap", 10, Settings.paper(seed=1)).curves["test"]
    )
    expect(page.field("Lesson")).to_have_value("")

    page.enter("Prototype rate", "0.5")
    page.sees("You have changed what this step speaks of.")

    page.field("Lesson").select_option("context")
    page.sees("an SVM gets 50.0%")
    page.press("Next")
    page.sees("2 ergodic")
    assert page.page.locator(".page").evaluate("e => e.scrollHeight <= e.clientHeight")
    page.page.reload()
    page.sees("Step 2 of 5")
    page.press("Close lesson")
    expect(page.page.get_by_text("Step 2 of 5")).to_have_count(0)
    page.at_epoch(1)
    assert (page.state.history, page.state.kernel) == (before.history, before.kernel)
