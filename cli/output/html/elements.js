// The scripts are joined into one module, in the order that html.c gives.
// Text from the report enters the page only as text nodes and attribute values.
const report = JSON.parse(document.getElementById("report").textContent);
// Puts the lists of frames back, which json/writer.h describes.
(function restore(parent) {
    for (const key in parent) {
        const value = parent[key];
        if (!value || typeof value !== "object") continue;
        if (Array.isArray(value.$shared)) parent[key] = value.$shared.map((index) => report.shared[index]);
        else restore(value);
    }
})([report.summary, report.processes, report.findings]);
// What html_extras.c adds to the report:
//   limits[], baseline[]   sentences
//   processes[i]           tracked, interrupted, and the name of its signal
//   findings[i]            amount, paths and folded[], which are sentences; a suppression's line;
//                          and location, which is the indexes of a stack and of a frame in it
const extras = JSON.parse(document.getElementById("extras").textContent);

// A saved report may hold anything in the fields that no verdict depends on.
const list = (value) => (Array.isArray(value) ? value : []);
const objects = (value) => list(value).filter((item) => item && typeof item === "object");
const text = (value) => (typeof value === "string" ? value : "");
const amount = (value) => (Number.isFinite(value) ? value : 0);

const DIGITS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });
const digits = (value) => DIGITS.format(amount(value));
const counted = (count, one, many = `${one}s`) => `${digits(count)} ${count === 1 ? one : many}`;
const fileName = (path) => text(path).split("/").pop();
const typeName = (record) => text(record.type_label) || text(record.type);
const shortened = (name, limit) => (name.length > limit ? `${name.slice(0, limit - 1)}…` : name);

// Spells out the characters that would hide or reorder text, as the text report does.
function shown(value) {
    const controls = /[\0-\x08\x0a-\x1f\x7f-\x9f\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
    return String(value).replace(controls, (character) => {
        const code = character.charCodeAt(0);
        const [lead, width] = code < 0x80 ? ["\\x", 2] : ["\\u", 4];
        return lead + code.toString(16).padStart(width, "0");
    });
}

// Children may be nodes, text or lists of them. Empty text and false values are left out.
function append(node, ...children) {
    for (const child of children.flat(Infinity))
        if (child) node.append(child instanceof Node ? child : shown(child));
    return node;
}

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, shown(value));
    return append(node, children);
}

const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const tag = (kind, words) => el("span", { class: `tag ${kind}` }, words);

const callout = (kind, ...children) => el("div", { class: `callout ${kind}` }, children);

// The body is made when it is first opened, so that a long report loads at once.
function disclosure(attributes, summary, makeBody) {
    const node = el("details", attributes, el("summary", {}, summary));
    node.addEventListener("toggle", () => append(node, makeBody()), { once: true });
    return node;
}

// The browser sends `toggle` later, which is too late for a caller that scrolls to the body.
function openNow(details) {
    details.open = true;
    details.dispatchEvent(new Event("toggle"));
}

function button(attributes, words, action) {
    const node = el("button", { type: "button", ...attributes }, words);
    node.addEventListener("click", action);
    return node;
}

// `rows` are pairs of a name and its content. One with no content is left out.
function factList(rows) {
    const filled = rows.filter(([, value]) => [value].flat(Infinity).some(Boolean));
    return filled.length > 0 && el("dl", {}, filled.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

// A table that is wider than a phone scrolls by itself, also by keyboard.
function table(label, headings, rows) {
    return el("div", { class: "table", tabindex: 0, role: "group", "aria-label": label },
        el("table", {},
            el("thead", {}, el("tr", {}, headings.map((name) => el("th", { scope: "col" }, name)))),
            el("tbody", {}, rows)));
}

// A section with an id gets a link in the bar at the top.
const section = (id, title, ...children) => el("section", { id }, el("h2", {}, title), children);

// navigator.clipboard is missing on a page that a CI server gives out over plain HTTP.
function copyText(content) {
    const supply = (event) => {
        event.clipboardData.setData("text/plain", content);
        event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return isCopied ? Promise.resolve() : navigator.clipboard.writeText(content);
}

function copyButton(kind, words, content) {
    const node = button({ class: `copy ${kind}`, "aria-live": "polite" }, words, async () => {
        try {
            await copyText(content);
            node.textContent = "Copied";
        } catch {
            prompt("The browser did not let the page copy this:", content);
        }
    });
    node.addEventListener("blur", () => (node.textContent = words));
    return node;
}
