// Calls to the server. Addresses are relative, so the dashboard also works under a proxy's prefix.

/** A failure with one of the API's codes, such as "not_found". */
export class ApiError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * Returns the code of any error, or "".
 * @param {unknown} error
 */
export const codeOf = (error) => (error instanceof ApiError ? error.code : "");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} path
 * @param {object} body
 * @param {string} [token]
 */
export async function post(path, body, token) {
  const headers = new Headers({ "Content-Type": "application/json" });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
    throw new ApiError("unavailable", "The server does not answer. Is Afterword still running?");
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  throw new ApiError(answer?.error?.code ?? "unavailable", answer?.error?.message ?? `The server answered with status ${response.status}, and no explanation.`);
}

/**
 * Returns a function that runs operations, in a project if one is given.
 * @param {Session} session
 * @param {Project | undefined} project
 * @param {(error: unknown) => void} [onRefused] is told when the token is no longer good
 * @returns {Call}
 */
export function connect(session, project, onRefused) {
  const org = project?.keys.find((key) => key.startsWith("org:"))?.slice("org:".length);
  const caller = { ...session.caller, project: project?.id, org, channel: "dashboard" };
  return (operation, request) =>
    post(`v1/${operation}`, { ...request, caller }, session.token).catch((error) => {
      if (codeOf(error) === "unauthorized") onRefused?.(error);
      throw error;
    });
}
