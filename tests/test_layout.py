"""What each package may import."""

import ast
import sys
from pathlib import Path

import pytest
from processes import call

import switch_tasks

ROOT = Path(__file__).parent.parent


def imports(folder):
    for path in sorted((ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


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
    assert used <= set(switch_tasks.__all__)


def test_importing_the_library_and_its_domains_loads_nothing_heavy():
    script = "import sys, switch_tasks.registry as r; r.installed_domains(); print(*sys.modules)"
    assert not {"prefect", "torch", "pymupdf", "numpy"} & set(call([sys.executable, "-c", script]).split())
