CREATE TABLE documents (
  project_id TEXT NOT NULL,
  path TEXT NOT NULL,
  version INTEGER NOT NULL,
  state TEXT NOT NULL, -- 'current' for at most one version of a path, else 'past' or 'purged'
  digest TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  synced_at INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (project_id, path, version)
);

-- Derived from the current documents. The search index names a passage by its shelf, 'passages:PROJECT', and number.
CREATE TABLE passages (
  shelf TEXT NOT NULL,
  num INTEGER NOT NULL,
  path TEXT NOT NULL,
  version INTEGER NOT NULL,
  synced_at INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (shelf, num)
);
CREATE INDEX passages_by_path ON passages (shelf, path);
