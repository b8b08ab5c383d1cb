"""Makes the classes of a file's checks.

A family is a check and those that continue it with `after`. They share one class of side.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeGuard, cast

from rollwerk.core.errors import Invalid, quoted, suggestion, unknown
from rollwerk.core.fields import REQUIRED, About, declared
from rollwerk.core.standing import MOST_STANDING, Standing
from rollwerk.games.files.checks import (
    Contest,
    Definition,
    FileCheck,
    Side,
    SingleCheck,
    parts_of,
)
from rollwerk.games.files.examples import read_examples
from rollwerk.games.files.inputs import Input, field_name, model, read_inputs
from rollwerk.games.files.keys import Keys, key_label, string
from rollwerk.games.files.results import (
    RESULT,
    ROLLER_NAME,
    TOTAL,
    Result,
    by_word,
    outcome_class,
    read_results,
)
from rollwerk.games.files.usage import command_lines
from rollwerk.games.files.words import Words, spellings
from rollwerk.language.open_rule import OpenRule, open_rule
from rollwerk.language.tree.names import key_of
from rollwerk.text import Catalog, Text, joined

_ = Catalog("files")

MOST_CHECKS = 40
MOST_SHOWN = 10
SECOND_CHANCE = "second_chance"

_KEYS = ("name", "note", "rule", "after", "rollers", "inputs", "results", "show", "examples")
_OUTCOME_MEMBERS = ("label", "tone", "succeeded", "chance", "probability")
_USUAL_SLIPS = {
    **dict.fromkeys(
        ("true", "false"), _("A flag is 1 or 0, so write: if pushed, or: if not pushed")
    ),
    **dict.fromkeys(("total", "result"), _('To build on another check, name it: after = "..."')),
}
_CHARACTER = (
    Input("name", str, About(_("Character"), rare=True, from_sheet=True), ""),
    Input("skill_name", str, About(_("Name of the skill"), rare=True, from_sheet=True), ""),
)
_STANDING = Input(
    "standing",
    Sequence[Standing],
    About(_("Standing modifiers"), longest=MOST_STANDING, rare=True, from_sheet=True),
    (),
)


class Filling(NamedTuple):
    """The inputs of a check that the sheet's skills fill: any of them, and all of them."""

    by_some: set[str]
    by_all: set[str]


class Checks:
    """`kinds` has the class of each check, in the file's order."""

    def __init__(
        self, keys: Keys, game_id: str, words: Words, filled: Mapping[str, Filling]
    ) -> None:
        keys.require_at_most(MOST_CHECKS)
        for key in keys:
            if "rule" not in keys.table(key, _KEYS):
                others = [each for each in keys if "rule" in keys.table(each)]
                advice = _USUAL_SLIPS.get(key) or suggestion(key, others, or_all=False)
                raise keys.fault(
                    joined(filter(None, (_("This check has no rule."), advice)), " "), key
                )
        self._keys, self._id = keys, game_id
        self._words, self._filled = words, filled
        self._made: dict[str, type[FileCheck]] = {}
        self._started: set[str] = set()
        self._unread: dict[tuple[type, str], tuple[Keys, str]] = {}
        self.kinds = {key_of(key): self._kind(key) for key in keys}
        self.records: list[type[Side]] = [
            kind._record for kind in self.kinds.values() if _is_first(kind)
        ]
        """The class of side of each family."""
        for inputs, name in self._unread.values():
            raise inputs.fault(_("No rule reads this input."), name)

    def named(self, keys: Keys, key: str) -> type[SingleCheck]:
        """The check for one roller that this key names."""
        name = keys.string(key)
        with keys.at(key):
            if name not in self._keys:
                raise unknown(_("There is no check {name}.", name=quoted(name)), name, self._keys)
            if key_of(name) in self._started - self._made.keys():
                raise Invalid(_("{name} would build on itself.", name=quoted(name)))
        kind = self._kind(name)
        if not issubclass(kind, SingleCheck):
            raise keys.fault(
                _("{name} has two rollers. Name a check for one.", name=quoted(name)), key
            )
        return kind

    def first(self, keys: Keys, key: str) -> type[SingleCheck]:
        """As `named`, for a check that continues no other."""
        kind = self.named(keys, key)
        if kind is not kind._alone:
            message = _(
                "Name {first} here, the check that {name} continues.",
                first=quoted(kind._alone.kind.partition(".")[2]),
                name=quoted(keys.string(key)),
            )
            raise keys.fault(message, key)
        return kind

    def _kind(self, key: str) -> type[FileCheck]:
        if key_of(key) not in self._made:
            self._started.add(key_of(key))
            self._made[key_of(key)] = self._read(key)
        return self._made[key_of(key)]

    def _read(self, key: str) -> type[FileCheck]:
        name, keys = key.lower().replace("-", "_"), self._keys.table(key, _KEYS)
        if not (name.isidentifier() and name[0].isalpha()):
            raise keys.fault(_("A name starts with a letter, and has only letters, digits and _."))
        kind = f"{self._id}.{name}"
        if name == SECOND_CHANCE or any(kind == each.kind for each in self._made.values()):
            raise keys.fault(_("This name is taken. Choose another."))
        if "after" in keys and "rollers" in keys:
            raise keys.fault(_("A check has either after or rollers."), "after")
        earlier = self.named(keys, "after") if "after" in keys else None
        with keys.at("rule"):
            rule = open_rule((*(earlier.definition.texts if earlier else ()), keys.string("rule")))
        is_side = not earlier and "rollers" not in keys
        inputs = read_inputs(keys.table("inputs"), self._words, is_side=is_side)
        attributes: dict[str, Any] = {
            "kind": kind,
            "label": keys.text("name", key_label(key)),
            "_note": keys.text("note"),
        }
        if "rollers" in keys:
            made = self._contest(name, keys, rule, inputs, attributes)
        elif earlier:
            _require_new(keys, inputs, declared(earlier))
            made = model(name, (earlier,), inputs, attributes)
        else:
            made = self._first(name, inputs, attributes)
        self._unread |= {(made, each.name): (keys.table("inputs"), each.name) for each in inputs}
        self._define(made, keys, rule, earlier)
        return cast(type[FileCheck], made)

    def _first(self, name: str, inputs: Sequence[Input], attributes: dict[str, Any]) -> Any:
        by_some, by_all = self._filled.get(key_of(name), (set(), None))
        own = [_from_sheet(each) if key_of(each.name) in by_some else each for each in inputs]
        # A side from a sheet may lack these, such as a difficulty. The check has to have them.
        left = [
            each
            for each in own
            if each.default is REQUIRED and by_all is not None and key_of(each.name) not in by_all
        ]
        shared = [
            each._replace(hint=int | None, default=None) if each in left else each for each in own
        ]
        modifiers = [each.name for each in own if each.about.adds_up]
        record = model(
            f"{name}_side", (Side,), [*shared, *_CHARACTER, *[_STANDING] * len(modifiers)], {}
        )
        record._modifier = declared(record)[modifiers[0]] if modifiers else None
        record._record = record
        record._alone = model(name, (record, SingleCheck), left, attributes)
        return record._alone

    def _contest(
        self, name: str, keys: Keys, rule: OpenRule, inputs: list[Input], attributes: dict[str, Any]
    ) -> Any:
        rollers = keys.table("rollers")
        if len(rollers) != 2:
            example = '{ attacker = "attack", defender = "parry" }'
            raise rollers.fault(_("Name two rollers and their checks: {example}", example=example))
        with keys.at("rule"):
            rule.refuse_dice(_("This rule only compares. Put all dice in the rollers' own checks."))
        sides, reads = [], dict[str, dict[str, str]]()
        for key in rollers:
            side, kind = field_name(rollers, key), self.first(rollers, key)
            sides.append(Input(side, kind._record, About(self._words.label(key))))
            parts = {key_of(f"{side}.{part}"): part for part in parts_of(kind)}
            reads[side] = {each: part for each, part in parts.items() if each in rule.inputs}
            attributes.setdefault("_offered", []).extend(parts)
            self._note_read(kind, reads[side].values())
        options = [f"{side.name}_{own}" for side in sides for own in declared(side.hint)]
        _require_new(keys, inputs, [*reads, *options])
        return model(name, (Contest,), [*sides, *inputs], attributes | {"_reads": reads})

    def _note_read(self, kind: type, names: Iterable[str]) -> None:
        for name in names:
            for base in kind.__mro__:
                self._unread.pop((base, name), None)

    def _define(
        self, kind: Any, keys: Keys, rule: OpenRule, earlier: type[SingleCheck] | None
    ) -> None:
        fields = {key_of(n): n for n, f in declared(kind).items() if f.kind in (int, bool)}
        _require_known_inputs(keys, rule, [*fields, *getattr(kind, "_offered", ())])
        _require_distinct_options(keys, kind)
        inputs = {key: fields[key] for key in rule.inputs if key in fields}
        self._note_read(kind, inputs.values())
        shown = _shown(keys, rule)
        if earlier and rule.result.words and "results" not in keys:
            results = [*dict.fromkeys(earlier.definition.results.values())]
        else:
            results = [*read_results(keys, rule, self._words)]
        words = by_word(keys, rule, results)
        _require_known_rollers(keys, results, getattr(kind, "_reads", ()))
        names = [rule.result_name, *(rule.names[key].name.lower() for key in shown)]
        labels = self._labels(rule, earlier)
        usual = RESULT if results else TOTAL
        labels |= {} if results else {"total": self._words.label("total", TOTAL)}
        titles = [self._words.label(names[0], usual), *(labels.get(key, key) for key in shown)]
        kind.outcome_labels = dict(zip(names, titles, strict=True))
        kind.definition = Definition(
            rule.texts,
            tuple(shown),
            outcome_class(names, words),
            words,
            {key: text for key, text in labels.items() if not (key in shown and rule.is_test(key))},
            inputs,
            read_examples(keys, kind, names, words),
        )
        kind.examples = command_lines(kind)

    def _labels(self, rule: OpenRule, earlier: type[SingleCheck] | None) -> dict[str, Text]:
        usual = {"total": TOTAL, "result": RESULT}
        labels = {
            let.key: self._words.label(let.name, usual.get(let.key, ""))
            for let in rule.lets
            if not let.name.startswith("_")
        }
        if earlier and "result" not in earlier.definition.rule.given:
            labels.pop("result", None)  # Its word is the rule's, not the players'.
        return labels


def _is_first(kind: type[FileCheck]) -> TypeGuard[type[SingleCheck]]:
    return issubclass(kind, SingleCheck) and kind is kind._alone


def _from_sheet(given: Input) -> Input:
    return given._replace(about=given.about._replace(from_sheet=True))


def _require_new(keys: Keys, inputs: Sequence[Input], taken: Collection[str]) -> None:
    for each in inputs:
        if each.name in taken:
            raise keys.fault(_("This name is taken. Choose another."), "inputs", each.name)


def _require_distinct_options(keys: Keys, kind: type) -> None:
    for name, field in declared(kind).items():
        if field.default is True and f"no_{name}" in declared(kind):
            raise keys.fault(_("This name is taken. Choose another."), "inputs", f"no_{name}")


def _require_known_rollers(keys: Keys, results: Sequence[Result], rollers: Collection[str]) -> None:
    for result in results if rollers else ():
        for name in re.findall(ROLLER_NAME, " ".join(spellings(result.label))):
            if name.lower() not in rollers:
                with keys.at("results", result.value):
                    raise unknown(
                        _("No check has a roller {name}.", name=quoted(name)), name, rollers
                    )


def _require_known_inputs(keys: Keys, rule: OpenRule, known: Sequence[str]) -> None:
    for key, term in rule.inputs.items():
        if key not in known:
            message = _(
                "{name} is no input of this check, and no let gives it.", name=quoted(term.name)
            )
            advice = (
                _USUAL_SLIPS.get(key)
                or suggestion(key, [*known, *rule.names], or_all="." in key)
                or _("Declare it under [{heading}].", heading=".".join([*keys.path, "inputs"]))
            )
            with keys.at("rule"):
                raise Invalid(term.place.marked(message, advice))
    for key in rule.given.intersection(known):
        raise keys.fault(_("A let in the rule has this name too."), "inputs", key)


def _shown(keys: Keys, rule: OpenRule) -> list[str]:
    def each_key() -> Iterator[str]:
        for name in map(string, keys.list("show", MOST_SHOWN)):
            if key_of(name) not in rule.names:
                message = _("No let at the top of the rule gives {name}.", name=quoted(name))
                raise unknown(message, name, rule.names)
            if key_of(name) in (rule.result_name, "result", *_OUTCOME_MEMBERS) or name[0] == "_":
                raise Invalid(_("An outcome cannot show {name}. Rename it.", name=quoted(name)))
            yield key_of(name)

    with keys.at("show"):
        return list(dict.fromkeys(each_key()))
