// Sending files, a few at a time, and showing how each one stands. It goes on in other views.

import { get, passing, pause, upload, url } from "../api.js";
import { announce } from "../dialogs.js";
import { fill, h, iconButton } from "../dom.js";
import { t } from "../language.js";

const AT_ONCE = 3;
const POLL_SECONDS = 0.7;
/** The share of the bar that sending takes. */
const SENDING = 0.25;
const STATES = {
  received: t("Reading"),
  parsed: t("Indexing"),
  keyword: t("Indexing"),
  ready: t("Ready"),
  removed: t("Replaced"),
};

const lists = new Map();
const waiting = [];
let [running, unsent] = [0, 0];

addEventListener("beforeunload", (event) => unsent && event.preventDefault());

/** Its `element` fires `indexed` after each file. */
export function uploadsOf(collection) {
  if (!lists.has(collection))
    lists.set(collection, h("ul.rows.uploads", { "aria-label": t("Uploads") }));
  const element = lists.get(collection);

  function add(files) {
    const seen = new Set();
    for (const done of element.querySelectorAll(".done")) done.remove();
    for (const { id, file } of files) {
      const row = uploadRow(id);
      element.append(row.element);
      if (seen.has(id)) {
        row.fail(t("Another of these files has the same name."));
        continue;
      }
      seen.add(id);
      unsent += 1;
      waiting.push(() =>
        send(collection, id, file, row).then(() => element.dispatchEvent(new Event("indexed"))),
      );
    }
    advance();
  }

  return { element, add };
}

function advance() {
  for (; running < AT_ONCE && waiting.length; running += 1) {
    waiting
      .shift()()
      .finally(() => {
        running -= 1;
        advance();
      });
  }
}

async function send(collection, id, file, row) {
  try {
    const sending = upload(collection, id, file, (share) =>
      row.show(t("Sending"), share * SENDING),
    );
    let job = await sending.finally(() => (unsent -= 1));
    while (job.state === "running") {
      row.show(STATES[job.documents[0].state], SENDING + job.progress * (1 - SENDING));
      await pause(POLL_SECONDS);
      job = await get(url`v1/jobs/${job.id}`).catch((error) =>
        passing(error) ? job : Promise.reject(error),
      );
    }
    const [{ state, unchanged, error }] = job.documents;
    const problem = error ?? job.error;
    if (problem) return row.fail(problem.detail);
    row.finish(unchanged ? t("Unchanged") : STATES[state]);
  } catch (error) {
    row.fail(error.message);
  }
}

function uploadRow(id) {
  const bar = h("progress", { value: 0, "aria-label": id });
  const state = h("span.hint", t("Waiting"));
  const element = h("li", h("div.grow", h("span", id), bar), state);
  const end = (...content) =>
    fill(
      element,
      content,
      iconButton("close", t("Dismiss {name}", { name: id }), () => element.remove()),
    );
  return {
    element,
    show(label, share) {
      fill(state, label);
      bar.value = share;
    },
    finish(label) {
      end(h("span.grow", id), h("span.badge.good", label)).classList.add("done");
      announce(`${id}: ${label}`);
    },
    fail: (cause) => end(h("div.grow", h("span", id), h("p.problem", { role: "alert" }, cause))),
  };
}
