// One process: its handles, its teardown, and what was not tracked in it.
const processes = objects(report.processes);
const processExtras = new Map(processes.map((process, i) => [process, extras.processes[i]]));
const isTracked = (process) => processExtras.get(process).tracked;
const commandOf = (process) => text(process.name ?? process.command);

function processName(process) {
    const rank = Number.isInteger(process.rank) ? `rank ${process.rank}, ` : "";
    return `${rank}pid ${amount(process.pid)}`;
}

const processLabel = (process) => `${processName(process)} (${shortened(commandOf(process).replace(/^\S*\//, ""), 60)})`;

// Pids repeat between hosts and runs, so they serve only where a finding has no indexes.
const processesByPid = Map.groupBy(processes, (process) => process.pid);
function processesOf(finding) {
    const found = list(finding.processes).length > 0
        ? finding.processes.map((index) => processes[index])
        : list(finding.pids).flatMap((pid) => processesByPid.get(pid));
    return [...new Set(objects(found))];
}

function handleTable(process) {
    const numbers = ["created", "destroyed", "live", "peak"];
    const rows = objects(process.handles).map((row) =>
        el("tr", {}, el("th", { scope: "row" }, `${text(row.type)} (${text(row.api)})`),
            numbers.map((key) => el("td", {}, digits(row[key])))));
    return rows.length > 0 && table("Handles by type", ["type", ...numbers], rows);
}

function unfinishedExit(exit) {
    return exit && [
        callout("warning", text(exit.message)),
        objects([exit.destructor, ...objects(exit.threads).map((thread) => thread.stack)])
            .map((stack) => stackView(stack)),
    ];
}

const untrackedSentences = (process) => objects(process.untracked).map((entry) =>
    `Not tracked: ${[entry.api, entry.module, entry.reason].filter(text).join(": ")}`);

function processBody(process) {
    const calls = objects(objects(process.teardown).filter(isOfRuntime).map((step) => step.stack));
    return el("div", { class: "body" },
        untrackedSentences(process).map((sentence) => callout("warning", sentence)),
        unfinishedExit(process.unfinished_exit),
        handleTable(process),
        livePlot(process),
        process.live?.types_omitted > 0 && el("p", { class: "faint" },
            `The plot leaves out ${counted(process.live.types_omitted, "rarer type")}.`),
        timelinePicture("Teardown timeline", objects(process.teardown)),
        calls.length > 0 && disclosure({}, "Where runtimes were started and shut down",
            () => calls.map((stack) => stackView(stack))),
        factList([["Command", text(process.command)], ["Host", text(process.host)]]));
}

const ENDINGS = new Map([["running", "still running"], ["exec", "replaced by exec"], ["exit", "exited"]]);

function endingView(process) {
    const { signal, interrupted } = processExtras.get(process);
    const status = process.ended === "exit" && Number.isInteger(process.status) && ` with status ${process.status}`;
    const words = signal ? `ended by ${signal}` : [ENDINGS.get(process.ended) ?? "ended in an unknown way", status];
    return interrupted ? tag("warning", words) : el("span", { class: "faint" }, words);
}

function processView(process) {
    const summary = [
        tag("", processName(process)),
        el("span", { class: "headline" }, shortened(commandOf(process), 160),
            process.stopped && tag("", "stopped by its program"),
            isTracked(process) && objects(process.untracked).length > 0 && tag("warning", "not all tracked"),
            process.unfinished_exit && tag("warning", "exit did not finish")),
        endingView(process),
    ];
    return disclosure({ class: "process" }, summary, () => processBody(process));
}

const processRows = processes.map((process) => ({ process, node: processView(process) }));

// The summary line counts only the tracked processes, so the others stand apart.
const processGroups = [["tracked", true], ["untracked", false]].map(([title, tracked]) => ({
    title,
    heading: el("p", { class: "group faint" }),
    rows: processRows.filter((row) => isTracked(row.process) === tracked),
})).filter((group) => group.rows.length > 0);

function listProcesses(isWanted) {
    for (const { title, heading, rows } of processGroups) {
        for (const { process, node } of rows) node.hidden = !isWanted(process);
        const listed = rows.filter((row) => !row.node.hidden).length;
        const total = counted(rows.length, `${title} process`, `${title} processes`);
        heading.textContent = listed < rows.length ? `${digits(listed)} of ${total}` : total;
    }
}

function processesSection() {
    // A table of thousands of annotated types would delay the whole page.
    if (processes.length === 1 && list(processes[0].handles).length <= 100) openNow(processRows[0].node);
    return section("processes", "Processes", processGroups.map(({ heading, rows }) => [heading, rows.map((row) => row.node)]));
}
