package importer

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/movie"
)

func svgFrames(bodies ...string) files {
	contents := files{}
	for i, body := range bodies {
		contents[fmt.Sprintf("s/f%d.svg", i)] = `<svg width="100" height="100">` + body + `</svg>`
	}
	return contents
}

// svgShapes has, for each drawing, one of its segments and where it must be.
var svgShapes = []struct {
	body, id string
	want     []float64
}{
	{`<g transform="translate(10) scale(2,3)"><line id="a" x2="1" transform="rotate(90 1 0)"/></g>`, "a", []float64{12, -3, 12, 0}},
	{`<line id="a" y2="2" transform="matrix(1 0 0 1 5 6),skewX(45)"/>`, "a", []float64{5, 6, 7, 8}},
	{`<line id="a" x2="2" style="transform: skewY(45deg)"/>`, "a", []float64{0, 0, 2, 2}},
	{`<line id="a" x1="1in" y1="25.4mm" x2="72pt" y2="50%"/>`, "a", []float64{96, 96, 96, 50}},
	{`<svg x="10" width="40" height="20" viewBox="5 5 10 10"><line id="a" x1="5" y1="5" x2="15" y2="15"/></svg>`, "a", []float64{20, 0, 40, 20}},
	{`<svg width="40" height="20" viewBox="0 0 10 10" preserveAspectRatio="none"><line id="a" x2="10" y2="10"/></svg>`, "a", []float64{0, 0, 40, 20}},
	{`<circle id="a" r="2" transform="scale(1 3)"/>`, "a.4", []float64{0, 6}},
	{`<path id="a" d="m1 1 2 0 0 2z m5 0h1"/>`, "a.3", []float64{6, 1, 7, 1}},
	{`<path id="a" d="M1.5.5L10-5e-1V2"/>`, "a.0", []float64{1.5, 0.5, 10, -0.5}},
	{`<path id="a" d="M0 0C0 4 4 4 4 0s4-4 4 0"/>`, "a.6", []float64{6, -3}},
	{`<path id="a" d="M0 0Q2 4 4 0T8 0"/>`, "a.6", []float64{6, -2}},
	{`<path id="a" d="M0 0a1 1 0 014 0"/>`, "a.4", []float64{2, -2}},
	{`<path id="a" d="M2 0A2 2 0 0 1 0 2"/>`, "a.4", []float64{1.414, 1.414}},
	{`<path id="a" d="M2 0A2 2 0 1 0 0 2"/>`, "a.4", []float64{-1.414, -1.414}},
	{`<path id="a" d="M0 0A4 1 90 0 0 0 8"/>`, "a.4", []float64{-1, 4}},
	{`<defs><polygon id="p" points="0,0 1,0 0,1"/></defs><use id="a" href="#p" x="5" transform="scale(2)"/>`, "a.2", []float64{10, 2, 10, 0}},
	{`<symbol id="p" viewBox="0 0 1 1"><line x2="1"/></symbol><use id="a" xlink:href="#p" width="7" height="7"/>`, "a", []float64{0, 0, 7, 0}},
	{`<rect id="rect12" inkscape:label="my box" x="1" width="2" height="3"/>`, "my box.1", []float64{3, 0, 3, 3}},
	{`<line id="_x31_st_2_" x2="1"/>`, "1st", []float64{0, 0, 1, 0}},
	{`<line id="a" x1="10" y1="10" x2="14" y2="10" transform="rotate(90)" transform-origin="10 10"/>`, "a", []float64{10, 10, 10, 14}},
	{`<line id="a" x2="4" style="transform: rotate(.5turn); transform-origin: center"/>`, "a", []float64{100, 100, 96, 100}},
	{`<line id="a" x2="4" style="transform: scaleY(-1); transform-origin: bottom"/>`, "a", []float64{0, 200, 4, 200}},
	{`<line id="a" x1="2" x2="4" style="transform: scale(2); transform-box: fill-box"/>`, "a", []float64{2, 0, 6, 0}},
	{`<g style="rotate: 1.5708rad; transform-box: fill-box; transform-origin: top right"><line id="a" x2="4" transform="translate(1 1)"/></g>`, "a", []float64{5, -3, 5, 1}},
	{`<line id="a" x2="4" transform="scale(9)" style="transform: translate(1in, 10%); scale: 50%"/>`, "a", []float64{48, 5, 50, 5}},
	{`<style>circle {r: 3px; cx: 5px}</style><circle id="a" r="1"/>`, "a.0", []float64{8, 0}},
	{`<path id="a" d="M0 0h1" style='d: path("M1 1H7")'/>`, "a", []float64{1, 1, 7, 1}},
}

func TestSVGShapes(t *testing.T) {
	for _, c := range svgShapes {
		t.Run(c.body, func(t *testing.T) { imported(t, one("s", ""), svgFrames(c.body)).expect(t, 0, c.id, c.want...) })
	}
}

func TestSVGFromIllustrator(t *testing.T) {
	o := imported(t, one("s", ""), files{"s/10.svg": `<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE svg [<!ENTITY ns_ai "urn:example">]>
<svg xmlns:i="&ns_ai;" width="2in" viewBox="10 0 96 96"><g id="Layer_1"><line id="caf` + "\xe9" + `" x1="10" x2="58"/></g></svg>`})
	o.expect(t, 10, "café", 0, 0, 96, 0)
}

func TestSVGDrawsOnlyWhatShows(t *testing.T) {
	o := imported(t, one("s", `"exclude": ["grid*"]`), svgFrames(`<style>/* { */ .off, #x {display: none}</style><rect width="100" height="100"/>
		<clipPath><line x2="1"/></clipPath><line class="a off" x2="1"/><line id="x" x2="1"/><g opacity="0"><line x2="1"/></g><line id="grid-1" x2="1"/>
		<g style="visibility:hidden"><line x2="1"/><line id="shown" visibility="visible" x2="1"/></g><text id="title">Hi</text>`))
	if len(o.SegmentIDs) != 1 || o.SegmentIDs[0] != "shown" {
		t.Errorf("drew %q", o.SegmentIDs)
	}
	o.expectNotes(t, "<text title>", "the background")
}

func TestSVGCascade(t *testing.T) {
	const body = `<g class="outer"><g><rect id="a" class="p q" data-kind="k" width="1" height="1" display="none" style="fill: red"/></g></g><circle id="b" r="1"/>`
	for sheet, shows := range map[string]bool{
		``:                    false,
		`* {display: inline}`: true,
		`.q {display: none} .p {display: inline}`:                             true,
		`#a {display: inline} .p.q {display: none}`:                           true,
		`#a {display: none} rect {display: inline ! IMPORTANT}`:               true,
		`rect {display: inline; fill: none}`:                                  true,
		`rect {display: inline; fill: none !important}`:                       false,
		`.outer rect {display: inline}`:                                       true,
		`.outer > rect {display: inline}`:                                     false,
		`circle, :not(.x, .y) > [data-kind="k"] {display: inline}`:            true,
		`rect:hover {display: inline}`:                                        false,
		`@media print {.x {fill: red} .p {display: inline}}`:                  false,
		`@media screen {.p {display: inline}}`:                                true,
		`@font-face {src: url(a;b)} .p {content: "}"; oops; display: inline}`: true,
	} {
		if got := slices.Contains(imported(t, one("s", ""), svgFrames(`<style>`+sheet+`</style>`+body)).SegmentIDs, "a.0"); got != shows {
			t.Errorf("with %s, the rectangle shows: %v", sheet, got)
		}
	}
}

func TestSVGPaint(t *testing.T) {
	const box = `<rect id="a" width="1" height="1" `
	for body, shows := range map[string]bool{
		box + `fill="none"/>`:                                         false,
		box + `fill="none" stroke="red"/>`:                            true,
		box + `fill="none" stroke="red" stroke-width="0px"/>`:         false,
		box + `fill="transparent" stroke="red" stroke-opacity="0%"/>`: false,
		box + `fill="rgba(1, 2, 3, 0.0)" stroke="#1230"/>`:            false,
		box + `fill="rgb(1 2 3 / 0)" stroke="#11223300"/>`:            false,
		box + `fill="rgb(1, 2, 0)"/>`:                                 true,
		box + `fill="#112200"/>`:                                      true,
		box + `fill="currentColor" color="transparent"/>`:             false,
		`<g fill-opacity="0">` + box + `/></g>`:                       false,
		`<g fill="none">` + box + `fill="initial"/></g>`:              true,
		`<path id="a" d="M0 0h1h1"/>`:                                 false,
	} {
		o := imported(t, one("s", ""), svgFrames(body+`<line id="b" x2="1" stroke="red"/>`))
		if got := slices.Contains(o.SegmentIDs, "a.0"); got != shows || !shows && !strings.Contains(o.notes, " a> (no ") {
			t.Errorf("%s shows: %v\n%s", body, got, o.notes)
		}
	}
}

func TestSVGReportsWhatIsLeftOut(t *testing.T) {
	o := imported(t, one("s", ""), svgFrames(`<style>@import "more.css"; @keyframes k {to {opacity: 0}} #b {animation: k 1s} @media (min-width: 9px) {#b {fill: none}}</style>
		<circle id="a" r="1"><animateTransform/></circle><circle id="b" r="1" clip-path="url(#c)"/><set href="#c"/><script/>
		<path id="c" d="M0 0h1" stroke="red" marker-end="url(#m)"/><g id="sketch" display="none"><circle r="1"/></g>`))
	o.expectNotes(t, `before it starts: "#c", "<circle a>", "<circle b>", "<script>"`, "more.css", "min-width", `drawn whole: "<circle b>"`, "<path c> (its markers", "<g sketch> (hidden)")
}

func TestSVGFromFigma(t *testing.T) {
	scene := func(name string, y int) string {
		return fmt.Sprintf(`<g id=%q><rect width="100" height="100"/><g id="table"><line x2="9"/><line y2="9"/></g><circle id="ball" cx="50" cy="%d" r="2"/><line x1="70" x2="80"/></g>`, name, y)
	}
	for _, names := range [][2]string{{"Frame 1", "Frame 2"}, {"start", "end"}} {
		o := imported(t, one("s", ""), svgFrames(scene(names[0], 0), scene(names[1], 5)))
		o.expectObjects(t, "table", "ball")
		o.expect(t, 1, "shape-1", 70, 0, 80, 0)
	}
	o := imported(t, one("s", ""), svgFrames(`<g id="ball"><circle r="1"/></g>`, `<g id="cup"><circle r="1"/></g>`))
	o.expect(t, 1, "ball.0")
}

func TestSVGFlipBook(t *testing.T) {
	layer := func(name, display, body string) string {
		return fmt.Sprintf(`<g inkscape:groupmode="layer" inkscape:label=%q style="display:%s">%s</g>`, name, display, body)
	}
	rod := func(id string, y int) string { return fmt.Sprintf(`<line id=%q y1="%d" x2="5" y2="%[2]d"/>`, id, y) }
	book := layer("set", "inline", rod("shelf", 50)) + layer("pose 10", "none", rod("rod-3-7", 30)) + layer("pose 2", "inline", rod("rod-3", 20)) + layer("pose 1", "none", rod("rod", 10))
	o := imported(t, one("s", ""), svgFrames(book))
	for frame, y := range []float64{10, 20, 30} {
		o.expect(t, frame, "rod", 0, y, 5, y)
		o.expect(t, frame, "shelf", 0, 50, 5, 50)
	}
	o.expectNotes(t, "flip book")

	for name, c := range map[string]struct {
		body, fields string
		frames       int
	}{
		"one layer chosen": {book, `"include": ["pose 2"]`, 1},
		"frames all shown": {layer("Frame 1", "inline", rod("path1", 1)) + layer("Frame 2", "inline", rod("path2", 2)), "", 2},
		"a spare arm":      {layer("arm 1", "inline", rod("a", 1)) + layer("arm 2", "none", rod("b", 2)), "", 1},
		"three legs":       {layer("leg 1", "inline", rod("a", 1)) + layer("leg 2", "inline", rod("b", 2)) + layer("leg 3", "inline", rod("c", 2)), "", 1},
		"hidden sketches":  {layer("Layer 1", "inline", rod("a", 1)) + layer("Layer 2", "none", `<circle id="b" r="1"/>`) + layer("Layer 3", "none", rod("c", 2)), "", 1},
		"shapes unmatched": {layer("frame 1", "inline", `<line x2="1"/>`) + layer("frame 2", "none", `<circle r="1"/>`), "", 1},
	} {
		if o := imported(t, one("s", c.fields), svgFrames(c.body)); len(o.Frames) != c.frames {
			t.Errorf("%s: %d frames, want %d\n%s", name, len(o.Frames), c.frames, o.notes)
		}
	}
}

func TestSVGMatching(t *testing.T) {
	o := imported(t, one("s", ""), svgFrames(`<line id="a" x2="1"/><polyline id="b" points="0,5 8,5"/>`, `<polyline id="b" points="0,5 4,9 8,5"/>`))
	o.expect(t, 1, "a")
	o.expect(t, 0, "b.1", 4, 5, 8, 5)

	o = imported(t, one("s", ""), svgFrames(`<line id="line1" x2="1"/><line id="line2" x2="2"/>`, `<line id="line2" x2="3"/><line id="line1" x2="4"/>`))
	o.expect(t, 1, "line1", 0, 0, 4, 0)

	o = imported(t, one("s", ""), svgFrames(`<line x2="1"/><line x2="2"/>`, `<line x2="3"/><line x2="4"/>`))
	o.expect(t, 1, "shape-2", 0, 0, 4, 0)
	o.expectNotes(t, "without ids (2) are matched by their order")

	withHidden := `<line x2="1"/><line x2="2" display="none"/>`
	imported(t, one("s", ""), svgFrames(withHidden, withHidden)).expectNotes(t, "without ids (1)")
}

func TestSVGShapesThatOrderCannotMatch(t *testing.T) {
	const box = `<rect x="10" y="60" width="30" height="30"/>`
	for name, frame := range map[string]func(i, x int) string{
		"an edge is in pieces in every other frame": func(i, x int) string {
			if i%2 == 0 {
				return fmt.Sprintf(`<polygon points="%d,90 %d,90 %[1]d,60"/>`, x, x+20) + box
			}
			return box + fmt.Sprintf(`<polyline points="%d,90 %[1]d,60 %d,90"/><line x1="%[1]d" y1="90" x2="%[2]d" y2="90"/>`, x, x+20)
		},
		"two shapes of one kind change places": func(i, x int) string {
			shapes := [2]string{`<polygon points="10,60 40,60 40,90 10,90"/>`, fmt.Sprintf(`<polygon points="%d,90 %d,90 %[1]d,60"/>`, x, x+20)}
			return shapes[i%2] + shapes[1-i%2]
		},
	} {
		t.Run(name, func(t *testing.T) {
			var frames []string
			for i := range 12 {
				frames = append(frames, frame(i, 60+i))
			}
			o := imported(t, one("s", ""), svgFrames(frames...))
			o.expectNotes(t, "their lines are followed by where they are")
			if len(o.Objects) != 2 || o.Objects[0].Name != "box" || o.Objects[1].Name != "triangle" {
				t.Fatalf("objects: %v", o.Objects)
			}
			for i, frame := range o.Frames {
				var lines []movie.Segment
				for _, k := range o.Objects[1].Segments {
					lines = append(lines, frame[k])
				}
				if left := movie.Bounds(lines).Min.X; math.Abs(left-float64(60+i)) > 0.5 {
					t.Errorf("frame %d: the triangle is at %g", i, left)
				}
			}
		})
	}
}

func TestSVGFromMatplotlib(t *testing.T) {
	plot := func(ticks string, line int) string {
		return fmt.Sprintf(`<g id="figure_1"><g id="patch_1"><path d="M0 0H90V90z"/></g><g id="axes_1"><g id="matplotlib.axis_1">%s</g>
			<g id="line2d_%d"><path d="M0 0L%[2]d 1" clip-path="url(#c)"/></g><g id="ball"><path d="M50 50h1v1z" clip-path="url(#c)"/></g></g></g>`, ticks, line)
	}
	o := imported(t, one("s", ""), svgFrames(plot(`<path d="M0 0v1"/>`, 19), plot("", 17)))
	o.expect(t, 1, "shape-1", 0, 0, 17, 1)
	o.expectObjects(t, "ball")
}

func TestSVGObjects(t *testing.T) {
	scene := func(x int) string {
		return fmt.Sprintf(`<g id="scene"><g id="table"><line x2="9"/><line y2="9"/></g><circle id="ball" cx="50" r="2"/>
			<g transform="translate(%d)"><circle id="head" cx="30" r="2"/><line id="neck" x1="30" y1="2" x2="30" y2="9"/></g>
			<line id="wall" x1="70" x2="70" y2="50"/><line id="hook" x1="70" y1="9" x2="75" y2="9"/></g>`, x)
	}
	imported(t, one("s", ""), svgFrames(scene(0))).expectObjects(t, "table", "ball", "head", "neck", "wall", "hook")
	imported(t, one("s", ""), svgFrames(scene(0), scene(5))).expectObjects(t, "table", "ball", "wall", "hook")

	// The cup always touches something, but parts from each.
	const shelves = `<line id="low" y1="50" x2="20" y2="50"/><line id="high" x1="50" y1="30" x2="70" y2="30"/>`
	imported(t, one("s", ""), svgFrames(shelves+`<rect id="cup" y="40" width="9" height="10"/>`, shelves+`<rect id="cup" x="50" y="20" width="9" height="10"/>`)).
		expectObjects(t, "low", "high", "cup")

	imported(t, one("s", ""), svgFrames(`<line id="Line 1" x2="9"/><line id="Vector_2" y2="9"/><line id="path12" x2="9" y2="9"/><line id="rod" x2="-9"/>`)).
		expectObjects(t, "rod")
}

func TestSVGTolerance(t *testing.T) {
	shelf := func(look string) string { return `<line y1="50" x2="100" y2="50" ` + look + `/>` }
	box := func(gap float64, look string) string {
		return fmt.Sprintf(`<rect x="10" y="%g" width="20" height="20" %s/>`, 30-gap, look)
	}
	const thin, thick = `stroke="red"`, `style="stroke: red; stroke-width: 9px"`
	for name, c := range map[string]struct {
		frames  []string
		mapping string
		want    float64
	}{
		"the usual stroke":          {[]string{shelf(thin) + box(0, thin)}, "", 1.25},
		"thick meets thin":          {[]string{shelf(thick) + box(4, thin)}, "", 5},
		"thick is clear of thin":    {[]string{shelf(thick) + box(6, thin)}, "", 1.25},
		"no stroke by default":      {[]string{shelf(`stroke-width="9"`) + box(4, "")}, "", 0},
		"a gap too fine to see":     {[]string{shelf("") + box(0.05, "")}, "", 0.127},
		"inherited and zoomed":      {[]string{`<g stroke="red" stroke-width="2" transform="scale(3)"><line x2="9" stroke-width="wide"/></g>`}, "", 7.5},
		"not zoomed":                {[]string{`<line x2="9" stroke="red" transform="scale(4)" vector-effect="non-scaling-stroke"/>`}, "", 1.25},
		"scaled on import":          {[]string{shelf(thick) + box(4, thin)}, `"scale": 2`, 10},
		"given":                     {[]string{shelf(thick) + box(4, thin)}, `"tolerance": 0.5`, 0.5},
		"a circle between corners":  {[]string{shelf("") + `<circle r="40" transform="translate(50 10) rotate(11.25)"/>`}, "", 0.961},
		"an arc between corners":    {[]string{shelf("") + `<path d="M40 0A40 40 0 0 1 -40 0" transform="translate(50 10) rotate(11.25)"/>`}, "", 0.961},
		"a curve between corners":   {[]string{shelf("") + `<path d="M20 41Q50 65 80 25"/>`}, "", 1.25},
		"a gap that lasts":          {[]string{shelf(thick) + box(4, thin), shelf(thick) + box(4, thin)}, "", 5},
		"a gap in passing":          {[]string{shelf(thick) + box(4, thin), shelf(thick) + box(2, thin)}, "", 0},
		"a ball that meets exactly": {slices.Repeat([]string{shelf(thick) + `<circle cx="50" cy="40" r="10"/>`}, 2), "", 0},
		"a movie with no gap":       {[]string{shelf(thin) + box(0, thin), shelf(thin) + box(0, thin)}, "", 0},
	} {
		if got := imported(t, one("s", c.mapping), svgFrames(c.frames...)).Tolerance; got != c.want {
			t.Errorf("%s: the tolerance is %g, want %g", name, got, c.want)
		}
	}
	withTracks := svgFrames(shelf(thick) + box(4, thin))
	withTracks["t.csv"] = "frame,segment,x1,y1,x2,y2\n0,a,0,0,1,1\n"
	if got := imported(t, `{"inputs": [{"path": "s"}, {"path": "t.csv"}]}`, withTracks).Tolerance; got != 0 {
		t.Errorf("beside a tracker's output the tolerance is %g, and is not left to be estimated", got)
	}
}

func TestBadSVG(t *testing.T) {
	for body, want := range map[string]string{
		`<path d="M0 0L1"/>`:                      "f0.svg: line 1: the d of <path>: it ends where a number should be",
		`<path d="0 0"/>`:                         "a command",
		`<line x2="1" transform="spin(3)"/>`:      "transform",
		`<line x2="1furlong"/>`:                   "a unit",
		`<line x2="1e9" transform="scale(1e9)"/>`: "beyond the limit",
		`<g id="a"><use href="#a"/></g>`:          "refer to itself",
		`<g>`:                                     "bad XML",
		`<text>only</text>`:                       "nothing to draw",
	} {
		refused(t, one("s", ""), svgFrames(body), want)
	}
	refused(t, one("s", `"include": ["bal"]`), svgFrames(`<line id="ball" x2="1"/>`), `did you mean "ball"`)
}
