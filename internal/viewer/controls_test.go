package viewer

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/abigail/abigail/internal/viewer/browsertest"
	"github.com/abigail/abigail/timeline"
)

func testShortcutsOutliveClicks(p browsertest.Tab) {
	for _, control := range []string{"#forces", "#frame", "#speed", "#scrub", "#zoom-in", "#pan", ".bar.event", "summary"} {
		if p.Click(control); control == "#speed" {
			p.Do(chromedp.KeyEvent(kb.Escape)) // closes its list
			p.Until(`!$("#speed").matches(":open")`)
		}
		p.Do(chromedp.KeyEvent(kb.Home + kb.ArrowRight))
		p.Expect(shownFrame, "1")
		p.Eval(fmt.Sprintf(`$(%q).focus()`, control))
		p.Do(chromedp.KeyEvent(" "))
		p.Until(shownFrame + ` > 1`)
		p.Do(chromedp.KeyEvent(kb.Home))
		p.Expect(`$("#forces").checked`, "true")
	}
	// A control that was reached by the keyboard keeps its own keys.
	p.Eval(`$("#joints").focus()`)
	p.Do(chromedp.KeyEvent("\t "))
	p.Expect(`$("#forces").checked`, "false")
}

func testDraggingAndPanning(p browsertest.Tab) {
	to, _ := p.Place("#ruler", 30.5/33)
	x, y := p.Place(`.bar.event[title^="lift"]`, 0.1)
	p.Drag(x, y, to, y)
	p.Expect(`[`+shownFrame+`, $("#explanation h2").textContent]`, "30,Explanation")

	const firstTick = `$("#ruler span").textContent`
	p.Expect(`$("#pan").hidden`, "true")
	p.Do(chromedp.KeyEvent(kb.Home + "++"))
	p.ClickAt("#pan", 0.99)
	p.Expect(`[`+firstTick+`, `+shownFrame+`, $("#playhead").hidden]`, "23,0,true")
	x, y = p.Place("#ruler", 0.5)
	if _, err := chromedp.Call(p.Ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseWheel", X: x, Y: y, DeltaX: -5000, DeltaY: 1}); err != nil {
		p.Fatal(err)
	}
	p.Await(firstTick, "0")
	p.Do(chromedp.KeyEvent("."))
	p.Expect(firstTick, "3")
}

func testReloadKeepsTheExplanation(p browsertest.Tab) {
	for _, bar := range []string{`.bar.fault[title^="missed"]`, `.bar.event[title^="throw"]`} {
		p.ClickAt(bar, 0.2)
		p.Do(chromedp.KeyEvent(kb.End))
		title := p.Eval(`$("#explanation h2").textContent`)
		p.Until(`location.hash.includes("frame=32&") && location.hash.includes("disagreement") === ` + fmt.Sprint(title[0] == 'm'))
		p.Do(chromedp.Reload())
		p.Ready().Expect(`[`+shownFrame+`, $("#explanation h2").textContent]`, "32,"+title)
	}
}

func testExplanationIsInView(p browsertest.Tab) {
	p.ClickAt(`.bar.event[title^="throw"]`, 0.2)
	p.Expect(`$("#explanation li").getBoundingClientRect().bottom < innerHeight`, "true")
	p.Click("#explanation .close")
	p.Expect(`getComputedStyle($("#explanation")).position === "fixed"`, "false")
}

// testForces looks at frame 14, in which the ball flies while the table stands.
func testForces(p browsertest.Tab) {
	p.Eval(`(() => { ` + scrubTo + `(14); })()`)
	p.Do(chromedp.KeyEvent("lf"))
	p.Expect(`$("#verdict").textContent`, "unstable: "+markup+" would fall, so these are the forces among the rest")
	p.Expect(`$(".forces").getAttribute("d").length > 0`, "true")
	for _, scheme := range []string{"dark", "light"} {
		p.Prefer(scheme)
		// The contrast of the arrows with each layer, as the guidelines for accessible pages reckon it. They ask 3 of a drawing.
		p.Expect(`(() => {
			const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
			const light = (e) => {
				pen.fillStyle = getComputedStyle(e).stroke;
				pen.fillRect(0, 0, 1, 1);
				const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((v) => (v / 255) ** 2.2);
				return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
			};
			return Math.min(...$$(".layer").map((e) => Math.exp(Math.abs(Math.log(light(e) / light($(".forces"))))))) > 3;
		})()`, "true")
	}
}

func testLongNames(t *testing.T, b *browsertest.Browser) {
	clip := dropClip(t, func(_ *timeline.LabelledEvent, labels *timeline.Labels) {
		labels.Events, labels.Relations = []timeline.LabelledEvent{}, nil
		for i := range labels.Objects {
			labels.Objects[i].Name = fmt.Sprintf("the cardboard thing with the number %d on its left side", i)
		}
	})
	p := b.Open(t, writePage(t, clip), 360).Ready()
	p.Do(chromedp.KeyEvent("a"))
	for _, texts := range []string{`$$("#rows .name")`, `$$("#stage text")`} {
		p.Expect(`new Set(`+texts+`.map((e) => e.textContent)).size === `+texts+`.length`, "true")
	}
	p.Expect(`$$("#rows .name").some((e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 1)`, "false")
}
