"""The same checks through each interface, at their usual size and at ten times that.

No other part of the benchmark has these checks, so nothing is tuned to them. They have no peer.
"""

import json
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import quote

from features import measure, requests
from harness import Cold, cold, median_seconds
from pages import PHONE, QUIET
from playwright.sync_api import Page, sync_playwright
from wire import Server

# In place of this folder, whose table.py would hide the folder of that name there.
sys.path.remove(str(Path(__file__).parent))
sys.path.append(str(Path(__file__).parent.parent / "tests"))

from bot.processes import printed, serving, web_of
from bot.standin import TOKEN, StandIn
from bot.tables import Group

REPEATS = 5


class Case(NamedTuple):
    name: str
    check: dict[str, object]
    command: str
    """The arguments of a roll."""
    line: str
    """For the bot."""

    @property
    def game(self) -> str:
        return str(self.check["kind"]).partition(".")[0]


def rule(name: str, text: str) -> Case:
    return Case(name, {"kind": "dice", "expression": text}, f"roll {shlex.quote(text)}", text)


def cases(times: int) -> Iterator[Case]:
    n = 5 * times
    yield rule(f"Exploding keep, {n}d8", f"{n}d8!kh{2 * times}")
    hits = f"let p = {n}d8; let h = count(p >= 6); if count(p = 1) > h then -1 else h"
    yield rule(f"Rule with a branch, {n}d8", hits)
    yield rule(f"Rule with `repeat`, {n} times", f"count(repeat({n}, 2d8kh1 + 1d4) >= 9)")
    check = {"kind": "shadowrun5.test", "pool": n, "threshold": 2 * times}
    words = f"test {n} {2 * times}"
    yield Case(f"Game file, pool of {n}", check, f"shadowrun5 {words}", words)
    check = {"kind": "darkspace.skill", "attribute": 7 * times, "skill": 1, "difficulty": 19}
    side = f"{7 * times}W+1"
    yield Case(f"Dark Space, {side}", check, f"darkspace skill {side} -d 19", f"{side} 19")


def times_of(case: Case, action: str, site: SimpleNamespace, page: Page) -> Iterator[float | None]:
    """Seconds for each interface, and last the command's peak in MB."""
    call = "odds()" if action == "odds" else "roll().explain()"
    work = f"rollwerk.check_from_dict({case.check!r}).{call}"
    yield cold(Cold("import rollwerk", work, "None"))[0]
    seconds, megabytes = measure(case.command + " --odds" * (action == "odds"))
    yield seconds
    yield measure(requests("request", {"action": action, "check": case.check}, 1))[0]
    body = {"check": case.check}
    post = partial(site.client.post, f"/api/{action}", json=body)
    yield median_seconds(lambda: post().raise_for_status(), REPEATS)

    def chart() -> None:
        page.goto(f"{site.client.base_url}/odds?check={quote(json.dumps(case.check))}")
        page.wait_for_function("() => document.querySelector('#result h3')")

    def ask_bot() -> None:
        answer = site.user(action, check=case.line, game=case.game)
        if answer.only_for and not answer.files:
            raise SystemExit(f"the bot refused {case.line}: {answer.text}")

    yield median_seconds(chart, REPEATS) if action == "odds" else None
    yield median_seconds(ask_bot, REPEATS)
    yield megabytes


def main() -> None:
    os.environ["ROLLWERK_RATE_LIMIT"] = "0"
    print("| Milliseconds | Python | Command | `batch` | HTTP | Odds page | Bot | Command's MB |")
    print("|---|" + "--:|" * 7)
    with (
        StandIn() as standin,
        tempfile.TemporaryDirectory() as folder,
        serving(standin, TOKEN, "--data", folder) as process,
        web_of(printed(process, "Ctrl-C", "Invite it")) as web,
        sync_playwright() as playwright,
    ):
        os.chdir(folder)
        server = Server(0, process)
        site = SimpleNamespace(standin=standin, client=web, request=web.request)
        site.user = Group(site, None).ann
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport=PHONE)
        for action in ("roll", "odds"):
            for both in zip(cases(1), cases(10), strict=True):
                for case in both:
                    *times, megabytes = times_of(case, action, site, page)
                    cells = [f"{1000 * each:,.1f}" if each else "" for each in times]
                    print(f"| {case.name}: {action} | {' | '.join(cells)} | {megabytes:.0f} |")
        print(f"\nPeak of the server with its workers: {server.peak_megabytes:.0f} MB")


if __name__ == "__main__":
    main()
