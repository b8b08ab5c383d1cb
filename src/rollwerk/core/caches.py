"""Caches for what users write, which are bounded by its length and not by number.

Whatever they keep also lengthens each full garbage collection, which stops a whole server.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

RULE_CHARACTERS = 30_000
"""For a cache of rules, whose trees have several objects for each character."""
FILE_CHARACTERS = 600_000
"""For a cache of game files or sheets."""


def remembered(
    length: Callable[..., int], most: int, most_results: int = 600
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """`length` takes the same arguments, and says how much text a result keeps alive.

    Past `most` of that, the cache starts afresh, so that a hit needs no bookkeeping.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        total = 0

        @cache
        @wraps(function, updated=())
        def cached(*arguments: P.args, **named: P.kwargs) -> T:
            nonlocal total
            result = function(*arguments, **named)
            total += (own := max(length(*arguments), most // most_results))
            if total > most:
                cached.cache_clear()
                total = own
            return result

        return cast(Callable[P, T], cached)

    return decorate
