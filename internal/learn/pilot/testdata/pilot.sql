PRAGMA journal_mode = WAL;
CREATE TABLE executions (id TEXT, task_id TEXT, task_title TEXT, project_path TEXT, status TEXT, created_at DATETIME, completed_at DATETIME,
  duration_ms INTEGER, tokens_input INTEGER, estimated_cost_usd REAL, pr_url TEXT, added_in_a_later_release TEXT);
INSERT INTO executions VALUES
  ('e1', 'T-1', 'Retry the uploads', '/gone/mill', 'completed', '2026-12-15 10:51:00', '2026-12-15 11:52:46.5 +0100 CET m=+0.01', 106500, 1000, 0.25, 'https://git.example.com/acme/mill/pull/7', ''),
  ('e2', 'T-2', 'Split the parser', '/gone/kiln', 'failed', '2026-12-16 09:00:00', '2026-12-16 09:05:00', 0, 500, 0, '', ''),
  ('e3', 'T-3', NULL, '/gone/kiln', 'queued', '2026-12-17 09:00:00', NULL, NULL, NULL, NULL, NULL, NULL);
CREATE TABLE cross_patterns (id TEXT, pattern_type TEXT, title TEXT, description TEXT, context TEXT, examples TEXT, confidence REAL,
  occurrences INTEGER, is_anti_pattern BOOLEAN, scope TEXT);
INSERT INTO cross_patterns VALUES
  ('clock', 'code', 'Pass the time in', 'Services take a clock', 'Go', 'null', 0.9, 6, 0, 'org'),
  ('ci', 'error', '[ANTI] Missing import', 'AVOID: Import a package before use', 'source:ci category:compilation', '["undefined: fmt"]', 0.75, 2, 1, 'project');
CREATE TABLE pattern_projects (pattern_id TEXT, project_path TEXT);
INSERT INTO pattern_projects VALUES ('clock', '/gone/mill'), ('clock', '/gone/kiln'), ('ci', 'acme/mill'), ('orphan', '/gone/mill');
CREATE TABLE pattern_feedback (pattern_id TEXT, execution_id TEXT, outcome TEXT);
INSERT INTO pattern_feedback VALUES ('clock', 'e1', 'success'), ('clock', 'e2', 'ignored'), ('orphan', 'e2', 'ignored'), ('clock', '', 'ignored');
CREATE TABLE memories (id INTEGER, type TEXT, content TEXT, context TEXT, confidence REAL, project_id TEXT);
INSERT INTO memories VALUES (1, 'decision', 'Uploads go through the queue', 'upload/queue.go', 1, 'mill'), (2, 'learning', 'Staging sleeps at night', NULL, 0, NULL);
