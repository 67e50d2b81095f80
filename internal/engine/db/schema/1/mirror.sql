-- What each checkout's copy of a memory file held when it was last synced.
CREATE TABLE file_copies (
  project_id TEXT NOT NULL,
  path TEXT NOT NULL,
  checkout TEXT NOT NULL,
  branch TEXT NOT NULL,
  digest TEXT NOT NULL, -- of the content; empty when the copy must be synced again
  synced_at INTEGER NOT NULL,
  entries TEXT NOT NULL, -- JSON list of hashes
  PRIMARY KEY (project_id, path, checkout, branch)
);
