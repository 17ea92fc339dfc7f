package viewer

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/abigail/abigail/internal/testenv"
)

// patience is how long a test waits for a browser that has stopped answering.
const patience = 3 * time.Minute

// browser is one tab of a headless Chromium.
type browser struct {
	ctx   context.Context
	mutex sync.Mutex
	// complaints has all that reached the console, and requests every address that was fetched.
	complaints, requests []string
}

func startBrowser(t testing.TB) *browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium refuses to start as root without it
	}
	ctx, stopWaiting := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopWaiting() })
	b := &browser{ctx: ctx}
	if err := chromedp.Listen(ctx, b.hear); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *browser) hear(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, e.Request.URL)
	case *runtime.EventExceptionThrown:
		b.complaints = append(b.complaints, fmt.Sprint(e.ExceptionDetails.Text, " ", e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		b.complaints = append(b.complaints, fmt.Sprint("console.", e.Type))
	case *log.EventEntryAdded:
		b.complaints = append(b.complaints, e.Entry.Text)
	}
}

// tab is the browser in the hands of one test.
type tab struct {
	testing.TB
	*browser
}

// open loads a file in a window of some width. When the test ends, the console must be empty and only pages may have been fetched.
func (b *browser) open(t testing.TB, path string, width int64) tab {
	t.Helper()
	page, address := tab{t, b}, url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	t.Cleanup(func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if len(b.complaints) > 0 || len(b.requests) == 0 {
			t.Errorf("after %d requests, the console says %q", len(b.requests), b.complaints)
		}
		for _, request := range b.requests {
			if isPage := strings.HasPrefix(request, "file:") && strings.HasSuffix(request, ".html"); !isPage && !strings.HasPrefix(request, "data:") {
				t.Errorf("the page asked for %s", request)
			}
		}
		b.complaints, b.requests = nil, nil
	})
	page.do(chromedp.EmulateViewport(width, 900), chromedp.Navigate(address.String()))
	return page
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

// eval returns the value of an expression as text. In it, $ and $$ find elements.
func (p tab) eval(expression string) string {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](`(async () => {
		const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
		return String(await (`+expression+`));
	})()`, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (p tab) expect(expression, want string) {
	p.Helper()
	if got := p.eval(expression); got != want {
		p.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// until waits for a condition to hold in the page.
func (p tab) until(condition string) {
	p.Helper()
	p.eval(`new Promise((done) => { const look = () => (` + condition + `) ? done() : setTimeout(look, 5); look(); })`)
}

// ready waits for the player to start.
func (p tab) ready() tab {
	p.Helper()
	p.until(`$(".ready") || !$("#failure").hidden`)
	if failure := p.eval(`$("#failure").textContent`); failure != "" {
		p.Fatal(failure)
	}
	return p
}

// clickAt clicks with the mouse, a share of the way along an element.
func (p tab) clickAt(selector string, share float64) {
	p.Helper()
	var x, y float64
	place := p.eval(fmt.Sprintf(`((e) => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect();
		return (r.left + %g * r.width) + " " + (r.top + r.height / 2); })($(%q))`, share, selector))
	if _, err := fmt.Sscan(place, &x, &y); err != nil {
		p.Fatal(err)
	}
	p.do(chromedp.MouseClickXY(x, y))
}
