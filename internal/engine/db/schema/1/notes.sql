-- A shelf is where a note is seen from: 'project:ID', 'notebook:ID:WORKER', 'org:NAME' or 'global'.
CREATE TABLE notes (
  id TEXT NOT NULL UNIQUE,
  shelf TEXT NOT NULL,
  num INTEGER NOT NULL, -- counts up on its shelf, and names the note in the search index
  project_id TEXT NOT NULL, -- where it was written
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  digest TEXT NOT NULL, -- of the kind and the folded text
  key TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  file TEXT NOT NULL, -- the memory file that it mirrors
  reach TEXT NOT NULL, -- 'standing', 'trigger' or '': how an active note reaches a prompt besides by search
  stamina INTEGER NOT NULL, -- tenths of confidence that only decay can lower, or 11 if nothing can: it tells prune where to look
  occurrences INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  channel TEXT NOT NULL,
  run TEXT NOT NULL,
  replaces TEXT NOT NULL,
  replaced_by TEXT NOT NULL,
  text TEXT NOT NULL,
  detail TEXT NOT NULL -- JSON of the fields that no query selects by
);
CREATE UNIQUE INDEX notes_by_number ON notes (shelf, num);
CREATE INDEX notes_by_digest ON notes (digest, shelf);
CREATE INDEX notes_by_key ON notes (shelf, key) WHERE key <> '';
CREATE INDEX notes_by_fingerprint ON notes (shelf, fingerprint) WHERE fingerprint <> '';
CREATE INDEX notes_by_file ON notes (shelf, file) WHERE file <> '';
CREATE INDEX notes_by_reach ON notes (shelf, reach) WHERE reach <> '';
CREATE INDEX notes_by_run ON notes (run) WHERE run <> '';
CREATE INDEX notes_by_successor ON notes (replaced_by) WHERE replaced_by <> '';
CREATE INDEX notes_by_stamina ON notes (project_id, stamina, created_at) WHERE state = 'active';

-- Derived from notes: 'file:PATH' for each anchor, and 'tag:TAG' for each tag.
CREATE TABLE labels (
  label TEXT NOT NULL,
  shelf TEXT NOT NULL,
  note_id TEXT NOT NULL,
  PRIMARY KEY (label, shelf, note_id)
) WITHOUT ROWID;

CREATE TABLE evidence (
  note_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  source TEXT NOT NULL,
  position INTEGER NOT NULL,
  at INTEGER NOT NULL,
  project_id TEXT NOT NULL,
  task_type TEXT NOT NULL,
  PRIMARY KEY (note_id, kind, source)
) WITHOUT ROWID;

-- What keeps a purged note from being learned or imported again: its id, its digest and its fingerprint.
CREATE TABLE tombstones (
  mark TEXT NOT NULL,
  shelf TEXT NOT NULL,
  project_id TEXT NOT NULL,
  PRIMARY KEY (mark, shelf)
) WITHOUT ROWID;
