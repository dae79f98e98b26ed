"""How long a run of 5,000 cases and a trace of 1,000 steps take to open in the viewer.

    python benchmarks/viewer.py [--tries N] [--inspect PYTHON]

Each time runs from opening the address in a new Chromium page until the content is drawn, against a server that
was just started and has read nothing. With --inspect, the Python of an environment that has inspect-ai, the same
outcomes and steps are also written as Inspect logs and opened in `inspect view`.
"""

import argparse
import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from pydantic import BaseModel

import switch_tasks
from switch_tasks import Choice, Domain, picking
from switch_tasks.testing import ScriptedDecider, at_random

CASES, STEPS = 5000, 1000
FLAGS = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
INSPECT_LOGS = """
import json, sys
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.event import ModelEvent
from inspect_ai.log import read_eval_log, write_eval_log
from inspect_ai.model import ChatMessageUser, GenerateConfig, ModelOutput

folder, given = sys.argv[1], json.load(sys.stdin)
seed = eval(Task(dataset=[Sample(input="Grade it.")]), model="mockllm/model", log_dir=folder + "-seed", display="none",
            model_args={"custom_outputs": lambda *_: ModelOutput(**{
                **ModelOutput.from_content("mockllm", given["outcome"]).model_dump(), "usage": {"input_tokens": 1}})})
log = read_eval_log(seed[0].location)
assert log.status == "success", log.error
one = log.samples[0]
log.samples = [one.model_copy(update={"id": id, "uuid": id}) for id in given["ids"]]
log.eval.dataset.samples, log.eval.dataset.sample_ids = len(log.samples), given["ids"]
write_eval_log(log, folder + "/many.eval")
events = [ModelEvent(model="mockllm", input=[ChatMessageUser(content=asked)], tools=[], tool_choice="none",
                     config=GenerateConfig(), output=ModelOutput.from_content("mockllm", answered))
          for asked, answered in given["steps"]]
log.samples = [one.model_copy(update={"events": events})]
log.eval.dataset.samples, log.eval.dataset.sample_ids = 1, [1]
write_eval_log(log, folder + "/long.eval")
"""


class Taken(BaseModel):
    picks: list[str] = []


class Long(Domain[None, Taken]):
    """Steps about the size of a chess move's: 30 options, and a view of 1,000 characters."""

    name, state_type = "long", Taken

    def load(self, folder):
        return None

    def start(self, case):
        return Taken()

    def questions(self, case, state):
        choices = [Choice(f"option {n}", f"number {n} of step {len(state.picks) + 1}") for n in range(30)]
        return {"next": picking("Which option?", choices)} if len(state.picks) < STEPS else {}

    def view(self, case, state, asked, budget):
        return {"notes": f"Notes on step {len(state.picks) + 1}. " * 45, "picks": state.picks[-10:]}

    def advance(self, case, state, answers):
        return Taken(picks=[*state.picks, answers.choice("next")])

    def outcome(self, case, state):
        return {"steps": len(state.picks)}


def many_cases(folder):
    """The judge's largest sample case, run once, with its result copied to every other case."""
    sample = Path(__file__).parent.parent / "cases/judge/water-report"
    run = switch_tasks.run(sample, out=folder, model=ScriptedDecider(at_random()))
    result, ids = next(run.results()), [f"case-{n:04d}" for n in range(CASES)]
    for id in ids:
        run.case(id).folder.write("result.json", result.model_copy(update={"case": id}).model_dump_json().encode())
    run.save(run.info.model_copy(update={"cases": ids}))
    return run


def long_trace(folder):
    (case := folder.with_name("marathon")).mkdir()
    (case / "case.txt").touch()
    return switch_tasks.run(case, out=folder, model=ScriptedDecider(at_random()), domain=Long)


def write_inspect_logs(python, folder, many, long):
    exchanges = long.cases()[0].exchanges()
    steps = [(json.dumps(each.state) + repr(each.questions), repr(each.reply.answers)) for each in exchanges]
    given = {"ids": many.info.cases, "outcome": json.dumps(next(many.results()).outcome), "steps": steps}
    subprocess.run([python, "-c", INSPECT_LOGS, folder], input=json.dumps(given), text=True, check=True)


@contextmanager
def serving(command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    started = time.perf_counter()
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not is_listening(port):
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}/", time.perf_counter() - started
        finally:
            process.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def opening(browser, command, address, text):
    """Seconds to start the server, and then to draw `text`."""
    page = browser.new_page()
    with serving(command) as (url, start):
        began = time.perf_counter()
        page.goto(url + address, wait_until="commit")
        page.wait_for_function("text => document.body?.textContent.includes(text)", arg=text, polling=20, timeout=120e3)
        seconds = time.perf_counter() - began
    page.close()
    return start, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inspect", metavar="PYTHON", type=Path)
    parser.add_argument("--tries", type=int, default=3)
    arguments = parser.parse_args()
    python = arguments.inspect
    with tempfile.TemporaryDirectory() as scratch:
        many, long = many_cases(Path(scratch, "many")), long_trace(Path(scratch, "long"))
        view = [sys.executable, "-m", "switch_flows", "view"]
        trials = {
            f"switch-tasks, {CASES:,} cases": ([*view, many.location], "", "case-0005"),
            f"switch-tasks, {STEPS:,} steps": ([*view, long.location], "#case=marathon", "Notes on step 1."),
        }
        if python:
            write_inspect_logs(python, logs := f"{scratch}/logs", many, long)
            view = [python.with_name("inspect"), "view", "start", "--log-dir", logs]
            transcript = "#/logs/long.eval/samples/sample/1/1/transcript"
            trials[f"Inspect, {CASES:,} samples"] = (view, "#/logs/many.eval", "case-0005")
            trials[f"Inspect, {STEPS:,} model calls"] = (view, transcript, "Notes on step 1.")
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS.split())
            rounds = [[opening(browser, *trial) for trial in trials.values()] for _ in range(arguments.tries)]
    for name, times in zip(trials, zip(*rounds, strict=True), strict=True):
        starts, opens = zip(*times, strict=True)
        spread = f"{min(opens):.2f} to {max(opens):.2f}"
        print(f"{name:30} starts in {median(starts):.2f} s, opens in {median(opens):.2f} s ({spread})")


if __name__ == "__main__":
    main()
