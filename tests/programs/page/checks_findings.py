"""What a finding shows when it is opened."""
import json
import re

from selenium.webdriver.common.keys import Keys

import browser
from browser import click, find, listed, open_everything, press, script, search, texts, visit
from browser import wait_for
from reports import HERE, from_json, renderer, run, scratch_file, showcase


def the_first_is_open_and_leads_with_its_line():
    visit(showcase("mixed").page)
    assert texts("#badges .tag") == ["failed"]
    (first,) = find(".finding .body > :first-child")
    assert "showcase.c:" in first.text and "in drain_queue" in first.text
    assert "@late" in texts(".location .here")[0] and len(find(".location .number")) == 5
    assert texts(".finding .timeline .fault") == ["handlesan_used was called"]
    (life,), (end,) = find(".finding .timeline .life"), find(".finding .timeline .end")
    assert life.rect["y"] < end.rect["y"] < find(".fault")[0].rect["y"]


def an_unpaired_retain_stands_out():
    visit(showcase("mixed").page)
    press("/", "hand_to_interop", Keys.ENTER, Keys.ENTER)
    rows = wait_for(".history > ol > li")
    assert len(listed()) == 1 and "event" in listed()[0]
    assert "@unpaired" in texts(".stack.error")[0]
    assert texts(".history figcaption") == ["References to 1 handle: 5 taken, 4 released"]
    assert texts(".history .change") == ["+1", "+3", "−3", "+1", "−1"]
    (unpaired,) = texts(".history [data-verdict=unpaired]")
    assert "hand_to_interop" in unpaired and "1 never released" in unpaired
    assert len({row.rect["x"] for row in rows}) == 1
    colours = [row.value_of_css_property("background-color") for row in find(".history summary")]
    assert colours.count(colours[3]) == 1
    open_everything()
    (history,) = texts(".history")
    assert "outer frames are left out" in history and "--depth" not in history


def holder_names_and_other_paths():
    assert not renderer("fixed").json()["findings"]
    visit(renderer().page)
    press("/", "texture_cache", Keys.ENTER)
    assert len(listed()) == 1
    click("#open")
    assert wait_for(".holder")[0].text == "texture_cache, in renderer"
    assert texts(".finding[open] dd code")[1:] == ["grass", "rock", "sky"]
    assert texts(".paths > summary")[0].startswith("2 call paths lead here")
    click(".paths > summary")
    assert 'load_texture("sky")' in wait_for(".paths .stack")[0].text


def frames_that_are_not_the_users_are_folded():
    visit(renderer().page)
    search("texture_cache")
    click("#open")
    stack = ".finding[open] .body > .stack"
    library, startup = wait_for(f"{stack} .folded > summary")
    assert library.text == "1 frame of the standard library" and "start-up code" in startup.text
    assert texts(f"{stack} .name")[:2] == ["load_texture(char const*)", "load_level()"]
    library.send_keys(Keys.ENTER)
    assert "std::for_each" in wait_for(f"{stack} .folded .name")[0].text


def pending_work():
    visit(renderer().page)
    open_everything()
    (work,) = texts(".stack.warning")
    assert "pending work" in work and "clEnqueueSVMMemcpy(queue" in work


def python_frames():
    python = ["/usr/bin/python3", "-B", HERE / "tiles.py"]
    assert run(*python, "fixed").status == 0
    visit(run(*python).page)
    assert "tiles.py:" in texts(".location b")[0] and texts(".location .tag") == ["Python"]
    assert "cl.Buffer" in texts(".location .here")[0]
    assert "Python" in texts(".stack .located")[0] and "the binding" in texts(".folded")[0]


def reports_of_the_release():
    for path in sorted((HERE.parents[1] / "fixtures").glob("*-0.1.0.json")):
        report = from_json(json.loads(path.read_text()), "--default-suppressions=no")
        visit(report.page)
        open_everything()
        assert len(find(".location")) == len(report.json()["findings"]) > 0, path
        page = script("return document.body.querySelector('main').textContent")
        assert "undefined" not in page and "NaN" not in page, path


def names_stay_text():
    visit(showcase("names").page)
    open_everything()
    (headline,) = listed()
    assert "\"'</script><img src=x onerror=document.title='run'><!--]]>&amp;" in headline
    assert r"\x1b[2J\x0d\x0a\xff" in headline and r"\u202e" in headline
    assert "/* </script><b>& */" in texts(".location .here")[0]
    assert not find("img, .source b") and len(find("script")) == 4
    assert browser.driver.title.startswith("handlesan: 1 error")


def what_a_handle_keeps_alive():
    report = showcase("names").json()
    report["findings"][0]["folded"] = [{"api": "other", "type": "<part>", "count": 2}]
    visit(from_json(report).page)
    open_everything()
    assert texts(".finding .includes") == ["it keeps alive: 2 <part> (other)"]


def odd_fields():
    """A number stands in each field whose type the reader of saved reports does not check."""
    report = showcase("mixed").json()
    late, leak, retained = report["findings"]
    late["hints"] = late["stacks"][0]["heading"] = late["stacks"][0]["frames"][0]["source"] = -7
    late["stacks"][1]["frames"][0]["source"]["first"] = leak["stacks"][0]["frames"][0]["file"] = -7
    retained["histories"][0]["calls"] = report["processes"][0]["live"]["types"][0]["counts"] = -7
    retained["stacks"] = []
    visit(from_json(report).page)
    open_everything()
    assert len(listed()) == 3


def a_script_error_is_noticed():
    """Without this, a browser that stopped logging would make every check blind to errors."""
    visit(scratch_file("broken.html", "<!DOCTYPE html><meta charset=utf-8><script>oops()</script>"))
    assert "oops" in str(browser.wait_until(browser.driver.take_errors))


def the_text_report_stays_without_scripts():
    """A policy that blocked the scripts would log errors at a time of the browser's choosing."""
    page = showcase("mixed").page.read_text()
    visit(scratch_file("r.html", re.sub('<script( type="module")?>', '<script type="off">', page)))
    assert "use-after-teardown" in find("#plain")[0].text and find("#badges")[0].text == "failed"
