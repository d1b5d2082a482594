"""Usage: picture.py PAGE PNG

For `make picture`. Photographs the page from its top to the end of the plot of memory.
"""
import shutil
import sys

import browser

page, png = sys.argv[1:]
with browser.start("chromium", shutil.which("chromedriver")) as driver:
    browser.set_theme("light")
    browser.set_width(browser.DESKTOP)
    browser.visit(page)
    browser.script("document.documentElement.style.overflow = 'hidden'")
    plot = browser.find("#memory .chart")[0].rect
    browser.set_width(browser.DESKTOP, round(plot["y"] + plot["height"]) + 16)
    driver.save_screenshot(png)
