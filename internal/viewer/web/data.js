// The page's data, as recording.go, story.go and series.go write it.

/**
 * @typedef {{name: string, short: string, remark: string, colour: string, agent: boolean, segments: number[], outlines: number[][]}} Actor
 * @typedef {{box: number[], pictures: string[], shown: number[]}} Source
 * @typedef {{frames: number, fps: number, segments: number, width: number, height: number, floor: ?number,
 *   actors: Actor[], layerColours: string[], labelled: boolean, zipped: boolean, story: string, series: Record<string, string>,
 *   source: ?Source}} Head
 *   Positions are whole numbers from 1, with y down. The story and the series are packed.
 * @typedef {{text: string, depth?: number, failed?: boolean, start?: number, end?: number}} Step
 * @typedef {{title: string, text?: string[], steps?: Step[], after?: string[], source?: string}} Note
 * @typedef {{kind: string, start: number, end: number, key?: number, note: number, found?: number, labelled?: number}} Bar
 * @typedef {{label: string, group: string, colour: string, optional: boolean, bars: Bar[]}} Row
 * @typedef {{notes: Note[], rows: Row[], faults: Bar[]}} Story
 */

/** The number of frames in one block of a series. */
const BLOCK = 128;

/**
 * @param {string} packed bytes in base 64
 * @param {boolean} zipped
 * @returns {Promise<Uint8Array>}
 */
async function unpack(packed, zipped) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  if (!zipped) return bytes;
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** A list of whole numbers for each frame, decoded one block at a time. */
class Series {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.position = 0;
    this.zeros = 0;
    /** @type {number[]} */
    this.starts = [];
    while (this.position < bytes.length) {
      const length = this.unsigned();
      this.starts.push(this.position);
      this.position += length;
    }
    this.block = -1;
    /** @type {Int32Array[]} */
    this.rows = [];
  }

  /** @returns {number} the next varint */
  unsigned() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.position++];
      value |= (byte & 127) << shift;
      if (!(byte & 128)) return value;
    }
  }

  /** @returns {number} the next difference */
  change() {
    if (this.zeros === 0) {
      const code = this.unsigned();
      if (code !== 0) return (code >>> 1) ^ -(code & 1); // zigzag: the lowest bit is the sign
      this.zeros = this.unsigned();
    }
    this.zeros--;
    return 0;
  }

  /**
   * @param {number} frame
   * @returns {Int32Array}
   */
  at(frame) {
    const block = Math.floor(frame / BLOCK);
    if (block !== this.block) this.decode(block);
    return this.rows[frame % BLOCK];
  }

  /** @param {number} block */
  decode(block) {
    this.block = block;
    this.position = this.starts[block];
    let length = 0;
    this.rows = Array.from({ length: this.unsigned() }, () => new Int32Array((length += this.change())));
    const longest = Math.max(...this.rows.map((row) => row.length));
    for (let column = 0; column < longest; column++) {
      let value = 0;
      for (const row of this.rows) {
        if (column < row.length) row[column] = value += this.change();
      }
    }
  }
}

/**
 * @param {Head} head
 * @returns {Promise<{story: Story, series: Record<string, Series>}>}
 */
async function unpackClip(head) {
  const named = Object.entries(head.series).map(async ([name, packed]) => [name, new Series(await unpack(packed, head.zipped))]);
  const series = Object.fromEntries(await Promise.all(named));
  return { series, story: JSON.parse(new TextDecoder().decode(await unpack(head.story, head.zipped))) };
}
