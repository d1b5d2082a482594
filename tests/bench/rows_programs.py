"""Whole commands, from their start to the end of the report."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from estimates import added, estimate, plain, times
from table import FINE_TIMES, SECONDS, TIMES, Line, Unit
from turns import Bench, take_turn
from ways import BARE, HEAPTRACK, MASSIF, Way, Work, handlesan, heap_sampler

TURNS = 7
MILLISECONDS = Unit(" ms", 0, 1000)
ADDED_MILLISECONDS = Unit(" ms", 1, 1000, "+")


def compilations(bench: Bench, count: int) -> Work:
    return Work([bench.program("llvm_loop"), str(count)], 4 * count)


def checkpointed(bench: Bench, program: str, count: int) -> Work:
    return Work([bench.program(program), str(count), "checkpoints"], 4 * count)


def submissions(bench: Bench, count: int) -> Work:
    return Work([bench.program("submit"), str(count)], count)


def gpu_submissions(bench: Bench, count: int) -> Work:
    """On Intel's real driver, in the capture mode that tests/programs/intel/driver.h explains."""
    variables = {
        "LD_LIBRARY_PATH": str(bench.program("intel/driver")),
        "ZEL_LIBRARY_PATH": str(bench.program("intel/loader")),
        "ONEAPI_DEVICE_SELECTOR": "level_zero:*",
        "NEOReadDebugKeys": "1",
        "SetCommandStreamReceiver": "1",
        "ProductFamilyOverride": "tgllp",
        "AUBDumpSubCaptureMode": "1",
        "AUBDumpFilterKernelName": "none",
    }
    return Work([bench.program("submit_gpu"), str(count)], count, variables)


def scenes(bench: Bench, count: int) -> Work:
    return Work([bench.program("render"), str(count)], count, {"MESA_SHADER_CACHE_DISABLE": "true"})


def real_work(
    bench: Bench,
    title: str,
    work_of: Callable[[int], Work],
    amount: int,
    limit: float = 1.02,
    way: Way | None = None,
    rivals: Sequence[Way] = (),
) -> Line:
    amount = bench.amount(amount)
    work = work_of(amount)
    runs = {"bare": (BARE, work), "handlesan": (way or handlesan(bench.product), work)}
    turns = bench.take(runs, TURNS, by_slices=True)
    cells = bench.compare(
        rivals or bench.usual_rivals(),
        lambda rival: work_of(rival.share_of(amount)),
        partial(times, figure="wall"),
        TIMES,
    )
    bare = SECONDS.text(plain("bare", "wall")(turns))
    ratio = estimate(turns, times("handlesan", "wall"))
    return Line(title.format(f"{amount:,}"), bare, ratio, FINE_TIMES, limit, cells)


def llvm(bench: Bench) -> Iterator[Line]:
    """an LLVM JIT loop"""
    yield real_work(bench, "{} LLVM JIT compilations", partial(compilations, bench), 1000, 1.03)


def sycl(bench: Bench) -> Iterator[Line]:
    """SYCL kernel submission, to the CPU device and to Intel's GPU driver"""
    for title, work_of in [
        ("{} SYCL kernels submitted", submissions),
        ("the same {} to Intel's GPU driver", gpu_submissions),
    ]:
        yield real_work(bench, title, partial(work_of, bench), 100_000, 1.05)


def llvmpipe(bench: Bench) -> Iterator[Line]:
    """a Mesa render"""
    yield real_work(bench, "{} shaders drawn by llvmpipe", partial(scenes, bench), 50)


def heap(bench: Bench) -> Iterator[Line]:
    """--heap on the LLVM loop, beside heaptrack and Massif; and --watch-free on it"""
    yield real_work(
        bench,
        "`--heap` on {} LLVM JIT compilations, with checkpoints",
        partial(checkpointed, bench, "llvm_loop"),
        1000,
        limit=1.1,
        way=heap_sampler(bench.product),
        rivals=[HEAPTRACK, MASSIF],
    )
    for title, program in [
        ("`--watch-free` on the same {}", "llvm_loop"),
        ("the same with a copy pending, when a free looks inside its block", "llvm_loop_copying"),
    ]:
        yield real_work(
            bench,
            title,
            partial(checkpointed, bench, program),
            1000,
            limit=1.1,
            way=handlesan(bench.product, "--watch-free"),
            rivals=[HEAPTRACK],
        )


def short(bench: Bench) -> Iterator[Line]:
    """what `run` adds to a program that does next to nothing"""
    for title, work in [
        ("`run` on a program that uses no runtime", Work([bench.program("nothing")], 0)),
        ("`run` on one LLVM compilation", compilations(bench, 1)),
        ("`run` on 200 pocl events", Work([bench.program("events"), "loop", "200"], 200)),
        ("`run` on one SYCL kernel", submissions(bench, 1)),
    ]:
        runs = bench.pair(work)
        take_turn(runs)  # reads the libraries from the disk
        turns = bench.take(runs, 11, by_slices=True)
        bare = MILLISECONDS.text(plain("bare", "wall")(turns))
        yield Line(title, bare, estimate(turns, added("handlesan", "wall")), ADDED_MILLISECONDS)
