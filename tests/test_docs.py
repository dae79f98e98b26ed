"""The docs' examples run. A page's `python` blocks are one script, and its `console` blocks' `$` lines another."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from processes import KEY, call

from switch_tasks.testing import LoopbackServer

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


def named_files(page):
    """A block whose first line is a comment with a file's name is that file."""
    found = (re.match(r"# ([\w/.-]+\.\w+)\n", block) for block in blocks(page, r"\w+"))
    return {match[1]: match.string for match in found if match}


def scripts(page):
    files = named_files(page).values()
    commands = [line for block in blocks(page, "console") for line in re.findall(r"^\$ ((?:.*\\\n)*.*)", block, re.M)]
    return "\n".join(block for block in blocks(page, "python") if block not in files), "\n".join(commands)


@pytest.mark.parametrize("page", [page for page in PAGES if any(scripts(page))], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "cases", tmp_path / "cases")
    python, shell = scripts(page)
    for name, text in (named_files(page) | {"example.py": python}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    with LoopbackServer(key=KEY) as jev:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = {"PATH": path, "TYPESAFE_API_KEY": KEY, "TYPESAFE_BASE_URL": jev.url}
        call([sys.executable, "example.py"], env, cwd=tmp_path)
        call(["sh", "-e", "-c", shell], env, cwd=tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
