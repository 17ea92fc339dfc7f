// Package imagine moves one rigid object among others that stand still, by letting agents on a grid feel their way.
//
// It follows Gambardella and Haex, "A Multi-Agent Analogical Representation for Physical Objects". Node, contour and
// force agents keep local constraints and pass messages along their links. Falling, toppling and resting come of that,
// and an interpreter names them by watching. There is no velocity or sliding, and accuracy is one cell.
package imagine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// ResultFormat is the value of a result's "format" field.
const ResultFormat = "abigail-imagined/1"

// DefaultMaxSteps is the number of steps after which an object is left moving. Up to MostSteps can be asked for.
const DefaultMaxSteps, MostSteps = 20_000, 10_000_000

// restTolerance is how far, in cells, a point may move beyond the scene's tolerance and still be where it was:
// half a cell of rounding for each of two outlines, and half for a slope's steps.
const restTolerance = 1.5

// Options say what to imagine. Lengths and points are in the units and axes of the movie's file.
type Options struct {
	Object string
	// Path is the forces to apply, one after another. The default is gravity.
	Path []Push
	// Goal is where the centre of mass is meant to end.
	Goal *Point
	// Cell is the side of a cell. The default is a hundredth of the object's diagonal, or more in a noisy movie.
	Cell     float64
	MaxSteps int
}

// Point is a place or a shift in the axes of the movie's file.
type Point [2]float64

// Result is what was imagined.
type Result struct {
	Format string  `json:"format"`
	Movie  string  `json:"movie"`
	Frame  int     `json:"frame"`
	Object string  `json:"object"`
	Cell   float64 `json:"cell"`
	// Stable says that the object stays where it was drawn.
	Stable bool `json:"stable"`
	// Pivot is the point about which an unstable object first turns, if it does.
	Pivot *Point `json:"pivot"`
	// Rest is nil for an object that does not stop.
	Rest *Rest `json:"rest"`
	// Legs has an entry for each force.
	Legs          []Leg   `json:"legs"`
	Goal          *Goal   `json:"goal,omitempty"`
	LinearProgram Verdict `json:"linear_program"`
	Agents        int     `json:"agents"`
	Messages      int     `json:"messages"`

	source *movie.Movie
	onGrid *gridScene
	// poses begins with the drawing, and has an entry for each step.
	poses []placement
}

// Rest is the object's resting place.
type Rest struct {
	Centre Point `json:"centre"`
	// Shift and Turn lead there from the drawing. Turn is in degrees, counterclockwise as seen.
	Shift Point   `json:"shift"`
	Turn  float64 `json:"turn"`
	// On names what stops it, and Fixed holds the places of its fixed agents.
	On       []string     `json:"on"`
	Fixed    []Point      `json:"fixed"`
	Segments [][4]float64 `json:"segments"`
}

// Leg is what happens under one force.
type Leg struct {
	Force    string    `json:"force"`
	Outcome  Outcome   `json:"outcome"`
	Steps    int       `json:"steps"`
	Episodes []Episode `json:"episodes"`
	// Contacts names all that it met, in order.
	Contacts []string `json:"contacts"`
	// Centre is where the centre of mass is afterwards.
	Centre Point `json:"centre"`
}

// Episode is a translation or, if it has a pivot, a turn.
type Episode struct {
	Steps int      `json:"steps"`
	Shift Point    `json:"shift"`
	Turn  float64  `json:"turn,omitempty"`
	Pivot *Point   `json:"pivot,omitempty"`
	About []string `json:"about,omitempty"`
}

// Goal says whether a path brought the centre of mass where it was meant to.
type Goal struct {
	At       Point   `json:"at"`
	Distance float64 `json:"distance"`
	Reached  bool    `json:"reached"`
}

// placement is where the object's centre is in the scene, and how far it has turned.
type placement struct {
	centre movie.Point
	angle  float64
}

// Imagine lets an object go in a scene, which is the given frame of m.
func Imagine(ctx context.Context, m *movie.Movie, frame int, scene *ontology.Scene, o Options) (*Result, error) {
	known := fields.Names{Kind: "object"}
	for _, candidate := range scene.Objects {
		known.Add(candidate.Name)
	}
	object, ok := known.Index(o.Object)
	if !ok {
		return nil, known.Unknown(o.Object)
	}
	s, err := newGridScene(scene, object, o.Cell)
	if err != nil {
		return nil, err
	}
	r := &Result{
		Format: ResultFormat, Movie: m.Name, Frame: frame, Object: s.name(object), Cell: s.size, Agents: len(s.body.sensors) + 1,
		source: m, onGrid: s, poses: []placement{{centre: s.centre}},
	}
	if len(o.Path) == 0 {
		o.Path = []Push{{}}
	}
	if err := r.follow(ctx, o.Path, cmp.Or(o.MaxSteps, DefaultMaxSteps)); err != nil {
		return nil, err
	}
	r.conclude(o.Goal)
	// Perception takes all in a still picture to stay up, so under its model the linear program could only say "stable".
	assumed := scene.Hypothesised && len(m.Frames) == 1 && len(m.Declared) == 0
	if r.LinearProgram, err = s.verdict(assumed); err != nil {
		return nil, fmt.Errorf("the linear program: %w", err)
	}
	if slices.Equal(o.Path, []Push{{}}) {
		r.LinearProgram.Agrees = new(r.LinearProgram.Stable == r.Stable)
	}
	return r, nil
}

func (r *Result) follow(ctx context.Context, path []Push, maxSteps int) error {
	s := r.onGrid
	heading := s.body.snapshot().heading
	keep := func(seen snapshot) bool {
		angle := r.final().angle + math.Remainder(seen.heading-heading, 2*math.Pi)
		heading, r.poses = seen.heading, append(r.poses, placement{s.toScene(seen.centre), angle})
		return len(r.poses) <= maxSteps && ctx.Err() == nil
	}
	for _, p := range path {
		story, outcome := s.body.push(s.grid, neighbours[p.direction], p.distance/s.size, keep)
		r.addLeg(Directions[p.direction], story, outcome)
		if outcome == Moving {
			break
		}
	}
	r.Messages = s.body.messages.sent
	return ctx.Err()
}

func (r *Result) addLeg(force string, story *interpreter, outcome Outcome) {
	s := r.onGrid
	leg := Leg{force, outcome, story.steps, []Episode{}, s.names(story.touched), r.point(r.final().centre)}
	for _, e := range story.episodes {
		told := Episode{Steps: e.steps, Shift: r.point(e.shift.Scale(s.size))}
		if e.about != nil {
			told.Turn, told.Pivot, told.About = degrees(e.angle), new(r.point(s.toScene(e.pivot))), s.names(e.about)
			r.Pivot = cmp.Or(r.Pivot, told.Pivot)
		}
		leg.Episodes = append(leg.Episodes, told)
	}
	r.Legs, r.Rest = append(r.Legs, leg), nil
	if outcome == Leaves || outcome == Moving {
		return
	}
	end := r.final()
	r.Rest = &Rest{Centre: leg.Centre, Shift: r.point(end.centre.Sub(s.centre)), Turn: degrees(end.angle), On: s.names(story.holding(outcome)), Fixed: []Point{}}
	for _, p := range story.last.fixed {
		r.Rest.Fixed = append(r.Rest.Fixed, r.point(s.toScene(p)))
	}
	slices.SortFunc(r.Rest.Fixed, func(a, b Point) int { return slices.Compare(a[:], b[:]) })
	for _, line := range s.lines {
		line = s.moved(line, end)
		a, b := r.point(line.A), r.point(line.B)
		r.Rest.Segments = append(r.Rest.Segments, [4]float64{a[0], a[1], b[0], b[1]})
	}
}

func (r *Result) conclude(goal *Point) {
	s := r.onGrid
	near := restTolerance*s.size + s.tolerance
	if r.Stable = r.Rest != nil && !s.strays(r.final(), near+s.slack); r.Stable {
		r.Pivot = nil
	}
	if goal != nil {
		distance := r.scenePoint(*goal).Sub(r.final().centre).Len()
		r.Goal = &Goal{*goal, r.rounded(distance), r.Rest != nil && distance <= near}
	}
}

// strays reports whether a placement takes some point of the object farther than a distance from the drawing.
func (s *gridScene) strays(p placement, distance float64) bool {
	return slices.ContainsFunc(s.lines, func(line movie.Segment) bool {
		to := s.moved(line, p)
		return max(to.A.Sub(line.A).Len(), to.B.Sub(line.B).Len()) > distance
	})
}

func (s *gridScene) moved(line movie.Segment, p placement) movie.Segment {
	move := func(end movie.Point) movie.Point { return end.Sub(s.centre).Rotate(p.angle).Add(p.centre) }
	return movie.Segment{A: move(line.A), B: move(line.B)}
}

func (r *Result) final() placement { return r.poses[len(r.poses)-1] }

// rounded drops the digits of a length that lie below a tenth of a cell.
func (r *Result) rounded(length float64) float64 {
	scale := math.Pow(10, math.Ceil(1-math.Log10(r.Cell)))
	return math.Round(length*scale)/scale + 0 // adding 0 makes -0 plain
}

func (r *Result) point(p movie.Point) Point {
	p = r.source.FilePoint(p)
	return Point{r.rounded(p.X), r.rounded(p.Y)}
}

func (r *Result) scenePoint(p Point) movie.Point {
	return r.source.FilePoint(movie.Point{X: p[0], Y: p[1]})
}

func degrees(angle float64) float64 { return math.Round(angle*180/math.Pi*100)/100 + 0 }
