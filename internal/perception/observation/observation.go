package observation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/abigail/abigail/internal/perception/camera"
	"github.com/abigail/abigail/internal/perception/choose"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// DefaultFriction is the coefficient that is assumed where a movie has no model.
const DefaultFriction = model.DefaultFriction

// Options adjust perception.
type Options struct {
	// Friction, if set, replaces [DefaultFriction] or the coefficient of a given model.
	Friction *float64
}

// Observation is a movie's objects, the story that explains it and the relations that follow.
// Once made it does not change, and is safe for concurrent use.
type Observation struct {
	// given is the movie as it came, and shot has it with the camera's motion taken out. All geometry is the shot's.
	given          *movie.Movie
	shot           *camera.Shot
	story          *model.Story
	objects        []timeline.Object
	declarations   []choose.Declaration
	facts, unknown factTable
}

// engines keeps the solver's storage from one movie to the next.
var engines = sync.Pool{New: func() any { return new(ontology.Engine) }}

// Observe explains a movie. It keeps the movie, and does not change it.
func Observe(ctx context.Context, m *movie.Movie, options Options) (*Observation, error) {
	o, err := observe(ctx, m, options, toRelations)
	if err != nil {
		return nil, err
	}
	return o, nil
}

// Objects returns the objects that [Observe] would find in a movie, with their names.
func Objects(ctx context.Context, m *movie.Movie) ([]timeline.Object, error) {
	o, err := observe(ctx, m, Options{}, toObjects)
	if err != nil {
		return nil, err
	}
	return o.objects, nil
}

// depth is how far a movie is observed. Each step can take far longer than those before it.
type depth int

const (
	toObjects depth = iota
	toStory
	toRelations
)

func observe(ctx context.Context, m *movie.Movie, options Options, until depth) (*Observation, error) {
	friction, err := validate(m, options)
	if err != nil {
		return nil, err
	}
	o := &Observation{given: m}
	if o.shot, err = camera.Steady(ctx, m); err != nil {
		return nil, err
	}
	measured, err := measure(ctx, o.shot.Movie)
	if err != nil {
		return nil, err
	}
	engine := engines.Get().(*ontology.Engine)
	defer engines.Put(engine)
	o.story = &model.Story{Evidence: measured, Friction: friction}
	solver := model.Solver{Builder: o.newBuilder(), Engine: engine}
	chooser := choose.New(o.story, solver)
	defer chooser.Release()
	givens, err := o.findGivens(ctx, chooser)
	if err != nil || until == toObjects {
		return o, err
	}
	relations := until == toRelations
	if m.Model != nil {
		err = o.followGiven(ctx, engine, givens.Agents, relations)
	} else if givens.Declarations, err = o.resolveDeclarations(givens); err == nil {
		o.declarations = givens.Declarations
		if err = o.reword(chooser.Choose(ctx, givens)); err == nil && relations {
			err = o.record(ctx, chooser, solver)
		}
	}
	if err == nil && relations {
		o.recordUnknown()
	}
	return o, err
}

// validate refuses what no stage can work on, and returns the friction.
func validate(m *movie.Movie, options Options) (float64, error) {
	if len(m.Frames) == 0 || !(m.FPS > 0) {
		return 0, errors.New("a movie needs at least one frame, and a frame rate above 0")
	}
	for f, frame := range m.Frames {
		if len(frame) != len(m.Frames[0]) {
			return 0, fmt.Errorf("frame %d has %d segments, and frame 0 has %d", f, len(frame), len(m.Frames[0]))
		}
	}
	switch f := options.Friction; {
	case f != nil && (!(*f >= 0) || math.IsInf(*f, 1)):
		return 0, fmt.Errorf("friction must be 0 or more, not %v", *f)
	case f != nil:
		return *f, nil
	case m.Corrected != nil && m.Corrected.Friction != nil:
		return *m.Corrected.Friction, nil
	case m.Model != nil:
		return m.Model.Friction, nil
	}
	return DefaultFriction, nil
}

// measure finds the objects of a steady movie, and gathers the evidence about them.
func measure(ctx context.Context, m *movie.Movie) (*evidence.Evidence, error) {
	tracks, err := objects.Follow(ctx, m)
	if err != nil {
		return nil, err
	}
	nameFound(m, tracks)
	if m.Model != nil && len(m.Frames) == 1 && !(m.Tolerance > 0) { // a scene, which must get the same answer as from the engine
		tracks.Tolerance = ontology.DefaultTolerance(m.Frames[0])
	}
	request := evidence.Request{Clock: clock.Clock{FPS: m.FPS, Frames: len(m.Frames)}, Ground: m.Ground, Unjointed: unjointed(m, tracks), Together: len(m.Declared) > 0}
	// Where a tracker gives only boxes, the lowest of them shows one surface among many, and no floor.
	if m.Ground.Estimated && m.Model == nil && !slices.ContainsFunc(tracks.Objects, func(o objects.Object) bool { return !o.Bound }) {
		request.Ground = movie.Ground{Absent: true}
	}
	return evidence.Gather(ctx, tracks, request)
}

func (o *Observation) newBuilder() *model.Builder {
	return model.NewBuilder(o.story, len(o.given.Frames[0]))
}

// Movie returns the movie that was observed, as a still camera would have seen it.
func (o *Observation) Movie() *movie.Movie { return o.shot.Movie }

// Shot returns the camera's motion.
func (o *Observation) Shot() *camera.Shot { return o.shot }

// Ground returns the floor that was assumed.
func (o *Observation) Ground() movie.Ground { return o.story.Ground }

// FloorAt returns the floor as the movie's own frame shows it, beneath the middle of the scenery.
func (o *Observation) FloorAt(frame int) movie.Ground {
	floor := o.story.Ground
	if o.shot.Moves() && !floor.Absent {
		floor.Level = o.shot.View(frame).Point(movie.Point{X: o.shot.Middle().X, Y: floor.Level}).Y
	}
	return floor
}

// Tracks returns the objects' cleaned geometry.
func (o *Observation) Tracks() *objects.Tracks { return o.story.Tracks }

// Objects returns the objects with their names, in the order of the tracks.
func (o *Observation) Objects() []timeline.Object { return o.objects }

// Friction returns the coefficient that was assumed wherever nothing called for more.
func (o *Observation) Friction() float64 { return o.story.Friction }

// Size returns the diagonal of the box around an object.
func (o *Observation) Size(object int) float64 { return o.story.Things[object].Size }

// Moving returns the frames in which an object shifts or turns. For an articulated one, that is its centre of mass.
func (o *Observation) Moving(object int) timeline.Spans { return o.story.Things[object].Moving }

// Absent returns the frames in which an object is out of view, and its place cannot be worked out.
func (o *Observation) Absent(object int) timeline.Spans { return o.story.Things[object].Absent }

// Count returns the number of frame steps nearest to a time, and at least one.
func (o *Observation) Count(seconds float64) int { return o.story.Count(seconds) }

// Travels is [evidence.Evidence.Travels].
func (o *Observation) Travels(candidates, present timeline.Spans, size float64, headway func(from, to int) float64) timeline.Spans {
	return o.story.Travels(candidates, present, size, headway)
}

// SceneAt returns one frame under its model, with every segment and object at its own index.
// The relations of that frame are the linear program's answer to it.
func (o *Observation) SceneAt(frame int) *ontology.Scene { return o.sceneAt(o.newBuilder(), frame) }

func (o *Observation) sceneAt(builder *model.Builder, frame int) *ontology.Scene {
	var scene *ontology.Scene
	if m := o.given; m.Model == nil {
		scene = builder.Whole(frame)
	} else {
		scene = &ontology.Scene{Segments: m.Frames[frame], Ground: m.Ground, Tolerance: o.story.Tracks.Tolerance, Model: *m.Model, Masses: o.story.Masses}
		scene.Model.Friction = o.story.Friction
		for _, object := range o.objects {
			scene.Objects = append(scene.Objects, movie.Object{Segments: object.Segments, Tags: object.Tags})
		}
	}
	scene.SegmentIDs = o.given.SegmentIDs
	for i, object := range o.objects {
		scene.Objects[i].Name = object.Name
	}
	return scene
}
