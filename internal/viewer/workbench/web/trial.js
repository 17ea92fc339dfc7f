// What a verb matches as it is being written, beside what it matched before.

/** @typedef {{name: string, change: ""|"new"|"changed"|"removed", line: number}} CheckedVerb */

/** A group lists so many clips at a time. */
const TRIED_AT_ONCE = 50;
/** A clip's line gives so many key frames. */
const MOST_KEYS = 6;
const GROUPS = {
  failed: "Cannot be tried on",
  gained: "Now matches",
  lost: "No longer matches",
  moved: "Matches other frames or things in",
  kept: "Matches",
  never: "Does not match",
};

/**
 * @param {Outcome} outcome
 * @returns {keyof GROUPS}
 */
function groupOf({ now, before, failure }) {
  if (failure) return "failed";
  if (!now) return before ? "lost" : "never";
  if (!before) return "gained";
  const [is, was] = [now, before].map((events) => events.map((event) => `${termOf(event)}@${event.key}`).join());
  return is === was ? "kept" : "moved";
}

class Trial {
  /** @param {Library} library */
  constructor(library) {
    this.library = library;
    /** @type {?Sweep} */
    this.sweep = null;
    this.revision = { text: "", against: "" };
    /** @type {CheckedVerb[]} */
    this.verbs = [];
    this.verb = "";
    /** @type {WeakMap<Outcome, HTMLElement>} */
    this.items = new WeakMap();
    this.groups = Object.entries(GROUPS).map(([key, title]) => {
      const group = { key, title, most: TRIED_AT_ONCE, heading: element("summary", ""), list: element("ul", "") };
      const more = button("Show more", "link", () => {
        group.most += TRIED_AT_ONCE;
        this.draw();
      });
      const box = Object.assign(element("details", key, group.heading, group.list, more), { open: key !== "never" });
      return Object.assign(group, { more, box: byId("trial-groups").appendChild(box) });
    });
    library.addEventListener("change", () => this.draw());
  }

  /**
   * @param {{text: string, against: string}} revision
   * @param {CheckedVerb[]} verbs
   * @param {number} caretLine by which the verb that is being written is known
   */
  begin(revision, verbs, caretLine) {
    const changed = verbs.filter((verb) => verb.change), candidates = changed.length ? changed : verbs;
    const [written] = candidates.filter(({ line }) => line > 0 && line <= caretLine).sort((a, b) => b.line - a.line);
    this.revision = revision;
    this.verbs = verbs;
    this.choose((written ?? candidates.find(({ name }) => name === this.verb) ?? candidates[0])?.name ?? "");
  }

  /** @param {string} verb */
  choose(verb) {
    this.stop();
    this.verb = verb;
    this.sweep = verb ? new Sweep(this.library, "verbs/try", { ...this.revision, verb }, () => this.draw()) : null;
    this.sweep?.run();
    redraw(byId("trial-verbs"), this.verbs.map(({ name, change }) => {
      const chip = button(name, "chip", () => this.choose(name));
      chip.setAttribute("aria-pressed", `${name === verb}`);
      if (change) chip.append(element("span", "quiet", ` ${change}`));
      return chip;
    }));
    this.draw();
  }

  stop() {
    this.sweep?.stop();
  }

  draw() {
    if (byId("verbs-page").hidden) return;
    const answered = [...this.library.rows.values()].filter((row) => !row.failure && this.sweep?.outcome(row));
    const changed = this.verbs.some(({ name, change }) => name === this.verb && change);
    /** @type {Map<string, ClipRow[]>} */
    const members = new Map(this.groups.map(({ key }) => [key, []]));
    for (const row of answered) members.get(groupOf(this.sweep.outcome(row))).push(row);
    for (const group of this.groups) {
      const rows = members.get(group.key);
      group.box.hidden = rows.length === 0;
      group.more.hidden = rows.length <= group.most;
      group.heading.textContent = `${group.key === "kept" && changed ? "Still matches" : group.title} ${plural(rows.length, "clip")}`;
      arrange(group.list, rows.slice(0, group.most).map((row) => this.item(row, this.sweep.outcome(row))));
    }
    byId("trial-state").textContent = this.state(answered);
  }

  /** @param {ClipRow[]} answered */
  state(answered) {
    if (!this.sweep) return "As you write a verb, the clips that it matches appear here, each with the reason.";
    if (this.sweep.refusal) return this.sweep.refusal.message;
    const open = this.sweep.open().length, matching = answered.filter((row) => this.sweep.outcome(row).now).length;
    return `${this.verb} matches ${matching} of ${plural(answered.length, "clip")}${open ? `, with ${open} still to try…` : ". Open one to see why."}`;
  }

  /**
   * @param {ClipRow} row
   * @param {Outcome} outcome
   */
  item(row, outcome) {
    if (this.items.has(outcome)) return this.items.get(outcome);
    const { now, before, reason, failure } = outcome, event = now?.[0] ?? before?.[0];
    /** @param {FoundEvent[]} events */
    const keys = (events) => `frame ${events.slice(0, MOST_KEYS).map(({ key }) => key).join(", ")}${events.length > MOST_KEYS ? "…" : ""}`;
    const when = [now && `at ${keys(now)}`, before && groupOf(outcome) !== "kept" && `was at ${keys(before)}`].filter(Boolean).join("; ");
    const heading = element("summary", "", element("bdi", "", row.name), " ", element("span", "quiet", when));
    if (reason || failure) heading.append(element("span", "reason", failure ?? `${now ? "failed before" : "fails"}: ${reason}`));
    const box = element("details", "", heading), item = element("li", "", box);
    item.dataset.clip = row.path;
    box.addEventListener("toggle", () => this.explain(box, row, event), { once: true });
    this.items.set(outcome, item);
    return item;
  }

  /**
   * @param {HTMLElement} box
   * @param {ClipRow} row
   * @param {FoundEvent} [event]
   */
  async explain(box, row, event) {
    const removed = this.verbs.some(({ name, change }) => name === this.verb && change === "removed");
    const text = removed ? this.revision.against : this.revision.text, frame = event?.key ?? 0;
    try {
      /** @type {Note} */
      const note = await ask("verbs/why", { text, verb: this.verb, clip: row.path, frame: event?.key ?? -1, roles: event?.roles ?? {} });
      const { parts } = noteParts(note, (at, words) => linkTo({ clip: row.path, frame: at }, "link", words));
      box.append(element("div", "why", linkTo({ clip: row.path, frame }, "watch", thumbnail(row, frame), "Watch it"), ...parts));
    } catch (error) {
      tellRefusal("No explanation", error);
    }
  }
}
