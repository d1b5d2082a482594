"""Usage: browse.py chromium|firefox DRIVER HANDLESAN PROGRAMS

Starts that browser once, and runs every public function of every checks_*.py here. A check
makes its pages with reports.py and looks at them with browser.py. PAGE_CHECKS=WORD in the
environment runs only the checks with that word in their name. Pages and screenshots stay in the
current folder.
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
        return False
    finally:
        browser.photograph(name)


def main():
    name, driver, reports.HANDLESAN, reports.PROGRAMS = sys.argv[1:]
    chosen = [check for check in checks() if os.environ.get("PAGE_CHECKS", "") in check[0]]
    with browser.start(name, driver):
        results = [passes(*check) for check in chosen]
    return 0 if results and all(results) else 1


sys.exit(main())
