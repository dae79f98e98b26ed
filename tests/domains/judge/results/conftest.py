import json
import re

import pytest

import switch_tasks
from switch_tasks import ScoreAnswer
from switch_tasks.testing import ScriptedDecider


def dictated(request):
    """Each answer is JSON that says, by item, what the model is to reply."""

    def reply(id, question):
        item, role, *_ = id.split(".")
        if not request.state:
            return next(iter(question.options))
        shown = request.state["answer"]
        said = json.loads(re.search(r"\{.*\}", shown if isinstance(shown, str) else " ".join(shown.values()))[0])
        if role == "level":
            return ScoreAnswer(said[item])
        return {"meets": said[item], "if": said.get("applies", 1), "addresses": 1}.get(role, 0)

    return {id: reply(id, question) for id, question in request.questions.items()}


@pytest.fixture
def graded(tmp_path):
    """Runs the judge on a dataset with a row for each (replies, labels)."""

    def run(rubric, rows, name="run", **options):
        lines = [
            json.dumps(
                {"id": f"c{n}", "task": "Write.", "rubric": rubric, "answer": json.dumps(said), "labels": labels}
            )
            for n, (said, labels) in enumerate(rows)
        ]
        (tmp_path / "tasks.jsonl").write_text("\n".join(lines))
        model = ScriptedDecider(dictated)
        run = switch_tasks.run(tmp_path / "tasks.jsonl", out=tmp_path / name, model=model, options=options)
        assert [result.error for result in run.results() if result.error] == []
        return run

    return run
