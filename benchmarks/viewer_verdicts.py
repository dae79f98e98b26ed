"""The screens above the case at 100,000 verdicts, from a click or a key until the content is drawn."""

import json
import random
import shutil
import time

from playwright.sync_api import sync_playwright

import switch_tasks
from switch_tasks.testing import ScriptedDecider, at_random

from .measuring import PROGRAM, fresh
from .viewer import FLAGS, serving

TASKS, CANDIDATES, ITEMS = 2500, 4, 10
ANSWER = "Reception is open all night. The kitchen closes at ten, but plates can be left in your room. " * 8


def many_verdicts(folder):
    """One row is graded, and its record copied to every case with the task's own criteria and random verdicts."""
    rubric = [{"criterion": f"Item {n}", "category": f"Category {n % 5}"} for n in range(ITEMS)]
    (dataset := folder.with_suffix(".jsonl")).write_text(json.dumps({"id": "0", "rubric": rubric, "answer": ANSWER}))
    run = switch_tasks.run(dataset, out=folder, model=ScriptedDecider(at_random()))
    [record], chance, ids = run.cases(), random.Random(0), []
    result, row = record.result(), record.case_row()
    for task in range(TASKS):
        for candidate in range(CANDIDATES):
            for id, item in result.outcome["items"].items():
                p = chance.random()
                item.update(criterion=f"Gives fact {id} of the task numbered {task}, with its unit and its source.")
                item.update(p=p, confidence=abs(2 * p - 1), verdict="met" if p > 0.5 else "unmet")
            result.outcome["score"] = chance.random()
            ids.append(f"model-{candidate}__task-{task}")
            run.case(ids[-1]).folder.write("result.json", result.model_dump_json(indent=2).encode())
            run.case(ids[-1]).save_row(row)
    candidates = {f"model-{n}": f"model-{n}" for n in range(CANDIDATES)}
    run.save(run.info.model_copy(update={"cases": ids, "candidates": candidates}))
    return run


def moves(page, url):
    """In order: what is done, and the selector of what it brings."""

    def click(role, name):
        return lambda: page.locator(role, has_text=name).first.click()

    return {
        "Open the overview, which reads the whole run": (lambda: page.goto(url, wait_until="commit"), ".score"),
        "Open the list of verdicts": (click("nav a", "Verdicts"), "td .verdict"),
        "Keep one candidate's": (lambda: page.select_option("[aria-label=candidate]", "model-1"), ".count"),
        "Sort them by criterion": (click("th button", "Criterion"), "[aria-sort]"),
        "Search them": (lambda: page.fill(".search", "numbered 1234,"), "text=Review 10 verdicts"),
        "Open the review of all": (click("nav a", "Review"), ".decision h2"),
        "Confirm one, and see the next": (lambda: page.keyboard.press("c"), ".queue .badge.good"),
        "Return to the overview, with that counted": (click("nav a", "Overview"), "text=1 reviewed"),
    }


def rows():
    run = many_verdicts(fresh() / "many")
    with sync_playwright() as driver, serving([*PROGRAM, "view", "--no-open", run.location]) as (url, _):
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS.split()).new_page()
        for name, (move, brought) in moves(page, url).items():
            began = time.perf_counter()
            move()
            page.wait_for_selector(brought, state="attached", timeout=300e3)
            yield {"": name, "Seconds": round(time.perf_counter() - began, 2)}
