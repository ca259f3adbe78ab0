"""Local alignment on the page: what was chosen, the flanks, and the two costs beside the matrix."""

from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

import seqlvq


def test_the_opening_is_shown_edited_and_kept_in_the_link(open_page):
    page = open_page(dataset="motif", per_class=30)
    page.sees("Local alignment was chosen")
    page.sees("The aligned part (shaded) costs")
    assert page.page.locator(".letters i.flank").count() > 0
    page.press("Step")
    page.at_epoch(1)

    run = seqlvq.Run(page.state.train, page.state.bench.test)
    start, learned = run.snapshot.costs.opening, run.step().costs.opening
    opening = page.page.get_by_role("button", name="Opening cost", exact=True)
    expect(opening).to_contain_text(f"{learned:.3g}")
    opening.dblclick()
    page.holds("history.lines", "cost", [start, learned])
    page.enter("Set cost", "2.5")
    page.sees("You set opening cost = 2.5.")
    expect(opening).to_contain_text("2.5")
    page.eventually(lambda: "opening" in page.page.url)

    linked = open_page(dataset="motif", per_class=30, epoch=1, changes=changes_in(page.page.url))
    linked.sees("You set opening cost = 2.5.")
    assert linked.state.snapshot.costs == run.edit_affine("opening", 2.5).costs


def changes_in(url):
    return parse_qs(urlparse(url).query)["changes"][0]


def test_the_hebbian_rule_says_that_it_is_global(open_page):
    page = open_page(rule="hebbian")
    page.sees("The alignment is global, as the Hebbian rule allows no other.")
    expect(page.page.get_by_role("button", name="Opening cost", exact=True)).to_have_count(0)
    page.page.get_by_role("combobox", name="Alignment", exact=True).select_option("local")
    page.sees("There is no local alignment with the Hebbian rule.")
    assert page.state.settings.alignment == "auto"
