package svg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/movie"
)

// maxVisits bounds the elements of one frame, counting each time that <use> repeats one.
const maxVisits = 1_000_000

// shape is one shape element in one frame. A hidden one has no paths.
type shape struct {
	tag string
	// owner is the nearest name that a person gave, to the shape or to a group around it.
	owner string
	// serial is an id that an editor made up for the shape.
	serial string
	// groups are the named groups around the shape, from the outside in.
	groups []string
	paths  [][]movie.Point
	// stroke is the width of its line on the page, and sag how far its curves stray from the paths that stand for them.
	stroke, sag float64
}

// scope is what an element inherits.
type scope struct {
	shape
	look
	toPage   affine
	viewport movie.Point
	// reused is set inside <use>, where ids name the pattern and not the copy.
	reused, included bool
	depth            int
}

// page reads the shapes of one file.
type page struct {
	*reader
	byID           map[string]*source.Element
	styles         styleSheet
	size           movie.Point
	shapes         []shape
	visits, points int
}

func (r *reader) readFrame(text []byte) ([]shape, error) {
	root, err := source.ParseXML(text)
	if err != nil {
		return nil, err
	}
	if root.Name != "svg" {
		return nil, fmt.Errorf("this is not SVG: it starts with <%s>", root.Name)
	}
	p := &page{reader: r, byID: map[string]*source.Element{}, styles: styleSheet{}}
	p.index(root)
	err = p.visit(root, scope{toPage: scaling(1, 1), included: len(r.Include) == 0})
	return p.shapes, err
}

func (p *page) index(e *source.Element) {
	if id := e.Get("id"); id != "" && p.byID[id] == nil {
		p.byID[id] = e
	}
	if e.Name == "style" {
		p.styles.add(e.Text)
	}
	for _, child := range e.Children {
		p.index(child)
	}
}

func (p *page) visit(e *source.Element, s scope) error {
	if p.visits, s.depth = p.visits+1, s.depth+1; p.visits > maxVisits || s.depth > source.MaxDepth {
		return e.Errorf("over the limit of %d elements, or of %d levels of nesting; does a <use> refer to itself?", maxVisits, source.MaxDepth)
	}
	if !p.admits(e, &s) {
		return nil
	}
	a := &attributes{Element: e, viewport: s.viewport}
	own, err := parseTransform(p.styles.property(e, "transform"))
	if a.blame("transform", err); err != nil {
		return a.err
	}
	s.toPage, s.look = s.toPage.times(own), s.look.of(e, p.styles)
	s.name(e)
	switch e.Name {
	case "svg":
		p.enterViewport(a, a, &s)
		fallthrough
	case "g", "a", "switch":
		return cmp.Or(a.err, p.visitChildren(e, s))
	case "use":
		return p.use(a, s)
	case "line", "rect", "circle", "ellipse", "polyline", "polygon", "path":
		return p.draw(a, s)
	case "text", "image", "foreignObject", "flowRoot":
		if s.visible() && s.included {
			p.skip(e, "no outline")
		}
	}
	return nil
}

// visitChildren passes over definitions, and so do all elements that [page.visit] does not know.
func (p *page) visitChildren(e *source.Element, s scope) error {
	for _, child := range e.Children {
		before := len(p.shapes)
		if err := p.visit(child, s); err != nil || e.Name == "switch" && len(p.shapes) > before {
			return err
		}
	}
	return nil
}

// admits applies the user's choice of ids.
func (p *page) admits(e *source.Element, s *scope) bool {
	names := []string{e.Get("id"), userName(e)}
	chosen := p.matches(p.Include, names)
	s.included = s.included || chosen
	if len(p.Include) == 0 && isPlotFurniture(e) {
		p.isPlot = true
		return false
	}
	return !p.matches(p.Exclude, names)
}

func (s *scope) name(e *source.Element) {
	if s.reused {
		return
	}
	if s.serial = ""; serialID().MatchString(e.Get("id")) {
		s.serial = e.Get("id")
	}
	if name := userName(e); name != "" {
		if s.owner = name; e.Name == "use" || e.Name == "g" && e.Get("groupmode") != "layer" {
			s.groups = append(slices.Clip(s.groups), name)
		}
	}
}

// enterViewport maps an <svg> or a <symbol> onto the size that it, or the <use> of it, is given.
func (p *page) enterViewport(a, sized *attributes, s *scope) {
	box, err := numbers(a.Get("viewBox"))
	if err == nil && len(box) > 0 && (len(box) != 4 || box[2] <= 0 || box[3] <= 0) {
		box, err = nil, errors.New("it must be four numbers, the last two above 0")
	}
	if a.blame("viewBox", err); err != nil {
		return
	}
	size := sized.point("width", "height")
	if s.depth > 1 {
		own := a.point("width", "height")
		size = movie.Point{X: cmp.Or(size.X, own.X, s.viewport.X), Y: cmp.Or(size.Y, own.Y, s.viewport.Y)}
		s.toPage = s.toPage.times(translation(a.point("x", "y")))
	}
	if s.viewport = size; box != nil {
		// A side that is not given keeps the viewBox's proportions.
		zoom := cmp.Or(size.X/box[2], size.Y/box[3], 1)
		size = movie.Point{X: cmp.Or(size.X, zoom*box[2]), Y: cmp.Or(size.Y, zoom*box[3])}
		s.toPage, s.viewport = s.toPage.times(fit(box, size, a.Get("preserveAspectRatio"))), movie.Point{X: box[2], Y: box[3]}
	}
	if s.depth == 1 {
		p.size = size
	}
}

func (p *page) use(a *attributes, s scope) error {
	id, local := strings.CutPrefix(a.Get("href"), "#")
	target := p.byID[id]
	if !local || target == nil {
		p.skip(a.Element, "its target is not in the file")
		return nil
	}
	s.toPage, s.reused = s.toPage.times(translation(a.point("x", "y"))), true
	if target.Name != "symbol" && target.Name != "svg" {
		return cmp.Or(a.err, p.visit(target, s))
	}
	inner := &attributes{Element: target, viewport: s.viewport}
	p.enterViewport(inner, a, &s)
	s.look = s.look.of(target, p.styles)
	return cmp.Or(a.err, inner.err, p.visitChildren(target, s))
}

func (p *page) draw(a *attributes, s scope) error {
	if !s.included {
		return nil
	}
	paths, err := place(a.outlines(), s.toPage)
	if a.blame("position", err); a.err != nil {
		return a.err
	}
	if len(p.shapes) == 0 && len(p.Include) == 0 && p.fillsPage(paths) {
		p.skip(a.Element, "the background")
		return nil
	}
	for _, path := range paths {
		p.points, p.total = p.points+len(path)-1, p.total+len(path)-1
	}
	if p.total > movie.MaxTotalSegments {
		return a.Errorf("more than the limit of %d segments in all frames together", movie.MaxTotalSegments)
	}
	if err := drawing.CheckSize(1, p.points); err != nil {
		return a.Errorf("%w", err)
	}
	if s.tag = a.Name; s.visible() {
		zoom := s.toPage.zoom()
		s.paths, s.stroke, s.sag = paths, s.strokeWidth(a.diagonal(), zoom), a.sag*zoom
	}
	p.shapes = append(p.shapes, s.shape)
	return nil
}

// fillsPage reports whether paths are one rectangle that covers the whole page.
func (p *page) fillsPage(paths [][]movie.Point) bool {
	const corners, margin = 5, 0.01 // the first corner is there twice
	if len(paths) != 1 || len(paths[0]) != corners || p.size.X <= 0 {
		return false
	}
	a, b := paths[0][0], paths[0][2]
	return min(a.X, b.X) <= margin*p.size.X && min(a.Y, b.Y) <= margin*p.size.Y &&
		max(a.X, b.X) >= (1-margin)*p.size.X && max(a.Y, b.Y) >= (1-margin)*p.size.Y
}
