package corpus

import (
	"maps"
	"testing"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func TestObjectsAreMatchedByTheirBoxes(t *testing.T) {
	diagonal := func(x, y float64) movie.Segment { // of a box of 32 pixels, and so of 40 with its margin
		return movie.Segment{A: movie.Point{X: x, Y: -y}, B: movie.Point{X: x + 32, Y: -y - 32}}
	}
	m := &movie.Movie{FPS: 20, YDown: true}
	for frame := range 11 {
		m.Frames = append(m.Frames, movie.Frame{diagonal(float64(10*frame), 50), diagonal(303, 0), diagonal(301, 0), diagonal(518, 0)})
	}
	analysis := &timeline.Analysis{FPS: 20, Frames: 11}
	for i, name := range []string{"mover", "near", "nearer", "astray"} {
		analysis.Objects = append(analysis.Objects, timeline.Object{Name: name, Segments: []int{i}})
		analysis.Events = append(analysis.Events, timeline.Event{Verb: "fall", Roles: timeline.Roles{{Name: "patient", Object: name}}})
	}
	// The labels run at half the rate. The last overlap is 22/58, and its name counts for nothing.
	labels, err := timeline.ParseLabels("labels", []byte(`{"fps": 10, "partial": true, "events": [], "objects": [
		{"name": "ball", "boxes": [[4, 80, 50, 112, 82], [99, 132, 82, 100, 50]]},
		{"name": "box", "boxes": [[0, 300, 0, 332, 32]]},
		{"name": "astray", "boxes": [[0, 500, 0, 532, 32]]},
		{"name": "remark", "boxes": "none yet"}]}`))
	if err != nil || len(labels.Warnings) != 1 {
		t.Fatal(labels, err)
	}
	c := Compare(Locate(labels, m, analysis.Objects), analysis)
	if want := map[string]string{"ground": "ground", "mover": "ball", "nearer": "box"}; !maps.Equal(c.Names, want) {
		t.Errorf("matched %v", c.Names)
	}
	if c.Objects != (Counts{Hit: 2, Missed: 1}) || c.Verbs["fall"] != (Counts{False: 2}) {
		t.Errorf("objects %+v, falls %+v", c.Objects, c.Verbs["fall"])
	}
	if labels.Objects[0].Segments != nil || labels.Objects[0].Boxes[0][0] != 4 {
		t.Errorf("the labels were changed: %+v", labels.Objects[0])
	}
}
