package perception_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// TestEveryFrameHasOneAnswer solves each frame's scene afresh, as explain, stability and the viewer do, and compares it with the timeline.
func TestEveryFrameHasOneAnswer(t *testing.T) {
	t.Run("corpus", func(t *testing.T) { checkAnswers(t, testenv.Path("corpus", "data")) })
	t.Run("trackers", func(t *testing.T) { checkAnswers(t, testenv.Shared(t, "real", "tracked")) })
	t.Run("filmed", func(t *testing.T) { checkAnswers(t, testenv.Shared(t, "filmed")) })
	t.Run("everyday", func(t *testing.T) { checkAnswers(t, testenv.Shared(t, "everyday")) })
}

func checkAnswers(t *testing.T, folder string) {
	t.Parallel()
	var engine ontology.Engine
	for _, clip := range clipsIn(t, folder) {
		m := read(t, clip.Movie)
		o, err := observation.Observe(t.Context(), m, observation.Options{})
		if err != nil {
			t.Fatal(err)
		}
		relations, unknown, next := o.Relations(), o.Unknown(), 0
		for _, stretch := range o.Models() {
			if stretch.Start != next {
				t.Errorf("%s: a stretch starts at %d, want %d", clip.Name, stretch.Start, next)
			}
			for next = stretch.Start; next <= stretch.End; next++ {
				scene := o.SceneAt(next)
				support, err := engine.Support(scene)
				if err != nil {
					t.Fatalf("%s, frame %d: %v", clip.Name, next, err)
				}
				open := relationsAt(unknown, next)
				if got, want := supportsIn(relations, next), supportsOf(scene, support, open); !slices.Equal(got, want) {
					t.Fatalf("%s, frame %d: the timeline has\n%q, and the program says\n%q", clip.Name, next, got, want)
				}
				if support.Stable != stretch.Stable {
					t.Fatalf("%s, frame %d: stable is %v, but the program says %v", clip.Name, next, stretch.Stable, support.Stable)
				}
			}
		}
		if next != len(m.Frames) {
			t.Errorf("%s: the stretches end at %d of %d frames", clip.Name, next, len(m.Frames))
		}
	}
}

func supportsIn(relations []timeline.Relation, frame int) (lines []string) {
	for _, r := range relations {
		if r.Contains(frame) && r.Relation == timeline.Supported {
			lines = append(lines, "supported "+r.Args[0])
		} else if r.Contains(frame) && r.Relation == timeline.Supports {
			lines = append(lines, fmt.Sprint("supports ", r.Args[0], " ", r.Args[1], " ", r.Kind, " ", r.Direction, " ", !r.Indirect))
		}
	}
	slices.Sort(lines)
	return lines
}

// supportsOf lists an answer in the same form, less what the timeline leaves open.
func supportsOf(scene *ontology.Scene, support ontology.Support, open []string) (lines []string) {
	add := func(claim, manner string) {
		if !slices.Contains(open, claim) {
			lines = append(lines, claim+manner)
		}
	}
	for i, supported := range support.Supported {
		if supported {
			add("supported "+scene.Objects[i].Name, "")
		}
	}
	for _, s := range support.Supports {
		by := movie.GroundName
		if s.By != ontology.Floor {
			by = scene.Objects[s.By].Name
		}
		add("supports "+by+" "+scene.Objects[s.Of].Name, fmt.Sprint(" ", string(s.Kind), " ", string(s.Direction), " ", s.Direct))
	}
	slices.Sort(lines)
	return lines
}

// TestModelsFitThePicture puts each hypothesised model to the test that a given one must pass.
func TestModelsFitThePicture(t *testing.T) {
	for _, clip := range clipsIn(t, testenv.Path("corpus", "data")) {
		o, err := observation.Observe(t.Context(), read(t, clip.Movie), observation.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, stretch := range o.Models() {
			frame := (stretch.Start + stretch.End) / 2
			scene := o.SceneAt(frame)
			for _, j := range scene.Model.Joints { // a hand that strays is still on what it holds
				scene.Tolerance = max(scene.Tolerance, scene.Segments[j.A].Distance(scene.Segments[j.B]))
			}
			if err := scene.Check(); err != nil {
				t.Errorf("%s, frame %d: %v", clip.Name, frame, err)
			}
		}
	}
}
