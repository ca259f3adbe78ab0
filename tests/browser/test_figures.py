"""Saved figures in a browser, and their way out of the dashboard."""

from itertools import combinations

import numpy as np
import panel as pn
import pytest
from playwright.sync_api import expect

import seqlvq
from dashboard_runs import reference
from figures import LABELS, large_run, odd_run
from seqlvq import plot

_COSTS = """() => [...Bokeh.documents[0].all_models].find((m) => m.data?.cost)?.data.cost"""
_IN_BLACK = """() => [...Bokeh.documents[0].all_models]
    .find((m) => m.glyph?.text_color?.value == "#000000").data_source.data.text"""
_BOXES = """() => [...document.querySelectorAll("svg, text")].map((node) => {
    const {left, top, right, bottom} = node.getBoundingClientRect()
    return [node.textContent.trim(), left, top, right, bottom]
})"""
_ON_CANVAS = """
    window.written = new Set()
    const fillText = CanvasRenderingContext2D.prototype.fillText
    CanvasRenderingContext2D.prototype.fillText = function (text, ...more) {
        written.add(text.replaceAll("\\u200b", ""))
        fillText.call(this, text, ...more)
    }
"""


@pytest.fixture
def open_file(context):
    """Afterwards it asserts that nothing went wrong, and that nothing else was asked for."""
    page, faults = context.new_page(), []
    page.add_init_script(_ON_CANVAS)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append("a script ran"), dialog.dismiss()))

    def note(request):
        if not (request.is_navigation_request() or request.url.startswith(("blob:", "data:"))):
            faults.append(f"request: {request.url}")

    def open_file(path):
        page.goto(path.as_uri())
        return page

    page.on("request", note)
    yield open_file
    page.close()
    assert faults == []


def test_export_gives_figures_and_a_replay_that_plays_offline(open_page, open_file, tmp_path):
    run, tab = reference("gap", 2), open_page(dataset="gap", epoch=2)
    tab.at_epoch(2)
    expect(tab.page.locator("body > input[type=file]")).to_be_attached()
    tab.press("Export")

    def download(button):
        with tab.page.expect_download() as started:
            tab.press(button)
        started.value.save_as(tmp_path / started.value.suggested_filename)
        return tmp_path / started.value.suggested_filename

    costs = download("Scoring matrix as SVG")
    assert costs.name == "gap-simulated-epoch-2-scoring-matrix.svg"
    assert costs.read_bytes() == plot.render(plot.costs(run), "svg")
    credit = seqlvq.data.DATASETS["gap"].credit
    assert download("Methods paragraph").read_text("utf-8") == seqlvq.methods(run, credit)

    replay = download("Replay")
    assert replay.stat().st_size < 3 * 2**20
    page = open_file(replay)
    page.wait_for_function("written.has('Costs at epoch 0')")
    np.testing.assert_allclose(page.evaluate(_COSTS), run.at(0).costs.matrix.ravel())
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("written.has('Kernel matrix at epoch 2')")
    np.testing.assert_allclose(page.evaluate(_COSTS), run.at(2).costs.matrix.ravel())
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.get_by_text("test, fixed costs")).to_be_visible()
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_text("Epoch: 1")).to_be_visible()
    np.testing.assert_allclose(page.evaluate(_COSTS), run.at(1).costs.matrix.ravel())


def test_a_number_turns_black_when_its_cell_turns_bright(open_file, tmp_path):
    run = reference(epochs=1, settings=seqlvq.Settings(rule="fixed"), per_class=4)
    run.edit_cost("A", "B", 0.05)
    plot.save(plot.replay(run), tmp_path / "run.html")
    page = open_file(tmp_path / "run.html")
    page.get_by_role("slider").press("ArrowRight")
    page.wait_for_function("written.has('Costs at epoch 1')")
    assert list(filter(None, page.evaluate(_IN_BLACK))) == ["0.05", "0.05"]


def test_names_stay_text_in_a_page(open_file, tmp_path):
    plot.save(plot.confusion(odd_run()) + plot.map(odd_run()), tmp_path / "odd.html")
    page = open_file(tmp_path / "odd.html")
    page.wait_for_function("(names) => names.every((name) => written.has(name))", arg=LABELS)
    for label in LABELS:
        expect(page.get_by_text(label, exact=True)).to_be_visible()


def test_no_text_collides_or_is_cut_off(open_file, tmp_path):
    odd, large = odd_run(), large_run()
    explanation = seqlvq.explain(odd.snapshot.model, odd.history.train.sequences[0][::-1])
    figures = [
        plot.costs(odd, label=LABELS[0]) + plot.alignment(explanation),
        plot.kernel_matrix(odd) + plot.confusion(odd) + plot.curves(odd),
        plot.costs(large.snapshot, symbols=list(large.history.train.alphabet)[:40]),
        plot.kernel_matrix(large) + plot.confusion(large) + plot.map(large),
    ]
    for figure in figures:
        plot.save(figure, tmp_path / "figure.svg")
        (_, *sheet), *boxes = open_file(tmp_path / "figure.svg").evaluate(_BOXES)
        boxes = [(text, np.array(box)) for text, *box in boxes if text]
        assert len(boxes) > 40
        inside = (np.all(box[:2] >= sheet[:2]) and np.all(box[2:] <= sheet[2:]) for _, box in boxes)
        assert all(inside)
        for (one, a), (other, b) in combinations(boxes, 2):
            # A line's box is some pixels higher than its letters.
            overlap = np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])
            assert overlap.min() < 3, (one, other)


def test_a_figure_keeps_its_size_in_the_centred_row_of_a_notebook(context, tmp_path):
    figure = plot.costs(seqlvq.Costs.unit("AB"))
    pn.pane.HoloViews(figure, center=True).save(tmp_path / "cell.html", resources="inline")
    page = context.new_page()
    page.route("https://**", lambda route: route.abort())  # Panel's own style sheets
    page.goto((tmp_path / "cell.html").as_uri())
    expect(page.locator("canvas").first).to_be_visible()
    box = "[...Bokeh.index.all_views()].find((view) => view.frame).frame.bbox"
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 200)))")
    assert page.evaluate(f"{box}.width") == page.evaluate(f"{box}.height")
    page.close()
