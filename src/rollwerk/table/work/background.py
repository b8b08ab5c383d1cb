"""Runs costly work off the event loop, by turns.

Threads share the interpreter's lock, so more of them would only slow the loop down. Of two, all
visitors with long jobs get one between them, and the other stays free for short jobs.
"""

import asyncio
import sys
import time
import types
from collections.abc import Awaitable, Callable, Coroutine, Generator, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, suppress
from contextvars import ContextVar, copy_context
from functools import partial
from math import inf
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from rollwerk.table.work.habits import Habits
from rollwerk.table.work.turns import SERVER, Turns, Visitor
from rollwerk.table.work.visits import VISIT

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
R = TypeVar("R")

SWITCH_INTERVAL = 0.0002
"""Seconds that the loop waits for the interpreter's lock. One roll needs it dozens of times."""
_LONGEST_TURN = 0.01
"""In seconds, of work that comes in pieces."""
_LONGEST_BREATH = 0.04
"""After a long job, which may have held the lock throughout, the loop gets a while to itself."""

_TURN_ENDS: ContextVar[float | None] = ContextVar("turn_ends", default=None)
"""Set within `off_loop`, and only there."""


class Threads:
    def __init__(self, count: int, name: str) -> None:
        sys.setswitchinterval(SWITCH_INTERVAL)
        self._pool = ThreadPoolExecutor(count, name)
        self.habits = Habits()
        self._turns = Turns(count, self.habits.side_of)

    async def run(
        self, function: Callable[[*Ts], T], *arguments: *Ts, droppable: bool = False
    ) -> T:
        """In the visitor's turn, and at their cost. If `droppable`, not after they have left."""
        if is_off_loop():
            return await _on_loop(partial(self.run, function, *arguments))
        visit, loop = VISIT.get(), asyncio.get_running_loop()
        if visit is None:
            return await self._turns.run(SERVER, partial(self._pool.submit, function, *arguments))

        def note(seconds: float) -> None:
            self.habits.note(visit.worker, seconds)
            visit.charge(seconds)

        def timed() -> T:
            start = time.thread_time()
            try:
                return function(*arguments)
            finally:
                seconds = time.thread_time() - start
                # Before the next in line is chosen.
                loop.call_soon_threadsafe(note, seconds)
                if seconds > 2 * _LONGEST_TURN:
                    time.sleep(min(seconds, _LONGEST_BREATH))

        def start() -> Future[T]:
            if droppable:
                visit.require_attention()
            return self._pool.submit(copy_context().run, timed)

        if droppable:
            visit.require_attention()
        return await self._turns.run(visit.worker, start)

    def close(self) -> None:
        self._pool.shutdown()


THREADS: ContextVar[Threads | None] = ContextVar("threads", default=None)
"""Those of the server that is being visited."""


async def aside(function: Callable[[*Ts], T], *arguments: *Ts, small: bool = False) -> T:
    """`small` work is known to take less time than handing it over would."""
    if small or is_off_loop():
        return function(*arguments)
    if threads := THREADS.get():
        return await threads.run(function, *arguments, droppable=True)
    return await asyncio.to_thread(function, *arguments)


class Places:
    """For what stays in memory while it is worked on `aside`, such as a page of the log."""

    def __init__(self, count: int) -> None:
        self._threads: Threads | None = None
        self._turns = Turns(count, self._side_of)

    def taken(self) -> AbstractAsyncContextManager[None]:
        self._threads, visit = THREADS.get() or self._threads, VISIT.get()
        return self._turns.turn(visit.worker if visit else SERVER)

    def _side_of(self, visitor: Visitor) -> Hashable:
        return self._threads.habits.side_of(visitor) if self._threads else visitor.group


async def in_turns(
    items: Iterable[T], function: Callable[[T], R], *, small: bool = False, seconds: float = inf
) -> list[R]:
    """`function` of each item, `aside`, and so few at a time that others soon get their turn.

    Once it has worked for so many `seconds`, it leaves the rest out.
    """

    async def work() -> list[R]:
        await give_way()
        results, spent, start = list[R](), 0.0, time.thread_time()
        for item in items:
            results.append(function(item))
            # The thread's clock costs a system call, so it is read only between turns.
            if _is_turn_over():
                spent += time.thread_time() - start
                await give_way()
                start = time.thread_time()
            if spent > seconds:
                break
        return results

    return [function(item) for item in items] if small else await off_loop(work())


class _Errand(NamedTuple):
    """What a coroutine in a thread needs the loop for."""

    start: Callable[[], Awaitable[Any]]


@types.coroutine
def _on_loop(start: Callable[[], Awaitable[T]]) -> Generator[_Errand, T, T]:
    return (yield _Errand(start))


def is_off_loop() -> bool:
    return _TURN_ENDS.get() is not None


async def on_loop(function: Callable[[*Ts], object], *arguments: *Ts) -> None:
    """For a step that must run on the loop, even within `off_loop`."""

    async def step() -> None:
        function(*arguments)

    await (_on_loop(step) if is_off_loop() else step())


async def give_way() -> None:
    """Within `off_loop`, lets others have their turn if this one has been long."""
    if _is_turn_over():
        await _on_loop(partial(asyncio.sleep, 0))


def _is_turn_over() -> bool:
    return time.monotonic() > (_TURN_ENDS.get() or inf)


async def off_loop(work: Coroutine[Any, Any, T], *, small: bool = False) -> T:
    """Runs `work` `aside`, but for its use of the database. It may wait for nothing else."""
    if small or is_off_loop():
        return await work
    resume: Callable[[], Any] = partial(work.send, None)
    try:
        while not isinstance(step := await aside(_advance, resume), StopIteration):
            try:
                resume = partial(work.send, await step.start())
            except Exception as error:
                resume = partial(work.throw, error)
    finally:
        with suppress(ValueError):  # A thread is still running it.
            work.close()
    result: T = step.value
    return result


def _advance(resume: Callable[[], _Errand]) -> _Errand | StopIteration:
    _TURN_ENDS.set(time.monotonic() + _LONGEST_TURN)
    try:
        return resume()
    except StopIteration as end:
        # Its traceback would tie the result into a cycle, which stays until a full collection.
        return end.with_traceback(None)
