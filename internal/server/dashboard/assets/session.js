// The token lives in the tab's sessionStorage: never in a cookie, so no other site can have the browser send it.
import { post } from "./api.js";

const key = "afterword.session";
const tabs = new BroadcastChannel("afterword");

/** @returns {Session | undefined} */
function stored() {
  return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
}

/** @param {Session} session */
export function keepSession(session) {
  sessionStorage.setItem(key, JSON.stringify(session));
}

export function dropSession() {
  sessionStorage.removeItem(key);
}

/** Signs every tab out. */
export function signOut() {
  tabs.postMessage({ type: "signed out" });
  dropSession();
  location.reload();
}

tabs.addEventListener("message", ({ data }) => {
  if (data.type === "wanted" && stored()) tabs.postMessage({ type: "offered", session: stored() });
  if (data.type === "signed out") {
    dropSession();
    location.reload();
  }
});

/**
 * Asks the dashboard's other tabs, so that a link opened in a new one is signed in.
 * @returns {Promise<Session | undefined>}
 */
function borrow() {
  return new Promise((resolve) => {
    tabs.addEventListener("message", ({ data }) => data.type === "offered" && resolve(data.session));
    tabs.postMessage({ type: "wanted" });
    setTimeout(() => resolve(undefined), 300);
  });
}

/** Returns the code of the one-time link in the address, or null. */
export const linkCode = () => new URLSearchParams(location.hash.slice(1)).get("code");

/**
 * Finds the session: from the one-time link of `afterword ui`, this tab, or another.
 * @returns {Promise<Session | undefined>}
 */
export async function findSession() {
  const code = linkCode();
  if (code === null) return stored() ?? borrow();
  history.replaceState(null, "", "#/");
  try {
    const session = await post("link", { code });
    keepSession(session);
    return session;
  } catch (error) {
    const earlier = stored() ?? (await borrow());
    if (!earlier) throw error;
    return earlier;
  }
}
