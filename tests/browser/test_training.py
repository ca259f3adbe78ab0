"""Choosing data, training, going back in time, and links."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import seqlvq
from dashboard_runs import THREE, drawn_costs, reference
from seqlvq import Settings
from seqlvq.data import DATASETS
from seqlvq_dashboard.session.kernel_bench import Bench


def check_views(page, run, kernel=False):
    """The scoring matrix, the curves and the kernel matrix hold the engine's values."""
    page.at_epoch(run.snapshot.epoch)
    page.holds("scoring.cells", "value", drawn_costs(run, run.snapshot.costs.matrix))
    for curve in ("train", "test", "fixed_train", "fixed_test"):
        page.holds("accuracy.lines", curve, run.curves[curve])
    page.holds("cost.lines", "cost", run.curves["cost"])
    sample = run.trainer.train.take(Bench(run.trainer.train, None, soft=False).sample.rows)
    assert list(sample.labels) == sorted(sample.labels)
    if run.history.start_settings.per_class_costs:
        return
    costs, normalise = run.snapshot.costs, run.snapshot.settings.normalise
    table = seqlvq.pairwise_distances(sample.sequences, costs=costs, normalise=normalise)
    if kernel:
        centring = np.eye(len(table)) - 1 / len(table)
        table = -centring @ table @ centring / 2
    (low,), (high,) = page.column("matrix.image", "low"), page.column("matrix.image", "high")
    page.holds("matrix.image", "image", ((table - low) / (high - low)).clip(0, 1) * 255, 0.6)


def test_each_data_set_steps_to_the_engines_values(open_page):
    page = open_page()
    for name, info in DATASETS.items():
        if name == "chromosomes":
            continue
        run = reference(name, 1, **(THREE if name.startswith("chromosomes") else {}))
        page.field("Data").select_option(name)
        page.sees(info.description)
        page.press("Step")
        check_views(page, run)
        kind = "simulated sequences" if info.simulated else "sequences"
        page.sees(f"{len(run.trainer.train):,} training and {len(run.trainer.test):,} test {kind}")
        page.sees(f"chance {run.snapshot.test.majority_rate:.1%}")


def test_real_chromosomes_in_any_choice_of_classes(open_page, real_data):
    real_data("copenhagen")
    page = open_page(dataset="chromosomes", epoch=2)
    run = reference("chromosomes", 2, **THREE)
    check_views(page, run)
    page.field("Similarity").select_option("kernel")
    page.eventually(lambda: bool(page.column("matrix.image", "low")[0] < 0))
    check_views(page, run, kernel=True)
    page.press("Change")
    change = run.snapshot.costs.matrix - run.at(0).costs.matrix
    page.holds("scoring.cells", "value", drawn_costs(run, change))
    page.press("Costs")
    page.press("22")
    check_views(page, reference("chromosomes", classes=[4, 5, 6, 22], per_class=165), kernel=True)
    page.press("All")
    page.sees("A sample: 300 of 1,8")


def test_play_scrub_change_and_the_link_that_reproduces_it(open_page):
    page = open_page(dataset="gap", seed=3, speed="top", stop_every=6)
    run = reference("gap", 6, Settings(seed=3))
    page.page.keyboard.press("Space")
    check_views(page, run)
    expect(page.field("Play")).to_be_visible()

    page.field("Epoch").fill("3")
    page.at_epoch(3)
    page.page.keyboard.press("ArrowLeft")
    page.holds("scoring.cells", "value", run.at(2).costs.matrix)
    page.holds("accuracy.lines", "test", run.curves["test"])  # the later epochs stay

    page.enter("Cost rate", "0.011")
    page.holds("accuracy.changes", "x", [2])
    page.page.keyboard.press("ArrowRight")
    run.rewind(2)
    run.change(cost_rate=0.011)
    run.step()
    check_views(page, run)
    check_views(open_page(**dict(parse_qsl(urlsplit(page.page.url).query))), run)

    page.page.bring_to_front()
    page.enter("Stop every", "")
    page.press("Play")
    page.eventually(lambda: page.session.store.state.snapshot.epoch > 8)
    page.press("Pause")
    expect(page.field("Play")).to_be_visible()
    page.at_epoch(page.session.store.state.snapshot.epoch)
    page.press("Reset")
    check_views(page, reference("gap", 0, Settings(seed=3, cost_rate=0.011)))


def test_settings_presets_and_bad_values(open_page):
    markup = "<img src=x onerror=alert(1)>"
    page = open_page(rule=markup, seed=2)
    page.sees(f"rule must be one of gradient, hebbian, fixed, not '{markup}'")
    page.enter("Seed", "-1")
    page.sees("“Seed” must be a whole number")
    expect(page.field("Seed")).to_have_value("2")

    page.press("Paper")
    for _ in range(3):
        page.press("Step")
    check_views(page, reference(epochs=3, settings=Settings.paper(seed=2)))

    page.press("Defaults")
    page.page.get_by_text("Advanced settings").click()
    for name in set(Settings.names()) - {"start_costs"} - Settings().unused():
        expect(page.field(name.replace("_", " ").capitalize())).to_be_visible()
    page.field("Per class costs").click()
    page.enter("Landmarks", "40")
    page.sees("40 landmarks")
    page.press("Step")
    run = reference(epochs=1, settings=Settings(seed=2, per_class_costs=True, landmarks=40))
    check_views(page, run)
    page.field("Matrix of").select_option("1")
    page.holds(
        "scoring.cells", "value", run.snapshot.class_costs(run.trainer.train.classes[1]).matrix
    )


@pytest.fixture
def mirror(serve_chromosomes):
    files = {}
    for number in range(1, 23):
        rows = seqlvq.load("chromosomes-simulated", classes=[number]).sequences
        for part, half in (("a", rows[:100]), ("b", rows[100:])):
            lines = (f"/ {k} 1 {number} {len(s)} 1 /\t{s}\n" for k, s in enumerate(half))
            files[f"dif{number}d{part}.txt"] = "".join(lines)
    return serve_chromosomes(files)


def test_chromosomes_download_only_when_asked(open_page, mirror):
    served, requests = mirror.served, mirror.requests
    page = open_page(dataset="chromosomes")
    page.sees("do not come with seqlvq")
    check_views(page, reference())  # something works meanwhile
    assert requests == []

    (served / "dif2da.txt").rename(served / "away")
    page.press("Download")
    page.sees("To install the chromosomes by hand")
    (served / "away").rename(served / "dif2da.txt")
    page.field("Data").select_option("chromosomes")
    page.press("Download")
    page.sees(DATASETS["chromosomes"].description)
    check_views(page, reference("chromosomes", **THREE))
