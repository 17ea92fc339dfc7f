// Ties the picture, the timeline and the panels to one current frame.

/** The key of each switch. */
const SWITCHES = { l: "layers", j: "joints", f: "forces", m: "motion", s: "source", c: "close", a: "all" };
/** Milliseconds of rest before the frame goes into the address. Browsers limit how often that may change. */
const ADDRESS_DELAY = 300;

/** The fields into which letters are typed. */
const TEXT_FIELDS = "textarea, [type=text], [type=search]";

class Player {
  constructor() {
    this.frame = 0;
    /** The pending animation frame while playing, and 0 while paused. */
    this.playing = 0;
    this.addressTimer = 0;
    /** Whether the focus was last moved by the keyboard, and not by a click. */
    this.tabbing = false;
    /** @type {Record<string, string>} what the address says besides the frame and the bar */
    this.place = {};
    /** @type {(bar: ?Bar) => void} */
    this.onChoose = () => {};
    this.timeline = new Timeline(this);
    this.explanation = new Explanation((frame) => this.seek(frame), () => this.dismiss());
    this.listen();
  }

  /**
   * @param {Head} head
   * @param {Story} story
   * @param {Record<string, Series>} series
   * @param {boolean} again whether it is the same movie as before, in which the frame and the zoom stay
   */
  load(head, story, series, again) {
    this.pause();
    this.head = head;
    this.story = story;
    this.bars = story.rows.flatMap((row) => row.bars);
    this.events = this.bars.filter((bar) => bar.kind === "event").sort((a, b) => a.key - b.key);
    document.body.classList.toggle("labelled", head.labelled);
    document.body.classList.toggle("sourced", head.source !== null);
    document.body.classList.toggle("scene", head.frames === 1);
    document.body.style.setProperty("--digits", `${`${head.frames}`.length}`);
    byId("scrub").max = byId("frame").max = `${head.frames - 1}`;
    if (head.frames === 1 && !again) byId("forces").checked = byId("motion").checked = true;
    this.stage = new Stage(head, series);
    this.timeline.load(head.frames, story, again);
    this.explanation.clear();
    this.show(again ? this.frame : 0);
  }

  listen() {
    byId("play").onclick = () => (this.playing ? this.seek(this.frame) : this.play());
    byId("back").onclick = () => this.seek(this.frame - 1);
    byId("forward").onclick = () => this.seek(this.frame + 1);
    byId("scrub").oninput = () => this.seek(byId("scrub").valueAsNumber);
    byId("frame").onchange = () => this.seek(Math.round(byId("frame").valueAsNumber) || 0);
    byId("zoom-in").onclick = () => this.timeline.zoom(1 / 2);
    byId("zoom-out").onclick = () => this.timeline.zoom(2);
    byId("all").onchange = () => this.timeline.build();
    byId("switches").onchange = () => this.stage.draw(this.frame);
    addEventListener("keydown", (press) => this.press(press));
    addEventListener("pointerdown", () => (this.tabbing = false), true);
    new ResizeObserver(() => {
      if (!this.inView()) return;
      this.stage.measure();
      this.stage.draw(this.frame);
      this.timeline.measure();
    }).observe(byId("stage"));
  }

  inView() {
    return this.stage !== undefined && byId("player").getClientRects().length > 0;
  }

  /**
   * Reports whether a key belongs to the control that has the focus. One that was merely clicked keeps none, unless it takes text.
   * @param {KeyboardEvent} press
   */
  isForControl({ target, key }) {
    if (!(target instanceof Element)) return false;
    const neverInNumber = /^[ a-df-z]$/i.test(key); // e begins an exponent
    if (target.matches(TEXT_FIELDS) || (target.matches("form [type=number]") && !neverInNumber)) return true;
    if (!this.tabbing) return false;
    return target.matches("select, #pan") || (key === " " && target.matches("button, summary, [type=checkbox], [type=radio]"));
  }

  /** @param {KeyboardEvent} press */
  press(press) {
    if (press.key === "Tab") this.tabbing = true;
    if (press.ctrlKey || press.metaKey || press.altKey || !this.inView() || this.isForControl(press)) return;
    const key = press.key.toLowerCase(), stride = press.shiftKey ? 10 : 1;
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => byId("play").click(),
      arrowleft: () => this.seek(this.frame - stride),
      arrowright: () => this.seek(this.frame + stride),
      home: () => this.seek(0),
      end: () => this.seek(Infinity),
      n: () => this.skip(this.events, 1),
      p: () => this.skip(this.events, -1),
      d: () => this.skip(this.story.faults, press.shiftKey ? -1 : 1),
      "+": () => byId("zoom-in").click(),
      "=": () => byId("zoom-in").click(),
      "-": () => byId("zoom-out").click(),
      ",": () => this.timeline.pan(-this.timeline.length / 4),
      ".": () => this.timeline.pan(this.timeline.length / 4),
      escape: () => this.dismiss(),
    };
    const action = SWITCHES[key] ? () => byId(SWITCHES[key]).click() : actions[key];
    if (!action) return;
    press.preventDefault();
    if (!this.tabbing && press.target instanceof HTMLElement) press.target.blur(); // or some browsers would also click it when the key comes up
    action();
  }

  /** Goes where the address says: #frame=12, with &disagreement=0 or &bar=7 for the one that is explained. */
  follow() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const bar = this.story.faults[parseInt(asked.get("disagreement"))] ?? this.bars[parseInt(asked.get("bar"))];
    if (bar) this.choose(bar);
    this.pause();
    this.show(asked.has("frame") || !bar ? parseInt(asked.get("frame")) || 0 : momentOf(bar));
  }

  /** Puts the frame and the chosen bar into the address, so that a reload or a link shows them again. */
  keepAddress() {
    const address = new URLSearchParams({ ...this.place, frame: `${this.frame}` });
    const [fault, bar] = [this.story.faults, this.bars].map((bars) => bars.findIndex((other) => sameBar(other, this.timeline.chosen)));
    if (fault >= 0) address.set("disagreement", `${fault}`);
    else if (bar >= 0) address.set("bar", `${bar}`);
    history.replaceState(null, "", `#${address}`);
  }

  /** @param {number} frame */
  show(frame) {
    this.frame = clamp(frame, 0, this.head.frames - 1);
    byId("scrub").value = byId("frame").value = `${this.frame}`;
    byId("clock").textContent = `${(this.frame / this.head.fps).toFixed(2)} s`;
    this.stage.draw(this.frame);
    this.timeline.go(this.frame);
    this.explanation.go(this.frame);
  }

  /**
   * Stops at a frame.
   * @param {number} frame
   */
  seek(frame) {
    this.pause();
    this.show(frame);
    this.addressTimer = setTimeout(() => this.keepAddress(), ADDRESS_DELAY);
  }

  /**
   * Goes to a bar and explains it.
   * @param {Bar} bar
   */
  choose(bar) {
    this.explanation.show(bar, this.story.notes[bar.note]);
    this.seek(momentOf(bar));
    this.timeline.choose(bar);
    this.onChoose(bar);
  }

  /** Closes the explanation. */
  dismiss() {
    this.explanation.clear();
    this.timeline.choose(null);
    this.seek(this.frame);
    this.onChoose(null);
  }

  /**
   * Chooses the next or the previous of some bars, visiting each of those that share a frame.
   * @param {Bar[]} bars in order of time
   * @param {1|-1} way
   */
  skip(bars, way) {
    const here = bars.findIndex((bar) => sameBar(bar, this.timeline.chosen) && momentOf(bar) === this.frame);
    const ahead = way > 0 ? bars.find((bar) => momentOf(bar) >= this.frame) : bars.findLast((bar) => momentOf(bar) <= this.frame);
    const next = here >= 0 ? bars[here + way] : ahead;
    if (next) this.choose(next);
  }

  play() {
    const last = this.head.frames - 1;
    let position = this.frame === last ? 0 : this.frame, before = 0;
    /** @param {number} now in milliseconds */
    const tick = (now) => {
      const longestStep = 250; // a page that was hidden goes on from where it was
      position += (Math.min(now - (before || now), longestStep) / 1000) * this.head.fps * Number(byId("speed").value);
      before = now;
      if (position >= last) return this.seek(last);
      if (Math.floor(position) !== this.frame) this.show(Math.floor(position));
      this.playing = requestAnimationFrame(tick);
    };
    this.playing = requestAnimationFrame(tick);
    byId("play").setAttribute("aria-pressed", "true");
  }

  pause() {
    cancelAnimationFrame(this.playing);
    clearTimeout(this.addressTimer);
    this.playing = 0;
    byId("play").setAttribute("aria-pressed", "false");
  }
}
