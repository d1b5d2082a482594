"""Measures what the heap sampler costs on the LLVM loop, beside heaptrack and Valgrind.

The figure is the CPU time of the whole command, report included. The ways take turns, so a change
in the machine's load reaches them all, and each is compared with the bare run of the same turn.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile


def cpu_seconds(command: list[str]) -> float:
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(command, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            output.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{output.read().decode(errors='replace')}")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("handlesan")
    parser.add_argument("loop")
    parser.add_argument("--rounds", type=int, default=1500)
    parser.add_argument("--turns", type=int, default=21)
    parser.add_argument("--slow-turns", type=int, default=3, help="for heaptrack and Valgrind")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        ways = {
            "bare": [],
            "handlesan": [options.handlesan, "run"],
            "handlesan --heap": [options.handlesan, "run", "--heap"],
        }
        slow_ways = {
            "heaptrack": ["heaptrack", "-o", os.path.join(folder, "trace")],
            "valgrind": ["valgrind", "--tool=massif", f"--massif-out-file={folder}/massif"],
        }
        for name, prefix in slow_ways.items():
            if not shutil.which(prefix[0]):
                sys.exit(f"{name} is not installed")
        times: dict[str, list[float]] = {name: [] for name in ways | slow_ways}
        for turn in range(options.turns):
            order = list(ways.items())
            order = order[turn % len(order) :] + order[: turn % len(order)]
            for name, prefix in order + (list(slow_ways.items()) * (turn < options.slow_turns)):
                work = [options.loop, str(options.rounds), "checkpoints"]
                times[name].append(cpu_seconds(prefix + work))
                print(f"turn {turn + 1}: {name}: {times[name][-1]:.2f} s", file=sys.stderr)

    print(f"{options.rounds} rounds; medians, and the range over the turns")
    for name, seconds in times.items():
        ratios = [own / bare for own, bare in zip(seconds, times["bare"])]
        if ratios:
            print(
                f"{name:18} {statistics.median(seconds):7.2f} s  {statistics.median(ratios):6.3f}x"
                f"  ({min(ratios):.3f} to {max(ratios):.3f}, {len(ratios)} turns)"
            )


if __name__ == "__main__":
    main()
