"""Many handles at once, and many in a row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from estimates import Estimate, Statistic, Turn, added, estimate, median, plain, quotient
from processes import Broken, Figures
from rows_calls import PAIRS
from table import NANOSECONDS, TIMES, Line, Unit
from turns import Bench, take_turn
from ways import HEAPTRACK, Work, handlesan

BYTES = Unit(" B", 0)
ADDED_BYTES = Unit(" B", 0, sign="+")
ADDED_KIBIBYTES = Unit(" KiB", 0, 1 / 1024, "+")
# The C library's heap moves by a few pages. This is under a byte in 1,000 pairs.
FLAT_BYTES = 64 * 1024
FEW = 1000


def grown(figures: Figures, before: str, after: str) -> float:
    parts = ("private", "ledger")
    return sum(figures[f"{after}_{part}"] - figures[f"{before}_{part}"] for part in parts)


def require_ledger(turns: Sequence[Turn], figure: str) -> None:
    if not all(turn["handlesan"][figure] for turn in turns):
        raise Broken("the program found no ledger among its mappings, so it was not measured")


def bytes_each(run: str, count: int) -> Statistic:
    return median(lambda turn: grown(turn[run], "empty", "full") / count)


def added_bytes(run: str, count: int) -> Statistic:
    def filled(turn: Turn, name: str) -> float:
        return grown(turn[name], "empty", "full")

    return median(lambda turn: (filled(turn, run) - filled(turn, "bare")) / count)


def memory_line(
    title: str, turns: Sequence[Turn], count: int, limit: int, rivals: dict[str, str]
) -> Line:
    require_ledger(turns, "full_ledger")
    bare = BYTES.text(bytes_each("bare", count)(turns))
    added_each = estimate(turns, added_bytes("handlesan", count))
    return Line(title, bare, added_each, ADDED_BYTES, limit, rivals)


def live(bench: Bench) -> Iterator[Line]:
    """a million live pocl events"""
    count, pairs = bench.amount(1_000_000), bench.amount(PAIRS)

    def events(mode: str, timed: int, alive: int) -> Work:
        return Work([bench.program("events"), mode, str(timed), str(alive)], alive + timed)

    crowd = replace(events("crowd", pairs, count), handles=count + 3 * pairs)
    turns = bench.take(bench.pair(crowd) | bench.pair(events("replace", pairs, FEW), " few"), 7)

    def bare(figure: str, run: str = "bare") -> str:
        return NANOSECONDS.text(plain(run, figure)(turns))

    growth = quotient(added("handlesan", "ns"), added("handlesan", "ns_empty"))
    yield Line(
        f"added cost with {count:,} live over that with none",
        f"{bare('ns_empty')} to {bare('ns')}",
        estimate(turns, growth),
        TIMES,
        1.5,
    )
    among_many = added("handlesan", "ns_replace")
    among_few = added("handlesan few", "ns", "bare few")
    yield Line(
        f"added cost of replacing a random one of them over that among {FEW:,}",
        f"{bare('ns', 'bare few')} to {bare('ns_replace')}",
        estimate(turns, quotient(among_many, among_few)),
        TIMES,
        2.5,
    )
    for among, cost in [(FEW, among_few), (count, among_many)]:
        yield Line(f"that cost among {among:,}", "", estimate(turns, cost), NANOSECONDS)
    # heaptrack keeps its records in another process.
    shares = {way.name: way.share_of(count) for way in bench.usual_rivals()}
    rivals = bench.compare(
        [way for way in bench.usual_rivals() if way is not HEAPTRACK],
        lambda way: events("live", 1, shares[way.name]),
        lambda name: added_bytes(name, shares[name]),
        ADDED_BYTES,
    )
    yield memory_line("memory and ledger for each of them", turns, count, 200, rivals)
    retained = [take_turn(bench.pair(events("retained", 1, count)))]
    yield memory_line("the same if each was retained once", retained, count, 220, {})


def flat(bench: Bench) -> Iterator[Line]:
    """memory over a hundred million pairs"""
    pairs = 10_000_000 if bench.is_quick else 100_000_000
    for title, program in [
        (f"growth of memory and ledger over {pairs:,} pocl events", "events"),
        ("the same on the idle stand-in, which reuses no address", "events_fresh"),
    ]:
        work = Work([bench.program(program), "flat", str(pairs), "1000"], pairs)
        turn = take_turn({"handlesan": (handlesan(bench.product), work)})
        require_ledger([turn], "late_ledger")
        growth = Estimate(grown(turn["handlesan"], "early", "late"))
        yield Line(title, "", growth, ADDED_KIBIBYTES, FLAT_BYTES)
