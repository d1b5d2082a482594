"""Themes, contrast, a phone's width and the keyboard. These leave screenshots to look at."""
from selenium.webdriver.common.keys import Keys

import browser
from browser import find, open_everything, press, script, set_theme, set_width, texts, visit
from reports import renderer, run, scratch_file, showcase

# Each text whose contrast with its background is below WCAG's 4.5.
_LOW_CONTRAST = """
    const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    const known = new Map();
    function luminance(colour) {
        if (!known.has(colour)) {
            pen.fillStyle = colour;
            pen.fillRect(0, 0, 1, 1);
            const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
                .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
            known.set(colour, 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05);
        }
        return known.get(colour);
    }
    function background(node) {
        const colour = getComputedStyle(node).backgroundColor;
        return colour === "rgba(0, 0, 0, 0)" ? background(node.parentElement) : colour;
    }
    return [...document.body.querySelectorAll(":not(script, option, svg *)")]
        .filter((node) => [...node.childNodes].some((child) => child.data?.trim()))
        .filter((node) => {
            const ratio = luminance(getComputedStyle(node).color) / luminance(background(node));
            return Math.max(ratio, 1 / ratio) < 4.5;
        }).map((node) => node.outerHTML);"""


def _pages():
    entries = scratch_file("known.supp", "leak:render\nleak:absent\n")
    return {
        "mixed": showcase("mixed", f"--suppressions={entries}").page,
        "renderer": renderer().page,
        "names": showcase("names").page,
        "crashed": run("sh", "-c", "kill -SEGV $$").page,
    }


def _is_light():
    colour = script("return getComputedStyle(document.body).backgroundColor")
    return int(colour[len("rgb(") :].split(",")[0]) > 128


def both_themes_are_legible_and_fit_a_phone():
    for name, page in _pages().items():
        visit(page)
        open_everything()
        for theme, width in (("light", browser.DESKTOP), ("dark", browser.PHONE)):
            set_theme(theme)
            set_width(width)
            browser.photograph(f"{name}.{theme}")
            assert _is_light() == (theme == "light")
            assert not script(_LOW_CONTRAST), script(_LOW_CONTRAST)
            assert script("return document.documentElement.scrollWidth") <= width, name


def a_button_overrides_the_systems_theme():
    visit(showcase("mixed").page)
    find("#theme")[0].send_keys(Keys.ENTER)
    assert not _is_light()


def keys_move_between_rows():
    visit(showcase("mixed").page)
    press("j", Keys.ENTER, "j", "j", "k", Keys.SPACE)
    assert [row.get_property("open") for row in find(".finding")] == [False, True, False]
    browser.wait_for(".finding[open] .body")
    press(Keys.TAB)
    assert texts(":focus") == ["Copy link"]
