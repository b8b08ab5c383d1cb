"""The one filter between the log and a member: answers, pages, stream and export all pass it.

A view starts as the bare fact that something happened, and gains only what is allowed here.
"""

import logging
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, cast

from pydantic_core import to_json

from rollwerk.core.check import Check
from rollwerk.core.hands.trace import ROLLED, TYPED
from rollwerk.core.narrator import narrator
from rollwerk.games import catalogue
from rollwerk.games.characters import sheet_class
from rollwerk.table import views
from rollwerk.table.entries.events import (
    Answered,
    Asked,
    Boosted,
    Corrected,
    Revealed,
    Rolled,
    RulesSet,
    Verdict,
    Withdrawn,
)
from rollwerk.table.entries.results import Fields, Result
from rollwerk.table.entries.threads import ThreadEntry
from rollwerk.table.house_rules import departures, described, sentence
from rollwerk.table.members.room import FOUNDER, NOBODY, Member, Room, Seat
from rollwerk.table.permissions import Access, access, actions, has_part, sees_dice
from rollwerk.table.requests.titles import request_title
from rollwerk.table.viewing.summaries import summary
from rollwerk.text import Card, Catalog, Die, Line, Text, joined, render

_ = Catalog("table")

_log = logging.getLogger(__name__)


class _Audience(NamedTuple):
    """All that a view depends on about its reader, apart from their actions."""

    access: Access
    member: Member
    """Nobody, unless they have a part in a request."""


def view(thread_entry: ThreadEntry, seat: Seat, lang: str) -> views.EntryView:
    """Readers who see the same share the work, and all of the view but its top level."""
    member, room, drawn = seat.member, seat.room, thread_entry.thread.views
    key = thread_entry.seq, (audience := _audience(member, thread_entry)), lang, room.version
    if key not in drawn:
        drawn[key] = _guarded(thread_entry, _Viewer(thread_entry, audience, room, lang).view)
    shown: views.EntryView = drawn[key].copy()

    def with_actions() -> views.EntryView:
        shown["actions"] = actions(member, thread_entry, lang)
        return shown

    if "author" in shown:
        return _guarded(thread_entry, with_actions)
    return shown


def lasting_view(thread_entry: ThreadEntry, seat: Seat, lang: str, brief: bool) -> views.EntryView:
    """With no actions. A `brief` one has only the title and headline of a card."""
    viewer = _Viewer(thread_entry, _audience(seat.member, thread_entry), seat.room, lang, brief)
    return _guarded(thread_entry, viewer.view)


def _audience(member: Member, thread_entry: ThreadEntry) -> _Audience:
    is_asked = thread_entry.thread.request and has_part(member, thread_entry.thread)
    return _Audience(access(member, thread_entry), member if is_asked else NOBODY)


def _guarded(thread_entry: ThreadEntry, draw: Callable[[], views.EntryView]) -> views.EntryView:
    try:
        return draw()
    except Exception:
        # One entry must never make the rest of the log unreadable.
        _log.exception("Entry %d cannot be shown", thread_entry.seq)
        return _blank(thread_entry, "damaged")


def _blank(thread_entry: ThreadEntry, why: Literal["secret", "damaged"]) -> views.BlankView:
    return {
        "seq": thread_entry.seq,
        "type": why,
        "time": thread_entry.entry.time,
        "actions": [],
    }


def encoded(thread_entry: ThreadEntry, seat: Seat, lang: str) -> bytes:
    """`view` as JSON. All who have no part in a thread see the same, so they share the work."""
    known, key = thread_entry.thread.encoded, _encoding_key(thread_entry, seat, lang)
    if key not in known:
        known[key] = to_json(view(thread_entry, seat, lang))
    return known[key]


def is_encoded(thread_entry: ThreadEntry, seat: Seat, lang: str) -> bool:
    return _encoding_key(thread_entry, seat, lang) in thread_entry.thread.encoded


def _encoding_key(thread_entry: ThreadEntry, seat: Seat, lang: str) -> Hashable:
    reader = seat.member.id if has_part(seat.member, thread_entry.thread) else 0
    return thread_entry.seq, reader, lang, seat.room.version


def changed_by(thread_entry: ThreadEntry, seat: Seat, lang: str) -> Iterator[bytes]:
    """The earlier entries that read differently to this member since that one."""
    entry, thread = thread_entry
    if entry is thread.root:
        return
    then = thread.before(entry)
    for earlier in then.entries:
        reveals = any(isinstance(each.event, Revealed) for each in (entry, earlier))
        if reveals or earlier is then.root or earlier is then.head:
            now = view(ThreadEntry(earlier, thread), seat, lang)
            if now != view(ThreadEntry(earlier, then), seat, lang):
                yield to_json(now)


def preview(check: Check[Any] | None, lang: str, links: Sequence[int | None] = ()) -> views.Preview:
    if check is None:
        return {"check": None, "title": "", "rollers": []}
    title, rollers = narrator(check).title(), [render(name, lang) for name in check.rollers()]
    shown = views.Preview(check=check.to_dict(), title=render(title, lang), rollers=rollers)
    return {**shown, "sheets": list(links)} if links else shown


class _Viewer:
    """One entry, for one audience."""

    def __init__(
        self,
        thread_entry: ThreadEntry,
        audience: _Audience,
        room: Room,
        lang: str,
        brief: bool = False,
    ) -> None:
        self._thread_entry = thread_entry
        self._entry, self._thread = thread_entry
        self._access, self._me = audience
        self._room = room
        self._lang = lang
        self._brief = brief
        self._sees_all = self._access is Access.ALL
        self._sees_checks = self._sees_all or not self._thread.secret

    def view(self) -> views.EntryView:
        if self._access is Access.NOTHING:
            return _blank(self._thread_entry, "secret")
        match event := self._entry.event:
            case Rolled() | Corrected() | Boosted():
                return self._verdict(event)
            case Asked():
                return self._request(event)
            case Answered() if self._thread.request:
                return self._answer(event)
            case Withdrawn():
                root, title = self._thread.root.seq, self._request_title()
                return {"type": "withdrawal", **self._heading(), "request": root, "title": title}
            case Revealed():
                return self._reveal()
            case RulesSet():
                return self._rules(event)
        # That includes a part, which says nothing without its request.
        return _blank(self._thread_entry, "damaged")

    def _heading(self) -> views.Heading:
        entry, thread = self._thread_entry
        heading: views.Heading = {
            "seq": entry.seq,
            "time": entry.time,
            "thread": thread.root.seq,
            "author": self._member(entry.author),
            "label": thread.label(entry),
            "visibility": entry.visibility,
            "revealed": thread.revealed,
            "actions": [],
        }
        if thread.game_revision:
            heading["game_revision"] = thread.game_revision
        return heading

    def _member(self, member_id: int) -> views.MemberView:
        return self._room.members[member_id].view(self._lang)

    def _verdict(self, event: Verdict) -> views.VerdictView:
        thread = self._thread
        result = self._result(event.roll) if self._sees_all else self._concealed(event.roll)
        shown = cast(views.VerdictView, {"type": event.type, **self._heading(), **result})
        if isinstance(event, Rolled) and self._entry.root:
            shown["request"] = self._entry.root
        if len(thread.parts) == 1:
            shown["member"] = self._member(thread.owner(0))
        if self._sees_checks and (character := _character(event.roll.check)):
            shown["character"] = character
        if not self._sees_all:
            return shown
        if not isinstance(event, Rolled):
            shown["replaces"] = event.replaces
            shown["boosts"] = [{"roller": b.roller, **self._result(b.roll)} for b in event.boosts]
        if isinstance(event, Boosted):
            shown["boost"] = shown["boosts"][-1]
        if successor := thread.successor(self._entry):
            shown["replaced_by"] = successor.seq
        elif not self._brief and (fields := _total_as_fields(event.roll)):
            shown["as_fields"] = fields
        return shown

    def _reveal(self) -> views.VerdictView:
        head = self._thread.before(self._entry).head
        result = self._result(head.event.roll) if head else {"title": self._request_title()}
        shown = cast(views.VerdictView, {"type": "reveal", **self._heading(), **result})
        if head and (successor := self._thread.successor(head)):
            shown["replaced_by"] = successor.seq
        return shown

    def _rules(self, event: RulesSet) -> views.RulesView:
        if event.game_revision:
            return self._new_game(event)
        rules = described(event.game)
        return {
            "type": "rules",
            **self._heading(),
            "title": render(_("House rules changed"), self._lang),
            "house_rules": departures(event.game, event.after),
            "changes": [
                sentence(rules[name], setting, self._lang) if name in rules else name
                for name, setting in event.after.items()
                if setting != event.before.get(name)
            ],
        }

    def _new_game(self, event: RulesSet) -> views.RulesView:
        game = _("{game}, revision {n}", game=event.games.played.name, n=event.game_revision)
        return {
            "type": "rules",
            **self._heading(),
            "title": render(_("Game changed"), self._lang),
            "house_rules": {},
            "changes": [render(game, self._lang)],
        }

    def _skill(self, name: str | None) -> str | None:
        """In the reader's language, where the game has it in several."""
        games = self._thread.games
        sheet = name and games.file and games.played.sheet
        return (
            render(sheet_class(games.played).skill_label(name), self._lang)
            if name and sheet
            else name
        )

    def _request(self, event: Asked) -> views.RequestView:
        parts = [self._part(roller) for roller in range(len(event.parts))]
        skill = self._skill(event.skill)
        knows_skill = self._sees_checks or any(part["skill"] == skill for part in parts)
        known: views.KnownCheck = {"check": event.check} if self._sees_checks else {}
        return {
            "type": "request",
            **self._heading(),
            **known,
            "kind": event.check["kind"],
            "title": self._request_title(),
            "skill": skill if knows_skill else None,
            "secret": event.secret,
            "status": self._thread.status,
            "parts": parts,
        }

    def _part(self, roller: int) -> views.PartView:
        thread, me = self._thread, self._me
        part, thrown = thread.parts[roller], roller in thread.first_answers
        shown: views.PartView = {
            "roller": roller,
            "member": self._member(part.member),
            "character": self._character_of(roller),
            "skill": self._skill(part.skill) if self._knows_who(roller) else None,
            "status": "rolled" if thrown or thread.status == "done" else "waiting",
        }
        if thrown and roller in thread.waiting:
            shown["status"] = "tiebreak"
        if self._sees_checks:
            shown["side"] = part.side
        if me.gm or me.id == part.member:
            shown["sheet"] = part.sheet
        return shown

    def _knows_who(self, roller: int) -> bool:
        """In a secret request, who acts for the game master and how is part of the secret."""
        part = self._thread.parts[roller]
        return self._sees_checks or not (part.member == FOUNDER if part.gm is None else part.gm)

    def _character_of(self, roller: int) -> str | None:
        thread = self._thread
        if not self._knows_who(roller):
            return None
        answer = thread.first_answers.get(roller)
        known = answer and (self._sees_checks or has_part(self._me, thread))
        return (answer and known and _character(answer.side)) or thread.parts[roller].character

    def _answer(self, event: Answered) -> views.AnswerView:
        thread, roller = self._thread, event.roller
        me = self._me
        if not (self._sees_all or (self._knows_who(roller) and sees_dice(me, thread, roller))):
            result = self._concealed(event.roll)
            result["title"] = self._request_title()
        elif event.roll:
            result = self._side_alone(event.roll)
        else:
            result = self._bare_dice(event)
        return {
            "type": "part",
            **self._heading(),
            "request": thread.root.seq,
            "roller": roller,
            "member": self._member(thread.owner(roller)),
            "character": self._character_of(roller),
            "tiebreak": event.tiebreak,
            **result,
        }

    def _request_title(self, with_fields: bool = True) -> str:
        request = self._thread.request
        title = request_title(request, with_fields and self._sees_checks) if request else ""
        return render(title, self._lang)

    def _result(self, result: Result, card: Card | None = None) -> views.ResultView:
        if self._brief and not card:
            (check, card), origins = summary(result, self._lang), result.origins
        else:
            check, card, origins = result.current_check, card or result.card, result.roll.origins
        drawn = self._card(card)
        shown: views.ResultView = {
            "concealed": False,
            "title": drawn["title"],
            "check": check,
            "dice": result.dice,
            "typed": result.typed,
            "origins": origins,
            "outcome": result.outcome,
            "card": drawn,
        }
        if not self._brief and result.roll.stocks:
            shown["set_aside"] = result.roll.set_aside
        return shown

    def _side_alone(self, result: Result) -> views.ResultView:
        """Under the name of the whole check, and without what only its victor gets."""
        if not result.replays:
            return self._result(result)
        roll = result.roll
        card = narrator(roll.check).part_card(roll.trace)
        title = joined((self._request_title(with_fields=False), card.title), ": ")
        sides = catalogue.game_of(roll.check).sides_of(type(roll.check))
        withheld = sides.victors_fields if sides else ()
        outcome = {name: value for name, value in result.outcome.items() if name not in withheld}
        return {**self._result(result, card._replace(title=title)), "outcome": outcome}

    def _concealed(self, result: Result | None) -> views.ResultView:
        if result is None or not self._sees_checks:
            return {"concealed": True, "title": self._request_title()}
        title = render(result.card.title, self._lang)
        return {"concealed": True, "title": title, "check": result.current_check}

    def _bare_dice(self, event: Answered) -> views.ResultView:
        dice = [
            Die(face, sides, fate=(lowest, sides) == (-1, 3), typed=event.typed)
            for face, lowest, sides in event.dice
        ]
        title: Text = _("Tiebreak") if event.tiebreak else self._request_title()
        card = self._card(Card(title, "", lines=[Line(_("Dice"), dice=dice)]))
        return {
            "concealed": False,
            "title": card["title"],
            "dice": [[die.face for die in dice]],
            "typed": [event.typed],
            "origins": [(TYPED if event.typed else ROLLED) * len(dice)],
            "card": card,
        }

    def _card(self, card: Card) -> views.CardView:
        return cast(views.CardView, card.to_dict(self._lang))


def _character(side: Fields | None) -> str | None:
    name = side and side.get("name")
    return name if name and isinstance(name, str) else None


def _total_as_fields(result: Result) -> Fields | None:
    """The field of another check that this result can fill in, if it is a bare total."""
    if not result.replays:
        return None
    check = result.roll.check
    game = catalogue.game_of(check)
    field = game.sides.total_sets if game.sides and game.is_side(type(check)) else ""
    is_bare = field and narrator(check).goal(result.roll.outcome) is None
    return {field: result.roll.total} if is_bare else None
