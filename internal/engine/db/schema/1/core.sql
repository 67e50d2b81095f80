-- Times are milliseconds since 1970, days are days since then in UTC, and flags are 0 or 1.

CREATE TABLE counters (
  owner TEXT NOT NULL,
  name TEXT NOT NULL,
  value INTEGER NOT NULL,
  PRIMARY KEY (owner, name)
) WITHOUT ROWID;

CREATE TABLE projects (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  created_at INTEGER NOT NULL
) WITHOUT ROWID;

-- What a project is known by. A name, remote or folder leads to one project; forks share a root commit.
CREATE TABLE project_keys (
  key TEXT NOT NULL,
  project_id TEXT NOT NULL,
  PRIMARY KEY (key, project_id)
) WITHOUT ROWID;
CREATE INDEX project_keys_by_project ON project_keys (project_id);

-- The days on which something was written: the clock of decay.
CREATE TABLE active_days (
  project_id TEXT NOT NULL,
  day INTEGER NOT NULL,
  PRIMARY KEY (project_id, day)
) WITHOUT ROWID;
