"""The Discord bot against the tests' stand-in on loopback, so without the way to Discord."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace

import httpx2
from harness import Result, median_seconds, report, without_peer

# In place of this folder, whose table.py would hide the folder of that name there.
sys.path.remove(str(Path(__file__).parent))
sys.path.append(str(Path(__file__).parent.parent / "tests"))

from bot.processes import printed, serving, web_of
from bot.standin import TOKEN, StandIn
from bot.tables import Group
from table.people import MARA

CROWD = 50


def timed(work: str, action: Callable[[], object], repeats: int = 50) -> Result:
    return without_peer(work, median_seconds(action, repeats))


def rows(standin: StandIn, web: httpx2.Client) -> Iterator[Result]:
    server = SimpleNamespace(standin=standin, client=web, request=web.request)
    stranger, group = Group(server, None).ann, Group(server, "darkspace")
    ann, wanda = group.ann, group.web_player("Wanda")
    ann("sheet upload", file=MARA.encode())
    yield timed("/roll without a table", lambda: stranger("roll", check="2d6+1"))
    yield timed("/roll of a skill at a table", lambda: ann("roll", check="Polytronik 14"))
    yield timed("Completing a skill", lambda: ann.complete("roll", check="pol"))
    yield timed("/odds with its chart", lambda: stranger("odds", check="4d6kh3"), 5)
    waits = []
    for _roll in range(5):
        time.sleep(0.05)  # The bot has just looked for new entries, which is the worst moment.
        waits.append(timed("", lambda: group.entry(wanda.roll()["seq"]), 1).our_seconds)
    yield without_peer("Longest wait for a web roll in the channel", max(waits))

    users = [group.user(f"Player {n}") for n in range(CROWD)]
    for user in users:
        user("table join")
    calls = [user.begin("roll", check="2d6") for user in users]
    for user, call in zip(users, calls, strict=True):
        user.answer(call)
    yield without_peer(f"Slowest response to {CROWD} rolls at once", max(c.seconds for c in calls))

    calls = [user.begin("roll", check="9999d1000000" + "kh9000" * 8) for user in users[:20]]
    yield timed("A web roll beside 20 huge ones from Discord", wanda.roll, 9)
    for user, call in zip(users, calls, strict=False):
        user.answer(call)
    yield without_peer("Slowest response to those", max(call.seconds for call in calls))


def main() -> bool:
    os.environ["ROLLWERK_RATE_LIMIT"] = "0"
    with (
        StandIn() as standin,
        tempfile.TemporaryDirectory() as folder,
        serving(standin, TOKEN, "--data", folder) as process,
        web_of(printed(process, "Ctrl-C", "Invite it")) as web,
    ):
        report(rows(standin, web))
    print(*standin.faults, sep="\n")
    return not standin.faults


if __name__ == "__main__":
    sys.exit(not main())
