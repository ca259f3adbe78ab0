"""The server, on loopback only. A stand-in page reports what reaches it."""

import asyncio
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright
from tornado.websocket import WebSocketClosedError

from command_line import SEQLVQ, refusal
from seqlvq import limits
from seqlvq_dashboard import server

STAND_IN = """
import itertools, sys, threading, types
import panel as pn
import seqlvq_dashboard
from seqlvq_dashboard.cli import main
from seqlvq_dashboard.ui.courier import Courier

sessions, warmings = itertools.count(1), []

def create_app(loop):
    number = next(sessions)
    text = pn.pane.Str(f"Session {number}, warmed by {warmings}")
    take = lambda uploads: setattr(text, "object", f"Got {len(uploads[0].content)} bytes")
    recipient = types.SimpleNamespace(receiving=id, take=take)
    courier = Courier(recipient, id, lambda act, data: act(data))
    pn.state.on_session_destroyed(lambda _: print("closed", number, flush=True))
    threading.Thread(target=threading.Event().wait, daemon=False).start()  # an endless epoch
    return pn.Column(text, courier, pn.pane.HTML('<button data-courier=pick>Pick</button>'))

def warm_up():
    warmings.append(threading.current_thread().name)

seqlvq_dashboard.app = types.SimpleNamespace(create_app=create_app, warm_up=warm_up)
sys.exit(main())
"""


@contextmanager
def running(*words):
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(*flags):
    with running(sys.executable, "-c", STAND_IN, "serve", "--no-browser", *flags) as process:
        yield process, re.search(r"http\S+", process.stdout.readline())[0]


@pytest.fixture
def page():
    """A Chromium page that may ask nothing of any other machine."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    outside = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_context().new_page()
        page.context.route(
            re.compile(r"^https?://(?!(localhost|127\.0\.0\.1):)"),
            lambda route: outside.append(route.request.url) or route.abort(),
        )
        yield page
    assert outside == []


def shows(page, text):
    expect(page.get_by_text(text)).to_be_visible(timeout=30_000)


def test_a_visit_from_start_to_ctrl_c(page, tmp_path):
    with serving("--port", 0) as (process, url):
        page.goto(url)
        shows(page, "Session 1, warmed by ['warm-up']")
        page.goto(url.replace("localhost", "127.0.0.1"))
        shows(page, "Session 2, warmed by ['warm-up']")

        (tmp_path / "large").write_bytes(b"A" * limits.UPLOAD_BYTES)
        with page.expect_file_chooser() as chooser:
            page.get_by_text("Pick").click()
        chooser.value.set_files(tmp_path / "large")
        shows(page, f"Got {limits.UPLOAD_BYTES} bytes")
        assert process.stdout.readline() == "closed 1\n"

        listening = [
            found.laddr.ip
            for found in psutil.Process(process.pid).net_connections()
            if found.status == "LISTEN"
        ]
        assert "127.0.0.1" in listening
        assert set(listening) <= {"127.0.0.1", "::1"}
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 0


def test_the_real_app_through_the_real_command(page):
    faults = []
    page.on("pageerror", faults.append)
    with running(SEQLVQ, "serve", "--no-browser", "--port", 0) as process:
        page.goto(re.search(r"http\S+", process.stdout.readline())[0] + "?dataset=gap")
        expect(page.locator(".chart canvas").first).to_be_visible(timeout=120_000)
        page.get_by_role("button", name="Step", exact=True).click()
        expect(page.get_by_text("Epoch 1", exact=True)).to_be_visible(timeout=120_000)
        shows(page, "The last epoch made")
        process.send_signal(signal.SIGINT)
        assert (process.wait(10), faults) == (0, [])


def test_login_behind_the_documented_proxy(page, tmp_path):
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("needs nginx")
    front, back = (server.free_port("127.0.0.1", 0) for _ in range(2))
    manual = (Path(__file__).parents[2] / "docs" / "serving.md").read_text()
    location = re.search(r"```nginx(.*?)```", manual, re.S)[1].replace("5006", str(back))
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
        + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        + f"server {{ listen 127.0.0.1:{front}; {location} }} }}"
    )
    (tmp_path / "users.json").write_text('{"student": "right"}')
    url = f"http://127.0.0.1:{front}/seqlvq/"

    def log_in(password):
        page.get_by_label("Name").fill("student")
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Log in").click()

    with (
        running(nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"),
        serving("--port", back, "--url", url, "--users", tmp_path / "users.json") as (_, shown),
    ):
        assert shown == url
        page.goto(url)
        log_in("wrong")
        shows(page, "The name or the password is wrong.")
        page.goto(f"{url}?dataset=gap")
        log_in("right")
        shows(page, "Session 1,")  # so none was made before the login
        assert page.url == f"{url}?dataset=gap"
        page.goto(f"{url}logout")
        page.goto(url)
        shows(page, "Log in")


def test_a_busy_port_is_an_error_if_asked_for_and_skipped_if_not(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        busy, free = ours.getsockname()[1], server.free_port("127.0.0.1", 0)
        assert f"Port {busy} is in use" in refusal("serve", "--port", busy)
        monkeypatch.setattr(server, "PORTS", [busy, free])
        assert server.free_port(server.LOOPBACK, None) == free


@pytest.mark.parametrize(
    ("host", "url", "origin", "allowed"),
    [
        ("localhost", None, "127.0.0.1:5006", True),
        ("localhost", None, "localhost:5007", False),
        ("localhost", None, "lab.example.org:5006", False),
        ("Lab.example.org", None, "lab.example.org:5006", True),
        ("0.0.0.0", None, f"{socket.gethostname().lower()}:5006", True),
        ("localhost", "https://Lab.example.org/seqlvq/", "lab.example.org", True),
        ("localhost", "https://lab.example.org:443", "lab.example.org", True),
        ("localhost", "https://lab.example.org:8443", "lab.example.org:8443", True),
        ("localhost", "https://lab.example.org", "example.org", False),
    ],
)
def test_which_pages_may_connect(host, url, origin, allowed):
    from bokeh.server.util import check_allowlist, create_hosts_allowlist

    hosts = create_hosts_allowlist(server.origins(host, 5006, url), 5006)
    assert check_allowlist(origin, hosts) == allowed


@pytest.mark.parametrize("content", ["{}", '"secret"', '{"student": ""}', '{"student": 1234}'])
def test_a_users_file_without_real_passwords_is_refused(content, tmp_path):
    (tmp_path / "users").write_text(content)
    assert "must hold JSON" in refusal("serve", "--users", tmp_path / "users")


def test_a_closed_tab_is_no_error_but_other_failures_are_logged(caplog):
    loop = asyncio.new_event_loop()
    for error in WebSocketClosedError(), ValueError():
        server.log_loop_error(loop, {"message": type(error).__name__, "exception": error})
    loop.close()
    assert [record.getMessage() for record in caplog.records] == ["ValueError"]
