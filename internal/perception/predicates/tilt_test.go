package predicates_test

import (
	"math"
	"testing"

	"github.com/abigail/abigail/events"
	sketch "github.com/abigail/abigail/internal/perception/film"
)

// tippingLimit returns a thing's limit in a frame, and whether it has one.
func tippingLimit(source events.Source, name string, frame int) (degrees float64, has bool) {
	for _, fact := range source.Facts("tipping-limit", []events.Term{{Entity: events.Free}}) {
		if source.Entities()[fact.Args[0].Entity].Name == name && fact.True.Contains(frame) {
			return fact.Value(frame), true
		}
	}
	return 0, false
}

// A hand takes a cube from well inside a table, sets it down with its centre 2 cm from the edge, and leaves.
func TestAThingBecomesPrecariousWhereItIsPut(t *testing.T) {
	s := sketch.New(4)
	carried := sketch.Eased(0, 0, 0.7, 1, 0, 0.7, 1.5, 0.25, 1, 2, 0.48, 0.7)
	s.Add("table", sketch.Table(2, 0.7), sketch.Still(-0.5, 0))
	s.Add("cube", sketch.Box(0.2, 0.2), carried)
	s.Add("hand", sketch.Hand(0.2), sketch.Eased(0, 0, 1.4, 0.8, 0, 0.9, 1, 0, 0.9, 1.5, 0.25, 1.2, 2, 0.48, 0.9, 2.3, 0.48, 0.9, 3, 0.48, 1.4))
	source := observe(t, s.Movie)
	for frame, want := range map[int]float64{5: 45, 45: 90, 110: math.Atan(0.02/0.1) * 180 / math.Pi} {
		if got, has := tippingLimit(source, "cube", frame); !has || math.Abs(got-want) > 0.1 {
			t.Errorf("in frame %d the cube's limit is %v, %v; want %v", frame, got, has, want)
		}
	}
	if _, has := tippingLimit(source, "hand", 5); has {
		t.Error("an agent has a limit")
	}
}

func TestTheLimitOnASurfaceThatIsNotDrawnIsUnknown(t *testing.T) {
	s := sketch.New(4)
	s.Add("rug", sketch.Box(3, 0.02), sketch.Still(0, 0))
	s.Add("cube", sketch.Box(0.2, 0.2), sketch.Eased(0, 0, 0.7, 1, 0, 0.7, 2, 0.3, 1.2))
	s.Add("hand", sketch.Hand(0.2), sketch.Eased(0, 0, 1.4, 0.8, 0, 0.9, 1, 0, 0.9, 2, 0.3, 1.4))
	if got, has := tippingLimit(observe(t, s.Movie), "cube", 5); !has || !math.IsNaN(got) {
		t.Errorf("the limit is %v, %v", got, has)
	}
}

// The first two things that are asked about are solved alone, and the rest together.
func TestALimitDoesNotDependOnWhatWasAskedBefore(t *testing.T) {
	shared := observe(t, clip(t, "edge"))
	for _, name := range []string{"table", "book", "candle", "box"} {
		got, _ := tippingLimit(shared, name, 0)
		if want, _ := tippingLimit(observe(t, clip(t, "edge")), name, 0); got != want || got == 0 {
			t.Errorf("%s has the limit %v, and alone %v", name, got, want)
		}
	}
}
