import asyncio

import pytest

from switch_tasks.deciders.embedded.batching import Batched


async def test_waiting_requests_share_batches_and_no_input_is_computed_twice():
    batches = []
    doubled = Batched(lambda: lambda numbers: batches.append(numbers) or [2 * n for n in numbers], size=4)
    asked = [[1, 2, 3], [3, 2, 9], [5, 5, 6, 7, 8], []]
    assert await asyncio.gather(*map(doubled, asked)) == [[2 * n for n in each] for each in asked]
    assert await doubled([9, 1]) == [18, 2]
    assert sorted(n for batch in batches for n in batch) == [1, 2, 3, 5, 6, 7, 8, 9]
    assert max(map(len, batches)) <= 4


async def test_a_failure_reaches_its_caller_and_later_requests_go_on():
    inverse = Batched(lambda: lambda numbers: [1 / n for n in numbers])
    with pytest.raises(ZeroDivisionError):
        await inverse([0])
    assert await inverse([2]) == [0.5]
