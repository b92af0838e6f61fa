// What is known of the user: see it, correct it, export it, erase it.

import { call, get, inCollection, url } from "./api.js";
import { announce, ask, askToRemove } from "./dialogs.js";
import { button, download, field, h, icon, iconButton, options } from "./dom.js";
import { day, dotted, t } from "./language.js";
import { go } from "./route.js";
import { user } from "./session.js";

const SLOTS = {
  age: t("Age"),
  sex: t("Sex"),
  condition: t("Condition"),
  symptom: t("Symptom"),
  medication: t("Medication"),
  allergy: t("Allergy"),
  pregnancy: t("Pregnancy"),
  lab: t("Test result"),
};
export const slotName = (slot) => SLOTS[slot] ?? slot.replaceAll("_", " ");

export async function profileView({ collection }) {
  const path = inCollection(collection.name, url`/users/${user()}/profile`);
  const { facts, slots } = await get(path);
  const factPath = (fact) => path + url`/facts/${fact.id}`;

  function edit(fact) {
    const fields = [
      field(
        t("Kind"),
        h(
          "select",
          { name: "slot" },
          options(
            slots.map((one) => [one, slotName(one)]),
            fact?.slot,
          ),
        ),
      ),
      field(
        t("Value"),
        h("input", { name: "value", value: fact?.value, required: true, maxlength: 200 }),
      ),
    ];
    const save = (body) =>
      fact ? call("PUT", factPath(fact), { body }) : call("POST", `${path}/facts`, { body });
    return ask(fact ? t("Correct a fact") : t("Add a fact"), fields, t("Save"), (body) =>
      save(body).then(() => go()),
    );
  }

  async function remove(fact) {
    await call("DELETE", factPath(fact));
    announce(t("Deleted {name}.", { name: fact.value }));
    go();
  }

  const row = (fact) =>
    h(
      "li",
      h("span.label", slotName(fact.slot)),
      h(
        "div.grow",
        h("strong", fact.value),
        h("p.hint", dotted(fact.quote !== fact.value && `“${fact.quote}”`, day(fact.stated_at))),
      ),
      iconButton("edit", t("Correct {name}", { name: fact.value }), () => edit(fact)),
      iconButton("trash", t("Delete {name}", { name: fact.value }), () => remove(fact)),
    );

  const nothing = slots.length
    ? t("Nothing yet. What you say about yourself in a conversation appears here.")
    : t("This collection's pack keeps no facts about people.");
  return h(
    "div.view",
    h(
      "header",
      h(
        "div",
        h("h1", t("Profile")),
        h("p.hint", t("What corrag takes into account when it answers {name}.", { name: user() })),
      ),
      slots.length > 0 && button("plain", [icon("plus"), t("Add a fact")], () => edit()),
    ),
    facts.length ? h("ul.rows.facts", facts.map(row)) : h("p.empty", nothing),
    yourData(path),
  );
}

function yourData(path) {
  const warning = t(
    "This erases the facts, conversations and ratings of {name} in every collection. It cannot be undone.",
    { name: user() },
  );
  const erase = () =>
    askToRemove(t("Erase everything"), warning, t("Erase"), () =>
      call("DELETE", path).then(() => go()),
    );

  async function save() {
    const text = JSON.stringify(await get(`${path}/export`), null, 2);
    download("corrag-export.json", new Blob([text], { type: "application/json" }));
  }

  return h(
    "section.stack",
    h("h2", t("Your data")),
    h("p.hint", t("Take a copy of your facts and conversations, or erase them.")),
    h(
      "div.chips",
      button("plain", t("Export"), save),
      button("plain.risky", t("Erase everything"), erase),
    ),
  );
}
