// One question, its progress, and then its answer.

import { call, url } from "../api.js";
import { announce } from "../dialogs.js";
import { button, fill, h } from "../dom.js";
import { follow } from "../jobs.js";
import { t } from "../language.js";
import { answerView } from "./answer.js";
import { feedback } from "./feedback.js";
import { traceButton } from "./trace.js";

const STAGES = {
  searching: ({ round }) => (round > 1 ? t("Searching again") : t("Searching")),
  writing: () => t("Writing"),
  checking: () => t("Checking each sentence"),
  thinking: () => t("Planning the next step"),
  step: ({ tools }) => t("Using {tools}", { tools: tools.join(", ") }),
};
const FAILURES = {
  409: t("You stopped this question."),
  410: t("This answer was withdrawn, because its source was replaced or deleted."),
};

/** A turn with neither an answer nor an error is still under way, and is followed. */
export function turnView(turn, collection, send, signal) {
  const reply = h("div.reply");

  function show({ answer, error }) {
    if (!answer) {
      const again = button("plain", t("Ask again"), () => send(turn.question, turn.choice));
      return fill(reply, h("div.failure", h("p", failure(error)), again));
    }
    const choose = (choice) => send(turn.question, choice);
    fill(
      reply,
      answerView(answer, collection, choose),
      h("div.actions", traceButton(answer), feedback(turn.id, turn.rating)),
    );
  }

  async function wait() {
    const job = await follow(turn.id, progress(reply, turn.id), signal).catch((error) => {
      if (signal.aborted || error.status === 401) throw error;
      return { error: { detail: error.message } };
    });
    const focused = reply.contains(document.activeElement);
    show(job);
    if (focused) reply.querySelector("button").focus();
    announce(job.answer?.text ?? failure(job.error));
  }

  const ended = turn.answer || turn.error ? show(turn) : wait();
  return {
    element: h("article.turn", h("h2.asked", turn.choice?.label ?? turn.question), reply),
    ended,
  };
}

const failure = (error) => FAILURES[error.status] ?? error.detail;

/** Returns the function that takes each event. */
function progress(reply, id) {
  const stages = h("ol", { "aria-live": "polite" }, h("li", t("Reading the question")));
  const connection = h("span.hint", { role: "status" });
  const stop = button("link", t("Stop"), () => call("DELETE", url`v1/jobs/${id}`));
  fill(reply, h("div.progress", stages, connection, stop));
  return (name, data) => {
    fill(connection, name === "reconnecting" && t("Reconnecting…"));
    if (name in STAGES) stages.append(h("li", STAGES[name](data)));
  };
}
