"""The plots of a finding and of a process, and the view of memory."""
from selenium.webdriver import ActionChains, Keys

import browser
from browser import centred, choose, click, find, open_everything, script, texts, visit, wait_for
from reports import from_json, program, run, showcase


def _shape(*arguments):
    return run(program("peak/shapes"), *arguments)


def _says(selector, words):
    assert any(words in text for text in texts(selector)), texts(selector)


def _rows(when):
    """The bytes, handles and share of each location."""
    cells = texts(f".held.at-{when} td")
    return [cells[i : i + 3] for i in range(0, len(cells), 3)]


def _last_height(selector):
    points = find(selector)[0].get_dom_attribute("points")
    return 100 - float(points.split(",")[-1])


def growth_that_was_freed_at_exit():
    visit(_shape("freed_at_exit").page)
    open_everything()
    _says(".finding .course", "from 5 handles to a peak of 495 handles, by 5 handles for each")
    _says(".finding .course", "fell to 0 handles")
    assert texts(".finding .chart .value") == ["495 handles"]


def a_leak_has_the_plot_of_its_growth():
    visit(run(program("growth/piles"), "leaked").page)
    open_everything()
    assert texts(".finding .x-name") == ["checkpoints"]
    assert _last_height(".finding .chart polyline") > 50


def a_clean_run_ends_at_zero():
    visit(_shape("spike", "fixed").page)
    open_everything()
    _says(".memory .course", "The peak was 5.25 MiB in 3 handles. All of it was freed by the end.")
    assert not find(".held.at-end")
    lines = [line.get_dom_attribute("points") for line in find(".process .chart polyline")]
    legend = texts(".process .chart .name")
    assert lines[legend.index("cl_mem (opencl)")].endswith(" 100.00,100.00")


def a_plot_that_ends_above_zero_says_why():
    visit(_shape("ignored").page)
    _says(".memory .course", "was still held: no finding names its lines, so it is suppressed")
    visit(run(program("peak/random"), "1", "50", "kill").page)
    open_everything()
    for plot in (".memory", ".process"):
        _says(f"{plot} .course", "a signal ended the process")
    visit(showcase("mixed").page)
    open_everything()
    _says(".process .course", "Of the types in this plot, ")
    _says(".process .course", "still alive at the end: see the leaks")


def what_was_alive_at_the_peak():
    visit(_shape("spike").page)
    assert _rows("peak") == [["4 MiB", "1", "76%"], ["1 MiB", "1", "19%"], ["256 KiB", "1", "5%"]]
    assert _rows("end") == [["1 MiB", "1", "100%"]]
    assert "ALLOCATE(4096)" in texts(".at-peak summary code")[0]
    click(".at-peak summary")
    assert "allocated by clCreateBuffer" in wait_for(".at-peak .stack")[0].text
    assert len(find(".at-peak a")) == 1
    click(".at-peak a")
    assert "leak" in wait_for(".finding.linked[open]")[0].text


def keys_and_pointer_read_the_values():
    visit(_shape("spike", "fixed").page)
    # A scroll under a resting pointer would move the cursor, some time later.
    ActionChains(browser.driver, duration=0).move_to_element(find("h1")[0]).perform()
    assert texts(".memory .value") == ["4 MiB", "256 KiB", "1 MiB", "1 MiB"]
    area = centred(find(".memory .area")[0])
    area.send_keys(Keys.END)
    assert texts(".memory .reading") == ["At the end: 0 bytes"]
    area.send_keys(Keys.ESCAPE, Keys.ARROW_LEFT)
    assert texts(".memory .value") == ["0 bytes", "256 KiB", "1 MiB", "1 MiB"]
    area.send_keys(Keys.ESCAPE)
    _says(".memory .reading", "At the peak")
    ActionChains(browser.driver).move_to_element(centred(area)).perform()
    browser.wait_until(lambda: texts(".memory .reading")[0].endswith(": 1.25 MiB"))


def small_locations_are_folded_and_fit_a_phone():
    visit(_shape("many_lines").page)
    assert len(find(".memory polygon")) == 9 and "other locations" in texts(".memory .name")
    assert len(_rows("peak")) == 25 and _rows("peak")[-1] == ["21 KiB", "6", "5%"]
    browser.set_width(browser.PHONE)
    open_everything()
    assert script("return document.documentElement.scrollWidth") <= browser.PHONE


def each_process_has_its_own_peak():
    visit(from_json(_shape("two_processes").json()).page)
    _says(".memory .course", "48 KiB")
    choose("memory-process", "16 KiB")
    _says(".memory .course", "16 KiB")


def a_saved_report_may_hold_anything():
    odd_values = [None, -1, "<img src=x>", [], [None, "x", -5], {}, 2**62]
    for turn in range(len(odd_values)):
        report = _shape("spike").json()
        memory = report["processes"][0]["memory"]
        for record in (*memory["locations"], memory):
            for i, key in enumerate(record):
                if i % 2 == turn % 2 and key not in ("peak_bytes", "locations"):
                    record[key] = odd_values[(turn + i) % len(odd_values)]
        visit(from_json(report).page)
        open_everything()
        assert find(".memory") and not find("img")
        browser.expect_no_errors()
