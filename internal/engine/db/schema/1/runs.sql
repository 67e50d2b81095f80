-- Money is in millionths of a US dollar, and NULL when it is not known.
CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL,
  status TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  num INTEGER NOT NULL, -- orders the runs that started in the same millisecond, as under a fixed clock
  resumed_at INTEGER NOT NULL, -- the start of the latest stretch of work
  active_at INTEGER NOT NULL, -- the latest sign of life
  finished_at INTEGER NOT NULL,
  duration_ms INTEGER NOT NULL,
  tokens_input INTEGER NOT NULL,
  tokens_output INTEGER NOT NULL,
  tokens_cache_read INTEGER NOT NULL,
  tokens_cache_write INTEGER NOT NULL,
  cost INTEGER,
  cost_estimated INTEGER NOT NULL,
  files_changed INTEGER NOT NULL,
  lines_added INTEGER NOT NULL,
  lines_removed INTEGER NOT NULL,
  earlier_added INTEGER NOT NULL, -- the lines that were measured from earlier baselines
  earlier_removed INTEGER NOT NULL,
  brief_bytes INTEGER NOT NULL,
  task_type TEXT NOT NULL,
  actor TEXT NOT NULL,
  agent TEXT NOT NULL,
  model TEXT NOT NULL,
  session TEXT NOT NULL,
  baseline TEXT NOT NULL,
  commit_sha TEXT NOT NULL,
  branch TEXT NOT NULL,
  pr_url TEXT NOT NULL,
  task_id TEXT NOT NULL,
  task TEXT NOT NULL
);
CREATE INDEX runs_by_start ON runs (project_id, started_at, num, id);
CREATE INDEX runs_by_session ON runs (session) WHERE session <> '';
CREATE INDEX runs_running ON runs (project_id, active_at) WHERE status = 'running';

CREATE TABLE run_files (
  run_id TEXT NOT NULL,
  path TEXT NOT NULL,
  earlier INTEGER NOT NULL, -- measured from an earlier baseline, so a new report does not replace it
  PRIMARY KEY (run_id, path)
) WITHOUT ROWID;
CREATE INDEX run_files_by_path ON run_files (path);

CREATE TABLE run_notes (
  run_id TEXT NOT NULL,
  note_id TEXT NOT NULL,
  shown INTEGER NOT NULL,
  matched INTEGER NOT NULL, -- shown because of the task
  used INTEGER NOT NULL,
  PRIMARY KEY (run_id, note_id)
) WITHOUT ROWID;
CREATE INDEX run_notes_by_note ON run_notes (note_id);

-- The notes that a context window holds now.
CREATE TABLE run_seen (
  run_id TEXT NOT NULL,
  context TEXT NOT NULL,
  note_id TEXT NOT NULL,
  PRIMARY KEY (run_id, context, note_id)
) WITHOUT ROWID;

-- With a run, that run's share of an agent's session. Without, what the agent reported: its totals, or one part.
CREATE TABLE session_usage (
  session TEXT NOT NULL,
  run_id TEXT NOT NULL,
  part TEXT NOT NULL,
  tokens_input INTEGER NOT NULL,
  tokens_output INTEGER NOT NULL,
  tokens_cache_read INTEGER NOT NULL,
  tokens_cache_write INTEGER NOT NULL,
  cost INTEGER,
  cost_estimated INTEGER NOT NULL,
  PRIMARY KEY (session, run_id, part)
) WITHOUT ROWID;
CREATE INDEX session_usage_by_run ON session_usage (run_id);

-- The sums of runs by the day of their start. Each write of a run updates them in the same transaction.
CREATE TABLE run_totals (
  project_id TEXT NOT NULL,
  day INTEGER NOT NULL,
  runs INTEGER NOT NULL,
  completed INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  abandoned INTEGER NOT NULL,
  timed INTEGER NOT NULL,
  duration_ms INTEGER NOT NULL,
  tokens_input INTEGER NOT NULL,
  tokens_output INTEGER NOT NULL,
  tokens_cache_read INTEGER NOT NULL,
  tokens_cache_write INTEGER NOT NULL,
  cost INTEGER NOT NULL,
  estimates INTEGER NOT NULL,
  without_cost INTEGER NOT NULL,
  files_changed INTEGER NOT NULL,
  lines_added INTEGER NOT NULL,
  lines_removed INTEGER NOT NULL,
  pull_requests INTEGER NOT NULL,
  brief_tokens INTEGER NOT NULL,
  briefed INTEGER NOT NULL,
  PRIMARY KEY (project_id, day)
) WITHOUT ROWID;
