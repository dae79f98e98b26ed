"""An image, as it travels in JSON."""

from base64 import b64encode

from ...questions.views import Image


def base64_of(image: Image) -> str:
    return b64encode(image.data).decode()


def media_type(image: Image) -> str:
    return f"image/{image.format}"


def data_url(image: Image) -> str:
    return f"data:{media_type(image)};base64,{base64_of(image)}"
