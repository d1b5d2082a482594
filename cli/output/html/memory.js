// The bytes that a process held over its run, stacked by location, and what was alive at the peak.
const sumOf = (items, key) => items.reduce((sum, item) => sum + amount(item[key]), 0);
const memoryLine = (place) => (place.location ? framePlace(place.location) : "unknown code");
const isPlotted = (place) => list(place.bytes).length > 0;

function elapsed(milliseconds) {
    const units = [[7200e3, 3600e3, "h"], [120e3, 60e3, "min"], [1e3, 1e3, "s"], [0, 1, "ms"]];
    const [, length, name] = units.find(([least]) => Math.max(milliseconds, 0) >= least);
    return `${digits(Number((milliseconds / length).toPrecision(3)))} ${name}`;
}

// The layers of the stack, from the bottom. Each has a value for each point, and one for the end.
// Those that last go beneath those that come and go, so that a spike does not bend the base.
function memoryLayers(memory, totals) {
    const layers = objects(memory.locations).filter(isPlotted).slice(0, 8).map((place, i) => ({
        name: [fileName(memoryLine(place)), " ", el("span", { class: "faint" }, typeName(place))],
        swatch: `c${i}`,
        values: totals.map((_, at) => amount(at < totals.length - 1 ? place.bytes[at] : place.end_bytes)),
    }));
    const steadiness = ({ values }) => percentOf(values.reduce((sum, value) => sum + value), largest(values));
    const rest = totals.map((total, at) =>
        Math.max(layers.reduce((left, layer) => left - layer.values[at], total), 0));
    if (rest.some(Boolean)) layers.push({ name: "other locations", swatch: "other", values: rest });
    return layers.sort((a, b) => steadiness(b) - steadiness(a));
}

// Each value holds from its edge to the next.
const staircase = (edges, values, y) =>
    values.flatMap((value, at) => [[edges[at], y.at(value)], [edges[at + 1], y.at(value)]]);

function stackedShapes(layers, edges, y) {
    let floor = layers[0]?.values.map(() => 0);
    return layers.map((layer) => {
        const under = staircase(edges, floor, y).reverse();
        floor = floor.map((value, at) => value + layer.values[at]);
        return svg("polygon", { class: layer.swatch, points: svgPoints([...staircase(edges, floor, y), ...under]) });
    });
}

function memoryChart(memory) {
    const highs = list(memory.highs).map(amount);
    if (highs.length === 0) return null;
    const [totals, stride] = [[...highs, amount(memory.end_bytes)], Math.max(amount(memory.stride), 1)];
    const timeAt = (point) => elapsed(amount(list(memory.milliseconds)[Math.min(point, highs.length - 1)]));
    const isLong = amount(list(memory.milliseconds).at(-1)) >= 1000;
    const x = withEnd(axisTo(highs.length * stride, (change) =>
        [compactNumber(change), isLong && el("span", {}, timeAt(Math.floor(change / stride)))]));
    const y = byteAxis(largest(totals));
    const edges = [...totals.map((_, at) => x.at(at * stride)), 100];
    const stops = totals.map((_, at) => (edges[at] + edges[at + 1]) / 2);
    const peak = Math.min(Math.max(Math.floor(amount(memory.peak_point)), 0), highs.length - 1);
    const layers = memoryLayers(memory, totals);
    const lows = totals.map((total, at) => (at < highs.length ? amount(list(memory.lows)[at]) : total));
    // A step of many changes can hide a deep fall, so a line shows the least that each held.
    const hasLows = stride >= 8;
    const moment = (at) => (at === highs.length ? "At the end" : `${at === peak ? "At the peak, about" : "About"} ${timeAt(at)} in`);
    return chart({
        title: "Bytes held, by the line that allocated them",
        x, y, stops, home: peak,
        xName: stride === 1 ? "allocations and frees, in order"
            : `allocations and frees, in order; each step is the highest moment of ${digits(stride)}`,
        shapes: [
            stackedShapes(layers, edges, y),
            hasLows && svg("polyline", { class: "line low", points: svgPoints(staircase(edges, lows, y)) }),
        ],
        marks: el("div", { class: "peak-mark", style: `left: ${stops[peak]}%; bottom: ${y.at(highs[peak])}%` }),
        describe: (at) => `${moment(at)}: ${inByteUnits(totals[at])}`,
        keys: [
            ...layers.map((layer) => ({ ...layer, value: (at) => inByteUnits(layer.values[at]) })).reverse(),
            ...(hasLows ? [{ name: "least in the step", swatch: "low", value: (at) => inByteUnits(lows[at]) }] : []),
        ],
    });
}

// --- The tables. `when` is "peak" or "end".

function memoryPlace(place) {
    const [frame] = objects([place.location]);
    const summary = [
        el("span", { class: "line-name" }, memoryLine(place)), " ",
        el("span", { class: "faint" }, frame && `${shortened(frameName(frame), 60)} · `, typeName(place),
            place.internal === true && ", a library's own"),
        frame && ownLine(frame) && el("code", {}, ownLine(frame).trim()),
    ];
    // Only `location` has the source lines, so it takes its own place in the stack.
    const isLocation = (other) => frame && framePlace(other) === framePlace(frame) && other.function === frame.function;
    const located = (stack) => ({ ...stack, frames: objects(stack.frames).map((one) => (isLocation(one) ? frame : one)) });
    return [
        disclosure({}, summary, () => [
            stackView(located(objects([place.stack])[0] ?? {}), { location: frame }),
            place.paths > 1 && el("p", { class: "faint" }, `Of ${digits(place.paths)} call paths, this held the most.`),
        ]),
        text(place.finding) && el("a", { href: linkTo(place.finding) }, "See the finding"),
    ];
}

function memoryTable(memory, when, caption) {
    const [bytes, count] = [`${when}_bytes`, `${when}_count`];
    const all = objects(memory.locations);
    const places = all.filter((place) => place[bytes] > 0).sort((a, b) => amount(b[bytes]) - amount(a[bytes]));
    const rest = Object.fromEntries([bytes, count].map((key) => [key, amount(memory[key]) - sumOf(places, key)]));
    const row = (place, swatch, name) => {
        const share = percentOf(amount(place[bytes]), amount(memory[bytes]));
        return el("tr", {},
            el("th", { scope: "row" }, el("span", { class: `swatch ${swatch}` }), name),
            el("td", { title: counted(place[bytes], "byte") }, inByteUnits(amount(place[bytes]))),
            el("td", {}, digits(place[count])),
            el("td", {}, share < 1 ? "<1%" : `${Math.round(share)}%`));
    };
    const colour = (place) => (isPlotted(place) ? `c${all.filter(isPlotted).indexOf(place)}` : "other");
    return el("table", { class: `held at-${when}` },
        el("caption", {}, caption),
        el("thead", {}, el("tr", {}, ["location", "bytes", "handles", "share"].map((name) => el("th", { scope: "col" }, name)))),
        el("tbody", {},
            places.map((place) => row(place, colour(place), memoryPlace(place))),
            rest[bytes] > 0 && row(rest, "other", "other locations")));
}

function memoryEnding(process, memory) {
    if (!(memory.end_bytes > 0)) return "All of it was freed by the end.";
    const left = objects(memory.locations).filter((place) => place.end_bytes > 0);
    const found = sumOf(left.filter((place) => place.finding), "end_bytes");
    const reason = unfinishedReason(process) ||
        (found === memory.end_bytes ? "the findings say why"
            : `${found ? `findings name ${inByteUnits(found)}, and the rest` : "no finding names its lines, so it"} is ` +
                `${UNREPORTED}, or counted in another finding`);
    return `At the end ${inByteUnits(amount(memory.end_bytes))} was still held: ${reason}.`;
}

function memoryView(process) {
    const { memory } = process;
    const places = objects(memory.locations);
    const types = new Map();
    for (const place of places.filter((one) => one.peak_bytes > 0))
        types.set(typeName(place), (types.get(typeName(place)) ?? 0) + amount(place.peak_bytes));
    const parts = [...types].map(([type, bytes]) => `${inByteUnits(bytes)} of ${type}`).join(", ");
    return el("div", { class: "memory" },
        el("p", { class: "course" },
            el("b", {}, `The peak was ${inByteUnits(amount(memory.peak_bytes))}`),
            ` in ${counted(memory.peak_count, "handle")}`,
            types.size > 1 && `${sumOf(places, "peak_bytes") < memory.peak_bytes ? ", including" : ":"} ${parts}`,
            ". ", memoryEnding(process, memory)),
        memory.approximate === true && el("p", { class: "faint" },
            "The process was allocating as these figures were taken, so the locations may not add up to the totals."),
        memoryChart(memory),
        memoryTable(memory, "peak", "Alive at the peak"),
        memory.end_bytes > 0 && memoryTable(memory, "end", "Still held at the end"));
}

// One process is shown at a time, and at first the one with the highest peak.
function memorySection() {
    const holders = processes.filter((process) => process.memory?.peak_bytes > 0)
        .sort((a, b) => amount(b.memory.peak_bytes) - amount(a.memory.peak_bytes));
    if (holders.length === 0) return null;
    const select = el("select", { id: "memory-process" }, holders.map((process) =>
        el("option", {}, `${inByteUnits(amount(process.memory.peak_bytes))}: ${processLabel(process)}`)));
    const holder = el("div", {}, memoryView(holders[0]));
    select.addEventListener("change", () => holder.replaceChildren(memoryView(holders[select.selectedIndex])));
    return section("memory", "Memory",
        processes.length > 1 && el("label", { class: "memory-choice" }, "Process, by peak", select),
        holder);
}
