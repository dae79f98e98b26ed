"""A model that answers at once, so that only our own work is timed."""

from switch_tasks import Decider, Limits, Model, Reply
from switch_tasks.testing.scripted import as_answer

INSTANT = f"{__file__}:Instant"


class Instant(Decider):
    model = Model(id="instant", limits=Limits(price=0))

    async def decide(self, request):
        given = {"bool": lambda _: 0.95, "choice": lambda question: next(iter(question.options))}
        return Reply({id: as_answer(q, given[q.type](q)) for id, q in request.questions.items()}, "instant")
