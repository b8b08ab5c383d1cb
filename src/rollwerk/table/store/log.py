"""Reads the append-only log, each entry together with its thread.

Each read also brings the reader's room up to date, so that nobody sees by rights they have lost.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Column, Connection, Executable, Integer, Select, bindparam, func, select

from rollwerk.core.errors import Invalid
from rollwerk.table.catalogue import TableGames
from rollwerk.table.entries.events import restored
from rollwerk.table.entries.threads import AnyEntry, Entry, Thread, ThreadEntry
from rollwerk.table.errors import NotFound
from rollwerk.table.limits import LARGEST_PAGE
from rollwerk.table.members.room import Seat, Table, no_table
from rollwerk.table.store import game_files, rooms
from rollwerk.table.store.database import Database
from rollwerk.table.store.schema import entries, open_requests
from rollwerk.table.store.writer import Receipt
from rollwerk.table.work.background import on_loop
from rollwerk.table.work.visits import LITTLE_MEMORY, hold_memory
from rollwerk.text import Catalog

_ = Catalog("table")

T = TypeVar("T")

# A page of huge rolls is a short one. The weights are coarse, so that where a page ends does not
# tell how long a secret is.
_WEIGHT = 1 + 4 * (func.length(entries.c.record, type_=Integer) // 2048)
_HEAVIEST_PAGE = LARGEST_PAGE
_BYTES_OF_DIE = 50


class _Among(NamedTuple):
    """A query for some numbers in a column. For a run of them, two bounds are quicker."""

    run: Executable
    listed: Executable

    @staticmethod
    def of(query: Select[*tuple[Any, ...]], column: Column[int]) -> "_Among":
        run = column.between(bindparam("first"), bindparam("last"))
        return _Among(query.where(run), query.where(column.in_(bindparam("seqs", expanding=True))))


_SEQ = entries.c.seq
_OF_TABLE = entries.c.table_id == bindparam("table")
_OUTLINES = select(_SEQ, func.coalesce(entries.c.thread, _SEQ), _WEIGHT).where(_OF_TABLE)
_LISTED = _Among.of(_OUTLINES, _SEQ)
_SEQUELS = _Among.of(_OUTLINES, entries.c.thread)
_OPEN = select(open_requests.c.seq).filter_by(table_id=bindparam("table")).order_by("seq")
_OPEN_AFTER = (
    # With the bound on the entries instead, SQLite would walk through all that follow it.
    _OUTLINES.where(_SEQ.in_(_OPEN.where(open_requests.c.seq > bindparam("seq"))))
    .order_by(_SEQ)
    .limit(bindparam("most"))
)
_KEYED = (
    select(_SEQ, entries.c.fingerprint)
    .where(_OF_TABLE, entries.c.request_key == bindparam("key"))
    .where(entries.c.author == bindparam("author"))
    .order_by(entries.c.step)
)
_COLUMNS = entries.c["type", "record", "author", "visibility", "thread", "seq", "time"]
_ROWS = _Among.of(select(*_COLUMNS).where(_OF_TABLE).order_by(_SEQ), _SEQ)

_Outline = tuple[int, int, int]
"""An entry's `seq`, that of its thread, and its weight."""


class Page(NamedTuple):
    entries: list[ThreadEntry]
    more: bool


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def earlier(self, seat: Seat, receipt: Receipt | None) -> list[ThreadEntry]:
        """What this member's earlier command with that key added, if there was one."""
        if receipt is None:
            return []

        def read(reading: _Reading) -> list[ThreadEntry]:
            rows = reading.rows(_KEYED, key=receipt.key, author=seat.member.id)
            if rows and rows[0].fingerprint not in (None, receipt.fingerprint):
                raise Invalid(_("This Idempotency-Key has been used for something else."))
            return reading.listed([row.seq for row in rows])

        return await self._read(seat, read)

    async def one(self, seat: Seat, seq: int) -> ThreadEntry:
        for thread_entry in await self._read(seat, lambda reading: reading.listed([seq])):
            results = (verdict.event.roll for verdict in thread_entry.thread.verdicts)
            memory = _BYTES_OF_DIE * sum(len(faces) for each in results for faces in each.dice)
            if memory > LITTLE_MEMORY:
                await on_loop(hold_memory, memory)
            return thread_entry
        raise NotFound(_("This table has no entry {n}.", n=seq))

    async def span(self, seat: Seat, first: int, last: int) -> list[ThreadEntry]:
        """Neighbouring entries, of which at least the first is there."""
        seqs = list(range(first, last + 1)[:LARGEST_PAGE])
        found = await self._read(seat, lambda reading: reading.listed(seqs))
        return found or [await self.one(seat, first)]

    async def open_requests(self, seat: Seat) -> list[ThreadEntry]:
        return await self._read(
            seat, lambda reading: reading.listed([row.seq for row in reading.rows(_OPEN)])
        )

    async def open_after(self, seat: Seat, seq: int) -> Page:
        """The same in pages."""

        def read(reading: _Reading) -> Page:
            outlines = reading.rows(_OPEN_AFTER, seq=seq, most=LARGEST_PAGE + 1)
            return reading.page([*map(tuple, outlines)], LARGEST_PAGE)

        return await self._read(seat, read)

    async def table(self, seat: Seat) -> Table:
        """As it is stored, whatever this server remembers."""
        return await self._read(seat, lambda reading: reading.state.room.table)

    async def game(self, seat: Seat, revision: int) -> TableGames | None:
        read = partial(game_files.revisions, table_id=seat.table.id, numbers=[revision])
        return (await self._database.read(read)).get(revision)

    async def last_seq(self, seat: Seat) -> int:
        last_seq = await self._read(seat, lambda reading: reading.state.last_seq)
        await on_loop(seat.room.feed.reach, last_seq)
        return last_seq

    async def after(self, seat: Seat, seq: int, limit: int) -> Page:
        return await self._read(seat, lambda reading: reading.page_of(reading.seqs[seq:], limit))

    async def before(self, seat: Seat, seq: int, limit: int) -> Page:
        earlier = slice(max(seq - 1, 0))
        return await self._read(
            seat, lambda reading: reading.page_of(reading.seqs[earlier][::-1], limit)
        )

    async def _read(self, seat: Seat, query: Callable[["_Reading"], T]) -> T:
        room = seat.room

        def read(connection: Connection) -> tuple[rooms.State, T] | None:
            state = rooms.states(connection, [room]).get(room)
            return (state, query(_Reading(connection, state))) if state else None

        found = await self._database.read(read)
        if found is None or found[0].room is not room:
            await on_loop(rooms.refresh, room, found[0] if found else None)
        if found is None:
            raise no_table()
        return found[1]


class _Reading:
    """One table's log at one moment. Outlines come first, and then just the records needed."""

    def __init__(self, connection: Connection, state: rooms.State) -> None:
        self._connection = connection
        self.state = state
        self.seqs = range(1, state.last_seq + 1)
        """The log has no gaps."""

    def rows(self, query: Executable, **values: object) -> Sequence[Any]:
        return self._connection.execute(query, {"table": self.state.room.table.id, **values}).all()

    def _among(self, query: _Among, seqs: Collection[int]) -> Sequence[Any]:
        if not seqs:
            return []
        if (last := max(seqs)) - (first := min(seqs)) < len(seqs):
            return self.rows(query.run, first=first, last=last)
        return self.rows(query.listed, seqs=list(seqs))

    def listed(self, seqs: Collection[int]) -> list[ThreadEntry]:
        outlines = self._among(_LISTED, seqs)
        return self._in_threads(
            {seq: root for seq, root, _weight in outlines}, self._threads(outlines)
        )

    def page_of(self, seqs: range, limit: int) -> Page:
        """The first of those. Given only a LIMIT, PostgreSQL may read and sort all the rest."""
        outlines = map(tuple, self._among(_LISTED, seqs[: limit + 1]))
        return self.page(sorted(outlines, reverse=seqs.step < 0), limit)

    def page(self, candidates: Sequence[_Outline], limit: int) -> Page:
        """As many entries as are light enough together with their threads."""
        threads = self._threads(candidates[:limit])
        weights: dict[int, int] = {}
        for _seq, root, weight in threads:
            weights[root] = weights.get(root, 0) + weight
        chosen, load = {}, 0
        for own, root, _weight in candidates[:limit]:
            if load >= _HEAVIEST_PAGE and root in weights:
                break
            chosen[own] = root
            load += weights.pop(root, 0)
        return Page(self._in_threads(chosen, threads), len(chosen) < len(candidates))

    def _threads(self, outlines: Sequence[_Outline]) -> set[_Outline]:
        """These, and all else in their threads."""
        roots = {root for _seq, root, _weight in outlines}
        unread = roots - {seq for seq, _root, _weight in outlines}
        rest = *self._among(_LISTED, unread), *self._among(_SEQUELS, roots)
        return {*outlines, *rest}

    def _in_threads(self, roots: Mapping[int, int], threads: set[_Outline]) -> list[ThreadEntry]:
        """The entries of which `roots` names the thread, in the order of the log."""
        members: dict[int, list[AnyEntry]] = {root: [] for root in roots.values()}
        seqs = [seq for seq, root, _weight in threads if root in members]
        found = [
            Entry(restored(kind, record), *about)
            for kind, record, *about in self._among(_ROWS, seqs)
        ]
        for entry in found:
            members[entry.root or entry.seq].append(entry)
        whole = {root: Thread(each) for root, each in members.items()}
        game_files.explain(self._connection, self.state.room.table, whole.values())
        return [
            ThreadEntry(entry, whole[roots[entry.seq]]) for entry in found if entry.seq in roots
        ]
