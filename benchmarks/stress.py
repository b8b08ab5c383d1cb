"""The table under stress, on loopback, against servers that this script starts itself."""

import argparse
import asyncio
import random
import resource
import time
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import costly
import fair_share
import wire
from promises import in_brief, memory, require
from wire import Connection, Server, Table

ROLL = {"check": wire.SKILL_CHECK}
LONGEST_RUN = 400


async def play(
    server: Server, table: Table, token: str, rolls: int, pause: float = 0
) -> list[float]:
    """The wait for each roll."""
    link, waits = await Connection.to(server), []
    for _roll in range(rolls):
        await asyncio.sleep(random.uniform(0, 2 * pause))
        asked = time.perf_counter()
        await link.json("POST", f"{table.path}/rolls", token, ROLL)
        waits.append(time.perf_counter() - asked)
    link.close()
    return waits


async def whole_log(server: Server, table: Table) -> list[dict]:
    link, entries, more = await Connection.to(server), [], True
    while more:
        path = f"{table.path}/entries?after={len(entries)}&limit=500"
        page = await link.json("GET", path, table.tokens[0])
        entries, more = entries + page["entries"], page["more"]
    link.close()
    require([entry["seq"] for entry in entries] == one_to(len(entries)), "the log has no gaps")
    return entries


def one_to(last: int) -> list[int]:
    return list(range(1, last + 1))


async def hears_all(stream: Connection, last: int) -> None:
    require(await stream.seqs(last) == one_to(last), "a listener gets each entry once, in order")
    stream.close()


async def many_tables(server: Server, _place: str) -> str:
    tables = [await wire.open_table(server, 6) for _table in range(100)]
    seats = [(table, token) for table in tables for token in table.tokens]
    streams = [await wire.listen(server, *seat) for seat in seats]
    hearing = asyncio.gather(*(hears_all(stream, 6 * 5) for stream in streams))
    waits = await asyncio.gather(*(play(server, *seat, rolls=5, pause=2) for seat in seats))
    await hearing
    every = [wait for each in waits for wait in each]
    return f"600 listeners, a roll from each every 2 s: {in_brief(every)}, {memory(server)}"


async def stalled_listeners(server: Server, _place: str) -> str:
    table, rolls = await wire.open_table(server, 6), 6000
    stalled = [await wire.listen(server, table, token) for token in table.tokens * 3]
    hearing = asyncio.create_task(
        hears_all(await wire.listen(server, table, table.tokens[0]), rolls)
    )
    waits = await asyncio.gather(*(play(server, table, each, rolls // 6) for each in table.tokens))
    await hearing
    await asyncio.gather(*(hears_all(stream, rolls) for stream in stalled))
    every = [wait for each in waits for wait in each]
    return f"18 read nothing for {rolls:,} rolls, then all: {in_brief(every)}, {memory(server)}"


async def reconnecting_at_once(server: Server, _place: str) -> str:
    tables = [await wire.open_table(server, 6) for _table in range(100)]
    await asyncio.gather(*(play(server, table, table.tokens[0], 100) for table in tables))

    async def reconnect(table: Table, token: str) -> None:
        await hears_all(await wire.listen(server, table, token), 100)

    start = time.perf_counter()
    await asyncio.gather(*(reconnect(table, token) for table in tables for token in table.tokens))
    seconds = time.perf_counter() - start
    return f"600 listeners, each 100 entries behind, caught up in {seconds:.1f} s, {memory(server)}"


async def answering_at_once(server: Server, _place: str) -> str:
    table, rounds = await wire.open_table(server, 3), 200
    links = [await Connection.to(server) for _token in table.tokens]
    wish = {"check": {"kind": "darkspace.opposed"}, "parts": [{"member": 2}, {"member": 3}]}
    for _round in range(rounds):
        asked = await links[0].json("POST", f"{table.path}/requests", table.tokens[0], wish)
        path = f"{table.path}/entries/{asked['entries'][0]['seq']}/parts"
        # The game master throws the first player's part too.
        answers = await asyncio.gather(
            *(
                link.request("POST", path, token, {"roller": roller, "side": {"attribute": 3}})
                for link, token, roller in zip(links, table.tokens, (0, 0, 1), strict=True)
            )
        )
        require(sorted(status for status, _body in answers) == [200, 200, 409], "one throw counts")
    types = [entry["type"] for entry in await whole_log(server, table)]
    require(types == ["request", "part", "part", "roll"] * rounds, "each request has one result")
    return f"{rounds} requests, each with three answers at once and one result"


async def refused_for_a_while(server: Server, table: Table, status: int) -> None:
    links = [await Connection.to(server) for _token in table.tokens]
    answers = await asyncio.gather(
        *(
            link.request("POST", f"{table.path}/rolls", token, ROLL)
            for link, token in zip(links, table.tokens, strict=True)
        )
    )
    require({got for got, _body in answers} == {status}, f"every roll is refused with {status}")
    require(len(await whole_log(server, table)) == 10, "the log can be read and has not grown")


async def plays_on(server: Server, table: Table) -> str:
    await play(server, table, table.tokens[0], 10)
    require(len(await whole_log(server, table)) == 20, "play goes on afterwards")
    return "32 rolls refused, none stored, reading went on, and play afterwards"


async def locked_database(server: Server, place: str) -> str:
    table = await wire.open_table(server, 32)
    await play(server, table, table.tokens[0], 10)
    with wire.sql(place) as other:
        on_postgres = "BEGIN; LOCK TABLE entries IN EXCLUSIVE MODE"
        other.execute(on_postgres if wire.is_postgres(place) else "BEGIN IMMEDIATE")
        await refused_for_a_while(server, table, 503)
    return await plays_on(server, table)


async def full_database(server: Server, place: str) -> str:
    if wire.is_postgres(place):
        return "Only on SQLite"
    table = await wire.open_table(server, 32)
    await play(server, table, table.tokens[0], 10)
    size, file_limit = Path(place, "tables.sqlite3-wal").stat().st_size, resource.RLIMIT_FSIZE
    before = resource.prlimit(server.process.pid, file_limit)
    resource.prlimit(server.process.pid, file_limit, (size + 1000, before[1]))
    await refused_for_a_while(server, table, 507)
    resource.prlimit(server.process.pid, file_limit, before)
    return await plays_on(server, table)


async def killed_again_and_again(server: Server, place: str) -> str:
    table, kills = await wire.open_table(server, 16), 10
    answered: dict[str, bytes] = {}
    counters = [count() for _token in table.tokens]
    keys = {token: f"{at}-start" for at, token in enumerate(table.tokens)}

    async def client(server: Server, at: int, token: str) -> None:
        """Starts by retrying the roll that the last kill cut off."""
        link = await Connection.to(server)
        with suppress(OSError, asyncio.IncompleteReadError):
            while True:
                key = keys[token]
                request = "POST", f"{table.path}/rolls", token, ROLL | {"label": key}
                answered[key] = (await link.json(*request, idempotency_key=key))["dice"]
                keys[token] = f"{at}-{next(counters[at])}"
        link.close()

    server.process.kill()
    for _kill in range(kills):
        with wire.rollwerk(place) as server:
            clients = asyncio.gather(*(client(server, *each) for each in enumerate(table.tokens)))
            await asyncio.sleep(random.uniform(0.2, 0.8))
            server.process.kill()
            await clients
    with wire.rollwerk(place) as server:
        entries = await whole_log(server, table)
    stored = {entry["label"]: entry["dice"] for entry in entries}
    require(len(stored) == len(entries), "a retried request rolls once")
    require(all(stored.get(key) == dice for key, dice in answered.items()), "no roll is lost")
    return f"{kills} kills under 16 clients: all {len(answered):,} answered rolls found, none twice"


RUNS = {
    "100 tables of six": many_tables,
    "Stalled listeners": stalled_listeners,
    "Reconnecting at once": reconnecting_at_once,
    "Answering at once": answering_at_once,
    "Locked database": locked_database,
    "Full database": full_database,
    "`kill -9`": killed_again_and_again,
    **{name: partial(fair_share.flood, prepare) for name, prepare in costly.FLOODS.items()},
    "Rolls to many streams": fair_share.many_streams,
    "A log of 100,000 entries": fair_share.long_log,
    "Half-sent and unread": fair_share.unread_answers,
    "Ever new rules": fair_share.new_rules,
    "Ever new games": fair_share.new_games,
    "Filled caches": fair_share.filled_caches,
    "Turns at odds": fair_share.turns_at_odds,
    "Oversized input": fair_share.oversized_input,
}


async def main(options: argparse.Namespace) -> None:
    files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files[0], min(4096, files[1])), files[1]))
    print("| Stress | Result |\n|---|---|")
    for name, run in RUNS.items():
        if not options.words or any(word.lower() in name.lower() for word in options.words):
            with wire.database(options.database) as place, wire.rollwerk(place) as server:
                result = await asyncio.wait_for(run(server, place), LONGEST_RUN)
            print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the runs whose name has one of these")
    parser.add_argument("--database", choices=wire.DATABASES, default="sqlite")
    asyncio.run(main(parser.parse_args()))
