import csv
import io
import json
import re

import pytest
from table.people import ALDRIC, D20, MARA, SKILL, STUB_FIELDS, offered, open_table

PICKED = {"difficulty": 18, "dice_modifier": 1}
CRITICAL = [[10, 9, 4, 2, 9]]


def test_a_roll_reads_the_same_everywhere(people, next_faces):
    _gm, ann, bob = people
    next_faces += CRITICAL[0]
    entry = ann.roll(label="The lock")
    assert (entry["seq"], entry["dice"], entry["typed"]) == (1, CRITICAL, [False])
    assert entry["outcome"] == {"grade": "critical", "total": 22, "may_retry": False}
    assert offered(entry) == ["repeat", "correct"]
    assert ann.entries() == [entry]
    assert bob.entries() == [entry | {"actions": []}]


@pytest.mark.parametrize(
    ("query", "header", "word"),
    [
        ("", "de-AT,en;q=0.5", "Erfolg"),
        ("", "fr, en;q=0.3, de;q=0.8", "Erfolg"),
        ("", "de;q=0, fr", "Success"),
        ("", "de;q=nonsense", "Success"),
        ("?lang=en", "de", "Success"),
    ],
)
def test_each_viewer_reads_their_own_language(people, query, header, word):
    _gm, ann, bob = people
    ann.roll(dice=[[9, 8, 1, 1]])
    bob.headers["Accept-Language"] = header
    assert bob.get(f"/entries/1{query}")["card"]["headline"] == f"{word}: 20"


def test_typed_dice_are_asked_for_until_they_are_complete(people):
    ann = people[1]
    owed = ann.refused("/rolls", check=SKILL, dice=[])[1]
    assert owed["next"] == {"roller": 0, "count": 4, "lowest": 1, "highest": 10}
    owed = ann.refused("/rolls", check=SKILL, dice=[[10, 9, 4, 2]])[1]
    assert (owed["code"], owed["needed"]) == ("dice_needed", 1)
    entry = ann.roll(dice=CRITICAL)
    assert (entry["seq"], entry["typed"]) == (1, [True])


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        ({"check": SKILL, "seed": 1}, "invalid", "takes no seed"),
        ({"check": SKILL, "visibility": "hiden"}, "invalid", 'Did you mean "hidden"'),
        ({"check": SKILL, "label": 5}, "invalid", "label must be text"),
        ({"check": SKILL, "label": "x" * 501}, "limit", "500"),
        ({"check": SKILL, "dice": [1, 2]}, "invalid", "must be a list"),
        ({"check": SKILL, "dice": [[True, 1, 1, 1]]}, "invalid", "whole number"),
        ({"check": SKILL, "line": "1d6"}, "invalid", "either"),
        ({}, "invalid", "either"),
        ({"line": "Polytronik-Probe (16)"}, "invalid", "no character sheet"),
        ({"line": "2d6+"}, "invalid", "2d6+"),
        ({"line": "1d6", "actors": [{"shet": 1}]}, "invalid", 'actors.0: There is no field "shet"'),
        (
            {
                "check": {
                    "kind": "darkspace.group",
                    "difficulty": 9,
                    "members": [{"attribute": 999}] * 11,
                }
            },
            "limit",
            "10000 dice",
        ),
    ],
)
def test_a_bad_roll_is_refused_and_leaves_no_entry(people, body, code, words):
    status, error = people[1].refused("/rolls", **body)
    assert (status, error["code"]) == (422, code)
    assert words in error["message"]
    assert people[1].entries() == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({"line": "2W6+1"}, {"kind": "dice"}),
        ({"line": "d20"}, {"kind": "dice"}),
        ({"line": "4W+3-1W"}, {"kind": "darkspace.open", "skill": 3, "dice_modifier": -1}),
        ({"line": "4W", "fields": {"dice_modifier": 2}}, {"dice_modifier": 2}),
        ({"line": "Polytronik+1W"}, {"kind": "darkspace.open", "skill": 3, "dice_modifier": 1}),
        ({"line": "Polytronik-Probe (16)"}, {"kind": "darkspace.skill", "difficulty": 16}),
        ({"line": "Logik-Probe (16, langfristig)", "fields": {"time_level": 4}}, {"time_level": 4}),
        ({"line": "Logik/Logik-Probe", "against": {"text": "5W"}}, {"kind": "darkspace.opposed"}),
        ({"line": "Logik-Probe (9)", "actors": [{}, {"text": "2W"}]}, {"kind": "darkspace.group"}),
    ],
)
def test_the_quick_line(people, body, expected):
    ann = people[1]
    ann.post("/sheets", text=MARA)
    check = ann.post("/preview", **body)["check"]
    assert check.items() >= expected.items()
    assert ann.post("/rolls", **body)["check"] == check


def test_the_quick_line_never_guesses_a_sheet(heroes):
    gm = heroes[0]
    gm.post("/sheets", text=ALDRIC)
    second = gm.post("/sheets", text=ALDRIC.replace("65", "80"))["id"]
    assert gm.refused("/preview", line="Stealth")[1]["code"] == "ambiguous"
    assert gm.post("/preview", line="Stealth", sheet=second)["check"]["mastery"] == 80
    assert gm.post("/preview", line="1d6", sheet=second)["check"]["kind"] == "dice"


def test_a_line_that_leaves_something_open_is_refused_with_its_draft(people):
    ann = people[1]
    ann.post("/sheets", text=MARA)
    status, error = ann.refused("/rolls", line="Polytronik-Probe (16, langfristig)")
    assert (status, error["code"]) == (422, "invalid")
    whole = ann.post(
        "/preview", line="Polytronik-Probe (16, langfristig)", fields={"time_level": 4}
    )
    assert ann.post("/preview", check=error["draft"] | {"time_level": 4}) == whole
    assert "draft" not in ann.refused("/rolls", line="Polytronic-Probe (16)")[1]


def test_null_is_a_field_left_out(people):
    assert people[1].roll(visibility=None, label=None, dice=None)["visibility"] == "public"


def test_a_hidden_roll_is_for_its_author_and_the_game_master(people):
    gm, ann, bob = people
    entry = ann.roll(dice=CRITICAL, visibility="hidden", label="Pickpocket")
    assert entry["outcome"] == gm.entries()[0]["outcome"]
    assert bob.entries()[0].keys() == STUB_FIELDS
    assert bob.refused("/entries/1/reveal")[0] == 403
    revealed = ann.post("/entries/1/reveal")
    assert (revealed["type"], revealed["dice"]) == ("reveal", CRITICAL)
    assert [each["outcome"]["total"] for each in bob.entries()] == [22, 22]
    assert ann.refused("/entries/1/reveal")[0] == 409


def test_only_a_game_master_types_the_dice_of_a_blind_roll(people):
    gm, ann, _bob = people
    for dice in (CRITICAL, []):
        assert ann.refused("/rolls", check=SKILL, dice=dice, visibility="blind")[0] == 403
    assert gm.roll(dice=CRITICAL, visibility="blind")["seq"] == 1


def test_a_blind_rolls_author_keeps_only_label_and_check(people, next_faces):
    gm, ann, bob = people
    next_faces += [9, 9, 4, 2, 1, 1, 1, 1]  # The repeat's dice are thrown, but not kept.
    entry = ann.roll(visibility="blind", label="Listen", key="once")
    assert (entry["label"], entry["check"]["difficulty"]) == ("Listen", 14)
    assert not entry.keys() & {"dice", "typed", "outcome", "card"}
    assert offered(entry) == ["repeat"]
    assert ann.roll(visibility="blind", label="Listen", key="once") == entry
    assert ann.refused("/entries/1/reveal")[0] == 403
    assert ann.refused("/entries/1/corrections", check=SKILL)[0] == 403
    assert bob.entries()[0].keys() == STUB_FIELDS
    gm.post("/entries/1/reveal")
    assert ann.get("/entries/1")["dice"] == [[9, 9, 4, 2]]


def test_a_repeated_key_rolls_nothing(people):
    _gm, ann, bob = people
    sheet = ann.post("/sheets", text=MARA)["id"]
    first = ann.post("/rolls", line="Logik", key="a")
    assert ann.post("/rolls", line="Logik", key="a") == first
    ann.ok("DELETE", f"/sheets/{sheet}")
    assert ann.post("/rolls", line="Logik", key="a") == first
    assert [ann.roll(key="b")["seq"], bob.roll(key="a")["seq"]] == [2, 3]


def test_a_key_belongs_to_one_table(client):
    first, second = (open_table(client)[1] for _table in range(2))
    first.roll(key="a")
    assert second.roll(D20, key="a")["check"]["kind"] == "dice"


@pytest.mark.parametrize(
    ("query", "seqs", "more"),
    [
        ("", [1, 2, 3, 4, 5], False),
        ("after=1&limit=2", [2, 3], True),
        ("after=3&limit=2", [4, 5], False),
        ("after=9", [], False),
        ("newest=true&limit=2", [4, 5], True),
        ("before=4&limit=2", [2, 3], True),
        ("before=3&limit=2", [1, 2], False),
        ("before=99&limit=2", [4, 5], True),
        ("before=2", [1], False),
        ("before=1", [], False),
        ("before=0", [], False),
    ],
)
def test_pages(people, query, seqs, more):
    for _roll in range(5):
        people[1].roll(D20)
    page = people[2].get(f"/entries?{query}")
    assert ([entry["seq"] for entry in page["entries"]], page["more"]) == (seqs, more)


@pytest.mark.parametrize("query", ["after=x", "after=-1", f"after={10**30}", "after=1&before=2"])
def test_bad_pages(people, query):
    assert people[1].refused(f"/entries?{query}", "GET")[1]["code"] == "invalid"


def test_a_page_of_huge_rolls_is_short_and_none_is_skipped(people):
    ann = people[1]
    for _roll in range(15):
        ann.roll({"kind": "dice", "expression": "10000d6"})
    assert ann.get("/entries")["more"]
    assert [entry["seq"] for entry in ann.entries()] == list(range(1, 16))


def test_exports_hold_who_when_why_and_every_die(people):
    gm, ann, bob = people
    entry = ann.roll({"kind": "dice", "expression": "50d1"}, label="Many")
    gm.roll(dice=CRITICAL, visibility="hidden", label="Ambush")
    rows = list(csv.DictReader(io.StringIO(bob.export("csv"))))
    assert [rows[0][name] for name in ("author", "time", "label")] == ["Ann", entry["time"], "Many"]
    assert rows[0]["dice"] == " ".join("1" * 50)
    assert {name for name, cell in rows[1].items() if cell} == {"seq", "time", "type"}
    assert f"- Dice: {rows[0]['dice']}\n" in bob.export("markdown")
    assert "Ambush" not in bob.export("markdown")
    assert "- Typed-in dice: 10 9 4 2 9\n" in gm.export("markdown")
    exported = json.loads(bob.export("json"))["entries"]
    assert [each | {"actions": []} for each in exported] == bob.entries()


def test_an_empty_log_exports(people):
    assert json.loads(people[0].export("json"))["entries"] == []
    assert people[0].refused("/export?format=pdf", "GET")[0] == 422


def test_no_formula_starts_inside_a_label_however_a_spreadsheet_splits_it(people):
    labels = {"a\r=1": "a\n'=1", "a;=1\t@b": "a;'=1\t'@b", 'a;"+1"': 'a;\'"+1"', "a; -2": "a; -2"}
    for label in labels:
        people[1].roll(label=label)
    rows = csv.DictReader(io.StringIO(people[1].export("csv"), newline=""))
    assert [row["label"] for row in rows] == list(labels.values())


def test_names_and_labels_stay_text_in_exports(client):
    _gm, player = open_table(client, players=["=cmd|' /C calc'!A0"])
    label = '@SUM(1)\r\n# <b>"x"</b> [a](b)\x1b'
    assert player.roll(label=label)["label"] == label
    [row] = csv.DictReader(io.StringIO(player.export("csv"), newline=""))
    assert (row["author"], row["label"]) == ("'=cmd|' /C calc'!A0", "'" + label)
    assert r'- Why: @SUM(1)\\r\\n\# \<b\>"x"\</b\> \[a\](b)\\x1b' in player.export("markdown")


@pytest.mark.parametrize(
    ("line", "picked", "expected"),
    [
        ("4W+3 (14)", None, {"kind": "darkspace.skill", "attribute": 4, "difficulty": 14}),
        ("4W+3 gegen 14", None, {"kind": "darkspace.skill", "difficulty": 14}),
        ("4W10+3", None, {"kind": "darkspace.open", "attribute": 4, "skill": 3}),
        ("4W+3/5W", None, {"kind": "darkspace.opposed"}),
        ("2d10+3", None, {"kind": "dice"}),
        ("2W10-1", None, {"kind": "dice"}),
        ("polytronik 16", None, {"skill_name": "Polytronik", "difficulty": 16}),
        ("4W+3", PICKED, {"kind": "darkspace.skill", "difficulty": 18, "dice_modifier": 1}),
        ("4W+3", {"dice_modifier": 1, "difficulty": None}, {"kind": "darkspace.open"}),
        ("Polytronik+1W", PICKED, {"difficulty": 18, "dice_modifier": 2}),
        ("Polytronik-Probe", PICKED, {"difficulty": 18, "dice_modifier": 1}),
        ("Polytronik 16", PICKED, {"difficulty": 16, "dice_modifier": 1}),
        ("Polytronik (offen)", PICKED, {"kind": "darkspace.open", "dice_modifier": 1}),
        ("Polytronik (Schwelle 14/16)", PICKED, {"thresholds": [14, 16], "dice_modifier": 1}),
        ("2d6", PICKED, {"kind": "dice", "expression": "2d6"}),
    ],
)
def test_the_quick_line_with_what_is_picked_beside_it(people, line, picked, expected):
    ann = people[1]
    ann.post("/sheets", text=MARA)
    assert ann.post("/rolls", line=line, picked=picked)["check"].items() >= expected.items()


def test_a_short_form_needs_no_sheet_and_a_skill_may_have_any_name(heroes):
    ann = heroes[1]
    assert ann.post("/preview", line="65/50")["check"]["kind"] == "sohl.opposed"
    assert ann.post("/preview", line="65", picked={"modifier": -10})["check"]["modifier"] == -10
    names = ["Zone 3", "Language (Old)", "<img src=y>", "3 Rings", "X"]
    ann.post("/sheets", text=ALDRIC + "".join(f'"{name}" = 33\n' for name in names))
    for name in names:
        assert ann.post("/preview", line=name)["check"]["skill_name"] == name


def test_a_contest_without_an_opponent_is_handed_to_the_form(heroes):
    ann = heroes[1]
    ann.post("/sheets", text=ALDRIC)
    error = ann.refused("/rolls", line="Stealth/Awareness", picked={"modifier": 5})[1]
    assert error["missing"] == ["against"]
    assert error["draft"]["initiator"].items() >= {"mastery": 65, "modifier": 5}.items()
    assert error["draft"]["respondent"]["skill_name"] == "Awareness"


@pytest.mark.parametrize("game", ["darkspace", "sohl", "dice"])
@pytest.mark.parametrize(
    "line", ["4W 3", "4W+3 (", "4W+3 (14, bald)", "Logik/Kraft", "4W+", "4#3d8", "10000d6+1d6", "?"]
)
def test_no_refusal_of_a_line_names_a_command_or_changes_its_meaning(client, game, line):
    ann = open_table(client, game)[1]
    message = ann.refused("/rolls", line=line)[1]["message"]
    assert not re.search(r"rollwerk [a-z]|--[a-z]|\.toml|4W3", message), message


def test_a_key_that_is_used_for_something_else_is_refused(people):
    ann = people[1]
    first = ann.roll(key="a")
    for path, body in [("/rolls", {"check": D20}), ("/entries/1/corrections", {"check": SKILL})]:
        response = ann.send("POST", path, body, key="a")
        assert (response.status_code, "something else" in response.text) == (422, True)
    assert ann.roll(dict(reversed(SKILL.items())), key="a", label=None) == first
    assert len(ann.entries()) == 1


@pytest.mark.parametrize(("lang", "heading"), [("de", "seq;time;"), ("en", "seq,time,")])
def test_the_export_for_excel(people, lang, heading):
    ann = people[1]
    ann.roll(label="Tür")
    text = ann.send("GET", f"/export?format=csv&excel=true&lang={lang}").content.decode()
    assert (text.startswith("\ufeff" + heading), text.count("\ufeff")) == (True, 1)
    assert ann.send("GET", f"/export?format=csv&lang={lang}").text.startswith("seq,time,")
    assert ann.refused("/export?excel=true", "GET")[0] == 422


def test_a_form_is_not_told_a_fields_internal_name(client):
    wish = {"name": "Friday", "game": "sohl", "gm_name": " "}
    error = client.post("/api/tables?lang=de", json=wish).json()["error"]
    assert (error["message"], error["field"]) == ("Der Name darf nicht leer sein.", "gm_name")


def test_a_check_that_was_rolled_before_excuses_no_lookalike(people):
    ann = people[1]
    ann.roll(SKILL | {"skill": 1})
    for lookalike in (True, 1.5, "one"):
        assert ann.refused("/rolls", check=SKILL | {"skill": lookalike})[0] == 422
