"""The model card: what a student learned from, and how it did. It quotes no case."""

import yaml

from ..deciders.trained.folder import Trained
from ..deciders.trained.reading import READER
from ..toolkit.markdown import escape_markdown, markdown_table


def summary(trained: Trained) -> str:
    cases, examples = trained.cases, trained.examples
    text = (
        f"Learned from {examples['training']:,} questions of {len(cases['training']):,} cases, "
        f"calibrated on {examples['validation']:,} of {len(cases['validation']):,} others, "
        f"and tested on {examples['test']:,} of {len(cases['test']):,} more."
    )
    if trained.left_out:
        text += f" {trained.left_out:,} questions about images were left out: a student reads only text."
    untrained, student, _ = (scores.agreement or 0 for scores in trained.scores)
    return text if student > untrained else f"{text} The student does no better than the untrained model."


def front_matter(trained: Trained) -> str:
    """What a model hub reads at the top of a card."""
    fields = {"base_model": trained.settings.base, "library_name": "transformers", "tags": ["switch-tasks"]}
    return f"---\n{yaml.safe_dump(fields)}---\n\n"


def card(trained: Trained) -> str:
    encoder = "was tuned along with it" if trained.encoder_tuned else "has the base's weights"
    reader = f" Yes-or-no questions also use {READER.name}, which is not in this folder." if trained.trust else ""
    return f"""# A decision model for {escape_markdown(trained.domain)}

Trained by switch-tasks from {escape_markdown(trained.settings.base)}. Use it with `--model local/FOLDER`.
It knows this one domain, and only cases like those that it was shown. It reads no images.

`head.safetensors` scores each option against the view. The encoder in `model.safetensors` {encoder}.{reader}

## What it learned from

{markdown_table([source.model_dump() for source in trained.sources])}
{summary(trained)} `switch_tasks.json` names the cases and the settings.

The terms of the base, the teachers and the cases may apply to this model, and its weights may reveal the cases' text.

## On the test cases

Each model is compared with the label where there is one, and with the teacher elsewhere.

{markdown_table([scores.row() for scores in trained.scores])}"""
