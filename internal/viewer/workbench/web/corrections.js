// The forms in which a user corrects a clip's things and settings.

/**
 * @typedef {{name: string, segments: number[], agent: boolean, fixed: boolean, corrected?: boolean, mass?: number, labelled?: string}} Thing
 * @typedef {{relation: string, args: string[], holds: boolean, kind: string, start: number, end: number}} Declaration
 * @typedef {{fps: number, yAxis: string, tolerance: number, friction: ?number, ground: string}} Settings
 * @typedef {{group?: {name: string, segments: number[]}, agent?: {thing: string, holds: boolean}, fixed?: {thing: string, holds: boolean},
 *   mass?: {thing: string, mass: number}, declare?: Declaration, withdraw?: number, settings?: Settings, clear?: boolean}} Correction
 */

/** What can be said of a thing and another. A declaration names the other first, as the supporter. */
const RELATIONS = [
  { words: "hangs from", relation: "supports", holds: true, kind: "hanging" },
  { words: "rests on", relation: "supports", holds: true, kind: "resting" },
  { words: "leans on", relation: "supports", holds: true, kind: "leaning" },
  { words: "is held by", relation: "supports", holds: true, kind: "held" },
  { words: "is supported by", relation: "supports", holds: true, kind: "" },
  { words: "is not supported by", relation: "supports", holds: false, kind: "" },
  { words: "is attached to", relation: "attached", holds: true, kind: "" },
  { words: "is not attached to", relation: "attached", holds: false, kind: "" },
  { words: "is on one layer with", relation: "same-layer", holds: true, kind: "" },
  { words: "passes before or behind", relation: "same-layer", holds: false, kind: "" },
];

/** @param {Declaration} d */
function sentenceOf(d) {
  const alike = RELATIONS.filter(({ relation, holds }) => relation === d.relation && holds === d.holds);
  const { words } = alike.find(({ kind }) => kind === d.kind) ?? alike[0];
  return `${d.args[1]} ${words} ${d.args[0]} in frames ${spanText(d)}`;
}

class Corrections {
  /** @param {ClipPage} page */
  constructor(page) {
    this.page = page;
    /** The name of the chosen thing. */
    this.name = "";
    this.picker = new Picker(page.player, (index) => this.pick(page.view.things[index]?.name ?? ""), () => this.drawSplit());
    offer(byId("relation"), RELATIONS.map(({ words }) => words));
    onSubmit("naming", () => this.rename());
    onSubmit("joining", () => this.join());
    onSubmit("splitting", () => this.split());
    onSubmit("declaring", () => this.declare());
    onSubmit("weighing", () => this.correct(`set the mass of ${this.name}`, { mass: { thing: this.name, mass: byId("thing-mass").valueAsNumber || 0 } }));
    onSubmit("panel-settings", () => this.correct("changed the settings", { settings: this.settings() }));
    byId("thing-agent").onchange = () => this.claim("agent", "an agent");
    byId("thing-fixed").onchange = () => this.claim("fixed", "fixed in place");
    byId("split").onclick = () => this.beginSplit(new Set());
    byId("split-cancel").onclick = () => this.beginSplit(null);
    byId("holds").onclick = () => this.explain();
    byId("clear").onclick = () => this.correct("removed all corrections", { clear: true });
  }

  thing() {
    return this.page.view.things?.find(({ name }) => name === this.name);
  }

  /** @param {string} name of the thing that the user has clicked, or empty */
  pick(name) {
    this.choose(name);
    if (!name) return;
    this.page.showPanel("things");
    byId("naming").scrollIntoView({ block: "nearest" });
  }

  /** @param {string} name */
  choose(name) {
    this.name = name;
    this.picker.picked = null;
    this.draw();
    byId("thing-name").value = name;
    byId("thing-mass").value = `${this.thing()?.mass ?? ""}`;
    byId("from").value = "0";
    byId("to").value = `${(this.page.view.player?.frames ?? 1) - 1}`;
  }

  /** Shows the clip as it is now, and leaves alone what the user is typing about a thing. */
  draw() {
    const { things = [], declared = [], player } = this.page.view, thing = this.thing();
    if (!thing) this.picker.picked = null;
    this.picker.segments = thing?.segments ?? [];
    if (player) this.picker.draw();
    byId("things").replaceChildren(...things.map(({ name, labelled }, i) => {
      const chip = button(name, "chip", () => this.pick(name));
      chip.style.setProperty("--colour", player.actors[i].colour);
      chip.setAttribute("aria-pressed", `${name === this.name}`);
      chip.title = player.actors[i].remark;
      if (labelled) chip.append(element("span", "quiet", ` “${labelled}”`));
      return element("li", "", chip);
    }));
    byId("declared").replaceChildren(...declared.map((d, i) => element("li", "", element("span", "grow", sentenceOf(d)),
      button("Take back", "link", () => this.correct(`took back that ${sentenceOf(d)}`, { withdraw: i })))));
    const others = things.map(({ name }) => name).filter((name) => name !== this.name);
    offer(byId("join-with"), [["", "choose…"], ...others]);
    offer(byId("partner"), [["", "choose…"], ...others, "ground"]);
    byId("thing-agent").checked = thing?.agent;
    byId("thing-fixed").checked = thing?.fixed;
    byId("split").disabled = !(thing?.segments.length > 1);
    this.drawSplit();
  }

  drawSettings() {
    const { settings, assumed, player, corrections } = this.page.view;
    /** @param {?number} [value] */
    const brief = (value) => (typeof value === "number" ? `${Number(value.toPrecision(4))}` : "");
    Object.assign(byId("set-fps"), { value: settings.fps || "", placeholder: brief(player?.fps) });
    Object.assign(byId("set-tolerance"), { value: settings.tolerance || "", placeholder: brief(assumed?.tolerance) });
    Object.assign(byId("set-friction"), { value: settings.friction ?? "", placeholder: brief(assumed?.friction) });
    Object.assign(byId("set-ground"), { value: settings.ground, placeholder: assumed?.ground === null ? "none" : brief(assumed?.ground) });
    byId("set-axis").value = settings.yAxis;
    byId("clear").hidden = !corrections;
    byId("corrections-file").firstElementChild.textContent = corrections
      ? `Saved in ${corrections}.` : "Corrections are saved at once, beside the clip, which is never changed.";
  }

  /** @returns {Settings} */
  settings() {
    const [fps, tolerance] = ["set-fps", "set-tolerance"].map((id) => byId(id).valueAsNumber || 0);
    const friction = byId("set-friction").value ? byId("set-friction").valueAsNumber : null;
    return { fps, tolerance, friction, yAxis: byId("set-axis").value, ground: byId("set-ground").value };
  }

  drawSplit() {
    const thing = this.thing(), { picked } = this.picker;
    byId("pick-hint").hidden = thing !== undefined;
    byId("thing").hidden = !thing || picked !== null;
    byId("splitting").hidden = picked === null;
    if (!picked) return;
    byId("splitting").querySelector("h2").textContent = `Split ${this.name}`;
    byId("split-save").textContent = `Split off ${picked.size} of its ${plural(thing.segments.length, "line")}`;
    byId("split-save").disabled = picked.size === 0 || picked.size === thing.segments.length;
  }

  /** @param {?Set<number>} picked */
  beginSplit(picked) {
    this.picker.picked = picked;
    byId("split-name").value = `${this.name}-part`;
    this.draw();
  }

  /**
   * @param {string} what
   * @param {Correction} correct
   */
  async correct(what, correct) {
    const done = await this.page.edit(what, { correct });
    if (!done) this.draw();
    return done;
  }

  /**
   * @param {string} what
   * @param {string} name
   * @param {number[]} segments
   */
  async group(what, name, segments) {
    if (await this.correct(what, { group: { name, segments } })) this.choose(this.page.view.things.find((t) => t.segments.includes(segments[0])).name);
  }

  rename() {
    const name = byId("thing-name").value.trim();
    if (name !== this.name) this.group(`renamed ${this.name} to ${name}`, name, this.thing().segments);
  }

  join() {
    const other = this.page.view.things.find(({ name }) => name === byId("join-with").value);
    this.group(`joined ${other.name} to ${this.name}`, this.name, [...this.thing().segments, ...other.segments]);
  }

  split() {
    const name = byId("split-name").value.trim();
    this.group(`split ${name} from ${this.name}`, name, [...this.picker.picked]);
  }

  /**
   * @param {"agent"|"fixed"} key
   * @param {string} words
   */
  claim(key, words) {
    const holds = byId(`thing-${key}`).checked;
    this.correct(`said that ${this.name} is ${holds ? "" : "not "}${words}`, { [key]: { thing: this.name, holds } });
  }

  declare() {
    const { relation, holds, kind } = RELATIONS.find(({ words }) => words === byId("relation").value);
    const declare = { relation, holds, kind, args: [byId("partner").value, this.name], start: byId("from").valueAsNumber, end: byId("to").valueAsNumber };
    this.correct(`said that ${sentenceOf(declare)}`, { declare });
  }

  async explain() {
    const { player, view } = this.page, { frame } = player;
    try {
      /** @type {string} */
      const answer = await ask("clip/holds", { clip: view.path, thing: this.name, frame });
      const text = answer.split("\n").filter(Boolean).map((line) => line.replace(/^ +/, "• "));
      player.dismiss();
      player.explanation.show({ kind: "", start: frame, end: frame, note: -1 }, { title: `What holds up ${this.name}`, text });
    } catch (error) {
      tellRefusal("No answer", error);
    }
  }
}
