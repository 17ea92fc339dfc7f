// Starts the workbench, and shows the page that the address names.

/** @param {Library} library */
function drawProgress(library) {
  const total = library.rows.size, waiting = library.waiting().length;
  byId("progress").textContent = waiting ? `Perceived ${total - waiting} of ${plural(total, "clip")}…` : library.stale ? "Updating…" : "";
  byId("notices").replaceChildren(...library.notices.map((text) => element("p", "banner", text)));
}

/** @param {ClipPage} clipPage */
function listenForDownloads(clipPage) {
  const menu = byId("downloads");
  addEventListener("pointerdown", ({ target }) => menu.contains(/** @type {Node} */ (target)) || menu.removeAttribute("open"));
  for (const choice of menu.querySelectorAll("button")) {
    choice.className = "button";
    choice.onclick = async () => {
      /** @type {Record<string, string>} */
      const query = { form: choice.dataset.form };
      if (choice.closest("#of-clip")) query.clip = clipPage.path;
      if (byId("compact").checked) query.compact = "";
      menu.removeAttribute("open");
      try {
        tell("news", `${await meanwhile("Preparing the download…", download(query))} is among your browser's downloads.`);
      } catch (error) {
        tellRefusal("No download", error);
      }
    };
  }
}

async function start() {
  const library = new Library();
  const clips = new ClipsPage(library), clip = new ClipPage(library, () => clips.listed()), verbs = new VerbsPage(library);
  const pages = { clips, clip, verbs, score: new ScorePage(library) };
  const route = () => {
    const place = new URLSearchParams(location.hash.slice(1));
    const shown = place.has("clip") ? "clip" : ["verbs", "score"].find((name) => name === place.get("page")) ?? "clips";
    clip.leave();
    verbs.leave();
    for (const name of Object.keys(pages)) {
      byId(`${name}-page`).hidden = name !== shown;
      byId(`to-${name}`)?.classList.toggle("current", name === shown || (name === "clips" && shown === "clip"));
    }
    byId("of-clip").hidden = shown !== "clip";
    document.title = `${library.rows.get(place.get("clip"))?.name ?? document.body.dataset.folder} · abigail`;
    pages[shown].enter(place);
  };
  library.addEventListener("change", () => drawProgress(library));
  listenForFiles(library);
  listenForDownloads(clip);
  await library.poll();
  addEventListener("hashchange", () => {
    clearMessages();
    route();
  });
  route();
  document.body.classList.add("ready");
}

start().catch((error) => {
  byId("failure").hidden = false;
  byId("failure").textContent = `The workbench could not start (${error}). It needs a browser from 2023 or later.`;
  console.error(error);
});
