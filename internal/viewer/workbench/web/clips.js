// The list of clips, and the search through it.

/** The list grows by this many rows at a time. */
const ROWS_AT_ONCE = 100;
const MOST_CHIPS = 14;

class ClipsPage {
  /** @param {Library} library */
  constructor(library) {
    this.library = library;
    this.formula = "";
    /** @type {?Sweep} */
    this.sweep = null;
    this.searchedVerbs = "";
    this.most = ROWS_AT_ONCE;
    /** @type {WeakMap<ClipRow, {outcome: Outcome|undefined, item: HTMLElement}>} */
    this.items = new WeakMap();
    /** @param {string} formula */
    const go = (formula) => (location.hash = addressOf(formula.trim() ? { find: formula.trim() } : {}));
    onSubmit("search", () => go(byId("formula").value));
    byId("formula").oninput = () => byId("formula").value || go("");
    byId("examples").querySelectorAll("button").forEach((example) => (example.onclick = () => go(example.textContent)));
    byId("filter").oninput = () => this.draw();
    byId("more").onclick = () => {
      this.most += ROWS_AT_ONCE;
      this.draw();
    };
    library.addEventListener("change", () => {
      if (this.sweep && this.searchedVerbs !== library.verbs) this.search(this.formula);
      this.draw();
    });
  }

  /** @param {URLSearchParams} place */
  enter(place) {
    const formula = (byId("formula").value = place.get("find") ?? "");
    if (formula !== this.formula) this.search(formula);
    this.draw();
  }

  /** @param {string} formula */
  search(formula) {
    this.sweep?.stop();
    this.formula = formula;
    this.searchedVerbs = this.library.verbs;
    this.sweep = formula ? new Sweep(this.library, "search", { formula }, () => this.draw()) : null;
    this.sweep?.run();
    byId("to-clips").setAttribute("href", addressOf(formula ? { find: formula } : {}));
  }

  /** Lists the clips that pass the filter and the search. */
  listed() {
    const filter = byId("filter").value.trim().toLowerCase().normalize();
    const named = [...this.library.rows.values()].filter((row) => row.name.toLowerCase().normalize().includes(filter));
    if (!this.sweep) return named;
    return named.filter((row) => {
      const outcome = this.sweep.outcome(row), searchFailed = outcome?.failure && !row.failure;
      return outcome?.now || searchFailed;
    });
  }

  draw() {
    if (byId("clips-page").hidden) return;
    const rows = this.listed(), total = this.library.rows.size, refusal = this.sweep?.refusal;
    arrange(byId("clips"), rows.slice(0, this.most).map((row) => this.item(row)));
    byId("clips").hidden = rows.length === 0;
    byId("more").hidden = rows.length <= this.most;
    byId("unsearch").hidden = !this.sweep;
    byId("empty").hidden = total > 0;
    byId("drop-hint").hidden = byId("examples").hidden = total === 0;
    byId("formula-fault").hidden = !refusal;
    byId("formula-fault").textContent = refusal?.message.replace(/^formula:\d+:(\d+):/, "At letter $1:").replace(/^formula: /, "") ?? "";
    const place = /^formula:1:(\d+):/.exec(refusal?.message ?? "");
    if (place && byId("formula").value === this.formula) byId("formula").setSelectionRange(Number(place[1]) - 1, Number(place[1]) - 1);
    byId("listed").textContent = total === 0 || refusal ? "" : this.summary(rows, total);
  }

  /**
   * @param {ClipRow[]} rows
   * @param {number} total
   */
  summary(rows, total) {
    const share = rows.length === total && !this.sweep ? plural(total, "clip") : `${rows.length} of ${plural(total, "clip")}`;
    if (!this.sweep) return share;
    const matches = rows.reduce((sum, row) => sum + (this.sweep.outcome(row).now?.length ?? 0), 0), open = this.sweep.open().length;
    return `${matches} ${matches === 1 ? "match" : "matches"} in ${share}${open ? `, with ${open} still to search…` : ""}`;
  }

  /** @param {ClipRow} row */
  item(row) {
    const outcome = this.sweep?.outcome(row), made = this.items.get(row);
    if (made && made.outcome === outcome) return made.item;
    const frame = outcome?.now?.[0].key ?? row.events?.[0].frame ?? 0;
    const picture = row.seen && !row.failure ? thumbnail(row, frame) : element("span", "thumbnail");
    const about = element("p", "", linkTo({ clip: row.path }, "title", row.name), ...this.badges(row));
    const item = element("li", "", picture, element("div", "", about, element("p", "chips", ...this.chips(row, outcome))));
    item.dataset.clip = row.path;
    this.items.set(row, { outcome, item });
    return item;
  }

  /** @param {ClipRow} row */
  badges(row) {
    if (!row.seen) return [];
    const agrees = row.labelled && !row.disagreements && !row.unreviewed;
    return [
      [!row.failure, "quiet", `${row.seconds.toFixed(1)} s`],
      [row.corrected, "badge", "corrected"],
      [agrees, "badge good", "agrees with its labels"],
      [row.labelled && row.unreviewed, "badge", `${row.unreviewed} to review`],
      [row.disagreements, "badge bad", plural(row.disagreements, "disagreement")],
      [row.badLabels, "badge bad", "its labels cannot be read"],
      [row.warnings, "badge", plural(row.warnings, "warning")],
    ].filter(([shown]) => shown).map(([, className, text]) => element("span", `${className}`, `${text}`));
  }

  /**
   * @param {ClipRow} row
   * @param {Outcome} [outcome]
   */
  chips(row, outcome) {
    const failure = row.failure ?? outcome?.failure;
    if (failure) return [element("span", "fault-text", failure)];
    if (!row.seen) return [element("span", "quiet", "waiting to be perceived…")];
    const rolesOf = (/** @type {FoundEvent} */ match) => Object.entries(match.roles).map(([role, name]) => `${role} = ${name}`).join(", ");
    const all = outcome?.now.map((match) => ({ verb: `${rolesOf(match)}, frames ${spanText(match)}`, frame: match.key })) ?? row.events ?? [];
    const chips = all.slice(0, MOST_CHIPS).map(({ verb, frame }) => linkTo({ clip: row.path, frame }, "chip", verb));
    const more = (outcome?.now.length ?? row.found) - chips.length;
    if (more > 0 || chips.length === 0) chips.push(element("span", "quiet", more ? `and ${more} more` : "no events"));
    return chips;
  }
}
