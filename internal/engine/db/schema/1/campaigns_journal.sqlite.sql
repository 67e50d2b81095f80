-- The journal only grows. A line may be blanked by a purge, or follow its project into another.

CREATE TRIGGER journal_insert BEFORE INSERT ON journal
WHEN length(CAST(NEW.text AS BLOB)) > 280
  -- INSERT OR REPLACE would delete a line without firing the trigger on DELETE.
  OR EXISTS (SELECT 1 FROM journal WHERE project_id = NEW.project_id AND id = NEW.id)
  OR EXISTS (SELECT 1 FROM journal WHERE project_id = NEW.project_id AND campaign_id = NEW.campaign_id AND ordinal = NEW.ordinal)
BEGIN SELECT RAISE(ABORT, 'the journal takes only new lines of at most 280 bytes'); END;

CREATE TRIGGER journal_update BEFORE UPDATE ON journal
WHEN NEW.text NOT IN (OLD.text, '')
  OR (NEW.id, NEW.campaign_id, NEW.ordinal, NEW.created_by, NEW.created_at) <> (OLD.id, OLD.campaign_id, OLD.ordinal, OLD.created_by, OLD.created_at)
  OR NEW.project_id <> OLD.project_id AND OLD.project_id IN (SELECT id FROM projects)
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

CREATE TRIGGER journal_delete BEFORE DELETE ON journal
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
