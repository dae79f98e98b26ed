import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from browsing import scripted_run, serve  # noqa: F401
from click.testing import CliRunner
from reviewed_walk import ReviewedWalk
from walking import Walk, make_walks

from switch_flows.cli import main
from switch_tasks import InputError
from switch_tasks.viewer.export import export
from switch_tasks.viewer.server import listen

REVIEW = {"item": "turn0", "word": "left"}


@pytest.fixture
def run(tmp_path):
    return scripted_run(make_walks(tmp_path / "cases", 2, steps=8), tmp_path / "run", domain=ReviewedWalk)


@pytest.fixture
def client(run, serve):  # noqa: F811
    url = serve(run)
    with httpx.Client(base_url=url, headers={"origin": url.rstrip("/")}, trust_env=False, timeout=60) as client:
        yield client


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_another_site_can_neither_read_nor_write(client, run, headers):
    if "sec-fetch-site" in headers:
        del client.headers["origin"]
    assert client.get("data/0/table", headers=headers).status_code == 403
    assert client.post("data/0/0/review", json=REVIEW, headers=headers).status_code == 403
    assert run.case("walk-000").corrections() == {}


def test_it_listens_on_loopback_and_may_not_be_framed_or_embedded(client):
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"
        with pytest.raises(InputError, match="Choose another --port"):
            listen(listener.getsockname()[1])
    headers = client.get("data/site").headers
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["cross-origin-resource-policy"] == "same-origin"


@pytest.mark.parametrize(
    "path", ["static/..%2Fsite.py", "static/site.py", "data/..%2Frun.json", "data/0/0/attachment-.."]
)
def test_it_serves_no_other_file(client, path):
    assert client.get(path).status_code == 404


def test_reviews_sent_at_once_are_all_kept_and_the_outcome_stands(client, run):
    case = run.case("walk-000")
    before = case.result()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: client.post("data/0/0/review", json=REVIEW | {"item": f"turn{n}"}), range(8)))
    assert case.corrections() == {f"turn{n}": {"way": "left"} for n in range(8)}
    assert case.result() == before


def test_a_wrong_review_is_refused(client, run):
    for wrong in {"item": "turn99"}, {"word": "up"}, {"item": None}:
        assert client.post("data/0/0/review", json=REVIEW | wrong).status_code == 400
    for place in "0/2", "0/-1", "first/0":
        assert client.post(f"data/{place}/review", json=REVIEW).status_code == 404
    assert not any(case.corrections() for case in run.cases())


def test_the_command_serves_without_prefect_or_torch_and_stops_cleanly(run):
    command = [sys.executable, "-X", "importtime", "-m", "switch_flows", "view", run.location, "--port", "0"]
    with (
        open(f"{run.location}.log", "w+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            url = process.stdout.readline().split()[4]
            assert len(httpx.get(f"{url}data/0/table", trust_env=False, timeout=60).json()["rows"]) == 2
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 0
        log.seek(0)
        imported = {line.rpartition("|")[2].strip() for line in log}
    assert "uvicorn" in imported and not imported & {"prefect", "torch"}


def test_a_folder_that_is_no_run_is_a_wrong_call(tmp_path):
    called = CliRunner().invoke(main, ["view", str(tmp_path)])
    assert called.exit_code == 2 and "is not a run folder" in called.output


def test_an_export_names_no_folder_and_replaces_only_an_earlier_export(run, tmp_path):
    copy = tmp_path / "copy"
    assert CliRunner().invoke(main, ["view", run.location, "--export", str(copy)]).exit_code == 0

    def everything():
        return "".join(path.read_text() for path in copy.rglob("*") if path.is_file())

    assert "walk-001" in everything() and str(tmp_path) not in everything()
    export([scripted_run(tmp_path / "cases/walk-000", tmp_path / "smaller", domain=Walk).location], copy)
    assert "walk-001" not in everything()
    with pytest.raises(InputError, match="is not an export"):
        export([run.location], tmp_path / "cases")


def test_a_failed_case_names_no_folder_in_an_export(tmp_path, sample_cases):
    shutil.copytree(sample_cases / "judge/outage-notice", tmp_path / "notice")
    (tmp_path / "notice/rubric.md").write_text("")
    data = export([scripted_run(tmp_path / "notice", tmp_path / "run").location], tmp_path / "copy").with_name("data")
    for name in "0/table.js", "0/0/case.js":
        assert "notice/rubric.md" in (data / name).read_text() and str(tmp_path) not in (data / name).read_text()


def test_a_damaged_case_does_not_stop_an_export(run, tmp_path):
    trace = tmp_path / "run/cases/walk-000/trace.jsonl"
    trace.write_text("damaged\n" + trace.read_text())
    data = export([run.location], tmp_path / "copy").with_name("data")
    assert "is damaged" in (data / "0/0/case.js").read_text()
    assert str(tmp_path) not in (data / "0/0/case.js").read_text()
    assert (data / "0/1/step-8.js").exists()
