import os
import random
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_files import needs_tesseract, pdf, picture_of, saved, texts, zipped

from switch_domains.judge.documents import is_secret, limits, programs_for, read_document, read_folder, text_document
from switch_domains.judge.documents.formats import html
from switch_tasks import InputError

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture
def answer(tmp_path):
    def make(files):
        for name, data in files.items():
            (path := tmp_path / "case" / "answer" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return tmp_path / "case" / "answer"

    return make


def test_nested_files_in_order_without_litter(answer):
    litter = ["~$a.docx", ".~lock.a.odt#", ".DS_Store", "sub/Thumbs.db", "._a.md", ".a.md.swp", "a.md~", ".git/HEAD"]
    folder = answer(dict.fromkeys([*litter, "part10.md", "part2.md", "sub/deep/c.py", ".gitignore"], b"x"))
    assert [each.name for each in read_folder(folder)] == [".gitignore", "part2.md", "part10.md", "sub/deep/c.py"]


def test_an_empty_or_missing_folder_has_no_documents(tmp_path):
    assert read_folder(tmp_path) == read_folder(tmp_path / "answer") == []


def test_each_unreadable_file_is_named_and_the_others_are_read(answer):
    bad = {
        "cut.docx": saved(docx.Document())[:3000],
        "empty.pdf": b"",
        "header.pdf": b"%PDF-1.7 and no more",
        "other.xlsx": zipped({"x": "y"}),
        "noise.bin": random.Random(0).randbytes(3000),
        "fake.png": b"not a picture",
        "locked.docx": b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
    }
    folder = answer(bad | {"good.md": b"Fine", "renamed.txt": pdf("Also fine")})
    os.mkfifo(folder / "pipe")
    documents = read_folder(folder)
    assert {each.name for each in documents if each.unreadable} == {*bad, "pipe"}
    assert [each.text for each in documents if not each.unreadable] == ["Fine", "Also fine"]


def test_links_are_followed_only_inside_the_case_and_never_to_its_labels(answer, tmp_path):
    folder = answer({"a.md": b"Mine"})
    case = folder.parent
    for path in (tmp_path / "secret.txt", case / "labels.json", case / "shared.txt"):
        path.write_text(path.stem)
    links = {"out": tmp_path / "secret.txt", "outside": tmp_path, "labels": "../labels.json", "up": "..", "loop": "."}
    for name, target in (links | {"in": "../shared.txt", "broken": "nowhere"}).items():
        (folder / name).symlink_to(target)
    documents = read_folder(folder, within=case)
    assert [each.text for each in documents if each.text] == ["Mine", "shared"]
    assert {each.name for each in documents if each.unreadable} == {"out", "outside", "labels", "up", "broken"}
    (case / "documents").symlink_to(tmp_path)
    assert ["leads out" in each.unreadable for each in read_folder(case / "documents", within=case)] == [True]


@pytest.mark.parametrize(
    ("limit", "name", "data"),
    [
        ("FILE_BYTES", "a.txt", b"words"),
        ("TEXT_BYTES", "a.txt", b"words"),
        ("PAGES", "a.pdf", pdf("", "", "")),
        ("UNPACKED_BYTES", "a.docx", saved(docx.Document())),
        ("XML_BYTES", "a.docx", saved(docx.Document())),
        ("FILES", "a.zip", zipped(dict.fromkeys("abc", ""))),
        ("PIXELS", "a.png", picture_of("")),
    ],
    ids=range(7),
)
def test_a_file_past_a_limit_is_refused(read, in_process, monkeypatch, limit, name, data):
    monkeypatch.setattr(limits, limit, 2)
    assert "limit" in read(name, data).unreadable


def test_nesting_and_the_number_of_files_are_limited(read, answer, monkeypatch):
    data = b"core"
    for _ in range(9):
        data = zipped({"a.zip": data})
    assert "nested more than the limit" in read("a.zip", data).with_attachments()[-1].unreadable
    monkeypatch.setattr(limits, "FILES", 2)
    with pytest.raises(InputError, match="over 2 files"):
        read_folder(answer(dict.fromkeys("abc", b"")))


def test_content_is_parsed_once_into_a_private_cache(read, cache, in_process, monkeypatch):
    parsed, parse = [], html.read
    monkeypatch.setattr(html, "read", lambda source: parsed.append(source.data) or parse(source))
    with ThreadPoolExecutor(4) as pool:
        assert [each.text for each in pool.map(read, [f"{n}.html" for n in "abcd"], ["Same"] * 4)] == ["Same"] * 4
    assert (texts(read("a.html", "Edited")), parsed) == (["Edited"], [b"Same", b"Edited"])
    assert {path.stat().st_mode & 0o077 for path in (cache, *cache.iterdir())} == {0}


def test_a_damaged_or_unwritable_cache_only_costs_time(read, cache, tmp_path, monkeypatch):
    read("a.html", "Words")
    next(cache.iterdir()).write_text("[1, [")
    assert texts(read("a.html", "Words")) == ["Words"]
    monkeypatch.setenv("SWITCH_TASKS_CACHE", str(tmp_path / "a.html"))
    assert texts(read("a.html", "Words")) == ["Words"]


def test_short_text_needs_neither_the_cache_nor_a_process(read, cache, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", None)
    text = "# Hours\n\n| Day | Opens |\n|-|-|\n| Mon | |"
    assert read("a.md", text).blocks == text_document(text).blocks
    assert text_document(text).blocks[-1].cells == ("Mon", "")
    assert not cache.exists()


@needs_tesseract
def test_a_missing_tesseract_is_not_remembered_and_shows_in_what_a_file_depends_on(read, tmp_path, monkeypatch):
    picture = picture_of("<h1>Quarterly figures</h1>")
    with monkeypatch.context() as patch:
        patch.setattr("shutil.which", lambda name: None)
        assert "Tesseract" in read("a.png", picture).gaps[0].reason
        assert programs_for(tmp_path / "a.png") == {"tesseract": None}
    assert texts(read("a.png", picture)) == ["Quarterly figures"]
    assert programs_for(tmp_path / "a.png") == {"tesseract": "eng"}


def test_a_file_without_pictures_does_not_depend_on_ocr(answer):
    folder = answer({"a.md": b"Words", "a.docx": saved(docx.Document()), "cut.docx": b"PK\3\4"})
    assert [list(programs_for(folder / name)) for name in ("a.md", "a.docx", "cut.docx", "none")] == [
        [],
        ["libreoffice"],
        [],
        [],
    ]


KEY = "-----BEGIN PRIVATE KEY-----\n" + "notAKey0" * 8 + "\n-----END PRIVATE KEY-----\n"


def test_passwords_and_keys_are_left_out_and_listed(answer):
    secret = {".env": b"TOKEN=notAKey0", "app/.env.local": b"TOKEN=notAKey0", "server.txt": KEY.encode()}
    others = {".env.example": b"TOKEN=", "a.py": f'KEY = """{KEY}"""'.encode(), "a.zip": zipped(secret)}
    folder = answer(secret | others)
    documents = read_folder(folder)
    assert {each.name for each in documents if each.left_out} == {*secret, *(f"a.zip/{name}" for name in secret)}
    assert [each.text for each in documents if each.text] == ["TOKEN=", 'KEY = """[a private key, left out]\n"""']
    assert {name for name in secret | others if is_secret(folder / name)} == set(secret)


SAMPLES = {"a.pdf": pdf([(72, 72, "Words")]), "a.zip": zipped({"a.md": "Words"}), "a.html": b"<table><tr><td>Words"}


@settings(max_examples=60)
@given(st.sampled_from(list(SAMPLES)), st.floats(0, 1), st.binary(max_size=20))
def test_damage_never_raises(tmp_path, without_tools, name, where, junk):
    at = int(where * len(SAMPLES[name]))
    (tmp_path / name).write_bytes(SAMPLES[name][:at] + junk + SAMPLES[name][at + 9 :])
    document = read_document(tmp_path / name)
    assert not (document.unreadable and document.blocks)
