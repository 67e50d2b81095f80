import { type Checkout, Operations, type Settings } from "./operations.js";

export type * from "./operations.js";

/** Where calls come from. */
export interface Scope {
  /** A project's name, or its remote as host/owner/repo. */
  project?: string | undefined;
  org?: string | undefined;
  /** The id of a run, which briefs and new notes are then tied to. */
  run?: string | undefined;
  /** A worker, whose notebook new notes go to and reads include. */
  worker?: string | undefined;
  checkout?: Checkout | undefined;
  settings?: Settings | undefined;
}

export interface ClientOptions extends Scope {
  url: string;
  token: string;
  /** How long a call is retried while the server is busy or out of reach. The default is 5,000; 0 retries nothing. */
  patienceMs?: number | undefined;
  /** How long each try may take. The default is 150,000. */
  timeoutMs?: number | undefined;
  /** Replaces the global fetch, for a proxy or for tracing. */
  fetch?: typeof fetch | undefined;
}

export interface CallOptions {
  /** Ends the call, which rejects with the signal's reason. A write may have been applied all the same. */
  signal?: AbortSignal | undefined;
  /** Calls that give the same key within an hour, from any process, make one write. */
  idempotencyKey?: string | undefined;
}

/** A client of one server. A retried write is applied once. */
export class Client extends Operations {
  constructor(options: ClientOptions);
  /** Reads the variables that the command reads: AFTERWORD_STORE, _TOKEN, _RUN and _WORKER. */
  static fromEnv(options?: Omit<ClientOptions, "url" | "token">): Client;
  /** Returns a client for another project, a run or a worker's notebook. Undefined clears a part of the scope. */
  scoped(scope: Scope): Client;
  /** Calls any operation that /openapi.json lists. */
  call(operation: string, request?: object, options?: CallOptions): Promise<Record<string, unknown>>;
}

/** A later server may add codes. */
export type ErrorCode =
  | "invalid"
  | "not_found"
  | "conflict"
  | "unauthorized"
  | "forbidden"
  | "unavailable"
  | "internal"
  | (string & {});

/** Any failure of a call. */
export class AfterwordError extends Error {
  constructor(code: ErrorCode, message: string, options?: { status?: number; cause?: unknown });
  readonly code: ErrorCode;
  /** The HTTP status, if an answer came. */
  readonly status: number | undefined;
}
