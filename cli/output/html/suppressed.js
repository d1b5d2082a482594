// What the user's suppressions and the default ones hid, and which entries hid nothing.
function hiddenView(hidden) {
    const [location] = objects([hidden.location]);
    return el("li", {},
        tag("", text(hidden.severity)),
        el("span", { class: "headline" }, el("b", {}, text(hidden.kind)),
            `: ${digits(hidden.count)} × ${text(hidden.type)} (${text(hidden.api)})`,
            hidden.bytes > 0 && `, ${counted(hidden.bytes, "byte")}`),
        location && placeView(location));
}

const entryPlace = (use) => `${fileName(use.file)}:${amount(use.line)}`;

function entryBody(use) {
    const hidden = objects(use.findings);
    const unlisted = amount(use.hid) - hidden.length;
    return el("div", { class: "body" },
        el("ul", { class: "hidden-findings" }, hidden.map(hiddenView)),
        unlisted > 0 && el("p", { class: "faint" }, `The report does not list ${digits(unlisted)} of them.`),
        use.exceeded > 0 && callout("warning", `One process had ${digits(use.exceeded)}, which is over this entry's max.`),
        el("p", { class: "faint" }, `Line ${amount(use.line)} of ${text(use.file)}`));
}

function entryView(use, isDefault) {
    const summary = [
        tag("", `hid ${digits(use.hid)}`),
        el("span", { class: "headline" }, el("code", {}, text(use.entry)),
            isDefault && tag("", "default"), use.exceeded > 0 && tag("warning", "exceeded")),
        el("span", { class: "place faint" }, entryPlace(use)),
    ];
    return disclosure({ class: "entry" }, summary, () => entryBody(use));
}

// A file may have 100,000 entries, so those that did nothing are drawn only on request.
function suppressedSection() {
    const { used = [], unused = [] } = Object.groupBy(objects(report.summary.suppressions),
        (use) => (use.hid > 0 || use.exceeded > 0 ? "used" : "unused"));
    const views = [
        ...used.map((use) => entryView(use, false)),
        ...objects(report.summary.default_suppressions).map((use) => entryView(use, true)),
    ];
    if (views.length === 1) openNow(views[0]);
    return views.length + unused.length > 0 && section("suppressed", "Suppressed", views,
        unused.length > 0 && disclosure({ class: "unused" }, counted(unused.length, "unused entry", "unused entries"),
            () => el("div", { class: "body" }, unused.map((use) =>
                el("p", {}, el("code", {}, text(use.entry)), " ",
                    el("span", { class: "faint" }, entryPlace(use)))))));
}
