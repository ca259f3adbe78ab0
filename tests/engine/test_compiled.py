"""The compile cache follows all compiled sources, and a bad one costs only time."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import seqlvq

CALLEE = "from .compiled import compiled\n@compiled\ndef inner(x):\n    return x + {}\n"
CALLER = """from .compiled import compiled
from .callee import inner
@compiled
def outer(x):
    if x < 0:
        raise ValueError("negative")
    return inner(x)
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "tiny"
    folder.mkdir()
    shutil.copy(Path(seqlvq.__file__).with_name("compiled.py"), folder)
    (folder / "callee.py").write_text(CALLEE.format(1))
    (folder / "caller.py").write_text(CALLER)
    return folder


def run(package, argument=1):
    environment = {"NUMBA_CACHE_DIR": str(package.parent / "cache"), "NUMBA_DEBUG_CACHE": "1"}
    script = f"from tiny.caller import outer; print(outer({argument}))"
    command = [sys.executable, "-B", "-c", script]
    return subprocess.run(
        command, cwd=package.parent, env=os.environ | environment, capture_output=True, text=True
    )


def test_code_is_reused_until_a_callee_changes_and_survives_damage(package):
    assert run(package).stdout.endswith("\n2\n")
    assert "data loaded" in run(package).stdout
    (package / "callee.py").write_text(CALLEE.format(5))
    assert run(package).stdout.endswith("\n6\n")
    for ending in ("nbc", "nbi"):
        for file in (package.parent / "cache").rglob(f"*.{ending}"):
            file.write_bytes(file.read_bytes()[:40])
        damaged = run(package)
        assert damaged.stdout.endswith("6\n") and not damaged.stderr
        assert "data saved" in run(package).stdout
    assert "ValueError: negative" in run(package, -1).stderr
    assert "data loaded" in run(package).stdout  # an error of the function's own spares the cache


def test_nothing_need_be_writable(package):
    (package.parent / "cache").write_text("a file, so no folder can be made")
    done = run(package)
    assert (done.stdout, done.stderr) == ("2\n", "")
