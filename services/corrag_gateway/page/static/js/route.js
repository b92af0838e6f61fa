// The address after `#`: `/collection/view/conversation`.

export const link = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

export function route() {
  const [, collection, view, id] = location.hash.split("/").map(decoded);
  return { collection, view, id };
}

/** Shows the address afresh, even if it is the present one. */
export function go(address = location.hash) {
  if (address === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
