"""From opening the address in a new Chromium page until the content is drawn, on a server that has read nothing yet."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import sync_playwright
from pydantic import BaseModel

import switch_tasks
from switch_tasks import Choice, Domain, picking
from switch_tasks.testing import ScriptedDecider, at_random

from .judging import REPORT
from .measuring import PEERS, PEERS_PYTHON, PROGRAM, free_port, fresh

CASES, STEPS, ROUNDS = 5000, 1000, 3
FLAGS = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"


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
    run = switch_tasks.run(REPORT, out=folder, model=ScriptedDecider(at_random()))
    result, ids = next(run.results()), [f"case-{n:04d}" for n in range(CASES)]
    for id in ids:
        run.case(id).folder.write("result.json", result.model_copy(update={"case": id}).model_dump_json().encode())
    run.save(run.info.model_copy(update={"cases": ids}))
    return run


def long_trace(folder):
    (case := folder.with_name("marathon")).mkdir()
    (case / "case.txt").touch()
    return switch_tasks.run(case, out=folder, model=ScriptedDecider(at_random()), domain=Long)


def write_inspect_logs(folder, many, long):
    exchanges = long.cases()[0].exchanges()
    steps = [(json.dumps(each.state) + repr(each.questions), repr(each.reply.answers)) for each in exchanges]
    given = {"ids": many.info.cases, "outcome": json.dumps(next(many.results()).outcome), "steps": steps}
    subprocess.run([PEERS_PYTHON, PEERS / "inspect_logs.py", folder], input=json.dumps(given), text=True, check=True)


@contextmanager
def serving(command):
    port, started = free_port(), time.perf_counter()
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


def rows():
    many, long, logs = many_cases(fresh() / "many"), long_trace(fresh() / "long"), fresh() / "logs"
    write_inspect_logs(logs, many, long)
    ours, inspect = (
        [*PROGRAM, "view", "--no-open"],
        [PEERS_PYTHON, "-m", "inspect_ai", "view", "start", "--log-dir", logs],
    )
    transcript = "#/logs/long.eval/samples/sample/1/1/transcript"
    trials = {
        f"switch-tasks, {CASES:,} cases": ([*ours, many.location], "#view=run", "case-0005"),
        f"Inspect AI, {CASES:,} samples": (inspect, "#/logs/many.eval", "case-0005"),
        f"switch-tasks, {STEPS:,} steps": ([*ours, long.location], "#case=marathon", "Notes on step 1."),
        f"Inspect AI, {STEPS:,} model calls": (inspect, transcript, "Notes on step 1."),
    }
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS.split())
        for name, trial in trials.items():
            starts, opens = zip(*(opening(browser, *trial) for _ in range(ROUNDS)), strict=True)
            yield {"": name, "Server starts, s": round(median(starts), 2), "Page opens, s": round(median(opens), 2)}
