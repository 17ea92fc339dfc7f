// Talks to the server, whose Go types have the same names as those here.

const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

/** The server's reason for not doing something. The status is 0 if it could not be reached. */
class Refusal extends Error {
  /**
   * @param {string} reason
   * @param {number} status
   */
  constructor(reason, status) {
    super(reason);
    this.status = status;
    this.conflict = status === 409;
  }
}

/** @typedef {{response: Response, body: ArrayBuffer}} Reply */

/**
 * Fetches a whole reply. One that breaks off counts as none.
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<Reply>}
 */
async function request(path, options) {
  /** @type {?Reply} */
  let reply = null;
  try {
    const response = await fetch(`/api/${path}`, { ...options, headers: { Authorization: `Bearer ${TOKEN}` } });
    reply = { response, body: await response.arrayBuffer() };
  } catch (error) {
    if (error.name === "AbortError") throw error;
  }
  const stopped = reply === null || reply.response.status === 401; // another run on the same port has another token
  byId("offline").hidden = !stopped;
  if (stopped) throw new Refusal("the workbench has stopped", 0);
  if (!reply.response.ok) throw new Refusal(textOf(reply).trim(), reply.response.status);
  return reply;
}

/** @param {Reply} reply */
function textOf({ body }) {
  return new TextDecoder().decode(body);
}

/**
 * @template Answer
 * @param {string} path
 * @param {object} [question]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
async function ask(path, question = {}, signal) {
  return JSON.parse(textOf(await request(path, { method: "POST", body: JSON.stringify(question), signal })));
}

/**
 * Saves one of the server's files among the browser's downloads.
 * @param {Record<string, string>} query
 */
async function download(query) {
  const { response, body } = await request(`download?${new URLSearchParams(query)}`, {});
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([body], { type: response.headers.get("Content-Type") ?? "" }));
  link.download = decodeURIComponent(response.headers.get("Abigail-Name"));
  link.click();
  const longEnoughToSave = 60_000;
  setTimeout(() => URL.revokeObjectURL(link.href), longEnoughToSave);
  return link.download;
}

/**
 * @param {ClipRow} row
 * @param {number} frame
 */
function thumbnail(row, frame) {
  const image = /** @type {HTMLImageElement} */ (element("img", "thumbnail"));
  Object.assign(image, { loading: "lazy", alt: "" });
  image.src = `/api/picture?${new URLSearchParams({ clip: row.path, frame: `${frame}`, seen: row.seen, token: TOKEN })}`;
  return image;
}
