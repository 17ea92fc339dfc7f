// A clip's events, found and labelled, with the user's word on each.

/**
 * @typedef {{verb: string, roles: Record<string, string>, key?: number, start?: number, end?: number}} Mark
 * @typedef {{status: "unreviewed"|"accepted"|"rejected"|"missed"|"unscored", frame: number,
 *   event?: FoundEvent, label?: Mark, found?: number, labelled?: number}} Item
 */

/** A long list shows so many events around the current frame. */
const MOST_REVIEWED = 300;
const LABEL_REMARKS = { missed: "labelled, not found", unscored: "labelled, not scored" };

/** @param {Item} item */
const identityOf = (item) => `${termOf(item.event ?? item.label)} at frame ${item.frame}`;

class Review {
  /** @param {ClipPage} page */
  constructor(page) {
    this.page = page;
    /** @type {Map<Item, HTMLElement>} */
    this.lines = new Map();
    /** @type {Item|undefined} */
    this.chosen = undefined;
    byId("accept-rest").onclick = () => {
      const rest = this.page.view.review.filter((item) => item.status === "unreviewed").map((item) => item.event);
      page.edit(`accepted ${plural(rest.length, "event")}`, { label: { accept: rest } });
    };
    byId("keys").querySelector("dl").append(
      element("dt", "", "Y X"), element("dd", "", "accept or reject the event, and go to the next"),
      element("dt", "", "Ctrl Z"), element("dd", "", "undo; redo with shift"));
  }

  draw() {
    const { review, counts, labels, labelsTo } = this.page.view;
    const open = review.filter((item) => item.status === "unreviewed").length;
    byId("accept-rest").hidden = open === 0;
    byId("accept-rest").textContent = open === review.length ? "Accept all" : "Accept the rest";
    byId("clip-score").replaceChildren(...this.score(counts, open, review.length));
    const { player } = this.page, others = player.story.faults.filter((fault) => fault.key === undefined);
    byId("other-faults").hidden = others.length === 0;
    byId("other-faults").textContent = `${plural(others.length, "disagreement")} about support, contact or things`;
    byId("other-faults").onclick = () => {
      const chosen = others.findIndex((fault) => sameBar(fault, player.timeline.chosen));
      player.choose(others[(chosen + 1) % others.length]);
    };
    const copied = labels && labels !== labelsTo;
    byId("labels-file").textContent = copied
      ? `Read from ${labels}, which stays as it is. Your first change copies it to ${labelsTo}, which is used from then on.`
      : `Labels are saved at once, in ${labelsTo}.`;
    this.list(player.frame);
  }

  /**
   * @param {Counts} counts
   * @param {number} open
   * @param {number} total
   */
  score(counts, open, total) {
    if (counts.hit + counts.missed + counts.false === 0) {
      return [total ? "Is each of these right? Accept or reject it, and mark what is missing." : "No events were found. Mark any that you see."];
    }
    const rest = open ? `; ${open} to review` : "";
    return [element("b", "", `F1 ${f1Of(counts)}`), `: ${counts.hit} right, ${counts.missed} missed, ${counts.false} false${rest}`];
  }

  /** @param {number} frame */
  list(frame) {
    const { review } = this.page.view, here = review.findLastIndex((item) => item.frame <= frame);
    const first = clamp(here - MOST_REVIEWED / 2, 0, Math.max(0, review.length - MOST_REVIEWED));
    this.lines = new Map(review.slice(first, first + MOST_REVIEWED).map((item) => [item, this.line(item)]));
    const scrolled = byId("events").scrollTop, unlisted = review.length - this.lines.size;
    byId("events").replaceChildren(...this.lines.values());
    if (unlisted) byId("events").append(element("li", "quiet", `${unlisted} more are reached through the timeline`));
    byId("events").scrollTop = scrolled;
  }

  /** @param {Item} item */
  line(item) {
    const { verb, roles } = item.event ?? item.label, name = button("", "what", () => this.go(item));
    name.append(element("b", "", verb));
    Object.values(roles).forEach((filler, i, all) => name.append(" ", element("span", "quiet", i + 1 < all.length ? `${filler},` : filler)));
    if (!item.event) name.append(element("span", "remark", LABEL_REMARKS[item.status]));
    const line = element("li", item.status, element("span", "when", `${item.frame}`), name);
    line.dataset.verb = verb;
    if (item.event) {
      line.append(this.verdictButton(item, "accept", "✓ Accept"), this.verdictButton(item, "reject", "✕ Reject"));
    } else {
      const remove = () => this.page.edit(`removed the label ${identityOf(item)}`, { label: { remove: item.labelled } });
      line.append(button("Change", "button change", () => this.page.marking.change(item)), button("Remove", "button remove", remove));
    }
    return line;
  }

  /**
   * @param {Item} item
   * @param {"accept"|"reject"} verdict
   * @param {string} text
   */
  verdictButton(item, verdict, text) {
    const given = item.status === `${verdict}ed`, made = button(given ? `${text}ed` : text, `button ${verdict}`, () => this.judge(item, verdict));
    made.setAttribute("aria-pressed", `${given}`);
    return made;
  }

  /**
   * @param {Item} item
   * @param {"accept"|"reject"} verdict
   */
  async judge(item, verdict) {
    return item.status === `${verdict}ed` || this.page.edit(`${verdict}ed ${identityOf(item)}`, { label: { [verdict]: [item.event] } });
  }

  /** @param {"accept"|"reject"} verdict on the chosen event, after which the next is chosen */
  async judgeChosen(verdict) {
    const item = this.chosen;
    if (!item?.event || !(await this.judge(item, verdict))) return;
    const found = this.page.view.review.filter((other) => other.event);
    const next = found[found.findIndex((other) => other.found === item.found) + 1];
    if (next) this.go(next);
  }

  /**
   * Goes to an event and explains it, by its disagreement if it has one.
   * @param {Item} item
   */
  go(item) {
    const { player } = this.page;
    /** @param {Bar} bar */
    const shows = (bar) => (item.event ? bar.found === item.found : bar.labelled === item.labelled);
    player.choose(player.story.faults.find(shows) ?? player.bars.find(shows));
  }

  /** @param {?Bar} bar that the player has chosen */
  follow(bar) {
    const found = bar?.found ?? -1, labelled = bar?.labelled ?? -1;
    this.chosen = this.page.view.review.find((item) => item.found === found || item.labelled === labelled);
    if (this.chosen && !this.lines.has(this.chosen)) this.list(this.chosen.frame);
    for (const [item, line] of this.lines) line.classList.toggle("chosen", item === this.chosen);
    const line = this.lines.get(this.chosen), list = byId("events");
    if (line) list.scrollTop = clamp(list.scrollTop, line.offsetTop + line.offsetHeight - list.clientHeight, line.offsetTop);
  }
}
