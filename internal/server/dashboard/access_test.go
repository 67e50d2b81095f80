package dashboard_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/server"
	"github.com/afterword/afterword/internal/server/dashboard"
	"github.com/afterword/afterword/internal/wire"
)

func TestATokenSeesOnlyWhatItMayUse(t *testing.T) {
	needChromium(t)
	s := openShop(t, 0)
	global := s.Note(afterword.Draft{Scope: afterword.ScopeGlobal, Text: "Dates are in UTC"})
	b := openServed(t, s.World)
	b.enter("#token", "not-a-token"+kb.Enter)
	b.await(`document.querySelector(".problem").innerText.includes("token")`)

	b.signIn(newToken(t, s.World, "auditor", "read", "git.example.com/acme/shop"))
	for _, address := range []string{"review", "notes/" + s.rounding} {
		if b.visit(address); b.count("[data-action]") > 0 || b.count(".text") == 0 {
			t.Errorf("a read token is offered changes, or no notes, at %s:\n%s", address, b.text())
		}
	}
	if projects := b.count("#project option"); projects != 1 {
		t.Errorf("a token for one project is offered %d", projects)
	}
	b.visit("notes?project=git.example.com/acme/storefront")
	b.expect("No such project")
	b.click(".who button")
	b.expect("Sign in")

	b.signIn(newToken(t, s.World, "platform", "write"))
	if b.visit("notes/" + global.ID + "?project=git.example.com/acme/shop"); b.count("[data-action]") > 0 {
		t.Error("a write token is offered changes to a global note")
	}
	b.expect("Dates are in UTC")
	b.do(chromedp.Reload())
	b.expect("Dates are in UTC")
	enginetest.Must(wire.RevokeToken(t.Context(), s.Client, wire.RevokeTokenRequest{Name: "platform"}))(t)
	b.click(`nav a[href*="runs"]`)
	b.expect("Sign in")
	if kept := evaluate[string](b, `JSON.stringify([sessionStorage, localStorage, document.cookie])`); kept != `[{},{},""]` {
		t.Errorf("the browser still holds %s", kept)
	}
}

func TestTheLinkSignsOneBrowserIn(t *testing.T) {
	needChromium(t)
	w := enginetest.Open(t)
	w.Note(afterword.Draft{Text: "The shop has the most notes"})
	w.Note(afterword.Draft{Text: "So it would be shown first"})
	blog := enginetest.Must(w.In("git.example.com/acme/blog").Remember(t.Context(), afterword.Draft{Text: "Drafts are private"}))(t).Note
	link := dashboard.NewLink(afterword.Caller{Project: "git.example.com/acme/blog", Actor: "editor"})
	b := openBrowser(t, server.Options{Engine: w.Engine, Authenticate: link.Authenticate, Dashboard: link.Handler()})
	b.do(chromedp.Navigate(link.URL(b.server.URL)))
	b.expect("Drafts are private")
	if address := evaluate[string](b, `location.href`); strings.Contains(address, "code") {
		t.Errorf("the code stays in the address: %s", address)
	}

	b.visit("notes/" + blog.ID)
	b.click(`[data-action="supersede"]`)
	b.enter(`dialog [name="text"]`, "Drafts are public")
	b.click("dialog .primary")
	b.expect("Superseded.", "Drafts are public", "editor", "dashboard")

	evaluate[bool](b, `sessionStorage.clear() ?? true`)
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link.URL(b.server.URL)))
	b.expect("This link has been used")
}

func TestANewTabIsSignedInAndSignsAllOut(t *testing.T) {
	needChromium(t)
	w := enginetest.Open(t)
	w.Note(afterword.Draft{Text: "Invoices are kept for ten years"})
	first := openServed(t, w)
	first.signIn(newToken(t, w, "platform", "write"))
	second := openTab(first.ctx, t, first.server)
	second.do(chromedp.Navigate(first.server.URL + "/#/notes"))
	second.expect("Invoices are kept for ten years")
	second.click(".who button")
	first.expect("Sign in")
}
