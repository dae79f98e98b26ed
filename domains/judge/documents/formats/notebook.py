"""Jupyter notebooks: each cell, then what it printed and drew."""

import base64
import json
from typing import Any

from switch_tasks.toolkit.text import decode

from ..contents import Contents
from ..source import Source
from .plain import blocks_of


def read(source: Source) -> Contents:
    contents = Contents()
    for number, cell in enumerate(_cells(source)):
        contents.blocks += blocks_of("".join(cell["source"]), ".md" if cell["cell_type"] == "markdown" else ".py")
        for index, output in enumerate(cell.get("outputs", ())):
            shown = output.get("data", {})
            text = output.get("text") or shown.get("text/markdown") or shown.get("text/plain", "")
            if "ename" in output:
                text = f"{output['ename']}: {output['evalue']}"
            contents.blocks += blocks_of("".join(text), ".log")
            if kind := next((kind for kind in ("image/png", "image/jpeg") if kind in shown), None):
                contents.add_picture(f"{number} {index} {kind}")
    return contents


def part(source: Source, key: str) -> bytes:
    cell, output, kind = key.split()
    return base64.b64decode("".join(_cells(source)[int(cell)]["outputs"][int(output)]["data"][kind]))


def _cells(source: Source) -> list[dict[str, Any]]:
    return list(json.loads(decode(source.data))["cells"])
