package dashboard_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/afterword/afterword/internal/engine/enginetest"
	"github.com/afterword/afterword/internal/server"
	"github.com/afterword/afterword/internal/server/dashboard"
	"github.com/afterword/afterword/internal/wire"
)

// patience is long, for a loaded machine. Only a failing test waits it out.
const patience = time.Minute

// tab is a page of a real Chromium on a real server.
type tab struct {
	t      *testing.T
	ctx    context.Context
	server *httptest.Server
	// faults has the script errors, and the breaches of the content security policy. Any that is left fails the test.
	faults chan string
}

func needChromium(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on the PATH")
	}
	return program
}

func openBrowser(t *testing.T, options server.Options) *tab {
	t.Helper()
	flags := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(needChromium(t)), chromedp.StartTimeout(patience),
		chromedp.WindowSize(1280, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	listening := httptest.NewServer(server.New(options))
	t.Cleanup(listening.Close)
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), flags...)
	t.Cleanup(cancel)
	return openTab(ctx, t, listening)
}

func openTab(parent context.Context, t *testing.T, listening *httptest.Server) *tab {
	ctx, cancel := chromedp.NewContext(parent)
	b := &tab{t: t, ctx: ctx, server: listening, faults: make(chan string, 100)}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			// The browser also logs each refused request, which some tests make on purpose.
			if err == nil && !strings.HasPrefix(message.Text, "Failed to load resource") && (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException) {
				b.faults <- message.Text
			}
		}
	}()
	t.Cleanup(func() {
		cancel()
		for len(b.faults) > 0 {
			t.Errorf("the browser logged: %s", <-b.faults)
		}
	})
	return b
}

func (b *tab) expectFault(want string) {
	b.t.Helper()
	select {
	case got := <-b.faults:
		if !strings.Contains(got, want) {
			b.t.Errorf("the browser logged: %s", got)
		}
	case <-time.After(patience):
		b.t.Errorf("the browser logged nothing about %s", want)
	}
}

// openServed opens the dashboard as `serve` has it, at its sign-in.
func openServed(t *testing.T, w *enginetest.World) *tab {
	t.Helper()
	b := openBrowser(t, server.Options{Engine: w.Engine, Dashboard: dashboard.Handler()})
	b.do(chromedp.Navigate(b.server.URL))
	b.expect("Sign in")
	return b
}

func newToken(t *testing.T, w *enginetest.World, name, role string, only ...string) string {
	t.Helper()
	return enginetest.Must(wire.CreateToken(t.Context(), w.Client, wire.CreateTokenRequest{Name: name, Role: role, Only: only}))(t).Secret
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatalf("%v\nthe page says: %s", err, b.text())
	}
}

func evaluate[Result any](b *tab, script string) Result {
	b.t.Helper()
	return enginetest.Must(chromedp.Run(b.ctx, chromedp.Evaluate[Result](script, chromedp.EvalAwaitPromise)))(b.t)
}

func (b *tab) text() string { return evaluate[string](b, `document.body.innerText`) }

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (b *tab) count(selector string) int {
	b.t.Helper()
	return evaluate[int](b, fmt.Sprintf(`document.querySelectorAll(%s).length`, quote(selector)))
}

// await polls from outside, since a page may reload meanwhile.
func (b *tab) await(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		if met, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); err == nil && met {
			return
		}
		if len(b.faults) > 0 {
			break
		}
	}
	b.t.Fatalf("never true: %s\nthe page says: %s", condition, b.text())
}

// expect waits until the page has loaded and shows every text.
func (b *tab) expect(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.await(`!document.querySelector("[aria-busy]") && document.body.innerText.includes(` + quote(text) + `)`)
	}
}

// visit goes to an address such as "notes?q=tax", and waits until its page is drawn.
func (b *tab) visit(address string) {
	b.t.Helper()
	evaluate[bool](b, `new Promise((resolve) => {
		const hash = `+quote("#/"+address)+`;
		if (location.hash === hash) return resolve(true);
		addEventListener("hashchange", () => resolve(true), { once: true });
		location.hash = hash;
	})`)
	b.settle()
}

func (b *tab) settle() {
	b.t.Helper()
	b.await(`document.querySelector("nav") && document.querySelector("main h1") && !document.querySelector("[aria-busy], .plot:empty, .network:empty")`)
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// enter replaces the text of a field.
func (b *tab) enter(selector, text string) {
	b.t.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)))
	evaluate[bool](b, `document.activeElement.select() ?? true`)
	b.press(text)
}

func (b *tab) signIn(token string) {
	b.t.Helper()
	b.enter("#token", token+kb.Enter)
	b.settle()
}
