package predicates

import (
	"math"
	"reflect"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// tippingFriction lets nothing on a level face slide before 45°, so that a lesser limit is owed to shape and place alone.
	tippingFriction = 1
	// tiltsPerDegree rounds a limit to a tenth of a degree, so that one of 45° is not a hair under it.
	tiltsPerDegree = 10
)

// tiltPredicates measure how near a thing is to falling.
func tiltPredicates() []predicate {
	quantity := func(name, doc string, leastFriction float64) predicate {
		s := signature(name, doc, events.Object)
		s.Unit = "degrees"
		return predicate{Signature: s, table: func(s *source) []events.Fact { return s.tiltLimits(leastFriction) }}
	}
	return yielding(
		quantity("tilt-limit", "The least tilt of the whole scene, to either side, at which x starts to move.", 0),
		quantity("tipping-limit", "The least tilt of the whole scene at which x starts to move, if the friction is at least 1.", tippingFriction),
	)
}

// tiltLimits has a value for each thing that is no agent, while it is supported. Nothing is solved until a value is read.
func (s *source) tiltLimits(leastFriction float64) (facts []events.Fact) {
	gauge := &tiltGauge{source: s, leastFriction: leastFriction, frames: map[int]sceneLimits{}}
	unknown := map[int]timeline.Spans{}
	for _, fact := range s.UnknownFacts(timeline.Supported) {
		unknown[fact.A] = unknown[fact.A].Union(fact.Spans)
	}
	for _, fact := range s.Observation.Facts(timeline.Supported) {
		x := fact.A
		if s.Objects()[x].Agent {
			continue
		}
		truth := timeline.Truth{True: fact.Spans, Unknown: unknown[x].Union(s.Absent(x)).Subtract(fact.Spans)}
		facts = append(facts, events.Fact{Args: []events.Term{s.term(x)}, Truth: truth, Value: func(frame int) float64 { return gauge.read(x, frame) }})
	}
	return facts
}

// tiltGauge remembers the limits that have been found.
type tiltGauge struct {
	*source
	leastFriction float64
	engine        ontology.Engine
	frames        map[int]sceneLimits
	// latest is the scene that was last built, and its limits. Frames that have the same scene share them.
	latest       *ontology.Scene
	latestLimits sceneLimits
}

// sceneLimits holds the limits of one scene's objects, in degrees, as far as they have been asked for.
type sceneLimits map[int]float64

// read returns a thing's limit in a frame, or NaN if it cannot be known.
func (g *tiltGauge) read(x, frame int) float64 {
	if r := g.ReadingAt(x, frame); r != nil && r.OnUndrawn {
		return math.NaN() // the edge of such a surface may be anywhere
	}
	var scene *ontology.Scene
	if g.frames[frame] == nil {
		if scene = g.sceneAt(frame); g.latest == nil || !sameScene(scene, g.latest) {
			g.latest, g.latestLimits = scene, sceneLimits{}
		}
		g.frames[frame] = g.latestLimits
	}
	limits := g.frames[frame]
	if _, known := limits[x]; !known {
		if scene == nil {
			scene = g.sceneAt(frame)
		}
		g.solve(scene, x, limits)
	}
	return limits[x]
}

func (g *tiltGauge) sceneAt(frame int) *ontology.Scene {
	scene := g.SceneAt(frame)
	scene.Model.Friction = max(scene.Model.Friction, g.leastFriction)
	return scene
}

// solve adds a thing's limit to those of a scene. A table of features asks about one or two things, and a lexicon about all.
// So from the third on, all are solved together, which costs far less than one by one.
func (g *tiltGauge) solve(scene *ontology.Scene, x int, limits sceneLimits) {
	asked := []int{x}
	if len(limits) >= 2 {
		for o := range scene.Objects {
			if _, known := limits[o]; !known && o != x {
				asked = append(asked, o)
			}
		}
	}
	angles, err := g.engine.ObjectTilts(scene, asked)
	for n, o := range asked {
		if limits[o] = math.NaN(); err == nil {
			limits[o] = math.Round(angles[n]*180/math.Pi*tiltsPerDegree) / tiltsPerDegree
		}
	}
}

// sameScene compares two scenes of one movie. A missing segment is not equal to itself, so it needs a test of its own.
func sameScene(a, b *ontology.Scene) bool {
	same := func(f, g movie.Segment) bool { return f == g || !f.Seen() && !g.Seen() }
	return slices.EqualFunc(a.Segments, b.Segments, same) && a.Tolerance == b.Tolerance &&
		slices.Equal(a.Apart, b.Apart) && reflect.DeepEqual(a.Model, b.Model)
}
