// Marks an event: a strip above the timeline for its time, and a form for the rest.

const USUAL_ROLES = ["agent", "patient"];

class Marking {
  /** @param {ClipPage} page */
  constructor(page) {
    this.page = page;
    /** @type {?Item} the label that is being changed */
    this.changing = null;
    this.band = element("i", "band");
    this.strip = element("div", "strip", element("span", "", "click a moment, or drag a stretch"), this.band);
    const name = button("+ Mark an event", "name", () => byId("mark").click());
    byId("axis").after(Object.assign(element("div", "row", name, this.strip), { id: "marker" }));
    this.listenToStrip();
    page.player.timeline.onFill = () => this.drawTime();
    byId("mark").onclick = () => this.markAt(page.player.frame, page.player.frame);
    byId("mark-cancel").onclick = () => this.close();
    byId("mark-verb").onchange = () => this.drawRoles(this.roles());
    byId("marking").oninput = ({ target }) => {
      if (target === byId("mark-key")) byId("mark-moment").checked = true;
      if (target === byId("mark-start") || target === byId("mark-end")) byId("mark-stretch").checked = true;
      this.drawTime();
    };
    onSubmit("marking", () => this.save());
  }

  listenToStrip() {
    const { player } = this.page;
    let anchor = 0;
    /** @param {PointerEvent} pointer */
    const stretch = (pointer) => {
      player.timeline.scrub(pointer);
      this.setTime(Math.min(anchor, player.frame), Math.max(anchor, player.frame));
    };
    this.strip.onpointerdown = (pointer) => {
      if (pointer.button !== 0) return;
      this.strip.setPointerCapture(pointer.pointerId);
      anchor = player.timeline.frameAt(pointer);
      stretch(pointer);
    };
    this.strip.onpointermove = (pointer) => this.strip.hasPointerCapture(pointer.pointerId) && stretch(pointer);
    this.strip.onpointerup = (pointer) => {
      if (this.strip.hasPointerCapture(pointer.pointerId)) this.markAt(Math.min(anchor, player.frame), Math.max(anchor, player.frame));
    };
  }

  /**
   * Opens the form for a new label, or gives the open one another time.
   * @param {number} start
   * @param {number} end
   */
  markAt(start, end) {
    if (byId("marking").hidden) this.open(null, byId("mark-verb").value, this.likelyRoles(start));
    this.setTime(start, end);
    this.page.showPanel("events");
    byId("marking").scrollIntoView({ block: "nearest" });
  }

  /** @param {Item} item */
  change(item) {
    const { verb, roles, key, start, end } = item.label;
    this.open(item, verb, roles);
    this.setTime(key ?? start, key ?? end);
    byId(key === undefined ? "mark-stretch" : "mark-moment").checked = true;
    this.page.player.seek(item.frame);
  }

  /**
   * Guesses who takes part, from the nearest event that was found.
   * @param {number} frame
   */
  likelyRoles(frame) {
    const { review, things } = this.page.view;
    const [nearest] = review.filter((item) => item.event).sort((a, b) => Math.abs(a.frame - frame) - Math.abs(b.frame - frame));
    return { agent: nearest?.event.roles.agent ?? things.find((thing) => thing.agent)?.name, patient: nearest?.event.roles.patient };
  }

  /**
   * @param {?Item} changing
   * @param {string} verb
   * @param {Record<string, string>} roles
   */
  open(changing, verb, roles) {
    const verbs = this.page.view.verbs.toSorted((a, b) => Number(a.minor) - Number(b.minor)).map(({ name }) => name);
    this.changing = changing;
    offer(byId("mark-verb"), [...new Set([...verbs, verb || verbs[0]]), ["", "another word…"]]);
    byId("mark-verb").value = verb || verbs[0];
    byId("marking").querySelector("h2").textContent = changing ? "Change the label" : "Mark an event";
    byId("marking").hidden = false;
    byId("review").hidden = true;
    this.drawRoles(roles);
  }

  close() {
    byId("marking").hidden = this.band.hidden = true;
    byId("review").hidden = false;
    this.changing = null;
  }

  /** @param {Record<string, string>} fillers */
  drawRoles(fillers) {
    const { verbs, things } = this.page.view, verb = verbs.find(({ name }) => name === byId("mark-verb").value);
    byId("mark-word").required = byId("mark-verb").value === "";
    byId("mark-word").hidden = !byId("mark-word").required;
    const roles = verb?.roles ?? new Set([...USUAL_ROLES, ...Object.keys(this.changing?.label.roles ?? {})]);
    byId("mark-roles").replaceChildren(...[...roles].map((role, i) => {
      const list = /** @type {HTMLSelectElement} */ (element("select", "grow")), filler = Object.hasOwn(fillers, role) ? fillers[role] : "";
      offer(list, [["", "(whichever)"], ...new Set([...things.map(({ name }) => name), "ground", filler || "ground"])]);
      Object.assign(list, { id: `role-${i}`, name: role, value: filler ?? "" });
      return element("p", "field", Object.assign(element("label", "", role), { htmlFor: list.id }), list);
    }));
  }

  roles() {
    const lists = [...byId("mark-roles").querySelectorAll("select")];
    return Object.fromEntries(lists.filter((list) => list.value).map((list) => [list.name, list.value]));
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  setTime(start, end) {
    byId(start === end ? "mark-moment" : "mark-stretch").checked = true;
    for (const [id, frame] of Object.entries({ "mark-key": (start + end) >> 1, "mark-start": start, "mark-end": end })) byId(id).value = `${frame}`;
    this.band.hidden = false;
    this.drawTime();
  }

  /** @returns {{key?: number, start?: number, end?: number}} */
  time() {
    if (byId("mark-moment").checked) return { key: byId("mark-key").valueAsNumber };
    return { start: byId("mark-start").valueAsNumber, end: byId("mark-end").valueAsNumber };
  }

  drawTime() {
    const { timeline } = this.page.player, { key, start = key, end = key } = this.time();
    this.band.style.left = percent((start - timeline.start) / timeline.length);
    this.band.style.width = percent((end + 1 - start) / timeline.length);
    byId("mark-key").required = key !== undefined;
    byId("mark-start").required = byId("mark-end").required = key === undefined;
    byId("mark-rule").textContent = key === undefined
      ? "A stretch matches an event that shares half of the time which the two span."
      : `A moment matches an event whose key frame (◆) is within ${KEY_REACH} s of it.`;
  }

  async save() {
    const mark = { verb: byId("mark-verb").value || byId("mark-word").value.trim(), roles: this.roles(), ...this.time() };
    const when = mark.key === undefined ? `in frames ${spanText(mark)}` : `at frame ${mark.key}`;
    const label = { mark, replace: this.changing?.labelled };
    if (await this.page.edit(`${this.changing ? "changed a label to" : "marked"} ${termOf(mark)} ${when}`, { label })) this.close();
  }
}
