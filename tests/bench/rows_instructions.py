"""The instructions that calls and start-up add. Callgrind's count is the same at any load."""

import re
from collections.abc import Iterator
from dataclasses import replace

from estimates import Estimate
from processes import Broken
from table import TIMES, Line, Unit
from turns import Bench, run_once
from ways import BARE, Way, Work, handlesan, preloaded

COUNT = Unit("", 0)
ADDED_COUNT = Unit("", 0, sign="+")
# Some work is done only each time the number of handles doubles, so a shorter run reads higher.
PAIRS = 100_000
START_OF_TRUE = 170_000
# The other modes use a few handles again and again.
MODES_THAT_CREATE = {"loop", "scoped", "events", "memory", "buffers"}


def count_run(way: Way, work: Work) -> int:
    counted = replace(work, words=["valgrind", "--tool=callgrind", *work.words])
    output = run_once(way, counted).output
    if not (collected := re.search(r"Collected : (\d+)", output)):
        raise Broken(f"callgrind gave no count:\n{output[-2000:]}")
    return int(collected[1])


def count_pair(
    bench: Bench, way: Way, program: str, mode: str, variables: dict[str, str] | None = None
) -> float:
    """The difference between two runs leaves out start-up and exit."""

    def work_of(pairs: int) -> Work:
        handles = pairs if mode in MODES_THAT_CREATE else 1
        return Work([bench.program(program), mode, str(pairs)], handles, variables or {})

    pairs = bench.amount(PAIRS)
    once, twice = (count_run(way, work_of(n)) for n in (pairs, 2 * pairs))
    return (twice - once) / pairs


def instructions(bench: Bench) -> Iterator[Line]:
    """instructions added to a create and release, on drivers that do no work"""
    for title, program, mode, limit in [
        ("instructions for an OpenCL event, ten frames deep", "events_idle", "loop", 1020),
        ("the same inside a scope", "events_idle", "scoped", None),
        ("the same for a CUDA event", "cuda_pairs", "events", 600),
        ("the same for a HIP event", "hip_pairs", "events", 600),
        ("the same for a Level Zero event", "ze_pairs_idle", "events", 600),
        ("the same for a Vulkan event", "vulkan_pairs_idle", "events", 600),
        ("the same for `cuMemAlloc` and `cuMemFree`", "cuda_pairs", "memory", 750),
        ("the same for `hipMalloc` and `hipFree`", "hip_pairs", "memory", None),
        ("the same for `zeMemAllocHost` and `zeMemFree`", "ze_pairs_idle", "memory", None),
    ]:
        bare = count_pair(bench, BARE, program, mode)
        checked = count_pair(bench, handlesan(bench.product), program, mode)
        yield Line(title, COUNT.text(bare), Estimate(checked - bare), ADDED_COUNT, limit)


def lookups(bench: Bench) -> Iterator[Line]:
    """instructions added to a copy, by the number of live blocks"""
    added = []
    for blocks in (1000, bench.amount(1_000_000)):
        bare = count_pair(bench, BARE, "lookups", str(blocks))
        added.append(count_pair(bench, handlesan(bench.product), "lookups", str(blocks)) - bare)
        title = f"instructions for a blocking copy, among {blocks:,} blocks"
        yield Line(title, COUNT.text(bare), Estimate(added[-1]), ADDED_COUNT)
    title = "the second over the first; logarithmic is at most 2×"
    yield Line(title, "", Estimate(added[1] / added[0]), TIMES, 2)


def start(bench: Bench) -> Iterator[Line]:
    """instructions added to the start and exit of a process that calls no runtime"""
    for title, words, limit in [
        ("instructions to start and end `true`", ["true"], START_OF_TRUE),
        ("the same for `python3 -S -c pass`", ["/usr/bin/python3", "-S", "-c", "pass"], None),
        ("the same for `ffmpeg -version`, with 200 libraries", ["ffmpeg", "-version"], None),
    ]:
        work = Work(words, 0, {"PYTHONHASHSEED": "0"})
        bare, checked = (count_run(way, work) for way in (BARE, preloaded(bench.product)))
        yield Line(title, COUNT.text(bare), Estimate(checked - bare), ADDED_COUNT, limit)
