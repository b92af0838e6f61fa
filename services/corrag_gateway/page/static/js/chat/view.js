// A conversation: its turns, and the box for the next question.

import { call, get, inCollection, url } from "../api.js";
import { h } from "../dom.js";
import { link } from "../route.js";
import { user } from "../session.js";
import { composer } from "./composer.js";
import { refreshHistory } from "./history.js";
import { turnView } from "./turn.js";
import { welcome } from "./welcome.js";

export async function chatView({ collection, id, signal }) {
  const { name } = collection;
  const past = id ? await turnsOf(name, id) : [];
  const conversation = id || newId();
  const turns = h("div.turns");
  const box = composer(`${name}/${id ?? ""}`, ask);
  const greeting = !past.length && welcome(collection, box.send);

  /** Resolves once the question is accepted. */
  async function ask(question, choice) {
    const body = {
      collection: name,
      question,
      choice: choice?.id,
      user_id: user(),
      conversation_id: conversation,
    };
    const job = await call("POST", "v1/ask", { query: { wait: false }, body });
    signal.throwIfAborted();
    history.replaceState(null, "", link(name, "chat", conversation));
    if (greeting) greeting.remove();
    add({ id: job.id, question, choice });
    document.querySelector(".sections [aria-current]")?.removeAttribute("aria-current");
    refreshHistory();
  }

  function add(turn) {
    for (const stale of turns.querySelectorAll(".choices button")) stale.disabled = true;
    const { element, ended } = turnView(turn, name, box.send, signal);
    const reveal = () => element === turns.lastChild && element.scrollIntoView({ block: "start" });
    turns.append(element);
    requestAnimationFrame(reveal);
    box.holdUntil(ended);
  }

  past.forEach(add);
  return h("div.chat", h("div.thread", greeting, turns), box.element);
}

async function turnsOf(collection, id) {
  try {
    return (await get(inCollection(collection, url`/conversations/${id}`), { user_id: user() }))
      .turns;
  } catch (error) {
    if (error.status === 404) return [];
    throw error;
  }
}

/** Made here, so that a reload finds a first question that is still under way. */
const newId = () =>
  crypto.getRandomValues(new BigUint64Array(2)).reduce((id, part) => id + part.toString(36), "");
