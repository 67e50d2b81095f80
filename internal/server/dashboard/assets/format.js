// Numbers, times and the API's words, as people read them.

const locale = "en-US";

/** @param {number} value */
export const count = (value) => value.toLocaleString(locale);

/** @param {number} value */
export const compact = (value) => value.toLocaleString(locale, { notation: "compact", maximumSignificantDigits: 3 });

/**
 * Spells a campaign's value, which may be of any size, in a dozen characters or so.
 * @param {number} value
 */
export function measure(value) {
  const size = Math.abs(value) || 1;
  const notation = size < 1e-4 || size >= 1e15 ? "scientific" : size >= 1e8 ? "compact" : "standard";
  return value.toLocaleString(locale, { notation, maximumSignificantDigits: 6 });
}

/** @param {number} value */
export const signed = (value) => (value < 0 ? "−" : "+") + measure(Math.abs(value));

/** @param {number | null} share */
export const percent = (share) => (share === null ? "–" : `${Math.round(share * 100)}%`);

/** @param {number} dollars */
export function money(dollars) {
  if (dollars > 0 && dollars < 0.005) return "<$0.01";
  return dollars.toLocaleString(locale, { style: "currency", currency: "USD", maximumFractionDigits: dollars < 1000 ? 2 : 0 });
}

/**
 * @param {number} value
 * @param {string} one
 * @param {string} [many]
 */
export const plural = (value, one, many = `${one}s`) => `${count(value)} ${value === 1 ? one : many}`;

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return `${count(Math.floor(minutes / 60))}h ${minutes % 60}m`;
}

/** @param {Work} work */
export const tokens = (work) => work.tokens_input + work.tokens_output + work.tokens_cache_read + work.tokens_cache_write;

/**
 * Days are UTC days, as in the metrics.
 * @param {string | number} time
 */
export const day = (time) => new Date(time).toLocaleDateString(locale, { month: "short", day: "numeric", timeZone: "UTC" });

/** @param {string | number} time */
export const moment = (time) => new Date(time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} time */
export function age(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  const days = Math.floor(minutes / 1440);
  if (minutes < -60 || days > 60) return new Date(time).toLocaleDateString(locale, { dateStyle: "medium" });
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return `${days < 1 ? plural(Math.floor(minutes / 60), "hour") : plural(days, "day")} ago`;
}

/** @param {string} name such as "used_in_pass" */
export const words = (name) => name.replaceAll("_", " ");

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Returns the start of a text, on one line.
 * @param {string} text
 * @param {number} most
 */
export function shorten(text, most) {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("").trimEnd()}…` : letters.join("");
}
