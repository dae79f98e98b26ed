"""Old Office formats as new ones, and Office files as PDF pages."""

import re
import shutil
import tempfile
from pathlib import Path
from socket import socket

from . import cache, limits, programs
from .contents import MachineError, UnreadableError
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
    ("Office.Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Office.Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Office.Writer/Content/Update", "Link", "2"),
    ("Office.Calc/Content/Update", "Link", "1"),
    ("Inet/Settings", "ooInetProxyType", "2"),
)
# Hidden slides are exported too, so that page n is slide n.
_SLIDES_AS_PDF = 'pdf:impress_pdf_Export:{"ExportHiddenSlides":{"type":"boolean","value":"true"}}'
_SLIDES = (".pptx", ".pptm", ".ppsx", ".ppt", ".pps", ".odp")
_SHEETS = (".xls", ".xlsb", ".ods", ".xlsx", ".xlsm")
_LEAST_FREE_BYTES = 20 * limits.MB


def program() -> str | None:
    return next(filter(None, map(shutil.which, _PLACES)), None)


def current_form(source: Source) -> Source:
    """An old Office, RTF or OpenDocument file as .docx, .xlsx or .pptx, and any other as it is."""
    if source.format_name != "converted":
        return source
    return convert(source, "pptx" if source.suffix in _SLIDES else "xlsx" if source.suffix in _SHEETS else "docx")


def convert(source: Source, extension: str) -> Source:
    """`source` in another format, converted once per content."""
    with cache.entry(source.sha256, source.suffix, extension) as entry:
        if not (data := entry.get()):
            try:
                data = _convert(source, extension)
            except OSError as error:
                raise MachineError(f"LibreOffice could not be run: {error.strerror}. Check TMPDIR.") from None
            entry.put(data)
    return Source(f"converted.{extension}", data)


def _convert(source: Source, extension: str) -> bytes:
    if not (soffice := program()):
        raise UnreadableError(MISSING)
    target = _SLIDES_AS_PDF if extension == "pdf" and source.suffix in _SLIDES else extension
    with tempfile.TemporaryDirectory(prefix="switch-tasks-", ignore_cleanup_errors=True) as name, socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))  # as its proxy: it never listens, so whatever is still fetched fails
        folder = Path(name)
        original, converted = folder / f"file{source.suffix}", folder / "out" / f"file.{extension}"
        original.write_bytes(_without_rtf_fields(source.data))
        profile = f"-env:UserInstallation={_new_profile(folder, dead_end.getsockname()[1]).as_uri()}"
        options = ["--headless", "--convert-to", target, "--outdir", str(converted.parent)]
        try:
            programs.run("LibreOffice", [soffice, profile, *options, str(original)], TMPDIR=name)
        finally:  # on a full disk it crashes, writes nothing, or leaves pictures out, and says nothing
            if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES + 2 * len(source.data):
                raise MachineError(f"LibreOffice has too little room in {folder.parent}. Free some, or set TMPDIR.")
        if not converted.exists():
            raise UnreadableError("LibreOffice could not open it; it may be damaged or need a password")
        return converted.read_bytes()


def _without_rtf_fields(data: bytes) -> bytes:
    """Whatever the settings, LibreOffice obeys an RTF field that names a picture on the disk. Its last result stays."""
    return re.sub(rb"(\\\*\s*)?\\fldinst", rb"\\*\\dropped", data) if data.startswith(b"{\\rtf") else data


def _new_profile(folder: Path, proxy_port: int) -> Path:
    """With a shared profile, a conversion would be handed to the user's open window."""
    proxy = [
        ("Inet/Settings", f"ooInet{scheme}Proxy{part}", value)
        for scheme in ("HTTP", "HTTPS", "FTP")
        for part, value in (("Name", "127.0.0.1"), ("Port", str(proxy_port)))
    ]
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}">'
        f'<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
        for path, name, value in (*_SETTINGS, *proxy)
    )
    user = folder / "profile" / "user"
    user.mkdir(parents=True)
    (user / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    return user.parent
