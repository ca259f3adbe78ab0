import hashlib
import os
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from seqlvq import InputError, load
from seqlvq.data import ChromosomesMissing, download, fetch, has_chromosomes
from seqlvq.data.chromosomes import file_names


@pytest.fixture
def mirror(serve_chromosomes):
    rows = {n: "".join(f"/ {row} 1 {n} 3 1 /\tA=a\n" for row in range(100)) for n in range(1, 23)}
    return serve_chromosomes({name: rows[n] for n in rows for name in file_names([n])})


def test_nothing_is_downloaded_unasked(mirror):
    assert not has_chromosomes()
    with pytest.raises(ChromosomesMissing, match="seqlvq fetch"):
        load("chromosomes")
    assert mirror.requests == [] and not mirror.folder.exists()


def test_fetch_installs_all_files_and_later_only_repairs(mirror):
    steps = []
    assert fetch(lambda *step: steps.append(step)) == mirror.folder
    assert steps == [(done, 44) for done in range(1, 45)]
    assert has_chromosomes() and len(load("chromosomes")) == 4400

    damaged = mirror.folder / "dif3db.txt"
    damaged.write_text("/ 1 1 3 3 1 /\tA=a\n")
    with pytest.raises(InputError, match="dif3db.txt has 1 chromosomes, not 100"):
        load("chromosomes")
    fetch()
    assert mirror.requests[44:] == ["/dif3db.txt"] and len(load("chromosomes")) == 4400


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda path: path.write_text("other"), "checksum"), (lambda path: path.unlink(), "404")],
)
def test_a_failed_download_leaves_no_bad_file_and_says_where_files_go(mirror, spoil, cause):
    spoil(mirror.served / "dif1db.txt")
    with pytest.raises(InputError, match=f"dif1db.txt.*{cause}.*by hand") as error:
        fetch()
    assert str(mirror.folder) in str(error.value)
    assert [path.name for path in mirror.folder.iterdir()] == ["dif1da.txt"]
    assert not has_chromosomes()


def test_one_connection_serves_and_files_are_as_readable_as_any_other(mirror):
    before = os.umask(0o022)
    try:
        fetch()
    finally:
        os.umask(before)
    assert len(mirror.clients) == 1
    assert {path.stat().st_mode & 0o777 for path in mirror.folder.iterdir()} == {0o644}


def test_passing_trouble_is_tried_again_but_not_for_ever(mirror):
    mirror.mishaps += [503, None, 429, 502, 500]
    with pytest.raises(InputError, match="dif1da.txt: the server answered 502"):
        fetch()
    fetch()
    assert has_chromosomes() and mirror.mishaps == []


def test_a_certificate_and_a_proxy_are_named_as_causes(mirror, monkeypatch, tmp_path):
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setattr(download, "URL", f"https://127.0.0.1:{server.server_port}/")
        with pytest.raises(InputError, match="certificate is not trusted"):
            fetch()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(InputError, match="the proxy in HTTPS_PROXY"):
            fetch()


def test_the_pinned_checksums_are_those_of_the_real_files(real_data):
    folder = real_data("copenhagen")
    pinned = dict(map(str.split, download.CHECKSUMS.read_text().splitlines()))
    found = {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in file_names()
    }
    assert pinned == found
