"""The views that say what to believe."""

import re

import numpy as np
from playwright.sync_api import expect

import seqlvq
from dashboard_runs import reference


def test_stability_mutes_the_costs_in_doubt_and_names_the_others(open_page):
    page = open_page(epoch=1)
    page.at_epoch(1)
    page.page.get_by_role("button", name="Stability", exact=True).dblclick()
    found = seqlvq.stability(reference().trainer.train)
    page.sees(f"{len(found.findings())} of 10 costs changed beyond doubt.")
    page.holds("scoring.cells", "value", found.mean.matrix)
    np.testing.assert_array_equal(
        page.column("scoring.cells", "alpha") == 1, found.reliable.ravel()
    )
    page.sees("A ↔ B cheaper")
    page.page.mouse.move(*page.place("scoring", 3, 0))
    page.sees(f"A ↔ D, {found.low.matrix[0, 3]:.2g}–{found.high.matrix[0, 3]:.2g}")

    page.press("Teaching")  # another run, of which the old result says nothing
    expect(page.page.get_by_text("beyond doubt")).to_have_count(0)
    page.press("Check stability")
    page.sees("beyond doubt")
    page.field("Rule").select_option("fixed")
    page.sees("nothing to judge")
    page.press("Costs")
    page.holds("scoring.cells", "alpha", np.ones(25))


def test_grouping_puts_cheap_swaps_side_by_side(open_page):
    page = open_page()
    page.at_epoch(0)
    costs = seqlvq.Costs.unit("ABCD").with_cost(0, 2, 0.1).with_cost(1, 3, 0.2)
    page.on_server(lambda session: session.player.change(start_costs=costs))
    page.holds("scoring.cells", "value", costs.matrix)
    page.press("Group")
    page.eventually(lambda: page.column("scoring.cells", "value")[1] < 0.3)
    shown = page.column("scoring.cells", "value").reshape(5, 5)
    np.testing.assert_allclose(sorted([shown[0, 1], shown[2, 3]]), [0.1, 0.2], rtol=1e-5)
    page.click("scoring", 1, 0)
    page.eventually(lambda: set(page.session.store.state.cell or ()) in ({0, 2}, {1, 3}))
    page.press("Group")
    page.holds("scoring.cells", "value", costs.matrix)


def test_a_training_mistake_is_one_in_every_view_and_its_shares_add_up(open_page):
    page = open_page(rule="fixed", start="half", epoch=1)
    page.at_epoch(1)
    page.tab("Mistakes")
    page.press("Train")
    expect(page.page.locator(".item:visible").first).to_have_accessible_name(re.compile("Training"))
    page.page.locator(".item:visible").first.click()
    expect(page.page.locator(".verdict .bad")).to_have_text("wrong")
    state = page.session.store.state
    found = seqlvq.explain_training(state.snapshot, state.selection.row)

    def total():
        texts = page.page.locator(".shares > *").all_text_contents()
        return sum(float(text.split()[-1].replace("−", "-")) for text in texts)

    page.eventually(lambda: abs(total() - found.right.distance + found.wrong.distance) < 1e-3)
    page.tab("Update")
    expect(page.page.locator(".stage").nth(2)).to_contain_text("so wrong")
