import gc
import hashlib
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from seqlvq.data import download

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that a test may need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Tests may not skip in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="module", autouse=True)
def quick_garbage_collection():
    """Spare it what is loaded and compiled so far; Panel asks for one after each closed page."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def real_data():
    """`real_data("copenhagen")` is that folder under SEQLVQ_DATA; the test skips without it."""

    def folder(name):
        root = os.environ.get("SEQLVQ_DATA")
        if not root or not (Path(root) / name).is_dir():
            pytest.skip(f"needs real data: SEQLVQ_DATA must name a folder that holds {name}/")
        return Path(root) / name

    return folder


@pytest.fixture
def serve_chromosomes(tmp_path, monkeypatch):
    """`serve_chromosomes({name: text})` puts made-up files in place of the real download."""
    served, requests = tmp_path / "served", []
    mishaps, clients = [], set()
    served.mkdir()

    def serve(files):
        pins = []
        for name, text in files.items():
            (served / name).write_bytes(text.encode())
            pins.append(f"{name} {hashlib.sha256(text.encode()).hexdigest()}")
        (tmp_path / "pins").write_text("\n".join(pins))
        return SimpleNamespace(
            served=served,
            requests=requests,
            mishaps=mishaps,
            clients=clients,
            folder=tmp_path / "data/copenhagen",
        )

    class Handler(SimpleHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self):
            """A mishap is a status to answer with, or None to hang up."""
            clients.add(self.client_address)
            if not mishaps:
                super().do_GET()
            elif status := mishaps.pop(0):
                self.send_error(status)
            else:
                self.close_connection = True

        def log_request(self, *_):
            requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(download, "URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(download, "CHECKSUMS", tmp_path / "pins")
        monkeypatch.setattr(download, "PAUSES", (0, 0, 0))
        monkeypatch.setenv("SEQLVQ_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield serve
        server.shutdown()
