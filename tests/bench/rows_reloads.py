"""A host that loads and unloads one plugin over and over."""

from collections.abc import Iterator

from estimates import added, estimate, median, plain, quotient
from rows_memory import ADDED_KIBIBYTES, FLAT_BYTES, grown, require_ledger
from table import NANOSECONDS, TIMES, Line
from turns import Bench
from ways import Work


def reloads(bench: Bench) -> Iterator[Line]:
    """a plugin that is loaded ten thousand times"""
    count = max(bench.amount(10_000), 2000)
    host, plugin = bench.program("reloads"), bench.program("reloads_plugin.so")
    turns = bench.take(bench.pair(Work([host, plugin, str(count)], 200 * count)), 3)
    require_ledger(turns, "late_ledger")
    yield Line(
        f"added cost of the last of {count:,} reloads of a plugin over that of the first",
        " to ".join(NANOSECONDS.text(plain("bare", ns)(turns)) for ns in ("ns_early", "ns_late")),
        estimate(turns, quotient(added("handlesan", "ns_late"), added("handlesan", "ns_early"))),
        TIMES,
        1.1,
    )
    growth = estimate(turns, median(lambda turn: grown(turn["handlesan"], "early", "late")))
    yield Line("growth of memory and ledger over those", "", growth, ADDED_KIBIBYTES, FLAT_BYTES)
