// A rating from 1 to 5, as radio buttons that look like stars.

import { h, icon } from "./dom.js";
import { t } from "./language.js";

export function scale(label, name, chosen) {
  const star = (value) =>
    h(
      "label",
      { title: t("{value} of 5", { value }) },
      h("input", {
        type: "radio",
        name,
        value,
        required: true,
        checked: value === chosen,
        "aria-label": t("{value} of 5", { value }),
      }),
      icon("star"),
    );
  return h("div.scale", { role: "radiogroup", "aria-label": label }, [1, 2, 3, 4, 5].map(star));
}
