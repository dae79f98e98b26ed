"""E-mail and saved web archives (MIME)."""

import email
import email.policy
import mimetypes
from collections.abc import Iterable, Iterator
from email.message import EmailMessage
from typing import cast

import webencodings

from switch_tasks.toolkit.text import decode

from ..contents import Contents
from ..source import Source
from .html import add_html
from .plain import text_blocks

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")


def read(source: Source) -> Contents:
    message = _message(source)
    contents = Contents()
    for name in _HEADERS:
        if message[name]:
            contents.add(f"{name}: {message[name]}")
    names = {}
    for index, leaf in enumerate(_leaves(message)):
        if leaf.get_filename() or leaf.get_content_type() not in ("text/plain", "text/html"):
            suffix = mimetypes.guess_extension(leaf.get_content_type()) or ""
            names[str(index)] = leaf.get_filename() or f"attachment{suffix}"
        elif leaf.get_content_type() == "text/html":
            add_html(_text(leaf), contents, pictures=False)
        else:
            contents.blocks += text_blocks(_text(leaf))
    add_attachments(names.items(), contents)
    return contents


def part(source: Source, key: str) -> bytes:
    leaf = list(_leaves(_message(source)))[int(key)]
    if leaf.is_multipart():  # a forwarded message
        return cast(list[EmailMessage], leaf.get_payload())[0].as_bytes()
    return cast(bytes, leaf.get_payload(decode=True))


def add_attachments(names_by_key: Iterable[tuple[str, str]], contents: Contents) -> None:
    """Lists them in the text as well, each under a name of its own."""
    taken = set()
    for key, name in names_by_key:
        contents.add(f"Attachment: {name}", kind="note")
        contents.attachments.append((f"{key}-{name}" if name in taken else name, key))
        taken.add(name)


def _message(source: Source) -> EmailMessage:
    data = source.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    return email.message_from_bytes(data, policy=email.policy.default)


def _leaves(message: EmailMessage) -> Iterator[EmailMessage]:
    """The parts that a mail program shows. Of alternatives, that is the last and richest."""
    if message.get_content_maintype() != "multipart" or not message.is_multipart():
        yield message
        return
    parts = cast(list[EmailMessage], message.get_payload())
    if message.get_content_subtype() == "alternative":
        parts = [part for part in parts if part.get_content_subtype() != "calendar"][-1:]
    for inner in parts:
        yield from _leaves(inner)


def _text(leaf: EmailMessage) -> str:
    data = cast(bytes, leaf.get_payload(decode=True))
    declared = webencodings.lookup(leaf.get_content_charset() or "us-ascii")
    if declared is None or declared.name == "windows-1252":  # mail programs say ASCII or Latin-1 for anything
        return decode(data)
    return str(declared.codec_info.decode(data, "replace")[0])
