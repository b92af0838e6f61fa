// Finding a quote in its source.

import { h } from "./dom.js";

/** Its `[start, end]`, or null. Line breaks and runs of spaces may differ. */
export function locate(text, quote, from = 0) {
  const exact = text.indexOf(quote, from);
  if (exact >= 0) return [exact, exact + quote.length];
  const words = quote
    .trim()
    .split(/\s+/)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(words.join("\\s+"), "g");
  pattern.lastIndex = from;
  const found = pattern.exec(text);
  return found && [found.index, pattern.lastIndex];
}

/** The text, with whatever part of the span lies inside it marked. */
export function highlighted(text, span) {
  const [start, end] = (span ?? [0, 0]).map((at) => Math.max(at, 0));
  const inside = text.slice(start, end);
  return inside ? [text.slice(0, start), h("mark", inside), text.slice(end)] : [text];
}
