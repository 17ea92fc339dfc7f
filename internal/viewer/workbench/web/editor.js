// The field in which verbs are written: a text area that lies, unseen, over a coloured copy of its text.

/**
 * @typedef {{line: number, column: number, message: string}} Fault
 * @typedef {{call: string, doc: string, source?: string}} Term
 */

const EXAMPLE = `# An agent has hold of a thing, and then it goes down with nothing under it.
verb slam(agent, patient) =
    agent(agent) and attached(agent, patient)
  ; key not supported(patient) and descending(patient) lasting >= 0.1 s
`;
/** Splitting at this leaves comments and the language's own words at the odd places. */
const COLOURED = /(#.*|(?<![\p{L}\d-])(?:verb|minor|define|key|optional|lasting|exists|and|or|not)(?![\p{L}\d-])|;)/u;

/**
 * Returns the start of a line. Columns count letters from 1, and a letter may take two units of a string.
 * @param {string} line
 * @param {number} column
 */
const beforeColumn = (line, column) => [...line].slice(0, column - 1).join("");

class Editor {
  /** @param {() => void} onInput */
  constructor(onInput) {
    this.area = byId("text");
    /** @type {?Fault} */
    this.fault = null;
    /** @type {Term[]} */
    this.terms = [];
    this.area.oninput = () => {
      this.draw();
      onInput();
    };
    byId("example").onclick = () => this.append(EXAMPLE);
    byId("term-filter").oninput = () => this.listTerms();
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    this.area.value = text;
    this.draw();
  }

  caretLine() {
    return this.text.slice(0, this.area.selectionStart).split("\n").length;
  }

  /** @param {string} text to put at the caret, in such a way that the browser can undo it */
  insert(text) {
    this.area.focus();
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  /** @param {string} definition */
  append(definition) {
    this.area.setSelectionRange(this.text.length, this.text.length);
    this.insert(this.text.trim() ? `${this.text.endsWith("\n") ? "\n" : "\n\n"}${definition}` : definition);
    byId("editor").scrollTop = byId("editor").scrollHeight;
  }

  /** @param {?Fault} fault */
  showFault(fault) {
    this.fault = fault;
    this.draw();
    byId("text-fault").hidden = !fault;
    byId("text-fault").replaceChildren(fault?.message ?? "");
    if (fault?.line) byId("text-fault").prepend(button(`Line ${fault.line}`, "link", () => this.goTo(fault)), ": ");
  }

  /** @param {Fault} fault */
  goTo({ line, column }) {
    const lines = this.text.split("\n");
    const at = [...lines.slice(0, line - 1), beforeColumn(lines[line - 1] ?? "", column)].join("\n").length;
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(at, at);
    byId("mirror").children[line - 1]?.scrollIntoView({ block: "nearest" });
  }

  draw() {
    /** @param {string} text */
    const coloured = (text) => text.split(COLOURED).map((piece, i) => (i % 2 ? element(piece[0] === "#" ? "i" : "em", "", piece) : piece));
    const lines = document.createDocumentFragment();
    this.text.split("\n").forEach((line, i) => {
      if (i + 1 !== this.fault?.line) return lines.append(element("div", "", ...coloured(line)));
      const before = beforeColumn(line, this.fault.column), rest = line.slice(before.length);
      const [word] = /^[\p{L}\d_'-]+|^.|^/u.exec(rest);
      lines.append(element("div", "faulty", ...coloured(before), element("mark", "", word || " "), ...coloured(rest.slice(word.length))));
    });
    byId("mirror").replaceChildren(lines);
  }

  async loadTerms() {
    if (this.terms.length === 0) this.terms = await ask("reference");
    this.listTerms();
  }

  listTerms() {
    const sought = byId("term-filter").value.trim().toLowerCase();
    const terms = this.terms.filter(({ call, doc }) => `${call} ${doc}`.toLowerCase().includes(sought));
    terms.sort((a, b) => Number(b.call.startsWith(sought)) - Number(a.call.startsWith(sought)) || a.call.localeCompare(b.call));
    byId("terms").replaceChildren(...terms.map(({ call, doc, source }) => {
      const item = element("li", "", button(call, "link code", () => this.insert(call)), " ", element("span", "quiet", doc));
      if (source) item.append(" ", button("Rewrite this verb", "link rewrite", () => this.append(`${source}\n`)));
      return item;
    }));
    if (terms.length === 0) byId("terms").append(element("li", "quiet", "Nothing here has that word."));
  }
}
