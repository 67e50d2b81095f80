// The package has no build step, so that it installs by path: index.d.ts declares what is here.
/** @import { CallOptions, Client as Declared, ClientOptions, Scope } from "./index.js" */
import { AfterwordError } from "./error.js";
import { Operations } from "./operations.js";
import { Transport } from "./transport.js";

export { AfterwordError };

const optionNames = ["url", "token", "patienceMs", "timeoutMs", "fetch", "project", "org", "run", "worker", "checkout", "settings"];

/** @implements {Declared} */
export class Client extends Operations {
  #options;
  #transport;

  /** @param {ClientOptions} options */
  constructor(options) {
    super();
    if (typeof options !== "object") throw new TypeError("a Client takes one object: new Client({ url, token, project })");
    // A misspelt worker would send its private notes to the whole project.
    const unknown = Object.keys(options).find((name) => !optionNames.includes(name));
    if (unknown) throw new TypeError(`unknown option ${unknown}: the options are ${optionNames.join(", ")}`);
    this.#options = { ...options };
    this.#transport = new Transport(options);
  }

  /** @param {Omit<ClientOptions, "url" | "token">} [options] */
  static fromEnv(options) {
    const { env } = process;
    const url = env.AFTERWORD_STORE ?? "";
    if (!/^https?:\/\//.test(url)) {
      throw new AfterwordError("invalid", "set AFTERWORD_STORE to the URL of a server; `afterword serve` starts one");
    }
    const scope = { run: env.AFTERWORD_RUN, worker: env.AFTERWORD_WORKER };
    return new Client({ ...scope, ...options, url, token: env.AFTERWORD_TOKEN ?? "" });
  }

  /** @param {Scope} scope */
  scoped(scope) {
    return new Client({ ...this.#options, ...scope });
  }

  /**
   * @param {string} operation
   * @param {object} [request]
   * @param {CallOptions} [options]
   */
  async call(operation, request = {}, { signal, idempotencyKey } = {}) {
    if (typeof request !== "object" || Array.isArray(request)) {
      throw new AfterwordError("invalid", `the request of ${operation} must be an object of its fields`);
    }
    const { project, org, run, worker, checkout, settings } = this.#options;
    const body = encode({ caller: { project, org, run, worker, checkout, settings }, ...request });
    return this.#transport.send(operation, body, idempotencyKey || crypto.randomUUID(), signal);
  }
}

/** @param {object} body */
function encode(body) {
  try {
    const json = JSON.stringify(body, (_, value) => {
      // JSON.stringify would send null, and a measurement would be lost without a word.
      if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`${value} is not a finite number`);
      return value;
    });
    return new TextEncoder().encode(json);
  } catch (cause) {
    throw new AfterwordError("invalid", `the request cannot be sent as JSON: ${cause}`, { cause });
  }
}
