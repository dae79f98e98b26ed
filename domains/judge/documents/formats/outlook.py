"""Outlook's .msg files."""

from encodings import search_function

from oxmsg import Message
from oxmsg.domain.encodings import _CODE_PAGE_ENCODINGS

from ..contents import Contents, UnreadableError
from ..source import Source
from .html import add_html
from .mail import add_attachments
from .plain import text_blocks

# The library gives some code pages a name that Python lacks, or that of a subset.
_CODE_PAGE_ENCODINGS.update({page: f"cp{page}" for page in _CODE_PAGE_ENCODINGS if search_function(f"cp{page}")})


def read(source: Source) -> Contents:
    message = Message.load(source.data)
    recipients = ", ".join(f"{to.name} <{to.email_address}>" for to in message.recipients)
    contents = Contents()
    headers = {
        "From": message.sender,
        "To": recipients,
        "Date": message.sent_date,
        "Subject": message.subject,
    }
    for name, value in headers.items():
        if value:
            contents.add(f"{name}: {value}")
    if message.html_body:
        add_html(message.html_body, contents, pictures=False)
    else:
        contents.blocks += text_blocks(message.body or "")
    names = (attachment.file_name or "attachment" for attachment in message.attachments)
    add_attachments(((str(index), name) for index, name in enumerate(names)), contents)
    return contents


def part(source: Source, key: str) -> bytes:
    data = Message.load(source.data).attachments[int(key)].file_bytes
    if data is None:
        raise UnreadableError("it is an Outlook item; save it as a file of its own")
    return data
