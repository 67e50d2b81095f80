package dashboard_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/afterword/afterword/internal/engine/enginetest"
)

var screenshots = flag.String("screenshots", "", "write a picture of every page, in each theme and width, to this `folder`")

func TestEveryPageFitsTheScreen(t *testing.T) {
	needChromium(t)
	days := 3
	if *screenshots != "" {
		days = 45
	}
	s := openShop(t, days)
	b := openServed(t, s.World)
	b.photograph("signin", 1280)
	b.signIn(newToken(t, s.World, "platform", "write"))
	for _, view := range []struct {
		name, theme string
		width       int64
	}{{"light", "light", 1280}, {"dark", "dark", 1280}, {"narrow", "light", 360}} {
		evaluate[string](b, `document.documentElement.dataset.theme = `+quote(view.theme))
		for _, page := range s.pages() {
			b.do(chromedp.EmulateViewport(view.width, 800))
			b.visit(page[1])
			if b.count(".empty") > 0 {
				t.Errorf("%s is empty or failed:\n%s", page[0], b.text())
			}
			b.expectNoSidewaysScroll(page[0] + ", " + view.name)
			b.photograph(page[0]+"-"+view.name, view.width)
		}
	}
}

func (b *tab) expectNoSidewaysScroll(name string) {
	b.t.Helper()
	if over := evaluate[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); over > 0 {
		b.t.Errorf("%s is %d pixels wider than the screen", name, over)
	}
}

func (b *tab) photograph(name string, width int64) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	if b.count(".network") == 0 { // the graph grows with the window
		b.do(chromedp.EmulateViewport(width, min(1700, evaluate[int64](b, `document.documentElement.scrollHeight`))))
	}
	picture := enginetest.Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot()))(b.t)
	if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644); err != nil {
		b.t.Fatal(err)
	}
}
