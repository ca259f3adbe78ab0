"""A lesson leads the page through its steps. Its claims are checked in tests/dashboard."""

from playwright.sync_api import expect

from dashboard_runs import reference
from seqlvq import Settings
from seqlvq_dashboard.session.lessons import LESSONS


def test_steps_set_the_page_up(open_page):
    page = open_page(speed="top", seed=1)
    page.field("Lesson").select_option("gap")
    page.sees(LESSONS["gap"].steps[0].text)
    page.press("Next")
    page.sees("Step 2 of 3")
    page.holds(
        "accuracy.lines", "test", reference("gap", 10, Settings.paper(seed=1)).curves["test"]
    )
    expect(page.field("Lesson")).to_have_value("")

    page.field("Lesson").select_option("context")
    page.sees("SVM 50.0%")
    page.press("Next")
    page.sees("2 ergodic")
    assert page.page.locator(".page").evaluate("e => e.scrollHeight <= e.clientHeight")
    page.press("Back")
    page.sees("Step 1 of 5")
    page.press("Close lesson")
    expect(page.page.get_by_text("Step 1 of 5")).to_have_count(0)
