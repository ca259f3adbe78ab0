"""Start-up, painted epochs a second and latencies, in headless Chromium at 1280 x 720."""

import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

import seqlvq
from common import duration, row, table

PLOTS = "Bokeh.documents[0]?.get_model_by_name('table')?.inner_width > 0"
SECONDS = 5

# The number of animation frames in which the epoch is another than in the frame before.
COUNT_PAINTED = """(label, seconds) => new Promise((done) => {
    let count = 0, last = label.textContent
    const end = performance.now() + seconds * 1000
    const look = () => {
        if (label.textContent !== last) count++, last = label.textContent
        performance.now() < end ? requestAnimationFrame(look) : done(count)
    }
    look()
})"""

# From the next input event to the frame after the element's text has last changed.
WATCH = """(element) => {
    const times = window.times = {}
    for (const name of ["pointerup", "keydown"]) {
        addEventListener(name, (e) => times.input = e.timeStamp, {once: true, capture: true})
    }
    new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => {
        times.shown = performance.now()
    }))).observe(element, {subtree: true, characterData: true, childList: true})
}"""


@contextmanager
def served(**environment):
    """The URL of a new server, once it listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-c", "from seqlvq_dashboard.cli import main; main()"]
    command += ["serve", "--port", str(port), "--no-browser"]
    server = subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        while server.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
            time.sleep(0.02)
        yield f"http://localhost:{port}/"
    finally:
        server.terminate()


def opened(context, url):
    """A tab whose plots are drawn."""
    page = context.new_page()
    page.goto(url, wait_until="commit")
    page.wait_for_function(
        f"() => {{ try {{ return {PLOTS} }} catch {{}} }}", timeout=120_000, polling=30
    )
    return page


def start_up(browser):
    with tempfile.TemporaryDirectory() as cache:
        for name in ("very first start", "start with a warm compile cache"):
            context, started = browser.new_context(), time.perf_counter()
            with served(NUMBA_CACHE_DIR=cache) as url:
                page = opened(context, url)
                row(f"To a usable page, {name}", duration(time.perf_counter() - started))
                page.get_by_label("Step", exact=True).click()
                page.get_by_text("Epoch 1", exact=True).wait_for(timeout=120_000)
                if "warm" in name:
                    started = time.perf_counter()
                    opened(context, url)
                    row("A further tab", duration(time.perf_counter() - started))
            context.close()


def latency(page, watched, act, before=lambda: None):
    """The median of five tries."""
    seconds = []
    for attempt in range(5):
        before()
        page.locator(watched).first.evaluate(WATCH)
        act(attempt)
        page.wait_for_timeout(1000)
        seconds.append(page.evaluate("times.shown - times.input") / 1000)
    return duration(statistics.median(seconds))


def playing(context, url, name, query):
    page = opened(context, f"{url}?{query}&speed=top")
    toggle = page.locator("button.primary")
    toggle.click()
    page.wait_for_timeout(2000)
    painted = page.locator(".epoch").evaluate(COUNT_PAINTED, SECONDS)
    row(f"{name}: painted epochs a second", f"{painted / SECONDS:.1f}")
    toggle.click()

    def play():
        page.wait_for_timeout(300)
        toggle.click()
        page.wait_for_timeout(700)

    row(f"{name}: Pause", latency(page, ".toolbar", lambda _: toggle.click(), play))
    row(f"{name}: scrub", latency(page, ".epoch", lambda _: page.keyboard.press("ArrowLeft")))
    matrix = page.get_by_role("region", name="Kernel matrix", exact=True)
    click = latency(page, ".verdict", lambda k: matrix.click(position={"x": 150, "y": 90 + 30 * k}))
    row(f"{name}: click on a matrix cell", click)
    page.close()


def main():
    real = seqlvq.data.has_chromosomes()
    dataset, kind = ("chromosomes", "") if real else ("chromosomes-simulated", " simulated")
    table("The dashboard in Chromium", "measure", "result")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        start_up(browser)
        with served() as url:
            context = browser.new_context()
            playing(context, url, f"3{kind} chromosomes", f"dataset={dataset}")
            everything = f"dataset={dataset}&classes=all&per_class=all"
            playing(context, url, f"All 22{kind} chromosomes", everything)


if __name__ == "__main__":
    main()
