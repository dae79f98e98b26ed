import traceback

import pytest
from click.testing import CliRunner

from switch_flows.cli import main
from switch_flows.settings import Settings
from switch_tasks import InputError

URLS = ["http://me:hush@127.0.0.1:1", "http://127.0.0.1:1/?key=hush", "me:hush/x@127.0.0.1:1"]


@pytest.mark.parametrize("url", URLS)
@pytest.mark.parametrize("command", [["run"], ["replay", "trace", "--fork", "0"]], ids=["run", "fork"])
def test_an_address_with_credentials_is_refused_before_anything_is_stored(command, url, sample_cases, tmp_path):
    options = ["--out", str(tmp_path / "run"), "--model", "kev", "--base-url", url]
    result = CliRunner().invoke(main, [command[0], str(sample_cases / "triage"), *command[1:], *options])
    assert result.exit_code == 2
    assert "--api-key-env" in result.output and "hush" not in result.output
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("url", URLS)
def test_a_flow_that_is_given_one_does_not_log_it(url):
    with pytest.raises(InputError) as raised:
        Settings.model_validate({"base_url": url})
    assert "hush" not in "".join(traceback.format_exception(raised.value))


def test_a_deployments_schema_refuses_one_too():
    from prefect.utilities.schema_tools import validate

    from switch_flows.batch import batch_flow

    def errors(url):
        parameters = {"cases": ["cases"], "out": "run", "settings": {"base_url": url}}
        return validate(parameters, batch_flow.parameters.model_dump_for_openapi())

    assert all(map(errors, URLS))
    assert not errors("http://127.0.0.1:1/v1") and not errors(None)
