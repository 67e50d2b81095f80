package main

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDoctorFindsDamageAndRepairsWhatIsDerived(t *testing.T) {
	t.Parallel()
	for part, damage := range map[string]string{
		"search index": `DELETE FROM index_postings`,
		// SQLite's own index no longer matches its table.
		"file": `PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, '(digest, shelf)', '(shelf, digest)') WHERE name = 'notes_by_digest'`,
	} {
		s := newSandbox(t)
		s.run("remember", "Invoices round half to even")
		store, err := sql.Open("sqlite", filepath.Join(s.home, "afterword.db"))
		if err == nil {
			_, err = store.Exec(damage)
			err = errors.Join(err, store.Close())
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, stderr, code := s.try("", "doctor"); code != 1 || !strings.Contains(stderr, part+": ") || !strings.Contains(stderr, "doctor --repair") {
			t.Errorf("doctor exited %d: %s", code, stderr)
		}
		if report := s.run("doctor", "--repair"); !strings.Contains(report, "rebuilt") {
			t.Error(report)
		}
		if s.run("doctor"); !strings.Contains(s.run("recall", "invoices"), "half to even") {
			t.Error("the note is not found after the repair")
		}
	}
}

func TestAnExportSavesAStoreWhoseIndexIsBeyondRepair(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.run("remember", "Invoices round half to even")
	path := filepath.Join(s.home, "afterword.db")
	var page, size int
	store, err := sql.Open("sqlite", path)
	if err == nil {
		err = errors.Join(store.QueryRow(`SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'index_postings'`).Scan(&page, &size), store.Close())
	}
	content, unread := os.ReadFile(path)
	if err := errors.Join(err, unread); err != nil {
		t.Fatal(err)
	}
	clear(content[(page-1)*size : page*size])
	s.write("../.afterword/afterword.db", string(content))
	if _, stderr, code := s.try("", "doctor", "--repair"); code != 1 || !strings.Contains(stderr, "export --all-projects") {
		t.Errorf("doctor exited %d: %s", code, stderr)
	}
	saved := s.write("../saved.jsonl", s.run("export", "--all-projects"))
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if s.run("import", saved); !strings.Contains(s.run("recall", "invoices"), "half to even") {
		t.Error("the note is not found in the new store")
	}
}
