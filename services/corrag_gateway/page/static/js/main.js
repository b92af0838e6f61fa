// Signs in, and shows the view that the address names.

import { Refusal, get } from "./api.js";
import { chatView } from "./chat/view.js";
import { toast } from "./dialogs.js";
import { firstCollectionView } from "./documents/collections.js";
import { documentsView } from "./documents/view.js";
import { button, fill, h, iconButton } from "./dom.js";
import { dotted, language, t } from "./language.js";
import { closePanel, panel } from "./panel.js";
import { applyTheme, recall, remember, watch } from "./preferences.js";
import { profileView } from "./profile.js";
import { reviewView } from "./review.js";
import { go, route } from "./route.js";
import { forget, resume, signInWithCode } from "./session.js";
import { brand, sidebar, sections } from "./sidebar.js";
import { signInView } from "./sign-in.js";

const VIEWS = {
  chat: chatView,
  documents: documentsView,
  profile: profileView,
  review: reviewView,
};
const app = document.getElementById("app");
let showing = new AbortController();

async function show() {
  showing.abort();
  const { signal } = (showing = new AbortController());
  app.querySelector("main")?.setAttribute("inert", "");
  const trouble = await redeemCode();
  try {
    if (await resume()) await showSignedIn(signal);
    else fill(app, signInView(trouble, show));
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === 401) signedOut(trouble);
    else fill(app, h("main.sign-in", brand(), failure(error)));
  }
}

/** The code leaves the address before anything is sent. Returns why it failed, if it did. */
async function redeemCode() {
  const code = location.hash.match(/^#code=(.*)/)?.[1];
  if (code === undefined) return null;
  history.replaceState(null, "", location.pathname);
  return signInWithCode(code).catch((error) =>
    error.status === 401 ? t("This address has expired or was used already.") : error.message,
  );
}

async function showSignedIn(signal) {
  const collections = await get("v1/collections");
  const wanted = route();
  const named = (name) => collections.find((one) => one.name === name);
  const collection = named(wanted.collection) ?? named(recall("collection")) ?? collections[0];
  const view = sections().has(wanted.view) ? wanted.view : "chat";
  const place = { collections, collection, view, id: wanted.id, signal };
  const content = await (collection ? VIEWS[view] : firstCollectionView)(place).catch(failure);
  signal.throwIfAborted();
  remember("collection", collection?.name);
  document.title = dotted(view !== "chat" && sections().get(view), collection?.name, "corrag");
  closePanel();
  fill(app, frame(place, content));
}

function frame(place, content) {
  const side = sidebar(place);
  const main = h("main", { tabindex: -1 }, content);
  const enter = () =>
    (main.querySelector("textarea.question") ?? main).focus({ preventScroll: true });
  queueMicrotask(() => (matchMedia("(hover: hover)").matches ? enter() : main.focus()));
  return h(
    "div.frame",
    button("skip", t("Skip to the content"), enter),
    h(
      "header.bar",
      iconButton("menu", t("Menu"), () => side.togglePopover()),
      brand(),
      h("span.hint", place.collection?.name),
    ),
    side,
    main,
    panel,
  );
}

function failure(error) {
  if (!(error instanceof Refusal) || error.status === 401) throw error;
  return h(
    "div.view",
    h("p.problem", { role: "alert" }, error.message),
    button("plain", t("Try again"), () => go()),
  );
}

function signedOut(message) {
  forget();
  fill(app, signInView(message ?? t("Your key is no longer in force. Sign in again."), show));
}

// A refusal that no view has a place for ends here.
addEventListener("unhandledrejection", (event) => {
  const error = event.reason;
  if (error instanceof Refusal || error.name === "AbortError") event.preventDefault();
  if (error.status === 401)
    show(); // another tab may have a newer key
  else if (error.name !== "AbortError") toast(error.message);
});
addEventListener("hashchange", show);
// A file dropped beside its target would otherwise take the page's place.
for (const name of ["dragover", "drop"]) {
  addEventListener(
    name,
    (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
  );
}
watch("session", show);
watch("theme", applyTheme);
document.documentElement.lang = language;
applyTheme();
show();
