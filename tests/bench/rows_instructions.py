"""The instructions that calls and start-up add. Callgrind's count is the same at any load."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace

from estimates import Estimate
from processes import Broken
from rows_programs import compilations, gpu_submissions, submissions
from table import TIMES, Line, Unit
from turns import Bench, run_once
from ways import BARE, Way, Work, handlesan, preloaded

COUNT = Unit("", 0)
ADDED_COUNT = Unit("", 0, sign="+")
# Some work is done only each time the number of handles doubles, so a shorter run reads higher.
PAIRS = 100_000
# Threads share one count of a type's first 4,096 handles, which costs more.
KERNELS = 4800
START_OF_TRUE = 170_000
# The other modes use a few handles again and again.
MODES_THAT_CREATE = {"loop", "scoped", "copied", "events", "memory", "buffers"}


def count_run(way: Way, work: Work, *options: str) -> int:
    counted = replace(work, words=["valgrind", "--tool=callgrind", *options, *work.words])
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
        ("instructions for an OpenCL event, ten frames deep", "events_idle", "loop", 600),
        ("the same inside a scope", "events_idle", "scoped", 600),
        ("the same at an address that never comes again", "events_fresh", "loop", None),
        ("the same with a retain and a release between", "events_idle", "copied", None),
        ("a retain and a release of an old OpenCL event", "events_idle", "references", None),
        ("creating and releasing a CUDA event", "cuda_pairs", "events", 600),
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


def count_in_shim(bench: Bench, work: Work) -> int:
    """Only the instructions of the shim's own code, since a real runtime's threads spin."""
    with tempfile.NamedTemporaryFile() as profile:
        options = [f"--callgrind-out-file={profile.name}", "--compress-strings=no"]
        count_run(handlesan(bench.product), work, *options)
        total, is_shim, previous = 0, False, ""
        with open(profile.name, errors="replace") as lines:
            for line in lines:
                if line.startswith("ob="):
                    is_shim = line.endswith("/libhandlesan.so\n")
                # The cost after a `calls=` line is that of the function that is called.
                elif is_shim and line[0] in "0123456789+-*" and not previous.startswith("calls="):
                    total += int(line.split()[1])
                previous = line
    if not total:
        raise Broken("callgrind counted nothing in the shim")
    return total


def shim(bench: Bench) -> Iterator[Line]:
    """instructions in the shim for a SYCL kernel or an LLVM compilation, on the real runtimes"""
    for title, work_of, count in [
        ("instructions in the shim for a SYCL kernel", submissions, KERNELS),
        ("the same on Intel's GPU driver", gpu_submissions, KERNELS),
        ("the same for an LLVM JIT compilation", compilations, bench.amount(100)),
    ]:
        once, twice = (count_in_shim(bench, work_of(bench, n)) for n in (count, 2 * count))
        yield Line(title, "", Estimate((twice - once) / count), ADDED_COUNT)


def lookups(bench: Bench) -> Iterator[Line]:
    """instructions added to a copy, by the number of live blocks"""
    added = []
    # A thread remembers 4,096 pointers, so only the last two measure the search.
    for blocks in (1000, 20_000, bench.amount(1_000_000)):
        bare = count_pair(bench, BARE, "lookups", str(blocks))
        added.append(count_pair(bench, handlesan(bench.product), "lookups", str(blocks)) - bare)
        title = f"instructions for a blocking copy, among {blocks:,} blocks"
        yield Line(title, COUNT.text(bare), Estimate(added[-1]), ADDED_COUNT)
    title = "the third over the second; logarithmic is at most 2×"
    yield Line(title, "", Estimate(added[2] / added[1]), TIMES, 2)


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
