"""Pictures, sized for a model."""

import io
import math
from typing import TYPE_CHECKING

from switch_tasks import Image, ImageLimits

from . import limits
from .contents import UnreadableError

if TYPE_CHECKING:
    import PIL.Image

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "AVIF")
_BORDER = 20  # pixels
_LARGEST_PNG = 400_000  # bytes; above it, a picture is a photograph and JPEG suits it


def opened(data: bytes) -> PIL.Image.Image:
    """A picture whose size is known and whose pixels are not decoded yet."""
    import PIL.Image

    try:
        image = PIL.Image.open(io.BytesIO(data), formats=_FORMATS)
    except PIL.Image.DecompressionBombError:
        image = None
    except OSError:
        raise UnreadableError("it is damaged, or not PNG, JPEG, GIF, BMP, TIFF or WebP") from None
    if image is None or image.width * image.height > limits.PIXELS:
        raise UnreadableError(f"it has more than the limit of {limits.PIXELS:,} pixels")
    return image


def flattened(image: PIL.Image.Image) -> PIL.Image.Image:
    """The right way up, and on white where it was transparent."""
    import PIL.Image
    from PIL.ImageOps import exif_transpose

    try:
        image = exif_transpose(image)
    except OSError, SyntaxError:
        raise UnreadableError("it is damaged") from None
    if not image.has_transparency_data:
        return image.convert("RGB")
    white = PIL.Image.new("RGBA", image.size, "white")
    return PIL.Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")


def encoded(image: PIL.Image.Image, format: str, **options: int) -> bytes:
    out = io.BytesIO()
    image.save(out, format, **options)
    return out.getvalue()


def fitted(data: bytes, size: ImageLimits) -> Image:
    """Scaled into `size` with its shape kept; a strip too thin for that is padded."""
    import PIL.Image

    image = flattened(opened(data))
    width, height = image.size
    least = max(size.min_side / min(width, height), math.sqrt(size.min_area / (width * height)), 1)
    scale = min(least, size.max_side / max(width, height))
    width, height = (min(size.max_side, math.ceil(side * scale)) for side in image.size)
    least_side = max(size.min_side, math.ceil(size.min_area / max(width, height)))
    canvas = PIL.Image.new("RGB", (max(width, least_side), max(height, least_side)), "white")
    canvas.paste(image.resize((width, height), PIL.Image.Resampling.LANCZOS))
    if len(png := encoded(canvas, "PNG")) <= _LARGEST_PNG:
        return Image(png, "png")
    return Image(encoded(canvas, "JPEG", quality=88), "jpeg")


def cropped(data: bytes) -> bytes:
    """Without the white page around it."""
    from PIL.ImageOps import expand, invert

    image = flattened(opened(data))
    return encoded(expand(image.crop(invert(image).getbbox()), _BORDER, "white"), "PNG")
