import pytest
from walking import WALK, Walk, make_walk

from switch_tasks import InputError, run
from switch_tasks.authoring.registry import find_domain, reference_to
from switch_tasks.engine.finding import Found
from switch_tasks.testing import ScriptedDecider, at_random
from switch_tasks.toolkit.markdown import escape_markdown


class Swim(Walk):
    name, case_files = "swim", ("swim.json", "pool")


def ids(*paths, repeats=1):
    return [case.id for case in Found([str(path) for path in paths], [Walk, Swim], {}).cases(repeats)]


def test_ids_are_paths_below_the_given_one_or_the_folders_own_name(tmp_path):
    make_walk(tmp_path / "set/one")
    make_walk(tmp_path / "set/one/inside a case")
    make_walk(tmp_path / "two")
    (tmp_path / "set/loop").symlink_to(tmp_path)
    assert ids(tmp_path) == ["set__one", "two"]
    assert ids(tmp_path / "two", tmp_path / "two/", repeats=2) == ["two", "two~2"]


def test_some_of_a_domains_files_in_any_letter_case_make_a_case(tmp_path):
    (tmp_path / "a/Pool").mkdir(parents=True)
    assert ids(tmp_path) == ["a"]


def test_a_run_folder_among_the_cases_is_not_searched(tmp_path):
    make_walk(tmp_path / "walk.json-like")
    run(tmp_path, out=tmp_path / "run", model=ScriptedDecider(at_random()), domain=Walk)
    make_walk(tmp_path / "run/cases/decoy")
    assert ids(tmp_path) == ["walk.json-like"]


def test_wrong_paths_are_refused_with_their_cause(tmp_path):
    for name in "x/same", "y/Same":
        make_walk(tmp_path / name)
    (tmp_path / "z/b/pool").mkdir(parents=True)
    (tmp_path / "empty").mkdir()
    for paths, said in [
        ([tmp_path / "x", tmp_path / "y"], "would both be the case"),
        ([tmp_path], "is a walk case; .* is a swim case"),
        ([tmp_path / "empty"], "holds no case.*walk.json"),
        ([tmp_path / "missing"], "is not a folder"),
        ([tmp_path / "x/same/walk.json"], "Name its case folder"),
    ]:
        with pytest.raises(InputError, match=said):
            ids(*paths)


def test_a_run_folder_inside_a_case_is_refused(tmp_path):
    with pytest.raises(InputError, match="inside the case"):
        run(make_walk(tmp_path / "a"), out=tmp_path / "a/run", model=ScriptedDecider([]), domain=Walk)


def test_domains_are_found_by_name_module_or_file():
    assert reference_to(Walk) == WALK
    assert find_domain(WALK).name == find_domain("walking:Walk").name == "walk"
    assert reference_to(find_domain("judge")) == "judge"
    for reference, said in (
        ("jugde", "Did you mean judge"),
        ("json:loads", "not a subclass"),
        ("no.py:X", "not be loaded"),
    ):
        with pytest.raises(InputError, match=said):
            find_domain(reference)


def test_unknown_options_are_refused():
    with pytest.raises(InputError, match="no option 'qestion'. Its options: question"):
        Walk(qestion="?")


def test_text_in_markdown_stays_text():
    from markdown_it import MarkdownIt

    typed = "a_b _c_ *d* `e` ![f](http://127.0.0.1/g) <img src=h> | &amp; ~~i~~ \\ # j"
    (paragraph,) = MarkdownIt("commonmark").enable("strikethrough").parseInline(escape_markdown(typed))
    assert {token.type for token in paragraph.children} == {"text"}
    assert "".join(token.content for token in paragraph.children) == typed
