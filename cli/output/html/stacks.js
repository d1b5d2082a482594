// Frames and their source lines.
const frameName = (frame) => text(frame.brief) || text(frame.function) || "??";

function framePlace(frame, file = fileName(frame.file)) {
    if (file && frame.line) return `${file}:${amount(frame.line)}`;
    if (frame.language === "python") return file;
    return `${fileName(frame.module) || "generated code"}+0x${amount(frame.offset).toString(16)}`;
}

const fullPlace = (frame) => framePlace(frame, text(frame.path) || undefined);
const ownLine = (frame) => text(list(frame.source?.lines)[frame.line - frame.source?.first]);

function sourceLines(frame) {
    const rows = list(frame.source?.lines).map((line, i) => ({ line: text(line), number: amount(frame.source.first) + i }));
    return rows.length > 0 && el("div", { class: "source" },
        rows.map(({ line, number }) =>
            el("div", { class: number === frame.line ? "here" : "" },
                el("span", { class: "number" }, String(number)), el("code", {}, line))));
}

const languageTag = (frame) => frame.language === "python" && tag("python", "Python");

function frameCaveat(frame) {
    if (frame.module_state === "missing") return " (the file is gone)";
    if (frame.module_state === "changed") return " (the file has changed since)";
    return frame.source?.newer && " (the file is newer than the binary)";
}

function frameView(frame, isLocation) {
    return el("li", { class: isLocation ? "frame located" : "frame" },
        el("span", {},
            el("span", { class: "name", title: text(frame.function) }, shortened(frameName(frame), 200)),
            languageTag(frame)),
        el("span", { class: "faint", title: text(frame.file) || text(frame.module) },
            framePlace(frame), frameCaveat(frame)),
        el("code", {}, ownLine(frame).trim()));
}

// By the `layer` or `part_of` that the command has given a frame.
const OWNERS = new Map([
    ["runtime", "the runtime"],
    ["system", "the C library"],
    ["startup", "start-up code"],
    ["binding", "the binding"],
    ["interpreter", "the interpreter"],
    ["standard-library", "the standard library"],
]);
const ownerOf = (frame) => (frame.unfolded ? undefined : OWNERS.get(frame.layer ?? frame.part_of));

// Neighbouring frames that are not the user's make one run. Any other frame is a run by itself.
function frameRuns(frames, location) {
    const runs = [];
    for (const frame of frames) {
        const isFolded = frame !== location && ownerOf(frame) !== undefined;
        if (isFolded && runs.at(-1)?.isFolded) runs.at(-1).frames.push(frame);
        else runs.push({ isFolded, frames: [frame] });
    }
    return runs;
}

// It names the outermost function, which is the one that the program called.
function foldedView(frames) {
    const owners = new Intl.ListFormat("en-GB").format(new Set(frames.map(ownerOf)));
    const called = frames.at(-1);
    const isNamed = called.layer !== "startup" && !called.part_of && text(called.function);
    const summary = [
        `${counted(frames.length, "frame")} of ${owners}`,
        isNamed && `, from ${shortened(frameName(called), 60)}`,
    ];
    return el("li", {},
        disclosure({ class: "folded" }, summary, () => el("ol", { class: "frames" }, frames.map((frame) => frameView(frame)))));
}

function framesView(stack, { location, ifCut = "The stack goes on; a larger --depth shows more." }) {
    const frames = objects(stack.frames);
    return [
        el("ol", { class: "frames" }, frameRuns(frames, location).map((run) =>
            (run.isFolded ? foldedView(run.frames) : frameView(run.frames[0], run.frames[0] === location)))),
        frames.length === 0 ? el("p", { class: "faint" }, "No stack was recorded.")
            : stack.cut && el("p", { class: "faint" }, ifCut),
    ];
}

const stackHeading = (stack) =>
    [text(stack.heading) || text(stack.role), stack.thread > 1 && `, on thread ${amount(stack.thread)}`];

// `mark` is a tag's colour and words, for a stack that should catch the eye.
function stackView(stack, { location, mark } = {}) {
    return el("div", { class: `stack ${mark?.[0] ?? ""}` },
        el("h3", {}, stackHeading(stack), mark && tag(...mark)),
        framesView(stack, { location }));
}

// For the end of a row in a list.
const placeView = (frame) =>
    el("span", { class: "place" }, shortened(frameName(frame), 40), " ", el("span", { class: "faint" }, framePlace(frame)));
