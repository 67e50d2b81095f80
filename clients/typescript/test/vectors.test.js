// Runs clients/vectors.json, whose format docs/clients.md describes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { AfterwordError, Client } from "afterword";

/** @typedef {Record<string, unknown>} Variables */

const vectors = JSON.parse(readFileSync(new URL("../../vectors.json", import.meta.url), "utf8"));

/** @type {(value: unknown) => boolean} */
const isVariable = (value) => typeof value === "string" && value.startsWith("$");

/** @type {(step: any, project: string, variables: Variables) => Promise<any>} */
async function perform(step, project, variables) {
  const fill = (fields = {}) => JSON.parse(JSON.stringify(fields), (_, value) => (isVariable(value) ? variables[value] : value));
  const client = new Client({
    url: process.env.AFTERWORD_STORE + (step.faults ? `/faults/${step.faults}` : ""),
    token: process.env.AFTERWORD_TOKEN,
    project,
    patienceMs: 1000 * (step.patience ?? 60),
    timeoutMs: 1000 * (step.timeout ?? 60),
    ...fill(step.client),
  }).scoped(fill(step.scope));
  if (step.call) return client.call(step.call, fill(step.request));
  const method = String(step.method).replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Reflect.get(client, method).call(client, fill(step.request), { idempotencyKey: step.key });
}

/** @type {(actual: any, expected: any, variables: Variables) => void} */
function assertHolds(actual, expected, variables) {
  if (expected === null || typeof expected !== "object") {
    assert.notEqual(actual, undefined);
    assert.equal(actual, isVariable(expected) ? (variables[expected] ??= actual) : expected);
    return;
  }
  if (Array.isArray(expected)) assert.equal(actual.length, expected.length, JSON.stringify(actual));
  for (const [name, inner] of Object.entries(expected)) assertHolds(actual[name], inner, variables);
}

/** @type {(step: any, project: string, variables: Variables) => Promise<void>} */
async function check(step, project, variables) {
  if (step.error) {
    return assert.rejects(perform(step, project, variables), (error) => {
      assert.ok(error instanceof AfterwordError, String(error));
      assert.deepEqual([error.code, error.status ?? null], [step.error.code, step.error.status], error);
      assert.ok(error.message.includes(step.error.says ?? ""), error);
      return true;
    });
  }
  const response = await perform(step, project, variables);
  assertHolds(response, step.expect ?? {}, variables);
  if (step.says) assert.ok(response.text.includes(step.says), response.text);
}

for (const [name, steps] of Object.entries(vectors)) {
  test(name, async (t) => {
    const variables = { $READ_TOKEN: process.env.READ_TOKEN };
    for (const step of steps) await t.test(step.method ?? step.call, () => check(step, name, variables));
  });
}
