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
from seqlvq import InputError, Settings, limits, load
from seqlvq_dashboard import embedded, server
from seqlvq_dashboard.session.link import Link

STAND_IN = """
import itertools, sys, threading, types
import panel as pn
import seqlvq_dashboard
from seqlvq_dashboard.cli import main
from seqlvq_dashboard.ui.courier import Courier

sessions, warmings = itertools.count(1), []

def create_app(*_):
    number = next(sessions)
    text = pn.pane.Str(f"Session {number}, warmed by {warmings}")
    take = lambda uploads: setattr(text, "object", f"Got {len(uploads[0].content)} bytes")
    recipient = types.SimpleNamespace(receiving=id, take=take)
    courier = Courier(recipient, id, lambda act, data: act(data))
    threading.Thread(target=threading.Event().wait, daemon=False).start()  # an endless epoch
    return pn.Column(text, courier, pn.pane.HTML('<button data-courier=pick>Pick</button>'))

def warm_up():
    warmings.append(threading.current_thread().name)

seqlvq_dashboard.app = types.SimpleNamespace(anyone=None, create_app=create_app, warm_up=warm_up)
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
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--js-flags=--max-opt=1"]
        )
        page = browser.new_context(ignore_https_errors=True).new_page()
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

        listening = [
            found.laddr.ip
            for found in psutil.Process(process.pid).net_connections()
            if found.status == "LISTEN"
        ]
        assert "127.0.0.1" in listening
        assert set(listening) <= {"127.0.0.1", "::1"}
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 0


@contextmanager
def real_server(*flags):
    with running(SEQLVQ, "serve", "--no-browser", *flags) as process:
        yield process, re.search(r"http\S+", process.stdout.readline())[0]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def at_epoch(page, epoch):
    expect(page.get_by_text(f"Epoch {epoch}", exact=True)).to_be_visible(timeout=120_000)


def test_the_real_app_comes_back_after_a_restart_in_mid_play(page):
    faults, port = [], server.free_port("127.0.0.1", 0)
    page.on("pageerror", lambda error: faults.append(error))
    with real_server("--port", port) as (process, url):
        page.goto(url + "?dataset=gap&speed=10&tab=Tuning")
        at_epoch(page, 0)
        press(page, "Pin this run")
        press(page, "Play")
        page.wait_for_url(re.compile("epoch="))
        page.get_by_label("Cost rate").fill("0.05")
        page.keyboard.press("Enter")
        page.wait_for_url(re.compile(r"epoch=\d\d.*changes="))
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 0
    shows(page, "The connection to seqlvq is lost.")
    with real_server("--port", port):
        shows(page, "This tab's files, pins and sweeps are gone")
        at_epoch(page, re.search(r"epoch=(\d+)", page.url)[1])
        expect(page.get_by_label("Cost rate")).to_have_value("0.05")
    assert faults == []


def test_login_behind_the_documented_https_proxy(page, tmp_path):
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("needs nginx")
    front, back = (server.free_port("127.0.0.1", 0) for _ in range(2))
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    manual = (Path(__file__).parents[2] / "docs" / "serving.md").read_text()
    location = re.search(r"```nginx(.*?)```", manual, re.S)[1].replace("5006", str(back))
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
        + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        + f"server {{ listen 127.0.0.1:{front} ssl; ssl_certificate cert; ssl_certificate_key key;"
        + f"{location} }} }}"
    )
    (tmp_path / "users.json").write_text('{"student": " right ", "other": "x"}')
    url, link = f"https://127.0.0.1:{front}/seqlvq/", "?dataset=gap&seed=0&epoch=2"
    proxy = nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"

    def log_in(tab, name, password):
        tab.get_by_label("Name").fill(name)
        tab.get_by_label("Password").fill(password)
        press(tab, "Log in")

    with real_server("--port", back, "--url", url, "--users", tmp_path / "users.json") as (_, said):
        with running(*proxy):
            while socket.socket().connect_ex(("127.0.0.1", front)):
                page.wait_for_timeout(50)
            page.goto(url + link)
            log_in(page, "student", "right")
            shows(page, "The name or the password is wrong.")
            log_in(page, "student", " right ")
            at_epoch(page, 2)
            assert (said, page.url) == (url, url + link)
            (cookie,) = page.context.cookies()
            assert cookie["secure"] and cookie["httpOnly"] and cookie["path"] == "/seqlvq/"
            page.get_by_role("tab", name="Tuning").click()
            press(page, "Pin this run")
            shows(page, "Pin 1")
        shows(page, "The connection to seqlvq is lost.")

        with running(*proxy):
            expect(page.get_by_text("The connection to seqlvq is lost.")).to_be_hidden(
                timeout=30_000
            )
            shows(page, "Pin 1")

            # The tab's key is of no use under another name.
            kept = page.evaluate("JSON.stringify(sessionStorage)")
            stranger = page.context.browser.new_context(ignore_https_errors=True).new_page()
            stranger.add_init_script(f"Object.assign(sessionStorage, {kept})")
            stranger.goto(page.url)
            log_in(stranger, "other", "x")
            press(stranger, "Pins")
            shows(stranger, "Pin this run, change a setting")

            second = page.context.new_page()
            second.goto(url)
            second.get_by_role("link", name="Log out").click()
            for tab in (second, page):
                expect(tab.get_by_label("Password")).to_be_visible(timeout=30_000)
            page.context.add_cookies([cookie])
            page.reload()
            log_in(page, "student", " right ")
            press(page, "Pins")
            shows(page, "Pin this run, change a setting")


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


@pytest.mark.parametrize("url", ["lab.example.org", "ftp://x", "https://x:y", "http://[::1]/"])
def test_a_bad_public_address_is_refused(url):
    assert "--url must look like" in refusal("serve", "--url", url)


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


SCRIPT = """
import webbrowser
import seqlvq, seqlvq_dashboard
webbrowser.open = id
data = seqlvq.Dataset(["AAB", "ABA", "BBC", "BCB"] * 2, ["x", "x", "y", "y"] * 2, name="In memory")
seqlvq_dashboard.show(data, data.take([0, 2]), seqlvq.Settings(seed=4))
print("went on")
"""


def test_show_opens_data_in_memory_for_the_holder_of_its_address(page):
    with running(sys.executable, "-c", SCRIPT) as process:
        url = re.search(r"http\S+", process.stdout.readline())[0]
        page.goto(url)
        shows(page, "8 training and 2 test sequences")
        expect(page.get_by_label("Seed", exact=True)).to_have_value("4")
        other = page.context.new_page()
        other.goto(url[:-1])
        shows(other, "Its data are no longer shown.")
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait(10)) == ("went on\n", 0)


def test_show_ignores_no_argument_for_want_of_data(monkeypatch):
    monkeypatch.setattr(embedded, "_address", lambda: "")
    ticket = embedded.show(settings=Settings(seed=4), wait=False).url.removeprefix("?shown=")
    state = Link.read({"shown": ticket}).state
    assert (state.data.name, state.settings) == ("replacement", Settings(seed=4))
    with pytest.raises(InputError, match="show takes labelled data"):
        embedded.show(test=load("gap"), wait=False)
