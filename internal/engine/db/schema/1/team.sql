CREATE TABLE tokens (
  digest TEXT PRIMARY KEY, -- SHA-256 of the secret, which has 200 random bits and so needs no slow hash
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  projects TEXT NOT NULL, -- a JSON list; empty means all
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL
) WITHOUT ROWID;

-- The answers to recent writes over HTTP, so that a retried one is applied once.
CREATE TABLE receipts (
  key TEXT PRIMARY KEY, -- a hash of the token's name and the request's Idempotency-Key
  request TEXT NOT NULL, -- a hash
  created_at INTEGER NOT NULL,
  response TEXT NOT NULL -- empty if it may not be kept
);

-- Events that wait for the webhook. Each is written in the transaction that caused it.
CREATE TABLE outbox (
  id TEXT PRIMARY KEY,
  created_at INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  body TEXT NOT NULL
);
