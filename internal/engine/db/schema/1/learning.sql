-- How far a learner has read a source, such as a repository's pull requests. A position only grows.
CREATE TABLE cursors (
  project_id TEXT NOT NULL,
  name TEXT NOT NULL,
  position INTEGER NOT NULL,
  PRIMARY KEY (project_id, name)
) WITHOUT ROWID;
