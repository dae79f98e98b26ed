"""Run folders of format 1, made from the sample cases with random answers, keep opening."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from switch_flows.cli import main
from switch_tasks import Run

STORED = Path(__file__).with_name("format-1")
HEADLINES = {
    "judge": "score 11%: 3 of 7 met",
    "chess": "not solved",
    "wikirace": "gave up after 2 hops",
    "triage": "team: database",
}


@pytest.fixture(params=HEADLINES)
def run(request, tmp_path):
    return Run(shutil.copytree(STORED / request.param, tmp_path / request.param))


def test_every_record_opens_whole(run):
    assert run.cases()
    for case in run.cases():
        result, trace = case.result(), case.trace()
        assert result.ended == "done"
        assert len(list(trace.states())) == result.steps + 1
        assert sum(exchange.usage.requests for exchange in case.exchanges()) == result.usage.requests > 0


def test_the_commands_read_it(run, tmp_path):
    def output(*arguments):
        called = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert called.exit_code == 0, called.output
        return called.output

    if not any(case.corrections() for case in run.cases()):
        assert HEADLINES[run.name] in output("results", run.location)
    output("compare", run.location, str(STORED / run.name))
    output("view", run.location, "--export", str(tmp_path / "site"))
    assert (tmp_path / "site" / "index.html").is_file()


def test_a_correction_opens_beside_the_verdict_that_it_overrules():
    case = Run(STORED / "judge").case("outage-notice")
    assert case.corrections() == {"1": {"met": True}}
    assert case.result().outcome["items"]["1"]["verdict"] == "unmet"
