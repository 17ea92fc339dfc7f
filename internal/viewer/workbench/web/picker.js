// Picks things and lines in the picture.

/** How near to a line a click must be, in pixels. */
const REACH = 9;

/**
 * @param {number} x
 * @param {number} y
 * @param {Line} line
 */
const distanceTo = (x, y, line) => lengthOf(shortestWay({ left: x, top: y, right: x, bottom: y }, [line]));

class Picker {
  /**
   * @param {Player} player
   * @param {(thing: number) => void} onThing is given the index of the thing that was clicked, or -1
   * @param {() => void} onLines is called when other lines are picked
   */
  constructor(player, onThing, onLines) {
    this.player = player;
    this.onLines = onLines;
    /** @type {number[]} the segments of the chosen thing */
    this.segments = [];
    /** @type {?Set<number>} those among them that are picked, while it is being split */
    this.picked = null;
    byId("switches").append(Object.assign(element("span", "quiet", "Click a thing to name or correct it"), { id: "click-hint" }));
    const svg = byId("stage");
    /** @type {?[number, number]} */
    let from = null;
    svg.onpointerdown = (pointer) => {
      from = this.pointOf(pointer);
      if (this.picked) svg.setPointerCapture(pointer.pointerId);
    };
    svg.onpointermove = (pointer) => {
      const [x, y] = this.pointOf(pointer);
      if (from && this.picked && pointer.buttons) this.box.setAttribute("d", `M${from[0]} ${from[1]}H${x}V${y}H${from[0]}z`);
      svg.style.cursor = this.picked ? "crosshair" : this.thingAt(pointer) >= 0 ? "pointer" : "";
    };
    svg.onpointerup = (pointer) => {
      if (from && this.picked) this.pickLines([...from, ...this.pointOf(pointer)]);
      else if (from) onThing(this.thingAt(pointer));
      from = null;
    };
  }

  /** Takes up the player's new stage. */
  attach() {
    this.glow = shape(byId("stage"), "path", "glow");
    this.lit = shape(byId("stage"), "path", "lit");
    this.box = shape(byId("stage"), "path", "rubber");
    this.player.stage.floor.after(this.glow);
    this.player.stage.onDraw = () => this.draw();
  }

  /**
   * @param {MouseEvent} pointer
   * @returns {[number, number]}
   */
  pointOf(pointer) {
    const { left, top } = byId("stage").getBoundingClientRect();
    return [pointer.clientX - left, pointer.clientY - top];
  }

  /**
   * Returns the nearest of some segments, if it is within reach.
   * @param {number} x
   * @param {number} y
   * @param {Iterable<number>} segments
   */
  segmentAt(x, y, segments) {
    let nearest = -1, least = REACH;
    for (const segment of segments) {
      const line = this.player.stage.lines[segment], distance = line ? distanceTo(x, y, line) : Infinity;
      if (distance < least) [nearest, least] = [segment, distance];
    }
    return nearest;
  }

  /**
   * Finds the thing whose name, inside or line is beneath a pointer.
   * @param {MouseEvent} pointer
   */
  thingAt(pointer) {
    const { actors, lines } = this.player.stage;
    const direct = actors.findIndex((actor) => actor.text === pointer.target || actor.tint === pointer.target);
    if (direct >= 0) return direct;
    const segment = this.segmentAt(...this.pointOf(pointer), lines.keys());
    return actors.findIndex((actor) => actor.segments.includes(segment));
  }

  /** @param {Line} drag which is a click on one line, or the diagonal of a box around some */
  pickLines(drag) {
    const { lines } = this.player.stage, box = boxAround([drag]);
    this.box.removeAttribute("d");
    if (lengthOf(drag) < LEAST_DRAG) {
      const segment = this.segmentAt(drag[2], drag[3], this.segments);
      if (segment >= 0 && !this.picked.delete(segment)) this.picked.add(segment);
    } else {
      /** @param {Box} own */
      const inside = (own) => own.left >= box.left && own.right <= box.right && own.top >= box.top && own.bottom <= box.bottom;
      this.segments.filter((i) => lines[i] && inside(boxAround([lines[i]]))).forEach((i) => this.picked.add(i));
    }
    this.draw();
    this.onLines();
  }

  draw() {
    /** @param {number[]} segments */
    const path = (segments) => pathOf(segments.map((i) => this.player.stage.lines[i]).filter(Boolean));
    this.glow?.setAttribute("d", path(this.segments));
    this.lit?.setAttribute("d", path([...(this.picked ?? [])]));
    byId("stage").classList.toggle("splitting", this.picked !== null);
  }
}
