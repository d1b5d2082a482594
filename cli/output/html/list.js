// The list of findings. A browser takes seconds to draw thousands of rows, so the list draws the
// first few hundred that match, and more on request.
const BATCH = 500;
const findingRows = objects(report.findings).map((finding, i) => ({ finding, extra: extras.findings[i] }));
const nodeOf = (row) => (row.node ??= findingView(row.finding, row.extra));

const noMatch = el("p", { id: "no-match", class: "empty" }, "No finding matches these filters.");
const undrawn = el("span", { class: "faint" });
const moreBar = el("p", { id: "more", class: "bar" }, undrawn,
    button({ id: "show-more" }, "Show more", () => showMore(BATCH)),
    button({ id: "show-all" }, "Show all", () => showMore(Infinity)));

let matching = []; // the rows that pass the filters
let limit = BATCH;
let linkedRow; // the one that the address names. If it is past the limit, it follows moreBar.
let drawn = [];

function drawList() {
    const first = matching.slice(0, limit);
    const wanted = matching.indexOf(linkedRow) >= limit ? [...first, linkedRow] : first;
    const kept = new Set(wanted);
    for (const row of drawn) if (!kept.has(row)) row.node.remove();
    // A row that is in its place is not moved, which would cost it the focus.
    let previous = noMatch;
    for (const node of [...first.map(nodeOf), moreBar, ...wanted.slice(first.length).map(nodeOf)]) {
        if (previous.nextSibling !== node) previous.after(node);
        previous = node;
    }
    drawn = wanted;
    noMatch.hidden = matching.length > 0;
    moreBar.hidden = matching.length === wanted.length;
    undrawn.textContent = counted(matching.length - wanted.length, "more finding");
}

function listRows(rows) {
    if (rows.length !== matching.length) limit = BATCH;
    matching = rows;
    drawList();
}

function showMore(count) {
    const next = matching[limit];
    limit += count;
    drawList();
    next.node.firstChild.focus();
}

function markLinked(row) {
    linkedRow?.node.classList.remove("linked");
    linkedRow = row;
    if (row) nodeOf(row).classList.add("linked");
    drawList();
}

function openAll(open) {
    for (const row of open ? drawn : findingRows) row.node?.toggleAttribute("open", open);
}
