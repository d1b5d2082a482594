"""Taking a suppression from the page, and seeing what was suppressed."""
import json

from browser import centred, clipboard, find, listed, open_everything, texts, visit
from reports import HERE, from_json, scratch_file, showcase


def the_copied_lines_hide_their_findings():
    visit(showcase("mixed").page)
    open_everything()
    lines = []
    for button in find(".copy.suppression"):
        centred(button).click()
        lines.append(clipboard())
    assert len(lines) == 3 and all(texts("main")[0].count(line) == 1 for line in lines)
    entries = scratch_file("known.supp", "\n".join([*lines, "leak:absent"]))
    visit(showcase("mixed", f"--suppressions={entries}").page)
    assert not listed() and texts("#badges .tag") == ["passed"]
    assert texts(".entry > summary code") == lines
    open_everything()
    hidden = texts(".hidden-findings li")
    assert len(hidden) == 3 and any("40 × buffer" in row and "render" in row for row in hidden)
    assert "leak:absent known.supp:4" in texts(".unused")[0]


def a_long_list_says_what_it_leaves_out():
    visit(showcase("hundreds", f"--suppressions={scratch_file('all', 'leak:hundreds')}").page)
    open_everything()
    assert "hid 400" in texts(".entry > summary")[0] and "not list 350" in texts(".entry .body")[0]


def default_suppressions_are_listed():
    visit(from_json(json.loads((HERE.parents[1] / "fixtures/clang-0.1.0.json").read_text())).page)
    open_everything()
    assert "default" in texts(".entry .headline .tag")
    assert "LLVMContextRef" in texts(".hidden-findings li")[0]
