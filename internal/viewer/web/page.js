// Starts a page that holds one clip.

async function start() {
  /** @type {Head} */
  const head = JSON.parse(byId("data").textContent);
  byId("data").remove();
  const { story, series } = await unpackClip(head);
  const player = new Player();
  player.load(head, story, series, false);
  listFaults(story, (bar) => player.choose(bar));
  listObjects(head.actors);
  player.follow();
  addEventListener("hashchange", () => player.follow());
  document.body.classList.add("ready");
}

start().catch((error) => {
  byId("failure").hidden = false;
  byId("failure").textContent = `This page could not start (${error}). It needs a browser from 2023 or later, and the whole file.`;
  console.error(error);
});
