"""Usage: stopwatch.py chromium|firefox DRIVER PAGE FINDINGS

For `make bench`. Prints the seconds from the start of the navigation until the page has been drawn.
"""
import sys

import browser

name, driver, page, findings = sys.argv[1:]
with browser.start(name, driver):
    browser.set_width(browser.DESKTOP)
    browser.visit(page)
    milliseconds = browser.driver.execute_async_script(
        "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"
    )
    assert browser.texts("#tally") == [f"{int(findings):,} findings"]
    print("figure open", milliseconds / 1000)
