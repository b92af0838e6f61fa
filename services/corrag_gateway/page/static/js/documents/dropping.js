// Taking files and folders, dropped anywhere on the page or picked.

import { button, h, icon } from "../dom.js";
import { t } from "../language.js";

/** `take` gets a list of `{id, file}`. As in `corrag ingest`, an id is the path inside the folder. */
export function dropZone(take, signal) {
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange });
  const zone = h(
    "div.drop",
    icon("upload"),
    h("p", h("strong", t("Drop files or folders here"))),
    h("p.hint", "PDF · Word · Excel · PowerPoint · HWP · HTML · Markdown · CSV · JSON"),
    button("plain", t("Choose files"), () => picker.click()),
    picker,
  );

  function onchange() {
    take([...picker.files].map((file) => named(file)));
    picker.value = "";
  }

  async function dropped({ dataTransfer }) {
    const items = [...dataTransfer.items].filter((item) => item.kind === "file");
    const lists = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? inside(entry) : [named(item.getAsFile())];
    });
    take((await Promise.all(lists)).flat());
  }

  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, () => zone.classList.toggle("over", name === "dragover"), { signal });
  }
  addEventListener("drop", dropped, { signal });
  return zone;
}

/** macOS spells a Korean name letter by letter. */
const named = (file, folder = "") => ({ id: (folder + file.name).normalize("NFC"), file });

async function inside(directory, folder = "") {
  const [reader, found] = [directory.createReader(), []];
  for (let entries; (entries = await new Promise(reader.readEntries.bind(reader))).length;) {
    for (const entry of entries.filter(({ name }) => !/^(\.|~\$)/.test(name))) {
      if (entry.isDirectory) found.push(...(await inside(entry, `${folder}${entry.name}/`)));
      else found.push(named(await new Promise(entry.file.bind(entry)), folder));
    }
  }
  return found;
}
