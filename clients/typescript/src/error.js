export class AfterwordError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {{ status?: number, cause?: unknown }} [options]
   */
  constructor(code, message, options = {}) {
    super(message, options);
    this.name = "AfterwordError";
    this.code = code;
    this.status = options.status;
  }
}
