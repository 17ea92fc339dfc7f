// Package browsertest drives pages in a headless Chromium, for tests. It waits on conditions, and never for a set time.
package browsertest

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

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/abigail/abigail/internal/testenv"
)

const (
	// patience is how long a test waits for a browser that has stopped answering.
	patience = 8 * time.Minute
	// longestWait is how long it waits for one condition, which on a loaded machine may be slow to come.
	longestWait = 120 * time.Second
)

// Browser is one tab of a headless Chromium.
type Browser struct {
	Ctx   context.Context
	mutex sync.Mutex
	// complaints has all that reached the console, and requests every address that was fetched.
	complaints, requests []string
}

// Start starts a browser, which ends with the test. Without Chromium, the test is skipped.
func Start(t testing.TB) *Browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium refuses to start as root without it
	}
	ctx, stopWaiting := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(func() { stopBrowser(); stopWaiting() })
	return (&Browser{Ctx: ctx}).Another(t)
}

// Another opens a further tab, which is closed when the test ends.
func (b *Browser) Another(t testing.TB) *Browser {
	ctx, closeTab := chromedp.NewContext(b.Ctx)
	t.Cleanup(closeTab)
	other := &Browser{Ctx: ctx}
	if err := chromedp.Listen(ctx, other.hear); err != nil {
		t.Fatal(err)
	}
	return other
}

func (b *Browser) hear(event any) {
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
		// A server's refusal, or its end, is for the page to show.
		if e.Entry.Source != "network" || !strings.HasPrefix(e.Entry.URL, served) {
			b.complaints = append(b.complaints, e.Entry.Text)
		}
	}
}

// served begins the address of a page that a test serves.
const served = "http://127.0.0.1:"

// Tab is the browser in the hands of one test.
type Tab struct {
	testing.TB
	*Browser
}

// Open loads a file in a window of some width. When the test ends, the console must be empty and only pages may have been fetched.
func (b *Browser) Open(t testing.TB, path string, width int64) Tab {
	t.Helper()
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	return b.load(t, address.String(), width, func(request string) bool {
		return strings.HasPrefix(request, "file:") && strings.HasSuffix(request, ".html")
	})
}

// Visit is [Browser.Open] for a page that is served on this machine, and may fetch from nowhere else.
func (b *Browser) Visit(t testing.TB, address string, width int64) Tab {
	t.Helper()
	return b.load(t, address, width, func(request string) bool { return strings.HasPrefix(strings.TrimPrefix(request, "blob:"), served) })
}

func (b *Browser) load(t testing.TB, address string, width int64, allowed func(request string) bool) Tab {
	t.Helper()
	tab := Tab{t, b}
	tab.Do(chromedp.Navigate("about:blank")) // or an address that differs only after its # would load nothing
	tab.Raise()
	t.Cleanup(func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if len(b.complaints) > 0 {
			t.Errorf("the console says %q", b.complaints)
		}
		for _, request := range b.requests {
			if !allowed(request) && !strings.HasPrefix(request, "data:") {
				t.Errorf("the page asked for %s", request)
			}
		}
		b.complaints, b.requests = nil, nil
	})
	tab.Do(chromedp.EmulateViewport(width, 900), chromedp.Navigate(address))
	return tab
}

// Do takes some steps.
func (p Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.check(chromedp.Do(p.Ctx, steps...))
}

func (p Tab) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// Eval returns the value of an expression as text. In it, $ and $$ find elements.
func (p Tab) Eval(expression string) string {
	p.Helper()
	value, err := chromedp.Run(p.Ctx, chromedp.Evaluate[string](`(async () => {
		const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
		return String(await (`+expression+`));
	})()`, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Expect demands that an expression has a value now.
func (p Tab) Expect(expression, want string) {
	p.Helper()
	if got := p.Eval(expression); got != want {
		p.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// Await waits for an expression to have a value. Until then it may also throw.
func (p Tab) Await(expression, want string) {
	p.Helper()
	got := p.Eval(fmt.Sprintf(`new Promise((done) => {
		const last = performance.now() + %d;
		const look = () => {
			let value;
			try { value = String(%s); } catch (error) { value = String(error); }
			if (value === %q || performance.now() > last) done(value); else setTimeout(look, 10);
		};
		look();
	})`, longestWait.Milliseconds(), expression, want))
	if got != want {
		p.Fatalf("%s stays %q, want %q; the alerts say %q", expression, got, want, p.Eval(`$$("[role=alert]:not([hidden])").map((e) => e.textContent)`))
	}
}

// Until waits for a condition to hold in the page.
func (p Tab) Until(condition string) {
	p.Helper()
	p.Await("Boolean("+condition+")", "true")
}

// Ready waits for the page to start.
func (p Tab) Ready() Tab {
	p.Helper()
	p.Until(`$(".ready") || !$("#failure").hidden`)
	if failure := p.Eval(`$("#failure").textContent`); failure != "" {
		p.Fatal(failure)
	}
	return p
}

// Place waits for an element, brings it into view, and returns the point that lies a share of the way along it.
func (p Tab) Place(selector string, share float64) (x, y float64) {
	p.Helper()
	p.Until(fmt.Sprintf(`$(%q)?.getClientRects().length && !$(%[1]q).matches(":disabled")`, selector))
	place := p.Eval(fmt.Sprintf(`((e) => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect();
		return (r.left + %g * r.width) + " " + (r.top + r.height / 2); })($(%q))`, share, selector))
	_, err := fmt.Sscan(place, &x, &y)
	p.check(err)
	return x, y
}

// ClickAt clicks with the mouse, a share of the way along an element.
func (p Tab) ClickAt(selector string, share float64) {
	p.Helper()
	p.Do(chromedp.MouseClickXY(p.Place(selector, share)))
}

// Click clicks the middle of an element.
func (p Tab) Click(selector string) {
	p.Helper()
	p.ClickAt(selector, 0.5)
}

// Raise brings the tab to the front, where its timers run at full speed.
func (p Tab) Raise() {
	p.Helper()
	_, err := chromedp.Call(p.Ctx, page.BringToFront, cdp.Empty{})
	p.check(err)
}

// Drag presses the mouse at one point, moves it to another, and lets go.
func (p Tab) Drag(x, y, toX, toY float64) {
	p.Helper()
	for _, step := range []input.DispatchMouseEventParams{
		{Type: "mousePressed", X: x, Y: y, Buttons: 1, ClickCount: 1}, {Type: "mouseMoved", X: (x + toX) / 2, Y: y, Buttons: 1},
		{Type: "mouseMoved", X: toX, Y: toY, Buttons: 1}, {Type: "mouseReleased", X: toX, Y: toY, ClickCount: 1},
	} {
		step.Button = "left"
		_, err := chromedp.Call(p.Ctx, input.DispatchMouseEvent, step)
		p.check(err)
	}
}

// Prefer sets the colour scheme, which is light or dark.
func (p Tab) Prefer(scheme string) {
	p.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(p.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	p.check(err)
}
