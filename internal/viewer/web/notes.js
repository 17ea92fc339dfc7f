// The panels beside the picture: the explanation, the disagreements and the objects.

/** The list stops here; the rest are reached through the timeline and the D key. */
const MOST_FAULTS_LISTED = 300;

/**
 * Lays a note out beneath its title.
 * @param {Note} note
 * @param {(frame: number, text: string) => HTMLElement} link makes the way to a frame
 */
function noteParts(note, link) {
  const steps = (note.steps ?? []).map((step) => {
    const item = element("li", step.failed ? "failed" : "", element("b", "", step.failed ? "no" : "yes"), element("span", "", step.text));
    item.style.setProperty("--depth", `${step.depth ?? 0}`);
    item.append(link(step.start, spanText(step)));
    return { step, item };
  });
  const parts = (note.text ?? []).map((text) => element("p", "", text));
  if (steps.length) parts.push(element("ul", "steps", ...steps.map(({ item }) => item)));
  parts.push(...(note.after ?? []).map((text) => element("p", text.startsWith(" ") ? "condition" : "", text.trim())));
  if (note.source) parts.push(element("p", "quiet", note.source));
  return { parts, steps };
}

class Explanation {
  /**
   * @param {(frame: number) => void} seek
   * @param {() => void} dismiss
   */
  constructor(seek, dismiss) {
    this.seek = seek;
    /** @type {{step: Step, item: HTMLElement}[]} */
    this.steps = [];
    this.closer = element("button", "close", "×");
    this.closer.setAttribute("aria-label", (this.closer.title = "Close the explanation"));
    this.closer.onclick = dismiss;
  }

  clear() {
    this.steps = [];
    const hint = element("p", "quiet", "Click a bar in the timeline to go there and see why it holds.");
    byId("explanation").replaceChildren(element("h2", "", "Explanation"), hint);
    document.body.classList.remove("explaining");
  }

  /**
   * @param {number} frame
   * @param {string} text
   */
  link(frame, text) {
    const link = element("button", "link", text);
    link.onclick = () => this.seek(frame);
    return link;
  }

  /**
   * @param {Bar} bar
   * @param {Note} note
   */
  show(bar, note) {
    const when = element("p", "quiet", bar.start === bar.end ? "frame " : "frames ", this.link(bar.start, `${bar.start}`));
    if (bar.start !== bar.end) when.append(" to ", this.link(bar.end, `${bar.end}`));
    if (bar.start !== bar.end && bar.key !== undefined) when.append(", key frame ", this.link(bar.key, `${bar.key}`));
    const { parts, steps } = noteParts(note, (frame, text) => this.link(frame, text));
    this.steps = steps;
    byId("explanation").replaceChildren(this.closer, element("h2", "", note.title), when, ...parts);
    byId("explanation").scrollTop = 0;
    document.body.classList.add("explaining");
  }

  /**
   * Marks the conditions that hold in a frame.
   * @param {number} frame
   */
  go(frame) {
    for (const { step, item } of this.steps) item.classList.toggle("now", !step.failed && step.start <= frame && frame <= step.end);
  }
}

/**
 * @param {Story} story
 * @param {(bar: Bar) => void} choose
 */
function listFaults({ faults, notes }, choose) {
  const items = faults.slice(0, MOST_FAULTS_LISTED).map((fault) => {
    const [word, ...rest] = notes[fault.note].title.split(" ");
    const button = element("button", "", element("b", "", word), ` ${rest.join(" ")}`);
    button.onclick = () => choose(fault);
    return element("li", "", button, element("span", "quiet", fault.key === undefined ? spanText(fault) : `${fault.key}`));
  });
  if (faults.length > items.length) items.push(element("li", "quiet", `and ${faults.length - items.length} more`));
  byId("faults").append(faults.length ? element("ul", "", ...items) : element("p", "quiet", "No disagreements."));
}

/** @param {Actor[]} actors */
function listObjects(actors) {
  for (const actor of actors) {
    const item = element("li", "", element("i", ""), element("bdi", "", actor.name), element("span", "quiet", `\u2002${actor.remark}`));
    item.style.setProperty("--colour", actor.colour);
    byId("objects").append(item);
  }
}
