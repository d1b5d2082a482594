// One finding: a row in the list, which opens to all that is known of it.
const someOf = (names, total) => names.join(", ") + (total > names.length ? ` and ${digits(total - names.length)} more` : "");
const eachOnItsLine = (sentences) => list(sentences).map((sentence) => el("div", {}, text(sentence)));

// The text report sets code between backticks.
const hintView = (hint) =>
    el("p", {}, text(hint).split(/`([^`]+)`/).map((part, i) => (i % 2 ? el("code", {}, part) : part)));

// The copy in the stack has the source lines and the path from the repository's root.
function locationOf(finding, extra) {
    const [stack, frame] = list(extra.location);
    return objects([finding.stacks?.[stack]?.frames?.[frame], finding.location])[0];
}

function locationView(finding, frame) {
    return el("div", { class: "location" },
        el("div", { class: "title" },
            frame ? [el("b", { title: text(frame.file) || text(frame.module) }, fullPlace(frame)),
                el("span", { class: "faint" }, `in ${shortened(frameName(frame), 120)}`), languageTag(frame)]
                : el("span", { class: "faint" }, "No location was recorded."),
            copyButton("link", "Copy link", linkTo(linkNames.get(finding)))),
        frame && sourceLines(frame));
}

function keyFacts(finding) {
    const names = list(finding.names).map((name) => el("code", {}, text(name)));
    const scopes = list(finding.scopes).map(text);
    return factList([
        ["Held by", text(finding.held_by) && el("code", { class: "holder" }, text(finding.held_by))],
        ["Names", [names, finding.more_names === true && "and more"]],
        ["Scope", scopes.length > 0 ? someOf(scopes, finding.scope_count) : text(finding.scope)],
    ]);
}

function stackMark(finding, stack) {
    if (stack.role === "retained") return stack.candidate ? ["warning", "perhaps unpaired"] : ["error", "unpaired"];
    return finding.kind === "destroyed-in-use" && stack.role === "used" ? ["warning", "pending work"] : undefined;
}

function otherPaths(finding, extra) {
    const paths = objects(finding.other_paths);
    if (paths.length === 0) return extra.paths && el("p", {}, extra.paths);
    return disclosure({ class: "aside paths" }, extra.paths ?? "Other call paths", () => paths.map((stack) => stackView(stack)));
}

function stackViews(finding, extra, location) {
    const [first, ...rest] = objects(finding.stacks)
        .map((stack) => stackView(stack, { location, mark: stackMark(finding, stack) }));
    const held = objects(objects(finding.folded).map((entry) => entry.stack));
    return [first, otherPaths(finding, extra), rest, held.map((stack) => stackView(stack))];
}

// A leak's growth is only a symptom, and its plot would push the next finding off the screen.
function growthView(finding) {
    const plot = growthPlot(finding);
    return plot && finding.kind === "leak" ? disclosure({ class: "aside" }, "How it grew", () => plot) : plot;
}

// The hints end with a sentence that introduces the suppression, and its line. A button takes the
// place of those two.
function acceptView(finding, extra) {
    const hints = list(finding.acceptance).map(text);
    const line = hints.findIndex((hint) => hint.trim() === extra.suppression);
    return el("div", { class: "accept" },
        (line > 0 ? hints.toSpliced(line - 1, 2) : hints).map(hintView),
        extra.suppression && [
            el("p", {}, "To accept it, put this line in a file for --suppressions:"),
            el("div", { class: "snippet" }, el("code", {}, extra.suppression),
                copyButton("suppression", "Copy", extra.suppression)),
        ]);
}

function findingBody(finding, extra) {
    const location = locationOf(finding, extra);
    const advice = list(finding.hints).filter((hint) => !list(finding.acceptance).includes(hint));
    const places = processesOf(finding);
    return el("div", { class: "body" },
        locationView(finding, location),
        keyFacts(finding),
        list(extra.folded).map((sentence) => el("p", { class: "includes" }, sentence)),
        advice.length > 0 && callout("advice", advice.map(hintView)),
        stackViews(finding, extra, location),
        historyViews(finding),
        growthView(finding),
        excerptPicture(finding, places[0]),
        acceptView(finding, extra),
        el("p", { class: "origin faint" }, "In ", someOf(places.slice(0, 8).map(processLabel), places.length) || "an unknown process",
            ". Fingerprint ", el("code", {}, text(finding.fingerprint))));
}

function findingView(finding, extra) {
    const location = locationOf(finding, extra);
    const summary = [
        tag(text(finding.severity), text(finding.severity)),
        el("span", { class: "headline" }, el("b", {}, text(finding.kind)), ": ", text(finding.message), extra.amount,
            finding.baselined && tag("", "in the baseline")),
        location && placeView(location),
    ];
    return disclosure({ class: "finding" }, summary, () => findingBody(finding, extra));
}
