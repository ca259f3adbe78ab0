"""Imports run one way, and are declared."""

import ast
import re
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = {
    "seqlvq": [
        *("errors", "limits", "options", "threads", "progress", "compiled", "vector"),
        *("palette", "markup", "data", "alignment", "lvq", "kernels", "io", "export"),
        *("training", "selection", "estimator", "layout", "plot"),
    ],
    "seqlvq_dashboard": ["ui", "session", "views", "app", "login", "server", "embedded", "cli"],
}
PARTS = "data", "io", "kernels", "export", "limits", "palette", "layout", "plot"
PUBLIC = ["seqlvq", *(f"seqlvq.{name}" for name in PARTS)]
FILES = {
    ".".join(path.relative_to(ROOT / top).with_suffix("").parts).removesuffix(".__init__"): path
    for top in ("engine", "dashboard")
    for path in (ROOT / top).rglob("*.py")
}


def nodes(module):
    return ast.walk(ast.parse(FILES[module].read_text("utf-8")))


def imports(module):
    """The full name of all that a module imports, wherever it does so."""
    package = module if FILES[module].stem == "__init__" else module.rpartition(".")[0]
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{source}.{alias.name}" for alias in node.names)


def own_imports(module):
    found = (name if name in FILES else name.rpartition(".")[0] for name in imports(module))
    return {name for name in found if name in FILES}


def test_no_imports_form_a_circle():
    assert len(list(TopologicalSorter({m: own_imports(m) for m in FILES}).static_order())) > 100


@pytest.mark.parametrize("package", LAYERS)
def test_each_part_imports_only_from_below(package):
    def layer(module):
        return LAYERS[package].index(module.split(".")[1])

    inside = [module for module in FILES if module.startswith(f"{package}.")]
    pairs = [(module, other) for module in inside for other in own_imports(module) & set(inside)]
    assert pairs and [pair for pair in pairs if layer(pair[1]) > layer(pair[0])] == []


def packages_used_by(modules):
    return {name.split(".")[0] for module in modules for name in imports(module)}


def test_the_engine_imports_no_user_interface_and_only_plot_draws():
    plot = {module for module in FILES if module.startswith("seqlvq.plot")}
    engine = {module for module in FILES if module.split(".")[0] == "seqlvq"}
    assert "numba" in packages_used_by(engine) and "holoviews" in packages_used_by(plot)
    assert not packages_used_by(engine) & {"panel", "seqlvq_dashboard"}
    assert "bokeh" not in packages_used_by(engine - plot)
    assert not packages_used_by(set(FILES) - plot) & {"holoviews", "matplotlib"}
    assert [
        module for module in engine - plot if "seqlvq.plot" in FILES[module].read_text("utf-8")
    ] == []


def test_the_dashboard_uses_only_public_names_of_the_engine():
    public = set(PUBLIC)
    for name in PUBLIC:
        module = import_module(name)
        own = getattr(module, "__all__", None) or [n for n in vars(module) if n[0] != "_"]
        public |= {f"{name}.{item}" for item in own}
    used = set()
    for module in (m for m in FILES if m.startswith("seqlvq_dashboard")):
        used |= {name for name in imports(module) if name.split(".")[0] == "seqlvq"}
        for node in nodes(module):
            if isinstance(node, ast.Attribute):
                if ast.unparse(node.value) in PUBLIC:
                    used.add(ast.unparse(node))
                if re.match("_[a-z]", node.attr) and ast.unparse(node.value) not in ("self", "os"):
                    used.add(f"{module}: {ast.unparse(node)}")
    assert "seqlvq.Run" in used and used - public == set()


def test_what_is_imported_is_declared_and_nothing_else():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {re.match(r"[\w-]+", entry)[0] for entry in project["dependencies"]}
    tops = {name.split(".")[0] for module in FILES for name in imports(module)}
    tops -= {*sys.stdlib_module_names, *LAYERS, "distributed"}  # the last is an extra
    known = packages_distributions()
    imported = {known[top][0].lower().replace("_", "-") for top in tops}
    assert declared == imported
