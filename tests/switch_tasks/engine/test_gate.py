import asyncio
import time

import pytest
from pytest import approx

from switch_tasks import (
    AccessError,
    BoolAnswer,
    BoolQuestion,
    Decider,
    InvalidReplyError,
    Limits,
    Model,
    Reply,
    Request,
    Stopped,
    TransientError,
)
from switch_tasks.engine import gate as gate_module
from switch_tasks.engine.gate import Bill, Gate, Pace
from switch_tasks.testing import ScriptedDecider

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


class Paid(Service):
    """A dollar for each request, by the gate's estimate."""

    model = Model(id="paid", limits=Limits(price=1e6 / REQUEST.most_tokens))


async def test_requests_that_time_out_count_toward_the_limit():
    service = Paid(lambda number: TransientError("no reply in time"))
    gate = Gate(service, 4, max_cost=5.5)
    assert all(isinstance(reply, Stopped) for reply in await send(gate, 20))
    assert (len(service.seen), gate.usage.cost, gate.usage.unconfirmed_cost) == (5, approx(5), approx(5))


async def test_a_refused_request_is_free_and_one_that_was_cut_off_is_not():
    gate = Gate(Paid(lambda number: number == 1 and TransientError("busy", overloaded=True)), 1)
    bill, entries = Bill(), []
    await gate.decide(REQUEST, bill)
    assert bill.usage.cost == 0

    async def ledger(dollars):
        entries.append(dollars)
        gate.stop("enough", grace=0)

    gate.ledger, gate.decider.seconds = ledger, 600
    with pytest.raises(Stopped):
        await gate.decide(REQUEST, bill)
    assert bill.usage.cost == approx(1) == sum(entries)


async def test_a_reply_that_omits_an_answer_is_paid_for():
    gate, bill = Gate(ScriptedDecider([{}], limits=Limits(price=1)), 1), Bill()
    with pytest.raises(InvalidReplyError):
        await gate.decide(REQUEST, bill)
    assert bill.usage == gate.usage and bill.usage.cost > 0


async def test_money_set_aside_for_requests_in_flight_delays_others_but_stops_nothing():
    service = Paid()
    assert all(isinstance(reply, Reply) for reply in await send(Gate(service, 10, max_cost=2.5), 20))
    assert max(in_flight for _, in_flight in service.seen) == 2


async def test_a_held_gate_starts_nothing_until_it_is_released_or_stopped():
    service = Service()
    gate = Gate(service, 2)
    for let_go, kind in (gate.release, Reply), (lambda: gate.stop("enough"), Stopped):
        gate.hold()
        before, sending = len(service.seen), asyncio.create_task(send(gate, 3))
        await asyncio.sleep(0.01)
        assert len(service.seen) == before
        let_go()
        assert all(isinstance(reply, kind) for reply in await sending)
