// One clip: the player, with the panels in which it is labelled and corrected.

/**
 * @typedef {{path: string, name: string, version: string, edition: string, corrections: string, labels: string, labelsTo: string,
 *   undo: string, redo: string, warnings: string[], settings: Settings, failure?: string, summary?: string, player?: Head,
 *   assumed?: {ground: ?number, tolerance: number, friction: number}, things?: Thing[], declared?: Declaration[], review?: Item[], counts: Counts,
 *   verbs?: {name: string, roles: string[], minor: boolean}[]}} ClipView
 * @typedef {{accept?: FoundEvent[], reject?: FoundEvent[], mark?: Mark, replace?: number, remove?: number}} LabelEdit
 */

const PANELS = ["events", "things", "settings"];
/** Seconds by which the keys of two events may differ, as in scoring. */
const KEY_REACH = 0.2;

/**
 * Says which events a correction brought and took away. One that has only moved a little, or changed its names, is the same.
 * @param {ClipView} before
 * @param {ClipView} after
 */
function changeInEvents(before, after) {
  const [lost, now] = [before, after].map((view) => (view.review ?? []).flatMap((item) => item.event ?? []));
  const gained = now.filter((event) => {
    const same = lost.findIndex((old) => old.verb === event.verb && Math.abs(old.key - event.key) <= KEY_REACH * after.player.fps);
    if (same >= 0) lost.splice(same, 1);
    return same < 0;
  });
  /** @type {(lead: string, events: FoundEvent[]) => string} */
  const some = (lead, events) => (events.length ? ` ${lead}: ${events.length > 4 ? plural(events.length, "event") : events.map((e) => e.verb).join(", ")}.` : "");
  return some("Now found", gained) + some("No longer found", lost) || " The same verbs are found as before.";
}

class ClipPage {
  /**
   * @param {Library} library
   * @param {() => ClipRow[]} listed gives the clips among which to step
   */
  constructor(library, listed) {
    this.library = library;
    this.listed = listed;
    /** The clip that is asked for, which the view may not show yet. */
    this.path = "";
    /** @type {?ClipView} */
    this.view = null;
    /** Counts the requests for a view, of which only the last is shown. */
    this.asked = 0;
    this.editing = false;
    /** How many requests to open a clip are under way. */
    this.entering = 0;
    /** @type {string|undefined} the clip's edition as the list last had it */
    this.noticed = undefined;
    this.player = new Player();
    this.review = new Review(this);
    this.marking = new Marking(this);
    this.corrections = new Corrections(this);
    this.player.onChoose = (bar) => this.review.follow(bar);
    for (const panel of PANELS) byId(`tab-${panel}`).onclick = () => this.showPanel(panel);
    this.showPanel("events");
    byId("undo").onclick = () => this.edit(`undid the step that ${this.view.undo}`, { undo: true });
    byId("redo").onclick = () => this.edit(`${this.view.redo} again`, { redo: true });
    addEventListener("keydown", (press) => this.press(press));
    library.addEventListener("change", () => this.notice());
  }

  /** @param {KeyboardEvent} press */
  press(press) {
    if (byId("clip-page").hidden || press.altKey || this.player.isForControl(press)) return;
    const key = press.key.toLowerCase(), command = press.ctrlKey || press.metaKey;
    if (command && key === "z") byId(press.shiftKey ? "redo" : "undo").click();
    else if (!command && (key === "y" || key === "x")) this.review.judgeChosen(key === "y" ? "accept" : "reject");
    else return;
    press.preventDefault();
  }

  /** @param {string} shown */
  showPanel(shown) {
    for (const panel of PANELS) {
      byId(`panel-${panel}`).hidden = panel !== shown;
      byId(`tab-${panel}`).setAttribute("aria-selected", `${panel === shown}`);
    }
    byId("corrections-file").hidden = shown === "events";
    if (shown !== "things" && this.corrections.name) this.corrections.choose("");
  }

  /** @param {URLSearchParams} place */
  async enter(place) {
    if (this.path !== place.get("clip")) this.view = null;
    this.path = place.get("clip");
    this.player.place = { clip: this.path };
    if (!this.view) this.showNothing(this.library.rows.get(this.path)?.name ?? this.path, "being perceived…");
    this.library.watched = this.path;
    this.noticed = this.library.rows.get(this.path)?.edition;
    this.entering++;
    const shown = await this.reload().finally(() => this.entering--);
    if (!shown || !this.view.player) return;
    this.player.follow();
    const event = this.player.events.find((bar) => bar.key === this.player.frame);
    if (event && place.has("frame") && !this.player.timeline.chosen) this.player.choose(event);
  }

  leave() {
    this.player.pause();
    this.asked++;
    this.library.watched = "";
    document.body.classList.remove("explaining");
  }

  /**
   * @param {string} name
   * @param {string} why
   */
  showNothing(name, why) {
    byId("clip-page").className = "loading";
    byId("clip-name").textContent = name;
    byId("clip-summary").textContent = why;
    byId("undo").disabled = byId("redo").disabled = byId("clip-failure").hidden = byId("warnings").hidden = true;
    this.drawNeighbours();
  }

  /** Follows a change that was made in another tab, or by another program. */
  async notice() {
    if (byId("clip-page").hidden) return;
    this.drawNeighbours();
    const edition = this.library.rows.get(this.path)?.edition, before = this.view;
    if (this.editing || this.entering || edition === this.noticed || edition === "") return;
    this.noticed = edition;
    if (edition === before?.edition || !(await this.reload())) return;
    const filesChanged = before && this.view.version !== before.version; // and not only the verbs
    if (!filesChanged) return;
    if (this.marking.changing) this.marking.close(); // its label may have another number now
    tell("news", "This clip's files were changed elsewhere. It is shown as it is now.");
  }

  /** @returns {Promise<boolean>} whether the clip is now shown as it is */
  async reload() {
    const turn = ++this.asked;
    try {
      return await this.show(await ask("clip", { clip: this.path }), turn);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (turn === this.asked && error.status) {
        this.view = null;
        this.showNothing(this.path, error.message);
      }
      return false;
    }
  }

  /**
   * Makes a change, which is saved at once.
   * @param {string} what the user did, in the past tense
   * @param {{label?: LabelEdit, correct?: Correction, undo?: boolean, redo?: boolean}} change
   * @returns {Promise<boolean>} whether it was made, and is on show
   */
  async edit(what, change) {
    if (this.editing) return false;
    const before = this.view, turn = ++this.asked;
    this.editing = byId("bench").disabled = true;
    clearMessages();
    try {
      const sent = ask("clip/edit", { clip: before.path, version: before.version, what, ...change });
      const view = await meanwhile(change.label ? "Saving…" : "Perceiving the clip again…", sent);
      if (!(await this.show(view, turn))) return false;
      tell("news", `${what[0].toUpperCase()}${what.slice(1)}.${change.correct ? changeInEvents(before, this.view) : ""}`);
      return true;
    } catch (error) {
      tellRefusal("Not done", error);
      if (error.conflict && this.marking.changing) this.marking.close();
      if (error.conflict && turn === this.asked) await this.reload();
      return false;
    } finally {
      this.editing = byId("bench").disabled = false;
      this.library.poll();
    }
  }

  /**
   * @param {ClipView} view
   * @param {number} turn
   */
  async show(view, turn) {
    const unpacked = view.player && (await unpackClip(view.player)), before = this.view;
    if (turn !== this.asked) return false;
    if (before?.edition === view.edition) return true;
    this.view = view;
    this.drawHeader();
    if (!before || !view.player) this.marking.close();
    if (view.player) this.play(unpacked.story, unpacked.series, Boolean(before?.player));
    else this.showPanel("settings");
    if (before) this.corrections.draw();
    else this.corrections.choose("");
    if (view.player && !before?.player && !byId("panel-settings").hidden) this.showPanel("events");
    this.corrections.drawSettings();
    return true;
  }

  /**
   * @param {Story} story
   * @param {Record<string, Series>} series
   * @param {boolean} again whether the frame, and the event that is explained, are to stay
   */
  play(story, series, again) {
    const { frame } = this.player, chosen = again && this.review.chosen && identityOf(this.review.chosen);
    this.player.load(this.view.player, story, series, again);
    this.corrections.picker.attach();
    this.review.draw();
    const item = this.view.review.find((other) => identityOf(other) === chosen);
    if (item) this.review.go(item);
    else this.review.follow(null);
    if (again) this.player.seek(frame);
  }

  drawHeader() {
    const { name, summary, failure, warnings, undo, redo } = this.view;
    byId("clip-page").className = failure ? "failed" : "";
    byId("clip-name").textContent = name;
    byId("clip-summary").textContent = summary ?? "";
    Object.assign(byId("clip-failure"), { hidden: !failure, textContent: failure ? `This clip cannot be perceived: ${failure}` : "" });
    Object.assign(byId("undo"), { disabled: !undo, title: undo && `Undo: ${undo}` });
    Object.assign(byId("redo"), { disabled: !redo, title: redo && `Redo: ${redo}` });
    byId("tab-events").disabled = byId("tab-things").disabled = Boolean(failure);
    byId("warnings").hidden = warnings.length === 0;
    byId("warnings").querySelector("summary").replaceChildren(plural(warnings.length, "warning"), element("span", "", `: ${warnings[0]}`));
    byId("warnings").querySelector("ul").replaceChildren(...warnings.map((text) => element("li", "", text)));
  }

  drawNeighbours() {
    const listed = this.listed(), rows = listed.some((row) => row.path === this.path) ? listed : [...this.library.rows.values()];
    const here = rows.findIndex((row) => row.path === this.path);
    for (const [id, row] of Object.entries({ previous: rows[here - 1], next: rows[here + 1] })) {
      if (row) byId(id).setAttribute("href", addressOf({ clip: row.path }));
      else byId(id).removeAttribute("href");
    }
  }
}
