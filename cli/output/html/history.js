// The retains and releases of a leaked handle, in one list. A runtime does not say which release
// belongs to which retain, so nothing here sets two calls side by side.
function verdictTag(call) {
    if (call.verdict === "unpaired") return tag("error", `${digits(call.left_over)} never released`);
    return call.verdict === "candidate" && tag("warning", "perhaps never released");
}

function historyCall(call) {
    const frames = objects(call.frames);
    const frame = frames.find((candidate) => candidate.source) ?? frames.find((candidate) => !ownerOf(candidate));
    const summary = [
        el("span", { class: "change" }, call.role === "released" ? "−" : "+", digits(call.count)),
        el("span", { class: "headline" }, stackHeading(call), verdictTag(call),
            call.internal && tag("", "the runtime's own")),
        frame && placeView(frame),
    ];
    // The report keeps a few frames of each call, whatever --depth is.
    const body = () => framesView(call, { ifCut: "The outer frames are left out." });
    return el("li", { "data-verdict": text(call.verdict) }, disclosure({}, summary, body));
}

function historyView(history) {
    const handles = history.handles === 1 ? "1 handle" : `each of ${digits(history.handles)} handles`;
    return el("figure", { class: "history" },
        el("figcaption", {}, `References to ${handles}: ${digits(history.taken)} taken, ${digits(history.given)} released`),
        el("ol", {}, objects(history.calls).map(historyCall)),
        el("p", { class: "faint" }, `Each row is one call path of process ${amount(history.pid)}, in the order of its first call.`,
            history.omitted > 0 && ` This leaves out ${counted(history.omitted, "more path")}.`));
}

function historyViews(finding) {
    return [
        objects(finding.histories).map(historyView),
        finding.histories_omitted > 0 && el("p", { class: "faint" },
            `The retains of ${counted(finding.histories_omitted, "more handle")} are left out.`),
    ];
}
