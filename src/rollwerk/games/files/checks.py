"""What the checks from a file do. Each of them is a subclass of one of these.

A file's inputs become attributes, so what this package adds to the classes starts with `_`.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from rollwerk.core.check import Check
from rollwerk.core.contests import contestants
from rollwerk.core.dice import Dice
from rollwerk.core.fields import Field, declared
from rollwerk.core.game import Game
from rollwerk.core.standing import Standing
from rollwerk.games.files.inputs import Values
from rollwerk.games.files.results import Outcome, Result
from rollwerk.language.open_rule import (
    BoundRule,
    OpenRule,
    bound,
    calculated,
    calculation_steps,
    open_rule,
    term_showing,
)
from rollwerk.language.tree.terms import Term
from rollwerk.odds.budget import Budget
from rollwerk.odds.values import Rational
from rollwerk.text import Text

if TYPE_CHECKING:
    from rollwerk.odds.distribution import Distribution


class Example(NamedTuple):
    """A worked example, as the file has it."""

    inputs: Mapping[str, Any]
    dice: Sequence[Any]
    expected: Mapping[str, Any]
    """Some fields of the outcome."""


class Definition(NamedTuple):
    """It keeps no tree: a class goes only in a full garbage collection, with all that it holds."""

    texts: tuple[str, ...]
    """Of the rules that it continues, and last its own."""
    shown: tuple[str, ...]
    """The keys of the names that an outcome has besides the result."""
    outcome: type[Outcome]
    results: Mapping[str, Result]
    """By their words, worst first."""
    labels: Mapping[str, Text]
    """Of the rule's names that get a line on the card."""
    inputs: Mapping[str, str]
    """For each of the rule's inputs that is the check's own, in their order: its field."""
    examples: Sequence[Example]

    @property
    def rule(self) -> OpenRule:
        return open_rule(self.texts)

    @property
    def term(self) -> Term:
        """It gives the values of an outcome."""
        return term_showing(self.texts, self.shown)

    def outcome_of(self, values: tuple[Any, ...]) -> Outcome:
        return self.outcome((self.results[values[0]], *values[1:]) if self.results else values)


class Side(Values):
    """One roller's inputs. Each check that continues no other has a class of its own for them."""

    name: str
    skill_name: str
    standing: Sequence[Standing] = ()
    _alone: ClassVar["type[SingleCheck]"]
    _modifier: ClassVar[Field | None]
    _skills: ClassVar[Mapping[str, tuple[Text, "type[SingleCheck]"]]] = {}
    """Under each name of a skill: its label, and the check that it is for."""
    _record: ClassVar["type[Side]"]

    def _value(self, name: str) -> int:
        """As the rule reads it: a flag is 1 or 0, and the modifier has the standing ones in it."""
        value: int = +getattr(self, name)
        if self.standing and self._modifier and name == self._modifier.name:
            value = self._modifier.checked(value + sum(each.amount for each in self.standing))
        return value


def alone(side: Side) -> "SingleCheck":
    """It refuses a side from a sheet that leaves an input open."""
    return side._alone.of(side)


def usual_kind(side: Side) -> "type[SingleCheck]":
    kind = side._skills.get(side.skill_name, ("", side._alone))[1]
    return kind if kind._record is side._record else side._alone


def usual(side: Side) -> "SingleCheck":
    return usual_kind(side).of(side)


class FileCheck(Values, Check[Outcome]):
    game: ClassVar[Game]
    definition: ClassVar[Definition]
    _note: ClassVar[Text]

    def may_be_retried(self, outcome: object) -> bool:
        return False


class SingleCheck(Side, FileCheck):
    _rule: BoundRule

    def validate(self) -> None:
        definition = self.definition
        values = tuple(map(self._value, definition.inputs.values()))
        self.__dict__["_rule"] = bound(definition.term, values)

    def resolve(self, dice: Dice) -> Outcome:
        return self.definition.outcome_of(dice.read(self._rule))


class Contest(FileCheck):
    """Each of two rollers makes a check alone, and the rule compares them."""

    _reads: ClassVar[Mapping[str, Mapping[str, str]]]
    """For each roller's field: the rule's inputs that come from them, and under which name."""
    _offered: ClassVar[Sequence[str]]
    """All that the rule could read of them."""
    _attempts: Sequence[SingleCheck]

    def validate(self) -> None:
        vars(self)["_attempts"] = [alone(getattr(self, name)) for name in self._reads]

    def rollers(self) -> Sequence[Text]:
        roles = [declared(type(self))[name].about.label for name in self._reads]
        return contestants([attempt.name for attempt in self._attempts], roles)

    def _seen(self, roller: int, outcome: Outcome) -> tuple[tuple[str, Rational], ...]:
        """The rule's inputs that come from this roller."""
        attempt, reads = self._attempts[roller], [*self._reads.values()][roller]
        return tuple([(key, _part(attempt, outcome, name)) for key, name in reads.items()])

    def _verdict(self, *seen: Sequence[tuple[str, Rational]]) -> Outcome:
        own = [(key, int(getattr(self, name))) for key, name in self.definition.inputs.items()]
        inputs = dict([*own, *seen[0], *seen[1]])
        return self.definition.outcome_of(calculated(self.definition.term, inputs))

    def resolve(self, dice: Dice) -> Outcome:
        attempts = enumerate(self._attempts)
        return self._verdict(*[self._seen(at, dice.ask(each, roller=at)) for at, each in attempts])

    def chances(self, budget: Budget) -> "Distribution[Outcome]":
        """As the solver's, but the budget pays for the length of the rule, which a file sets."""
        from rollwerk.odds.combining import paired

        def work() -> "Distribution[Outcome]":
            attempts = enumerate(self._attempts)
            first, second = [
                each.chances(budget).map(partial(self._seen, at)) for at, each in attempts
            ]
            numbers = (n for seen in [*first.weights, *second.weights] for _key, n in seen)
            bits = max(
                (n.numerator.bit_length() + n.denominator.bit_length() for n in numbers), default=0
            )
            budget.spend(len(first) * len(second) * calculation_steps(self.definition.term, bits))
            return paired(first, second, self._verdict, budget)

        return budget.within_tolerance(work)


def _part(attempt: SingleCheck, outcome: Outcome, name: str) -> Any:
    if name in outcome._fields:
        return getattr(outcome, name)
    if name in declared(type(attempt)):
        return attempt._value(name)
    return int(getattr(outcome[0], name))


def parts_of(kind: type[SingleCheck]) -> list[str]:
    """The names under which a contest's rule can read a roller of this check."""
    definition = kind.definition
    lets = definition.rule.names
    shown = [name for name in definition.outcome._fields if name != "result"]
    numbers = [n for n in shown if n not in lets or not lets[n].parts[0].words]
    inputs = [name for name, field in declared(kind).items() if field.kind in (int, bool)]
    return [*numbers, *inputs, *(("rank", "succeeded") if definition.results else ())]
