// Links to findings, and the browser's history. Each entry of the history holds its own filters,
// so Back, Forward and a reload bring back the controls and the list together.
const unknownLink = el("div", { id: "unknown-link", class: "callout warning", role: "alert", hidden: "" });

const linkTo = (name) => `${location.href.split("#")[0]}#${encodeURIComponent(name.toWellFormed())}`;

// A script that joins saved reports can repeat an id. The second such finding is then ID-2.
const linkNames = new Map();
for (const [name, rows] of Map.groupBy(findingRows, ({ finding }) => text(finding.id) || text(finding.fingerprint)))
    rows.forEach(({ finding }, i) => linkNames.set(finding, i > 0 ? `${name}-${i + 1}` : name));

// A browser escapes some characters of an address that was typed, and leaves others.
function nameInAddress() {
    try {
        return decodeURIComponent(location.hash.slice(1));
    } catch {
        return location.hash.slice(1);
    }
}

// The JSON also has ids for what a finding includes. A fingerprint stays the same between runs.
function rowNamed(name) {
    const isNamed = (part) => [linkNames.get(part), part.id, part.fingerprint].includes(name);
    return findingRows.find((row) => isNamed(row.finding)) ??
        findingRows.find(({ finding }) => [...objects(finding.by_path), ...objects(finding.symptoms)].some(isNamed));
}

// A link wins over the filters. So once the reader has filtered its finding away, the address drops it.
function saveFilters() {
    const isGone = linkedRow && !matching.includes(linkedRow);
    if (isGone) markLinked(undefined);
    history.replaceState({ filters: filterValues() }, "", isGone ? location.href.split("#")[0] : undefined);
}

function reveal(row) {
    if (!matching.includes(row)) setFilters([]);
    openNow(row.node);
    row.node.firstChild.focus({ preventScroll: true });
    row.node.scrollIntoView();
}

// A link that was just followed has a new entry with no state. It keeps the filters as they are.
function followAddress() {
    setFilters(history.state?.filters ?? filterValues());
    const name = nameInAddress();
    const target = name && document.getElementById(name);
    markLinked(name ? rowNamed(name) : undefined);
    unknownLink.hidden = Boolean(!name || linkedRow || target);
    if (linkedRow) {
        reveal(linkedRow);
    } else if (!unknownLink.hidden) {
        unknownLink.replaceChildren();
        append(unknownLink, "This report has no finding with the id ", el("code", {}, shortened(name, 80)),
            ". The link may be from another run, or the finding may be suppressed.");
        unknownLink.scrollIntoView({ block: "center" });
    }
    saveFilters();
}
