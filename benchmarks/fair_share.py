"""One visitor does their worst, from the same address as a table that plays on."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from itertools import cycle, islice
from typing import Any

import costly
import wire
from costly import Ask, Flood
from promises import memory, require
from wire import Connection, Server

CONNECTIONS = 40
"""Or three for each different request, if that is more."""
FLOOD_SECONDS = 6
LONG_LOG = 100_000
GAMES = 40
SHORT_GAMES = 500
RULES = 600
TARGET = 0.1
"""Seconds within which another table rolls, and oversized input is refused."""
BOUND = 2_000
"""In megabytes, as the manual states it for a server with its workers."""
SHEET = costly.SHEET_HEAD + "[attributes]\nIntelligenz = 4\n[skills]\nPolytronik = 3\n"


def milliseconds(waits: list[float]) -> str:
    return f"{1000 * wire.percentile(waits, 0.99):.0f} ms"


class Bystanders:
    """They roll a plain check, roll from a sheet, and type real dice into the keypad."""

    def __init__(self) -> None:
        self.waits: dict[str, list[float]] = {"roll": [], "from a sheet": [], "keypad": []}

    async def play(self, server: Server, name: str, ask: Ask) -> None:
        link = await Connection.to(server)
        try:
            while True:
                asked = time.perf_counter()
                await link.json(*ask)
                self.waits[name].append(time.perf_counter() - asked)
                await asyncio.sleep(0.02 if name == "roll" else 0.1)
        finally:
            link.close()

    def __str__(self) -> str:
        figures = ", ".join(f"{name} {milliseconds(each)}" for name, each in self.waits.items())
        is_met = wire.percentile(self.waits["roll"], 0.99) <= TARGET
        # A pause of the whole server meets only one roll, and so hardly shows in a percentile.
        longest = f"; longest roll {1000 * max(self.waits['roll']):.0f} ms"
        return f"p99: {figures}" + ("" if is_met else " **over the target**") + longest


@asynccontextmanager
async def bystanders(server: Server) -> AsyncIterator[Bystanders]:
    table, people = await wire.open_table(server, 1), Bystanders()
    await costly.post(server, table, "/sheets", [{"text": SHEET}])
    asks = [
        *costly.by_all(table, "POST", "/rolls", {"check": wire.SKILL_CHECK}),
        *costly.by_all(table, "POST", "/rolls", {"line": "Polytronik 14"}),
        Ask("POST", "/pages/judge", "", {"check": wire.SKILL_CHECK, "dice": [[4, 2]]}),
    ]
    # They have been playing for a while, so the server knows their jobs to be short.
    for ask in asks * 5:
        await once(server, ask)
    playing = [
        asyncio.create_task(people.play(server, *each))
        for each in zip(people.waits, asks, strict=True)
    ]
    yield people
    # One that waits for ever would leave no figure.
    counts = [len(waits) for waits in people.waits.values()]
    while any(len(waits) == n for waits, n in zip(people.waits.values(), counts, strict=True)):
        await asyncio.sleep(0.02)
    await stop(playing)


async def stop(tasks: list[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    for end in await asyncio.gather(*tasks, return_exceptions=True):
        if not isinstance(end, asyncio.CancelledError):
            raise end


async def once(server: Server, ask: Ask) -> tuple[int, int]:
    link = await Connection.to(server)
    try:
        return await ask.send(link)
    finally:
        link.close()


async def timed(work: Awaitable[Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = await work
    return time.perf_counter() - start, result


async def flood(prepare: Flood, server: Server, _place: str) -> str:
    # Encoded beforehand, so that this process is not what holds the bystanders up.
    asks = [ask.encoded() for ask in await prepare(server)]
    statuses: Counter[int] = Counter()

    async def send(first: int) -> None:
        link = await Connection.to(server)
        try:
            for ask in islice(cycle(asks), first, None):
                statuses[(await ask.send(link))[0]] += 1
        finally:
            link.close()

    async with bystanders(server) as people:
        sending = [asyncio.create_task(send(at)) for at in range(max(CONNECTIONS, 3 * len(asks)))]
        await asyncio.sleep(FLOOD_SECONDS)
        await stop(sending)
    require(500 not in statuses, "no request makes the server fail")
    answered = ", ".join(f"{n:,} × {status}" for status, n in sorted(statuses.items()))
    return f"{people}; {memory(server, BOUND)}; the visitor got {answered or 'nothing yet'}"


async def long_log(server: Server, _place: str) -> str:
    table, link = await wire.open_table(server, 1), await Connection.to(server)
    checks = [wire.SKILL_CHECK | {"difficulty": 10 + at} for at in range(10)]
    await costly.post(server, table, "/rolls", [{"check": check} for check in checks])
    _status, head = await link.start("GET", f"{table.path}/file", table.tokens[0])
    lines = b"".join([chunk async for chunk in link.body(head)]).splitlines()
    entries = cycle(map(json.loads, lines[2:-1]))
    longer = (next(entries) | {"seq": seq + 1} for seq in range(LONG_LOG))
    end = json.loads(lines[-1]) | {"entries": LONG_LOG}
    file = b"\n".join([*lines[:2], *map(wire.as_json, [*longer, end])])
    async with bystanders(server) as people:
        upload = link.json("POST", "/api/tables", "", file, content_type="application/jsonl")
        seconds, opened = await timed(upload)
        times = [f"upload {seconds:.0f} s"]
        for name, path in {"download": "file", "CSV": "export?format=csv", "luck": "luck"}.items():
            ask = Ask("GET", f"/api/tables/{opened['id']}/{path}", opened["gm_token"])
            seconds, (status, _length) = await timed(ask.send(link))
            require(status == 200, f"the {name} of a long log is answered")
            times.append(f"{name} {seconds:.0f} s")
        await link.json("DELETE", f"/api/tables/{opened['id']}", opened["gm_token"])
    return f"{people}; {memory(server, BOUND)}; {', '.join(times)}"


async def turns_at_odds(server: Server, _place: str) -> str:
    """The proxy's header gives each their own address."""

    async def ask(address: str, expression: str) -> None:
        link, body = (
            await Connection.to(server),
            {"check": {"kind": "dice", "expression": expression}},
        )
        try:
            await link.json("POST", "/pages/odds", "", body, x_forwarded_for=address)
        finally:
            link.close()

    heavy = costly.HEAVY_ODDS["expression"]
    await ask("192.0.2.2", "3d6")
    alone, _none = await timed(ask("192.0.2.2", heavy))
    many = [asyncio.create_task(ask("192.0.2.1", heavy)) for _request in range(90)]
    await asyncio.sleep(1)
    light = [(await timed(ask("192.0.2.2", "3d6")))[0] for _request in range(10)]
    beside, _none = await timed(ask("192.0.2.2", heavy))
    for task in many:
        task.cancel()
    after, _none = await timed(ask("192.0.2.1", heavy))
    return (
        f"Beside 90 heavy ones, another's light odds take up to {1000 * max(light):.0f} ms, and "
        f"heavy ones {beside:.1f} s ({alone:.1f} s alone); {after:.1f} s once the 90 are abandoned"
    )


async def unread_answers(server: Server, _place: str) -> str:
    """Each address leaves uploads half sent, and long answers unread."""
    table = await wire.open_table(server, 1)
    await costly.post(server, table, "/rolls", [{"check": costly.BIG_GROUP}] * 150)
    head = "{} HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.{}\r\n{}\r\n\r\n"
    reading = f"Authorization: Bearer {table.tokens[0]}"
    writers = []
    async with bystanders(server) as people:
        for at in range(400):
            upload = head.format("POST /api/odds", at % 8, "Content-Length: 1000000").encode()
            export = head.format(f"GET {table.path}/export", at % 8, reading).encode()
            for request in (upload + b" " * 999_999, export):
                writers.append((await asyncio.open_connection(wire.LOOPBACK, server.port))[1])
                writers[-1].write(request)
        await asyncio.sleep(FLOOD_SECONDS)
    for writer in writers:
        writer.transport.abort()
    return f"{people}; {memory(server, BOUND)}"


async def many_streams(server: Server, _place: str) -> str:
    tables = [await wire.open_table(server, 10) for _table in range(6)]
    seats = [(table, token) for table in tables for token in table.tokens * 30]
    streams = [await wire.listen(server, *seat) for seat in seats]

    async def rolls(_server: Server) -> list[Ask]:
        body = {"check": wire.SKILL_CHECK}
        return [ask for table in tables for ask in costly.by_all(table, "POST", "/rolls", body)[:1]]

    result = await flood(rolls, server, _place)
    for stream in streams:
        stream.close()
    return f"{len(streams):,} streams: {result}"


async def new_rules(server: Server, _place: str) -> str:
    """From a guest: each is as long as it may be, and has not been seen before."""
    async with bystanders(server) as people:
        for at in range(RULES):
            check = {"kind": "dice", "expression": "+".join(f"d6*{at + n}" for n in range(250))}
            status, _length = await once(server, Ask("POST", "/api/roll", "", {"check": check}))
            require(status == 200, "a long rule is rolled")
    return f"{RULES} rules: {people}; {memory(server, BOUND)}"


async def new_games(server: Server, _place: str) -> str:
    """Each has as many checks and inputs as it may, and so as many classes and fields."""
    link, names = await Connection.to(server), [f"i{at}" for at in range(10)]
    inputs = "".join(f"inputs.{name} = {{}}\n" for name in names)
    checks = "".join(f'[checks.c{at}]\nrule = "d6+{"+".join(names)}"\n{inputs}' for at in range(40))
    async with bystanders(server) as people:
        for at in range(SHORT_GAMES):
            file = f'format = 1\nid = "wide"\nname = "{at}"\n{checks}'
            await link.json("POST", "/api/tables", "", {"name": "Wide", "game_file": file})
    return f"{SHORT_GAMES} game files: {people}; {memory(server, BOUND)}"


async def filled_caches(server: Server, _place: str) -> str:
    """With texts that are each new, and as long as they may be."""
    link = await Connection.to(server)
    async with bystanders(server) as people:
        for at in range(GAMES):
            table = await wire.open_table(server, 1, "dice")
            token, text = table.tokens[0], costly.long_game(str(at)).replace("d6", f"d{at % 8 + 2}")
            await link.json("PUT", f"{table.path}/game", token, {"text": text, "revision": 0})
            await once(server, Ask("GET", table.path.replace("/api", "/pages") + "/game", token))
            rules = ("+".join(f"d{at + 2}*{n + step}" for n in range(200)) for step in range(8))
            rolls = [{"check": {"kind": "long.c0", "a": 1}}, *({"line": rule} for rule in rules)]
            await costly.post(server, table, "/rolls", rolls)
    return f"{GAMES} game files and {8 * GAMES} rules: {people}; {memory(server, BOUND)}"


async def oversized_input(server: Server, _place: str) -> str:
    table = await wire.open_table(server, 1)
    refused: list[tuple[str, Any]] = [
        ("/rolls", {"line": "99999999d6"}),
        ("/rolls", {"line": "(" * 999 + "d6" + ")" * 999}),
        ("/rolls", {"line": "d6+" * 50_000}),
        ("/rolls", {"check": costly.BIG_GROUP | {"members": [{"attribute": 1}] * 10_000}}),
        ("/rolls", {"check": costly.BIG_ROLL, "dice": [[1] * 80_000]}),
        ("/rolls", b"[" * 200_000),
        ("/rolls", b" " * 5_000_000),
        ("/sheets", {"text": costly.SHEET_HEAD + "a = 1\n" * 30_000}),
        ("/sheets", {"text": f"a{'.a' * 490} = 1\n" * 31}),
        ("/sheets", {"text": '"' * 999}),
        ("/sheet-files", b'{"items":' + b"[" * 1_000_000),
        ("/sheet-files", b'{"items":[' + b"[]," * 300_000 + b"[]]}"),
    ]
    await costly.post(server, table, "/rolls", [{"line": "d6"}])
    before, slowest = server.peak_megabytes, 0.0
    for path, body in refused:
        [ask] = costly.by_all(table, "POST", path, body)
        seconds, (status, _length) = await timed(once(server, ask.encoded()))
        require(status in (413, 422), f"oversized input to {path} is refused")
        slowest = max(slowest, seconds)
    growth = server.peak_megabytes - before
    verdict = "" if slowest <= TARGET and growth <= 100 else " **over the target**"
    return f"{len(refused)} kinds, each within {1000 * slowest:.0f} ms and {growth:.0f} MB{verdict}"
