package project_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterword/afterword"
	. "github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/wire"
)

const (
	shop = "git.example.com/acme/shop"
	fork = "git.example.com/zenith/shop"
)

type checkout = afterword.Checkout

type store struct {
	*World
	t *testing.T
}

func open(t *testing.T) store {
	t.Parallel()
	return store{Open(t), t}
}

func (s store) at(where checkout) *afterword.Client {
	return s.With(func(c *afterword.Caller) { c.Checkout = where })
}

func (s store) named(name string, from checkout) *afterword.Client {
	return s.With(func(c *afterword.Caller) { c.Project, c.Checkout = name, from })
}

func (s store) write(client *afterword.Client, text string) {
	s.t.Helper()
	Must(client.Remember(s.t.Context(), afterword.Draft{Text: text}))(s.t)
}

// sees checks the sorted texts of the active notes that a client sees.
func (s store) sees(client *afterword.Client, want ...string) {
	s.t.Helper()
	var got []string
	for _, note := range Must(client.List(s.t.Context(), afterword.ListRequest{}))(s.t).Notes {
		got = append(got, note.Text)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		s.t.Errorf("%+v sees %q, want %q", client.Caller().Checkout, got, want)
	}
}

func (s store) warned(client *afterword.Client) bool {
	return len(Must(client.Project(s.t.Context()))(s.t).Warnings) > 0
}

func (s store) link(client *afterword.Client, other string) {
	s.t.Helper()
	Must(client.LinkProject(s.t.Context(), afterword.LinkProjectRequest{Other: other}))(s.t)
}

func TestWhoSharesAMemory(t *testing.T) {
	t.Parallel()
	hosted, unhosted := checkout{Remote: shop, RootCommit: "c1", Folder: "/a/shop"}, checkout{RootCommit: "c1", Folder: "/a/shop"}
	for name, each := range map[string]struct {
		writer, reader checkout
		shares         bool
	}{
		"a shallow clone":                  {hosted, checkout{Remote: strings.ToUpper(shop), RootCommit: "c9", Folder: "/b"}, true},
		"a clone without a remote":         {unhosted, checkout{RootCommit: "c1", Folder: "/b"}, true},
		"after the first commit":           {checkout{Folder: "/a/shop"}, unhosted, true},
		"after gaining a remote":           {unhosted, hosted, true},
		"after gaining both":               {checkout{Folder: "/a/shop"}, hosted, true},
		"after losing its remote":          {hosted, unhosted, true},
		"a config that repeats the remote": {hosted, checkout{Name: shop, Remote: shop}, true},
		"a fork":                           {hosted, checkout{Remote: fork, RootCommit: "c1", Folder: "/b"}, false},
		"a namesake":                       {checkout{Folder: "/a/shop"}, checkout{Folder: "/b/shop"}, false},
		"another repository at the path":   {unhosted, checkout{RootCommit: "c2", Folder: "/a/shop"}, false},
		"a config that names a remote":     {hosted, checkout{Name: shop, Remote: fork}, false},
		"the same, with no remote":         {hosted, checkout{Name: shop, Folder: "/b"}, false},
		"a name that another remote has":   {checkout{Name: "shop", Remote: shop}, checkout{Name: "shop", Remote: fork}, false},
		"a name in two clones":             {checkout{Name: "Shop", Remote: shop}, checkout{Name: "shop", Remote: shop, Folder: "/b"}, true},
		"a name with slashes":              {checkout{Name: "team/app/core", Folder: "/a"}, checkout{Name: "team/app/core", Folder: "/b"}, true},
		"a config that poses as a remote":  {checkout{Name: "git.example.com/shop", Remote: fork}, checkout{Remote: "git.example.com/shop"}, false},
		"the same, for a bare host":        {checkout{Name: "gitbox/shop", Remote: fork}, checkout{Remote: "gitbox/shop"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			var shared []string
			if each.shares {
				shared = []string{"first"}
			}
			s.write(s.at(each.writer), "first")
			s.sees(s.at(each.reader), shared...)
			s.write(s.at(each.reader), "second")
			s.sees(s.at(each.reader), append(shared, "second")...)
		})
	}
}

func TestReadingMakesNoProject(t *testing.T) {
	s := open(t)
	s.sees(s.Client)
	s.sees(s.named("new", checkout{}))
	if projects := Must(s.ListProjects(t.Context()))(t).Projects; len(projects) > 0 {
		t.Errorf("reading made %v", projects)
	}
	Refused(s.at(checkout{}).List(t.Context(), afterword.ListRequest{}))(t, afterword.Invalid, "names no project")
}

func TestAFolderThatGainsAKnownRemoteBringsItsMemory(t *testing.T) {
	s := open(t)
	s.write(s.at(checkout{Remote: shop}), "hosted")
	s.write(s.at(checkout{RootCommit: "c1"}), "local")
	s.sees(s.at(checkout{Remote: shop, RootCommit: "c1"}), "hosted", "local")
	s.sees(s.at(checkout{Remote: shop}), "hosted", "local")
}

func TestAVisitByNameChangesNoAccess(t *testing.T) {
	s := open(t)
	Must(s.In(fork).Remember(t.Context(), afterword.Draft{Text: "zenith's", Scope: afterword.ScopeOrg}))(t)
	home := s.at(checkout{Name: "shop", Remote: shop})
	s.write(home, "first")
	s.write(s.named("shop", checkout{Remote: fork}), "visit")
	s.sees(home, "first", "visit")
	s.sees(s.at(checkout{Name: "shop", Remote: fork}), "zenith's")
}

func TestAProjectNamedAsItsRemoteIsThatRepository(t *testing.T) {
	s := open(t)
	Must(s.In("git.example.com/acme/api").Remember(t.Context(), afterword.Draft{Text: "acme's", Scope: afterword.ScopeOrg}))(t)
	byName := s.named(shop, checkout{Remote: fork})
	s.write(byName, "early")
	s.sees(byName, "acme's", "early")
	s.sees(s.at(checkout{Remote: shop}), "acme's", "early")
}

func TestLinkAnswersARefusedName(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"shop", shop} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			upstream, forked := s.at(checkout{Name: name, Remote: shop}), s.at(checkout{Name: name, Remote: fork})
			s.write(upstream, "upstream")
			s.write(forked, "fork")
			before := s.warned(forked)
			s.link(forked, name)
			s.sees(upstream, "fork", "upstream")
			s.sees(forked, "fork", "upstream")
			if got := fmt.Sprint(before, s.warned(forked), s.warned(upstream)); got != "true false false" {
				t.Errorf("warned before, after, and upstream: %s", got)
			}
		})
	}
}

func TestLinkFoldsDuplicatesAndSettlesKeys(t *testing.T) {
	s := open(t)
	for _, remote := range []string{fork, shop} {
		s.Advance(time.Hour)
		s.write(s.In(remote), "both")
		Must(s.In(remote).Remember(t.Context(), afterword.Draft{Text: "port of " + remote, Key: "port", Tags: []string{"net"}}))(t)
		status := map[string]string{fork: "dead", shop: "untested"}[remote]
		Must(s.In(remote).AddLesson(t.Context(), afterword.AddLessonRequest{Lesson: afterword.Lesson{Family: "cache", Status: status}, Body: status}))(t)
	}
	worker := s.With(func(c *afterword.Caller) { c.Worker, c.Checkout.Remote = "w1", fork })
	s.write(worker, "private")
	s.link(s.Client, fork)
	s.sees(s.In(fork), "both", "dead", "port of "+shop)
	s.sees(worker, "both", "dead", "port of "+shop, "private")
	if report := Must(wire.CheckStore(t.Context(), s.Client, false))(t); len(report.Faults) > 0 || report.Notes != 7 {
		t.Errorf("after the link: %+v", report)
	}
}

func TestLinkRefusesTwoNumberedProjects(t *testing.T) {
	s := open(t)
	for _, where := range []checkout{{Remote: shop}, {Remote: fork}, {RootCommit: "c1"}} {
		Must(s.at(where).AppendJournal(t.Context(), afterword.AppendJournalRequest{Text: "a line"}))(t)
	}
	Refused(s.LinkProject(t.Context(), afterword.LinkProjectRequest{Other: fork}))(t, afterword.Conflict, "numbered records")
	Refused(s.LinkProject(t.Context(), afterword.LinkProjectRequest{Other: "nobody"}))(t, afterword.NotFound, "project list")
	if !s.warned(s.at(checkout{Remote: shop, RootCommit: "c1"})) {
		t.Error("nothing tells of the memory that was left behind")
	}
}

func TestALinkedFolderDoesNotJoinTwoRemotes(t *testing.T) {
	s := open(t)
	s.write(s.at(checkout{Folder: "/scratch"}), "scratch")
	s.link(s.Client, "/scratch")
	s.sees(s.at(checkout{Remote: fork, Folder: "/scratch"}))
}
