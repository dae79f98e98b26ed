import pytest
from hypothesis import given
from hypothesis import strategies as st

from switch_tasks import InputError
from switch_tasks.toolkit.text import decode, read_text

WESTERN = ["naïve", "Costs £5", "it’s", "Größe;Maß\nÜber;5\n", "- Mentions 20 °C\n- Names Zürich\n", "½ cup, 5 µg"]
WESTERN += ["mañana", "Hélène", "5 ± 2", "Søren,København"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", WESTERN)
def test_short_western_text(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("名前,年齢\n髙橋淳,35", "cp932"),
        ("Zażółć gęślą jaźń", "cp1250"),
        ("kryterium;waga\nPodaje cenę w złotych;2", "cp1250"),
        ("Zpráva uvádí tržby za třetí čtvrtletí", "cp1250"),
        ("A szerződés műszaki feltételei", "cp1250"),
        ("Привет, это отчёт о продажах", "cp1251"),
        ("这是一个销售报告，内容如下", "gbk"),
        ("Αυτή είναι μια αναφορά για τα έσοδα", "cp1253"),
        ("Bu rapor çeyrek gelirlerini gösterir, değişiklik yok", "cp1254"),
        ("זהו דוח על ההכנסות של הרבעון", "cp1255"),
        ("هذا تقرير عن إيرادات الربع", "cp1256"),
        ("id,criterion\n1,The café", "utf-16-le"),
        ("plain words " * 50_000 + "and a café at the very end\n", "cp1252"),
        ("plain words " * 50_000 + "and a café at the very end\n", "utf-8"),
    ],
    ids=range(14),
)
def test_other_encodings(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(categories=["L", "N", "P", "Zs"])))
def test_utf8_is_never_taken_for_something_else(text):
    assert decode(text.encode()) == text


def test_a_file_has_plain_line_ends_or_a_clear_error(tmp_path):
    (tmp_path / "a").write_bytes(b"one\r\ntwo\rthree")
    assert read_text(tmp_path / "a") == "one\ntwo\nthree"
    with pytest.raises(InputError, match="missing.txt: No such file"):
        read_text(tmp_path / "missing.txt")
