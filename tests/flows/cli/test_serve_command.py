import os
import signal
import subprocess
import sys

from asking import ANSWERS, ask
from click.testing import CliRunner

from switch_flows.cli import main
from switch_tasks import find_decider
from switch_tasks.testing import LoopbackServer


async def test_it_serves_any_model_to_those_with_its_key_and_stops_on_ctrl_c(monkeypatch):
    monkeypatch.setenv("SWITCH_TASKS_SERVE_KEY", "our-own-key")
    with (
        LoopbackServer([ANSWERS], key="upstream-key") as upstream,
        subprocess.Popen(
            [sys.executable, "-m", "switch_flows", "serve", "--model", "typesafe/jev-latest", "--port", "0"],
            env=os.environ | upstream.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as server,
    ):
        try:
            monkeypatch.setenv("SWITCH_TASKS_SERVE_URL", server.stdout.readline().split()[-1])
            reply = await ask(find_decider("serve/local"))
            server.send_signal(signal.SIGINT)
            printed = server.communicate(timeout=60)[0]
        finally:
            server.kill()
    assert (reply.answers, reply.model) == (ANSWERS, "jev-1.14.0")
    assert server.returncode == 0 and "Traceback" not in printed and "our-own-key" not in printed


def test_it_needs_a_key_beyond_loopback(monkeypatch):
    monkeypatch.delenv("SWITCH_TASKS_SERVE_KEY", raising=False)
    result = CliRunner().invoke(main, ["serve", "--host", "0.0.0.0", "--model", "never/reached"])
    assert result.exit_code == 2 and "Set SWITCH_TASKS_SERVE_KEY" in result.output
