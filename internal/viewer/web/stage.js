// The picture: one frame's objects, names and mechanics.

const STAGE_MARGIN = 26;
/** Each kind of joint in the order of depict.JointKind, as a path from its centre. */
const JOINT_MARKS = ["m-2.5-2.5h5v5h-5z", "m-3.8 0a3.8 3.8 0 1 0 7.6 0a3.8 3.8 0 1 0-7.6 0", "m-5 0l5-5 5 5-5 5z", "l5 8h-10z"];
const VERDICTS = ["unstable", "stable", "the solver could not decide this frame"];

/** @param {Line[]} lines */
const pathOf = (lines) => lines.map((line) => `M${line[0]} ${line[1]}L${line[2]} ${line[3]}`).join("");

/**
 * Returns the path around an outline, whichever way round the frame gives each side.
 * @param {Line[]} sides
 */
function ringOf(sides) {
  return sides.map(([x1, y1, x2, y2], i) => {
    const next = sides[(i + 1) % sides.length];
    /** @type {(x: number, y: number) => number} */
    const gap = (x, y) => Math.min(Math.hypot(x - next[0], y - next[1]), Math.hypot(x - next[2], y - next[3]));
    return (i ? "L" : "M") + (gap(x1, y1) < gap(x2, y2) ? `${x2} ${y2} ${x1} ${y1}` : `${x1} ${y1} ${x2} ${y2}`);
  }).join("");
}

/** @param {Line} arrow */
function arrowPath([x1, y1, x2, y2]) {
  const length = lengthOf([x1, y1, x2, y2]) || 1, headShare = Math.min(6, 0.7 * length) / length;
  const dx = (x2 - x1) * headShare, dy = (y2 - y1) * headShare;
  const dot = `M${x1 - 1} ${y1}a1 1 0 1 0 2 0a1 1 0 1 0-2 0`, shaft = `M${x1} ${y1}L${x2} ${y2}`;
  const head = `l${-dx - 0.4 * dy} ${-dy + 0.4 * dx}l${0.8 * dy} ${-0.8 * dx}L${x2} ${y2}`;
  return dot + shaft + head;
}

/**
 * Splits a row of a series into records of one size.
 * @param {Int32Array} row
 * @param {number} size
 */
const recordsOf = (row, size) => Array.from({ length: row.length / size }, (_, i) => row.subarray(i * size, (i + 1) * size));

class Stage {
  /**
   * @param {Head} head
   * @param {Record<string, Series>} series
   */
  constructor(head, series) {
    this.head = head;
    this.series = series;
    const svg = byId("stage");
    svg.replaceChildren();
    svg.style.setProperty("--shape", `${head.width + 0.1 * head.height} / ${head.height + 0.1 * head.width}`);
    svg.style.setProperty("--line", `${2 * clamp(14 / Math.sqrt(head.segments), 0.25, 1)}px`);
    this.source = shape(svg, "image", "source");
    this.source.setAttribute("preserveAspectRatio", "none");
    this.earth = shape(svg, "path", "earth");
    this.floor = shape(svg, "path", "floor");
    this.layers = head.layerColours.map((colour) => shape(svg, "path", "layer", colour));
    const [objects, marks, names] = [0, 1, 2].map(() => shape(svg, "g", ""));
    this.actors = head.actors.map((actor) => this.addActor(actor, objects, names));
    this.forces = shape(marks, "path", "solid forces");
    this.falls = shape(marks, "path", "solid falls");
    this.welds = shape(marks, "path", "solid joints");
    this.joints = shape(marks, "path", "open joints");
    this.actors.forEach((actor) => (actor.width = actor.text.getComputedTextLength() + 4));
    this.view = { scale: 1, x: 0, y: 0 };
    this.frame = 0;
    /** @type {(?Line)[]} where each segment is now drawn */
    this.lines = [];
    /** Lets a page draw more on each frame. */
    this.onDraw = () => {};
    this.measure();
  }

  /**
   * @param {Actor} actor
   * @param {Element} objects
   * @param {Element} names
   */
  addActor(actor, objects, names) {
    const group = shape(objects, "g", actor.agent ? "agent" : "", actor.colour);
    const [ghost, tint, lines, leader] = ["ghost", "tint", "lines", "leader"].map((part) => shape(group, "path", part));
    shape(group, "title", "").textContent = actor.name;
    const text = /** @type {SVGTextElement} */ (shape(names, "text", "", actor.colour));
    text.textContent = actor.short;
    return { ...actor, group, ghost, tint, lines, leader, text, width: 0, place: -1 };
  }

  measure() {
    const { width, height } = byId("stage").getBoundingClientRect();
    this.panel = { left: 0, top: 0, right: width, bottom: height };
  }

  /** @param {Box} world */
  aim(world) {
    const { right, bottom } = this.panel;
    const scale = Math.min((right - 2 * STAGE_MARGIN) / (world.right - world.left || 1), (bottom - 2 * STAGE_MARGIN) / (world.bottom - world.top || 1));
    this.view = { scale, x: (right - scale * (world.left + world.right)) / 2, y: (bottom - scale * (world.top + world.bottom)) / 2 };
  }

  /**
   * Returns a line of the movie in the picture's pixels.
   * @param {ArrayLike<number>} line
   * @returns {Line}
   */
  project(line) {
    const { scale, x, y } = this.view;
    return [x + scale * line[0], y + scale * line[1], x + scale * line[2], y + scale * line[3]];
  }

  /** @param {number} frame */
  draw(frame) {
    if (Math.abs(frame - this.frame) > this.head.fps / 4) this.actors.forEach((actor) => (actor.place = -1)); // after a jump, names start afresh
    this.frame = frame;
    const given = recordsOf(this.series.segments.at(frame), 4);
    const seen = given.filter((segment) => segment[0] !== 0);
    this.aim(byId("close").checked && seen.length ? boxAround(seen) : { left: 0, top: 0, right: this.head.width, bottom: this.head.height });
    const lines = (this.lines = given.map((segment) => (segment[0] === 0 ? null : this.project(segment))));
    /** @type {(indices: number[]) => Line[]} */
    const pick = (indices) => indices.map((i) => lines[i]).filter((line) => line !== null);
    const own = this.actors.map((actor) => pick(actor.segments));
    this.actors.forEach((actor, i) => {
      actor.lines.setAttribute("d", pathOf(own[i]));
      actor.tint.setAttribute("d", actor.outlines.map((outline) => ringOf(pick(outline))).join(""));
    });
    const layers = byId("layers").checked ? this.series.layers.at(frame) : [];
    this.layers.forEach((path, k) => path.setAttribute("d", pathOf(lines.filter((line, i) => line && layers[i] % this.layers.length === k))));
    this.drawSource(frame);
    this.drawGhosts(frame, lines);
    const arrows = [...this.drawArrows(frame, "forces", "forces"), ...this.drawArrows(frame, "motion", "falls")];
    this.drawNames(own, [...this.drawFloor(), ...this.drawJoints(frame), ...arrows]);
    const asked = byId("forces").checked || byId("motion").checked || this.head.frames === 1;
    byId("verdict").textContent = asked ? this.verdict(frame) : "";
    this.onDraw();
  }

  /**
   * Says whether a frame is stable, and if it is not, which forces are missing for that reason.
   * @param {number} frame
   */
  verdict(frame) {
    const verdict = VERDICTS[this.series.verdicts.at(frame)[0]], shown = this.series.forces.at(frame).length > 0;
    if (!byId("forces").checked || (shown && verdict === "stable")) return verdict;
    if (verdict !== "unstable") return `${verdict}, with no forces between things to draw`;
    const moving = new Set(recordsOf(this.series.shifts.at(frame), 5).map(([segment]) => segment));
    const names = this.actors.filter((actor) => actor.segments.some((segment) => moving.has(segment))).map((actor) => actor.short);
    const who = names.length === 0 ? "something" : names.length > 2 ? `${names.length} things` : names.join(" and ");
    return `unstable: ${who} would fall, so ${shown ? "these are the forces among the rest" : "no forces balance the picture"}`;
  }

  /**
   * Returns a series' records for a frame, or none while its switch is off.
   * @param {number} frame
   * @param {string} toggle
   * @param {string} series
   * @param {number} size
   */
  overlay(frame, toggle, series, size) {
    return byId(toggle).checked ? recordsOf(this.series[series].at(frame), size) : [];
  }

  /** @param {number} frame */
  drawSource(frame) {
    const { source } = this.head;
    const picture = byId("source").checked ? source?.pictures[source.shown[frame]] : undefined;
    byId("stage").classList.toggle("on-source", picture !== undefined);
    if (picture === undefined) return;
    const [x, y, right, bottom] = this.project(source.box);
    for (const [name, value] of Object.entries({ x, y, width: right - x, height: bottom - y })) this.source.setAttribute(name, `${value}`);
    this.source.setAttribute("href", `data:image/jpeg;base64,${picture}`);
  }

  /** @returns {Line[]} */
  drawFloor() {
    if (this.head.floor === null) return [];
    const y = this.view.y + this.view.scale * this.head.floor, { right, bottom } = this.panel;
    this.floor.setAttribute("d", `M0 ${y}H${right}`);
    this.earth.setAttribute("d", `M0 ${y}H${right}V${Math.max(y, bottom)}H0z`);
    return [[0, y, right, y]];
  }

  /** @param {number} frame */
  drawJoints(frame) {
    const paths = JOINT_MARKS.map(() => "");
    const marks = this.overlay(frame, "joints", "joints", 3).map(([x, y, kind]) => {
      const [left, top] = this.project([x, y, x, y]);
      paths[kind] += `M${left} ${top}${JOINT_MARKS[kind]}`;
      return /** @type {Line} */ ([left - 5, top - 4, left + 5, top + 8]);
    });
    byId("marks").hidden = !byId("joints").checked;
    this.welds.setAttribute("d", paths[0]);
    this.joints.setAttribute("d", paths.slice(1).join(""));
    return marks;
  }

  /**
   * @param {number} frame
   * @param {string} toggle
   * @param {"forces"|"falls"} series
   */
  drawArrows(frame, toggle, series) {
    const arrows = this.overlay(frame, toggle, series, 4).map(([x, y, dx, dy]) => this.project([x, y, x + dx, y + dy]));
    for (const arrow of arrows.filter(([, y1, , y2]) => y2 < 2 && y1 > 2)) { // keep its head in view
      arrow[2] = arrow[0] + ((arrow[2] - arrow[0]) * (arrow[1] - 2)) / (arrow[1] - arrow[3]);
      arrow[3] = 2;
    }
    this[series].setAttribute("d", arrows.map(arrowPath).join(""));
    return arrows;
  }

  /**
   * @param {number} frame
   * @param {(?Line)[]} lines
   */
  drawGhosts(frame, lines) {
    const moved = new Map();
    for (const [i, ...shift] of this.overlay(frame, "motion", "shifts", 5)) {
      if (lines[i]) moved.set(i, lines[i].map((value, k) => value + this.view.scale * shift[k]));
    }
    for (const actor of this.actors) {
      actor.ghost.setAttribute("d", pathOf(actor.segments.filter((i) => moved.has(i)).map((i) => moved.get(i))));
    }
  }

  /**
   * @param {Line[][]} own
   * @param {Line[]} others
   */
  drawNames(own, others) {
    const placer = new NamePlacer(this.panel, own, others);
    placer.order().forEach((i) => {
      const actor = this.actors[i];
      const found = own[i].length ? placer.take(i, actor) : null;
      actor.text.style.visibility = found ? "" : "hidden";
      actor.leader.setAttribute("d", pathOf(found?.leader ?? []));
      if (!found) return;
      actor.place = found.place;
      actor.text.classList.toggle("halo", found.crossed);
      actor.text.setAttribute("x", `${(found.box.left + found.box.right) / 2}`);
      actor.text.setAttribute("y", `${found.box.bottom - 3}`);
    });
  }
}
