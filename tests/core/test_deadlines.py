import asyncio

import pytest

from toolkeep.core.deadlines import TimeIsUp, within


async def work(*steps):
    for step in steps:
        if isinstance(step, BaseException):
            raise step
        await asyncio.sleep(step)
    return "done"


@pytest.mark.parametrize("steps", [(), (0,), (0, 0.001, 0)])
async def test_a_result_and_an_error_come_through_whether_or_not_the_work_waits(steps):
    assert await within(30, work(*steps)) == "done"
    with pytest.raises(TimeoutError, match="its own"):
        await within(30, work(*steps, TimeoutError("its own")))


async def test_the_time_is_up_even_if_the_work_swallows_its_cancellation():
    async def stubborn():
        await asyncio.gather(work(30), return_exceptions=True)
        return "done"

    for each in (work(30), work(0, 30), stubborn()):
        with pytest.raises(TimeIsUp):
            await within(0.01, each)
    assert not asyncio.current_task().cancelling()


async def test_a_limit_inside_the_work_stays_its_own():
    async def careful():
        try:
            async with asyncio.timeout(0.001):
                await work(30)
        except TimeoutError:
            return await work(0)

    assert await within(30, careful()) == "done"


async def test_cancelling_the_caller_reaches_the_work():
    ended = []

    async def tidy():
        try:
            await work(30)
        finally:
            await work(0)
            ended.append(True)

    task = asyncio.create_task(within(30, tidy()))
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert ended
