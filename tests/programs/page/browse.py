"""Usage: browse.py chromium|firefox DRIVER first|second HANDLESAN PROGRAMS

Starts that browser once, and runs that half of the checks, which are the public functions of
checks_*.py here. A check makes its pages with reports.py and looks at them with browser.py.
PAGE_CHECKS=WORD in the environment runs only the checks with that word in their name. Pages and
screenshots stay in the current folder.
"""
import importlib
import inspect
import os
import pathlib
import sys
import traceback

import browser
import reports


def checks():
    for path in sorted(pathlib.Path(__file__).parent.glob("checks_*.py")):
        for name, function in vars(importlib.import_module(path.stem)).items():
            if inspect.isfunction(function) and function.__module__ == path.stem and name[0] != "_":
                yield f"{path.stem}.{name}", function


def passes(name, check):
    try:
        browser.set_theme("light")
        browser.set_width(browser.DESKTOP)
        check()
        browser.expect_no_errors()
        return True
    except Exception:
        print(f"FAILED {name}\n{traceback.format_exc()}", file=sys.stderr)
        browser.photograph(name)
        return False


def main():
    name, driver, half, reports.HANDLESAN, reports.PROGRAMS = sys.argv[1:]
    chosen = [check for check in checks() if os.environ.get("PAGE_CHECKS", "") in check[0]]
    assert chosen, "no check has PAGE_CHECKS in its name"
    middle = len(chosen) // 2
    halves = {"first": chosen[:middle], "second": chosen[middle:]}
    with browser.start(name, driver):
        results = [passes(*check) for check in halves[half]]
    return 0 if all(results) else 1


sys.exit(main())
