import os
from pathlib import Path

import pytest
from hypothesis import settings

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


@pytest.fixture(scope="session")
def real_data():
    """`real_data("copenhagen")` is that folder under SEQLVQ_DATA; the test skips without it."""

    def folder(name):
        root = os.environ.get("SEQLVQ_DATA")
        if not root or not (Path(root) / name).is_dir():
            pytest.skip(f"needs real data: SEQLVQ_DATA must name a folder that holds {name}/")
        return Path(root) / name

    return folder
