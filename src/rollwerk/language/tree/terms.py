"""The tree of a parsed rule, and its arithmetic. Each term can throw its own dice."""

from collections.abc import Callable, Sequence
from operator import mul
from typing import Any, ParamSpec, Self, TypeVar

from rollwerk.core.caches import RULE_CHARACTERS, remembered
from rollwerk.core.dice import Hand
from rollwerk.core.errors import Invalid, LimitExceeded
from rollwerk.language.tree.arithmetic import (
    CHOICES,
    COMPARISONS,
    FACTORS,
    FUNCTIONS,
    added,
    division_by_zero,
    limited,
)
from rollwerk.language.tree.places import Place
from rollwerk.odds.values import Rational
from rollwerk.text import Catalog

_ = Catalog("notation")

P = ParamSpec("P")
T = TypeVar("T")

DEEPEST_TREE = 240
"""Whatever walks a tree must stay within Python's stack."""


class Term:
    """Gives a number or a word. `parts` are the terms inside, from left to right."""

    constant: Any = None
    """What it gives, if no dice bear on that."""
    words: Sequence[str] = ()
    """Those that it can give, in the order of the text. None, if it gives numbers."""
    is_pool = False
    """Whether it has `members`, which its total adds up."""
    settles_later = False
    """Whether it may change when the rule gets its inputs."""
    unbound: "Self | None" = None
    """If the rule has got them since, this term as it was read."""

    def __init__(self, place: Place, parts: Sequence["Term"] = ()) -> None:
        self.place = place
        self.parts = parts
        self.depth: int = 1
        for part in parts:
            if part.depth >= self.depth:
                self.depth = part.depth + 1
            if part.settles_later:
                self.settles_later = True
        if self.depth > DEEPEST_TREE:
            message = _("A rule can have at most {most} steps in one another.", most=DEEPEST_TREE)
            raise LimitExceeded(place.marked(message))
        self.check_parts()
        self.settle()

    def check_parts(self) -> None:
        """Refuses a word where a number belongs, and the like."""
        require_numbers(self.parts)

    def settle(self) -> None:
        """Works out what constant parts decide. It runs again when inputs get their values."""
        for part in self.parts:
            if part.constant is None:
                return
        self.constant = self.total([part.constant for part in self.parts])

    def throw(self, hand: Hand) -> Any:
        if self.constant is not None:
            return self.constant
        values = []
        for part in self.parts:
            values.append(part.throw(hand) if part.constant is None else part.constant)
        return self.total(values)

    def total(self, parts: list[Any]) -> Any:
        """What this term gives, from what its parts gave."""
        raise NotImplementedError

    def members(self, hand: Hand) -> Sequence[Rational]:
        """As `throw`, for a pool: the values that it holds."""
        raise NotImplementedError

    def certain_parts(self) -> Sequence["Term"]:
        """Those that are thrown whenever this term is."""
        return self.parts


def require_numbers(terms: Sequence[Term]) -> None:
    for term in terms:
        if term.words:
            message = _("This gives a word, but a number must come here.")
            raise Invalid(term.place.marked(message, _("Words can be tested with = and !=.")))


def walk(whole: Term) -> list[Term]:
    """`whole` and all terms inside it, each before its parts and from left to right."""
    terms, waiting = [], [whole]
    while waiting:
        terms.append(term := waiting.pop())
        waiting += term.parts[::-1]
    return terms


class Literal(Term):
    def __init__(self, place: Place, value: Rational | str) -> None:
        self.place = place
        self.parts = ()
        self.depth = 1
        self.constant = value

    def settle(self) -> None:
        pass


class Number(Literal):
    constant: Rational


class Word(Literal):
    def __init__(self, place: Place, word: str) -> None:
        super().__init__(place, word)
        self.words = (word,)


class Addition(Term):
    """Each part times its sign, 1 or -1. A lone part with a sign is one too."""

    def __init__(self, place: Place, signs: Sequence[int], parts: Sequence[Term]) -> None:
        self.signs = signs
        self._subtracts = -1 in signs
        super().__init__(place, parts)

    def settle(self) -> None:
        self.offset: Rational = 0
        self.rolled = [*zip(self.signs, self.parts, strict=True)]  # If the constants are too large.
        known, rolled = [], []
        for sign, part in self.rolled:
            if part.constant is None:
                rolled.append((sign, part))
            else:
                known.append(sign * part.constant)
        self.offset, self.rolled = added(known, self.place), rolled
        self.constant = None if rolled else self.offset

    def total(self, parts: list[Rational]) -> Rational:
        return added(map(mul, self.signs, parts) if self._subtracts else parts, self.place)

    def throw(self, hand: Hand) -> Rational:
        # With the constants added up beforehand, the usual roll is over half again as fast.
        total = self.offset
        for sign, part in self.rolled:
            total += sign * part.throw(hand)
            if type(total) is not int:
                total = limited(total, self.place)
        return total


class Product(Term):
    """`operators` stand between the parts, and apply from left to right."""

    def __init__(self, place: Place, operators: Sequence[str], parts: Sequence[Term]) -> None:
        self.operators = operators
        super().__init__(place, parts)

    def settle(self) -> None:
        for operator, part in zip(self.operators, self.parts[1:], strict=True):
            if operator != "*" and part.constant == 0:
                raise division_by_zero(part.place)
        super().settle()

    def total(self, parts: list[Rational]) -> Rational:
        total = parts[0]
        for at, operator in enumerate(self.operators, 1):
            try:
                total = limited(FACTORS[operator](total, parts[at]), self.place)
            except ZeroDivisionError:
                raise division_by_zero(self.parts[at].place) from None
        return total


class Operation(Term):
    """A term with the `name` of its function or operator."""

    def __init__(self, place: Place, name: str, parts: Sequence[Term]) -> None:
        self.name = name
        super().__init__(place, parts)


class Comparison(Operation):
    def check_parts(self) -> None:
        left, right = self.parts
        if self.name not in ("=", "!="):
            require_numbers(self.parts)
        elif bool(left.words) != bool(right.words):
            raise Invalid(self.place.marked(_("This compares a word with a number.")))

    def total(self, parts: list[Any]) -> int:
        return int(COMPARISONS[self.name](*parts))

    def throw(self, hand: Hand) -> Any:
        if self.constant is not None:
            return self.constant
        left, right = self.parts
        value = left.throw(hand)
        other = right.throw(hand) if right.constant is None else right.constant
        return 1 if COMPARISONS[self.name](value, other) else 0


class Call(Operation):
    def total(self, parts: list[Rational]) -> Rational:
        return FUNCTIONS[self.name](*parts) if self.name in FUNCTIONS else CHOICES[self.name](parts)


class Wrapper(Term):
    """Something around one part that leaves it as it is."""

    def check_parts(self) -> None:
        self.words, self.is_pool = self.parts[0].words, self.parts[0].is_pool

    def total(self, parts: list[Any]) -> Any:
        return parts[0]

    def throw(self, hand: Hand) -> Any:
        return self.parts[0].throw(hand)

    def members(self, hand: Hand) -> Sequence[Rational]:
        return self.parts[0].members(hand)


def unwrapped(term: Term) -> Term:
    while isinstance(term, Wrapper):
        term = term.parts[0]
    return term


class Brackets(Wrapper):
    pass


class Labelled(Wrapper):
    def __init__(self, place: Place, part: Term, labels: Sequence[str]) -> None:
        self.labels = labels
        super().__init__(place, (part,))


class Several(Term):
    """Gives the tuple of what its parts give. Only the result of a whole rule can be one."""

    def check_parts(self) -> None:
        pass

    def total(self, parts: list[Any]) -> tuple[Any, ...]:
        return tuple(parts)


def per_term(function: Callable[P, T]) -> Callable[P, T]:
    """Remembers its results. Its first argument is a term, whose whole tree then stays alive."""
    return remembered(lambda term, *_rest: len(walk(term)), RULE_CHARACTERS, 4_000)(function)
