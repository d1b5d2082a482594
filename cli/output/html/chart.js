// A chart: axes, a drawing, and a legend that gives the values under the cursor. The drawing
// stretches to any width, so the labels are HTML, which stays legible on a phone.
const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
const percentOf = (value, whole) => (whole > 0 ? (100 * value) / whole : 0);

const BYTE_UNITS = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const byteUnitOf = (bytes) => Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);

function inByteUnits(bytes) {
    const unit = byteUnitOf(bytes);
    return unit ? `${digits(bytes / 1024 ** unit)} ${BYTE_UNITS[unit]}` : counted(bytes, "byte");
}

// The multiples of a round step, from 0 to at least `most`.
function ticksUpTo(most, unit = 1) {
    const rough = Math.max(most / 4, 1) / unit;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = unit * power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, i) => i * step);
}

const compactNumber = (value) => value.toLocaleString("en-US", { notation: "compact", maximumFractionDigits: 1 });

// An axis has `ticks`, each a place from 0 to 100 and a label, and `at`, which places a value.
function axisOf(values, label) {
    const at = (value) => percentOf(value, values.at(-1));
    return { at, ticks: values.map((value) => [at(value), label(value)]) };
}

const countAxis = (most) => axisOf(ticksUpTo(most), compactNumber);

// It stops at `most`, and not at the next round value.
const axisTo = (most, label = compactNumber) => ({
    at: (value) => percentOf(value, most),
    ticks: ticksUpTo(most).filter((value) => value <= most).map((value) => [percentOf(value, most), label(value)]),
});

function byteAxis(most) {
    const unit = byteUnitOf(most);
    return axisOf(ticksUpTo(most, 1024 ** unit),
        (value) => (value ? `${digits(value / 1024 ** unit)} ${BYTE_UNITS[unit]}` : "0"));
}

// Takes pairs of places on the axes.
const svgPoints = (places) => places.map(([x, y]) => `${x.toFixed(2)},${(100 - y).toFixed(2)}`).join(" ");

// A pointer, a finger and the arrow keys all move the cursor among `stops`. It rests on `home`.
function followCursor(area, stops, home, moveTo) {
    let current;
    const go = (index) => moveTo((current = Math.min(Math.max(index, 0), stops.length - 1)));
    const point = (event) => {
        const box = area.getBoundingClientRect();
        const distances = stops.map((x) => Math.abs(x - percentOf(event.clientX - box.left, box.width)));
        go(distances.indexOf(Math.min(...distances)));
    };
    area.addEventListener("pointermove", point);
    area.addEventListener("pointerdown", point);
    area.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && go(home));
    area.addEventListener("blur", () => go(home));
    area.addEventListener("keydown", (event) => {
        const moves = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: stops.length, Escape: home };
        if (!Object.hasOwn(moves, event.key)) return;
        event.preventDefault();
        go(moves[event.key]);
    });
    go(home);
}

// `keys` are the legend's entries: a `name`, the class of its `swatch`, and `value`, which words it
// at a stop. `describe` words the stop itself. `notes` go between the title and the drawing.
function chart({ title, notes, x, y, xName, shapes, marks, stops, home, describe, keys }) {
    const cursor = el("div", { class: "cursor" });
    const area = el("div",
        { class: "area", tabindex: 0, role: "slider", "aria-label": title, "aria-valuemin": 0,
            "aria-valuemax": stops.length - 1 },
        y.ticks.map(([at, label]) => el("div", { class: "y-tick", style: `bottom: ${at}%` }, el("span", {}, label))),
        svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true }, shapes),
        x.ticks.map(([at, label]) => el("span", { class: "x-tick", style: `left: ${at}%` }, label)),
        cursor, marks);
    const reading = el("p", { class: "reading" });
    const values = keys.map(() => el("span", { class: "value" }));
    followCursor(area, stops, home, (stop) => {
        cursor.style.left = `${stops[stop]}%`;
        reading.textContent = shown(describe(stop));
        keys.forEach((key, i) => (values[i].textContent = key.value(stop)));
        area.setAttribute("aria-valuenow", stop);
        area.setAttribute("aria-valuetext", reading.textContent);
    });
    return el("figure", { class: "chart" },
        el("figcaption", {}, title), notes,
        el("div", { class: "drawing" }, area, el("p", { class: "x-name" }, xName)),
        el("div", { class: "readout" }, reading,
            el("ul", { class: "keys-list" }, keys.map((key, i) =>
                el("li", {}, el("span", { class: `swatch ${key.swatch}` }), el("span", { class: "name" }, key.name),
                    values[i])))));
}
