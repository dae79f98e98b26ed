import gzip
import shutil

import pytest
from click.testing import CliRunner
from picks_in_turn import SMALL, best_by, make_case, offered, only_result, picks

from switch_domains.wikirace import WikiRace
from switch_domains.wikirace.graph import load_graph
from switch_flows.cli import main
from switch_tasks import InputError, replay, run
from switch_tasks.checking import check


@pytest.fixture
def honey(tmp_path, sample_cases):
    return shutil.copytree(sample_cases / "wikirace" / "offline-honey-to-moon", tmp_path / "honey")


def make_graph(folder, links):
    folder.mkdir()
    (folder / "articles.tsv").write_text("title\n" + "".join(f"{title}\n" for title in links))
    (folder / "links.tsv").write_text("source\ttarget\n" + "".join(f"{a}\t{b}\n" for a in links for b in links[a]))
    return folder


def test_a_race_is_reached_and_replays(honey, tmp_path):
    model = picks("Bee", "Sun", "Earth", "Moon")
    result = only_result(run(honey, out=tmp_path / "run", model=model))
    path = ["Honey", "Bee", "Sun", "Earth", "Moon"]
    assert result.outcome == {"result": "reached", "hops": 4, "target": "Moon", "path": path}
    options = offered(model)
    assert options.pop("Moon").startswith("The target. The Moon is")
    assert options == {"Ocean": None, "Gravity": None, "[give up]": "Give up and lose the race"}
    view = model.requests[-1].state
    assert (view["path"], view["last step"]) == (path[:-1], "Followed the link Earth from Sun.")
    assert "natural satellite" in view["about the target"]
    assert replay(honey, tmp_path / "run/cases/honey").outcome == result.outcome
    assert WikiRace().summary([result]) == {"Reached": "1 of 1 (100%)", "Hops when reached": "median 4, mean 4.0"}


@pytest.mark.parametrize(
    ("keys", "max_hops", "headline"),
    [
        (["Bee", "[give up]"], 20, "gave up after 1 hop"),
        (["Bee", "Sun"], 2, "unfinished after 2 hops"),
        (["Ancient Egypt", "Pyramid"], 2, "unfinished after 2 hops"),
    ],
)
def test_other_endings(honey, tmp_path, keys, max_hops, headline):
    result = only_result(run(honey, out=tmp_path / "run", model=picks(*keys), options={"max_hops": max_hops}))
    assert (result.ended, WikiRace().headline(result.outcome), WikiRace().value(result.outcome)) == (
        "done",
        headline,
        0,
    )


@pytest.mark.parametrize(("target", "result", "path"), [("D", "reached", "ABCBAD"), ("E", "unfinished", "ABCBADA")])
def test_a_race_goes_back_from_dead_ends(tmp_path, target, result, path):
    make_graph(tmp_path / "graph", {"A": ["B", "D"], "B": ["C"], "C": ["A"], "E": ["A"]})
    case = make_case(tmp_path / "case", "race.json", start="A", target=target, graph="../graph")
    outcome = only_result(run(case, out=tmp_path / "run", model=picks("B", "C", "D"))).outcome
    assert (outcome["result"], outcome["path"]) == (result, list(path))
    assert replay(case, tmp_path / "run/cases/case").outcome == outcome


def test_the_offline_sample_is_reached_by_the_embedded_model(honey, tmp_path):
    assert only_result(run(honey, out=tmp_path / "run")).outcome["result"] == "reached"


def test_no_link_is_lost_with_26_options(tmp_path):
    make_graph(tmp_path / "graph", {"Hub": [f"Spoke {n}" for n in range(900)]})
    case = make_case(tmp_path / "case", "race.json", start="hub", target="spoke_899", graph="../graph")
    model = best_by(lambda key, text: key == "Spoke 899", SMALL)
    assert only_result(run(case, out=tmp_path / "run", model=model)).outcome["path"] == ["Hub", "Spoke 899"]


def test_a_graph_is_read_once_and_its_change_makes_results_stale(tmp_path):
    graph = make_graph(tmp_path / "graph", {"A": ["B"], "B": ["C"]})
    cases = [make_case(tmp_path / "cases" / n, "race.json", start="A", target="C", graph="../../graph") for n in "12"]
    assert WikiRace().load(cases[0]).source is WikiRace().load(cases[1]).source

    def hops():
        done = run(*cases, out=tmp_path / "run", model=best_by(lambda key, text: key == "C"))
        return [result.outcome["hops"] for result in done.results()]

    assert hops() == [2, 2]
    (graph / "links.tsv").write_text("source\ttarget\nA\tC\n")
    assert hops() == [1, 1]


def test_a_graph_as_a_spreadsheet_saves_it(tmp_path):
    articles = 'Title\tFirst sentences\tCategories\r\n"Café, Le"\t"A ""bar""."\tFood.Hot_drinks;Paris\r\n'
    (tmp_path / "Articles.TSV").write_bytes(articles.encode("utf-16"))
    (tmp_path / "links.tsv.gz").write_bytes(gzip.compress('Source\tTarget\n\n"Weird" Al\tCafé, Le\n'.encode()))
    graph = load_graph(tmp_path)
    assert graph.links == {"Café, Le": [], '"Weird" Al': ["Café, Le"]}
    assert graph.introductions == {"Café, Le": ("Café, Le", "Hot drinks, Paris", 'A "bar".')}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"target": "Mooon"}, "no article 'Mooon'. Did you mean 'Moon'"),
        ({"target": " "}, "target: String should have at least 1"),
        ({"graph": "elsewhere"}, "holds no articles.tsv"),
        ({"language": "example.org/"}, "language: String should match"),
    ],
)
def test_a_bad_case_is_named(honey, fields, message):
    make_case(honey, "race.json", **{"start": "Honey", "target": "Moon", "graph": "graph", **fields})
    with pytest.raises(InputError, match=message):
        WikiRace().load(honey)


def test_a_table_of_pairs_becomes_cases_that_keep_the_rules(honey, tmp_path):
    (tmp_path / "pairs.csv").write_text("Start;Target\nhoney;Moon\n\nShip;Ancient Egypt\n")
    arguments = ["wikirace-cases", tmp_path / "pairs.csv", "--graph", honey / "graph", "--out", tmp_path / "a/b"]
    assert CliRunner().invoke(main, list(map(str, arguments))).exit_code == 0
    assert sorted(path.name for path in (tmp_path / "a/b").iterdir()) == ["Honey-to-Moon", "Ship-to-Ancient-Egypt"]
    checked = check("wikirace", tmp_path / "a/b")
    assert (checked.plays, checked.findings) == (12, [])


def test_the_wikispeedia_graph(shared_data):
    links = load_graph(shared_data / "wikispeedia").links
    assert (len(links), sum(map(len, links.values()))) == (4604, 119_882)
