// The folder's clips as the server last listed them, and questions that are put to them all.

/**
 * @typedef {{path: string, name: string, seen: string, edition: string, failure?: string, seconds: number,
 *   events?: {verb: string, frame: number}[], found: number, warnings: number, corrected: boolean, labelled: boolean,
 *   badLabels?: string, unreviewed: number, disagreements: number}} ClipRow
 * @typedef {{revision: number, whole: boolean, rows: ClipRow[], stale: number, verbs: string, notices: string[]}} ClipList
 * @typedef {{now?: FoundEvent[], before?: FoundEvent[], reason?: string, failure?: string}} Outcome
 */

/** Milliseconds between two looks at the folder: while clips are being perceived, and otherwise. */
const POLL = { busy: 250, idle: 800 };

/** Sends "change" whenever the list, or the lexicon's file, is not what it was. */
class Library extends EventTarget {
  constructor() {
    super();
    /** @type {Map<string, ClipRow>} in the folder's order */
    this.rows = new Map();
    this.revision = 0;
    this.stale = 0;
    /** The version of the lexicon's file. */
    this.verbs = "";
    /** @type {string[]} */
    this.notices = [];
    /** The clip that is on show, which is brought up to date first. */
    this.watched = "";
    this.timer = 0;
  }

  /** Looks at the folder now, and from then on. */
  async poll() {
    try {
      this.take(await ask("clips", { since: this.revision, watched: this.watched }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    } finally {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.poll(), this.stale ? POLL.busy : POLL.idle);
    }
  }

  /** @param {ClipList} list */
  take({ revision, whole, rows, stale, verbs, notices }) {
    const same = revision === this.revision && stale === this.stale && verbs === this.verbs;
    if (same || revision < this.revision) return;
    if (whole) this.rows.clear();
    for (const row of rows) this.rows.set(row.path, row);
    Object.assign(this, { revision, stale, verbs, notices });
    this.dispatchEvent(new Event("change"));
  }

  /** Lists the clips that are yet to be perceived for the first time. */
  waiting() {
    return [...this.rows.values()].filter((row) => !row.seen);
  }
}

/** How many clips are asked about at once: few enough that answers show soon, and that a change of mind wastes little. */
const SWEEP_STEP = 25;

/** Puts one question to every clip, as each is perceived and whenever it is corrected. */
class Sweep {
  /**
   * @param {Library} library
   * @param {string} path
   * @param {object} question to which the clips are added
   * @param {() => void} onProgress
   */
  constructor(library, path, question, onProgress) {
    this.library = library;
    this.path = path;
    this.question = question;
    this.onProgress = onProgress;
    /** @type {Map<string, {seen: string, outcome: Outcome}>} */
    this.answers = new Map();
    /** @type {?Refusal} why the question cannot be put */
    this.refusal = null;
    this.running = false;
    this.stopper = new AbortController();
    library.addEventListener("change", () => this.run(), { signal: this.stopper.signal });
  }

  /**
   * @param {ClipRow} row
   * @returns {Outcome|undefined}
   */
  outcome(row) {
    const answer = this.answers.get(row.path);
    return answer?.seen === row.seen ? answer.outcome : undefined;
  }

  /** Lists the clips that have no answer yet. */
  open() {
    return [...this.library.rows.values()].filter((row) => !this.outcome(row));
  }

  async run() {
    if (this.running || this.refusal) return;
    this.running = true;
    const { signal } = this.stopper, next = () => this.open().filter((row) => row.seen).slice(0, SWEEP_STEP);
    try {
      // The first question is put even to no clips, so that a fault in it shows.
      for (let rows = next(), first = this.answers.size === 0; first || rows.length; rows = next(), first = false) {
        /** @type {Outcome[]} */
        const outcomes = await ask(this.path, { ...this.question, clips: rows.map((row) => row.path) }, signal);
        signal.throwIfAborted();
        rows.forEach((row, i) => this.answers.set(row.path, { seen: row.seen, outcome: outcomes[i] }));
        this.onProgress();
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      this.refusal = error;
      this.onProgress();
    } finally {
      this.running = false;
    }
  }

  stop() {
    this.stopper.abort();
  }
}
