// The list of past conversations.

import { call, get, inCollection, url } from "../api.js";
import { askToRemove } from "../dialogs.js";
import { button, fill, h, iconButton } from "../dom.js";
import { day, t } from "../language.js";
import { go, link, route } from "../route.js";
import { user } from "../session.js";

const PAGE = 30;
let refresh;

export const refreshHistory = () => refresh();

export function history({ collection: { name } }) {
  const element = h("nav.history", { "aria-label": t("Conversations") });
  const path = inCollection(name, "/conversations");

  async function load(limit = PAGE) {
    const found = await get(path, { user_id: user(), limit });
    fill(
      element,
      found.length > 0 && h("p.label", t("Conversations")),
      h("ul", found.map(item)),
      found.length === limit && button("link", t("Show more"), () => load(limit * 2)),
    );
  }

  function item({ id, title, updated_at }) {
    const open = () => route().id === id;
    const remove = async () => {
      await call("DELETE", path + url`/${id}`, { query: { user_id: user() } });
      if (open()) go(link(name, "chat"));
      else await load();
    };
    return h(
      "li",
      h(
        "a",
        {
          href: link(name, "chat", id),
          title: `${title}\n${day(updated_at)}`,
          "aria-current": open() && "page",
        },
        title,
      ),
      iconButton("trash", t("Delete {name}", { name: title }), () =>
        askToRemove(t("Delete this conversation?"), title, t("Delete"), remove),
      ),
    );
  }

  refresh = load;
  load();
  return element;
}
