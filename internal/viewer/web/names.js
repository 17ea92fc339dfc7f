// Finds room in the picture for the objects' names, much as a figure does.

/**
 * @typedef {[number, number, number, number]} Line x and y of one end, and of the other
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 * @typedef {{box: Box, leader: Line[], crossed: boolean, cost: number, place: number}} Placement
 */

const NAME_HEIGHT = 13;
/** Beyond this many objects, a name is written only if it fits inside its object. */
const CROWD = 40;
/** Where a name may stand around a box, the best first: -1 is left of it or above it. */
const SIDES = [[0, -1], [1, 0], [-1, 0], [0.5, -1], [-0.5, -1], [1, -1], [-1, -1], [0, 1], [1, 1], [-1, 1]];
const DISTANCES = [4, 17, 36];
/** What speaks against a place, in units of one line covered. */
const COSTS = { ambiguity: 1.2, leaderPixel: 0.02, hop: 0.5, rank: 0.01 };

/**
 * @param {(Line|Int32Array)[]} lines
 * @returns {Box}
 */
function boxAround(lines) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x1, y1, x2, y2] of lines) {
    box.left = Math.min(box.left, x1, x2);
    box.right = Math.max(box.right, x1, x2);
    box.top = Math.min(box.top, y1, y2);
    box.bottom = Math.max(box.bottom, y1, y2);
  }
  return box;
}

/**
 * @param {Box} a
 * @param {Box} b
 */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @param {Line} line */
const lengthOf = (line) => Math.hypot(line[2] - line[0], line[3] - line[1]);

/**
 * A line meets a box when their extents overlap and the box reaches across the line.
 * @param {Line} line
 * @param {Box} box
 */
function crosses([x1, y1, x2, y2], box) {
  if (Math.max(x1, x2) < box.left || Math.min(x1, x2) > box.right || Math.max(y1, y2) < box.top || Math.min(y1, y2) > box.bottom) return false;
  const offset = (y2 - y1) * (box.left + box.right - 2 * x1) - (x2 - x1) * (box.top + box.bottom - 2 * y1);
  return Math.abs(offset) <= Math.abs(y2 - y1) * (box.right - box.left) + Math.abs(x2 - x1) * (box.bottom - box.top);
}

/**
 * Returns a short line from a name's box to an object.
 * @param {Box} box
 * @param {Line[]} lines
 */
function shortestWay(box, lines) {
  const middleX = (box.left + box.right) / 2, middleY = (box.top + box.bottom) / 2;
  return lines.map(([x1, y1, x2, y2]) => {
    const dx = x2 - x1, dy = y2 - y1, share = clamp(((middleX - x1) * dx + (middleY - y1) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    const x = x1 + share * dx, y = y1 + share * dy;
    return /** @type {Line} */ ([clamp(x, box.left, box.right), clamp(y, box.top, box.bottom), x, y]);
  }).reduce((a, b) => (lengthOf(a) <= lengthOf(b) ? a : b));
}

/** One frame's search. Names never overlap each other, and cover as few lines as they can. */
class NamePlacer {
  /**
   * @param {Box} panel
   * @param {Line[][]} own the lines of each object
   * @param {Line[]} others
   */
  constructor(panel, own, others) {
    this.panel = panel;
    this.own = own;
    this.boxes = own.map(boxAround);
    this.lines = own.flat().concat(others);
    /** @type {Box[]} */
    this.taken = [];
  }

  /** Lists the objects with the smallest first, since those have the fewest good places. */
  order() {
    const extents = this.boxes.map((box) => Math.round(box.right - box.left + box.bottom - box.top));
    return [...extents.keys()].sort((a, b) => extents[a] - extents[b] || 0);
  }

  /**
   * Takes the best place for an object's name, with a liking for the one that it had.
   * @param {number} index
   * @param {{width: number, agent: boolean, place: number}} name
   * @returns {?Placement}
   */
  take(index, name) {
    let best = null;
    for (const [place, box] of this.places(index, name).entries()) {
      const handicap = COSTS.rank * place + (name.place < 0 || place === name.place ? 0 : COSTS.hop);
      if (!box || handicap >= best?.cost || !this.isFree(box)) continue;
      const placement = this.judge(index, box, place);
      placement.cost += handicap;
      if (!best || placement.cost < best.cost) best = placement;
    }
    if (best) {
      this.taken.push(best.box);
      this.lines.push(...best.leader);
    }
    return best;
  }

  /**
   * Lists the object's middle, if the name fits there, and then rings around the object and around its head.
   * @param {number} index
   * @param {{width: number, agent: boolean}} name
   * @returns {(?Box)[]}
   */
  places(index, { width, agent }) {
    /** @type {(of: Box, dx: number, dy: number, distance: number) => Box} */
    const at = (of, dx, dy, distance) => {
      let left = (of.left + of.right - width) / 2 + dx * ((of.right - of.left + width) / 2 + distance);
      if (dx === 0 && dy !== 0) left = clamp(left, 2, this.panel.right - width - 2);
      const top = (of.top + of.bottom - NAME_HEIGHT) / 2 + dy * ((of.bottom - of.top + NAME_HEIGHT) / 2 + distance);
      return { left, top, right: left + width, bottom: top + NAME_HEIGHT };
    };
    const whole = this.boxes[index], height = whole.bottom - whole.top;
    const middle = !agent && width < whole.right - whole.left && NAME_HEIGHT < height ? at(whole, 0, 0, 0) : null;
    if (this.boxes.length > CROWD) return [middle];
    const anchors = agent ? [boxAround(this.own[index].filter((line) => Math.max(line[1], line[3]) <= whole.top + height / 4)), whole] : [whole];
    return [middle, ...DISTANCES.flatMap((distance) => anchors.flatMap((of) => SIDES.map(([dx, dy]) => at(of, dx, dy, distance))))];
  }

  /** @param {Box} box */
  isFree(box) {
    const inView = box.left >= 0 && box.right <= this.panel.right && box.top >= 0 && box.bottom <= this.panel.bottom;
    return inView && !this.taken.some((other) => overlap(box, other));
  }

  /**
   * @param {number} index
   * @param {Box} box
   * @param {number} place
   * @returns {Placement}
   */
  judge(index, box, place) {
    const crossings = this.lines.reduce((count, line) => count + Number(crosses(line, box)), 0);
    const placement = { box, leader: [], crossed: crossings > 0, cost: crossings, place };
    if (place === 0) return placement;
    const way = shortestWay(box, this.own[index]), gap = lengthOf(way);
    if (gap > NAME_HEIGHT) {
      placement.leader = [way];
      placement.cost += COSTS.leaderPixel * gap + (this.taken.some((other) => crosses(way, other)) ? 2 * COSTS.ambiguity : 0);
    }
    const near = { left: box.left - gap - 2, top: box.top - gap - 2, right: box.right + gap + 2, bottom: box.bottom + gap + 2 };
    this.own.forEach((lines, other) => {
      if (other !== index && overlap(near, this.boxes[other]) && lengthOf(shortestWay(box, lines)) < gap + 2) placement.cost += COSTS.ambiguity;
    });
    return placement;
  }
}
