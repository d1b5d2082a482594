// The page as a whole: its sections, the theme and the keys.
function switchTheme() {
    const root = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
}

function moveFocus(step) {
    const lines = [...document.querySelectorAll("section > details:not([hidden])")];
    const at = lines.findIndex((line) => line.contains(document.activeElement));
    lines[at < 0 ? 0 : at + step]?.firstChild.focus();
}

function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const actions = event.target.matches("input, select")
        ? { Enter: event.target === search && (() => moveFocus(1)) }
        : { "/": () => search.focus(), j: () => moveFocus(1), k: () => moveFocus(-1) };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
}

function changeFilters(values) {
    setFilters(values);
    saveFilters();
}

function findingsSection() {
    if (findingRows.length === 0) return section("findings", "Findings", el("p", { class: "empty" }, "There are no findings."));
    const form = el("div", { class: "controls", role: "search" },
        el("label", { class: "wide" }, "search", search), filters.map((filter) => filter.node),
        button({ id: "clear" }, "Clear filters", () => changeFilters([])));
    for (const event of ["input", "change"]) form.addEventListener(event, () => changeFilters(filterValues()));
    const key = (name) => el("kbd", {}, name);
    return section("findings", "Findings", form,
        el("p", { class: "bar" }, tally,
            button({ id: "open", class: "plain" }, "Open all", () => openAll(true)),
            button({ id: "close", class: "plain" }, "Close all", () => openAll(false)),
            el("span", { class: "keys faint" }, key("j"), " ", key("k"), " move, ",
                key("Enter"), " opens, ", key("/"), " searches")),
        noMatch);
}

// Why the run fails or may have missed something, apart from its findings.
function caveats() {
    const { unreadable, unmet, quotes_omitted: quotes } = report.summary;
    const untracked = [...new Set(processes.flatMap(untrackedSentences))];
    return [
        [...list(unreadable), ...list(unmet)].map((problem) => callout("error", text(problem))),
        untracked.length > 0 && callout("warning", eachOnItsLine(untracked.slice(0, 3)),
            untracked.length > 3 && el("a", { href: "#processes" }, `The processes list ${digits(untracked.length - 3)} more.`)),
        extras.limits.map((sentence) => callout("limit", `Limit reached: ${sentence}.`)),
        quotes > 0 && callout("limit", `The source lines of ${counted(quotes, "frame")} are left out: a run quotes 4 MiB at most.`),
    ];
}

// The entries that the run did not need, or what an update did.
const baselineSection = () =>
    extras.baseline.length > 0 && section("baseline-entries", "Baseline", callout("", eachOnItsLine(extras.baseline)));

function commandLine() {
    const commands = processes.filter((process) => process.is_command || processes.length === 1);
    const names = [...new Set(commands.map(commandOf))].map((name) => shortened(name, 200));
    return names.length > 0 && el("p", { id: "command" }, someOf(names.slice(0, 1), names.length));
}

const main = el("main", {}, caveats(), unknownLink,
    findingsSection(), memorySection(), suppressedSection(), baselineSection(), processesSection());
append(document.querySelector("nav"),
    [...main.querySelectorAll(":scope > section[id]")].map((node) =>
        el("a", { href: `#${node.id}` }, node.querySelector("h2").textContent)),
    button({ id: "theme", class: "plain", title: "Switch between light and dark" }, "Theme", switchTheme));
append(document.querySelector("header"), commandLine());
document.querySelector("main").replaceWith(main);
document.addEventListener("keydown", onKey);
// This comes for a followed link as well as for Back and Forward, even to the same address.
addEventListener("popstate", followAddress);
followAddress();
if (!linkedRow && unknownLink.hidden && drawn.length > 0) openNow(drawn[0].node);
