package svg

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/movie"
)

const (
	// maxVisits bounds the elements of one frame, counting each time that <use> repeats one.
	maxVisits = 1_000_000
	// maxTries bounds how often a style rule is tried on an element in one frame, to a few seconds' work.
	maxTries = 50_000_000
	// shapeCost is the memory that a shape takes until it is drawn, in segments.
	shapeCost = 10
)

// shape is one shape element in one frame. A hidden one has no paths.
type shape struct {
	tag string
	// owner is the nearest name that a person gave, to the shape or to a group around it.
	owner string
	// serial is an id that an editor made up for the shape.
	serial string
	// groups are the named groups around the shape, from the outside in.
	groups []string
	// wrapper is the outermost name around the shape, if it is a group's or a layer's.
	wrapper string
	// layer numbers the flip book's layer that the shape is in, from 1, or is 0.
	layer int
	paths [][]movie.Point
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
	// measuring is set while an element is drawn only to find its size.
	measuring bool
	depth     int
}

// page reads the shapes of one file.
type page struct {
	*reader
	byID        map[string]*source.Element
	styles      *cascade
	frameLayers map[*source.Element]int
	boxes       map[*source.Element]movie.Box
	size        movie.Point
	shapes      []shape
	// unstroked has the lines that have no stroke, by their places in shapes, and statesPaint is set once any shape has a fill or stroke given.
	unstroked      map[int]*source.Element
	statesPaint    bool
	visits, points int
}

func (r *reader) newPage(root *source.Element) *page {
	p := &page{reader: r, byID: map[string]*source.Element{}, boxes: map[*source.Element]movie.Box{}}
	p.styles = newCascade(root, p.index(root, nil))
	for _, rule := range p.styles.unread {
		r.unstyled[rule] = true
	}
	return p
}

// index notes the ids and the animations in an element, and appends its style sheets.
func (p *page) index(e *source.Element, sheets []string) []string {
	if id := e.Get("id"); id != "" && p.byID[id] == nil {
		p.byID[id] = e
	}
	if e.Name == "style" && e.Get("media") != "print" {
		sheets = append(sheets, e.Text)
	}
	for _, child := range e.Children {
		p.noteAnimation(child, e)
		sheets = p.index(child, sheets)
	}
	return sheets
}

// read returns the file's shapes. The layers of a flip book are all taken to be shown.
func (p *page) read(root *source.Element, frameLayers []frameLayer) ([]shape, error) {
	p.shapes = nil
	p.visits = 0
	p.points = 0
	p.unstroked = map[int]*source.Element{}
	p.frameLayers = map[*source.Element]int{}
	for i, l := range frameLayers {
		p.frameLayers[l.element] = i + 1
	}
	err := p.visit(root, scope{toPage: scaling(1, 1), included: len(p.Include) == 0})
	// A line with no stroke paints nothing. But a file that never speaks of paint is bare geometry, and its lines are meant.
	if p.statesPaint {
		for i, e := range p.unstroked {
			p.shapes[i].paths = nil
			p.skip(e, "no stroke")
		}
	}
	return p.shapes, err
}

func (p *page) visit(e *source.Element, s scope) error {
	p.visits++
	s.depth++
	if p.visits > maxVisits || s.depth > source.MaxDepth {
		return e.Errorf("over the limit of %d elements, or of %d levels of nesting; does a <use> refer to itself?", maxVisits, source.MaxDepth)
	}
	if !slices.Contains(rendered, e.Name) || !p.admits(e, &s) {
		return nil
	}
	a := &attributes{Element: e, style: p.styles.styleOf(e), viewport: s.viewport}
	if p.styles.tried > maxTries {
		return e.Errorf("over the limit of %d style rules times elements", maxTries)
	}
	above := s.look
	s.look = above.of(a.style)
	if p.frameLayers[e] > 0 {
		s.layer, s.removed, s.visibility = p.frameLayers[e], above.removed, above.visibility
	} else {
		s.name(e)
	}
	if s.hidden() && !above.hidden() && s.included {
		p.skip(e, "hidden")
	} else if !s.hidden() && s.included {
		p.noteEffects(a.style)
	}
	own, err := p.ownTransform(a, s)
	if err != nil {
		return err
	}
	s.toPage = s.toPage.times(own)
	return p.content(a, s)
}

// rendered lists the elements that show where they stand. Definitions do not, nor do elements that SVG does not know.
var rendered = []string{"path", "line", "g", "rect", "circle", "ellipse", "polyline", "polygon", "use", "svg", "a", "switch", "text", "image", "foreignObject", "flowRoot"}

// content draws what an element holds.
func (p *page) content(a *attributes, s scope) error {
	switch a.Name {
	case "svg":
		p.enterViewport(a, a, &s)
		fallthrough
	case "g", "a", "switch":
		return cmp.Or(a.err, p.visitChildren(a.Element, s))
	case "use":
		return p.use(a, s)
	case "text", "image", "foreignObject", "flowRoot":
		if !s.hidden() && s.included {
			p.skip(a.Element, "no outline")
		}
		return nil
	}
	return p.draw(a, s)
}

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
	var names []string
	if len(p.Include)+len(p.Exclude) > 0 {
		names = []string{e.Get("id"), userName(e)}
	}
	chosen := p.matches(p.Include, names)
	s.included = s.included || chosen
	if len(p.Include) == 0 && isPlotDecoration(e) {
		p.isPlot = true
		return false
	}
	return !p.matches(p.Exclude, names)
}

func (s *scope) name(e *source.Element) {
	if s.reused {
		return
	}
	s.serial = ""
	if serialID().MatchString(e.Get("id")) {
		s.serial = e.Get("id")
	}
	if name := userName(e); name != "" {
		if s.owner == "" && e.Name == "g" {
			s.wrapper = name
		}
		s.owner = name
		if e.Name == "use" || e.Name == "g" && e.Get("groupmode") != "layer" {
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
	a.fail("viewBox", err)
	if err != nil {
		return
	}
	size := sized.point("width", "height")
	if s.depth > 1 {
		own := a.point("width", "height")
		size = movie.Point{X: cmp.Or(size.X, own.X, s.viewport.X), Y: cmp.Or(size.Y, own.Y, s.viewport.Y)}
		s.toPage = s.toPage.times(translation(a.point("x", "y")))
	}
	s.viewport = size
	if box != nil {
		// A side that is not given keeps the viewBox's proportions.
		zoom := cmp.Or(size.X/box[2], size.Y/box[3], 1)
		size = movie.Point{X: cmp.Or(size.X, zoom*box[2]), Y: cmp.Or(size.Y, zoom*box[3])}
		s.toPage = s.toPage.times(fit(box, size, a.Get("preserveAspectRatio")))
		s.viewport = movie.Point{X: box[2], Y: box[3]}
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
	s.look = s.look.of(p.styles.styleOf(target))
	return cmp.Or(a.err, inner.err, p.visitChildren(target, s))
}

func (p *page) draw(a *attributes, s scope) error {
	if !s.included {
		return nil
	}
	paths, err := place(a.outlines(), s.toPage)
	a.fail("position", err)
	if a.err != nil {
		return a.err
	}
	if s.measuring {
		if !s.removed {
			p.shapes = append(p.shapes, shape{paths: paths})
		}
		return p.count(a, paths)
	}
	comesFirst := len(p.shapes) == 0 || p.shapes[len(p.shapes)-1].layer != s.layer
	if comesFirst && len(p.Include) == 0 && p.fillsPage(paths) {
		p.skip(a.Element, "the background")
		return nil
	}
	if err := p.count(a, paths); err != nil {
		return err
	}
	s.tag, p.statesPaint = a.Name, p.statesPaint || s.fill != "" || s.look.stroke != ""
	switch {
	case s.hidden():
	case !s.filled() && !s.stroked():
		p.skip(a.Element, "no fill or stroke")
	default:
		if !s.stroked() && len(paths) > 0 && !hasArea(paths) {
			p.unstroked[len(p.shapes)] = a.Element
		}
		zoom := s.toPage.zoom()
		s.paths, s.shape.stroke, s.sag = paths, s.strokeWidth(a.diagonal(), zoom), a.sag*zoom
	}
	p.shapes = append(p.shapes, s.shape)
	return nil
}

// count keeps a shape within the limits.
func (p *page) count(a *attributes, paths [][]movie.Point) error {
	sides := 0
	for _, path := range paths {
		sides += len(path) - 1
	}
	p.points += sides
	if err := cmp.Or(drawing.CheckSize(1, p.points), p.drawing.Reserve(shapeCost+sides/2)); err != nil {
		return a.Errorf("%w", err)
	}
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
