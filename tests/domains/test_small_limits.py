"""Every domain works unchanged with the smallest models that people serve."""

import pytest

import switch_tasks
from switch_tasks.testing import LoopbackServer


@pytest.mark.parametrize("cases", ["judge", "chess", "wikirace/offline-honey-to-moon", "triage"])
def test_26_options_and_a_window_of_4000_tokens(sample_cases, tmp_path, cases):
    limits = {"window": 4000, "options": 26, "questions": 64}
    with LoopbackServer(limits=switch_tasks.Limits(**limits)) as server:
        model = switch_tasks.find_decider("vllm/small", base_url=server.url, limits=limits)
        run = switch_tasks.run(sample_cases / cases, out=tmp_path, model=model)
    assert {(result.ended, result.error) for result in run.results()} == {("done", None)}
    assert {received.status for received in server.received} == {200}
