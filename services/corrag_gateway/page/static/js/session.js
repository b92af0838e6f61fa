// Who is signed in. A session is `{key, user}`. One whose key was made for this browser also has
// that key's `id`, and the `usual` user, by which it recognises the same person's next sign-in.

import { call, get, url } from "./api.js";
import { recall, remember } from "./preferences.js";

const FIRST = "first";
const ROLES = ["ask", "write", "admin"];
let grant;

export const may = (role) => ROLES.indexOf(grant.role) >= ROLES.indexOf(role);
export const mayChooseUser = () => grant.any_user;

/** Null for a key that acts for no user. */
export const user = () => grant.user_id ?? (grant.any_user ? recall("session").user : null);

export const chooseUser = (name) => remember("session", { ...recall("session"), user: name });

/** Whether there is a session. */
export async function resume() {
  grant = recall("session") && (await get("v1/me"));
  return Boolean(grant);
}

export async function signInWithCode(code) {
  const headers = { "Sign-In-Code": encodeURIComponent(code) };
  const { key, id, created_by } = await call("POST", "sign-in", { headers });
  const before = recall("session");
  const usual = usualUser(created_by);
  remember("session", { key, id, usual, user: before?.usual === usual ? before.user : usual });
  await revoke(before).catch(() => {}); // it may be of a stack that is gone
}

/** The first key cannot be revoked, so it is traded for one that can. */
export async function signInWithKey(key) {
  const { id } = await call("GET", "v1/me", { key });
  if (id === FIRST) await signInWithCode((await call("POST", "v1/sign-in-codes", { key })).code);
  else remember("session", { key, user: usualUser(id) });
}

export async function signOut() {
  await revoke(recall("session"));
  forget();
  location.replace(location.pathname);
}

export function forget() {
  remember("session", null);
  sessionStorage.clear();
}

/** Named after the key, so that two people with their own keys share no profile. */
const usualUser = (keyId) => (keyId === FIRST ? "admin" : `key-${keyId}`);

async function revoke(session) {
  if (session?.id) await call("DELETE", url`v1/keys/${session.id}`, { key: session.key });
}
