"""Writes the supply agreement and the draft that it revises: python cases/judge/generator/agreement.py"""

import re
from pathlib import Path

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

CASE = Path(__file__).parent.parent / "supply-agreement"

# [-deleted-] and [+inserted+] mark the buyer's changes.
CLAUSES = {
    "Parties": [
        "This agreement is between Stonebridge Mills Ltd (the Supplier) and Fernhollow Bakeries Ltd (the Buyer).",
        "It starts on 1 June 2026 and runs for three years, unless it is ended earlier under clause 7.",
    ],
    "Orders and delivery": [
        "The Buyer sends its order for each week by noon on the Wednesday before. It need not order any minimum "
        "amount, and is free to buy flour from other mills.",
        "The Supplier delivers to the Buyer's bakery between 05:00 and 08:00 on the day named in the order. "
        "Risk passes to the Buyer once the flour is unloaded.",
        "If a delivery is more than one day late, the Buyer may cancel it and recover the extra cost of buying "
        "elsewhere.",
    ],
    "Prices and payment": [
        "The prices in the schedule are fixed for the first twelve months. After that, they may change once a year, "
        "by no more than the change in the published price of milling wheat.",
        "The Buyer must pay each invoice within [-30-][+45+] days of receiving it.",
        "Late payments carry interest at [-eight-][+two+] percent a year above the Bank of England's base rate.",
    ],
    "Quality": [
        "All flour must meet the specification in the schedule and have at least four months of shelf life left.",
        "The Buyer may reject any flour that does not meet the specification, by telling the Supplier within five "
        "working days. The Supplier then collects and replaces it at its own cost.",
        "[+The Buyer may inspect the Supplier's mill twice a year, on ten days' notice.+]",
    ],
    "Recalls": [
        "The Supplier keeps records that trace each batch to the farms that grew its wheat, and tells the Buyer "
        "within four hours if it learns that a batch may be unsafe.",
    ],
    "Confidentiality": [
        "Each party keeps the other's recipes, prices and volumes secret, during this agreement and for two years "
        "after it.",
    ],
    "Ending the agreement": [
        "Either party may end this agreement with six months' written notice.",
        "Either party may end it at once if the other breaks it seriously and does not put that right in 20 days.",
    ],
    "Law": ["This agreement is governed by the law of England and Wales, whose courts decide any dispute."],
}
SCHEDULE = [
    ("Flour", "Protein", "Moisture, at most", "Price per tonne"),
    ("Strong white", "12.5% to 13.5%", "14.5%", "£468"),
    ("Stoneground wholemeal", "13.0% to 14.0%", "14.5%", "£512"),
    ("Light rye", "7.0% to 9.0%", "14.0%", "£590"),
]


def add_tracked(paragraph: Paragraph, text: str, *, inserted: bool) -> None:
    run = paragraph.add_run(text)._r
    change = OxmlElement("w:ins" if inserted else "w:del")
    change.set(qn("w:id"), str(len(paragraph.part.element.xpath("//w:ins | //w:del"))))
    change.set(qn("w:author"), "Fernhollow Bakeries")
    run.addprevious(change)
    change.append(run)
    if not inserted:
        run[0].tag = qn("w:delText")


def write(path: Path, *, revised: bool) -> None:
    document = docx.Document()
    document.core_properties.author = "Fernhollow Bakeries" if revised else "Stonebridge Mills"
    document.add_heading("Flour supply agreement", 0)
    for number, (title, clauses) in enumerate(CLAUSES.items(), 1):
        document.add_heading(f"{number}. {title}", 1)
        for index, clause in enumerate(clauses, 1):
            text = f"[+{number}.{index} {clause[2:]}" if clause.startswith("[+") else f"{number}.{index} {clause}"
            paragraph = document.add_paragraph()
            for piece in re.split(r"(\[[-+].*?[-+]\])", text):
                if not piece.startswith("["):
                    paragraph.add_run(piece)
                elif revised:
                    add_tracked(paragraph, piece[2:-2], inserted=piece[1] == "+")
                elif piece[1] == "-":
                    paragraph.add_run(piece[2:-2])
    document.add_heading("Schedule: specification and prices", 1)
    table = document.add_table(0, len(SCHEDULE[0]), style="Light Grid Accent 1")
    for row in SCHEDULE:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(str(path))


if __name__ == "__main__":
    write(CASE / "answer" / "agreement.docx", revised=True)
    write(CASE / "documents" / "agreement.docx", revised=False)
