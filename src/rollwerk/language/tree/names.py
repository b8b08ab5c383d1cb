"""Names in a rule: those that a `let` gives, and inputs.

A rule with names is always thrown with a `Scope` as its hand.
"""

import unicodedata
from collections.abc import Sequence
from typing import Any

from rollwerk.core.dice import Hand
from rollwerk.language.tree.arithmetic import added
from rollwerk.language.tree.places import Place
from rollwerk.language.tree.terms import Term, Wrapper, per_term, unwrapped
from rollwerk.odds.values import Rational


def key_of(name: str) -> str:
    """The same for all spellings of one name."""
    return unicodedata.normalize("NFC", name.removeprefix("@").casefold())


class Input(Term):
    """A whole number from outside. It is `constant` once the rule is bound to its inputs."""

    settles_later = True

    def __init__(self, place: Place) -> None:
        self.name = place.written.removeprefix("@")
        self.key = key_of(self.name)
        super().__init__(place)

    def settle(self) -> None:
        pass

    def throw(self, hand: Any) -> Any:
        return hand.values[self.key] if self.constant is None else self.constant


class Name(Term):
    """A use of what a `let` has thrown. `value` is the term that was thrown."""

    def __init__(self, place: Place, value: Term) -> None:
        self.key = key_of(place.written)
        self.value = value
        self.words, self.is_pool = value.words, value.is_pool
        self.settles_later = value.settles_later or value.constant is not None
        super().__init__(place)

    def settle(self) -> None:
        pass

    def throw(self, hand: Any) -> Any:
        return hand.values[self.key] if self.constant is None else self.constant

    def members(self, hand: Any) -> Sequence[Rational]:
        members: Sequence[Rational] = hand.pools[self.key]
        return members


class Again(Wrapper):
    """`again(name)`: its one part is the term of that name's `let`, thrown anew."""

    def __init__(self, place: Place, name: str, value: Term) -> None:
        self.name = name
        super().__init__(place, (value,))


class Let(Term):
    """`parts` are the value, and the rest in which the name holds."""

    def __init__(self, place: Place, name: str, value: Term, rest: Term) -> None:
        self.name = name
        self.key = key_of(name)
        super().__init__(place, (value, rest))

    def check_parts(self) -> None:
        self.words, self.is_pool = self.parts[1].words, self.parts[1].is_pool

    def total(self, parts: list[Any]) -> Any:
        return parts[1]

    def throw(self, hand: Hand) -> Any:
        return self._after_names(hand).throw(hand)

    def members(self, hand: Hand) -> Sequence[Rational]:
        return self._after_names(hand).members(hand)

    def _after_names(self, scope: Any) -> Term:
        """Gives this name and those that follow it their values. The rest is yet to be thrown."""
        let: Term = self
        while type(let) is Let:
            value, rest = let.parts
            if value.is_pool:
                scope.pools[let.key] = members = value.members(scope)
                scope.charge_look(len(members), value.place)
                scope.values[let.key] = added(members, value.place)
            else:
                scope.values[let.key] = value.throw(scope)
            let = rest
        return let


@per_term
def result_of(term: Term) -> Term:
    """What follows the lets."""
    while isinstance(term := unwrapped(term), Let):
        term = term.parts[1]
    return term
