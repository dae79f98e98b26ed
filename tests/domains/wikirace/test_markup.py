from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback_wiki import NAMESPACES

from switch_domains.wikirace.markup import sections


def links(html, *namespaces):
    found = sections(html, {"en.wikipedia.org"}, {name.lower() for name in [*NAMESPACES, *namespaces]})
    return {section.title: section.links for section in found}


@pytest.mark.parametrize(
    ("file", "section", "has", "lacks"),
    [
        ("legacy_page_long_Bengaluru", "", "UTC+05:30", "Main Page"),
        ("legacy_page_Timeline_of_computing", "", "History of computing hardware (1960s–present)", "Main Page"),
        ("legacy_page_via_redirect_countries", "List", "India", "ISBN (identifier)"),
        ("legacy_body_old_headings_Celtuce", "See also", "List of vegetables", "Wayback Machine"),
        ("legacy_body_mobile_zh_Cat", "", "古埃及", "Special:网络书源"),
        ("parsoid_rest_Thoor_Ballylee", "Today", "Fáilte Ireland", "Thoor Ballylee"),
        ("parsoid_rest_long_Dog", "See also", "Wolfdog", "Dog (disambiguation)"),
        ("parsoid_rest_ar_Mathematics", "", "إقليدس", "ملف:Euclid.jpg"),
        ("parsoid_readview_2026_excerpt", "", "Strictly Come Dancing: It Takes Two", "Help:IPA"),
    ],
)
def test_real_pages(shared_data, file, section, has, lacks):
    found = links((shared_data / "wikipedia" / f"{file}.html").read_text(), "ملف", "بوابة")
    assert has in found[section]
    assert not any(lacks in each for each in found.values())
    assert not {"References", "External links", "Notes", "Contents"} & found.keys()


def test_only_links_to_articles_count():
    html = """
        <a href="/wiki/B#History">kept</a> <a href="./A%2B+">kept</a> <a href="//en.wikipedia.org/wiki/C_d">kept</a>
        <a href="/wiki/B">again</a> <a href="#Top"></a> <a></a> <a href="http://[x"></a> <a href="/wiki/MOS:DATE"></a>
        <a href="https://fr.wikipedia.org/wiki/Chat"></a> <a href="./Red?action=edit&redlink=1"></a>
        <a class="mw-disambig" href="/wiki/Mercury"></a> <sup class="mw-ref"><a href="./Self#cite_note-1"></a></sup>
        <section><h2>Past<span class="mw-editsection">[edit]</span></h2><h3>Early</h3><a href="./E"></a></section>
        <h2>Weblinks</h2><ul><li><a class="external" href="https://example.org/"></a> at <a href="./Archive"></a></ul>
        <h2>Further reading</h2><a href="./Publisher"></a>
        <h2>See also</h2><a href="./F"></a><div class="navbox"><a href="./Boxed"></a></div>
    """
    assert links(html) == {"": ["B", "A++", "C d"], "Past": ["E"], "See also": ["F"]}


@given(st.text(st.characters(codec="utf-8", exclude_categories=["C", "Z"], exclude_characters="[]|_:"), min_size=1))
def test_any_title_is_decoded_exactly_once(title):
    assert links(f'<a href="/wiki/{quote(title)}"></a>') == {"": [title]}


def test_deep_nesting_is_no_trouble():
    assert links('<a href="./A"></a>' + "<div>" * 5000) == {"": ["A"]}
