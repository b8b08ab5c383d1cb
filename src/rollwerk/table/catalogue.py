"""The games that can be rolled at one table, at one revision of its game file."""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from rollwerk.core.cached import cached_property
from rollwerk.core.caches import FILE_CHARACTERS, remembered
from rollwerk.core.check import Check
from rollwerk.core.errors import Invalid
from rollwerk.core.game import Game
from rollwerk.games.catalogue import Catalogue, game_of
from rollwerk.games.files import parse_game
from rollwerk.language import Expression
from rollwerk.table.work.recent import Recent
from rollwerk.text import Catalog

_ = Catalog("table_games")

_LONGEST_CHECK = 500
"""In characters, of one that is remembered."""
_checks = Recent[tuple[type, str], Check[Any]](1_000)


class TableGames(Catalogue):
    """The table's game, and those in Python. It can be sent to a worker process.

    An installed file is left out: it could change, and with it the rolls in the log.
    """

    def __init__(self, game_id: str, file: str) -> None:
        super().__init__()
        self._game_id = game_id
        self.file = file
        self._played: Game | None = None
        self._reading = Lock()

    @property
    def played(self) -> Game:
        """The table's game. The first look reads its file, which is no work for the event loop."""
        if not self.file:
            return self._in_python(self._game_id)
        # Two readings would make two sets of classes.
        with self._reading:
            self._played = self._played or _game_in(self.file)
        return self._played

    def game(self, game_id: str) -> Game:
        return self.played if game_id == self._game_id else self._in_python(game_id)

    def check(self, kind: type[Check[Any]], fields: Mapping[str, object]) -> Check[Any]:
        """Tables roll the same checks again and again, and read each roll back."""
        key = kind, repr(fields)
        if (check := _checks.get(key)) is None:
            check = super().check(kind, fields)
            # A rule would keep its tree in memory, and a check from a file its whole game.
            if len(key[1]) <= _LONGEST_CHECK and not (kind is Expression or game_of(kind).file):
                _checks[key] = check
        return check

    @cached_property
    def digest(self) -> bytes:
        """Tells it from other catalogues, without keeping it alive."""
        return hashlib.sha256(self.file.encode()).digest()

    def _in_python(self, game_id: str) -> Game:
        game = super().game(game_id)
        if game.file:
            raise Invalid(_("{game} is not this table's game.", game=game.name))
        return game

    def __reduce__(self) -> tuple[object, ...]:
        return table_games, (self._game_id, self.file)


_game_in = lru_cache(maxsize=2)(parse_game)
"""So that checking a file and then playing it reads it once."""
_in_use = WeakValueDictionary[tuple[str, str], TableGames]()


@remembered(lambda _game_id, file: len(file), FILE_CHARACTERS)
def table_games(game_id: str, file: str) -> TableGames:
    # A request that still uses one must not get other classes after the cache has started afresh.
    return _in_use.setdefault((game_id, file), TableGames(game_id, file))


def with_file(text: str) -> TableGames:
    """Refuses a file with a fault."""
    game = _game_in(text)
    return table_games(game.id, game.file)


WITHOUT_FILE = table_games("dice", "")
