"""Explains a game file's rule to players, who never see it: no line spells any of it."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from rollwerk.core.dice import Faces
from rollwerk.core.hands.typed import die_name
from rollwerk.language.cards.explanation import Explanation
from rollwerk.language.cards.replay import Row
from rollwerk.language.cards.rule_watcher import RuleWatcher
from rollwerk.language.cards.watcher import (
    Told,
    Watcher,
    equation,
    teller_of,
    written,
)
from rollwerk.language.tree.arithmetic import Value
from rollwerk.language.tree.conditions import TESTS, If, Logic
from rollwerk.language.tree.names import Let, Name, result_of
from rollwerk.language.tree.pools import DiceTerm, Group, Repeat
from rollwerk.language.tree.questions import Question
from rollwerk.language.tree.terms import (
    Call,
    Labelled,
    Term,
    per_term,
    walk,
)
from rollwerk.odds.values import Rational
from rollwerk.text import Catalog, Text
from rollwerk.text.numbers import exact

_ = Catalog("notation")

_ARITHMETIC = re.compile(r"[-(0-9]+\)*(?: [-+*] [-(0-9]+\)*)+")
_ADDED_ZERO = re.compile(r" [-+] (?:[0-9]+ \* )?0(?= [-+]|$)")
_ADDED_NEGATIVE = re.compile(r" \+ \(-([0-9]+)\)")


class PlayersExplanation(Explanation):
    """`labels` are those of the names that get a line."""

    def __init__(self, term: Term, labels: Mapping[str, Text]) -> None:
        teller = teller_of(term, True)

        def tell(watcher: Watcher) -> Told:
            outcome, arithmetic = teller(watcher)
            return outcome, _readable(arithmetic)

        self._result, self._teller = result_of(term), tell
        self._watcher = partial(_PlayersWatcher, labels)
        self._total_label = labels.get("total", self._total_label)


class _PlayersWatcher(RuleWatcher):
    """A name without a label gets no line but for its dice, and neither does a no."""

    def __init__(
        self, labels: Mapping[str, Text], faces: Sequence[int], origins: str, result: Term
    ) -> None:
        super().__init__(faces, origins, result)
        self._labels = labels

    def value(self, term: Term) -> Told:
        """Arithmetic with a function in it is never shown, so it is only worked out."""
        if (pools := _pools_in_formula(term)) is None:
            return super().value(term)
        for name in pools:
            self._add_up(name)
        return term.throw(self._scope), "..."

    def _holds(self, keyword: str, condition: Term) -> bool:
        return bool(self._unspoken(condition))

    def _decided(self, keyword: str, branch: Term) -> None:
        pass

    def _give(self, term: Let) -> None:
        given = term.parts[0]
        if given.is_pool or term.key in self._labels:
            super()._give(term)
        else:
            self._scope.values[term.key] = self._unspoken(given)

    def _unspoken(self, term: Term) -> Any:
        """Its value, where its text would not be shown."""
        pools = _pools_added_by(term)
        if pools is not None and pools <= self._added:
            return term.throw(self._scope)
        return self.value(term)[0]

    def _number(self, term: Term) -> Rational:
        """Dice that only say how many to throw again do not count for that."""
        if any(isinstance(each, DiceTerm | Let) for each in walk(term)):
            return super()._number(term)
        number: Rational = term.throw(self._scope)
        return number

    def _row(self, term: DiceTerm, label: str = "") -> Row:
        row = super()._row(term, label)
        row.label = _dice_label(row.faces)
        if not row.places:
            self.rows.pop()
        elif len(row.places) == len(row.values) == 1:
            row.result = ""
        return row

    def _named(self, term: Let, first: int, text: str, value: Value) -> None:
        own, given, label = self.rows[first:], term.parts[0], self._labels.get(term.key)
        if label is None or (not own and _has_dice(given)):
            return
        arithmetic = equation(text, value) if (text := _readable(text)) else ""
        if isinstance(result_of(given), TESTS):
            self.rows += [Row(label, _("yes"))] if value else []
        elif len(own) != 1 or not own[0].places or isinstance(value, str):
            self.rows.append(Row(label, arithmetic or written(value).strip('"')))
        else:
            own[0].label = label
            if arithmetic or value != own[0].total:
                own[0].result = arithmetic or f"= {exact(value)}"


@lru_cache(maxsize=64)
def _dice_label(faces: Faces) -> Text:
    return die_name(faces) if isinstance(faces, range) else _("Dice")


def _readable(text: str) -> str:
    """Arithmetic that anybody can read, without the zeros that it adds. Of any other, nothing."""
    if " " not in text or not _ARITHMETIC.fullmatch(text):
        return ""
    text = _ADDED_ZERO.sub("", text).removeprefix("0 + ")
    return _ADDED_NEGATIVE.sub(r" - \1", text) if "(-" in text else text


@per_term
def _has_dice(term: Term) -> bool:
    return any(isinstance(each, DiceTerm) for each in walk(term))


@per_term
def _pools_added_by(term: Term) -> set[str] | None:
    """The names of the pools that it uses as numbers. None, if it does more than calculate."""
    terms = walk(term)
    if any(isinstance(t, DiceTerm | Question | Group | Repeat | Let | Labelled) for t in terms):
        return None
    return {each.key for each in terms if isinstance(each, Name) and each.is_pool}


@per_term
def _pools_in_formula(term: Term) -> list[Name] | None:
    """The pools that it uses as numbers. None, unless it calls a function and skips no part."""
    terms = walk(term)
    if _pools_added_by(term) is None or any(isinstance(each, If | Logic) for each in terms):
        return None
    if not any(isinstance(each, Call) for each in terms):
        return None
    return [each for each in terms if isinstance(each, Name) and each.is_pool]
