"""A rule that is read once and then serves for any inputs, as the rules of a game file do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rollwerk.core.caches import RULE_CHARACTERS, remembered
from rollwerk.core.dice import Hand, Reading
from rollwerk.core.errors import Invalid, LimitExceeded
from rollwerk.language.parsing.parser import LONGEST_EXPRESSION, Parser
from rollwerk.language.parsing.rule import ScopedRoot, inputs_in, with_inputs
from rollwerk.language.tree.conditions import TESTS
from rollwerk.language.tree.modifiers import NO_HAND
from rollwerk.language.tree.names import Let, Name, result_of
from rollwerk.language.tree.places import Place
from rollwerk.language.tree.pools import DiceTerm, Repeat
from rollwerk.language.tree.roll_cost import operation_steps
from rollwerk.language.tree.scope import TERM_STEPS, Scope
from rollwerk.language.tree.terms import Several, Term, per_term, walk
from rollwerk.odds.budget import Budget
from rollwerk.text import Catalog, Text

if TYPE_CHECKING:
    from rollwerk.odds.distribution import Distribution

_ = Catalog("notation")

MOST_TERMS = 3_000


class OpenRule:
    """`names` are the lets that hold to its end, and `result` is what follows them."""

    def __init__(self, text: str, after: "OpenRule | None" = None) -> None:
        """It may continue the rule `after`, whose names then hold here too.

        So does that rule's result, as `total` or, if it is a word, as `result`.
        """
        if len(text) > LONGEST_EXPRESSION:
            message = _("A rule can have at most {most} characters.", most=LONGEST_EXPRESSION)
            raise LimitExceeded(message)
        self.texts: tuple[str, ...] = (*after.texts, text) if after else (text,)
        """Of those that it continues, and last its own."""
        self.names: dict[str, Let] = after._handed_on() if after else {}
        taken = after.given if after else ()
        term = Parser(text).whole({key: let.parts[0] for key, let in self.names.items()}, taken)
        self.own = term = term.parts[0] if isinstance(term, ScopedRoot) else term
        """The terms of `text` alone."""
        while isinstance(term, Let):
            self.names[term.key], term = term, term.parts[1]
        self.result = term
        whole = self._giving(term)
        self.inputs = inputs_in(whole)
        terms = walk(whole)
        if len(terms) > MOST_TERMS:
            raise LimitExceeded(_("Together with those that it continues, this rule is too long."))
        self.lets = [each for each in terms if isinstance(each, Let)]
        """All of them, those in brackets too."""
        self.given: set[str] = {let.key for let in self.lets}

    @property
    def result_name(self) -> str:
        return "result" if self.result.words else "total"

    def is_test(self, key: str = "") -> bool:
        """Whether that name, or else the result, is a yes or a no."""
        return isinstance(result_of(self.names[key].parts[0] if key else self.result), TESTS)

    def _handed_on(self) -> dict[str, Let]:
        name, result = self.result_name, self.result
        last = {} if name in self.given else {name: Let(result.place, name, result, result)}
        return self.names | last

    def _giving(self, result: Term) -> Term:
        for let in reversed(self.names.values()):
            result = Let(let.place, let.name, let.parts[0], result)
        # A place of its own, so that it shares no plan for odds with another such term.
        return ScopedRoot(Place(self.own.place.text, 0, self.own.place.end), [result])

    def showing(self, keys: Sequence[str]) -> Term:
        """The term that gives a tuple of the result and the values of these names."""
        lets = [self.names[key] for key in keys]
        shown = [Name(Place(let.name, 0, len(let.name)), let.parts[0]) for let in lets]
        return self._giving(Several(self.result.place, [self.result, *shown]))

    def refuse_dice(self, message: Text) -> None:
        for term in walk(self.own):
            if isinstance(term, DiceTerm | Repeat):
                raise Invalid(term.place.marked(message))


def _length(texts: Sequence[str], _keys: object = ()) -> int:
    return sum(map(len, texts))


@remembered(_length, RULE_CHARACTERS)
def open_rule(texts: tuple[str, ...]) -> OpenRule:
    """The last of these, each of which continues the one before."""
    return OpenRule(texts[-1], open_rule(texts[:-1]) if texts[:-1] else None)


@remembered(_length, RULE_CHARACTERS)
def term_showing(texts: tuple[str, ...], keys: tuple[str, ...]) -> Term:
    return open_rule(texts).showing(keys)


@dataclass(frozen=True)
class BoundRule(Reading[Any]):
    """A term whose inputs all have their values."""

    term: Term

    def throw(self, hand: Hand) -> Any:
        return self.term.throw(hand)

    def chances(self, budget: Budget) -> "Distribution[Any]":
        from rollwerk.language.planner import solve

        return solve(self.term, budget)


@per_term
def bound(term: Term, values: tuple[int, ...]) -> BoundRule:
    """With a value for each of its inputs, in the order of the text."""
    return BoundRule(with_inputs(term, dict(zip(inputs_in(term), values, strict=True))))


def calculated(term: Term, inputs: Mapping[str, object]) -> Any:
    """What a term from `showing` gives, if it has no dice. For one run, binding would not pay."""
    scope = Scope(NO_HAND)
    scope.values.update(inputs)
    return term.parts[0].throw(scope)


def calculation_steps(term: Term, input_bits: int) -> float:
    """What `calculated` costs at most, in the steps of a budget."""
    return len(walk(term)) * (TERM_STEPS + operation_steps(term, input_bits))
