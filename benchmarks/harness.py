"""Times rollwerk beside a peer, in one run, after checking that both give the same answer."""

import os
import pickle
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

COMMAND = str(Path(sys.executable).with_name("rollwerk"))

NO_TARGET_BELOW = 0.001
"""Odds that take both sides fewer seconds than this have no target."""

_COLD_RUN = """
import gc, importlib, pickle, sys, time
{setup}
for module in sys.argv[1:]:
    importlib.import_module(module)
imported = set(sys.modules)
gc.collect()  # Or a collection that the imports have earned may fall into either side's time.
start = time.perf_counter()
result = {work}
seconds = time.perf_counter() - start
late = [module for module in sys.modules if module not in imported]
pickle.dump((seconds, late, {answer}), sys.stdout.buffer)
"""


class Result(NamedTuple):
    work: str
    peer: str | None
    peer_seconds: float | None
    our_seconds: float | None
    """None if rollwerk refuses the work."""
    target: float | None
    """How many times as fast as the peer we mean to be."""

    @property
    def ratio(self) -> float | None:
        return self.peer_seconds / self.our_seconds if self.peer and self.our_seconds else None

    @property
    def met(self) -> bool:
        return self.target is None or (self.ratio or 0) >= self.target


def without_peer(work: str, seconds: float) -> Result:
    return Result(work, None, None, seconds, None)


class Cold(NamedTuple):
    """Source code: untimed `setup`, the timed expression `work`, and its comparable `answer`."""

    setup: str
    work: str
    answer: str = "result"


def cold(job: Cold, repeats: int = 5) -> tuple[float, Any]:
    """The best time of the first call in fresh processes, and its answer.

    A run that imports anything while the clock runs does not count. The next imports that first.
    """
    program = [sys.executable, "-c", _COLD_RUN.format_map(job._asdict())]
    times: list[float] = []
    while len(times) < repeats:
        seconds, late, answer = pickle.loads(subprocess.check_output(program))
        program += late
        if not late:
            times.append(seconds)
    return min(times), answer


def compare_odds(work: str, ours: Cold | None, peers: Mapping[str, Cold], target: float) -> Result:
    """Beside the fastest of the peers. `ours` is None if rollwerk refuses the work."""
    our_seconds, our_answer = cold(ours) if ours else (None, None)
    times = {}
    for peer, job in peers.items():
        times[peer], answer = cold(job)
        if ours and answer != our_answer:
            raise SystemExit(f"{work}: rollwerk and {peer} give different answers")
    fastest = min(times, key=times.__getitem__)
    trifling = our_seconds and max(our_seconds, times[fastest]) < NO_TARGET_BELOW
    return Result(work, fastest, times[fastest], our_seconds, None if trifling else target)


def per_call(function: Callable[[], object]) -> float:
    """Seconds for one warm call: the best of several batches of about 20 ms."""
    timer = timeit.Timer(function)
    calls = max(1, int(0.02 / (timer.timeit(10) / 10)))
    return min(timer.repeat(15, calls)) / calls


def median_seconds(action: Callable[[], object], repeats: int) -> float:
    seconds = []
    for _repeat in range(repeats):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return median(seconds)


def start_to_exit(*programs: Sequence[str], repeats: int = 25) -> list[float]:
    """The best time of each program. They take turns, so that all meet the same noise."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    best = [float("inf")] * len(programs)
    for _ in range(repeats):
        for place, program in enumerate(programs):
            start = time.perf_counter()
            subprocess.run(program, check=True, stdout=subprocess.DEVNULL, env=environment)
            best[place] = min(best[place], time.perf_counter() - start)
    return best


def report(results: Iterable[Result]) -> bool:
    """Prints a Markdown table as the results come. True if all meet their targets."""
    print("| Work | Peer | Peer, ms | rollwerk, ms | Ratio | Target |\n|---|---|--:|--:|--:|--:|")
    all_met = True
    for result in results:
        all_met &= result.met
        cells = [
            result.work,
            result.peer or "none",
            _figure(1000 * result.peer_seconds) if result.peer else "",
            _figure(1000 * result.our_seconds) if result.our_seconds else "refused",
            f"{_figure(result.ratio)}x" if result.ratio else "",
            f"{_figure(result.target)}x{'' if result.met else ' MISSED'}" if result.target else "",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    return all_met


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
