import asyncio
import time

import pytest

from switch_tasks import AccessError, BoolAnswer, BoolQuestion, Decider, Model, Reply, Request, Stopped, TransientError
from switch_tasks.engine import gate as gate_module
from switch_tasks.engine.gate import Gate, Pace

REQUEST = Request("text", {"q": BoolQuestion("Is it?")})


class Service(Decider):
    model = Model(id="service")

    def __init__(self, fault=lambda number: None, seconds=0.002):
        self.fault, self.seconds, self.in_flight, self.seen = fault, seconds, 0, []

    async def decide(self, request):
        self.in_flight += 1
        self.seen.append((time.time(), self.in_flight))
        number = len(self.seen)
        try:
            await asyncio.sleep(self.seconds)
        finally:
            self.in_flight -= 1
        if error := self.fault(number):
            raise error
        return Reply({"q": BoolAnswer(1)}, "service")


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(gate_module, "FIRST_DELAY", 0.0001)


async def send(gate, count):
    return await asyncio.gather(*(gate.decide(REQUEST) for _ in range(count)), return_exceptions=True)


async def test_an_overload_pauses_and_slows_everyone_and_successes_speed_them_up_again():
    service = Service(lambda number: number <= 10 and TransientError("busy", retry_after=0.1, overloaded=True))
    replies = await send(Gate(service, 10), 100)
    assert all(isinstance(reply, Reply) for reply in replies)
    times, in_flight = zip(*service.seen, strict=True)
    assert times[10] - times[0] >= 0.1
    assert max(in_flight[10:17]) == 7
    assert max(in_flight[50:]) == max(in_flight) == 10


async def test_retries_are_bounded_and_an_outage_stops_the_batch():
    service = Service(lambda number: TransientError("no route"), seconds=0)
    gate = Gate(service, 4)
    assert isinstance((await send(gate, 1))[0], TransientError)
    assert (len(service.seen), gate.stop_reason) == (gate_module.ATTEMPTS, None)
    await send(gate, 30)
    assert "seems to be down" in gate.stop_reason


async def test_a_bad_key_stops_every_request_that_has_not_started():
    service = Service(lambda number: AccessError("wrong key"))
    assert all(isinstance(reply, Stopped) for reply in await send(Gate(service, 3), 50))
    assert len(service.seen) == 3


async def test_a_stop_gives_up_on_a_request_that_hangs():
    gate = Gate(Service(seconds=600), 1)
    sending = asyncio.create_task(send(gate, 2))
    await asyncio.sleep(0.01)
    gate.stop("enough", grace=0.01)
    assert [str(reply) for reply in await sending] == ["enough", "enough"]


async def test_a_rate_spaces_requests_out():
    service = Service()
    gate = Gate(service, 10)
    gate.pace = Pace(per_minute=3000)
    await send(gate, 6)
    assert service.seen[-1][0] - service.seen[0][0] >= 0.099


async def test_a_model_that_cannot_load_stops_the_batch_and_fails_no_case():
    class Broken(Service):
        async def open(self):
            raise OSError("no such weights")

    (reply,) = await send(Gate(Broken(), 1), 1)
    assert isinstance(reply, Stopped)
    assert "could not be loaded" in str(reply)
