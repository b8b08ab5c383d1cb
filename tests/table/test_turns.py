"""Who is next, and what each may use. The clock and the jobs are scripted."""

import asyncio
from concurrent.futures import Future
from types import SimpleNamespace

import pytest

from rollwerk.table import limits
from rollwerk.table.errors import Unavailable
from rollwerk.table.members.feed import Feed, Listener
from rollwerk.table.work.accounts import Accounts
from rollwerk.table.work.allowance import Allowance, TooOften
from rollwerk.table.work.habits import HEAVY, Habits
from rollwerk.table.work.holdings import Holdings
from rollwerk.table.work.pace import PLACES_ALONE, PLACES_IN_COMPANY, Pace
from rollwerk.table.work.recent import Recent
from rollwerk.table.work.turns import Turns, Visitor
from rollwerk.table.work.visits import Purpose

ANN, BOB = Visitor("home", "friday", 1), Visitor("home", "friday", 2)
CEM, DANA = Visitor("home", "monday", 1), Visitor("club", "sunday", 1)
PLAY = Purpose.PLAY


class Queue:
    """Jobs that end when the test says so."""

    def __init__(self, turns):
        self.turns, self.started, self.tasks = turns, {}, {}

    async def add(self, **visitors):
        for name, visitor in visitors.items():
            job = self.turns.run(visitor, lambda n=name: self.started.setdefault(n, Future()))
            self.tasks[name] = asyncio.create_task(job)
        await settled()

    async def end(self, name):
        self.started[name].set_result(name)
        await settled()

    async def order(self):
        while running := [name for name, job in self.started.items() if not job.done()]:
            await self.end(running[0])
        assert self.turns.is_idle
        return " ".join(self.started)


async def settled():
    for _step in range(10):
        await asyncio.sleep(0)


@pytest.mark.parametrize(
    ("newest_first", "order"), [(False, "a1 d1 c1 d2 b1 a2 a3"), (True, "a1 d2 c1 d1 b1 a3 a2")]
)
def test_origins_then_tables_then_members_take_turns(newest_first, order):
    async def night():
        queue = Queue(Turns(1, newest_first=newest_first))
        await queue.add(a1=ANN, a2=ANN, a3=ANN, b1=BOB, c1=CEM, d1=DANA, d2=DANA)
        return await queue.order()

    assert asyncio.run(night()) == order


def test_neither_one_table_nor_all_the_heavy_ones_take_every_place():
    async def night():
        queue = Queue(Turns(2, lambda visitor: visitor.group if visitor == DANA else HEAVY))
        await queue.add(a=ANN, b=BOB, c=CEM)
        assert list(queue.started) == ["a"]
        await queue.add(d1=DANA, d2=DANA)
        assert list(queue.started) == ["a", "d1"]
        return await queue.order()

    assert asyncio.run(night()) == "a d1 c d2 b"


def test_a_cancelled_job_never_starts_or_keeps_its_place_to_its_end():
    async def night():
        queue = Queue(Turns(1))
        await queue.add(running=ANN, waiting=CEM, wanted=DANA)
        queue.tasks["running"].cancel()
        queue.tasks["waiting"].cancel()
        await settled()
        assert list(queue.started) == ["running"]
        return await queue.order()

    assert asyncio.run(night()) == "running wanted"


def test_a_new_table_is_judged_by_its_origin_and_then_by_itself():
    habits = Habits()
    habits.note(ANN, 0.1)
    assert [habits.side_of(each) == HEAVY for each in (BOB, CEM, DANA)] == [True, True, False]
    for _job in range(4):
        habits.note(ANN, 0.1)
        habits.note(CEM, 0.001)
    habits.note(CEM, 0.1)
    assert [habits.side_of(each) == HEAVY for each in (BOB, CEM)] == [True, False]


def test_the_new_tables_of_one_origin_leave_a_place_for_a_known_one():
    async def night():
        habits = Habits()
        for _job in range(4):
            habits.note(ANN, 0.001)
        queue = Queue(Turns(2, habits.side_of))
        await queue.add(new=CEM, newer=Visitor("home", "tuesday", 1), known=ANN)
        assert list(queue.started) == ["new", "known"]
        return await queue.order()

    assert asyncio.run(night()) == "new known newer"


def test_an_allowance_comes_back_evenly():
    now = 0
    allowance = Allowance(30, 60, "No.", lambda: now)
    for _request in range(30):
        allowance.spend("Ann")
    with pytest.raises(TooOften, match="in 2 s"):
        allowance.spend("Ann")
    allowance.spend("Bob")
    now = 2
    allowance.spend("Ann")
    with pytest.raises(TooOften):
        allowance.spend("Ann")


def admitted(accounts, visitor, purpose=PLAY):
    try:
        accounts.admit(visitor, purpose)
    except TooOften:
        return False
    return True


def test_one_costly_request_counts_for_more_than_hundreds_of_cheap_ones():
    now = 0
    accounts = Accounts(600, lambda: now)
    for _request in range(500):
        accounts.admit(BOB, PLAY)
        accounts.charge(BOB, PLAY, 0.001)
    accounts.charge(ANN, PLAY, limits.SECONDS_OF_MEMBER + 1)
    with pytest.raises(TooOften, match=r"a lot of work\. Try again in 10 s"):
        accounts.admit(ANN, PLAY)
    assert admitted(accounts, BOB)
    assert admitted(accounts, ANN, Purpose.READING)
    now = 10
    assert admitted(accounts, ANN)


def test_many_members_or_tables_gain_nothing_and_their_modest_neighbours_play_on():
    accounts = Accounts(600, lambda: 0)
    members = [Visitor("home", "friday", at) for at in range(10, 14)]
    tables = [Visitor("home", at, 1) for at in range(3)]
    for member in members:
        accounts.charge(member, PLAY, 4)
    assert [admitted(accounts, each) for each in (members[0], BOB)] == [False, True]
    for table in tables:
        accounts.charge(table, PLAY, 4)
    assert [admitted(accounts, each) for each in (tables[0], CEM, DANA)] == [False, True, True]


def test_a_rate_limit_of_0_lifts_the_allowances():
    accounts = Accounts(0, lambda: 0)
    accounts.charge(ANN, PLAY, 1000)
    assert all(admitted(accounts, ANN) for _request in range(1000))


def test_holdings_are_bounded_at_each_level_and_come_back():
    holdings = Holdings("No.", of_group=2, of_origin=3, in_all=4)
    with holdings.held(ANN, 2), holdings.held(CEM), holdings.held(DANA):
        for visitor, refusal in ((BOB, TooOften), (CEM, TooOften), (DANA, Unavailable)):
            with pytest.raises(refusal), holdings.held(visitor):
                pass
    with holdings.held(BOB, 2), holdings.held(DANA, 2):
        pass


@pytest.mark.parametrize(("pause", "places"), [(0.1, PLACES_IN_COMPANY), (5, PLACES_ALONE)])
def test_a_table_rolls_less_at_a_time_while_another_plays(pause, places):
    async def let_in():
        now, inside = [0], []
        pace = Pace(lambda: now[0])

        async def roll():
            async with pace.turn():
                inside.append(True)
                await asyncio.Event().wait()

        pace.note("monday")
        now[0] = pause
        pace.note("friday")
        rolls = [asyncio.create_task(roll()) for _roll in range(100)]
        await settled()
        assert not any(each.done() for each in rolls)
        return len(inside)

    assert asyncio.run(let_in()) == places // 2


def test_what_was_set_longest_ago_is_forgotten_first():
    recent = Recent(2)
    for key in "abac":
        recent[key] = key
    assert list(recent) == ["a", "c"]


def test_rolls_wait_only_for_listeners_that_fall_behind_a_crowd(monkeypatch):
    async def waits_with(listeners, weight):
        feed, waits = Feed(0), []

        async def sleep(seconds):
            waits.append(seconds)

        feed.listeners += [Listener(member, "") for member in range(listeners)]
        feed.publish([SimpleNamespace(seq=1)], weight)
        with monkeypatch.context() as patched:
            patched.setattr(asyncio, "sleep", sleep)
            await feed.await_listeners()
        await asyncio.gather(*(listener.woken.wait() for listener in feed.listeners))
        return len(waits)

    cases = [(12, 20_000), (30, 500), (30, 20_000)]
    assert [asyncio.run(waits_with(*case)) for case in cases] == [0, 0, 1]
