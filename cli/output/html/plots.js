// The line plots: a finding's growth, and a process's live handles.
const CLOCKS = {
    checkpoint: ["checkpoint", "checkpoints"],
    creation: ["handle created", "handles created"],
    handle: ["handle ended", "handles ended"],
    task: ["task", "tasks"],
};
const clockNames = (clock) => (Object.hasOwn(CLOCKS, text(clock)) ? CLOCKS[clock] : ["step", "steps"]);

// Each line has a `name`, and one of its `values` for each of `stops`.
function linePlot({ lines, format, ...rest }) {
    return chart({
        ...rest,
        shapes: lines.map((line, i) => svg("polyline", {
            class: `line c${i}`,
            points: svgPoints(rest.stops.map((x, stop) => [x, rest.y.at(line.values[stop])])),
        })),
        keys: lines.map((line, i) => ({ name: line.name, swatch: `c${i}`, value: (stop) => format(line.values[stop]) })),
    });
}

// Why a plot of the process stops above zero, if the way that it ended is the reason.
function unfinishedReason(process) {
    if (process.ended === "running") return "the process was still running";
    if (process.ended === "signal") return "a signal ended the process before it could clean up";
    if (process.ended === "exec") return "the process called exec";
    return process.ended !== "exit" || process.leaks_unjudged ? "the process was not followed to a normal exit" : "";
}

const UNREPORTED = "suppressed, ignored or not checked, or a runtime's own";

function growthPlot(finding) {
    // A leak has the series of its first growth symptom.
    const growth = finding.growth ?? objects(finding.symptoms).find((symptom) => symptom.growth)?.growth;
    const isBytes = growth?.unit === "bytes";
    const series = objects(finding.series);
    if (series.length < 2) return null;
    const ticks = series.map((point) => amount(point.at));
    const values = series.map((point) => amount(isBytes ? point.bytes : point.count));
    const format = isBytes ? inByteUnits : (count) => counted(count, "handle");
    const rate = (value) => (value < 1 ? `${value.toPrecision(2)} ${isBytes ? "bytes" : "handles"}` : format(value));
    const [clock, peak] = [clockNames(growth?.clock), largest(values)];
    const top = values.indexOf(peak);
    const x = axisTo(largest(ticks));
    return linePlot({
        title: `Growth of the ${isBytes ? "bytes" : "handles"} that this stack holds`,
        notes: el("p", { class: "course" },
            `It rose from ${format(Math.min(...values.slice(0, top + 1)))} to a peak of ${format(peak)}`,
            finding.rate > 0 && `, by ${rate(amount(finding.rate))} for each ${clock[0]}`,
            growth?.per_second > 0 && ` (${rate(amount(growth.per_second))} a second)`,
            ".", values.at(-1) < peak && ` Then it fell to ${format(values.at(-1))}.`),
        lines: [{ name: typeName(finding), values }],
        x, xName: clock[1], y: (isBytes ? byteAxis : countAxis)(peak), format,
        stops: ticks.map(x.at), home: top,
        describe: (stop) => `After ${counted(ticks[stop], ...clock)}${stop === top ? ", at the peak" : ""}`,
    });
}

// The series stops at the last creation or checkpoint, which is before a program cleans up. So a
// last point, set apart from the clock, has what was alive at the end.
const END_WIDTH = 6;

function withEnd(axis) {
    const shrink = (at) => (at * (100 - END_WIDTH)) / 100;
    const ticks = axis.ticks.map(([at, label]) => [shrink(at), label]).filter(([at]) => at < 100 - 2.5 * END_WIDTH);
    return { at: (value) => shrink(axis.at(value)), ticks: [...ticks, [100, "end"]] };
}

function liveEnding(process, left) {
    if (left === 0) return "Every handle of the types in this plot was released by the end.";
    const hasLeak = objects(report.findings).some((finding) =>
        finding.kind === "leak" && processesOf(finding).includes(process));
    const reason = unfinishedReason(process) ||
        (hasLeak ? "see the leaks among the findings" : `no finding names them, so they are ${UNREPORTED}`);
    return `Of the types in this plot, ${counted(left, "handle was", "handles were")} still alive at the end: ${reason}.`;
}

function livePlot(process) {
    const types = objects(process.live?.types).slice(0, 8);
    const points = largest(types.map((type) => list(type.counts).length));
    if (points < 2) return null;
    const ticks = Array.from({ length: points }, (_, i) => i * amount(process.live.stride) + 1);
    const lines = types.map(({ api, type, counts }) => ({
        name: `${text(type)} (${text(api)})`,
        values: [
            ...ticks.map((_, i) => amount(list(counts)[i])),
            amount(objects(process.handles).find((row) => row.api === api && row.type === type)?.live),
        ],
    }));
    const sums = [...ticks, "end"].map((_, stop) => lines.reduce((sum, line) => sum + line.values[stop], 0));
    const [clock, x] = [clockNames(process.live.clock), withEnd(axisTo(ticks.at(-1)))];
    return linePlot({
        title: "Live handles, at their fewest in each interval",
        notes: el("p", { class: "course" }, liveEnding(process, sums.at(-1))),
        lines, x, xName: clock[1], y: countAxis(largest(lines.flatMap((line) => line.values))), format: digits,
        stops: [...ticks.map(x.at), 100], home: sums.indexOf(largest(sums)),
        describe: (stop) => (stop < points ? `After ${counted(ticks[stop], ...clock)}` : "At the end"),
    });
}
