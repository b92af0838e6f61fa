// The HTTP API. Addresses are relative, so the page also works under a proxy's prefix.

import { t } from "./language.js";
import { recall } from "./preferences.js";

export class Refusal extends Error {
  /** A status of 0 means that no reply came. */
  constructor(status, detail) {
    super(
      detail ??
        (status
          ? t("The server replied with HTTP {status}.", { status })
          : t("The server cannot be reached.")),
    );
    this.status = status;
  }
}

/** A template tag that escapes each value as one part of an address. */
export const url = (texts, ...values) => String.raw(texts, ...values.map(encodeURIComponent));

export const inCollection = (name, rest = "") => url`v1/collections/${name}` + rest;

const authorization = (key = recall("session")?.key) => `Bearer ${key}`;

export async function request(method, path, { body, query = {}, headers, key, signal } = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  const response = await fetch(search.size ? `${path}?${search}` : path, {
    method,
    signal,
    cache: "no-store",
    body: body && JSON.stringify(body),
    headers: { Authorization: authorization(key), "Content-Type": "application/json", ...headers },
  }).catch((error) => {
    throw signal?.aborted ? error : new Refusal(0);
  });
  if (response.ok) return response;
  throw new Refusal(response.status, (await response.json().catch(() => null))?.detail);
}

export async function call(method, path, options) {
  const response = await request(method, path, options);
  return response.status === 204 ? null : response.json();
}

export const get = (path, query) => call("GET", path, { query });

/** Resolves with the upload's job. Unlike `fetch`, XMLHttpRequest tells how much it has sent. */
export function upload(collection, id, file, progressed) {
  const [sending, body] = [new XMLHttpRequest(), new FormData()];
  body.append("file", file.slice(), id); // without the type that the browser guessed from its name
  sending.open("POST", inCollection(collection, "/documents"));
  sending.setRequestHeader("Authorization", authorization());
  sending.responseType = "json";
  sending.upload.onprogress = (event) => progressed(event.loaded / event.total);
  return new Promise((resolve, reject) => {
    sending.onloadend = () => {
      const { status, response } = sending;
      if (status === 202) resolve(response);
      else reject(new Refusal(status, response?.detail));
    };
    sending.send(body);
  });
}

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Whether the same request may succeed later. */
export const passing = ({ status }) => !status || status === 429 || status >= 500;
