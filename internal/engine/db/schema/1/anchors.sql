-- What the last `check` of a project found. It describes one working tree, so it is not exported.
CREATE TABLE anchor_checks (
  project_id TEXT PRIMARY KEY,
  detail TEXT NOT NULL -- JSON: when, who, where, and each stale note's id with its cause
) WITHOUT ROWID;
