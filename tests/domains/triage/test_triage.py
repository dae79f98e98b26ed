from picks_in_turn import SMALL, offered, only_result, picks

from switch_tasks import run
from switch_tasks.checking import check


def test_only_the_logs_that_were_read_are_shown(tmp_path, sample_cases):
    model = picks("logs/postgres.log", "stop", "database")
    result = only_result(run(sample_cases / "triage" / "slow-checkout", out=tmp_path, model=model))
    assert result.outcome == {"team": "database", "read": ["logs/postgres.log"]}
    assert [list(request.state["logs"]) for request in model.requests] == [[], *[["logs/postgres.log"]] * 2]
    assert list(offered(model, 1)) == ["logs/web.log", "stop"]


def test_a_ticket_without_logs_takes_one_request(tmp_path):
    (tmp_path / "case").mkdir()
    (tmp_path / "case" / "ticket.md").write_bytes("Reçu en double".encode("utf-16"))
    model = picks("billing", limits=SMALL)
    assert only_result(run(tmp_path / "case", out=tmp_path / "run", model=model)).outcome["team"] == "billing"
    assert [request.state["ticket"] for request in model.requests] == ["Reçu en double"]


def test_many_long_logs_keep_the_rules(tmp_path, sample_cases):
    (tmp_path / "logs").mkdir()
    (tmp_path / "ticket.md").write_text("It is slow. " * 2000)
    for n in range(40):
        (tmp_path / "logs" / f"{n}.log").write_text(f"line of log {n}\n" * 2000)
    assert check("triage", tmp_path, sample_cases / "triage", plays=2).findings == []


def test_logs_without_their_ticket_are_reported_but_logs_beside_cases_are_no_case(tmp_path):
    for folder in ("logs", "lost/logs", "whole"):
        (tmp_path / "cases" / folder).mkdir(parents=True)
    (tmp_path / "cases" / "whole" / "Ticket.md").write_text("Charged twice")
    lost, whole = run(tmp_path / "cases", out=tmp_path / "run", model=picks("billing")).results()
    assert lost.ended == "failed" and "ticket.md" in lost.error
    assert whole.outcome["team"] == "billing"
