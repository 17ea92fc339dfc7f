package perception_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/perception/film"
)

// In each pair of clips here the same things touch at the same times, so no graph of what touches what can tell the two apart.

// sameContacts checks that, in every frame up to the last one given.
func sameContacts(t *testing.T, one, other seen, last int) {
	t.Helper()
	contacts := func(s seen, frame int) []string {
		return slices.Sorted(slices.Values(slices.DeleteFunc(relationsAt(s.Relations, frame), func(r string) bool { return !strings.HasPrefix(r, "contacts") })))
	}
	for frame := range last + 1 {
		if a, b := contacts(one, frame), contacts(other, frame); !slices.Equal(a, b) {
			t.Fatalf("frame %d: contacts are %q in one clip and %q in the other", frame, a, b)
		}
	}
}

// placing is a clip in which a hand lowers a plank until it lies on the table with its centre at x, and keeps hold of its far end until 2.5 s.
// The table's edge is at 0.5.
func placing(x float64, after film.Path) film.Sketch {
	s, way := film.New(3.5), film.Eased(0, x, 1.1, 0.5, x, 1.1, 1.5, x, 0.7)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("plank", film.Box(0.8, 0.04), way.Then(2.5, after))
	s.Add("hand", film.Hand(0.1), way.Plus(0.3, 0.04).Then(2.5, film.Eased(2.5, x+0.3, 0.74, 3, x+0.3, 1.3)))
	return s
}

func TestAPlankIsPutDownOnlyIfItWouldStay(t *testing.T) {
	stays := perceive(t, placing(0.45, film.Still(0.45, 0.7)))
	overhangs := perceive(t, placing(0.55, film.Still(0.55, 0.7).DroppedAt(2.5, 0)))
	sameContacts(t, stays, overhangs, 74)
	stays.events("put-down hand plank table")
	stays.at(60, "not attached hand plank", "supports table plank")
	overhangs.at(60, "attached hand plank", "supports hand plank")
	if overhangs.has("put-down") {
		t.Errorf("the plank that overhangs is put down: %v", overhangs.Events)
	}
}

func TestAWeightDecidesWhetherAPlankIsPutDown(t *testing.T) {
	loaded := func(x float64) seen {
		s := placing(0.55, film.Still(0.55, 0.7))
		s.Frames, s.Agents = s.Frames[:75], []string{"hand"}
		s.Add("weight", film.Box(0.15, 0.15), film.Eased(0, x, 1.14, 0.5, x, 1.14, 1.5, x, 0.74))
		return perceive(t, s)
	}
	inside, outside := loaded(0.25), loaded(0.65)
	sameContacts(t, inside, outside, 74)
	inside.events("put-down hand plank table")
	outside.events()
}
