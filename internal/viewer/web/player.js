// Ties the picture, the timeline and the panels to one current frame, and starts the page.

/** The key of each switch. */
const SWITCHES = { l: "layers", j: "joints", f: "forces", m: "motion", s: "source", c: "close", a: "all" };
/** Milliseconds of rest before the frame goes into the address. Browsers limit how often that may change. */
const ADDRESS_DELAY = 300;

class Player {
  /**
   * @param {Head} head
   * @param {Story} story
   * @param {Record<string, Series>} series
   */
  constructor(head, story, series) {
    this.head = head;
    this.story = story;
    this.frame = 0;
    /** The pending animation frame while playing, and 0 while paused. */
    this.playing = 0;
    this.addressTimer = 0;
    this.events = story.rows.flatMap((row) => row.bars).filter((bar) => bar.kind === "event").sort((a, b) => a.key - b.key);
    document.body.classList.toggle("labelled", head.labelled);
    document.body.classList.toggle("sourced", head.source !== null);
    document.body.classList.toggle("scene", head.frames === 1);
    document.body.style.setProperty("--digits", `${`${head.frames}`.length}`);
    byId("scrub").max = byId("frame").max = `${head.frames - 1}`;
    if (head.frames === 1) byId("forces").checked = byId("motion").checked = true;
    this.stage = new Stage(head, series);
    this.timeline = new Timeline(head.frames, story, this);
    this.explanation = new Explanation((frame) => this.seek(frame));
    listFaults(story, (bar) => this.choose(bar));
    listObjects(head.actors);
    this.listen();
    this.follow();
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
    addEventListener("hashchange", () => this.follow());
    new ResizeObserver(() => {
      this.stage.measure();
      this.stage.draw(this.frame);
      this.timeline.measure();
    }).observe(byId("stage"));
  }

  /** @param {KeyboardEvent} press */
  press(press) {
    const target = press.target instanceof Element ? press.target : document.body;
    if (press.ctrlKey || press.metaKey || press.altKey || target.matches("#frame, select")) return;
    if (press.key === " " && target.matches("[type=checkbox], summary")) return;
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
    };
    const action = SWITCHES[key] ? () => byId(SWITCHES[key]).click() : actions[key];
    if (!action) return;
    press.preventDefault();
    action();
  }

  /** Goes where the address says: #frame=12, or #frame=12&disagreement=0 from the page of scores. */
  follow() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const frame = parseInt(asked.get("frame")) || 0, fault = this.story.faults[parseInt(asked.get("disagreement"))];
    if (fault && momentOf(fault) === frame) {
      this.choose(fault);
    } else {
      this.pause();
      this.show(frame);
    }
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
    this.addressTimer = setTimeout(() => history.replaceState(null, "", `#frame=${this.frame}`), ADDRESS_DELAY);
  }

  /**
   * Goes to a bar and explains it.
   * @param {Bar} bar
   */
  choose(bar) {
    this.explanation.show(bar, this.story.notes[bar.note]);
    this.seek(momentOf(bar));
    this.timeline.choose(bar);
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

async function start() {
  /** @type {Head} */
  const head = JSON.parse(byId("data").textContent);
  byId("data").remove();
  const series = await Promise.all(Object.entries(head.series).map(async ([name, packed]) => [name, new Series(await unpack(packed, head.zipped))]));
  const story = JSON.parse(new TextDecoder().decode(await unpack(head.story, head.zipped)));
  new Player(head, story, Object.fromEntries(series));
  document.body.classList.add("ready");
}

start().catch((error) => {
  byId("failure").hidden = false;
  byId("failure").textContent = `This page could not start (${error}). It needs a browser from 2023 or later, and the whole file.`;
  console.error(error);
});
