-- The journal only grows. A line may be blanked by a purge, or follow its project into another.

ALTER TABLE journal ADD CONSTRAINT journal_line_fits CHECK (octet_length(text) <= 280);

CREATE FUNCTION journal_guard() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN
    IF NEW.text IN (OLD.text, '')
      AND (NEW.id, NEW.campaign_id, NEW.ordinal, NEW.created_by, NEW.created_at) = (OLD.id, OLD.campaign_id, OLD.ordinal, OLD.created_by, OLD.created_at)
      AND (NEW.project_id = OLD.project_id OR OLD.project_id NOT IN (SELECT id FROM projects)) THEN
      RETURN NEW;
    END IF;
  END IF;
  RAISE EXCEPTION 'the journal is append-only';
END $$;

CREATE TRIGGER journal_change BEFORE UPDATE OR DELETE ON journal FOR EACH ROW EXECUTE FUNCTION journal_guard();
CREATE TRIGGER journal_truncate BEFORE TRUNCATE ON journal EXECUTE FUNCTION journal_guard();
