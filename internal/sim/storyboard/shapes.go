package storyboard

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/sketch"
	"github.com/abigail/abigail/movie"
)

// kindSpec holds the defaults of one kind of thing.
type kindSpec struct {
	width, height float64
	bounce        float64
	fixed         bool
	// takes lists the fields that shape it.
	takes string
	// profile is its outline in a square that is one wide about x = 0, and one high.
	profile [][2]float64
	open    bool
	// placed, unless empty, lists the only fields that place a part of the room.
	placed string
}

const (
	defaultFriction = 0.6
	defaultSides    = 16
	// legInset is how far a table's legs stand from its ends, as a share of its width.
	legInset = 0.08
)

var rectangle = [][2]float64{{-0.5, 0}, {0.5, 0}, {0.5, 1}, {-0.5, 1}}

var kindSpecs = map[Kind]kindSpec{
	Ball:  {width: 0.2, bounce: 0.65, takes: "width sides handle side"},
	Box:   {width: 0.2, height: 0.15, bounce: 0.15, takes: "width height open handle side", profile: rectangle},
	Plank: {width: 0.8, height: 0.04, bounce: 0.1, takes: "width height handle side", profile: rectangle},
	Bottle: {width: 0.09, height: 0.28, bounce: 0.1, takes: "width height handle side", profile: [][2]float64{
		{-0.5, 0}, {0.5, 0}, {0.5, 0.62}, {0.2, 0.78}, {0.2, 1}, {-0.2, 1}, {-0.2, 0.78}, {-0.5, 0.62}}},
	Cup: {width: 0.14, height: 0.13, bounce: 0.1, takes: "width height", open: true, profile: [][2]float64{
		{-0.5, 1}, {-0.4, 0}, {0.4, 0}, {0.5, 1}}},
	Table:   {width: 1.2, height: 0.75, fixed: true, takes: "width height"},
	Shelf:   {width: 0.6, fixed: true, takes: "width", open: true, profile: [][2]float64{{-0.5, 0}, {0.5, 0}}},
	Polygon: {bounce: 0.15, takes: "points open"},
	Bag:     {width: 0.26, height: 0.24, takes: "width height open side", profile: [][2]float64{{-0.5, 0}, {0.5, 0}, {0.42, 1}, {-0.42, 1}}},
	Bowl: {width: 0.4, height: 0.15, bounce: 0.1, takes: "width height", open: true, profile: [][2]float64{
		{-0.5, 1}, {-0.45, 0.4}, {-0.32, 0}, {0.32, 0}, {0.45, 0.4}, {0.5, 1}}},
	Pole:    {width: 0.04, height: 1, bounce: 0.1, takes: "width height", profile: rectangle},
	Wall:    {fixed: true, placed: "x", takes: "width height", profile: rectangle},
	Ceiling: {fixed: true, placed: "x y", takes: "width height", profile: rectangle},
	Hook:    {fixed: true, placed: "on x y", takes: "width side"},
}

// A handle and a hook have one size, in metres, so that every handle fits every hook.
const (
	// handleHeight leaves room for a hook to pass between the lip and the thing below.
	handleHeight = 0.13
	// The lip runs down from the top of a handle by LipDrop, which is less than a hook rises.
	lipRun, LipDrop = 0.04, 0.03
	// The end of a hook turns up.
	hookRun, hookRise = 0.02, 0.05
)

// IsBuilt reports whether the thing is part of the room: a wall, a ceiling or a hook.
func (t Thing) IsBuilt() bool { return kindSpecs[t.Kind].placed != "" }

// HasHandle reports whether the last two segments of the outline are a strap and its lip, by which the thing can hang.
func (t Thing) HasHandle() bool { return t.Handle || t.Kind == Bag && !t.Open }

// IsContainer reports whether the outline is one line from rim to rim, with a hollow between.
func (t Thing) IsContainer() bool {
	return t.Kind == Cup || t.Kind == Bowl || t.Open && (t.Kind != Polygon || len(t.Points) > 2)
}

// Base returns the name of what the thing starts on or in, or "".
func (t Thing) Base() string { return cmp.Or(t.On, t.In) }

// IsFixed reports whether the thing never moves.
func (t Thing) IsFixed() bool { return Or(t.Fixed, kindSpecs[t.Kind].fixed) }

// Material returns the thing's coefficients of friction and of restitution.
func (t Thing) Material() (friction, bounce float64) {
	return Or(t.Friction, defaultFriction), Or(t.Bounce, kindSpecs[t.Kind].bounce)
}

// Outline returns the segments of the thing, upright and not yet in its place. A hook ends in its tip, at the origin.
// Walls, ceilings, hooks and handles need the sizes and sides that [Storyboard.Fitted] gives them.
func (t Thing) Outline() []movie.Segment {
	if t.HasHandle() {
		return withHandle(t.body(), t.Side.Sign())
	}
	return t.body()
}

// withHandle adds a handle that is open on one side, since lines in a plane cannot pass through a loop.
// Its top is above the centre of mass, so that the thing hangs upright.
func withHandle(body []movie.Segment, opening float64) []movie.Segment {
	root := slices.MaxFunc(body, func(a, b movie.Segment) int {
		return cmp.Or(cmp.Compare(math.Round(a.A.Y/minSize), math.Round(b.A.Y/minSize)), cmp.Compare(-opening*a.A.X, -opening*b.A.X))
	}).A
	top := movie.Point{Y: movie.Bounds(body).Max.Y + handleHeight}
	var outline []movie.Segment
	const rounds = 8 // each moves the top by less than half as much as the last
	for range rounds {
		outline = slices.Concat(body, sketch.Line(root, top, top.Add(movie.Point{X: opening * lipRun, Y: -LipDrop})))
		var moment, mass float64
		for _, edge := range outline {
			moment, mass = moment+edge.At(0.5).X*edge.Len(), mass+edge.Len()
		}
		top.X = moment / mass
	}
	return outline
}

func (t Thing) body() []movie.Segment {
	m := kindSpecs[t.Kind]
	width, height := Or(t.Width, m.width), Or(t.Height, m.height)
	switch t.Kind {
	case Ball:
		return sketch.Ring(movie.Point{}, width/2, Or(t.Sides, defaultSides), 0)
	case Polygon:
		return chain(t.Points, 1, 1, t.Open)
	case Table:
		leg := 0.5 - legInset
		return append(append(chain([][2]float64{{-0.5, 1}, {0.5, 1}}, width, height, true),
			chain([][2]float64{{-leg, 0}, {-leg, 1}}, width, height, true)...),
			chain([][2]float64{{leg, 0}, {leg, 1}}, width, height, true)...)
	case Hook:
		back := -t.Side.Sign()
		arm := sketch.Line(movie.Point{X: back * width, Y: -hookRise}, movie.Point{X: back * hookRun, Y: -hookRise}, movie.Point{})
		if height == 0 {
			return arm
		}
		return append(sketch.Line(movie.Point{X: back * width, Y: height}, arm[0].A), arm...)
	case Wall, Ceiling:
		if width*height == 0 {
			return sketch.Line(movie.Point{X: -width / 2}, movie.Point{X: width / 2, Y: height})
		}
	case Box, Bag:
		if t.Open {
			return chain(slices.Concat(m.profile[3:], m.profile[:3]), width, height, true)
		}
	}
	return chain(m.profile, width, height, m.open)
}

func chain(points [][2]float64, width, height float64, open bool) []movie.Segment {
	corners := make([]movie.Point, len(points))
	for i, p := range points {
		corners[i] = movie.Point{X: p[0] * width, Y: p[1] * height}
	}
	if open {
		return sketch.Line(corners...)
	}
	return sketch.Loop(corners...)
}

// Radians converts a storyboard's angle.
func Radians(degrees float64) float64 { return degrees * math.Pi / 180 }
