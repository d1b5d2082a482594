"""Filters, search, links to findings, and the browser's history."""
import re

from selenium.webdriver.common.keys import Keys

import browser
from browser import choose, click, clipboard, find, listed, script, search, texts, visit, wait_until
from reports import crowd, from_json, showcase


def _state():
    """What the controls say, and how many findings the list has."""
    chosen = texts(".controls option:checked")
    return [name for name in chosen if name != "all"], _query(), len(listed())


def _query():
    return find("#search")[0].get_property("value")


def _expect(state):
    wait_until(lambda: _state() == state)


def _follow(name):
    script("location.hash = arguments[0]", name)


def _expect_shown(finding):
    """It is open, has the focus, and its row is what one sees at that point of the window."""
    code = """const row = document.querySelector(".linked[open] > summary");
        const box = row?.getBoundingClientRect();
        return row === document.activeElement &&
            row.contains(document.elementFromPoint(box.x + 50, box.y + 8)) && row.textContent"""
    wait_until(lambda: finding["message"] in (script(code) or ""))
    assert len(find(".linked")) == 1 and find(".linked .location")


def each_filter_and_one_button_that_clears_them():
    visit(crowd().page)
    everything = listed()
    assert len(everything) == 403
    choose("kind", "use-after-teardown")
    assert listed() == everything[:1]
    choose("kind", "all")
    choose("runtime", "gpu")
    assert len(listed()) == 1 and "event" in listed()[0]
    choose("process", next(name for name in texts("#process option") if "hundreds" in name))
    assert not listed() and find("#no-match")[0].is_displayed()
    choose("runtime", "all")
    assert texts("#tally") == ["400 of 403 findings"] and len(find(".process:not([hidden])")) == 1
    assert texts("#processes .group") == ["1 of 2 tracked processes", "0 of 1 untracked process"]
    search("kernel_39")
    assert len(listed()) == 11
    click("#clear")
    assert _state() == ([], "", 403) and texts("#tally") == ["403 findings"]


def search_finds_kinds_lines_and_explanations():
    report = showcase("mixed")
    late = report.json()["findings"][0]
    line = late["location"]["line"]
    visit(report.page)
    first = listed()[:1]
    explanation = " ".join(late["hints"][0].split()[:6])
    headline = report.text.splitlines()[0]
    place = f"formats/showcase.c:{line}"
    for words in ("USE-AFTER-teardown", place, explanation, headline, late["id"]):
        search(words)
        assert listed() == first, words
    search(f"showcase.c:{line // 10}")
    assert not listed()


def each_number_has_one_meaning():
    report = crowd().json()
    note = next(finding for finding in report["findings"] if finding["kind"] != "leak")
    note["severity"] = "note"
    report["summary"]["errors"] -= 1
    visit(from_json(report).page)
    (summary,) = texts("#summary")
    assert re.match(r"402 errors, 2 new since the baseline, 1 note.* in 2 processes\.", summary)
    assert texts("#severity option") == ["all", "error: 402", "note: 1"]
    assert texts("#baseline option") == ["all", "new: 2", "in it: 400"]
    assert len(texts("#process option")[1:]) == 2
    assert texts("#processes .group") == ["2 tracked processes", "1 untracked process"]
    choose("baseline", "new")
    assert len(listed()) == 2


def a_link_opens_its_finding():
    findings = crowd().json()["findings"]
    visit(crowd().page, "#" + findings[300]["id"])
    _expect_shown(findings[300])
    choose("kind", "use-after-teardown")
    _follow(findings[300]["id"])
    _expect_shown(findings[300])
    assert _state() == ([], "", 403)
    _follow(findings[-1]["fingerprint"])
    _expect_shown(findings[-1])


def odd_and_repeated_ids_have_their_own_links():
    report = showcase("mixed").json()
    for finding in report["findings"]:
        finding["id"] = "a/b é<"
    visit(from_json(report).page, "#a/b é<")
    _expect_shown(report["findings"][0])
    click("#open")
    browser.centred(browser.wait_for(".finding:last-of-type .copy.link")[0]).click()
    _follow(clipboard().partition("#")[2])
    _expect_shown(report["findings"][-1])


def a_long_list_is_drawn_in_parts():
    report = showcase("hundreds").json()
    first = report["findings"][0]
    first["stacks"][0]["frames"][1:] = []
    report["findings"] = [
        first | {"id": f"{i:016x}", "fingerprint": f"2-{i:016x}", "type": f"kernel_{i}"}
        for i in range(1100)
    ]
    report["summary"]["errors"] = 1100
    saved = from_json(report)
    far = saved.json()["findings"][1050]
    visit(saved.page, "#" + far["id"])
    _expect_shown(far)
    assert len(listed()) == 501 and texts("#more .faint") == ["599 more findings"]
    click("#show-more")
    assert len(listed()) == 1001
    click("#show-all")
    assert len(set(listed())) == 1100 and listed()[1050] == texts(".linked .headline")[0]
    assert not find("#more")[0].is_displayed()
    search("kernel_109")
    assert len(listed()) == 11


def a_button_copies_the_link():
    finding = showcase("mixed").json()["findings"][0]
    visit(showcase("mixed").page, "#processes")
    (button,) = find(".copy.link")
    button.send_keys(Keys.ENTER)
    wait_until(lambda: button.text == "Copied")
    assert clipboard() == browser.driver.current_url.replace("#processes", f"#{finding['id']}")


def an_unknown_id_says_so():
    visit(showcase("mixed").page, "#0123%zz<b>")
    (notice,) = find("#unknown-link")
    assert "no finding with the id 0123%zz" in notice.text and len(listed()) == 3
    click("nav a[href='#processes']")
    wait_until(lambda: not notice.is_displayed())


def back_forward_and_reload():
    driver, findings = browser.driver, crowd().json()["findings"]
    filtered, cleared = (["leak: 402"], "kernel_39", 11), ([], "", 403)
    visit(crowd().page)
    choose("kind", "leak")
    search("kernel_39")
    _follow(findings[0]["id"])
    _expect(cleared)
    driver.back()
    _expect(filtered)
    driver.refresh()
    _expect(filtered)
    driver.forward()
    _expect(cleared)
    _expect_shown(findings[0])
    choose("baseline", "in it")
    driver.get("about:blank")
    driver.back()
    _expect((["in it: 400"], "", 400))
