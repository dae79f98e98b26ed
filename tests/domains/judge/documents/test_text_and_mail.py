import base64
import json
from email.message import EmailMessage

import pytest
from small_files import pdf, picture_of, texts, zipped


def test_markdown_keeps_its_markup(read):
    text = "# Title\nOne\ntwo.\n- a\n- b\n\n| x | y |\n|---|---|\n| 1 | 2 |\n\n```\n# code\n```\n"
    assert [(block.kind, block.text, block.header) for block in read("a.md", text).blocks] == [
        ("heading", "# Title", None),
        *[("paragraph", text, None) for text in ("One\ntwo.", "- a", "- b")],
        ("row", "| x | y |", None),
        ("row", "| 1 | 2 |", "| x | y |"),
        ("paragraph", "```\n# code\n```", None),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_source_code_in_any_encoding_keeps_its_indentation(read, encoding):
    code = "# café, 10²\ndef f():\r\n\r\n    return 1\n\n\nf()\n"
    assert texts(read("a.py", code.encode(encoding))) == ["# café, 10²\ndef f():\n\n    return 1", "f()"]


def test_html_as_a_browser_shows_it(read):
    page = """<style>p {}</style><h2>Sa<b>les</b></h2><!-- no --><p hidden>no<p style="display: none">no</p>
        <script>no</script>One<br>two &amp; <img alt="Map" src="map.png">three
        <table><tr><th>Area<th colspan=2>Town<th>N
        <tr><td rowspan=2>North<td>A<td>B<td>1<tr><td><p>C<p>c<td>D<td>2</table>"""
    rows = ["Area | Town |  | N", "North | A | B | 1", "North | C c | D | 2"]
    assert texts(read("a.html", page)) == ["Sales", "Picture: Map", "One two & three", *rows]


def test_html_keeps_numbers_links_and_what_is_struck_out_apart(read):
    page = '<ol start=3><li><p>Pay <s>$5</s> $6<li>See <a href="https://example.com/a">this</a> <a href="#b">b</a></ol>'
    assert texts(read("a.html", page)) == ["3. Pay [struck out: $5] $6", "4. See this b", "Link: https://example.com/a"]


def test_a_picture_written_into_markdown_is_a_picture(read):
    data = picture_of("Rain")
    document = read("a.md", f"![Map](data:image/png;base64,{base64.b64encode(data).decode()})")
    assert texts(document)[0] == "![Map](embedded picture)"
    source = document.source()
    assert [source.format.part(source, picture.key) for picture in document.pictures] == [data]


def test_a_log_without_its_colours(read):
    assert texts(read("a.log", "\x1b[32mpassed\x1b[0m")) == ["passed"]


def test_mail_in_an_encoding_that_python_does_not_know(read):
    assert texts(read("a.eml", "Content-Type: text/plain; charset=iso-8859-8-i\n\nHello")) == ["Hello"]


def test_html_in_the_encoding_that_it_declares(read):
    assert texts(read("a.html", '<meta charset="iso-8859-2"><p>Zażółć'.encode("iso-8859-2"))) == ["Zażółć"]


def test_deep_html_is_read_or_refused_but_never_cut(read):
    assert texts(read("a.html", "<div>" * 200 + "Deep")) == ["Deep"]
    deep = read("b.html", "<div>" * 5000 + "Deep")
    assert deep.text == "Deep" or "nested too deeply" in deep.unreadable


def test_mail_with_its_attachments(read):
    forwarded, mail = EmailMessage(), EmailMessage()
    forwarded.set_content("Earlier words")
    mail["Subject"], mail["From"] = "Café", "sales@example.com"
    mail.set_content("See below.")
    mail.add_alternative("<p>See <b>below</b>.", subtype="html")
    mail.add_attachment(zipped({"in/r.pdf": pdf("Inside"), "__MACOSX/x": ""}), "application", "zip", filename="a.zip")
    mail.add_attachment(forwarded)
    documents = read("m.eml", mail.as_bytes()).with_attachments()
    assert texts(documents[0], "paragraph") == ["From: sales@example.com", "Subject: Café", "See below."]
    assert [(each.name, each.text) for each in documents[1:]] == [
        ("m.eml/a.zip", ""),
        ("m.eml/a.zip/in/r.pdf", "Inside"),
        ("m.eml/attachment.eml", "Earlier words"),
    ]
    assert documents[2].page_image_count == 1


def test_a_notebook_with_its_output(read):
    cells = [{"cell_type": "code", "source": ["1 +", " 1"], "outputs": [{"data": {"text/plain": ["2"]}}]}]
    assert texts(read("a.ipynb", json.dumps({"cells": cells}))) == ["1 + 1", "2"]
