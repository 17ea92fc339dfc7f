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

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function request(path, options) {
  const response = await fetch(`/api/${path}`, { ...options, headers: { Authorization: `Bearer ${TOKEN}` } }).catch((error) => {
    if (error.name === "AbortError") throw error;
    return null;
  });
  const stopped = response === null || response.status === 401; // another run on the same port has another token
  byId("offline").hidden = !stopped;
  if (stopped) throw new Refusal("the workbench has stopped", 0);
  if (!response.ok) throw new Refusal((await response.text()).trim(), response.status);
  return response;
}

/**
 * @template Answer
 * @param {string} path
 * @param {object} [question]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
async function ask(path, question = {}, signal) {
  return (await request(path, { method: "POST", body: JSON.stringify(question), signal })).json();
}

/**
 * Saves one of the server's files among the browser's downloads.
 * @param {Record<string, string>} query
 */
async function download(query) {
  const response = await request(`download?${new URLSearchParams(query)}`, {});
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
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
