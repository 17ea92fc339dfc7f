// The scores of all labelled clips, as the command eval counts them.

/**
 * @typedef {Counts & {name: string}} Counted
 * @typedef {{verbs: Counted[], relations: Counted[], clips: {path: string, disagreements: {text: string, frame: number}[]}[]}} Scores
 */

const MOST_SCORED_CLIPS = 200;

class ScorePage {
  /** @param {Library} library */
  constructor(library) {
    this.library = library;
    this.asked = 0;
    library.addEventListener("change", () => byId("score-page").hidden || this.enter());
  }

  async enter() {
    const turn = ++this.asked;
    try {
      /** @type {Scores} */
      const scores = await ask("score");
      if (turn === this.asked) this.draw(scores);
    } catch (error) {
      if (error.status !== 0) tellRefusal("No scores", error);
    }
  }

  /** @param {Scores} scores */
  draw({ verbs, relations, clips }) {
    const rows = [...this.library.rows.values()], labelled = rows.filter((row) => row.labelled), unreadable = rows.filter((row) => row.badLabels);
    byId("score-state").textContent = this.state(labelled);
    const all = { name: "all verbs", hit: 0, missed: 0, false: 0 };
    for (const key of /** @type {const} */ (["hit", "missed", "false"])) all[key] = verbs.reduce((sum, verb) => sum + verb[key], 0);
    const table = element("table", "", ...this.section("verb", verbs.length ? [all, ...verbs] : []), ...this.section("relation, in frames", relations));
    if (verbs.length) table.children[1].className = "total";
    byId("score-tables").hidden = table.children.length === 0;
    byId("score-tables").replaceChildren(table, element("p", "quiet small",
      "Right: labelled and found. Missed: labelled, but not found. False: found, but rejected or not labelled. F1 is 1 when none is missed or false."));
    const listed = clips.filter(({ path }) => this.library.rows.has(path)).slice(0, MOST_SCORED_CLIPS);
    byId("score-clips").hidden = clips.length + unreadable.length === 0;
    const parts = [element("h2", "", "Disagreements"),
      ...unreadable.flatMap((row) => [this.heading(row), element("p", "fault-text", row.badLabels)]),
      ...listed.flatMap(({ path, disagreements }) => this.clip(this.library.rows.get(path), disagreements))];
    if (clips.length > listed.length) parts.push(element("p", "quiet", `and those of ${plural(clips.length - listed.length, "other clip")}`));
    redraw(byId("score-clips"), parts);
  }

  /** @param {ClipRow[]} labelled */
  state(labelled) {
    const { rows, stale } = this.library, open = labelled.reduce((sum, row) => sum + row.unreviewed, 0);
    if (labelled.length === 0 && !stale) return "Nothing is labelled yet. Open a clip, and accept, reject or mark its events: the score then appears here.";
    const sentences = [`Labelled: ${labelled.length} of ${plural(rows.size, "clip")}.`];
    if (open) sentences.push(`Not scored until reviewed: ${plural(open, "event")} in those.`);
    if (stale) sentences.push(`${plural(stale, "clip")} still to be scored…`);
    return sentences.join(" ");
  }

  /**
   * @param {string} title
   * @param {Counted[]} rows
   */
  section(title, rows) {
    if (rows.length === 0) return [];
    const heads = element("tr", "heads", ...[title, "right", "missed", "false", "precision", "recall", "F1"].map((text) => element("th", "", text)));
    return [heads, ...rows.map((row) => element("tr", "", element("th", "", row.name), element("td", "", `${row.hit}`),
      ...[row.missed, row.false].map((count) => element("td", count ? "bad" : "", `${count}`)),
      ...[row.false, row.missed].map((wrong) => element("td", "", ratio(row.hit, row.hit + wrong))),
      element("td", "", element("b", "", f1Of(row)))))];
  }

  /** @param {ClipRow} row */
  heading(row) {
    return element("h3", "", linkTo({ clip: row.path }, "", row.name));
  }

  /**
   * @param {ClipRow} row
   * @param {{text: string, frame: number}[]} disagreements
   */
  clip(row, disagreements) {
    const items = disagreements.map(({ text, frame }, disagreement) =>
      element("li", "", element("span", "quiet", `frame ${frame}`), linkTo({ clip: row.path, frame, disagreement }, "", text)));
    if (row.disagreements > items.length) items.push(element("li", "quiet", `and ${row.disagreements - items.length} more`));
    return [this.heading(row), element("ul", "", ...items)];
  }
}
