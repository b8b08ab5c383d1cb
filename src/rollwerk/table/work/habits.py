"""Tells the visitors whose jobs are long from the rest."""

from collections.abc import Hashable
from typing import NamedTuple

from rollwerk.table.work.recent import Recent
from rollwerk.table.work.turns import Visitor

HEAVY = "heavy"
"""The side of all whose jobs are long."""
_LONG_JOB = 0.005
"""In seconds."""
_JOBS_TO_TELL = 4
_MOST_REMEMBERED = 20_000


class _Habit(NamedTuple):
    seconds: float = 0
    jobs: int = 0


class Habits:
    def __init__(self) -> None:
        self._habits = Recent[Hashable, _Habit](_MOST_REMEMBERED)

    def note(self, visitor: Visitor, seconds: float) -> None:
        group, origin = _keys(visitor)
        usual, jobs = self._habits.get(group, _Habit())
        # One long job alone may be an import or a garbage collection.
        self._habits[group] = _Habit(0.75 * usual + 0.25 * min(seconds, 3 * _LONG_JOB), jobs + 1)
        # The short jobs of its other groups must not hide a long one.
        self._habits[origin] = _Habit(
            max(0.95 * self._habits.get(origin, _Habit()).seconds, seconds)
        )

    def side_of(self, visitor: Visitor) -> Hashable:
        """By the group's last few jobs. Until it has had some, a group stands for its origin."""
        group, origin = _keys(visitor)
        side = origin if self._habits.get(group, _Habit()).jobs < _JOBS_TO_TELL else group
        return HEAVY if self._habits.get(side, _Habit()).seconds > _LONG_JOB else side


def _keys(visitor: Visitor) -> tuple[Hashable, Hashable]:
    return ("group", visitor.group), ("origin", visitor.origin)
