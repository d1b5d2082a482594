"""How long a browser takes to open the HTML page of a big report."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from estimates import estimate, plain, times
from table import SECONDS, TIMES, Line
from turns import Bench, run_once
from ways import Way, Work, handlesan

STOPWATCH = Path(__file__).resolve().parents[1] / "programs/page/stopwatch.py"
GROWTH = 10


def opening(bench: Bench, folder: str, count: int) -> Work:
    path = Path(folder, f"{count}.html")
    way = handlesan(bench.product, "--exitcode=0", f"--html={path}")
    way = replace(way, proof=rf"handlesan: {count:,} errors")
    run_once(way, Work([bench.program("many_stacks"), "findings", str(count)], count))
    return Work([path, str(count)], count)


def page(bench: Bench) -> Iterator[Line]:
    """opening the HTML page of many findings, in Chromium and Firefox"""
    count = bench.amount(5000)
    drivers = {"Chromium": "/usr/bin/chromedriver", "Firefox": os.environ.get("GECKODRIVER", "")}
    with tempfile.TemporaryDirectory() as folder:
        usual, large = opening(bench, folder, count), opening(bench, folder, count * GROWTH)
        for name, driver in drivers.items():
            words = ["/usr/bin/python3", "-B", str(STOPWATCH), name.lower(), driver]
            way = Way(name, words, proof="figure open")
            turns = bench.take({"usual": (way, usual), "large": (way, large)}, 3)
            title = f"the page of {count:,} findings opens in {name}"
            yield Line(title, "", estimate(turns, plain("usual", "open")), SECONDS, 2)
            title = f"the page of {count * GROWTH:,} over that; {GROWTH}× is linear"
            yield Line(title, "", estimate(turns, times("large", "open", "usual")), TIMES, GROWTH)
