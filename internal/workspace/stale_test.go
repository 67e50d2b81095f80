package workspace_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/afterword/afterword"
)

const money = "// Amounts are cents.\nexport function RoundCents(n: number) {\n  return Math.round(n)\n}\n"

func newShop(t testing.TB) (s *sandbox, commit string) {
	s = newSandbox(t)
	s.write("shop/src/money.ts", money)
	s.write("shop/src/cart.ts", "import { RoundCents } from './money'\nexport class Cart {\n  total() {\n    return RoundCents(1)\n  }\n}\n")
	s.write("shop/old/tax.ts", "export function total() {\n  return 19\n}\n")
	s.write("shop/CHANGES.md", "## Getting started\nAdded function RoundCents(n)\n")
	return s, s.newRepository("shop")
}

func (s *sandbox) check(note afterword.Note) afterword.Note {
	s.Helper()
	s.open("shop").CheckAnchors(s.Context(), []*afterword.Note{&note}, nil)
	return note
}

func (s *sandbox) move(from, to string) { s.must(os.Rename(s.path("shop/"+from), s.path("shop/"+to))) }
func (s *sandbox) remove(name string)   { s.must(os.RemoveAll(s.path("shop/" + name))) }

func TestAnchorsFollowChanges(t *testing.T) {
	t.Parallel()
	const symbol = "src/money.ts#RoundCents"
	for name, c := range map[string]struct {
		anchor, movedTo, cause string
		change                 func(s *sandbox)
	}{
		"renamed": {anchor: symbol, movedTo: "cents.ts#RoundCents", change: func(s *sandbox) { s.move("src/money.ts", "cents.ts") }},
		"renamed twice": {anchor: "src/money.ts", movedTo: "b [1].ts", change: func(s *sandbox) {
			s.move("src/money.ts", "ä.ts")
			s.commit("shop")
			s.move("ä.ts", "b [1].ts")
		}},
		"renamed and edited": {anchor: "src/money.ts", movedTo: "cents.ts", change: func(s *sandbox) {
			s.remove("src/money.ts")
			s.write("shop/cents.ts", money+"export const zero = 0\n")
		}},
		"folder renamed": {anchor: "src/", movedTo: "lib", change: func(s *sandbox) { s.move("src", "lib") }},
		"symbol moved": {anchor: symbol, movedTo: "old/tax.ts#RoundCents", change: func(s *sandbox) {
			s.write("shop/src/money.ts", "export {}\n")
			s.write("shop/old/tax.ts", money)
			s.write("shop/src/money.test.ts", "function RoundCents() {}\n")
		}},
		"deleted": {anchor: "src/money.ts", cause: "src/money.ts was deleted", change: func(s *sandbox) {
			s.remove("src/money.ts")
			s.write("shop/lib/money.ts", "export const unrelated = true\n")
		}},
		"deleted with its symbol": {anchor: symbol, cause: "src/money.ts, with RoundCents, was deleted", change: func(s *sandbox) { s.remove("src/money.ts") }},
		"symbol left only in a comment and a longer name": {anchor: symbol, cause: "RoundCents is no longer in src/money.ts", change: func(s *sandbox) {
			s.write("shop/src/money.ts", "// RoundCents is gone\nexport function RoundCentsV2() {} // was RoundCents\n")
		}},
		"moved, then emptied": {anchor: symbol, cause: "RoundCents is no longer in cents.ts (formerly src/money.ts)", change: func(s *sandbox) {
			s.move("src/money.ts", "cents.ts")
			s.commit("shop")
			s.write("shop/cents.ts", "export {}\n")
		}},
		"a namesake is no move": {anchor: "src/cart.ts#total", cause: "total is no longer in src/cart.ts", change: func(s *sandbox) {
			s.write("shop/src/cart.ts", "export class Cart {}\n")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, commit := newShop(t)
			c.change(s)
			for _, stage := range [][]string{{"status"}, {"add", "-A"}, {"commit", "-qm", "change"}} {
				s.git("shop", stage...)
				got := s.check(afterword.Note{Files: []string{c.anchor}, Source: afterword.Source{Commit: commit}})
				if c.movedTo != "" && (got.Files[0] != c.movedTo || got.Stale != "") || !strings.HasPrefix(got.Stale, c.cause) {
					t.Errorf("after git %s: files %q, stale %q", stage[0], got.Files, got.Stale)
				}
			}
		})
	}
}

func TestAnchorsThatHold(t *testing.T) {
	t.Parallel()
	s, _ := newShop(t)
	s.write("shop/C#/Money.cs", "class Money {}")
	s.write("shop/logo.png", "\x89PNG\x00\x00\x01")
	s.write("private.ts", "")
	s.must(os.Symlink(s.path("private.ts"), s.path("shop/link.ts")))
	for _, anchor := range []string{
		"src", "./src/money.ts", "src#RoundCents", "src/cart.ts#Cart.total()", "src/cart.ts#L10-L20", "src/cart.ts:3:1",
		"CHANGES.md#getting-started", "C#/Money.cs#Money", "logo.png#Layer", "src/**/*.ts", "../elsewhere.ts", "link.ts#Secret",
	} {
		if got := s.check(afterword.Note{Files: []string{anchor}}); got.Stale != "" || got.Files[0] != anchor {
			t.Errorf("%s: files %q, stale %q", anchor, got.Files, got.Stale)
		}
	}
}

func TestAFileOfAnotherBranchIsStaleOnlyHere(t *testing.T) {
	t.Parallel()
	s, _ := newShop(t)
	s.git("shop", "checkout", "-qb", "coupons")
	s.write("shop/src/coupon.ts", money)
	note := afterword.Note{Files: []string{"src/coupon.ts"}, Source: afterword.Source{Commit: s.commit("shop")}}
	if got := s.check(note).Stale; got != "" {
		t.Errorf("on its branch: %q", got)
	}
	s.move("src/coupon.ts", "src/voucher.ts")
	s.commit("shop")
	s.git("shop", "checkout", "-q", "main")
	if got := s.check(note).Stale; got != "src/coupon.ts is not in this working tree" {
		t.Errorf("on main: %q", got)
	}
	s.git("shop", "merge", "-q", "--no-ff", "-m", "merge", "coupons")
	if got := s.check(note); got.Stale != "" || got.Files[0] != "src/voucher.ts" {
		t.Errorf("after the merge: %q, %q", got.Files, got.Stale)
	}
}

func TestFilesThatNeverWereHere(t *testing.T) {
	t.Parallel()
	s, _ := newShop(t)
	s.remove("old")
	for _, note := range []afterword.Note{{Fingerprint: "f1"}, {Scope: afterword.ScopeOrg}} {
		note.Files = []string{"node_modules/x/index.js", "old/tax.ts"}
		if got := s.check(note).Stale; got != "old/tax.ts was deleted from the working tree" {
			t.Errorf("%+v: %q", note, got)
		}
	}
}

func TestASparseCheckoutLosesNothing(t *testing.T) {
	t.Parallel()
	s, _ := newShop(t)
	s.git("shop", "sparse-checkout", "set", "old")
	if got := s.check(afterword.Note{Files: []string{"src/money.ts#RoundCents"}}).Stale; got != "" {
		t.Error(got)
	}
}

func TestAnchorsWithoutTimeOrRepository(t *testing.T) {
	t.Parallel()
	s, _ := newShop(t)
	s.move("src/money.ts", "cents.ts")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	note := afterword.Note{Files: []string{"src/cart.ts#Cart", "src/money.ts"}}
	s.open("shop").MarkStale(ctx, []*afterword.Note{&note})
	if note.Stale != "src/money.ts is not in this working tree (the search for a move ran out of time)" {
		t.Errorf("out of time: %q", note.Stale)
	}
	s.remove(".git")
	if got := s.check(afterword.Note{Files: []string{"cents.ts#RoundCents", "a", "b", "c", "d"}}).Stale; !strings.HasSuffix(got, "c is not in this working tree; and 1 more") {
		t.Errorf("in a plain folder: %q", got)
	}
}

func TestTypedAnchorsAreSpeltFromTheRoot(t *testing.T) {
	t.Parallel()
	s, _ := newShop(t)
	w := s.open("shop/src")
	got, err := w.Anchors([]string{"money.ts#RoundCents", "old/tax.ts", s.path("shop/C#/A.cs#B"), "new.ts"})
	if want := "src/money.ts#RoundCents old/tax.ts C#/A.cs#B src/new.ts"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %q, %v", got, err)
	}
	for _, typed := range []string{"#RoundCents", "../../elsewhere.ts"} {
		if _, err := w.Anchors([]string{typed}); afterword.ErrorCode(err) != afterword.Invalid {
			t.Errorf("%s gives %v", typed, err)
		}
	}
}

func BenchmarkMarkStale(b *testing.B) {
	s, _ := newShop(b)
	s.move("old/tax.ts", "tax.ts")
	s.commit("shop")
	w := s.open("shop")
	for name, anchor := range map[string]string{"in place": "src/money.ts#RoundCents", "renamed": "old/tax.ts#total"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				w.MarkStale(b.Context(), []*afterword.Note{{Files: []string{anchor}}})
			}
		})
	}
}
