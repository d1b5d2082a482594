"""Measures what handlesan costs, beside other checkers, and prints a Markdown table.

docs/performance.md has the method. A missed target is a result. The status is 1 only if a run
failed, or tracked less than it should have.
"""

import argparse
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from processes import Broken
from rows_bystander import idle
from rows_calls import loop, paths, threads, ze
from rows_instructions import instructions, lookups, shim, start
from rows_launches import launches
from rows_libraries import dlopen, dlsym
from rows_memory import flat, live
from rows_page import page
from rows_programs import heap, llvm, llvmpipe, short, sycl
from rows_python import python
from rows_reach import reach
from rows_reloads import reloads
from rows_report import report
from rows_scale import misuses, retains, stacks, suppressions
from rows_vulkan import vulkan
from table import Line, markdown
from turns import Bench

ROWS: dict[str, Callable[[Bench], Iterator[Line]]] = {
    row.__name__: row
    for row in (
        instructions,
        launches,
        shim,
        lookups,
        start,
        loop,
        paths,
        ze,
        vulkan,
        python,
        threads,
        live,
        flat,
        dlopen,
        dlsym,
        reloads,
        llvm,
        sycl,
        llvmpipe,
        heap,
        idle,
        short,
        report,
        reach,
        stacks,
        suppressions,
        retains,
        misuses,
        page,
    )
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:14}{row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="all, if none is named")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--product", type=Path, help="measure this build's handlesan instead")
    parser.add_argument("--lsan", type=Path, default=Path("liblsan.so.0"), help="the library")
    parser.add_argument("--quick", action="store_true", help="a tenth of the work, three turns")
    parser.add_argument("--alone", action="store_true", help="leave the other checkers out")
    parser.add_argument("--turns", type=int, help="so many for every timed row")
    options = parser.parse_args()
    for name in options.rows:
        if name not in ROWS:
            parser.error(f"there is no row '{name}'; there are: {' '.join(ROWS)}")
    if options.turns is not None and options.turns < 1:
        parser.error("--turns must be at least 1")
    for tool in [] if options.alone else ["heaptrack", "valgrind"]:
        if not shutil.which(tool):
            parser.error(f"{tool} is not installed; --alone does without it")
    return options


def describe_machine(has_rivals: bool) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    facts = [
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}",
        f"load average {os.getloadavg()[0]:.1f} at the start",
        " ".join(platform.libc_ver()),
    ]
    for tool in ["heaptrack", "valgrind"] if has_rivals else []:
        facts.append(subprocess.check_output([tool, "--version"], text=True).strip())
    return ", ".join(facts)


def main() -> int:
    options = parse_arguments()
    # These unwind as Ctrl-C does, which kills the programs that are stopped between their turns.
    for request in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(request, signal.default_int_handler)
    bench = Bench(
        build=options.build.resolve(),
        product=(options.product or options.build).resolve(),
        lsan=options.lsan,
        is_quick=options.quick,
        has_rivals=not options.alone,
        turns=options.turns,
    )
    machine = describe_machine(bench.has_rivals)
    lines: list[Line] = []
    broken = []
    for name in options.rows or ROWS:
        began = time.monotonic()
        try:
            lines += ROWS[name](bench)
        except (Broken, OSError) as problem:
            print(f"{name}: {problem}", file=sys.stderr)
            broken.append(name)
        print(f"{name}: took {time.monotonic() - began:.0f} s", file=sys.stderr)
    print(f"\n{markdown(lines)}\n\n{'A quick run' if bench.is_quick else 'Measured'} on {machine}.")
    if broken:
        print(f"These rows failed: {' '.join(broken)}", file=sys.stderr)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
