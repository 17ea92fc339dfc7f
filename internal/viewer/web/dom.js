// Elements. Text from a movie reaches the page only as text nodes and attribute values, never as markup.

/**
 * @param {string} id
 * @returns {HTMLElement & HTMLInputElement}
 */
const byId = (id) => /** @type {HTMLElement & HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * Adds an SVG element to its parent.
 * @param {Element} parent
 * @param {string} tag
 * @param {string} className
 * @param {string} [colour]
 * @returns {SVGElement}
 */
function shape(parent, tag, className, colour) {
  const made = /** @type {SVGElement} */ (document.createElementNS(byId("stage").namespaceURI, tag));
  made.setAttribute("class", className);
  if (colour) made.style.setProperty("--colour", colour);
  return parent.appendChild(made);
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @param {{start?: number, end?: number}} span */
const spanText = (span) => (span.start === span.end ? `${span.start}` : `${span.start}–${span.end}`);

/**
 * Returns the frame that a click on a bar goes to.
 * @param {Bar} bar
 */
const momentOf = (bar) => bar.key ?? bar.start;

/**
 * @param {Bar} bar
 * @param {?Bar} other
 */
const sameBar = (bar, other) => bar.note === other?.note && bar.start === other.start && bar.kind === other.kind;
