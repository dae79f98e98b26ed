"""JSON on its way to the page."""

import base64
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_core import to_json

from ..questions.views import Image
from ..runs.journal import StoredImage

SAFE_INTEGER = 2**53


def tree(value: Any, images: Mapping[str, StoredImage] | None = None) -> Any:
    """A value for `viewer.tree` to draw. Objects become lists of fields, as JavaScript would sort keys like "2"."""
    if isinstance(value, dict):
        return {"fields": [[key, tree(each, images)] for key, each in value.items()]}
    if isinstance(value, list):
        return [tree(each, images) for each in value]
    if isinstance(value, str) and images and (image := images.get(value)):
        return {"image": _data_url(image.format, image.base64)}
    return str(value) if isinstance(value, int) and abs(value) > SAFE_INTEGER else value


def encoded(value: Any) -> bytes:
    return to_json(value, inf_nan_mode="null")


def in_pieces(answer: Any) -> Iterator[bytes]:
    """An answer as JSON. A field that is an iterator is never held whole; any bytes that it gives are JSON already."""
    if not isinstance(answer, dict):
        yield encoded(answer)
        return
    yield b"{"
    for place, (name, value) in enumerate(answer.items()):
        yield b"%b%b:" % (b"," * bool(place), encoded(str(name)))
        if isinstance(value, Iterator):
            yield b"["
            for number, each in enumerate(value):
                yield b"," * bool(number) + (each if isinstance(each, bytes) else encoded(each))
            yield b"]"
        else:
            yield encoded(value)
    yield b"}"


def with_data_urls(value: Any) -> Any:
    """What a domain's part returned, with its images in a form that a page can show."""
    if isinstance(value, Image):
        return _data_url(value.format, base64.b64encode(value.data).decode())
    if isinstance(value, dict):
        return {key: with_data_urls(each) for key, each in value.items()}
    return [with_data_urls(each) for each in value] if isinstance(value, list | tuple) else value


def _data_url(format: str, data: str) -> str:
    return f"data:image/{format};base64,{data}"
