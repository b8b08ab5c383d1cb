"""Plays a roll of dice and arithmetic again, and notes a line for each throw."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import methodcaller
from typing import Any

from rollwerk.core.dice import Faces
from rollwerk.language.cards.replay import Replay, die_showing
from rollwerk.language.tree.arithmetic import Value
from rollwerk.language.tree.conditions import If, Logic
from rollwerk.language.tree.names import Input, Let, Name
from rollwerk.language.tree.pools import DiceTerm, Group, Repeat
from rollwerk.language.tree.questions import Question
from rollwerk.language.tree.spelling import spelled, written_around
from rollwerk.language.tree.terms import (
    Addition,
    Comparison,
    Labelled,
    Number,
    Product,
    Several,
    Term,
    Word,
    Wrapper,
    per_term,
    unwrapped,
    walk,
)
from rollwerk.odds.values import Rational
from rollwerk.text import Line, Text
from rollwerk.text.numbers import exact

_LONGEST_LABEL = 30

Told = tuple[Any, str]
"""What a term gave, and the term written with what its dice and names gave in their place."""
Teller = Callable[["Watcher"], Told]
"""Plays one term again. It is made once, with all that the term's rolls have in common."""


class Watcher(Replay):
    """It knows the terms that `is_arithmetic` accepts, whose lines are final as soon as thrown."""

    has_rows = False
    """Whether it notes rows first, and makes its lines from them at the end."""
    unwatched = 0
    """How many terms were thrown without a line."""

    def __init__(self, faces: Sequence[int], origins: str, result: Term) -> None:
        """Without `origins`, all dice were rolled."""
        self.faces = faces
        self.origins = origins
        self.dice = []
        self.result = result
        """The term that gives the outcome, as far as the branches are decided."""
        self.lines: list[Line] = []

    def value(self, term: Term) -> Told:
        return teller_of(term, self.has_rows)(self)

    def finish(self) -> list[Line]:
        return self.lines

    def wrapper(self, term: Wrapper) -> Told:
        value, text = self.value(term.parts[0])
        return value, text if text.isdigit() or term.words else written_around(term, [text])

    def _number(self, term: Term) -> Rational:
        number: Rational = self.value(term)[0]
        return number

    def throw(self, term: DiceTerm, label: str = "") -> Told:
        row = self.thrown(term, short_label(label or spelled(term)), self._number)
        self.lines.append(row.line(self.dice))
        return row.total, str(row.total)

    def label(self, term: Labelled) -> Told:
        [part] = term.parts
        if isinstance(part, DiceTerm):
            return self.throw(part, spelled(term))
        value, text = self.value(part)
        self._say(short_label(", ".join(term.labels)), equation(text, value))
        return value, text

    def _say(self, label: Text, text: Text) -> None:
        self.lines.append(Line(label, text))


_METHODS = {
    DiceTerm: "throw",
    Labelled: "label",
    Name: "name",
    Let: "let",
    If: "branches",
    Logic: "logic",
    Group: "pool",
    Repeat: "pool",
    Several: "several",
}


@per_term
def teller_of(term: Term, has_rows: bool) -> Teller:
    if (text := _fixed_text(term)) is not None:
        return lambda watcher: (term.constant, text)
    if isinstance(term, DiceTerm) and term.size and not (has_rows or term.written or term.sort):
        return _unmodified(short_label(spelled(term)), *term.size)
    if isinstance(term, Question):
        return methodcaller("pool" if term.is_pool else "question", term)
    if type(term) in _METHODS or isinstance(term, Wrapper):
        return methodcaller(_METHODS.get(type(term), "wrapper"), term)
    return _operation(term, has_rows)


def _fixed_text(term: Term) -> str | None:
    """What stands for it on every card, if it needs no line."""
    if isinstance(term, Input | Word):
        return written(term.constant)
    telling = Input | Name | Let | If | Word | Several
    fixed = term.constant is not None and not any(isinstance(t, telling) for t in walk(term))
    return spelled(term) if fixed else None


def _unmodified(label: str, count: int, die: Faces) -> Teller:
    """Nothing becomes of such dice, so they need no row."""
    showing = die_showing(die)

    def tell(watcher: Watcher) -> Told:
        first = len(watcher.dice)
        total = sum(watcher.deal(count, showing))
        text = str(total)
        watcher.lines.append(Line(label, "= " + text, watcher.dice[first:]))
        return total, text

    return tell


def _operation(term: Term, has_rows: bool) -> Teller:
    operands, blanks = [], []
    for at, part in enumerate(term.parts):
        if isinstance(part, Number) and part.constant >= 0:
            blanks.append(spelled(part))
            continue
        # A list would read as if each total were compared.
        is_list = isinstance(term, Comparison) and isinstance(unwrapped(part), Repeat)
        after_sign = isinstance(term, Addition | Product) and (at > 0 or len(term.parts) == 1)
        operands.append((at, teller_of(part, has_rows), is_list or is_question(part), after_sign))
        blanks.append("{}")
    template, constants = written_around(term, blanks), [part.constant for part in term.parts]

    def tell(watcher: Watcher) -> Told:
        values, texts = constants.copy(), []
        for at, teller, as_number, after_sign in operands:
            values[at], text = teller(watcher)
            if as_number:
                text = exact(values[at])
            texts.append(f"({text})" if after_sign and text[0] == "-" else text)
        return term.total(values), template.format(*texts)

    return tell


def is_arithmetic(whole: Term) -> bool:
    """Whether it does without names, conditions, and pools other than dice that are added up."""
    others = Name | Let | If | Logic | Group | Repeat | Question | Several
    return not any(isinstance(term, others) for term in walk(whole))


@per_term
def is_question(term: Term) -> bool:
    return isinstance(unwrapped(term), Question)


def written(value: Value) -> str:
    return f'"{value}"' if isinstance(value, str) else exact(value)


@lru_cache(maxsize=1024)
def short_label(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 3] + "..."


def equation(text: str, value: Value) -> str:
    return text if text == written(value) else f"{text} = {written(value)}"
