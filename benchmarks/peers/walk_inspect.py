"""Inspect AI: a sample for each case, a span for each step, and the path in the sample's store."""

import time

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.solver import solver
from inspect_ai.util import span
from walker import AT_ONCE, NAMES, STEPS, way


@solver
def walking():
    async def solve(state, generate):
        path = []
        for number in range(STEPS):
            async with span(f"step {number}"):
                path = [*path, await way(state.input_text, path)]
                state.store.set("path", path)
        return state

    return solve


def evaluate(names: list[str]) -> None:
    task = inspect_ai.Task(dataset=[Sample(input=name) for name in names], solver=walking())
    [log] = inspect_ai.eval(task, model="mockllm/model", max_samples=AT_ONCE, display="none")
    assert log.status == "success", log.error


started = time.perf_counter()
evaluate(NAMES)
print(time.perf_counter() - started)
