"""A chart as its titles and a table of what it plots."""

from collections.abc import Iterator

from .number_formats import displayed
from .package import Element, attribute, find, tag


def chart_titles(chart: Element) -> Iterator[str]:
    """Its own title and its axes', then its kinds, such as `bar chart`."""
    for title in chart.iter("{*}title"):
        if text := "".join(node.text or "" for node in title.iter("{*}t", "{*}v")):
            yield text
    plots = dict.fromkeys(tag(series.getparent()) for series in chart.iter("{*}ser"))  # type: ignore[arg-type]
    yield from (plot.replace("Chart", " chart") for plot in plots)


def chart_rows(chart: Element) -> list[list[str]]:
    """A row for each category and a column for each series."""
    header = ["Category"]
    rows: dict[tuple[int, str], dict[int, str]] = {}
    for series in chart.iter("{*}ser", "{*}data"):
        name = " ".join(node.text or "" for node in series.iterfind("{*}tx//{*}v"))
        labels = _points(series, "cat", "xVal", "strDim")
        for index, figure in _points(series, "val", "yVal", "numDim").items():
            rows.setdefault((index, labels.get(index, str(index + 1))), {})[len(header)] = figure
        header.append(name or f"Series {len(header)}")
    columns = range(1, len(header))
    body = [[label, *(row.get(c, "") for c in columns)] for (_, label), row in rows.items()]
    if not body:  # a script's chart stores only the cells that it plots
        return [["Plots " + ", ".join(cells.text or "" for cells in chart.iter("{*}f"))]]
    return [header, *body]


def _points(series: Element, *names: str) -> dict[int, str]:
    points: dict[int, str] = {}
    for data in series.iterchildren(*("{*}" + name for name in names)):
        code = data.findtext(".//{*}formatCode") or "General"
        is_numeric = data.find(".//{*}formatCode") is not None or tag(data) in ("val", "yVal")
        for point in data.iter("{*}pt"):
            stored = find(point, "v")
            text = (point.text if stored is None else stored.text) or ""
            index = int(attribute(point, "idx") or 0)
            shown = (displayed(text, code) or text) if is_numeric else text
            points[index] = f"{shown} {points.get(index, '')}".strip()  # outer levels come later
    return points
