"""A deleted table leaves the SQLite file for good, in steps between which others play."""

import asyncio
import random
import sqlite3
from contextlib import closing

import pytest
from table.databases import all_rows

from rollwerk.core.hands.sources import SYSTEM
from rollwerk.table import commands
from rollwerk.table.errors import NotFound
from rollwerk.table.service import Service
from rollwerk.table.store import deletion
from rollwerk.table.store.backends import sqlite_eraser
from rollwerk.table.store.backends.sqlite import FILE_NAME


@pytest.fixture(autouse=True)
def _small_steps(monkeypatch):
    monkeypatch.setattr(sqlite_eraser, "_BYTES_IN_A_STEP", 2**17)
    monkeypatch.setattr(deletion, "_ROWS_AT_ONCE", 100)


class Campaigns:
    """Many tables and rows of many sizes, since SQLite leaves copies where it splits a page."""

    def __init__(self, service):
        self._service, self._chance = service, random.Random(1)

    async def open(self):
        wishes = [commands.NewTable(name=f"Table{letter}", game="dice") for letter in "ABCDEFGH"]
        seats = [await self._service.lobby.open_table(wish) for wish in wishes]
        for _round in range(40):
            await self.play(seats)
        return seats

    async def play(self, seats):
        await asyncio.gather(*map(self._roll, self._chance.choices(seats, k=40)))

    def _roll(self, seat):
        name, chance = seat.table.name, self._chance
        command = commands.NewRoll(line="1d6", label=name * chance.choice([1, 5, 60]))
        return self._service.play.start(seat, command, f"{name} {chance.random()}")


def traces(folder, seats):
    stored = b"".join(file.read_bytes() for file in folder.iterdir()).decode("latin-1")
    return [word for seat in seats for word in seat.table[:2] if word in stored]


def leave_copy(folder, word):
    """In the empty middle of a page. Whether SQLite leaves one itself depends on the random ids."""
    with closing(sqlite3.connect(folder / FILE_NAME)) as file:
        [[page]] = file.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'tables'")
        [[size]] = file.execute("PRAGMA page_size")
    with (folder / FILE_NAME).open("r+b") as file:
        file.seek((page - 1) * size + 100)
        file.write(word.encode())


def test_others_play_on_unharmed_while_tables_are_erased(tmp_path):
    async def night(service):
        campaigns = Campaigns(service)
        seats = await campaigns.open()
        for gone in (seats[:2], seats[2:4], seats[4:6]):
            deleting, commits = asyncio.gather(*map(service.lobby.delete, gone)), 0
            while not deleting.done():
                await campaigns.play(seats[6:])
                commits += 1
            assert commits > 10
            assert traces(tmp_path, gone) == []
        for seat in seats[6:]:
            pages = [page async for page in service.reader.everything(seat, "en")]
            kinds = [entry["type"] for page in pages for entry in page]
            assert kinds == ["roll"] * seat.room.feed.last_seq

    with closing(Service(tmp_path, SYSTEM)) as service:
        asyncio.run(night(service))
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("stage", ["rows", "traces"])
def test_the_next_start_finishes_what_a_stop_cut_short(tmp_path, monkeypatch, stage):
    async def stop(*_arguments):
        pass

    async def first_night(service):
        seats = await Campaigns(service).open()
        with monkeypatch.context() as patch:
            patch.setattr(
                *((deletion, "clear") if stage == "rows" else (service.database, "erase_traces")),
                stop,
            )
            await asyncio.gather(*map(service.lobby.delete, seats[:6]))
        return seats[:6]

    async def second_night(service):
        with pytest.raises(NotFound):
            await service.lobby.seat(gone[0].table.id, gone[0].token)
        await service.lobby.clear()

    with closing(Service(tmp_path, SYSTEM)) as service:
        gone = asyncio.run(first_night(service))
    leave_copy(tmp_path, gone[0].table.name)
    assert traces(tmp_path, gone)
    with closing(Service(tmp_path, SYSTEM)) as service:
        asyncio.run(second_night(service))
    assert traces(tmp_path, gone) == []


def test_a_long_log_goes_in_pieces_and_takes_no_other_along(place):
    async def night(service):
        *gone, kept = await Campaigns(service).open()
        await asyncio.gather(*map(service.lobby.delete, gone))
        return kept

    with closing(Service(place, SYSTEM)) as service:
        kept = asyncio.run(night(service))
        rows = all_rows(service.database)
    assert [row[0] for row in rows["tables"]] == [kept.table.id]
    assert len(rows["entries"]) == kept.room.feed.last_seq
