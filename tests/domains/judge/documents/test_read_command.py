import json
import shutil
import unicodedata

from click.testing import CliRunner
from small_files import pdf

from switch_domains.judge.commands import read


def call(*arguments):
    return CliRunner().invoke(read, list(map(str, arguments)))


def test_public_documents_read_as_expected(shared_data, subtests):
    for expectation in sorted((shared_data / "documents").glob("*/expected.json")):
        with subtests.test(expectation.parent.name):
            expected = json.loads(expectation.read_text(encoding="utf-8"))
            path = expectation.with_name(expected["file"])
            result = call(path, *(["--password", expected["password"]] if "password" in expected else []))
            lines = unicodedata.normalize("NFKC", result.stdout).splitlines()
            text = " ".join(" ".join(lines).split())
            wanted = ["must_find", "must_find_with_password", "displayed_as"]
            wanted += ["image_only"] if shutil.which("tesseract") else []
            assert result.exit_code == 0
            assert [phrase for key in wanted for phrase in expected.get(key, []) if phrase not in text] == []
            assert [phrase for phrase in expected.get("must_not_find", []) if phrase in text] == []
            assert all(text.count(phrase) == 1 for phrase in expected.get("exactly_once", []))
            if "pages" in expected:
                assert f"--- page {expected['pages']} ---" in lines
            for row in expected.get("same_row", []):
                assert any(all(cell in line for cell in row) for line in lines), row


def test_a_protected_file_is_unreadable_not_empty(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(pdf("Secret", encryption=5, user_pw="open"))
    assert (call(path).exit_code, call(path).stdout) == (1, "")
    assert "needs a password; give it with --password" in call(path).stderr
    assert "the password is wrong" in call(path, "--password", "shut").stderr
    assert call(path, "--password", "open").stdout == "--- page 1 ---\n\nSecret\n\n"
    assert call(path).exit_code == 1  # nothing was cached


def test_a_folder_and_text_that_would_steer_the_terminal(tmp_path):
    (tmp_path / "a.txt").write_text("red \x1b]0;title\x07 text")
    (tmp_path / "b.txt").write_text("")
    result = call(tmp_path)
    assert "=== a.txt ===" in result.stdout and "\x1b" not in result.stdout
    assert result.stderr == "b.txt: it holds no text.\n"
    assert call(tmp_path / "missing").exit_code == 2


def test_an_outlook_message_in_a_code_page_that_its_library_misnames(shared_data):
    assert "Subject: 發票已經付款" in call(shared_data / "misread" / "code-page-950.msg").stdout
