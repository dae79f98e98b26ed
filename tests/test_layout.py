"""What each package may import."""

import ast
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest
from processes import call

import switch_tasks

ROOT = Path(__file__).parent.parent
PACKAGES = {"switch_tasks": "switch_tasks", "domains": "switch_domains", "flows": "switch_flows"}


def modules():
    for folder, package in PACKAGES.items():
        for path in sorted((ROOT / folder).rglob("*.py")):
            yield ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]), path


def imported_names(module, path):
    """Also those that are imported late, or only for types."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{source}.{alias.name}" for alias in node.names)


IMPORTS = {module: set(imported_names(module, path)) for module, path in modules()}


def imports(folder):
    return {name for module, names in IMPORTS.items() if module.startswith(PACKAGES[folder]) for name in names}


def module_of(name):
    parent = name.rpartition(".")[0]
    return next((m for m in (name, f"{name}.__init__", parent, f"{parent}.__init__") if m in IMPORTS), None)


def test_neither_files_nor_folders_import_each_other_in_a_circle():
    order = TopologicalSorter()
    for module, names in IMPORTS.items():
        for target in {module_of(name) for name in names} - {None, module}:
            # Between the two siblings, files or folders, at which their paths part.
            paths = module.split("."), target.split(".")
            depth = next(n for n, (a, b) in enumerate(zip(*paths, strict=False), 1) if a != b)
            order.add(*(".".join(path[:depth]) for path in paths))
    assert len(list(order.static_order())) > len(PACKAGES)  # A circle raises, and is named.


@pytest.mark.parametrize(
    ("folder", "barred"),
    [
        ("switch_tasks", {"prefect", "switch_domains", "switch_flows"}),
        ("domains", {"prefect", "switch_flows"}),
        ("flows", {"switch_domains"}),
    ],
)
def test_imports_point_one_way(folder, barred):
    assert not barred & {name.partition(".")[0] for name in imports(folder)}


def test_our_domains_use_public_names_only():
    used = {name.removeprefix("switch_tasks.") for name in imports("domains") if name.startswith("switch_tasks.")}
    assert {name for name in used if not name.startswith("toolkit.")} <= set(switch_tasks.__all__)


def test_importing_the_library_and_its_domains_loads_nothing_heavy():
    script = "import sys, switch_tasks.authoring.registry as r; r.installed_domains(); print(*sys.modules)"
    assert not {"prefect", "torch", "pymupdf", "numpy"} & set(call([sys.executable, "-c", script]).split())
