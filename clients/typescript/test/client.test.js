import assert from "node:assert/strict";
import { test } from "node:test";

import { Client } from "afterword";

test("the declarations fit what comes back, and refuse what the server would", async (t) => {
  const memory = Client.fromEnv({ project: t.name });
  const { note } = await memory.remember({ text: "Invoices round half to even" });
  assert.equal(note.source.actor.toUpperCase(), "ORCHESTRATOR");
  // @ts-expect-error: the text is required
  await assert.rejects(memory.remember({ kind: "decision" }), { code: "invalid", status: 400 });
  // @ts-expect-error: a request is an object
  await assert.rejects(memory.brief("Fix the invoices"), { code: "invalid", status: undefined });
});

test("a scope can be cleared", async (t) => {
  const worker = Client.fromEnv({ project: t.name, worker: "w1" });
  assert.equal((await worker.scoped({ worker: undefined }).remember({ text: "For everyone" })).note.worker, undefined);
  assert.equal((await worker.remember({ text: "A private hunch" })).note.worker, "w1");
});

test("a misspelt scope, or arguments by position", (t) => {
  // @ts-expect-error: there is no such option
  assert.throws(() => Client.fromEnv({ project: t.name }).scoped({ wroker: "w1" }), /unknown option wroker/);
  // @ts-expect-error: the options are an object
  assert.throws(() => new Client("http://127.0.0.1", "token"), /takes one object/);
});

test("what cannot be sent", async (t) => {
  const memory = Client.fromEnv({ project: t.name });
  for (const request of [{ value: NaN }, { value: 1n }, { text: "x".repeat(32 << 20) }]) {
    await assert.rejects(memory.call("remember", request), { name: "AfterwordError", code: "invalid", status: undefined });
  }
});

for (const fault of ["hang", "503-after-600"]) {
  test(`a signal ends a call that meets ${fault}`, { timeout: 60_000 }, async () => {
    const memory = new Client({ url: `${process.env.AFTERWORD_STORE}/faults/${fault}`, token: "unused", patienceMs: 900_000 });
    await assert.rejects(memory.list({}, { signal: AbortSignal.timeout(200) }), { name: "TimeoutError" });
  });
}

test("another fetch carries the calls", async (t) => {
  const traced = t.mock.fn(fetch);
  await Client.fromEnv({ project: t.name, fetch: traced }).scoped({ worker: "w1" }).list();
  assert.equal(traced.mock.callCount(), 1);
});
