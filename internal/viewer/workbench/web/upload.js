// Adds files that are dropped on the page, or picked.

/**
 * @param {File[]} files
 * @param {Library} library
 */
async function addFiles(files, library) {
  const limit = Number(document.body.dataset.maxUpload), added = [], clips = [];
  clearMessages();
  for (const file of files) {
    try {
      if (file.size > limit) throw new Refusal(`${file.name} is larger than the limit of ${limit / 2 ** 20} MiB; copy it into the folder instead`, 413);
      await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Refusal(`${file.name} cannot be read; if it is a folder, drop the files in it`, 400)));
      const sent = request(`upload?${new URLSearchParams({ name: file.name })}`, { method: "PUT", body: file });
      if (JSON.parse(textOf(await meanwhile(`Adding ${file.name}…`, sent)))) clips.push(file.name);
      added.push(file.name);
    } catch (error) {
      tellRefusal("Not added", error);
    }
  }
  await library.poll();
  const announce = () => tell("news", `Added ${added.length === 1 ? added[0] : plural(added.length, "file")} to the folder.`);
  if (clips.length === 1 && added.length === files.length) {
    addEventListener("hashchange", announce, { once: true }); // going to another page clears the messages
    location.hash = addressOf({ clip: clips[0] });
  } else if (added.length) {
    announce();
  }
}

/** @param {Library} library */
function listenForFiles(library) {
  byId("add").onclick = () => byId("files").click();
  byId("files").onchange = () => {
    addFiles([...byId("files").files], library);
    byId("files").value = "";
  };
  /** @param {DragEvent} drag */
  const invite = (drag) => {
    if (!drag.dataTransfer.types.includes("Files")) return;
    drag.preventDefault();
    byId("drop").hidden = false;
  };
  addEventListener("dragenter", invite);
  addEventListener("dragover", invite);
  byId("drop").ondragleave = () => (byId("drop").hidden = true);
  addEventListener("drop", (drop) => {
    byId("drop").hidden = true;
    if (drop.dataTransfer.files.length === 0) return;
    drop.preventDefault();
    addFiles([...drop.dataTransfer.files], library);
  });
}
