// Addresses have the form #/notes/ID?project=ID&q=words.

/** Returns the parts of the current address. */
export function currentRoute() {
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, id = ""] = path.split("/");
  return { path, name, id, params: new URLSearchParams(query.join("?")) };
}

/**
 * Returns an address, without the parameters that are empty.
 * @param {string} path
 * @param {Params} params
 */
export function address(path, params) {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `#/${path}${query && "?"}${query}`;
}
