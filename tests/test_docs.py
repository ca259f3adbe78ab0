"""The manual's examples run, its links lead somewhere, and its settings are the real ones."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

from seqlvq import Settings
from seqlvq_dashboard.views.frame.advice import ADVICE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    exec(compile("".join(examples(page)), page.name, "exec"), {})


def test_links_lead_to_files():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_list_of_settings_has_the_real_defaults_and_advice():
    text = (ROOT / "docs" / "api.md").read_text("utf-8").replace("\n  ", " ")
    listed = re.findall(r"^- \*\*`(\w+)=(.+?)`\*\* (.+)", text, re.MULTILINE)
    defaults = {name: repr(value) for name, value in Settings().values().items()}
    assert {name: default for name, default, _ in listed} == defaults
    assert [name for name, _, words in listed if not words.endswith(ADVICE[name])] == []


def test_the_conda_environment_has_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    listed = re.findall(r"- (\S+)", (ROOT / "environment.yml").read_text("utf-8"))
    assert set(project["dependencies"]) <= set(listed)


def test_no_table_is_empty():
    no_rows = re.compile(r"^\|[-:| ]+\|$(?!\n\|)", re.MULTILINE)
    assert [page.name for page in PAGES if no_rows.search(page.read_text("utf-8"))] == []
