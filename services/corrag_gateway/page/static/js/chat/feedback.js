// Rating an answer. A star is saved at once, and a comment may follow.

import { call, url } from "../api.js";
import { fill, form, h } from "../dom.js";
import { t } from "../language.js";
import { scale } from "../scale.js";

export function feedback(id, rating) {
  const stars = scale(t("Rate this answer"), "rating", rating);
  const said = h("span.hint", { role: "status" }, !rating && t("Rate this answer"));
  const comment = h("input", {
    name: "comment",
    autocomplete: "off",
    maxlength: 1000,
    "aria-label": t("Comment (optional)"),
    placeholder: t("Comment (optional)"),
  });
  const more = h("div.comment", { hidden: true }, comment, h("button.plain", t("Save")));
  const element = form("feedback", () => save(true), h("div.stars", said, stars), more);
  let saving = Promise.resolve();

  /** One after another, so that the last choice is the one that stays. */
  function save(done) {
    const body = {
      rating: Number(new FormData(element).get("rating")),
      comment: comment.value.trim() || undefined,
    };
    const put = () => call("PUT", url`v1/answers/${id}/feedback`, { body });
    fill(said);
    saving = saving.then(put, put);
    return saving.then(() => {
      fill(said, t("Thank you."));
      if (done) stars.querySelector(":checked").focus();
      more.hidden = done;
    });
  }

  stars.addEventListener("change", () => save(false));
  return element;
}
