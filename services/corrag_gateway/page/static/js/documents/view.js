// A collection's documents.

import { call, get, inCollection, url } from "../api.js";
import { announce, ask, askToRemove } from "../dialogs.js";
import { button, fill, h, iconButton } from "../dom.js";
import { t } from "../language.js";
import { closePanel } from "../panel.js";
import { may } from "../session.js";
import { changePack } from "./collections.js";
import { dropZone } from "./dropping.js";
import { openDocument } from "./reader.js";
import { uploadsOf } from "./uploads.js";

const FETCHED = 10_000;
const SHOWN = 100;

export async function documentsView({ collection, signal }) {
  const { name, pack } = collection;
  const uploads = uploadsOf(name);
  const list = h("div.stack", { tabindex: -1 });
  const count = h("p.hint");
  const filter = h("input", {
    type: "search",
    "aria-label": t("Find by name"),
    placeholder: t("Find by name"),
    oninput: () => draw(),
  });
  let documents = [];

  async function load() {
    documents = await everyDocument(name);
    fill(count, t("{count} in {name}", { count: documents.length, name }));
    filter.hidden = documents.length < 10 && !filter.value;
    draw();
  }

  function draw(limit = SHOWN) {
    const wanted = filter.value.trim().toLowerCase();
    const found = documents.filter(({ id, title }) =>
      `${title} ${id}`.toLowerCase().includes(wanted),
    );
    fill(
      list,
      found.length
        ? h("ul.rows.documents", found.slice(0, limit).map(row))
        : h("p.empty", t("No documents.")),
      found.length > limit && button("link", t("Show more"), () => draw(limit + SHOWN)),
    );
  }

  function row({ id, title, state, warnings }) {
    return h(
      "li",
      h("span.kind", { "aria-hidden": "true" }, id.match(/\.(\w{1,4})$/)?.[1] ?? "txt"),
      h(
        "div.grow",
        button("name", title || id, () => openDocument(name, id)),
        title && title !== id && h("p.hint", id),
        warnings.map((text) => h("p.hint.caution", text)),
      ),
      state === "keyword" && h("span.badge", t("Indexing")),
      may("write") && iconButton("trash", t("Delete {name}", { name: id }), () => remove(id)),
    );
  }

  async function remove(id) {
    const text = t("{name} will no longer be searched or cited.", { name: id });
    const act = () => call("DELETE", inCollection(name, url`/documents/${id}`));
    if (!(await askToRemove(t("Delete this document?"), text, t("Delete"), act))) return;
    closePanel();
    await load();
    announce(t("Deleted {name}.", { name: id }));
    list.focus();
  }

  async function add(files) {
    const held = new Set(documents.map(({ id }) => id));
    const names = files.map(({ id }) => id).filter((id) => held.has(id));
    const question = [
      h("p", t("These names are in the collection already:")),
      h("p.hint.names", names.join(", ")),
    ];
    if (!names.length || (await ask(t("Replace documents?"), question, t("Replace"), () => {})))
      uploads.add(files);
  }

  await load();
  uploads.element.addEventListener("indexed", load, { signal });
  const packName = t("Pack: {pack}", { pack });
  return h(
    "div.view",
    h(
      "header",
      h("div", h("h1", t("Documents")), count),
      may("write")
        ? button("plain", packName, () => changePack(collection))
        : h("span.badge", packName),
    ),
    may("write") && [dropZone(add, signal), uploads.element],
    filter,
    list,
  );
}

async function everyDocument(collection, offset = 0) {
  const page = await get(inCollection(collection, "/documents"), { offset, limit: FETCHED });
  return page.length < FETCHED
    ? page
    : page.concat(await everyDocument(collection, offset + FETCHED));
}
