"""What one create and release cost, as the program itself times them."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from estimates import added, estimate, plain, quotient, times
from table import NANOSECONDS, TIMES, Line
from turns import Bench
from ways import ZE_CHECKER, Way, Work, handlesan, leak_sanitizer

PAIRS = 400_000
TURNS = 11


def events(bench: Bench, mode: str, pairs: int, threads: int = 1, program: str = "events") -> Work:
    return Work([bench.program(program), mode, str(pairs), str(threads)], pairs * threads)


def against_bare(
    bench: Bench,
    title: str,
    work_of: Callable[[int], Work],
    limit: float | None,
    other_rivals: Sequence[Way] = (),
) -> Line:
    pairs = bench.amount(PAIRS)
    turns = bench.take(bench.pair(work_of(pairs)), TURNS)
    rivals = bench.compare(
        [*bench.usual_rivals(), *other_rivals],
        lambda way: work_of(way.share_of(pairs)),
        partial(times, figure="ns"),
        TIMES,
        turns=3,
    )
    bare = NANOSECONDS.text(plain("bare", "ns")(turns))
    return Line(title, bare, estimate(turns, times("handlesan", "ns")), TIMES, limit, rivals)


def loop(bench: Bench) -> Iterator[Line]:
    """pocl events from one stack, and the same in turns with LeakSanitizer"""
    title = "a pocl event made and released, ten frames deep"
    yield against_bare(bench, title, partial(events, bench, "loop"), None)
    cores = len(os.sched_getaffinity(0))
    for title, mode, count in [
        ("handlesan's time for it over LeakSanitizer's", "loop", 1),
        (f"the same with a thread on each of {cores} cores", "threads", cores),
    ] if bench.has_rivals else []:
        work = events(bench, mode, bench.amount(PAIRS), count)
        ways = handlesan(bench.product), leak_sanitizer(bench.lsan)
        turns = bench.take({way.name: (way, work) for way in ways}, TURNS)
        yield Line(title, "", estimate(turns, times("handlesan", "ns", "LeakSanitizer")), TIMES, 1)


def paths(bench: Bench) -> Iterator[Line]:
    """pocl events from 1,000 stacks"""
    title = "the same from 1,000 paths, 30 frames deep"
    yield against_bare(bench, title, partial(events, bench, "paths"), 2.5)


def ze(bench: Bench) -> Iterator[Line]:
    """Level Zero events, beside the validation layer's leak checker"""
    driver = {"ZE_ENABLE_ALT_DRIVERS": str(bench.program("libze_stand_in.so"))}
    yield against_bare(
        bench,
        "a Level Zero event on the stand-in driver, ten frames deep",
        lambda pairs: Work([bench.program("ze_pairs"), "events", str(pairs)], pairs, driver),
        None,
        [ZE_CHECKER],
    )


def threads(bench: Bench) -> Iterator[Line]:
    """events on every core at once"""
    cores = len(os.sched_getaffinity(0))
    for title, program, mode, limit in [
        (f"added cost on {cores} cores over that on one: pocl", "events", "threads", 1.3),
        ("the same on the idle stand-in", "events_idle", "threads", 1.3),
        ("the same on it, with one context for all", "events_idle", "shared", 1.3),
    ]:
        work_on = partial(events, bench, mode, bench.amount(PAIRS), program=program)
        turns = bench.take(bench.pair(work_on(1), " alone") | bench.pair(work_on(cores)), TURNS)
        growth = quotient(added("handlesan", "ns"), added("handlesan alone", "ns", "bare alone"))
        bare = (NANOSECONDS.text(plain(run, "ns")(turns)) for run in ("bare alone", "bare"))
        yield Line(title, " to ".join(bare), estimate(turns, growth), TIMES, limit)
