import asyncio

from bleedout.chores import MOST_WAITING, Chores


async def test_chores_are_done_later_and_in_order():
    chores, done = Chores(), asyncio.Queue()
    for number in range(3):
        chores.add(lambda number=number: done.put_nowait(number))
    assert done.empty()
    assert [await done.get() for _ in range(3)] == [0, 1, 2]


async def test_a_stream_that_never_pauses_cannot_put_them_off_for_ever():
    chores, done, added = Chores(), [], 0
    while not done and added < 10**6:
        chores.add(lambda: done.append(True))
        added += 1
        await asyncio.sleep(0)
    assert len(done) >= MOST_WAITING
