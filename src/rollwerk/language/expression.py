"""An expression as one more kind of check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, SupportsIndex

from rollwerk.core.caches import RULE_CHARACTERS, remembered
from rollwerk.core.check import Check
from rollwerk.core.dice import Dice, Hand, Reading
from rollwerk.core.fields import About, declared
from rollwerk.core.hands.sources import Source
from rollwerk.core.hands.typed import TypedDice
from rollwerk.core.named_numbers import NamedNumbers
from rollwerk.core.roll import Roll
from rollwerk.language.cards.explanation import marked
from rollwerk.language.cards.wording import meaning
from rollwerk.language.parsing.hints import MistakeError
from rollwerk.language.parsing.parser import LONGEST_EXPRESSION, Parser, refusal
from rollwerk.language.parsing.rule import inputs_in, with_inputs
from rollwerk.language.tree.names import key_of
from rollwerk.language.tree.pools import DiceTerm
from rollwerk.language.tree.spelling import spelled
from rollwerk.language.tree.terms import Term, walk
from rollwerk.odds.budget import Budget
from rollwerk.odds.values import Rational
from rollwerk.text import Catalog, Die, Text
from rollwerk.text.messages import Remembered

if TYPE_CHECKING:
    from rollwerk.odds.distribution import Distribution

_ = Catalog("notation")

_NO_INPUTS = NamedNumbers()


@remembered(len, RULE_CHARACTERS)
def _parsed(text: str) -> tuple[Term, list[str]]:
    """The tree with its inputs still open, and the comments."""
    parser = Parser(text)
    return parser.whole(), [*filter(None, parser.comments.values())]


@dataclass(frozen=True, eq=False, repr=False)
class Expression(Check[Rational], Reading[Rational]):
    """A rule as text, from `4d6kh3+2` to several lines. Its outcome is its total.

    A rule that has `words` gives one of those instead, which type checkers cannot know.
    """

    kind: ClassVar[str] = "dice"
    revision: ClassVar[int] = 2
    label: ClassVar[Text] = _("Dice expression")

    expression: Annotated[str, About(_("Expression"), longest=LONGEST_EXPRESSION, positional=True)]
    inputs: Annotated[Mapping[str, int], About(_("Inputs"))] = _NO_INPUTS

    if TYPE_CHECKING:
        # Set by `validate`. As annotations, they would become fields.
        @property
        def term(self) -> Term: ...
        @property
        def comments(self) -> Sequence[str]: ...

    @classmethod
    def upgraded(cls, fields: Mapping[str, object], revision: int) -> Mapping[str, Any]:
        """Revision 1 accepted some spellings that are now ambiguous."""
        from rollwerk.language.upgrade import restated

        return {name: restated(v) if isinstance(v, str) else v for name, v in fields.items()}

    def validate(self) -> None:
        term, comments = _parsed(self.expression)
        try:
            term = with_inputs(term, self.inputs)
        except MistakeError as mistake:
            raise refusal(mistake) from None
        vars(self).update(term=term, comments=comments)

    @property
    def words(self) -> Sequence[str]:
        """The results that it can name, in the order of the text. None, if it gives numbers."""
        return self.term.words

    def with_inputs(self, inputs: Mapping[str, int] = _NO_INPUTS, /, **more: int) -> "Expression":
        """The same rule with other values for some of its inputs."""
        changed = {**inputs, **more}
        keys = set(map(key_of, changed))
        kept = {name: value for name, value in self.inputs.items() if key_of(name) not in keys}
        return Expression(self.expression, kept | changed)

    def resolve(self, dice: Dice) -> Any:
        return dice.read(self)

    def throw(self, hand: Hand) -> Any:
        return self.term.throw(hand)

    def marked(self, dice: Sequence[Die]) -> Sequence[Die]:
        return marked(self.term, dice)

    def chances(self, budget: Budget) -> "Distribution[Rational]":
        from rollwerk.language.planner import solve

        return solve(self.term, budget)

    def spelling(self) -> str:
        """The expression in its standard spelling, without comments."""
        return spelled(self.term)

    def meaning(self) -> Text:
        """The expression in words."""
        return Remembered(meaning(self.term))

    def __hash__(self) -> int:
        return hash((self.expression, self.inputs))

    def __reduce__(self) -> tuple[object, ...]:
        return Expression, (self.expression, self.inputs)

    def __str__(self) -> str:
        return self.expression


_TEXT_FIELD = declared(Expression)["expression"]
_remembered = remembered(len, RULE_CHARACTERS)(Expression)


def parse(text: str, inputs: Mapping[str, int] | None = None) -> Expression:
    """Reads a rule, or refuses it with the place and the reason."""
    if inputs is not None:
        return Expression(text, inputs)
    return _remembered(text) if type(text) is str else Expression(text)


def _open_term(text: str) -> Term:
    return _parsed(_TEXT_FIELD.checked(text))[0]


def inputs_of(text: str) -> list[str]:
    """The names of the rule's inputs, in lower case and in the order of the text."""
    return [term.name.lower() for term in inputs_in(_open_term(text)).values()]


def has_dice(text: str) -> bool:
    """Whether any dice stand in the rule. Like `inputs_of`, it needs no values for the inputs."""
    return any(isinstance(term, DiceTerm) for term in walk(_open_term(text)))


def roll(
    text: str,
    dice: TypedDice | None = None,
    *,
    inputs: Mapping[str, int] | None = None,
    seed: SupportsIndex | None = None,
    source: Source | None = None,
) -> Roll[Expression, Rational]:
    """Rolls `text` at random, or repeatably from a `seed`, or judges the `dice` on the table."""
    return parse(text, inputs).roll(dice, seed=seed, source=source)
