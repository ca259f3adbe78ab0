"""The views that show why, and the page's look."""

import numpy as np
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

import seqlvq
from dashboard_runs import THREE, drawn_costs, reference
from seqlvq_dashboard.session.data_choice import DataChoice
from seqlvq_dashboard.session.kernel_bench import Bench
from seqlvq_dashboard.ui.theme import Theme
from seqlvq_dashboard.views.parts.words import number

_MODEL = "Bokeh.documents[0].get_model_by_name"


def check_strip(page, alignment):
    columns = []
    for top, bottom, _, kind in alignment.shown(most_flank=12):
        blank = "–" if kind == "edit" else " "
        columns.append(f"{top or blank}\n{bottom or blank}")
    cells = page.page.locator(".letters i")
    page.eventually(lambda: cells.all_text_contents() == columns)


def check_table(page, alignment):
    page.holds("table.path", "y", alignment.aligned_path[:, 0] + 0.5)
    page.holds("table.image", "image", alignment.table / alignment.table.max() * 255, 0.6)


def check_inspector(page, run, sequence, found):
    """The verdict, and the alignment with the heaviest landmark, which it returns."""
    alignment = seqlvq.align(sequence, found.heaviest[0].sequence, run.snapshot.costs)
    check_strip(page, alignment)
    page.sees(f"d⁺ − d⁻ = {number(found.right.distance)} − {number(found.wrong.distance)}")
    return alignment


def check_new(page, run, sequence, label=None):
    found = seqlvq.explain(run.snapshot.model, sequence, label)
    check_inspector(page, run, sequence, found)
    return found


def check_training(page, run, row):
    found = seqlvq.explain_training(run.snapshot, row)
    return check_inspector(page, run, run.trainer.train.sequences[row], found)


def test_clicks_anywhere_reach_the_inspector(open_page):
    page = open_page(dataset="chromosomes-simulated", epoch=2)
    run = reference("chromosomes-simulated", 2, **THREE)
    train, test, rows = (
        run.trainer.train,
        run.trainer.test,
        Bench(run.trainer.train, None, soft=False).sample.rows,
    )
    page.at_epoch(2)

    page.click("matrix", 200.5, 30.5)
    page.eventually(lambda: page.session.store.state.selection.partner is not None)
    selection = page.session.store.state.selection
    assert selection.row in rows[29:32] and selection.partner in rows[199:202]  # a cell is a pixel
    pair = train.sequences[selection.row], train.sequences[selection.partner]
    check_table(page, seqlvq.align(*pair, run.snapshot.costs))
    page.press("At start")
    check_strip(page, seqlvq.align(*pair, run.at(0).costs))
    page.press("Learned")
    page.enter("β", "3")
    cloud = seqlvq.soft_align(*pair, run.snapshot.costs, 3).cloud
    page.holds("table.image", "image", cloud / cloud.max() * 255, 0.6)
    page.enter("β", "")

    x, y = page.column("map.points", "x"), page.column("map.points", "y")
    page.click("map", x.max(), y[x.argmax()])
    row = rows[x.argmax()]
    check_table(page, check_training(page, run, row))
    third = seqlvq.explain_training(run.snapshot, row).heaviest[2]
    page.press(f"Align with training sequence {run.trainer.train.ids[third.landmark]}")
    check_strip(page, seqlvq.align(train.sequences[row], third.sequence, run.snapshot.costs))
    expect(page.page.locator(".match .bands")).to_have_count(2)

    page.enter("Type a sequence", "A==B=a=b")
    found = check_new(page, run, "A==B=a=b")
    expect(page.page.locator(".verdict .tag")).to_have_text(str(found.predicted))

    page.tab("Sequences")
    page.holds("sequences.image", "dw", [len(test)])
    page.page.wait_for_timeout(300)
    page.click("sequences", 100.5, 10)
    row = np.argsort(test.labels, kind="stable")[100]
    check_new(page, run, test.sequences[row], test.labels[row])

    page.tab("Prototypes")
    page.page.locator(".prototypes .item").first.click()
    check_training(page, run, run.snapshot.model.exemplars[0, 0])


def test_mistakes_and_slow_motion_on_digits(open_page):
    page = open_page(dataset="digits", classes="1,8,9", per_class=60, theme="dark")
    run = reference("digits", classes=[1, 8, 9], per_class=60)
    test, predicted = run.trainer.test, run.snapshot.test.predicted
    counts = confusion_matrix(test.label_codes(), predicted)
    wrong = np.flatnonzero(test.label_codes() != predicted)
    page.tab("Mistakes")
    page.holds("confusion.cells", "count", counts[counts > 0])
    items = page.page.locator(".item:visible")
    expect(items).to_have_count(len(wrong))
    cell = test.label_codes()[wrong[0]], predicted[wrong[0]]
    page.page.wait_for_timeout(300)
    page.click("confusion", cell[1], cell[0])
    expect(page.field("Cell")).to_have_value(f"({cell[0]}, {cell[1]})")
    expect(items).to_have_count(int(counts[cell]))
    items.first.click()
    check_new(page, run, test.sequences[wrong[0]], test.labels[wrong[0]])
    expect(page.page.locator(".match .outline")).to_have_count(2)

    page.tab("Update")
    page.press("Another sample")
    row = np.argmax(run.snapshot.train.predicted != run.trainer.train.label_codes())
    update = seqlvq.explain_update(run.snapshot, row)
    page.sees(f"∂Φ/∂d⁺ = {number(update.by_right)}")
    page.press("Slow motion")
    for later in (4, 3, 2, 1):
        expect(page.page.locator(".stage.later")).to_have_count(later)
        page.press("Next stage")
    page.holds("push.cells", "value", drawn_costs(run, update.push / np.abs(update.push).max()))


def test_editing_a_cost_and_zoom_that_survives(open_page):
    page = open_page(epoch=3)
    run = reference(epochs=3)
    page.at_epoch(3)
    page.click("scoring", 2, 0)
    page.holds("history.lines", "cost", [run.at(e).costs.matrix[0, 2] for e in range(4)])
    page.enter("Set cost", "nan")
    page.sees("A cost must be a number")
    page.press("Dismiss")
    page.enter("Set cost", "9")
    run.edit_cost("A", "C", 9)
    page.holds("scoring.cells", "value", run.snapshot.costs.matrix)
    page.holds("accuracy.lines", "test", run.curves["test"])
    page.sees("Dearer than its two gaps")
    assert len(page.column("scoring.marks", "left")) == run.snapshot.costs.bypassed.sum() > 0

    def spans():
        code = f"n => {{const r = {_MODEL}(n).x_range; return r.end - r.start}}"
        return np.array([page.page.evaluate(code, name) for name in ("scoring", "accuracy", "map")])

    whole = spans()
    for chart, x, y in (("scoring", 2, 2), ("accuracy", 2, 0.99), ("map", 0, 0)):
        page.page.mouse.move(*page.place(chart, x, y))
        page.page.mouse.wheel(0, -200)
    page.eventually(lambda: bool((spans() < whole).all()))
    zoomed = spans()
    page.press("Step")
    page.holds("scoring.cells", "value", run.step().costs.matrix)
    page.page.wait_for_timeout(200)
    np.testing.assert_allclose(spans(), zoomed)
    page.page.mouse.dblclick(*page.place("scoring", 2, 2))
    page.eventually(lambda: bool(np.isclose(spans()[0], whole[0])))


def test_themes_fit_the_window_and_users_text_stays_text(open_page):
    page = open_page()
    markup = "<img src=x onerror=alert(1)>"
    words = [[markup, "$$x$$"] * (1 + k % 4) + ["b"] * k for k in range(12)]
    data = seqlvq.Dataset(words, [markup, "$$y$$"] * 6)
    page.on_server(lambda session: session.player.start(DataChoice(markup, own=data)))
    page.sees("6 training and 6 test sequences")
    for tab in ("Update", "Sequences", "Prototypes", "Mistakes", "Alignment"):
        page.tab(tab)
        expect(page.page.get_by_text("Preparing…").locator("visible=true")).to_have_count(0)
    page.page.mouse.move(*page.place("scoring", 0, 1))
    page.sees("$$x$$ ↔ <img␣src=x␣onerror=alert(1)>")
    expect(page.page.locator("img")).to_have_count(0)

    def fits():
        code = "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight"
        return all(page.page.locator(part).evaluate(code) for part in (".page", ".toolbar"))

    def square():
        code = f"n => Math.abs({_MODEL}(n).inner_width - {_MODEL}(n).inner_height) <= 2"
        return all(page.page.evaluate(code, name) for name in ("scoring", "matrix", "table"))

    page.eventually(lambda: fits() and square())
    page.press("Dark mode")
    page.press("Large type")
    expect(page.page.locator("html")).to_have_css("font-size", "16px")
    page.page.wait_for_function(
        f"{_MODEL}('map').border_fill_color == '{Theme(dark=True)['card']}'"
    )
    page.eventually(lambda: fits() and square())
    assert "theme=dark&type=large" in page.page.url

    before = page.page.evaluate(f"{_MODEL}('scoring').inner_width")
    page.press("Enlarge scoring matrix")
    page.page.wait_for_function(f"{_MODEL}('scoring').inner_width > {before * 1.5}")
