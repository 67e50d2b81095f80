-- The edges of the graph that someone stated. An end is the id of a note or a run, or 'file:PATH', 'tag:TAG' or 'task_type:TYPE'.
CREATE TABLE links (
  project_id TEXT NOT NULL,
  from_id TEXT NOT NULL,
  to_id TEXT NOT NULL,
  relation TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (from_id, project_id, to_id, relation)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (to_id, project_id);
