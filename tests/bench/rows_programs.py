"""Whole commands, from their start to the end of the report."""

from collections.abc import Iterator
from functools import partial

from estimates import added, estimate, plain, times
from table import FINE_TIMES, SECONDS, TIMES, Line, Unit
from turns import Bench, take_turn
from ways import BARE, HEAPTRACK, MASSIF, Work, heap_sampler

TURNS = 9
MILLISECONDS = Unit(" ms", 0, 1000)
ADDED_MILLISECONDS = Unit(" ms", 1, 1000, "+")


def compilations(bench: Bench, count: int, *words: str) -> Work:
    return Work([bench.program("llvm_loop"), str(count), *words], 4 * count)


def submissions(bench: Bench, count: int) -> Work:
    return Work([bench.program("submit"), str(count)], count)


def scenes(bench: Bench, count: int) -> Work:
    return Work([bench.program("render"), str(count)], count, {"MESA_SHADER_CACHE_DISABLE": "true"})


def real_work(bench: Bench, title: str, work: Work) -> Line:
    turns = bench.take(bench.pair(work), TURNS, by_slices=True)
    return Line(
        title,
        SECONDS.text(plain("bare", "wall")(turns)),
        estimate(turns, times("handlesan", "wall")),
        FINE_TIMES,
        1.02,
        bench.compare(bench.usual_rivals(), lambda _: work, partial(times, figure="wall"), TIMES),
    )


def llvm(bench: Bench) -> Iterator[Line]:
    """an LLVM JIT loop"""
    count = bench.amount(1000)
    yield real_work(bench, f"{count:,} LLVM JIT compilations", compilations(bench, count))


def sycl(bench: Bench) -> Iterator[Line]:
    """SYCL kernel submission"""
    count = bench.amount(100_000)
    yield real_work(bench, f"{count:,} SYCL kernels submitted", submissions(bench, count))


def llvmpipe(bench: Bench) -> Iterator[Line]:
    """a Mesa render"""
    count = bench.amount(50)
    yield real_work(bench, f"{count:,} shaders drawn by llvmpipe", scenes(bench, count))


def heap(bench: Bench) -> Iterator[Line]:
    """--heap on the LLVM loop, beside heaptrack and Massif"""
    count = bench.amount(1000)
    work = compilations(bench, count, "checkpoints")
    runs = {"bare": (BARE, work), "handlesan": (heap_sampler(bench.build), work)}
    turns = bench.take(runs, TURNS, by_slices=True)
    yield Line(
        f"`--heap` on {count:,} LLVM JIT compilations, with checkpoints",
        SECONDS.text(plain("bare", "wall")(turns)),
        estimate(turns, times("handlesan", "wall")),
        FINE_TIMES,
        1.1,
        bench.compare([HEAPTRACK, MASSIF], lambda _: work, partial(times, figure="wall"), TIMES),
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
        turns = bench.take(runs, 21, by_slices=True)
        bare = MILLISECONDS.text(plain("bare", "wall")(turns))
        yield Line(title, bare, estimate(turns, added("handlesan", "wall")), ADDED_MILLISECONDS)
