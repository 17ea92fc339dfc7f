package stability

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/perception/camera"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"golang.org/x/text/unicode/norm"
)

// Subject is the frame that is asked about, under its model.
type Subject struct {
	movie *movie.Movie
	frame int
	// whole is the scene as drawn, and scene is what is left of it without the removed objects.
	whole, scene *ontology.Scene
	removed      []int
	// view takes the scene to the frame as the file has it, in which the floor is at that level.
	view  camera.View
	floor movie.Ground
	// unknown names the objects whose support the timeline leaves open.
	unknown []string
	// agents lists the objects that perception found to move themselves.
	agents []int
}

// Request says which scene of a movie is meant.
type Request struct {
	Frame int
	// Friction, if set, replaces the model's coefficient, or the one that is assumed.
	Friction *float64
	// VerdictOnly spares the search for objects where the verdict does not need them.
	VerdictOnly bool
	// Sampled says that chances will be asked for, which are those of objects.
	Sampled bool
	// Without names objects to take away. "ground" is the floor.
	Without []string
}

// Choose builds the scene. A given model is checked, and applied to the frame as drawn. Otherwise the whole movie is observed.
func Choose(ctx context.Context, m *movie.Movie, r Request) (*Subject, error) {
	if r.Frame < 0 || r.Frame >= len(m.Frames) {
		return nil, fmt.Errorf("there is no frame %d; the frames are 0 to %d", r.Frame, len(m.Frames)-1)
	}
	s := &Subject{movie: m, frame: r.Frame, view: camera.Still, floor: m.Ground}
	whole, err := s.sceneOf(ctx, m, r)
	if err != nil {
		return nil, err
	}
	s.whole, s.scene = whole, whole
	for _, name := range r.Without {
		o, err := s.find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(s.removed, o) {
			s.removed = append(s.removed, o)
		}
	}
	if len(s.removed) > 0 {
		s.scene = whole.Without(s.removed...)
	}
	return s, nil
}

func (s *Subject) sceneOf(ctx context.Context, m *movie.Movie, r Request) (*ontology.Scene, error) {
	observed := func(m *movie.Movie) (*ontology.Scene, error) {
		o, err := observation.Observe(ctx, m, observation.Options{Friction: r.Friction})
		if err != nil {
			return nil, err
		}
		s.view, s.floor = o.Shot().View(r.Frame), o.FloorAt(r.Frame)
		for i, object := range o.Objects() {
			if !o.Absent(i).Contains(r.Frame) && o.SupportUnknown(i, r.Frame) {
				s.unknown = append(s.unknown, object.Name)
			}
			if object.Agent {
				s.agents = append(s.agents, i)
			}
		}
		return o.SceneAt(r.Frame), nil
	}
	toleranceComesFromJitter := m.Tolerance == 0 && len(m.Frames) > 1
	if m.Model == nil || len(m.Declared) > 0 || toleranceComesFromJitter {
		return observed(m)
	}
	scene := &ontology.Scene{
		Segments: m.Frames[r.Frame], SegmentIDs: m.SegmentIDs, Objects: m.Objects,
		Ground: m.Ground, Tolerance: m.Tolerance, Model: *m.Model, Masses: m.MassesOf(m.Objects),
	}
	if scene.Tolerance == 0 {
		scene.Tolerance = ontology.DefaultTolerance(scene.Segments)
	}
	if r.Friction != nil {
		scene.Model.Friction = *r.Friction
	}
	if err := scene.Check(); err != nil {
		return nil, fmt.Errorf("frame %d: %w", r.Frame, err)
	}
	named := 0
	for _, o := range m.Objects {
		named += len(o.Segments)
	}
	weighed := 0
	for _, mass := range scene.Masses {
		if mass > 0 {
			weighed++
		}
	}
	asksOfObjects := !r.VerdictOnly || r.Sampled || len(r.Without) > 0
	needsObjects := weighed < len(m.Mass) || asksOfObjects && named < len(scene.Segments)
	if !needsObjects {
		return scene, nil
	}
	exact := *m
	exact.Tolerance = scene.Tolerance
	return observed(&exact)
}

func (s *Subject) find(name string) (int, error) {
	names := []string{movie.GroundName}
	for _, o := range s.whole.Objects {
		names = append(names, o.Name)
	}
	if k := slices.Index(names, norm.NFC.String(name)); k >= 0 {
		return ontology.Floor + k, nil
	}
	hint := suggest.Hint(name, names)
	if hint == "" {
		hint = fmt.Sprintf("; the names begin %q", names[:min(len(names), namesInHint)])
	}
	return 0, fmt.Errorf("there is no object %q to take away%s", name, hint)
}

const namesInHint = 8

// HeldUpByGuess reports whether joints or unseen supports were hypothesised for a single picture, in which nothing could show them.
func (s *Subject) HeldUpByGuess() bool {
	assumed := len(s.scene.Model.Joints) + len(s.scene.Model.Grounded)
	return s.scene.Hypothesised && assumed > 0 && len(s.movie.Frames) == 1
}

// Scene returns the scene without what was taken away.
func (s *Subject) Scene() *ontology.Scene { return s.scene }

func (s *Subject) name(o int) string {
	if o == ontology.Floor {
		return movie.GroundName
	}
	return s.whole.Objects[o].Name
}

func (s *Subject) names(objects []int) []string {
	names := make([]string, len(objects))
	for k, o := range objects {
		names[k] = s.name(o)
	}
	return names
}
