// The collection, its views, past conversations and the account.

import { history } from "./chat/history.js";
import { ask } from "./dialogs.js";
import { createCollection } from "./documents/collections.js";
import { button, field, h, icon, iconButton, options } from "./dom.js";
import { languageButton, t } from "./language.js";
import { switchTheme } from "./preferences.js";
import { go, link } from "./route.js";
import { chooseUser, may, mayChooseUser, signOut, user } from "./session.js";

export const brand = () => h("div.brand", h("img", { src: "page/icon.svg", alt: "" }), "corrag");

/** The views that this key may use, with their names. */
export function sections() {
  const all = [
    ["chat", t("New conversation")],
    ["documents", t("Documents")],
    user() && ["profile", t("Profile")],
    may("admin") && ["review", t("Review")],
  ];
  return new Map(all.filter(Boolean));
}

/** A popover on a phone. On a wider screen the style sheet keeps it in view. */
export function sidebar(place) {
  return h(
    "aside.sidebar",
    { popover: "auto" },
    brand(),
    place.collection && [picker(place), navigation(place), history(place)],
    account(place),
  );
}

function picker({ collections, collection, view }) {
  const names = collections.map(({ name }) => [name, name]);
  const onchange = ({ target }) => go(link(target.value, view));
  return h(
    "div.picker",
    field(t("Collection"), h("select", { onchange }, options(names, collection.name))),
    may("write") && iconButton("plus", t("New collection"), createCollection),
  );
}

function navigation({ collection, view, id }) {
  const item = ([name, label]) => {
    const href = link(collection.name, name);
    return h("a", { href, "aria-current": name === view && !id && "page" }, icon(name), label);
  };
  return h("nav.sections", { "aria-label": t("Menu") }, [...sections()].map(item));
}

function account({ collection, view }) {
  async function change() {
    const name = h("input", {
      name: "name",
      value: user(),
      required: true,
      maxlength: 500,
      pattern: ".*\\S.*",
    });
    const about = h("p.hint", t("Each user has their own profile and conversations."));
    await ask(t("Change user"), [about, field(t("User"), name)], t("Save"), () => {
      chooseUser(name.value.trim());
      go(collection && link(collection.name, view));
    });
  }

  const name = [icon("profile"), h("span", user())];
  return h(
    "footer.account",
    mayChooseUser()
      ? button("quiet.user", name, change, { title: t("Change user") })
      : user() && h("span.user", name),
    languageButton(),
    iconButton("theme", t("Light or dark"), switchTheme),
    iconButton("leave", t("Sign out"), signOut),
  );
}
