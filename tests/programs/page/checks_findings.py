"""What a finding shows when it is opened."""
from selenium.webdriver.common.keys import Keys

import browser
from browser import choose, find, listed, open_everything, press, texts, visit, wait_for
from reports import from_json, program, run, scratch_file, showcase


def mixed():
    visit(showcase("mixed").page)
    assert texts("header .tag") == ["failed"]
    assert not find(".finding .body")
    press("j", Keys.ENTER)
    wait_for(".finding .body")
    assert "@late" in texts(".finding .source .here")[0]
    assert texts(".finding .timeline .fault") == ["handlesan_used was called"]
    (life,), (end,) = find(".finding .timeline .life"), find(".finding .timeline .end")
    assert life.rect["y"] < end.rect["y"] < find(".fault")[0].rect["y"]
    press("/", "hand_to_interop", Keys.ENTER, Keys.ENTER)
    wait_for(".history")
    assert len(listed()) == 1 and "event" in listed()[0]
    (unpaired,) = texts(".retains [data-verdict=unpaired]")
    assert "@unpaired" in unpaired and "1 never released" in unpaired
    open_everything()


def crowd():
    baseline = f"--baseline={showcase('hundreds').saved}"
    both = ["sh", "-c", "$0 mixed; $0 hundreds", program("formats/showcase")]
    visit(run("--checks=leak,use-after-teardown", baseline, *both).page)
    everything = listed()
    assert len(everything) == 403
    choose("kind", "use-after-teardown")
    assert listed() == everything[:1]


def names_stay_text():
    visit(showcase("names").page)
    open_everything()
    (headline,) = listed()
    assert "\"'</script><img src=x onerror=document.title='run'><!--]]>&amp;" in headline
    assert r"\x1b[2J\x0d\x0a\xff" in headline and r"\u202e" in headline
    assert "/* </script><b>& */" in texts(".source .here")[0]
    assert not find("img, .source b") and len(find("script")) == 2
    assert browser.driver.title.startswith("handlesan: 1 error")


def what_a_handle_keeps_alive():
    report = showcase("names").json()
    report["findings"][0]["folded"] = [{"api": "other", "type": "<part>", "count": 2}]
    visit(from_json(report).page)
    open_everything()
    assert "it keeps alive: 2 <part> (other)" in texts(".finding dd div")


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
