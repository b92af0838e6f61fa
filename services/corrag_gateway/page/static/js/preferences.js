// What the browser remembers between visits, for every tab.

const place = (name) => `corrag.${name}`;

export const recall = (name) => JSON.parse(localStorage.getItem(place(name)));

export function remember(name, value) {
  if (value == null) localStorage.removeItem(place(name));
  else localStorage.setItem(place(name), JSON.stringify(value));
}

/** Calls back when another tab changes it. */
export function watch(name, changed) {
  addEventListener("storage", (event) => event.key === place(name) && changed());
}

export function applyTheme() {
  document.documentElement.dataset.theme = recall("theme") ?? "system";
}

/** Back at the system's own scheme, the page follows the system again. */
export function switchTheme() {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  remember("theme", recall("theme") === other ? null : other);
  applyTheme();
}
