"""The log as it grows, for the members who listen."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple
from weakref import WeakValueDictionary

from rollwerk.table import limits
from rollwerk.table.entries.threads import ThreadEntry
from rollwerk.table.errors import NotFound, Unavailable
from rollwerk.table.members.feed import Listener
from rollwerk.table.members.room import Room, Seat
from rollwerk.table.members.tokens import hashed
from rollwerk.table.small_rolls import is_small_entry
from rollwerk.table.store.log import Log
from rollwerk.table.store.presence import Presence
from rollwerk.table.viewing.filter import changed_by, encoded, is_encoded
from rollwerk.table.viewing.reader import PAGE_SECONDS
from rollwerk.table.work.background import Places, in_turns, off_loop
from rollwerk.table.work.visits import hold

HEARTBEAT = 15
"""Seconds of quiet after which a stream shows that it is alive."""
_MOST_SMALL_ENTRIES = 40
"""So many are still drawn on the loop."""
_RETRY_SECONDS = 0.5


class Update(NamedTuple):
    """An entry with its `seq`, or a notice with its name."""

    name: int | Literal["changed", "table", "gone"]
    json: bytes = b"{}"


_UpdatesOf = Callable[[list[ThreadEntry]], Awaitable[list[Update]]]


class _SharedPage:
    """The page that was last read for a table's listeners, kept while more of them wait."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.entries: list[ThreadEntry] = []


class Streams:
    def __init__(self, log: Log, presence: Presence, open_pages: Places) -> None:
        self._log = log
        self._presence = presence
        self._open_pages = open_pages
        self._shared: WeakValueDictionary[Room, _SharedPage] = WeakValueDictionary()
        self._listeners: set[Listener] = set()

    @contextmanager
    def listening(self, seat: Seat) -> Iterator[Listener]:
        feed, member_id = seat.room.feed, seat.room.seat(seat.token).member.id
        hold(lambda accounts: accounts.streams)
        feed.make_room(member_id)
        if not feed.of(member_id):
            feed.announce_change()
        listener = Listener(member_id, hashed(seat.token))
        feed.listeners.append(listener)
        self._listeners.add(listener)
        try:
            yield listener
        finally:
            self._listeners.remove(listener)
            feed.listeners.remove(listener)
            if not feed.of(member_id):
                feed.announce_change()
                self._presence.tell_others(seat.room)

    def end(self) -> None:
        for listener in self._listeners:
            listener.end()

    async def missed(self, seat: Seat, after: int, updates_of: _UpdatesOf) -> list[Update]:
        """A table's listeners mostly miss the same entries, so they share the work."""
        page = self._shared.setdefault(seat.room, _SharedPage())

        async def read() -> list[Update]:
            page.entries = (await self._log.after(seat, after, limits.PAGE)).entries
            return await updates_of(page.entries)

        async with page.turn:
            if added := _following(page.entries, after):
                return await updates_of(added)
            async with self._open_pages.taken():
                return await off_loop(read())

    def follow(
        self,
        listener: Listener,
        seat: Seat,
        after: int,
        lang: str,
        notices: bool,
        heartbeat: float = HEARTBEAT,
    ) -> "Follower":
        """Each entry past `after`, once and in order. An empty list says that all is quiet."""
        return Follower(self, listener, seat, after, lang, notices, heartbeat)


@dataclass
class Follower:
    """No generator, since one would keep its last entries alive while a slow phone reads."""

    streams: Streams
    listener: Listener
    seat: Seat
    after: int
    lang: str
    notices: bool
    heartbeat: float

    def __aiter__(self) -> "Follower":
        return self

    async def __anext__(self) -> list[Update]:
        listener = self.listener
        while not listener.ended.is_set():
            listener.woken.clear()
            try:
                updates, patience = await self._news(), self.heartbeat
            except (Unavailable, NotFound):
                # The stream outlasts a restart of the database. A deletion has ended it.
                updates, patience = [], _RETRY_SECONDS
            if updates and not listener.gone:
                return updates
            if not await _woken(listener, patience):
                return []
        if not (self.notices and listener.gone):
            raise StopAsyncIteration
        self.notices = False
        return [Update("gone")]

    async def _news(self) -> list[Update]:
        updates = []
        if added := _following(self.listener.take(), self.after):
            updates = await self._updates_of(added)
        elif self.after < self.seat.room.feed.last_seq:
            updates = await self.streams.missed(self.seat, self.after, self._updates_of)
        if updates:
            self.after = int(updates[-1].name)
        if self.notices and self.listener.table_changed:
            self.listener.table_changed = False
            updates.append(Update("table"))
        return updates

    async def _updates_of(self, added: list[ThreadEntry]) -> list[Update]:
        """Of at least the first. What is left out is read from the log again."""
        undrawn = [each for each in added if not self._is_drawn(each)]
        small = len(undrawn) <= _MOST_SMALL_ENTRIES and all(map(is_small_entry, undrawn))
        each_one = await in_turns(added, self._of_entry, small=small, seconds=PAGE_SECONDS)
        return [update for each in each_one for update in each]

    def _is_drawn(self, thread_entry: ThreadEntry) -> bool:
        """For another listener. Only a thread's first entry changes no earlier one."""
        return not thread_entry.entry.root and is_encoded(thread_entry, self.seat, self.lang)

    def _of_entry(self, thread_entry: ThreadEntry) -> list[Update]:
        new = Update(thread_entry.seq, encoded(thread_entry, self.seat, self.lang))
        if not self.notices:
            return [new]
        return [
            *(Update("changed", each) for each in changed_by(thread_entry, self.seat, self.lang)),
            new,
        ]


def _following(entries: list[ThreadEntry], after: int) -> list[ThreadEntry]:
    """Those past `after`, if they follow it without a gap."""
    added = [each for each in entries if each.seq > after]
    return added if added and added[-1].seq == after + len(added) else []


async def _woken(listener: Listener, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await listener.woken.wait()
    return listener.woken.is_set()
