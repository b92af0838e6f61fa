// Building elements. A string only ever becomes a text node.

/** `h("a.one.two", {href, onclick}, ...children)`. Attributes are optional; false ones are skipped. */
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false)
      element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, rest);
}

/** Replaces the children. Lists are flattened, and `null` and `false` are left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

export const button = (kind, label, onclick, attributes = {}) =>
  h(`button.${kind}`, { type: "button", onclick, ...attributes }, label);

export const iconButton = (name, label, onclick) =>
  button("icon-button", icon(name), onclick, { "aria-label": label, title: label });

export const field = (label, control) => h("label.field", h("span", label), control);

export const options = (pairs, chosen) =>
  pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label));

/** A form that hands its values to `submit`, one submission at a time. */
export function form(kind, submit, ...children) {
  const element = h(`form.${kind}`, ...children);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await submit(Object.fromEntries(new FormData(element)));
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const ICONS = {
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  close: "M6 6l12 12M18 6 6 18",
  documents: "M6 3h8l4 4v14H6zM9.5 12h5M9.5 16h5",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19z",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M9 12h10",
  menu: "M4 7h16M4 12h16M4 17h16",
  plus: "M12 5v14M5 12h14",
  profile: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 20c1.5-6.5 13.5-6.5 15 0",
  review: "M4 4h16v16H4zM8 12l3 3 5-6",
  send: "M12 19V5M6 11l6-6 6 6",
  star: "m12 3.5 2.6 5.6 6 .7-4.4 4.2 1.2 6-5.4-3-5.4 3 1.2-6L3.4 9.8l6-.7z",
  theme: "M12 4a8 8 0 1 0 8 9.5A6.5 6.5 0 0 1 12 4z",
  trash: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
  upload: "M12 16V4M7 9l5-5 5 5M4 15v5h16v-5",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}
