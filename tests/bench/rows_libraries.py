"""A host that loads a small library for each kernel."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import ways
from estimates import Estimate, estimate, plain, times
from rows_instructions import ADDED_COUNT, COUNT, count_run
from table import NANOSECONDS, SECONDS, TIMES, Line
from turns import Bench
from ways import BARE, Work

LOADED_FOR_LOOKUPS = 400


@contextmanager
def copies(bench: Bench, library: str, count: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            shutil.copy(bench.program(library), Path(folder, f"{number}.so"))
        yield Path(folder)


def host(bench: Bench, folder: Path, count: int, *mode: str | int) -> Work:
    return Work([bench.program("libraries"), folder, str(count), *map(str, mode)], 0)


def counts(bench: Bench, work: Work) -> tuple[int, int]:
    """The bare program's instructions, and those that handlesan adds to that process."""
    bare = count_run(BARE, work)
    return bare, count_run(ways.handlesan(bench.product), work) - bare


def time_lines(bench: Bench, title: str, work: Work, limit: float | None) -> Iterator[Line]:
    turns = bench.take(bench.pair(work) | {"preloaded": (ways.preloaded(bench.product), work)}, 11)
    bare = SECONDS.text(plain("bare", "cpu")(turns))
    yield Line(title, bare, estimate(turns, times("handlesan", "cpu")), TIMES, limit)
    ratio = estimate(turns, times("preloaded", "cpu"))
    yield Line("the same under `LD_PRELOAD`", bare, ratio, TIMES, limit)


def growth_lines(bench: Bench, folder: Path, count: int) -> Iterator[Line]:
    """Compares the libraries of the second tenth with all that follow them."""
    tenth = count // 10
    first, second, last = (
        counts(bench, host(bench, folder, size, "open")) for size in (tenth, 2 * tenth, count)
    )
    early = (second[1] - first[1]) / tenth
    bare, late = ((last[i] - second[i]) / (count - 2 * tenth) for i in (0, 1))
    title = f"instructions for each library from the {2 * tenth:,}th to the {count:,}th"
    yield Line(title, COUNT.text(bare), Estimate(late), ADDED_COUNT)
    title = f"what is added to those over what is added to the {tenth:,} before; 1× is linear"
    yield Line(title, "", Estimate(late / early), TIMES, 1.1)


def dlopen(bench: Bench) -> Iterator[Line]:
    """thousands of small libraries opened, and closed"""
    count = bench.amount(2000)
    for library, title, limit in [
        ("kernel.so", f"{count:,} `dlopen`s of small libraries, with no runtime", 1.3),
        ("calling_kernel.so", f"{count:,} that each make and release an event", None),
    ]:
        with copies(bench, library, count) as folder:
            yield from time_lines(bench, title, host(bench, folder, count, "open"), limit)
            yield from growth_lines(bench, folder, count // 4)  # callgrind is slow with more
            title = "the same libraries opened, and closed in a scattered order"
            yield from time_lines(bench, title, host(bench, folder, count, "close"), limit)


def dlsym(bench: Bench) -> Iterator[Line]:
    """a lookup with many libraries loaded"""
    with copies(bench, "calling_kernel.so", LOADED_FOR_LOOKUPS) as folder:
        look_up = partial(host, bench, folder, LOADED_FOR_LOOKUPS, "look-up")
        for title, where, name in [
            (f"a `dlsym` with {LOADED_FOR_LOOKUPS} libraries loaded", "handle", "kernel"),
            ("the same for a hooked name", "handle", "clRetainEvent"),
            ("the same with `RTLD_NEXT`", "next", "clRetainEvent"),
            ("the same for a missing name, with `RTLD_DEFAULT`", "default", "missing"),
            ("the same for a missing name with a runtime's prefix", "default", "clMissing"),
        ]:
            turns = bench.take(bench.pair(look_up(100_000, where, name)), 7)
            bare = NANOSECONDS.text(plain("bare", "ns")(turns))
            yield Line(title, bare, estimate(turns, times("handlesan", "ns")), TIMES, 2)
        lookups = 10_000
        once, twice = (counts(bench, look_up(n * lookups, "handle", "kernel")) for n in (1, 2))
        bare_count, added = ((twice[i] - once[i]) / lookups for i in (0, 1))
        title = "instructions for the first of those"
        yield Line(title, COUNT.text(bare_count), Estimate(added), ADDED_COUNT)
