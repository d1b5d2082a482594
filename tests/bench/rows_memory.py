"""Many handles at once, and many in a row."""

from collections.abc import Iterator, Sequence
from functools import partial

from estimates import Estimate, Statistic, Turn, added, estimate, median, plain, quotient
from processes import Broken, Figures
from rows_calls import PAIRS
from table import ADDED_NANOSECONDS, NANOSECONDS, TIMES, Line, Unit
from turns import Bench, take_turn
from ways import HEAPTRACK, Work, handlesan

BYTES = Unit(" B", 0)
ADDED_BYTES = Unit(" B", 0, sign="+")
ADDED_KIBIBYTES = Unit(" KiB", 0, 1 / 1024, "+")
# The C library's heap moves by a few pages. This is under a byte in 1,000 pairs.
FLAT_BYTES = 64 * 1024


def grown(figures: Figures, before: str, after: str) -> float:
    parts = ("private", "ledger")
    return sum(figures[f"{after}_{part}"] - figures[f"{before}_{part}"] for part in parts)


def require_ledger(turns: Sequence[Turn], figure: str) -> None:
    if not all(turn["handlesan"][figure] for turn in turns):
        raise Broken("the program found no ledger among its mappings, so it was not measured")


def live(bench: Bench) -> Iterator[Line]:
    """a million live pocl events"""
    count, pairs = bench.amount(1_000_000), bench.amount(PAIRS)
    work = Work([bench.program("events"), "crowd", str(pairs), str(count)], count + 3 * pairs)
    turns = bench.take(bench.pair(work), 7)
    require_ledger(turns, "full_ledger")

    def bare(figure: str) -> str:
        return NANOSECONDS.text(plain("bare", figure)(turns))

    def each(turn: Turn, run: str) -> float:
        return grown(turn[run], "empty", "full") / count

    def added_bytes(run: str) -> Statistic:
        return median(lambda turn: each(turn, run) - each(turn, "bare"))

    growth = quotient(added("handlesan", "ns"), added("handlesan", "ns_empty"))
    yield Line(
        f"added cost with {count:,} live over that with none",
        f"{bare('ns_empty')} to {bare('ns')}",
        estimate(turns, growth),
        TIMES,
        1.5,
    )
    yield Line(
        "replacing a random one of them",
        bare("ns_replace"),
        estimate(turns, added("handlesan", "ns_replace")),
        ADDED_NANOSECONDS,
    )
    # heaptrack keeps its records in another process.
    rivals = [way for way in bench.usual_rivals() if way is not HEAPTRACK]
    filling = Work([bench.program("events"), "live", "1", str(count)], count)
    yield Line(
        "memory and ledger for each of them",
        BYTES.text(median(partial(each, run="bare"))(turns)),
        estimate(turns, added_bytes("handlesan")),
        ADDED_BYTES,
        200,
        bench.compare(rivals, lambda _: filling, added_bytes, ADDED_BYTES),
    )


def flat(bench: Bench) -> Iterator[Line]:
    """memory over a hundred million pairs"""
    pairs = 10_000_000 if bench.is_quick else 100_000_000
    for title, program in [
        (f"growth of memory and ledger over {pairs:,} pocl events", "events"),
        ("the same on the idle stand-in, which reuses no address", "events_fresh"),
    ]:
        work = Work([bench.program(program), "flat", str(pairs), "1000"], pairs)
        turn = take_turn({"handlesan": (handlesan(bench.build), work)})
        require_ledger([turn], "late_ledger")
        growth = Estimate(grown(turn["handlesan"], "early", "late"))
        yield Line(title, "", growth, ADDED_KIBIBYTES, FLAT_BYTES)
