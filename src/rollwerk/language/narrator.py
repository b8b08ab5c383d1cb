"""The words for a rule: its title, its card, and how its odds are summed up."""

from collections.abc import Sequence

from rollwerk.core.caches import RULE_CHARACTERS, remembered
from rollwerk.core.hands.trace import Trace
from rollwerk.core.narrator import Narrator, narrator
from rollwerk.core.views import Goal, View
from rollwerk.language.cards.cautions import cautions
from rollwerk.language.cards.explanation import Explanation
from rollwerk.language.expression import Expression
from rollwerk.language.tree.arithmetic import Value
from rollwerk.language.tree.conditions import TESTS, If
from rollwerk.language.tree.names import Let, result_of
from rollwerk.language.tree.terms import walk
from rollwerk.text import Card, Catalog, Line, Text, Tone, joined
from rollwerk.text.numbers import exact

_ = Catalog("notation")

_VERDICTS = (_("0 (no)"), Tone.BAD), (_("1 (yes)"), Tone.GOOD)


class _ExpressionNarrator(Narrator[Expression]):
    """A one-line roll is put in words. A longer rule speaks for itself, under its own heading."""

    def __init__(self, check: Expression) -> None:
        super().__init__(check)
        spelling = check.spelling()
        parts = [spelling, *check.comments]
        self._notes: Sequence[Text] = ()
        if not any(isinstance(term, Let | If) for term in walk(check.term)):
            self._notes = (check.meaning(),)
        elif check.comments and check.expression.lstrip().startswith("#"):
            parts, self._notes = [check.comments[0]], (spelling,)
        self._notes = (*self._notes, *cautions(check.term))
        self._title: Text = " # ".join(" ".join(part.split()) for part in parts)
        if given := [f"{name} = {value}" for name, value in check.inputs.items()]:
            self._title = _("{rule}, with {inputs}", rule=self._title, inputs=joined(given))
        self._compares = isinstance(result_of(check.term), TESTS)
        self._explanation = Explanation(check.term)

    def title(self) -> Text:
        return self._title

    def notes(self) -> Sequence[Text]:
        return self._notes

    def card(self, trace: Trace[Value]) -> Card:
        return self.card_from_faces(trace.outcome, *trace.by_roller(1))

    def card_from_faces(
        self, outcome: Value, dice: Sequence[Sequence[int]], origins: Sequence[str] | None
    ) -> Card:
        return self._card(outcome, self._explanation.lines(dice[0], origins[0] if origins else ""))

    def brief_card(self, outcome: Value) -> Card:
        return self._card(outcome, ())

    def _card(self, outcome: Value, lines: Sequence[Line]) -> Card:
        headline: Text = outcome if isinstance(outcome, str) else exact(outcome)
        tone = Tone.NEUTRAL
        if self._compares:
            headline, tone = _VERDICTS[bool(outcome)]
        return Card(self._title, headline, tone, lines, self._notes)

    def views(self, outcome: object) -> Sequence[View]:
        if words := self.check.words:
            return (View(_("Result"), words.index, words.__getitem__, all_keys=range(len(words))),)
        return (View(_("Total"), lambda total: total),)

    def goal(self, outcome: object) -> Goal | None:
        return Goal(_("Chance that it holds"), bool) if self._compares else None


# Title and meaning are the same for every roll of a rule.
_per_rule = remembered(lambda check: len(check.expression), RULE_CHARACTERS)
narrator.register(Expression, _per_rule(_ExpressionNarrator))
