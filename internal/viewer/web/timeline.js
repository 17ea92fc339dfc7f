// The rows of bars beneath the picture. Only the frames in a window have elements, so length costs nothing.

/** A long movie opens with a window of at most so many frames and about so many bars, since a jump redraws them all. */
const FIRST_WINDOW = { frames: 1200, bars: 150 };
const NARROWEST_WINDOW = 10;
/** Bars of one kind that would lie within this many pixels of each other are drawn as one. */
const FINEST = 3;
/** Bars are merged only where those pixels stand for more than so many frames. */
const FEWEST_MERGED = 8;
/** A press on a bar becomes a drag once it has moved this many pixels. */
const LEAST_DRAG = 4;
const FROM_LABELS = ["labelled", "unscored", "fault"];

/** @typedef {{bar: Bar, end: number, count: number}} Run some bars that are drawn as one, from the first to the end of the last */

/** @param {number} share */
const percent = (share) => `${100 * share}%`;

class Timeline {
  /** @param {{seek: (frame: number) => void, choose: (bar: Bar) => void}} player */
  constructor(player) {
    this.player = player;
    /** The window is the frames from start, and so many. */
    this.start = 0;
    this.length = 1;
    this.frame = 0;
    /** @type {?Bar} */
    this.chosen = null;
    /** @type {Map<Element, Bar>} the bars that have elements now */
    this.bars = new Map();
    /** @type {{row: Row, line: HTMLElement, track: HTMLElement, visible: Bar[]}[]} */
    this.shown = [];
    this.width = 1;
    /** Lets a page draw more whenever the window has changed. */
    this.onFill = () => {};
    this.listenToPresses();
    this.listenToPanning();
  }

  /**
   * @param {number} frames
   * @param {Story} story
   * @param {boolean} again whether the window is to stay
   */
  load(frames, story, again) {
    if (!again || frames !== this.frames) {
      const bars = story.rows.reduce((count, row) => count + (row.optional ? 0 : row.bars.length), 1);
      const fitting = clamp(Math.round((frames * FIRST_WINDOW.bars) / bars), FIRST_WINDOW.frames / 10, FIRST_WINDOW.frames);
      this.length = frames <= FIRST_WINDOW.frames ? frames : fitting;
      this.start = this.frame = byId("scroller").scrollTop = 0;
    }
    this.frames = frames;
    this.story = story;
    this.chosen = null;
    const longest = story.rows.reduce((most, row) => Math.max(most, row.label.length), 14);
    byId("lanes").style.setProperty("--longest", `${Math.min(longest, 40) * 0.9 + 2}ch`);
    this.build();
  }

  /**
   * Returns the frame beneath a pointer, which may be outside the window.
   * @param {MouseEvent} pointer
   */
  frameAt(pointer) {
    const share = (pointer.clientX - byId("ruler").getBoundingClientRect().left) / this.width;
    return clamp(this.start + clamp(Math.floor(share * this.length), -1, this.length), 0, this.frames - 1);
  }

  /**
   * Goes to the frame beneath a pointer. Past an end of the window, that slides along.
   * @param {MouseEvent} pointer
   */
  scrub(pointer) {
    const frame = this.frameAt(pointer), beyond = frame - clamp(frame, this.start, this.start + this.length - 1);
    if (beyond) this.pan(beyond);
    this.player.seek(frame);
  }

  listenToPresses() {
    const lanes = byId("lanes");
    /** @type {?number} where a press on a bar began, until it turns out to be a click or a drag */
    let pressed = null;
    let dragged = false;
    lanes.addEventListener("pointerdown", (pointer) => {
      const target = /** @type {Element} */ (pointer.target);
      dragged = false;
      pressed = pointer.button === 0 && target.closest(".bar") ? pointer.clientX : null;
      if (pointer.button !== 0 || !target.matches(".track, #ruler span")) return;
      lanes.setPointerCapture(pointer.pointerId);
      this.scrub(pointer);
    });
    lanes.addEventListener("pointermove", (pointer) => {
      if (pressed !== null && pointer.buttons && Math.abs(pointer.clientX - pressed) >= LEAST_DRAG) {
        lanes.setPointerCapture(pointer.pointerId);
        [pressed, dragged] = [null, true];
      }
      if (lanes.hasPointerCapture(pointer.pointerId)) this.scrub(pointer);
    });
    lanes.addEventListener("click", (click) => {
      const button = /** @type {Element} */ (click.target).closest(".bar");
      pressed = null;
      if (!button || (dragged && click.detail)) return;
      if (!button.matches(".dense")) return this.player.choose(this.bars.get(button));
      if (click.detail) this.scrub(click);
      this.zoom(1 / 8);
    });
  }

  listenToPanning() {
    byId("pan").oninput = () => this.pan(byId("pan").valueAsNumber - this.start);
    let unspent = 0; // the part of a frame by which the wheel has turned
    byId("lanes").addEventListener("wheel", (wheel) => {
      const swipe = Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY) ? wheel.deltaX : 0;
      const sideways = wheel.shiftKey ? wheel.deltaX || wheel.deltaY : swipe;
      if (!sideways || this.length === this.frames) return;
      wheel.preventDefault();
      const pixelsToALine = 16;
      unspent += (sideways * (wheel.deltaMode ? pixelsToALine : 1) * this.length) / this.width;
      this.pan(Math.trunc(unspent));
      unspent %= 1;
    }, { passive: false });
  }

  /** @param {number} frames by which the window moves, while the current frame stays */
  pan(frames) {
    this.start = clamp(this.start + Math.round(frames), 0, this.frames - this.length);
    this.fill();
  }

  /** Makes the rows, with or without the optional ones. */
  build() {
    const parts = document.createDocumentFragment();
    this.shown = [];
    let group = "";
    for (const row of this.story.rows.filter((row) => !row.optional || byId("all").checked)) {
      if (row.group !== group) parts.append(element("h3", "", (group = row.group)));
      const name = element("button", "name", row.label), track = element("div", "track");
      const line = parts.appendChild(element("div", "row", name, track));
      line.style.setProperty("--colour", row.colour);
      name.title = row.label;
      name.onclick = () => this.player.choose(row.bars.find((bar) => momentOf(bar) > this.frame) ?? row.bars[0]);
      this.shown.push({ row, line, track, visible: [] });
    }
    byId("rows").replaceChildren(parts);
    for (const sample of document.querySelectorAll("#legend [data-kind]")) {
      const kind = sample.getAttribute("data-kind");
      sample.toggleAttribute("hidden", !this.shown.some(({ row }) => row.bars.some((bar) => bar.kind === kind)));
    }
    this.measure();
  }

  measure() {
    this.width = byId("ruler").getBoundingClientRect().width || 1;
    this.fill();
  }

  /** @param {number} factor by which the window's length grows */
  zoom(factor) {
    const pivot = this.inWindow(this.frame) ? this.frame : this.start + this.length / 2, share = (pivot - this.start) / this.length;
    this.length = Math.min(this.frames, Math.max(NARROWEST_WINDOW, Math.round(this.length * factor)));
    this.start = clamp(Math.ceil(pivot - share * this.length), 0, this.frames - this.length);
    this.fill();
  }

  /** @param {number} frame */
  inWindow(frame) {
    return this.start <= frame && frame < this.start + this.length;
  }

  /** @param {number} frame */
  go(frame) {
    if (!this.inWindow(frame)) {
      const lead = frame > this.frame ? 0.2 : 0.8; // most of the window lies the way that it is going
      this.start = clamp(Math.round(frame - lead * this.length), 0, this.frames - this.length);
      this.frame = frame;
      this.fill();
      return;
    }
    this.frame = frame;
    this.mark();
  }

  /** @param {?Bar} bar */
  choose(bar) {
    this.chosen = bar;
    for (const [button, drawn] of this.bars) button.classList.toggle("chosen", sameBar(drawn, bar));
    const line = this.shown.find(({ row }) => row.bars.some((other) => sameBar(other, bar)))?.line;
    if (!line) return;
    const scroller = byId("scroller"), lowest = line.offsetTop - 2 * line.offsetHeight;
    scroller.scrollTop = clamp(scroller.scrollTop, lowest + 3.5 * line.offsetHeight - scroller.clientHeight, lowest);
  }

  /** Shows where the current frame is, and which rows hold in it. */
  mark() {
    const { frame } = this;
    byId("playhead").hidden = !this.inWindow(frame);
    byId("playhead").style.left = percent((frame + 0.5 - this.start) / this.length);
    for (const { line, visible } of this.shown) {
      line.classList.toggle("now", visible.some((bar) => bar.start <= frame && frame <= bar.end && !FROM_LABELS.includes(bar.kind)));
    }
  }

  /** Numbers the window's frames at the finest step of 1, 2, 5, 10 and so on that leaves room. */
  drawRuler() {
    const digitWidth = 8, gap = 22; // pixels
    const least = ((`${this.frames}`.length * digitWidth + gap) * this.length) / this.width;
    const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
    const step = power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
    const ticks = [];
    for (let frame = Math.ceil(this.start / step) * step; frame < this.start + this.length; frame += step) {
      const tick = element("span", "", `${frame}`);
      tick.style.left = percent((frame + 0.5 - this.start) / this.length);
      ticks.push(tick);
    }
    byId("ruler").replaceChildren(...ticks);
  }

  /** Draws the window's ticks and bars. */
  fill() {
    this.bars.clear();
    for (const lane of this.shown) {
      lane.visible = lane.row.bars.filter((bar) => bar.end >= this.start && bar.start < this.start + this.length);
      lane.track.replaceChildren(...this.merged(lane.visible).map((run) => this.button(run)));
    }
    this.drawRuler();
    byId("zoom-out").disabled = this.length === this.frames;
    byId("zoom-in").disabled = this.length <= NARROWEST_WINDOW;
    const pan = byId("pan");
    pan.hidden = this.length === this.frames;
    pan.max = `${this.frames - this.length}`;
    pan.value = `${this.start}`;
    pan.style.setProperty("--thumb", percent(this.length / this.frames));
    this.onFill();
    this.mark();
  }

  /**
   * Joins each bar that is too short to be clicked to the one before it, if that is near.
   * @param {Bar[]} bars in order of their start
   */
  merged(bars) {
    const finest = (FINEST * this.length) / this.width;
    /** @type {Run[]} */
    const runs = [];
    const last = new Map();
    for (const bar of bars) {
      const run = last.get(bar.kind);
      if (run && bar.end - run.end < finest && finest > FEWEST_MERGED) {
        run.end = Math.max(run.end, bar.end);
        run.count++;
      } else {
        runs.push({ bar, end: bar.end, count: 1 });
        last.set(bar.kind, runs.at(-1));
      }
    }
    return runs;
  }

  /** @param {Run} run */
  button({ bar, end: last, count }) {
    const start = Math.max(bar.start, this.start), end = Math.min(last + 1, this.start + this.length);
    const button = element("button", `bar ${bar.kind}${sameBar(bar, this.chosen) ? " chosen" : ""}`);
    button.style.left = percent((start - this.start) / this.length);
    button.style.width = percent((end - start) / this.length);
    if (count > 1) {
      button.classList.add("dense");
      button.title = `${count} bars, too close to tell apart: click to zoom in`;
      return button;
    }
    button.title = `${this.story.notes[bar.note].title}, ${spanText(bar)}`;
    if (bar.kind === "event" && start <= bar.key && bar.key < end) {
      button.appendChild(element("i", "key")).style.left = percent((bar.key + 0.5 - start) / (end - start));
    }
    this.bars.set(button, bar);
    return button;
  }
}
