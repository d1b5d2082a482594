// The controls above the list of findings. Each number in them counts findings of the whole report.
const frameWords = new Map(); // stacks share their frames

function wordsOfFrame(frame) {
    if (!frameWords.has(frame))
        frameWords.set(frame, [
            frame.function, frame.brief, frame.module, fullPlace(frame),
            text(frame.file) && `${frame.file}:${frame.line}`, ownLine(frame),
        ].map(text).join("\n"));
    return frameWords.get(frame);
}

function searchText({ finding, extra }) {
    const parts = [finding, ...objects(finding.by_path), ...objects(finding.symptoms), ...objects(finding.folded)];
    const stacks = objects(parts.flatMap((part) => [...list(part.stacks), part.stack]));
    const frames = stacks.flatMap((stack) => objects(stack.frames));
    const words = new Set([
        "in at", // the text report's headline ends "in FUNCTION at FILE:LINE"
        finding.severity, finding.held_by, extra.amount, ...list(extra.folded), ...list(finding.hints),
        ...list(finding.timeline), ...list(finding.commands),
        ...parts.flatMap((part) =>
            [part.kind, part.message, part.type, part.id, part.fingerprint, part.scope, ...list(part.names)]),
        ...stacks.flatMap((stack) => [stack.heading, stack.call, stackMark(finding, stack)?.[1]]),
        ...frames.map(wordsOfFrame),
    ]);
    return `${[...words].map(text).join("\n").toLowerCase()}\n`;
}

// A headline pasted from a log finds its row, once its prefix and punctuation are dropped.
// A word that ends in a line's number must match to its end, so that a.c:1 does not find a.c:12.
const searchWords = (query) =>
    query.toLowerCase().replace(/^.*handlesan:/, "").split(/[,.:;]?(?:\s+|$)/).filter(Boolean)
        .map((word) => (/.:\d+$/.test(word) ? `${word}\n` : word));

// `valuesOf` gives the choices that show a finding. `always` are offered even if none has them.
function filterFor(key, valuesOf, { nameOf = text, always = [] } = {}) {
    const counts = new Map(always.map((value) => [value, 0]));
    for (const value of findingRows.flatMap((row) => valuesOf(row.finding))) counts.set(value, (counts.get(value) ?? 0) + 1);
    const values = [...counts.keys()];
    const select = el("select", { id: key, autocomplete: "off" }, el("option", { value: "" }, "all"),
        values.map((value, i) => el("option", { value: i }, `${nameOf(value)}: ${digits(counts.get(value))}`)));
    return {
        control: select,
        node: el("label", {}, key, select),
        allows: (value) => select.value === "" || values[select.value] === value,
        shows: (row) => select.value === "" || valuesOf(row.finding).includes(values[select.value]),
    };
}

// A baseline holds no notes, so the summary line calls none of them new.
const baselineState = (finding) => (finding.severity === "note" ? [] : [finding.baselined ? "in it" : "new"]);

const processFilter = filterFor("process", processesOf, { nameOf: processLabel, always: processes.filter(isTracked) });
const filters = [
    filterFor("severity", (finding) => [finding.severity]),
    filterFor("kind", (finding) => [finding.kind]),
    filterFor("runtime", (finding) => [text(finding.runtime) || text(finding.api)], { nameOf: (name) => shortened(name, 60) }),
    processFilter,
    ...("baselined" in report.summary ? [filterFor("baseline", baselineState, { always: ["new", "in it"] })] : []),
];
const search = el("input", { id: "search", type: "search", autocomplete: "off", placeholder: "kind, function, file:line or any words" });
const controls = [search, ...filters.map((filter) => filter.control)];
const tally = el("span", { id: "tally", class: "faint", role: "status" });

const filterValues = () => controls.map((control) => control.value);

function applyFilters() {
    const words = searchWords(search.value);
    listRows(findingRows.filter((row) => filters.every((filter) => filter.shows(row)) &&
        words.every((word) => (row.words ??= searchText(row)).includes(word))));
    listProcesses(processFilter.allows);
    const total = counted(findingRows.length, "finding");
    tally.textContent = filterValues().some(Boolean) ? `${digits(matching.length)} of ${total}` : total;
}

// `values` are as filterValues gave them. An empty list clears the filters.
function setFilters(values) {
    controls.forEach((control, i) => {
        control.value = text(values[i]);
        if (control.selectedIndex < 0) control.value = ""; // the file was written again since
    });
    applyFilters();
}
