"""What a check can do with the open page, in either browser."""
import itertools
import pathlib

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from engines import ENGINES, HEIGHT

DESKTOP, PHONE = 1200, 360
driver = None
_visits = itertools.count()


def start(name, driver_path):
    global driver
    driver = ENGINES[name](driver_path)
    return driver


def script(code, *arguments):
    return driver.execute_script(code, *arguments)


def wait_until(condition):
    """The limit only turns a hang into a failure."""
    return WebDriverWait(driver, 60, poll_frequency=0.02).until(lambda _: condition())


def expect_no_errors():
    """A browser logs a script's error, and any load that the page's policy refuses."""
    errors = driver.take_errors()
    assert not errors, errors
    assert not script("return performance.getEntriesByType('resource')")


def visit(page, fragment=""):
    """The query makes the browser load the page afresh, even if it is the one that is open."""
    driver.get(f"{pathlib.Path(page).resolve().as_uri()}?{next(_visits)}{fragment}")


def find(selector):
    return driver.find_elements(By.CSS_SELECTOR, selector)


def texts(selector):
    code = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
    return script(code, selector)


def listed():
    return texts(".finding > summary .headline")


def wait_for(selector):
    return wait_until(lambda: find(selector))


def press(*keys):
    ActionChains(driver).send_keys(*keys).perform()


def centred(node):
    """WebDriver would scroll it to an edge, where the bar at the top may cover it."""
    script("arguments[0].scrollIntoView({ block: 'center' })", node)
    return node


def click(selector):
    centred(find(selector)[0]).click()


def choose(key, start_of_name):
    names = texts(f"#{key} option")
    index = next(i for i, name in enumerate(names) if name.startswith(start_of_name))
    Select(centred(find(f"#{key}")[0])).select_by_index(index)


def search(words):
    """Enters them as a paste does. press() types, which costs a redraw for each letter."""
    code = """const box = document.getElementById("search");
        box.focus();
        box.select();
        document.execCommand("insertText", false, arguments[0])"""
    script(code, words)


def clipboard():
    """A page may not read the clipboard, so this pastes it into a box of its own."""
    box = script("return document.body.appendChild(document.createElement('textarea'))")
    box.send_keys(Keys.CONTROL, "v")
    return script("arguments[0].remove(); return arguments[0].value", box)


def open_everything():
    """Opening one part may add others, and each is filled a moment after it opens."""
    code = """const all = [...document.querySelectorAll("details")];
        all.forEach((node) => node.open = true);
        return all.every((node) => node.children.length > 1)"""
    wait_until(lambda: script(code))


def set_theme(theme):
    """Sets the system's theme: "light" or "dark"."""
    driver.set_theme(theme)
    wait_until(lambda: script(f"return matchMedia('(prefers-color-scheme: {theme})').matches"))


def set_width(width, height=HEIGHT):
    if script("return [innerWidth, innerHeight]") != [width, height]:
        driver.set_size(width, height)
        wait_until(lambda: script("return [innerWidth, innerHeight]") == [width, height])


def photograph(name):
    driver.save_screenshot(f"{name}.png")
