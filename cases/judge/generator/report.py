"""Writes the water report from report.yaml: python cases/judge/generator/report.py"""

import io
import random
import re
from pathlib import Path
from typing import Any

import pymupdf
import yaml

HERE = Path(__file__).parent
WORDS = yaml.safe_load((HERE / "report.yaml").read_text(encoding="utf-8"))
PAGE = pymupdf.paper_rect("a4")
BODY = pymupdf.Rect(72, 72, PAGE.width - 72, PAGE.height - 80)
BLUE = (0.09, 0.33, 0.52)
CSS = """
body {font-family: sans-serif; font-size: 11pt; line-height: 1.5}
h1 {font-size: 20pt; color: #175485} h2 {font-size: 13pt; color: #175485; margin-bottom: 0}
table {border-collapse: collapse; width: 100%} th {text-align: left; color: #175485}
td, th {border-bottom: 0.5pt solid #999; padding: 2pt 18pt 2pt 0; font-size: 10pt}
"""
LEAKAGE = {"2020-21": 47.5, "2021-22": 46.1, "2022-23": 46.8, "2023-24": 43.9, "2024-25": 41.8, "2025-26": 37.2}
FIGURE_CHAPTER = "Leakage and the network"
chance = random.Random(2026)


def filled(sentences: list[str]) -> str:
    def choose(slot: re.Match[str]) -> str:
        if span := re.fullmatch(r"(\d+)-(\d+)", slot[1]):
            return str(chance.randint(int(span[1]), int(span[2])))
        return chance.choice(slot[1].split("|"))

    return re.sub(r"\{(.*?)\}", choose, " ".join(sentences))


def site(place: str) -> tuple[str, str]:
    """A site's title and its inspection record."""
    event = WORDS["events"].get(place, {})
    kind_name = event.get("kind") or chance.choice(list(WORDS["kinds"]))
    kind, name = WORDS["kinds"][kind_name], f"{place} {kind_name}"
    running = chance.sample(kind["running"], 5)
    grades = {part: chance.choice((1, 2, 2, 2, 3, 3, 4)) for part in chance.sample(kind["parts"], chance.randint(5, 7))}
    findings = (
        filled([f"The {part} {chance.choice(WORDS['findings'][grade])}.", *chance.sample(WORDS["remarks"], 2)])
        for part, grade in grades.items()
    )
    rows = (
        f"<tr><td>{part.capitalize()}</td><td>{grade}</td><td>{2039 - 3 * grade}</td>"
        f"<td>£{chance.randint(2, 30) * grade},000</td></tr>"
        for part, grade in grades.items()
    )
    about = kind["about"].replace("It ", f"{name} ", 1) if kind["about"].startswith("It ") else kind["about"]
    html = (
        f"<p>{filled([about, chance.choice(WORDS['history'])])}</p>"
        f"<h2>The year in operation</h2><p>{filled(running[:3])}</p><p>{filled(running[3:])}</p>"
        f"<p>{event.get('text', '')}</p><h2>What the inspection found</h2><p>{'</p><p>'.join(findings)}</p>"
        f"<h2>Grounds and safety</h2><p>{filled(chance.sample(WORDS['grounds'], 4))}</p>"
        f"<h2>Work planned at {place}</h2>"
        f"<table><tr><th>Part</th><th>Grade</th><th>Next work by</th><th>Estimate</th></tr>{''.join(rows)}</table>"
    )
    return name, html


def laid_out(html: str) -> Any:
    out = io.BytesIO()
    writer = pymupdf.DocumentWriter(out)
    pymupdf.Story(html, user_css=CSS).write(writer, lambda *_: (PAGE, BODY, None))
    writer.close()
    return pymupdf.open(stream=out.getvalue())


def draw_leakage(page: Any) -> None:
    floor = 690
    for index, (year, volume) in enumerate(LEAKAGE.items()):
        left, top = 100 + 68 * index, floor - 4 * volume
        page.draw_rect((left, top, left + 44, floor), color=None, fill=BLUE)
        page.insert_text((left + 12, top - 5), str(volume), fontsize=9)
        page.insert_text((left + 5, floor + 14), year, fontsize=9)
    page.draw_line((88, floor), (500, floor))
    page.insert_text((84, floor + 40), "Figure 1. Leakage in megalitres a day.", fontname="heit", fontsize=11)


def write(path: Path) -> None:
    sections = [*WORDS["chapters"].items(), *map(site, WORDS["places"]), *WORDS["closing"].items()]
    report, contents = pymupdf.open(), []
    front = 3  # the cover, and two pages of contents
    for title, html in sections:
        contents.append([1, title, front + len(report) + 1])
        report.insert_pdf(laid_out(f"<h1>{title}</h1>{html}"))
        if title == FIGURE_CHAPTER:
            draw_leakage(report[-1])
    listed = "".join(f"<tr><td>{title}</td><td>{page}</td></tr>" for _, title, page in contents)
    cover = "<h1 style='margin-top: 200pt; font-size: 34pt'>Wrenmoor Water</h1><h2>Annual report 2025-26</h2>"
    report.insert_pdf(laid_out(f"<h1>Contents</h1><table>{listed}</table>"), start_at=0)
    report.insert_pdf(laid_out(f"{cover}<p>Our service, and the condition of our assets</p>"), start_at=0)
    for page in report.pages(1):
        footer = f"Wrenmoor Water annual report 2025-26, page {page.number + 1}"
        page.insert_text((84, PAGE.height - 45), footer, fontsize=8, color=(0.4, 0.4, 0.4))
    report.set_toc(contents)
    report.ez_save(path, garbage=4, no_new_id=True)


if __name__ == "__main__":
    write(HERE.parent / "water-report" / "answer" / "report.pdf")
