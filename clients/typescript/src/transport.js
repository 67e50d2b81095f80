/** @import { ClientOptions } from "./index.js" */
import { AfterwordError } from "./error.js";

// The server hangs up on a larger body, which would look like an outage.
const maxBody = 32 << 20;
// The server recognises a retried write for an hour.
const maxPatienceMs = 1_800_000;

/** @typedef {{ status: number, text: string, retryAfterMs: number }} Answer */

/** Posts a body until the server answers or patience runs out. */
export class Transport {
  #url;
  #token;
  #patienceMs;
  #timeoutMs;
  #fetch;

  /** @param {ClientOptions} options */
  constructor({ url, token, patienceMs = 5000, timeoutMs = 150_000, fetch }) {
    if (!(patienceMs >= 0 && patienceMs <= maxPatienceMs && timeoutMs > 0)) {
      throw new AfterwordError("invalid", `patienceMs must be 0 to ${maxPatienceMs}, and timeoutMs positive`);
    }
    this.#url = address(url);
    this.#token = headerValue("the token", token?.trim() ?? "");
    this.#patienceMs = patienceMs;
    this.#timeoutMs = Math.min(timeoutMs, 2 ** 31 - 1); // a longer timer would fire at once
    this.#fetch = fetch;
  }

  /**
   * @param {string} operation
   * @param {Uint8Array} body
   * @param {string} key
   * @param {AbortSignal} [signal]
   */
  async send(operation, body, key, signal) {
    if (body.length > maxBody) {
      throw new AfterwordError("invalid", "the request is over the limit of 32 MiB; nothing was stored");
    }
    const headers = {
      Authorization: `Bearer ${this.#token}`,
      "Content-Type": "application/json",
      "Idempotency-Key": headerValue("the idempotency key", key),
    };
    let deadline;
    for (let backoff = 50; ; backoff = Math.min(2 * backoff, 1000)) {
      signal?.throwIfAborted();
      let answer;
      try {
        answer = await this.#post(operation, { headers, body }, signal);
        return this.#decode(answer);
      } catch (error) {
        signal?.throwIfAborted();
        // Patience runs from the first failure, so that a try that timed out is retried too.
        deadline ??= performance.now() + this.#patienceMs;
        const pause = (answer?.retryAfterMs ?? 0) + (backoff * (1 + Math.random())) / 2;
        const passing = error instanceof AfterwordError && error.code === "unavailable";
        if (!passing || performance.now() + pause > deadline) throw error;
        await sleep(pause, signal);
      }
    }
  }

  /**
   * @param {string} operation
   * @param {RequestInit} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answer>}
   */
  async #post(operation, request, signal) {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(new Error("timed out")), this.#timeoutMs);
    try {
      const response = await (this.#fetch ?? fetch)(`${this.#url}/v1/${encodeURIComponent(operation)}`, {
        ...request,
        method: "POST",
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal,
      });
      const retryAfterMs = 1000 * Math.max(0, Number(response.headers.get("Retry-After")) || 0);
      return { status: response.status, text: await response.text(), retryAfterMs };
    } catch (cause) {
      throw new AfterwordError("unavailable", `cannot reach the server at ${this.#url}: ${reason(cause)}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * @param {Answer} answer
   * @returns {Record<string, unknown>}
   */
  #decode({ status, text }) {
    const decoded = parse(text);
    if (status === 200 && decoded && typeof decoded === "object" && !Array.isArray(decoded)) return decoded;
    const { code, message } = decoded?.error ?? {};
    if (typeof code === "string" && typeof message === "string") throw new AfterwordError(code, message, { status });
    // Something in between answered, such as a proxy.
    throw new AfterwordError(
      status === 429 || status >= 502 ? "unavailable" : "internal",
      `${this.#url} answered with status ${status}; check that it is the URL of an Afterword server`,
      { status },
    );
  }
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Looks past "fetch failed" to what did.
 * @param {unknown} error
 * @returns {string}
 */
function reason(error) {
  if (error instanceof AggregateError) return reason(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  return error.cause ? reason(error.cause) : error.message;
}

/** @param {string} url */
function address(url) {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.href !== parsed.origin + parsed.pathname) {
    // The URL is not repeated: it may hold a password.
    throw new AfterwordError("invalid", "the server's URL must have the form https://host:port, with no user or query");
  }
  return parsed.href.replace(/\/+$/, "");
}

/**
 * @param {string} what
 * @param {string} value
 */
function headerValue(what, value) {
  if (/[^ -~]/.test(value)) throw new AfterwordError("invalid", `${what} must be printable ASCII`);
  return value;
}

/**
 * Ends early if the signal does.
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
function sleep(milliseconds, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener("abort", wake);
  });
}
