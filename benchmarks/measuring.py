"""Time and peak memory of one piece of work, in a process of its own. For Linux and macOS."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import psutil

_MAXRSS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024
_MOST_RUNS, _SECONDS_OF_RUNS = 20, 2
_TOO_LONG_TO_REPEAT = 15  # Seconds.


class Cost(NamedTuple):
    seconds: float
    peak: float  # MB, of the whole process.
    added: float  # MB, above what the process held before the work.


class Comparison(NamedTuple):
    """A row of the benchmark, as yet unmeasured."""

    title: str
    measure: Callable[[], Cost]
    peer: str | None = None
    measure_peer: Callable[[], Cost] | None = None
    is_cost: bool = False  # The peer is a smaller job, so the ratio is no speed-up.


def of_call(prepare, *arguments):
    """`prepare(*arguments)` gives the work, with imports done and kernels loaded."""
    return apart(_measure, prepare, arguments, _SECONDS_OF_RUNS)


def of_first_call(prepare, *arguments):
    """For work that a second call would find done."""
    return min(apart(_measure, prepare, arguments, 0) for _run in range(2))


def of_command(command, before=lambda: None, folder=None):
    def run():
        before()
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=folder)
        _pid, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        peak = usage.ru_maxrss / _MAXRSS_PER_MB
        return Cost(time.perf_counter() - started, peak, peak)

    return _fastest(run, _SECONDS_OF_RUNS * 3)


def apart(work, *arguments):
    """Work in a new process. Memory that this one used would count in every later peak."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _measure(prepare, arguments, seconds):
    work = prepare(*arguments)
    held = psutil.Process().memory_info().rss / 1e6

    def run():
        started = time.perf_counter()
        work()
        seconds = time.perf_counter() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MAXRSS_PER_MB
        return Cost(seconds, peak, max(peak - held, 0))

    return _fastest(run, seconds)


def _fastest(run, seconds):
    costs = [run()]
    if seconds and costs[0].seconds < _TOO_LONG_TO_REPEAT:
        costs.append(run())  # The first run pays for touching fresh memory.
    while len(costs) < _MOST_RUNS and sum(cost.seconds for cost in costs) < seconds:
        costs.append(run())
    return min(costs)
