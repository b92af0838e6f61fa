// Creating a collection, and changing its pack.

import { Refusal, call, get, inCollection } from "../api.js";
import { ask } from "../dialogs.js";
import { button, field, h, options } from "../dom.js";
import { t } from "../language.js";
import { go, link } from "../route.js";
import { may } from "../session.js";

const NAME = "[\\p{L}\\p{N}_][\\p{L}\\p{N}_.\\-]*";

export async function createCollection() {
  const rule = t("Letters and digits, with - _ or . and no spaces.");
  const input = h("input", {
    name: "name",
    required: true,
    maxlength: 100,
    pattern: NAME,
    title: rule,
    autocomplete: "off",
  });
  const fields = [field(t("Name"), input), h("p.hint", rule), await packField("general")];
  await ask(t("New collection"), fields, t("Create"), async ({ name, pack }) => {
    const taken = (await get("v1/collections")).some((one) => one.name === name);
    if (taken) throw new Refusal(409, t("A collection of this name exists already."));
    await put(name, pack);
  });
}

export async function changePack({ name, pack }) {
  await ask(t("Change the pack"), await packField(pack), t("Save"), (values) =>
    put(name, values.pack),
  );
}

export async function firstCollectionView() {
  return h(
    "div.view",
    h(
      "div.welcome",
      h("h1", t("Answers you can check.")),
      h(
        "p.lead",
        t("A collection holds the documents that corrag answers from. There is none yet."),
      ),
      may("write") && button("primary", t("New collection"), createCollection),
    ),
  );
}

async function packField(chosen) {
  const packs = (await get("v1/packs")).map((name) => [name, name]);
  return [
    field(t("Pack"), h("select", { name: "pack" }, options(packs, chosen))),
    h("p.hint", t("A pack brings a field's vocabulary, and says which facts a profile keeps.")),
  ];
}

async function put(name, pack) {
  await call("PUT", inCollection(name), { body: { pack } });
  go(link(name, "documents"));
}
