"""Finds the sheets that a member rolls from."""

from typing import Any, NamedTuple

from rollwerk.core.caches import FILE_CHARACTERS, remembered
from rollwerk.core.errors import Ambiguous, Invalid
from rollwerk.sheets import Sheet
from rollwerk.table.catalogue import TableGames
from rollwerk.table.members.room import Seat
from rollwerk.table.sheets.fitting import Fitted, fitted
from rollwerk.table.store.shelves import Item, Shelf
from rollwerk.table.store.writer import Change
from rollwerk.table.work.background import aside
from rollwerk.text import Catalog

_ = Catalog("table")


_parsed = remembered(lambda games, text, _name: len(games.file) + len(text), FILE_CHARACTERS)(
    fitted
)


def parsed(item: Item, games: TableGames) -> Fitted:
    return _parsed(games, item.content, item.name)


class KeptSheet(NamedTuple):
    item: Item
    sheet: Sheet[Any]

    @property
    def id(self) -> int:
        return self.item.id

    @property
    def owner(self) -> int:
        return self.item.owner


class MemberSheets:
    """Those that one member can reach: their own, or as game master all."""

    def __init__(self, shelf: Shelf, seat: Seat, games: TableGames | None = None) -> None:
        """By default they are read under the table's newest `games`."""
        self._shelf = shelf
        self._seat = seat
        self.games = games or seat.table.games
        # One roll asks for these several times. They hold for one version of the room.
        self._names: dict[object, list[Item]] = {}
        self._last: tuple[int, Item] | None = None

    async def names(self, **which: int) -> list[Item]:
        key = self._seat.room.version, *which.items()
        if key not in self._names:
            self._names[key] = await self._shelf.items(self._seat, content=False, **which)
        return list(self._names[key])

    async def item(self, sheet_id: int) -> Item:
        version = self._seat.room.version
        if not self._last or (self._last[0], self._last[1].id) != (version, sheet_id):
            self._last = version, await self._shelf.item(self._seat, sheet_id)
        return self._last[1]

    async def chosen(self, sheet_id: int | None, owner: int | None = None) -> KeptSheet:
        """As `stored`, ready to roll. It refuses one that no longer suits the game."""
        item = await self.stored(sheet_id, owner)
        return KeptSheet(item, (await aside(parsed, item, self.games)).usable())

    async def stored(self, sheet_id: int | None, owner: int | None = None) -> Item:
        """The sheet with that id, or else the only one of `owner`: by default, this member."""
        if sheet_id is None:
            member = self._seat.room.members[owner or self._seat.member.id]
            held, who = await self.names(owner=member.id), member.called
            if not held:
                message = _("{who} has no character sheet at this table.", who=who)
                raise Invalid(message).lacking("sheet")
            if len(held) > 1:
                message = _("{who} has several character sheets. Choose one.", who=who)
                raise Ambiguous(message).lacking("sheet")
            sheet_id = held[0].id
        return await self.item(sheet_id)

    async def owed(self, kept: KeptSheet) -> int:
        return await self._shelf.owed(self._seat, kept.id)

    def replacing(self, kept: KeptSheet, text: str) -> Change:
        return self._shelf.replacing(kept.item, kept.item.name, text)
