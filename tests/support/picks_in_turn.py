"""Deciders for domains that ask one pick a step."""

import json

from switch_tasks import Limits
from switch_tasks.testing import ScriptedDecider

SMALL = Limits(options=26, window=4096, price=0)


def picks(*keys, limits=None):
    """Takes these keys in turn."""
    remaining = iter(keys)
    return ScriptedDecider(lambda request: dict.fromkeys(request.questions, next(remaining)), limits=limits)


def best_by(worth, limits=None):
    """Takes the option with the highest `worth(key, text)`, in every round of a pick."""

    def script(request):
        return {id: max(q.options.items(), key=lambda each: worth(*each))[0] for id, q in request.questions.items()}

    return ScriptedDecider(script, limits=limits)


def offered(decider, n=-1):
    """The options of the decider's nth request, all rounds together."""
    return {key: text for q in decider.requests[n].questions.values() for key, text in q.options.items()}


def make_case(folder, file, **fields):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(json.dumps(fields))
    return folder


def only_result(run):
    [result] = run.results()
    return result
