"""The live path, against a wiki on loopback."""

import asyncio
import json
from itertools import pairwise

import pytest
from loopback_wiki import LoopbackWiki, page
from picks_in_turn import SMALL, best_by, make_case, offered, only_result, picks

from switch_domains.wikirace.options import Options
from switch_tasks import replay, run, run_async
from switch_tasks.checking import check

TWO_PAGES = {"A": page("B"), "B": page()}


def race(tmp_path, wiki, model, start="A", target="B", **fields):
    case = make_case(tmp_path / "case", "race.json", start=start, target=target, **fields)
    options = {"wiki_api": wiki.api, "wiki_rate": 60_000, "contact": "me@example.org"}
    return only_result(run(case, out=tmp_path / "run", model=model, options=options))


@pytest.fixture
def dog(shared_data):
    return (shared_data / "wikipedia" / "parsoid_rest_long_Dog.html").read_text()


def test_a_long_page_opens_by_section_and_replays_with_the_wiki_gone(tmp_path, dog):
    model = picks("[section 1]", "[back]", "[section 11]", "Wolfdog")
    with LoopbackWiki({"Dog": dog, "Wolfdog": page()}) as wiki:
        result = race(tmp_path, wiki, model, "Dog", "Wolfdog")
    assert result.outcome["path"] == ["Dog", "Wolfdog"]
    lead, etymology = offered(model, 0), offered(model, 1)
    assert "Canidae" in lead and "Wolfdog" not in lead and "[back]" not in lead
    assert "See also. Its 18 links include: Wolfdog, " in lead["[section 11]"]
    assert list(etymology)[-2:] == ["[back]", "[give up]"] and "[section 2]" not in etymology
    assert model.requests[1].state["shown"] == "the links in the section Etymology"
    assert replay(tmp_path / "case", tmp_path / "run/cases/case").outcome == result.outcome
    assert {request["agent"] for request in wiki.received} == {"switch-tasks/0.1.0 (me@example.org)"}
    assert "/wiki/Wolfdog)" in (tmp_path / "run/cases/case/report.md").read_text()


@pytest.mark.parametrize(("limits", "by_section"), [(None, False), (SMALL, True)])
def test_sections_follow_the_models_limit(tmp_path, limits, by_section):
    model = picks("[give up]", limits=limits)
    with LoopbackWiki({"A": page("B", History=[f"Year {n}" for n in range(40)]), "B": page()}) as wiki:
        race(tmp_path, wiki, model)
    assert len(offered(model)) == (3 if by_section else 42)


def test_a_model_that_only_opens_and_closes_sections_comes_to_an_end(tmp_path):
    model = best_by(lambda key, text: key.startswith(("[section", "[back")), SMALL)
    with LoopbackWiki({"A": page(One=map(str, range(20)), Two=map(str, range(20, 40))), "B": page()}) as wiki:
        result = race(tmp_path, wiki, model)
    assert (result.steps, result.outcome["result"]) == (8, "unfinished")


def test_reached_and_visited_are_decided_after_redirects(tmp_path):
    pages = {
        "DNA": page("Genes", "Mercury", "Red link", "Horses", "Help:Me", "WP:Us"),
        "Horse": page("DNA", "Genes", "Horses", "Mercury", "Pony of Manipur"),
        **dict.fromkeys(["Mercury", "Manipuri pony"], page()),
    }
    redirects = {"Genes": "DNA", "Horses": "Horse"} | dict.fromkeys(
        ["Manipuri Pony", "Pony of Manipur"], "Manipuri pony"
    )
    model = picks("Genes", "Mercury", "Red link", "Horses", "Pony of Manipur")
    with LoopbackWiki(pages, redirects=redirects, disambiguations=["Mercury"]) as wiki:
        outcome = race(tmp_path, wiki, model, "DNA", "Manipuri Pony", language="de").outcome
    assert (outcome["result"], outcome["hops"], outcome["path"]) == ("reached", 2, ["DNA", "Horse", "Manipuri pony"])
    assert [list(offered(model, n))[:-1] for n in (3, 4)] == [["Horses"], ["Pony of Manipur"]]
    assert "Mercury is a disambiguation page" in model.requests[2].state["last step"]
    assert {request["path"] for request in wiki.received} == {"/de/api.php"}


@pytest.mark.parametrize(
    ("start", "target", "message"),
    [("Nope", "B", "Correct the start"), ("A", "Nope", "Correct the target"), ("B", "A", "disambiguation page")],
)
def test_a_wrong_title_fails_its_case(tmp_path, start, target, message):
    with LoopbackWiki(TWO_PAGES, disambiguations=["A"]) as wiki:
        assert message in race(tmp_path, wiki, picks(), start, target).error


def test_refusals_are_waited_out(tmp_path):
    lag = {"error": {"code": "maxlag", "info": "Waiting"}}
    faults = [
        (429, {"Retry-After": "1"}, "Slow down."),
        (200, {"Retry-After": "0"}, lag),
        (503, {"Retry-After": "0"}, ""),
    ]
    with LoopbackWiki(TWO_PAGES, faults=faults) as wiki:
        assert race(tmp_path, wiki, picks("B")).outcome["result"] == "reached"
    assert wiki.received[1]["at"] - wiki.received[0]["at"] >= 1


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([(429, {"Retry-After": "0"}, "")] * 5, "refusing requests (HTTP 429)"),
        ([(200, {}, "<html>")], "did not answer as a MediaWiki API"),
        ([(200, {}, {"hello": 1})], "did not answer as a MediaWiki API"),
        ([(200, {}, {"error": {"code": "badvalue", "info": "No."}})], "badvalue"),
    ],
)
def test_a_broken_wiki_is_a_failure_that_a_resume_mends(tmp_path, faults, message):
    with LoopbackWiki(TWO_PAGES, faults=faults) as wiki:
        failed = race(tmp_path, wiki, picks())
        assert failed.outcome is None and message in failed.error
        assert race(tmp_path, wiki, picks("B")).outcome["result"] == "reached"


@pytest.mark.parametrize(("rate", "latency"), [(60_000, 0.1), (1200, 0)])
async def test_the_limits_hold_across_races_and_batches(tmp_path, rate, latency):
    pages = {f"Start {n}": page("B") for n in range(12)} | {"B": page()}
    for n in range(12):
        make_case(tmp_path / str(n % 2) / str(n), "race.json", start=f"Start {n}", target="B")
    with LoopbackWiki(pages, latency=latency) as wiki:
        options = {"wiki_api": wiki.api, "wiki_rate": rate}
        batches = [
            run_async(tmp_path / n, out=tmp_path / f"run{n}", model=picks(*"B" * 6), options=options) for n in "01"
        ]
        runs = await asyncio.gather(*batches)
    assert [result.outcome["hops"] for run in runs for result in run.results()] == [1] * 12
    assert len(wiki.received) == 12 + 2 * 3, "each batch reads the namespaces, the target and its page once"
    assert wiki.peak <= 3
    assert sum(b["at"] - a["at"] for a, b in pairwise(wiki.received)) > 12 * 60 / rate


def test_wikipedia_is_never_asked_faster_than_it_allows():
    rates = [
        Options(contact=contact, wiki_rate=rate).per_minute for contact in (None, "a@b.c") for rate in (None, 50, 999)
    ]
    assert rates == [10, 10, 10, 200, 50, 200]


def test_the_live_samples_keep_the_rules_on_real_pages(tmp_path, sample_cases, dog):
    live = [path.parent for path in sample_cases.glob("wikirace/*/race.json") if "graph" not in path.read_text()]
    titles = [title for case in live for title in json.loads((case / "race.json").read_text()).values()]
    with LoopbackWiki(dict.fromkeys(titles, dog)) as wiki:
        checked = check("wikirace", *live, options={"wiki_api": wiki.api, "wiki_rate": 60_000}, plays=2)
    assert (checked.plays, checked.findings) == (6, [])
