// Shortcuts, and keeping the focus when a page is drawn again. An entry of a list is marked with data-item.

const items = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("main [data-item]")]);

/** The entry that last held the focus, which a dialog or a disabled button may have taken since. */
let lastItem = /** @type {Element | null} */ (null);

/** @param {HTMLElement | undefined} item */
function focusItem(item) {
  item?.querySelector("a")?.focus();
}

/** @param {number} by */
function step(by) {
  const all = items();
  const at = all.findIndex((item) => item.contains(document.activeElement));
  focusItem(all[Math.max(0, Math.min(all.length - 1, at + by))]);
}

function search() {
  const field = document.querySelector("main [data-search]");
  if (field instanceof HTMLElement) field.focus();
  else location.hash = "#/notes?focus=search";
}

export function listenForKeys() {
  /** @type {Record<string, () => void>} */
  const shortcuts = { "/": search, j: () => step(1), k: () => step(-1) };
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    if (event.key === "Escape" && event.target instanceof HTMLElement && event.target.matches("[data-search]")) {
      event.preventDefault();
      document.querySelector("main")?.focus({ preventScroll: true });
    }
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(shortcuts, event.key)) return;
    event.preventDefault();
    shortcuts[event.key]();
  });
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.closest("main")) lastItem = target.closest("[data-item]");
  });
}

/** Returns a function that focuses the entry in the place of the present one: after a review, the next. */
export function rememberFocus() {
  const at = items().findIndex((item) => item === lastItem);
  return () => {
    const all = items();
    if (at >= 0 && all.length > 0) focusItem(all[Math.min(at, all.length - 1)]);
    else document.querySelector("main")?.focus({ preventScroll: true });
  };
}
