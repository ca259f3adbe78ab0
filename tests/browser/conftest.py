"""`open_page(**query)` opens the dashboard in a browser, against a server in this process."""

import gc
import logging
import os
import queue
import shutil
import threading
import time
import weakref
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from seqlvq_dashboard import app
from seqlvq_dashboard.server import free_port, make_server
from seqlvq_dashboard.session import keeper

PATIENCE = 30  # seconds; it only matters when something is wrong
expect.set_options(timeout=PATIENCE * 1000)

_COLUMN = """([source, name]) => {
    const flat = (x) => typeof x == "object" && x ? Array.from(x).flatMap(flat) : x
    const column = Bokeh.documents[0].get_model_by_name(source)?.data[name]
    return column && flat(column)
}"""
_PLACE = """([name, x, y]) => {
    const view = Bokeh.index.find_one(Bokeh.documents[0].get_model_by_name(name))
    const box = view.el.getBoundingClientRect(), {x_scale, y_scale} = view.frame
    return [box.left + x_scale.compute(x), box.top + y_scale.compute(y)]
}"""


class Dashboard:
    """One open tab. `page` is Playwright's, and `session` the server's side of it."""

    def __init__(self, page, session, loop, downloads):
        self.page, self._session, self._loop, self._downloads = page, session, loop, downloads

    @property
    def session(self):
        return self._session()

    def on_server(self, action):
        """Call `action(session)` on the server's loop."""
        self._loop.add_callback(action, self.session)

    @property
    def state(self):
        return self.session.store.state

    def upload(self, text, purpose="Train on these"):
        self.field("Data").select_option(label="Your own data…")
        self.field("Pasted text").fill(text)
        self.press("Read the text")
        self.press(purpose)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def download(self, button):
        """The file, moved to the working folder. Firefox gives Playwright no word of downloads."""
        self.press(button)

        def arrived():
            (file,) = self._downloads.iterdir()
            assert file.stat().st_size and file.suffix not in (".part", ".crdownload")
            said = self.page.get_by_text("Downloaded ").inner_text()
            name = Path(said.removeprefix("Downloaded "))
            assert not name.exists()  # or the page still speaks of the download before
            return shutil.move(file, name)

        return self.eventually(arrived)

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def enter(self, label, text):
        self.type(label, text)
        self.field(label).blur()

    def type(self, label, text):
        """With real keys, since Firefox reports no change of a field that a script has filled."""
        self.field(label).focus()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.press("Delete")
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def sees(self, text, exact=False):
        expect(
            self.page.get_by_text(text, exact=exact).locator("visible=true").first
        ).to_be_visible()

    def at_epoch(self, epoch):
        self.sees(f"Epoch {epoch}", exact=True)

    def column(self, source, name):
        """A column of a layer, such as ("scoring.cells", "value"), as the browser has it."""
        self.page.wait_for_function(_COLUMN, arg=[source, name])
        return np.array(self.page.evaluate(_COLUMN, [source, name]))

    def holds(self, source, name, expected, tolerance=1e-5):
        def check():
            found = self.column(source, name)
            np.testing.assert_allclose(found, np.ravel(expected), atol=tolerance, rtol=1e-5)

        self.eventually(check)

    def place(self, chart, x, y):
        """Where a chart's point is on the screen."""
        return self.eventually(lambda: self.page.evaluate(_PLACE, [chart, float(x), float(y)]))

    def click(self, chart, x, y):
        self.page.mouse.click(*self.place(chart, x, y))

    def eventually(self, check):
        """What `check` returns once it neither raises nor returns False."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                result = check()
                assert result is not False and result is not np.False_
                return result
            except Exception:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.05)


@pytest.fixture(scope="session")
def server():
    port, started = free_port("127.0.0.1", 0), queue.SimpleQueue()
    app.warm_up()
    gc.freeze()  # see `quick_garbage_collection`

    def serve():
        server = make_server("127.0.0.1", port)
        server.start()
        started.put(server.io_loop)
        server.io_loop.start()

    threading.Thread(target=serve, daemon=True).start()
    loop = started.get(timeout=60)
    yield f"http://127.0.0.1:{port}/", loop
    loop.add_callback(loop.stop)


@pytest.fixture(scope="package")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="package")  # Playwright occupies the thread's event loop while it is open
def context(tmp_path_factory, downloads):
    """Chromium, or the browser that SEQLVQ_BROWSER names."""
    name = os.environ.get("SEQLVQ_BROWSER", "chromium")
    if not (path := shutil.which(name) or shutil.which(f"{name}-browser")):
        pytest.skip(f"needs {name} on the PATH")
    options = {"executable_path": path, "downloads_path": downloads}
    with sync_playwright() as playwright:
        if name.startswith("firefox"):
            browser = playwright.firefox.launch(channel="moz-firefox", **options)
            context = browser.new_context()
        else:
            # With a profile, Chromium keeps Bokeh's scripts compiled. No page lives long enough
            # to repay optimising them.
            profile, flags = tmp_path_factory.mktemp("profile"), ["--js-flags=--max-opt=1"]
            context = playwright.chromium.launch_persistent_context(profile, args=flags, **options)
        yield context
        context.close()


@pytest.fixture
def open_page(context, server, downloads, monkeypatch, caplog):
    """Afterwards it asserts that nothing went wrong, and that no request left the server."""
    (url, loop), faults, sessions = server, [], []

    class Recorded(keeper.Session):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            sessions.append(weakref.ref(self))

    def note_request(request):
        if not request.url.startswith((url, "blob:", "data:")):
            faults.append(f"outside request: {request.url}")

    def open_page(size=(1280, 720), script="", bare=False, **query):
        query = query if bare else {"preset": "defaults"} | query
        page = context.new_page()
        page.add_init_script(script)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
        page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
        page.on("request", note_request)
        page.goto(f"{url}?{urlencode(query)}")
        expect(page.locator(".chart canvas").first).to_be_visible()
        return Dashboard(page, sessions[-1], loop, downloads)

    for file in downloads.iterdir():
        file.unlink()
    before = set(context.pages)  # without any, Chromium would have to open a window anew
    monkeypatch.setattr(keeper, "Session", Recorded)
    logging.disable(logging.INFO)  # captured records would keep closed tabs alive
    yield open_page
    logging.disable(logging.NOTSET)
    for page in set(context.pages) - before:
        page.close()
    logged = [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
    assert faults + logged == []
