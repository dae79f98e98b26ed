"""Inspect AI's model grader at a chat endpoint, a sample for each answer and criterion: URL ROWS.jsonl AT_ONCE."""

import json
import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, get_model
from inspect_ai.scorer import model_graded_qa
from inspect_ai.solver import solver


@solver
def given():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("given", state.metadata["given"])
        return state

    return solve


url, path, at_once = sys.argv[1:]
samples = [
    Sample(input=row["task"], target=item["criterion"], metadata={"given": row["answer"]})
    for row in map(json.loads, Path(path).read_text().splitlines())
    for item in row["rubric"]
]
model = get_model("openai-api/stand-in/model", base_url=f"{url}/v1", api_key="none")
task = inspect_ai.Task(dataset=samples, solver=given(), scorer=model_graded_qa())
[log] = inspect_ai.eval(task, model=model, max_connections=int(at_once), display="none")
assert log.status == "success", log.error
