"""Pictures placed in cells. Excel keeps each behind a chain of four lists, and an error in the cell itself."""

from .package import Element, PackagePart, attribute

_LISTS = ("sheetMetadata", "rdRichValue", "rdRichValueStructure", "richValueRel")


def cell_pictures(book: PackagePart) -> dict[int, str]:
    """The part that holds the picture, by a cell's `vm` number."""
    metadata, values, structures, links = map(book.first, _LISTS)
    if not (metadata and values and structures and links):
        return {}
    indexes = [_number(each, "i") for each in metadata.root.iterfind("{*}futureMetadata[@name='XLRICHVALUE']//{*}rvb")]
    rich_values, kinds, targets = list(values.root), list(structures.root), list(links.root)
    pictures = {}
    for number, record in enumerate(metadata.root.iterfind("{*}valueMetadata/{*}bk/{*}rc"), 1):
        rich_value = rich_values[indexes[_number(record, "v")]]
        keys = (key.get("n") for key in kinds[_number(rich_value, "s")])
        fields = dict(zip(keys, (field.text for field in rich_value.iterchildren("{*}v")), strict=False))
        link = fields.get("_rvRel:LocalImageIdentifier")
        if link and (picture := links.linked(targets[int(link)])):
            pictures[number] = picture.name
    return pictures


def _number(element: Element, name: str) -> int:
    return int(attribute(element, name) or 0)
