"""A stand-in model for datasets: a criterion that says “word” is met if the view holds that word."""

import json
import re

from switch_tasks.testing import ScriptedDecider


def quoting(**keywords):
    def script(request):
        shown = json.dumps(request.state.get("answer", ""), ensure_ascii=False)
        return {id: answer(question, shown) for id, question in request.questions.items()}

    def answer(question, shown):
        if question.type != "bool":
            return next(iter(question.options)) if question.type == "choice" else 0
        return 0.97 if any(word in shown for word in re.findall("“(.+?)”", question.instructions)) else 0.03

    return ScriptedDecider(script, **keywords)


def asked(model):
    return sum(len(request.questions) for request in model.requests)


def says(*words):
    return [f"Mentions “{word}”" for word in words]


def json_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows))
    return path
