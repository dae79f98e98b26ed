"""The ways in which services take images."""

from typing import Any

from pydantic_core import from_json, to_json

from ...errors import ModelError
from ..base import Request
from ..remote.images import base64_of, data_url


def with_images(request: Request, state: Any, form: str | None) -> dict[str, Any]:
    """The fields of a System One request that hold the state and its images."""
    if not request.images:
        return {"state": state}
    if form == "assets":
        text = to_json(state).decode()
        unplaced = [name for name in request.images if name not in text]
        assets = {
            name: {"type": "image", "format": image.format, "data_base64": base64_of(image)}
            for name, image in request.images.items()
        }
        return {"state": [*unplaced, state] if unplaced else state, "assets": assets}
    state, images = numbered(request, state), request.images.values()
    if form == "state":
        return {"state": [*({"type": "image_url", "image_url": {"url": data_url(i)}} for i in images), state]}
    if form in ("list", "base64"):
        return {"state": state, "images": [data_url(i) if form == "list" else base64_of(i) for i in images]}
    raise ModelError("""It is not known how this service takes images. Say how: --limit 'images={"form": "list"}'.""")


def numbered(request: Request, state: Any) -> Any:
    """Where images travel beside the state, their places in it say which is which."""
    text = to_json(state, inf_nan_mode="null").decode()
    for number, placeholder in enumerate(request.images, 1):
        text = text.replace(placeholder, f"<image {number}>")
    return from_json(text)


def numbered_text(request: Request) -> str:
    state = numbered(request, request.state)
    return state if isinstance(state, str) else to_json(state).decode()
