"""Old Office formats as new ones, and Office files as PDF pages."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from . import cache, programs
from .contents import ToolError, UnreadableError
from .source import Source

MISSING = "this needs LibreOffice, which is not installed"
_PLACES = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
# An answer is untrusted: it runs no macro, and pulls in no linked file or address.
_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Writer/Content/Update", "Link", "2"),
    ("Calc/Content/Update", "Link", "1"),
)
# Hidden slides are exported too, so that page n is slide n.
_SLIDES_AS_PDF = 'pdf:impress_pdf_Export:{"ExportHiddenSlides":{"type":"boolean","value":"true"}}'
SLIDES = (".pptx", ".pptm", ".ppsx", ".ppt", ".pps", ".odp")


def program() -> str | None:
    return next(filter(None, map(shutil.which, _PLACES)), None)


def convert(source: Source, extension: str) -> Source:
    """`source` in another format, converted once per content."""
    with cache.entry(hashlib.sha256(source.data).hexdigest(), source.suffix, extension) as entry:
        if not (data := entry.get()):
            data = _convert(source, extension)
            entry.put(data)
    return Source(f"converted.{extension}", data)


def _convert(source: Source, extension: str) -> bytes:
    if not (soffice := program()):
        raise UnreadableError(MISSING)
    target = _SLIDES_AS_PDF if extension == "pdf" and source.suffix in SLIDES else extension
    with tempfile.TemporaryDirectory(prefix="switch-tasks-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        original, converted = folder / f"file{source.suffix}", folder / "out" / f"file.{extension}"
        original.write_bytes(source.data)
        profile = f"-env:UserInstallation={_new_profile(folder).as_uri()}"
        options = ["--headless", "--convert-to", target, "--outdir", str(converted.parent)]
        programs.run("LibreOffice", [soffice, profile, *options, str(original)])
        if not converted.exists():
            raise ToolError("LibreOffice could not open it; it may be damaged or need a password")
        return converted.read_bytes()


def _new_profile(folder: Path) -> Path:
    """With a shared profile, a conversion would be handed to the user's open window."""
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}">'
        f'<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    user = folder / "profile" / "user"
    user.mkdir(parents=True)
    (user / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    return user.parent
