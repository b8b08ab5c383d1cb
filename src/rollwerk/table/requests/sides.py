"""A roller's side in a request: what the member brings, and what the game master has set."""

from typing import Any, NamedTuple

from rollwerk.core.errors import Invalid, LimitExceeded, quoted
from rollwerk.core.field_values import allowed_numbers
from rollwerk.core.fields import Field, Model, build, declared, give, named
from rollwerk.core.typed_text import name_key
from rollwerk.games import characters
from rollwerk.table.commands import NewPart
from rollwerk.table.entries.events import Asked, Part
from rollwerk.table.entries.results import Fields
from rollwerk.table.limits import LARGEST_MODIFIER, LARGEST_SECRET_MODIFIER
from rollwerk.table.members.room import Member
from rollwerk.table.requests.lineup import Lineup
from rollwerk.table.sheets import KeptSheet, MemberSheets
from rollwerk.table.sheets.namesakes import current_item
from rollwerk.text import Catalog

_ = Catalog("table")


class OwnSide(NamedTuple):
    """Before the fields that the game master has set."""

    fields: Fields
    sheet: KeptSheet | None


def no_sides() -> Invalid:
    return Invalid(_("This throw takes no sheet, skill or side."))


def require_fitting(lineup: Lineup, roller: int, side: Model, skill: str) -> Model:
    """A skill can belong to another of the game's checks."""
    if lineup.game.sides_of(type(side)) is not lineup.game.sides_of(lineup.model(roller)):
        kind = lineup.kind.display_name()
        message = _("{kind} is not rolled with {skill}.", kind=kind, skill=quoted(skill))
        raise Invalid(message).lacking("skill")
    return side


def checked_share(lineup: Lineup, roller: int, share: Fields, secret: bool) -> Fields:
    """What one person gives of a side, as the log stores it.

    In a secret request it must suit any modifier that the other could add. Else a refusal of the
    sum would let a player feel for the game master's.
    """
    model = lineup.model(roller)
    side = build(model, lineup.stand_in(roller, share)).to_dict()
    most = LARGEST_SECRET_MODIFIER if secret else LARGEST_MODIFIER
    for name, field in declared(model).items():
        if field.about.adds_up:
            if abs(side[name]) > most:
                label = field.about.label
                message = _("{field}: the limit is {n} either way.", field=label, n=most)
                raise LimitExceeded(message).in_field(name)
            for extreme in (-2 * most, 2 * most) if secret else ():
                build(model, side | {name: _within_bounds(field, extreme)})
    return {name: value for name, value in side.items() if name in share}


def _within_bounds(field: Field, value: int) -> int:
    """The nearest value that the field takes."""
    numbers = allowed_numbers(field.about)
    return min(max(value, numbers[0]), numbers[-1])


async def own_side(
    request: Asked, command: NewPart, owner: Member, sheets: MemberSheets
) -> OwnSide:
    lineup, roller = Lineup.of(request), command.roller
    part, model = request.parts[roller], lineup.model(roller)
    given = named(model, command.side or {})
    lacks = lineup.is_unrated(roller, part.side | given)
    if lacks and command.side is not None and not lineup.lacking(roller, part.side | given):
        # Its defaults will do for somebody who has no sheet.
        lacks = bool(await sheets.names(owner=part.member))
    kept, side = None, dict[str, Any]()
    if await _is_from_sheet(part, command, lacks, sheets):
        if not (command.skill or part.skill):
            message = _("Choose a skill for {who}.", who=owner.called)
            raise Invalid(message).lacking("skill")
        kept = await sheets.chosen(await _sheet_id(part, command, sheets), owner.id)
        characters.require_game(kept.sheet, lineup.game)
        name, modifiers = kept.sheet.skill_and_modifiers(command.skill or "")
        skill = name or part.skill or ""
        side = require_fitting(lineup, roller, kept.sheet.side(skill + modifiers), skill).to_dict()
    for name, value in given.items():
        give(model, side, name, declared(model)[name].checked(value))
    names = {"name": "" if owner.gm else owner.name, "skill_name": command.skill or part.skill}
    for name, value in names.items():
        if value and name in declared(model) and not side.get(name):
            side[name] = value[: declared(model)[name].about.longest]
    _add_own_skill(request, lineup, part, side, kept)
    checked_share(lineup, roller, side, request.secret)
    return OwnSide(side, kept)


async def _sheet_id(part: Part, command: NewPart, sheets: MemberSheets) -> int | None:
    """The one that was asked for may have been uploaded anew since."""
    if part.sheet is None or command.sheet not in (None, part.sheet):
        return command.sheet
    items = [i for i in await sheets.names() if i.id == part.sheet or i.owner == part.member]
    return current_item(part.sheet, part.character or "", items).id


async def _is_from_sheet(part: Part, command: NewPart, lacks: bool, sheets: MemberSheets) -> bool:
    if command.sheet or lacks or (part.sheet and part.skill and not command.side):
        return True
    # Without a sheet, a skill beside a whole side only names it.
    return bool(command.skill and await sheets.names(owner=part.member))


def _add_own_skill(
    request: Asked, lineup: Lineup, part: Part, side: Fields, kept: KeptSheet | None
) -> None:
    """Somebody who rolls another skill than the check's own still has a level in that."""
    field, rolled = lineup.own_skill, (side | part.side).get("skill_name", "")
    if (
        field is None
        or field.name in part.side
        or name_key(rolled) == name_key(request.skill or "")
    ):
        return
    if kept and request.skill:
        give(lineup.model(0), side, field.name, kept.sheet.level_in(request.skill))
    elif field.name not in side:
        message = _("This is another skill than the check's own. Give the level in that one too.")
        raise Invalid(message).lacking(field.name)


def full_side(request: Asked, roller: int, own: Fields) -> Fields:
    """The game master's modifiers add to the member's, and other fields replace theirs.

    A secret sum stops at the game's bounds, since refusing it would give the secret away.
    """
    model, side = Lineup.of(request).model(roller), dict(own)
    for name, value in request.parts[roller].side.items():
        field = declared(model)[name]
        if field.about.adds_up:
            give(model, side, name, value)
            if request.secret:
                side[name] = _within_bounds(field, side[name])
        else:
            side[name] = value
    return build(model, side).to_dict()
