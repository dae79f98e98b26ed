"""A request's bytes, within a limit: plain, compressed, or multipart as TypeSafe's SDK sends images."""

from collections.abc import AsyncGenerator
from compression import zstd

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from .refusals import Refusal, invalid, refusal


async def read_body(http: Request, limit: int) -> tuple[bytes, dict[str, bytes]]:
    """The request's JSON, and by name any files that came with it."""
    if int(http.headers.get("content-length", 0)) > limit:
        raise _too_large(limit)
    received = bytearray()
    async for chunk in http.stream():
        received += chunk
        if len(received) > limit:
            raise _too_large(limit)
    content = _decompressed(bytes(received), http.headers.get("content-encoding", "identity").lower(), limit)
    if not http.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return content, {}
    parts = await _parts(http.headers, content)
    return parts.pop("request", b""), parts


def _decompressed(content: bytes, encoding: str, limit: int) -> bytes:
    if encoding == "identity":
        return content
    if encoding != "zstd":
        raise refusal(415, "invalid_request_error", "Send the body as it is, or compressed with zstd.")
    try:
        content = zstd.ZstdDecompressor().decompress(content, limit + 1)
    except zstd.ZstdError:
        raise invalid("The body is not valid zstd.") from None
    if len(content) > limit:
        raise _too_large(limit)
    return content


async def _parts(headers: Headers, content: bytes) -> dict[str, bytes]:
    async def whole() -> AsyncGenerator[bytes]:
        yield content

    try:
        form = await MultiPartParser(headers, whole(), max_part_size=len(content)).parse()
    except MultiPartException, ValueError:
        raise invalid("The body is not valid multipart form data.") from None
    parts = {name: part.encode() if isinstance(part, str) else await part.read() for name, part in form.items()}
    await form.close()
    return parts


def _too_large(limit: int) -> Refusal:
    return refusal(413, "request_too_large", f"The body is over the limit of {limit:,} bytes.")
