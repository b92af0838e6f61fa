// The page's own words. They are written in English, and korean.js translates each one.

import { button } from "./dom.js";
import { KOREAN } from "./korean.js";
import { recall, remember } from "./preferences.js";

export const language = recall("language") ?? (navigator.language.startsWith("ko") ? "ko" : "en");

export function t(english, values = {}) {
  const text = language === "ko" ? KOREAN[english] : english;
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(language));
}

export const day = (time) => new Date(time).toLocaleDateString(language, { dateStyle: "medium" });

export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

export function languageButton() {
  const [lang, label] = language === "ko" ? ["en", "English"] : ["ko", "한국어"];
  const change = () => {
    remember("language", lang);
    location.reload();
  };
  return button("quiet", label, change, { lang });
}
