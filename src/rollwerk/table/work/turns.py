"""Lets visitors take turns at something that has only a few places."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Visitor(NamedTuple):
    origin: Hashable
    """Such as an address."""
    group: Hashable
    """A table, or the guests from one origin who ask for the same kind of thing."""
    member: int | None = None


SERVER = Visitor(None, None)
"""Whose work it is outside any visit."""


class _Waiter:
    def __init__(self, visitor: Visitor) -> None:
        self.visitor = visitor
        self.called: asyncio.Future[None] = asyncio.Future()
        self.side: Hashable = None
        """Whose half of the places it takes."""


_Tree = dict[Hashable, Any]


class Turns:
    """Origins take turns, within an origin its groups do, and within a group its members.

    No side gets more than half of the places. By default, each group is a side.
    """

    def __init__(
        self,
        places: int,
        side_of: Callable[[Visitor], Hashable] = lambda visitor: visitor.group,
        *,
        newest_first: bool = False,
    ) -> None:
        """`newest_first` orders the jobs of one visitor."""
        self.places = places
        self._side_of = side_of
        self._newest_first = newest_first
        self._running: Counter[Hashable] = Counter()
        self._waiting: _Tree = {}

    @property
    def is_idle(self) -> bool:
        return not self._running and not self._waiting

    async def run(self, visitor: Visitor, start: Callable[[], Future[T]]) -> T:
        """A job that is cancelled never starts, or else keeps its place until it has ended."""
        waiter = await self._enter(visitor)
        try:
            job = asyncio.wrap_future(start())
        except BaseException:
            self._leave(waiter)
            raise
        job.add_done_callback(lambda _job: self._leave(waiter))
        # Else asyncio would report the fault of a job that nobody waits for.
        job.add_done_callback(lambda _job: job.cancelled() or job.exception())
        return await asyncio.shield(job)

    @asynccontextmanager
    async def turn(self, visitor: Visitor) -> AsyncIterator[None]:
        waiter = await self._enter(visitor)
        try:
            yield
        finally:
            self._leave(waiter)

    async def _enter(self, visitor: Visitor) -> _Waiter:
        waiter = _Waiter(visitor)
        if not self._waiting and self._has_room(waiter):
            self._call(waiter)
            return waiter
        _add(self._waiting, (*visitor, waiter))
        self._call_next()
        try:
            await waiter.called
        except BaseException:
            waiter.called.cancel()
            self._leave(waiter)
            raise
        return waiter

    def _leave(self, waiter: _Waiter) -> None:
        if waiter.called.cancelled():
            _remove(self._waiting, (*waiter.visitor, waiter))
            return
        self._running[waiter.side] -= 1
        if not self._running[waiter.side]:
            del self._running[waiter.side]
        _send_back(self._waiting, waiter.visitor)
        self._call_next()

    def _call_next(self) -> None:
        while self._waiting and self._running.total() < self.places:
            waiter = next(self._eligible(), None)
            if waiter is None:
                return
            _remove(self._waiting, (*waiter.visitor, waiter))
            _send_back(self._waiting, waiter.visitor)
            self._call(waiter)

    def _call(self, waiter: _Waiter) -> None:
        waiter.side = self._side_of(waiter.visitor)
        self._running[waiter.side] += 1
        waiter.called.set_result(None)

    def _has_room(self, waiter: _Waiter) -> bool:
        own, total = self._running[self._side_of(waiter.visitor)], self._running.total()
        return total < self.places and own < max(self.places // 2, 1)

    def _eligible(self) -> Iterator[_Waiter]:
        for groups in self._waiting.values():
            for members in groups.values():
                for jobs in members.values():
                    ordered = reversed(jobs) if self._newest_first else jobs
                    first = next((each for each in ordered if not each.called.cancelled()), None)
                    if first and self._has_room(first):
                        yield first


def _add(tree: _Tree, path: tuple[Hashable, ...]) -> None:
    for key in path:
        tree = tree.setdefault(key, {})


def _remove(tree: _Tree, path: tuple[Hashable, ...]) -> None:
    if path[1:]:
        _remove(tree[path[0]], path[1:])
    if not tree[path[0]]:
        del tree[path[0]]


def _send_back(tree: _Tree, path: tuple[Hashable, ...]) -> None:
    """To the end of the queue, at each level."""
    for key in path:
        if key not in tree:
            return
        tree[key] = tree.pop(key)
        tree = tree[key]
