// The teardown timeline, as SVG.
const LANE = { width: 18, row: 24, letter: 7.6, most: 12 };
const isOfRuntime = (step) => step.event === "started" || step.event === "stopped";
const laneName = (step) =>
    isOfRuntime(step) ? `${text(step.runtime) || text(step.api)} runtime` : text(step.module);

// A lane for each runtime, and for each module that was both loaded and ended, from start to end.
function lanesOf(steps) {
    const ends = steps.filter((step) => step.event === "unloaded" || step.event === "destructors");
    const loaded = new Set(steps.filter((step) => step.event === "loaded").map(laneName));
    const owners = [...steps.filter(isOfRuntime), ...ends.filter((step) => loaded.has(laneName(step)))];
    return ["", ...new Set(owners.map(laneName))].slice(0, LANE.most);
}

// An excerpt may leave out a module's unloading, so its bar stops at its last step.
function lifeSpans(steps, lane) {
    const spans = [];
    let open = null;
    steps.forEach((step, row) => {
        if (laneName(step) !== lane) return;
        if (!open && (step.event === "started" || step.event === "loaded")) spans.push((open = { from: row }));
        if (open) open.to = step.event === "started" ? steps.length - 1 : row;
        if (step.event === "stopped" || step.event === "unloaded") open = null;
    });
    return spans;
}

function stepMark(step, x, y, colour) {
    if (step.event === "fault")
        return svg("path", { class: "cross", d: `M${x - 5} ${y - 5}l10 10m0 -10l-10 10` });
    if (step.event === "stopped" || step.event === "unloaded")
        return svg("rect", { class: `end ${colour}`, x: x - 6, y: y - 6, width: 12, height: 12 });
    return svg("circle", { class: colour, cx: x, cy: y, r: 4.5 });
}

function timelinePicture(title, steps) {
    if (steps.length === 0) return null;
    const lanes = lanesOf(steps);
    const x = (lane) => 16 + lane * LANE.width;
    const y = (row) => (row + 0.5) * LANE.row;
    const words = (step) => shortened(shown(text(step.text) || text(step.event)), 140);
    const longest = steps.reduce((most, step) => Math.max(most, words(step).length), 0);
    const [width, height] = [x(lanes.length) + longest * LANE.letter + 24, steps.length * LANE.row];
    const exit = steps.findIndex((step) => step.event === "exit-began");
    const picture = svg(
        "svg",
        { class: "timeline", width, height, role: "list" },
        exit >= 0 && svg("rect", { class: "exit", y: exit * LANE.row, width, height: height - exit * LANE.row }),
        svg("line", { class: "grid", x1: x(0), x2: x(0), y1: y(0), y2: y(steps.length - 1) }),
        lanes.map((lane, i) =>
            i > 0 && lifeSpans(steps, lane).map(({ from, to }) =>
                svg("line", { class: `life s${(i - 1) % 8}`, x1: x(i), x2: x(i), y1: y(from), y2: y(to) }))),
        steps.map((step, row) => {
            const lane = Math.max(lanes.indexOf(laneName(step)), 0);
            const colour = lane ? `s${(lane - 1) % 8}` : "";
            return svg("g", { role: "listitem", class: step.event === "fault" ? "fault" : "" },
                stepMark(step, x(lane), y(row), colour),
                svg("text", { x: x(lanes.length), y: y(row) + 4 }, words(step)));
        }),
    );
    return el("figure", {},
        el("figcaption", {}, title),
        el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": title }, picture),
        el("p", { class: "faint" }, "Time runs down.",
            picture.querySelector(".life") && " A bar is the life of a runtime or module.",
            picture.querySelector(".end") && " A square is the end of one.",
            exit >= 0 && " Exit is shaded."));
}

// A finding quotes the steps that explain it, and ends with the call at fault.
function excerptPicture(finding, process) {
    const lines = list(finding.timeline).map(text);
    const steps = lines.map((line, i) =>
        objects(process?.teardown).find((step) => step.text === line) ??
            { text: line, event: i === lines.length - 1 ? "fault" : "" });
    return timelinePicture("In this order", steps);
}
