package observation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// Options adjust inference.
type Options struct {
	// Friction, if set, replaces [DefaultFriction] or the coefficient of a given model.
	Friction *float64
}

// Observation is a movie's objects, the models that explain it and the relations that follow.
// Once made it does not change, and is safe for concurrent use.
type Observation struct {
	movie               *movie.Movie
	tracks              *objects.Tracks
	frames              int
	tolerance, friction float64
	things              []thing
	objects             []timeline.Object
	declarations        []declaration
	clusters            []*cluster
	facts, unknown      ledger
	// stage serves inference alone. Questions that come later bring their own.
	stage *stage
}

// engines keeps the solver's storage from one movie to the next.
var engines = sync.Pool{New: func() any { return new(ontology.Engine) }}

// Observe explains a movie. It keeps the movie, and does not change it.
func Observe(ctx context.Context, m *movie.Movie, options Options) (*Observation, error) {
	if len(m.Frames) == 0 || !(m.FPS > 0) {
		return nil, errors.New("a movie needs at least one frame, and a frame rate above 0")
	}
	for f, frame := range m.Frames {
		if len(frame) != len(m.Frames[0]) {
			return nil, fmt.Errorf("frame %d has %d segments, and frame 0 has %d", f, len(frame), len(m.Frames[0]))
		}
	}
	o := &Observation{movie: m, frames: len(m.Frames), friction: DefaultFriction}
	if m.Model != nil {
		o.friction = m.Model.Friction
	}
	if f := options.Friction; f != nil {
		if !(*f >= 0) || math.IsInf(*f, 1) {
			return nil, fmt.Errorf("friction must be 0 or more, not %v", *f)
		}
		o.friction = *f
	}
	var err error
	if o.tracks, err = objects.Follow(ctx, m); err != nil {
		return nil, err
	}
	if m.Model != nil && o.frames == 1 && !(m.Tolerance > 0) { // a scene, which must get the same answer as from the engine
		o.tracks.Tolerance = ontology.DefaultTolerance(m.Frames[0])
	}
	o.tolerance = o.tracks.Tolerance
	if err := o.gather(ctx); err != nil {
		return nil, err
	}
	o.name()
	if err := o.explainAll(ctx); err != nil {
		return nil, err
	}
	o.recordUnknown()
	return o, nil
}

// gather measures each thing, sorts the things into clusters and finds the agents.
func (o *Observation) gather(ctx context.Context) error {
	o.things = make([]thing, len(o.tracks.Objects))
	for i := range o.things {
		o.things[i] = o.newThing(i)
	}
	approaches, groups, err := o.sweep(ctx)
	if err != nil {
		return err
	}
	home := make([]*cluster, len(o.things))
	for _, members := range groups {
		c := &cluster{Observation: o, members: members}
		for _, i := range members {
			home[i] = c
		}
		o.clusters = append(o.clusters, c)
	}
	for _, a := range approaches {
		if a.b != ontology.Floor && home[a.a] != home[a.b] {
			continue
		}
		home[a.a].approaches = append(home[a.a].approaches, a)
		for _, i := range withoutFloor(a.a, a.b) {
			o.things[i].approaches = append(o.things[i].approaches, a)
		}
	}
	for _, c := range o.clusters {
		c.findAgents()
	}
	return nil
}

func (o *Observation) explainAll(ctx context.Context) error {
	engine := engines.Get().(*ontology.Engine)
	defer engines.Put(engine)
	o.stage = o.newStage(engine)
	defer func() { o.stage = nil }()
	for i := range o.things {
		if t := &o.things[i]; !t.Articulated {
			t.kinks = o.findKinks(t)
		}
	}
	if o.movie.Model != nil {
		return o.followGiven(ctx)
	}
	if err := o.resolveDeclarations(); err != nil {
		return err
	}
	for _, c := range o.clusters {
		if err := c.explain(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Movie returns the movie that was observed.
func (o *Observation) Movie() *movie.Movie { return o.movie }

// Tracks returns its objects' cleaned geometry.
func (o *Observation) Tracks() *objects.Tracks { return o.tracks }

// Objects returns the objects with their names, in the order of the tracks.
func (o *Observation) Objects() []timeline.Object { return o.objects }

// Friction returns the coefficient that was assumed wherever nothing called for more.
func (o *Observation) Friction() float64 { return o.friction }

// Size returns the diagonal of an object's bounding box when it is first seen.
func (o *Observation) Size(object int) float64 { return o.things[object].size }

// Moving returns the frames in which an object shifts or turns. For an articulated one, that is its centre of mass.
func (o *Observation) Moving(object int) timeline.Spans { return o.things[object].moving }

// Absent returns the frames in which an object is out of view for too long to say where it is.
func (o *Observation) Absent(object int) timeline.Spans {
	return timeline.Spans{{Start: 0, End: o.frames - 1}}.Subtract(o.things[object].Present)
}

// SceneAt returns one frame under its model, with every segment and object at its own index.
func (o *Observation) SceneAt(frame int) *ontology.Scene { return o.newStage(nil).setAll(frame) }
