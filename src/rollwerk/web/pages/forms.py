"""Describes games, so that the browser can make forms and needs to know no rule."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from rollwerk.core import outcomes
from rollwerk.core.caches import FILE_CHARACTERS, remembered
from rollwerk.core.check import Check
from rollwerk.core.errors import RollwerkError
from rollwerk.core.fields import Field, declared, plain_value, trainable
from rollwerk.core.game import Game
from rollwerk.core.named_numbers import NamedNumbers
from rollwerk.core.standing import Standing
from rollwerk.games import catalogue
from rollwerk.games.sides import example_values, family, ratings, side_inputs
from rollwerk.language import Expression, parse
from rollwerk.text import Catalog, Text, render

_ = Catalog("web")

Description = dict[str, Any]

_TYPES = {int: "number", bool: "flag", str: "text", NamedNumbers: "named"}
_RULE = declared(Expression)["expression"]
_MOST_PICKS = 5
_COMMON_SIDES = (4, 6, 8, 10, 12, 20, 100)


def described_game(game: Game, lang: str) -> Description:
    first: type = game.checks[0]
    return _described(first, lang)


@remembered(lambda check, _lang: len(catalogue.game_of(check).file), FILE_CHARACTERS)
def _described(check: type[Check[Any]], lang: str) -> Description:
    return _Describer(catalogue.game_of(check), lang).whole()


def _notation() -> Description:
    example = parse("4d6kh3")
    return {
        "kind": example.kind,
        "field": _RULE.name,
        "example": example.to_dict(),
        "common_dice": [
            {"sides": sides, "check": parse(f"1d{sides}").to_dict()} for sides in _COMMON_SIDES
        ],
    }


def _role(field: Field, game: Game) -> str:
    """What a side's field is to whoever rolls. A sheet gives all but the additions."""
    if field.about.own_skill:
        return "own_skill"
    if field.kind is Standing:
        return "carried"
    if field.name in ("name", "skill_name"):
        return field.name
    if game.file and not field.about.from_sheet:
        return "setting" if _lasts(field) else "addition"
    if game.file:
        return "rating"
    return "addition" if field.about.adds_up or field.many or field.kind is bool else "rating"


def _lasts(field: Field) -> bool:
    """A difficulty is likely to hold for the next roll too. A bonus is not."""
    is_target = field.default != 0 or bool(field.about.presets)
    return field.kind is int and not field.about.adds_up and is_target


def _alternative(field: Field, fields: Iterable[Field]) -> str | None:
    """The list that can stand in for an optional number, as thresholds do for a difficulty."""
    if field.optional and field.about.names:
        return next((f.name for f in fields if f.many and f.about.names == field.about.names), None)
    return None


def kinds_for(field: Field) -> list[type[Check[Any]]]:
    """The installed checks that the field can hold. The first of them holds no further one."""
    if not field.holds_check:
        return []
    checks = [check for game in catalogue.python_games()[0] for check in game.checks]
    fitting = [check for check in checks if issubclass(check, field.kind)]
    return sorted(fitting, key=lambda check: any(f.holds_check for f in declared(check).values()))


class _Describer:
    def __init__(self, game: Game, lang: str) -> None:
        self._game = game
        self._lang = lang

    def whole(self) -> Description:
        game, plain = self._game, _notation()
        return {
            "id": game.id,
            "name": render(game.name, self._lang),
            "note": render(game.note, self._lang),
            "is_file": bool(game.file),
            "has_sheets": game.sheet is not None,
            "notation": plain if game.checks[0].kind == plain["kind"] else None,
            "line_example": render(self._line_example(), self._lang),
            "picks": self._fields(self._file_picks() if game.file else self._picks()),
            "checks": [self._check(check) for check in game.checks],
        }

    def _line_example(self) -> Text:
        if self._game.sheet:
            return _("2d6+1, a skill, a check …")
        return _("2d6+1, a check …") if self._game.file else _("2d6+1")

    def _side(self, record: type) -> Mapping[str, Field]:
        """The fields that a side, or a check for one person, has as that."""
        sides = self._game.sides_of(record)
        return side_inputs(self._game, sides.record) if sides else {}

    def _picks(self) -> list[Field]:
        """The usual modifiers, and the one number that the game's first check is rolled against."""
        side = declared(self._game.sides.record) if self._game.sides else {}
        modifiers = [f for f in side.values() if f.about.adds_up and not f.about.rare]
        first = self._game.checks[0]
        needed = [field for field in self._shared(first) if field.required]
        is_target = len(needed) == 1 and self._type(needed[0]) == "number" and not needed[0].many
        return modifiers + needed if is_target and self._game.is_side(first) else modifiers

    def _file_picks(self) -> list[Field]:
        """What the first check that skills roll leaves to the moment."""
        rolled = [kind for kind in self._game.checks if self._game.is_side(kind) and ratings(kind)]
        kinds = family(self._game, rolled[0])[:2] if rolled else []
        fields = {name: field for kind in kinds for name, field in declared(kind).items()}
        picks = [
            field
            for field in fields.values()
            if field.kind in (int, bool) and not self._is_rare(field)
            if field.about.adds_up or not field.about.from_sheet
        ]
        return sorted(picks, key=lambda field: field.kind is bool)[:_MOST_PICKS]

    def _example(self, record: type) -> Mapping[str, Any]:
        """The side in the game's first example, which lets an empty form show odds at once."""
        sides = self._game.sides_of(record)
        if sides and self._game.file:
            return example_values(family(self._game, record)[0])
        for example in self._game.checks[0].examples if sides else ():
            with suppress(RollwerkError):
                return sides.parse(example.partition(" ")[0]) if sides else {}
        return {}

    def _family(self, record: type) -> str | None:
        if not self._game.is_side(record):
            return None
        return family(self._game, record)[0].kind if self._game.file else self._game.id

    def _check(self, check: type[Check[Any]]) -> Description:
        places, actors = self._places(check), [f.kind for f in self._game.side_fields(check)]
        return {
            "kind": check.kind,
            "label": render(check.display_name(), self._lang),
            "is_side": self._game.is_side(check),
            "family": places[0]["family"],
            "example": places[0]["example"],
            "start": example_values(check) if self._game.file else {},
            "trainable": any(map(trainable, [check, *actors[:1]])),
            "fields": self._fields(declared(check).values(), self._side(check)),
            "places": places,
            "shared": self._fields(self._shared(check)),
        }

    def _places(self, check: type[Check[Any]]) -> list[Description]:
        places = [
            {"field": each["name"], "family": each["side"]}
            | {key: each[key] for key in ("label", "many", "fields", "example")}
            for each in self._fields(self._game.side_fields(check))
        ]
        own = self._fields(self._side(check).values(), self._side(check))
        about = {"family": self._family(check), "example": self._example(check)}
        return places or [{"field": None, "label": None, "many": True, "fields": own} | about]

    def _shared(self, check: type[Check[Any]]) -> list[Field]:
        fields, own = declared(check).values(), self._side(check)
        return [f for f in fields if f.name not in own and not self._game.is_side(f.kind)]

    def _fields(self, fields: Iterable[Field], side: Collection[str] = ()) -> list[Description]:
        """`side` names those that belong to one."""
        fields = list(fields)
        return [
            self._field(f)
            | {
                "alternative": _alternative(f, fields),
                "role": _role(f, self._game) if f.name in side or f.about.own_skill else None,
            }
            for f in fields
        ]

    def _record(self, record: type) -> list[Description]:
        fields = side_inputs(self._game, record) if self._game.is_side(record) else declared(record)
        return self._fields(fields.values(), self._side(record))

    def _is_rare(self, field: Field) -> bool:
        # Left out by mistake, a member's level in the check's own skill changes the result.
        # Standing modifiers change it unasked, so they stay in view too.
        if field.about.own_skill or field.kind is Standing:
            return False
        is_second_chance = bool(self._game.boost and field.name == self._game.boost.flag)
        return field.about.rare or field.kind is NamedNumbers or is_second_chance

    def _type(self, field: Field) -> str:
        if field.about is _RULE.about:
            return "rule"
        if field.choices:
            return "choice"
        if kinds_for(field) and not self._game.is_side(field.kind):
            return "check"
        return _TYPES.get(field.kind, "record")

    def _field(self, field: Field) -> Description:
        about, lang, shape = field.about, self._lang, self._type(field)
        return {
            "name": field.name,
            "label": render(about.label, lang),
            "type": shape,
            "many": field.many,
            "one_for_each": about.one_for_each,
            "required": field.required,
            "default": None if field.required else plain_value(field.default),
            "least": about.least,
            "most": about.most,
            "step": about.step,
            "presets": [{"label": render(name, lang), "value": n} for name, n in about.presets],
            "choices": [
                {"label": render(outcomes.label(choice), lang), "value": key}
                for key, choice in field.choices.items()
            ],
            "kinds": [check.kind for check in kinds_for(field)],
            "fewest": about.fewest,
            "longest": about.longest,
            "rare": self._is_rare(field),
            "lasts": _lasts(field),
            "adds_up": about.adds_up,
            "set_by_table": about.rulings,
            "side": self._family(field.kind),
            "example": self._example(field.kind),
            "fields": self._record(field.kind) if shape == "record" else [],
        }
