// The folder's verbs: the saved file, this tab's unsaved text, and what is done when the two part ways.

/**
 * @typedef {{id: string, text: string, version: string}} Draft
 * @typedef {{text: string, version: string, undo: string, drafts: Draft[]}} SavedVerbs
 * @typedef {{fault?: Fault, verbs: CheckedVerb[]}} Checked
 */

/** Milliseconds of rest in typing before the text is checked and tried. */
const TYPING_PAUSE = 300;

class VerbsPage {
  /** @param {Library} library */
  constructor(library) {
    this.library = library;
    /** @type {?SavedVerbs} */
    this.saved = null;
    /** The version of the file that the text began as. */
    this.base = "";
    /** @type {?string} what the file held before the last save, with which the text is compared until it changes again */
    this.replaced = null;
    this.id = sessionStorage.getItem("draft-id") ?? crypto.randomUUID();
    sessionStorage.setItem("draft-id", this.id);
    this.timer = 0;
    /** Requests that write go one at a time, in order. */
    this.queue = Promise.resolve();
    this.editor = new Editor(() => this.typed());
    this.trial = new Trial(library);
    byId("verbs-save").onclick = () => this.write({ text: this.editor.text, version: this.base });
    byId("keep-mine").onclick = () => this.write({ text: this.editor.text, version: this.saved.version });
    byId("verbs-undo").onclick = () => this.write({ undo: true, version: this.saved.version });
    byId("verbs-revert").onclick = byId("take-theirs").onclick = () => this.revert();
    addEventListener("keydown", (press) => {
      if (byId("verbs-page").hidden || !(press.ctrlKey || press.metaKey) || press.key !== "s") return;
      press.preventDefault();
      byId("verbs-save").click();
    });
    library.addEventListener("change", () => library.verbs !== this.saved?.version && this.inTurn("The verbs cannot be read", () => this.read()));
  }

  async enter() {
    await this.inTurn("The verbs cannot be read", () => Promise.all([this.read(), this.editor.loadTerms()]));
    this.check();
  }

  leave() {
    this.trial.stop();
  }

  unsaved() {
    return this.saved !== null && this.editor.text !== this.saved.text;
  }

  /**
   * @param {string} lead of the message if it is refused
   * @param {() => Promise<unknown>} work
   */
  inTurn(lead, work) {
    return (this.queue = this.queue.then(work).then(() => {}, (error) => tellRefusal(lead, error)));
  }

  /** Takes up the file as it is now. Text that has not been saved stays. */
  async read() {
    /** @type {SavedVerbs} */
    const saved = await ask("verbs"), first = this.saved === null, moved = saved.version !== this.saved?.version;
    /** @type {?Draft} */
    const own = first ? JSON.parse(sessionStorage.getItem("draft")) ?? saved.drafts.find(({ id }) => id === this.id) : null;
    if (own) [this.editor.text, this.base] = [own.text, own.version];
    else if (moved && !this.unsaved()) this.editor.text = saved.text;
    this.saved = saved;
    this.editor.area.readOnly = false;
    if (!this.unsaved()) this.base = saved.version;
    if (own) this.keepDraft();
    this.draw();
    if (!moved) return;
    this.replaced = null;
    this.check();
  }

  typed() {
    this.replaced = null;
    if (!this.unsaved()) this.base = this.saved?.version;
    this.keepDraft();
    this.draw();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.check(), TYPING_PAUSE);
  }

  /** Keeps unsaved text in the tab, for a reload, and in the folder, for when the tab or the server is gone. */
  keepDraft() {
    const draft = { id: this.id, text: this.editor.text, version: this.base }, discard = !this.unsaved();
    if (discard) sessionStorage.removeItem("draft");
    else sessionStorage.setItem("draft", JSON.stringify(draft));
    this.queue = this.queue.then(async () => {
      if (draft.text !== this.editor.text) return; // a later one is on its way
      const kept = await ask("verbs/draft", { ...draft, discard }).then(() => true, () => false);
      byId("verbs-state").dataset.kept = `${kept && draft.text === this.editor.text}`;
    });
    delete byId("verbs-state").dataset.kept;
  }

  async check() {
    if (byId("verbs-page").hidden || !this.saved) return;
    const revision = { text: this.editor.text, against: this.replaced ?? this.saved.text };
    try {
      /** @type {Checked} */
      const { fault, verbs } = await ask("verbs/check", revision);
      if (revision.text !== this.editor.text || revision.against !== (this.replaced ?? this.saved.text)) return;
      this.editor.showFault(fault ?? null);
      byId("trial").classList.toggle("outdated", fault !== undefined);
      if (fault) this.trial.draw();
      else this.trial.begin(revision, verbs, this.editor.caretLine());
      this.draw();
    } catch (error) {
      if (error.status !== 0) tellRefusal("The text cannot be checked", error);
    }
  }

  /** @param {{text?: string, undo?: boolean, version: string}} edit */
  write(edit) {
    clearMessages();
    this.inTurn("Not saved", async () => {
      const before = this.saved.text;
      try {
        this.saved = await ask("verbs/edit", edit);
      } catch (error) {
        if (error.conflict) await this.read();
        throw error;
      }
      if (edit.undo) this.editor.text = this.saved.text;
      [this.base, this.replaced] = [this.saved.version, before];
      this.keepDraft();
      this.draw();
      this.check();
      this.library.poll();
      tell("news", edit.undo ? "Undid the last save." : `Saved ${document.body.dataset.lexicon}. All clips now use these verbs.`);
    });
  }

  /** Puts the file's text in place of the tab's, in a way that the editor's own undo can take back. */
  revert() {
    this.editor.area.select();
    this.editor.insert(this.saved.text);
  }

  /**
   * @param {Draft} draft of another tab, or of an earlier run
   * @param {boolean} wanted
   */
  settle(draft, wanted) {
    if (wanted) {
      [this.editor.text, this.base] = [draft.text, draft.version];
      this.typed();
    }
    this.inTurn("Not done", () => ask("verbs/draft", { id: draft.id, discard: true }).then(() => this.read()));
  }

  draw() {
    if (!this.saved) return;
    const unsaved = this.unsaved(), conflict = unsaved && this.base !== this.saved.version, { lexicon } = document.body.dataset;
    byId("unsaved").hidden = byId("verbs-revert").hidden = !unsaved;
    byId("verbs-save").disabled = !unsaved || conflict || this.editor.fault !== null;
    byId("verbs-undo").hidden = unsaved || !this.saved.undo;
    byId("verbs-state").textContent = unsaved ? `not yet saved in ${lexicon}` : this.saved.text ? `saved in ${lexicon}` : "are added to the built-in ones";
    byId("verbs-conflict").hidden = !conflict;
    byId("verbs-conflict").querySelector("pre").textContent = this.saved.text;
    const others = unsaved ? [] : this.saved.drafts.filter(({ id }) => id !== this.id);
    redraw(byId("drafts"), others.map((draft) => this.banner(draft)));
  }

  /** @param {Draft} draft */
  banner(draft) {
    const resume = button("Go on with it", "button resume", () => this.settle(draft, true));
    const discard = button("Discard it", "button", () => this.settle(draft, false));
    const banner = element("div", "banner mild", element("p", "", "This was written in another tab or an earlier run, and not saved:"),
      element("pre", "", draft.text), element("p", "actions", resume, discard));
    Object.assign(banner.dataset, { id: draft.id, version: draft.version }); // or two drafts of one text would look alike
    return banner;
  }
}
