"""The plots of a finding and of a process."""
from browser import find, open_everything, texts, visit, wait_for
from reports import from_json, program, run, showcase


def live_handles():
    visit(showcase("mixed").page)
    assert "buffer (user): 1 to 40" in wait_for(".process .legend")[0].text


def growth():
    report = showcase("names").json()
    series = [{"at": 1, "count": 2}, {"at": 9, "count": 30}, {"at": 17, "count": 41}]
    report["findings"][0]["series"] = series
    visit(from_json(report).page)
    open_everything()
    (line,) = find(".finding .plot polyline")
    heights = [float(point.split(",")[1]) for point in line.get_dom_attribute("points").split()]
    assert len(heights) == 3 and heights[0] > heights[1] > heights[2]


def leaked():
    visit(run(program("growth/piles"), "leaked").page)
    open_everything()
    assert "checkpoints" in texts(".finding .plot text")
