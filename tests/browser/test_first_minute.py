"""What a newcomer meets, at any size of window, and by keyboard alone."""

import numpy as np
import pytest
from playwright.sync_api import expect

import seqlvq
from command_line import MOTIFS
from seqlvq import Settings
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.state import Selection

LABELS = (
    "inactive in the assay - exp",
    "inactive in the assay - virtual",
    "mod. active",
    "mod.active",
)
AXES = """() => Bokeh.index.all_views().filter((view) => view.model.formatter?.args?.names)
    .filter((view) => view.model.visible && view.parent.el.checkVisibility())
    .map((view) => [view.parent.model.name, view.model.formatter.args.names]).toArray()"""


def test_the_bare_address_teaches_and_own_data_start_on_the_defaults(open_page):
    assert open_page(bare=True, dataset="gap").state.settings == Settings()
    page = open_page(bare=True, utm_source="mail")
    assert page.state.settings == Settings.teaching()
    page.holds("accuracy.chance", "y", [0.5])
    box = page.page.locator(".chart").nth(1).bounding_box()
    assert 0 < page.place("accuracy", 0, 0.5)[1] - box["y"] < box["height"]

    page.page.get_by_text("Advanced settings").click()
    expect(page.field("Cost prior")).to_be_visible()
    expect(page.field("Hebbian every")).to_have_count(0)
    page.upload(MOTIFS.read_text())
    page.eventually(lambda: page.state.recipe.data.own is not None)
    assert page.state.settings == Settings()


def test_errors_and_refused_values_go_and_so_does_an_old_zoom(open_page):
    page = open_page()
    page.type("Seed", "x")
    page.sees("“Seed” must be a whole number")
    expect(page.field("Seed")).to_have_value("0")  # though it still has the focus
    page.enter("Stop every", "-1")
    page.sees("Stop every must be")
    page.enter("Stop every", "5")
    expect(page.page.get_by_role("alert")).to_have_count(0)

    whole = page.place("map", 1, 1)
    page.page.mouse.move(*page.place("map", 0.5, 0.5))
    page.page.mouse.wheel(0, -600)
    page.eventually(lambda: page.place("map", 1, 1) != whole)
    page.field("Data").select_option("gap")
    page.eventually(lambda: page.place("map", 1, 1) == pytest.approx(whole, abs=1))


def test_update_follows_the_selection_and_the_map_leads_to_test_mistakes(open_page):
    page = open_page(preset="teaching", tab="Update")
    state = page.state
    wrong = np.flatnonzero(state.snapshot.test.predicted != state.bench.test.label_codes())
    assert page.column("map.missed", "name").tolist() == [state.bench.test.ids[k] for k in wrong]
    page.click("map", page.column("map.missed", "x")[0], page.column("map.missed", "y")[0])
    page.eventually(lambda: page.state.selection == Selection("test", wrong[0]))
    page.tab("Update")
    page.sees(f"Test {state.bench.test.ids[wrong[0]]} takes no part in training")
    rows = set()
    for _ in range(3):
        page.press("Another sample")
        page.eventually(
            lambda: page.state.selects_training() and page.state.selection.row not in rows
        )
        rows.add(page.state.selection.row)


def test_the_keyboard_reaches_costs_cells_cards_and_tiles(open_page):
    page = open_page(preset="teaching", tab="Cost")
    keys = page.page.keyboard

    def reach(control):
        control.focus()
        keys.press("Tab")
        keys.press("Shift+Tab")

    reach(page.field("Other symbol"))
    keys.press("ArrowUp")
    page.eventually(lambda: page.state.cell == (0, 3))
    page.tab("Mistakes")
    reach(page.field("Cell"))
    keys.press("ArrowDown")
    page.eventually(lambda: page.state.confusion == (0, 0))
    page.tab("Prototypes")
    reach(page.page.locator(".prototypes button").last)
    keys.press("Space")
    page.eventually(lambda: page.state.tab == "Alignment")
    page.tab("Kernels")
    reach(page.page.locator(".tile[role=button]").nth(1))
    keys.press("Enter")
    page.eventually(lambda: page.state.kernel.name == "count")
    reach(page.field("Enlarge map"))
    keys.press("Enter")
    page.eventually(lambda: page.state.enlarged == "Map")
    keys.press("Tab")
    keys.press("Escape")
    page.eventually(lambda: page.state.enlarged is None)
    assert not page.state.playing


@pytest.mark.parametrize(
    ("size", "type"), [((1024, 768), "normal"), ((1280, 720), "large"), ((390, 800), "normal")]
)
def test_classes_and_controls_stay_apart(open_page, size, type):
    source = seqlvq.load("replacement", per_class=24)
    data = seqlvq.Dataset(source.sequences, LABELS * 12)
    page = open_page(size, type=type)
    page.on_server(lambda session: session.player.switch(DataChoice("mine", own=data)))
    page.sees("24 training sequences")
    assert page.page.locator(".page").evaluate("e => e.scrollWidth <= innerWidth")

    verdict, typing = (page.page.locator(s).bounding_box() for s in (".verdict", ".chooser input"))
    beside = typing["x"] >= verdict["x"] + verdict["width"]
    assert beside or round(verdict["y"] + verdict["height"] - typing["y"]) <= 0
    expect(page.page.get_by_text("chance 25.0%")).to_be_visible()
    expect(page.page.get_by_role("region", name="Map").locator(".tag")).to_have_count(4)

    for tab, mark in (
        ("Sequences", ".swatch"),
        ("Prototypes", ".prototypes"),
        ("Mistakes", ".item"),
    ):
        page.tab(tab)
        expect(page.page.locator(mark).locator("visible=true").first).to_be_visible()
        whole = "all => all.every(e => e.scrollWidth <= e.clientWidth + 1)"
        assert page.page.locator(".tag, [role=tab]").evaluate_all(whole)
        tags = page.page.locator(".tag[title]").evaluate_all(
            "all => all.map(e => [e.title, e.textContent])"
        )
        assert len({text for _, text in tags}) == len(dict(tags)) == 4
    page.eventually(lambda: "confusion" in dict(page.page.evaluate(AXES)))
    named = dict(page.page.evaluate(AXES))
    assert len(set(named["matrix"])) == len(set(named["confusion"])) == 4
