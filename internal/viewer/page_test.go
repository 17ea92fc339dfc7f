package viewer

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/internal/viewer/browsertest"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const markup = `</script><img src=x>`

// paper returns the movie of Siskind's paper with its labels, which name its ball in markup and its table in Hangul.
func paper(t testing.TB) (*movie.Movie, *timeline.Labels) {
	t.Helper()
	m, _, err := movie.ReadFile(testenv.Path("corpus", "data", "cartoon", "paper.json.gz"), movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(testenv.Path("corpus", "data", "cartoon", "paper.labels.json"))
	if err != nil {
		t.Fatal(err)
	}
	renamed := strings.NewReplacer(`"ball"`, `"`+markup+`"`, `"table"`, `"탁자"`).Replace(string(data))
	labels, err := timeline.ParseLabels("labels", []byte(renamed))
	if err != nil {
		t.Fatal(err)
	}
	m.Name = "</title>" + markup
	return m, labels
}

func perceive(t testing.TB, m *movie.Movie, labels *timeline.Labels) Clip {
	t.Helper()
	clip, err := Perceive(t.Context(), m, pipeline.Options{}, labels)
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

func writePage(t testing.TB, clip Clip) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "page.html")
	if err := atomicfile.Write(path, func(w io.Writer) error { return Write(t.Context(), w, clip) }); err != nil {
		t.Fatal(err)
	}
	return path
}

func keyOf(t testing.TB, clip Clip, verb string) string {
	t.Helper()
	for _, event := range clip.Analysis.Events {
		if event.Verb == verb {
			return strconv.Itoa(event.Key)
		}
	}
	t.Fatalf("no %s was found", verb)
	return ""
}

func TestPageIsRepeatableAndHoldsNoMarkupOfTheMovie(t *testing.T) {
	var pages [2]bytes.Buffer
	for i := range pages {
		m, labels := paper(t)
		if err := Write(t.Context(), &pages[i], perceive(t, m, labels)); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(pages[0].Bytes(), pages[1].Bytes()) {
		t.Error("one movie gave two different pages")
	}
	for _, unwanted := range []string{"<img", "http:", "https:", "innerHTML"} {
		if strings.Contains(pages[0].String(), unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
}

const shownFrame = `$("#frame").value`

func TestInChromium(t *testing.T) {
	b := browsertest.Start(t)
	m, labels := paper(t)
	labels.Events[4].Verb = "hit" // in truth a catch
	clip := perceive(t, m, labels)
	path := writePage(t, clip)

	t.Run("names are text", func(t *testing.T) {
		p := b.Open(t, path, 1200).Ready()
		p.Expect(`$$("#stage text").map((e) => e.textContent).sort()`, markup+",john,탁자")
		p.Expect(`$$(".name").some((e) => e.textContent === "john supports `+markup+`")`, "true")
		p.Expect(`$("h1").textContent`, m.Name)
		p.Expect(`document.images.length`, "0")
	})
	t.Run("source", func(t *testing.T) { testSource(t, b) })
	t.Run("is drawn when it has loaded", func(t *testing.T) {
		noted := filepath.Join(t.TempDir(), "noted.html")
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		// The page's policy would forbid the added script.
		page = bytes.Replace(page, []byte("Content-Security-Policy"), nil, 1)
		page = append(page, `<script>onload = () => (window.linesOnLoad = document.querySelectorAll("#stage .lines[d]").length)</script>`...)
		if err := os.WriteFile(noted, page, 0o666); err != nil {
			t.Fatal(err)
		}
		b.Open(t, noted, 1200).Ready().Expect(`window.linesOnLoad`, "3")
	})
	t.Run("scrubs and plays", func(t *testing.T) { testTransport(b.Open(t, path, 1200).Ready()) })
	t.Run("explains", func(t *testing.T) {
		p := b.Open(t, path, 1200).Ready()
		p.ClickAt(`.bar.event[title^="throw"]`, 0.2)
		p.Expect(shownFrame, keyOf(t, clip, "throw"))
		p.Expect(`$("#explanation h2").textContent`, "throw(john, "+markup+")")
		p.Expect(`$$("#explanation li").length > 1 && $$("#explanation li.now").length > 0`, "true")
		p.ClickAt(`.bar.unsupported`, 0.5)
		p.Expect(`$("#explanation").textContent.includes("would start to sink")`, "true")
		p.Expect(`document.images.length`, "0")
	})
	t.Run("marks disagreements", func(t *testing.T) {
		p := b.Open(t, path, 1200).Ready()
		p.Expect(`$$("#faults b").map((e) => e.textContent).sort()`, "false,missed")
		p.Expect(`[$$(".bar.fault").length, $$(".bar.labelled").length]`, "2,6")
		p.ClickAt(`.bar.fault[title^="missed hit"]`, 0.5)
		p.Expect(shownFrame, "20")
		p.Expect(`$$("#explanation .condition").length`, "1")
	})
	t.Run("switches", func(t *testing.T) { testSwitches(b.Open(t, path, 1200).Ready()) })
	t.Run("fits a narrow window", func(t *testing.T) {
		p := b.Open(t, path, 360).Ready()
		p.Expect(`document.documentElement.scrollWidth <= 360`, "true")
		p.Expect(`Array.from({length: 33}, (_, frame) => {
			`+scrubTo+`(frame);
			const boxes = $$("#stage text").filter((e) => !e.style.visibility).map((e) => e.getBoundingClientRect());
			return boxes.some((a, i) => boxes.slice(i + 1).some((b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom));
		}).includes(true)`, "false")
	})
	t.Run("shortcuts", func(t *testing.T) { testShortcutsOutliveClicks(b.Open(t, path, 1200).Ready()) })
	t.Run("drags and pans", func(t *testing.T) { testDraggingAndPanning(b.Open(t, path, 1200).Ready()) })
	t.Run("reloads", func(t *testing.T) { testReloadKeepsTheExplanation(b.Open(t, path, 1200).Ready()) })
	t.Run("explains in a narrow window", func(t *testing.T) { testExplanationIsInView(b.Open(t, path, 360).Ready()) })
	t.Run("forces", func(t *testing.T) { testForces(b.Open(t, path, 1200).Ready()) })
	t.Run("long names", func(t *testing.T) { testLongNames(t, b) })
	t.Run("long movie", func(t *testing.T) { testLong(t, b) })
	t.Run("scores", func(t *testing.T) { testReport(t, b, clip) })
}

// scrubTo is a function that moves the slider.
const scrubTo = `;((frame) => { $("#scrub").value = frame; $("#scrub").dispatchEvent(new Event("input")); })`

func testTransport(p browsertest.Tab) {
	const picture = `$(".agent .lines").getAttribute("d")`
	first := p.Eval(picture)
	p.ClickAt("#scrub", 0.5)
	p.Expect(shownFrame, "16")
	if p.Eval(picture) == first {
		p.Error("scrubbing did not change the picture")
	}
	p.ClickAt("#ruler", 8.5/33)
	p.Expect(shownFrame, "8")
	for _, press := range []struct{ keys, frame string }{
		{kb.ArrowRight + kb.ArrowRight + kb.ArrowLeft, "9"}, {kb.End + kb.ArrowRight, "32"}, {kb.Home + kb.ArrowLeft, "0"},
	} {
		p.Do(chromedp.KeyEvent(press.keys))
		p.Expect(shownFrame, press.frame)
	}
	p.Expect(picture, first)
	p.Do(chromedp.KeyEvent(" "))
	p.Until(shownFrame + ` > 1`)
	p.Do(chromedp.KeyEvent(kb.Home + "n"))
	p.Expect(`[$("#play").getAttribute("aria-pressed"), $("#explanation h2").textContent.split("(")[0]]`, "false,lift")
}

func testSwitches(p browsertest.Tab) {
	for _, overlay := range []struct {
		key, marks string
		frame      int
	}{{"l", ".layer", 0}, {"f", ".forces", 0}, {"j", ".solid.joints", 10}, {"m", ".ghost", 14}} {
		drawn := fmt.Sprintf(`$$("#stage %s").some((e) => e.getAttribute("d"))`, overlay.marks)
		p.Eval(fmt.Sprintf(`(() => { %s(%d); })()`, scrubTo, overlay.frame))
		p.Expect(drawn, "false")
		p.Do(chromedp.KeyEvent(overlay.key))
		p.Expect(drawn, "true")
	}
	p.Expect(`$("#verdict").textContent.split(":")[0]`, "unstable")
}

// testLong has a stick that is 1 to 7 high by the frame's number, and now and then not seen, beside one that stays 8 high.
func testLong(t *testing.T, b *browsertest.Browser) {
	const frames = 100_000
	m := &movie.Movie{Name: "long", FPS: 30, Frames: []movie.Frame{{{B: movie.Point{Y: 8}}, {A: movie.Point{X: 4}, B: movie.Point{X: 4, Y: 1}}}}}
	m.Frames = append(m.Frames, m.Frames[0])
	clip := perceive(t, m, nil)
	analysis, scene := *clip.Analysis, stillScene(m)
	m.Frames, analysis.Frames, analysis.Relations = nil, frames, nil
	for frame := range frames {
		stick := movie.Segment{A: movie.Point{X: 4}, B: movie.Point{X: 4, Y: float64(1 + frame%7)}}
		if frame%1000 == 500 {
			stick = movie.Missing()
		}
		m.Frames = append(m.Frames, movie.Frame{{B: movie.Point{Y: 8}}, stick})
		if frame%10 == 0 {
			analysis.Relations = append(analysis.Relations, timeline.Relation{
				Relation: timeline.Supported, Args: []string{analysis.Objects[0].Name}, Span: timeline.Span{Start: frame, End: frame + 4},
			})
		}
	}
	clip.Analysis, clip.Drawing = &analysis, depict.New(m, &analysis, func(int) *ontology.Scene { return scene })
	path := writePage(t, clip)
	if info, err := os.Stat(path); err != nil || info.Size() > 400<<10 {
		t.Errorf("the page is too large: %v, %v", info.Size(), err)
	}
	p := b.Open(t, path, 1200).Ready()
	for frame, want := range map[int]string{0: "1", 127: "2", 128: "3", 54_321: "2", 77_500: "0", frames - 1: "5"} {
		p.Expect(fmt.Sprintf(`(() => { %s(%d);
			const [short, tall] = $$("#stage .lines").map((e) => e.getBBox().height).sort((a, b) => a - b);
			return Math.round(8 * short / tall); })()`, scrubTo, frame), want)
	}
	p.Do(chromedp.KeyEvent("----------"))
	p.Expect(`[$("#zoom-out").disabled, $$(".bar").length < 1000]`, "true,true")
}

func stillScene(m *movie.Movie) *ontology.Scene {
	return &ontology.Scene{Segments: m.Frames[0], Tolerance: 0.01, Model: movie.Model{Grounded: []int{0, 1}}}
}

// BenchmarkLongMovie loops the paper's movie to 100,000 frames, and jumps about in it with every overlay on.
// An operation is a jump and the layout that follows.
func BenchmarkLongMovie(b *testing.B) {
	m, _ := paper(b)
	for once := len(m.Frames); len(m.Frames) < 100_000; {
		turn := len(m.Frames) % (2 * once)
		m.Frames = append(m.Frames, m.Frames[min(turn, 2*once-1-turn)])
	}
	path := writePage(b, perceive(b, m, nil))
	browser := browsertest.Start(b)
	if _, err := chromedp.Call(browser.Ctx, performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks}); err != nil {
		b.Fatal(err)
	}
	p := browser.Open(b, path, 1400).Ready()
	opening := cpu(p, "ProcessTime")
	p.Do(chromedp.KeyEvent("ljfm"))
	frame, before := 0, cpu(p, "TaskDuration")
	for b.Loop() {
		frame = (frame + 38_197) % len(m.Frames)
		p.Eval(fmt.Sprintf(`(() => { %s(%d); return document.body.offsetHeight; })()`, scrubTo, frame))
	}
	if info, err := os.Stat(path); err == nil {
		b.ReportMetric(float64(info.Size())/1e6, "MB")
	}
	b.ReportMetric(opening, "cpu-ms-to-open")
	b.ReportMetric((cpu(p, "TaskDuration")-before)/float64(b.N), "cpu-ms/op")
}

// cpu returns one of the page's clocks of processor time, in milliseconds.
func cpu(p browsertest.Tab, clock string) float64 {
	result, err := chromedp.Call(p.Ctx, performance.GetMetrics, cdp.Empty{})
	if err != nil {
		p.Fatal(err)
	}
	i := slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == clock })
	return 1000 * result.Metrics[i].Value
}
