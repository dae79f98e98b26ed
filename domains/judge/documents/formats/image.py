"""A picture file. Each frame of a TIFF is a scanned page."""

from .. import images
from ..contents import Contents, Picture
from ..source import Source, metafile_suffix


def read(source: Source) -> Contents:
    image = None if metafile_suffix(source.data) else images.opened(source.data)
    frames = getattr(image, "n_frames", 1) if image and image.format == "TIFF" else 1
    if frames == 1:
        return Contents(pictures=[Picture("the picture", None, "", 0, scan=True)])
    pages = [Picture(f"page {n + 1}", n + 1, str(n), 0, scan=True) for n in range(frames)]
    return Contents(page_count=frames, pictures=pages)


def part(source: Source, key: str) -> bytes:
    if not key:
        return source.data
    image = images.opened(source.data)
    image.seek(int(key))
    return images.encoded(images.flattened(image), "PNG")
