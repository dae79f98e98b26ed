"""Writes the outcomes and steps on standard input as Inspect logs, into the folder that is named."""

import json
import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.event import ModelEvent
from inspect_ai.log import read_eval_log, write_eval_log
from inspect_ai.model import ChatMessageUser, GenerateConfig, ModelOutput

folder, given = sys.argv[1], json.load(sys.stdin)
seed = eval(
    Task(dataset=[Sample(input="Grade it.")]),
    model="mockllm/model",
    log_dir=folder + "-seed",
    display="none",
    model_args={
        "custom_outputs": lambda *_: ModelOutput(
            **{**ModelOutput.from_content("mockllm", given["outcome"]).model_dump(), "usage": {"input_tokens": 1}}
        )
    },
)
log = read_eval_log(seed[0].location)
assert log.status == "success", log.error
one = log.samples[0]
log.samples = [one.model_copy(update={"id": id, "uuid": id}) for id in given["ids"]]
log.eval.dataset.samples, log.eval.dataset.sample_ids = len(log.samples), given["ids"]
write_eval_log(log, folder + "/many.eval")
events = [
    ModelEvent(
        model="mockllm",
        input=[ChatMessageUser(content=asked)],
        tools=[],
        tool_choice="none",
        config=GenerateConfig(),
        output=ModelOutput.from_content("mockllm", answered),
    )
    for asked, answered in given["steps"]
]
log.samples = [one.model_copy(update={"events": events})]
log.eval.dataset.samples, log.eval.dataset.sample_ids = 1, [1]
write_eval_log(log, folder + "/long.eval")
