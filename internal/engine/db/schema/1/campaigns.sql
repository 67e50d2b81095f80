-- In these tables an id counts up within its project, and a campaign_id or idea_id of 0 means none.

CREATE TABLE campaigns (
  project_id TEXT NOT NULL,
  id INTEGER NOT NULL,
  name TEXT NOT NULL,
  metric TEXT NOT NULL,
  goal TEXT NOT NULL,
  folder TEXT NOT NULL,
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  stopped_at INTEGER NOT NULL,
  -- Derived from candidates, so that a wake counts nothing.
  candidates INTEGER NOT NULL,
  kept INTEGER NOT NULL,
  head_id INTEGER NOT NULL,
  PRIMARY KEY (project_id, id)
) WITHOUT ROWID;

CREATE TABLE ideas (
  project_id TEXT NOT NULL,
  id INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  title TEXT NOT NULL,
  family TEXT NOT NULL,
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (project_id, id)
) WITHOUT ROWID;

CREATE TABLE candidates (
  project_id TEXT NOT NULL,
  id INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  idea_id INTEGER NOT NULL,
  value REAL,
  verdict TEXT NOT NULL,
  comment TEXT NOT NULL,
  commit_sha TEXT NOT NULL,
  lesson_id TEXT NOT NULL, -- its family's lesson at the time, which tells a later one apart without a clock
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (project_id, id)
) WITHOUT ROWID;

CREATE TABLE journal (
  project_id TEXT NOT NULL,
  id INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  ordinal INTEGER NOT NULL, -- counts up within its campaign, so the last is the total
  text TEXT NOT NULL, -- empty once purged
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (project_id, campaign_id, ordinal),
  UNIQUE (project_id, id)
) WITHOUT ROWID;

CREATE TABLE inbox (
  project_id TEXT NOT NULL,
  id INTEGER NOT NULL,
  campaign_id INTEGER NOT NULL,
  priority INTEGER NOT NULL,
  text TEXT NOT NULL, -- empty once purged
  created_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  acked_at INTEGER NOT NULL,
  PRIMARY KEY (project_id, id)
) WITHOUT ROWID;
CREATE INDEX inbox_open ON inbox (project_id, priority, id) WHERE acked_at = 0;
