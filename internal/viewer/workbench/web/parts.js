// Small parts that all the pages use.

/** @typedef {{verb: string, roles: Record<string, string>, start: number, end: number, key: number}} FoundEvent */

/**
 * @param {string} text
 * @param {string} className
 * @param {() => void} act
 */
function button(text, className, act) {
  const made = element("button", className, text);
  made.setAttribute("type", "button");
  made.onclick = act;
  return made;
}

/**
 * @param {Record<string, string|number>} place what the address is to say
 * @param {string} className
 * @param {...(Node|string)} children
 */
function linkTo(place, className, ...children) {
  const made = element("a", className, ...children);
  made.setAttribute("href", addressOf(place));
  return made;
}

/** @param {Record<string, string|number>} place */
const addressOf = (place) => `#${new URLSearchParams(Object.entries(place).map(([key, value]) => [key, `${value}`]))}`;

/**
 * Gives a list its choices, and keeps the one that was made if it is still among them.
 * @param {HTMLElement} list
 * @param {(string|[string, string])[]} choices each a value, or a value and its text
 */
function offer(list, choices) {
  const select = /** @type {HTMLSelectElement} */ (list), chosen = select.value;
  select.replaceChildren(...choices.map((choice) => (Array.isArray(choice) ? new Option(choice[1], choice[0]) : new Option(choice, choice))));
  select.selectedIndex = Math.max(0, [...select.options].findIndex((option) => option.value === chosen));
}

/**
 * @param {string} id of a form
 * @param {() => void} act
 */
function onSubmit(id, act) {
  byId(id).addEventListener("submit", (submit) => {
    submit.preventDefault();
    act();
  });
}

/**
 * Makes some elements a parent's children. Those that are in place stay untouched, and so keep a click that is under way.
 * @param {Element} parent
 * @param {Element[]} children
 */
function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Gives a parent new children, but keeps each old one that looks just like the new one in its place, as {@link arrange} does.
 * @param {Element} parent
 * @param {Element[]} children
 */
function redraw(parent, children) {
  const old = [...parent.children];
  arrange(parent, children.map((child, i) => (child.isEqualNode(old[i] ?? null) ? old[i] : child)));
}

/**
 * @param {number} count
 * @param {string} noun
 */
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {{verb: string, roles: Record<string, string>}} event */
const termOf = (event) => `${event.verb}(${Object.values(event.roles).join(", ")})`;

/** @typedef {{hit: number, missed: number, false: number}} Counts */

/**
 * @param {number} part
 * @param {number} whole
 */
const ratio = (part, whole) => (whole ? (part / whole).toFixed(2) : "–");

/** @param {Counts} counts */
const f1Of = (counts) => ratio(2 * counts.hit, 2 * counts.hit + counts.missed + counts.false);

/** Milliseconds for which news stays. A refusal stays until it is closed, or the next act succeeds. */
const NEWS_TIME = 7000;

/**
 * Shows a message over the head of the page.
 * @param {"news"|"working"|"refusal"} kind
 * @param {string} text
 */
function tell(kind, text) {
  const message = element("div", `message ${kind}`, element("span", "", text));
  message.setAttribute("role", kind === "refusal" ? "alert" : "status");
  if (kind !== "working") message.append(button("×", "close", () => message.remove()));
  if (kind === "news") {
    for (const older of byId("messages").querySelectorAll(".news")) older.remove();
    setTimeout(() => message.remove(), NEWS_TIME);
  }
  return byId("messages").appendChild(message);
}

function clearMessages() {
  for (const message of byId("messages").querySelectorAll(".news, .refusal")) message.remove();
}

/**
 * Shows a refusal. Any other error is a fault of the page, but for the end of a request that is no longer wanted.
 * @param {string} lead
 * @param {Error} error
 */
function tellRefusal(lead, error) {
  if (error instanceof Refusal) tell("refusal", `${lead}: ${error.message.replace(/\.$/, "")}.`);
  else if (error.name !== "AbortError") throw error;
}

/**
 * Says that something is under way, until it ends.
 * @template Result
 * @param {string} text
 * @param {Promise<Result>} work
 */
async function meanwhile(text, work) {
  const message = tell("working", text);
  try {
    return await work;
  } finally {
    message.remove();
  }
}
