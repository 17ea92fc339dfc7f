package stage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/abigail/abigail/internal/sim/simtest"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// The scenery of the tests: a table from x = 0.3 to 1.5, and who stands or hovers before it.
const (
	table   = `{"name": "table", "kind": "table", "x": 0.9}`
	box     = table + `, {"name": "box", "kind": "box", "on": "table", "x": 0.6}`
	ann     = `{"name": "ann", "kind": "person"}`
	hand    = `{"name": "hand", "kind": "hand"}`
	twosome = ann + `, {"name": "bo", "kind": "person", "x": 1.3, "facing": "left"}`
)

func script(things, agents, steps string) string {
	return fmt.Sprintf(`{"things": [%s], "agents": [%s], "steps": [%s]}`, things, agents, steps)
}

func try(t testing.TB, text string) (*Clip, error) {
	t.Helper()
	variants, err := storyboard.Read("test", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return Play(t.Context(), variants[0].Storyboard)
}

func play(t testing.TB, things, agents, steps string) *Clip {
	t.Helper()
	clip, err := try(t, script(things, agents, steps))
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

// bounds returns the box around an object in a frame. Frame -1 is the last.
func (c *Clip) bounds(name string, frame int) movie.Box {
	picture := c.Movie.Frames[(frame+len(c.Movie.Frames))%len(c.Movie.Frames)]
	object := c.Movie.Objects[slices.IndexFunc(c.Movie.Objects, func(o movie.Object) bool { return o.Name == name })]
	return movie.Bounds(picture[object.Segments[0] : object.Segments[0]+len(object.Segments)])
}

func TestThingsEndWhereTheScriptSendsThem(t *testing.T) {
	for _, c := range []struct {
		name, things, agents, steps string
		x, bottom, height, within   float64 // of the last thing
	}{
		{"placed", box, ann, `{"do": "grasp", "thing": "box"}, {"do": "place", "on": "table", "x": 0.95}`, 0.95, 0.75, 0.15, 0.001},
		{"put back and released", box, ann, `{"do": "lift", "thing": "box", "dx": 0.1}, {"do": "place"}, {"do": "release"}, {"do": "release", "thing": "box"}`, 0.7, 0.75, 0.15, 0.001},
		{"put back under a table", table + `, {"name": "box", "kind": "box", "x": 0.9}`, hand, `{"do": "lift", "thing": "box"}, {"do": "place"}`, 0.9, 0, 0.15, 0.001},
		{"placed on its side", box, hand, `{"do": "grasp", "thing": "box"}, {"do": "place", "x": 2, "angle": 90}`, 2, 0, 0.2, 0.001},
		{"levelled", box, hand, `{"do": "lift", "thing": "box"}, {"do": "turn", "angle": 20}, {"do": "place", "on": "table"}`, 0.9, 0.75, 0.15, 0.001},
		{"pulled", box, hand, `{"do": "grasp", "thing": "box"}, {"do": "move", "dx": -0.15}, {"do": "release"}`, 0.45, 0.75, 0.15, 0.001},
		{"pushed with steps", box, ann, `{"do": "push", "thing": "box", "dx": 0.6}`, 1.2, 0.75, 0.15, 0.002},
		{"carried over a table", table + `, {"name": "cup", "kind": "cup", "x": 0}`, `{"name": "ann", "kind": "person", "x": -0.5}`,
			`{"do": "lift", "thing": "cup"}, {"do": "walk", "x": 2}, {"do": "place"}`, 2.5, 0, 0.13, 0.001},
		{"thrown to a spot", `{"name": "box", "kind": "box", "bounce": 0, "friction": 10}`, hand, `{"do": "lift", "thing": "box"}, {"do": "throw", "x": 1, "angle": 80}`, 1, 0, 0.15, 0.01},
		{"toppled", table + `, {"name": "bottle", "kind": "bottle", "on": "table", "x": 0.6}`, hand, `{"do": "push", "thing": "bottle", "level": 0.9, "dx": 0.15}`, 0.8, 0.75, 0.09, 0.05},
		{"in a cup", `{"name": "cup", "kind": "cup", "x": 1, "width": 0.4}, {"name": "box", "kind": "box"}`, hand, `{"do": "grasp", "thing": "box"}, {"do": "place", "on": "cup"}`, 1, 0, 0.15, 0.001},
		{"riding a tray", `{"name": "tray", "kind": "plank"}, {"name": "box", "kind": "box", "on": "tray"}`, hand, `{"do": "grasp", "thing": "tray"}, {"do": "place", "x": 2}`, 2, 0.04, 0.15, 0.001},
		{"turned round after stooping", `{"name": "box", "kind": "box", "x": 0.5}`, ann,
			`{"do": "lift", "thing": "box"}, {"do": "face", "side": "left"}, {"do": "place", "x": -0.6}, {"do": "walk", "dx": 1}`, -0.6, 0, 0.15, 0.001},
		{"turned round at a table", box, ann,
			`{"do": "walk", "to": "box"}, {"do": "lift", "thing": "box"}, {"do": "face", "side": "left"}, {"do": "wait", "agent": "ann", "seconds": 1}, {"do": "place", "x": -0.4}`, -0.4, 0, 0.15, 0.001},
		{"posed", box, "", `{"do": "pose", "thing": "box", "keys": [{"time": 1, "y": 2}, {"time": 2, "x": -1, "angle": 90}]}`, -1, 1.9, 0.2, 0.001},
		{"carried by two", box, twosome, `{"do": "grasp", "agent": "ann", "thing": "box"}, {"do": "grasp", "agent": "bo", "thing": "box"}, {"do": "lift", "agent": "bo"}`, 0.6, 1.05, 0.15, 0.001},
	} {
		t.Run(c.name, func(t *testing.T) {
			clip := play(t, c.things, c.agents, c.steps)
			end := clip.bounds(clip.Log.Bodies[len(clip.Log.Bodies)-1].Name, -1)
			simtest.NearAll(t, "x, bottom and height", []float64{middle(end), end.Min.Y, end.Max.Y - end.Min.Y}, []float64{c.x, c.bottom, c.height}, c.within)
		})
	}
}

func TestImpossibleStepsAreNamed(t *testing.T) {
	const lift = `{"do": "lift", "thing": "box"}, `
	for _, c := range [][4]string{
		{`{"name": "box", "kind": "box", "x": 3}`, ann, `{"do": "reach", "x": 3, "y": 1}`, `step 1 (reach): the point (3.00, 1.00) is out of reach for "ann" by 1.7`},
		{`{"name": "box", "kind": "box", "y": 1}`, "", "", `thing 1 ("box"): it floats`},
		{box + `, {"name": "cup", "kind": "cup", "on": "table", "x": 2}`, "", "", `thing 3 ("cup"): at x = 2.00 it would float beside "table"`},
		{box + `, {"name": "cup", "kind": "cup", "on": "table", "x": 0.7}`, "", "", `thing 3 ("cup"): it overlaps "box"`},
		{`{"name": "big", "kind": "box", "width": 1, "height": 1}, {"name": "in", "kind": "ball", "y": 0.4, "velocity": [0, 0]}`, "", "", `it overlaps "big"`},
		{box, hand, lift + `{"do": "place", "on": "table", "x": 2}`, `step 2 (place): "box": at x = 2.00 it would float`},
		{box, hand, lift + `{"do": "place", "x": 0.4}`, `step 2 (place): there "box" would overlap "table"`},
		{box, hand, lift + `{"do": "move", "dy": -0.6}`, `step 2 (move): at 3.11 s "box" would overlap "table"`},
		{box, hand, lift + `{"do": "place", "on": "box"}`, `on itself`},
		{box, hand, `{"do": "release"}`, `step 1 (release): "hand" holds nothing`},
		{box, hand, `{"do": "grasp", "thing": "table"}`, `"table" is fixed`},
		{box, hand, lift + `{"do": "push", "thing": "box", "dx": 1}`, `"box" is held by "hand"`},
		{box, hand, `{"do": "walk", "dx": 1}`, `has no legs`},
		{box, hand, `{"do": "catch", "thing": "box"}`, `does not fly within reach`},
		{box, hand, lift + `{"do": "throw", "x": 2, "y": 9, "angle": 10}`, `step 2 (throw): no throw at this "angle"`},
		{box, ann, `{"do": "pose", "keys": [{"time": 1, "y": 4}]}`, `step 1 (pose): at 0.`},
		{box, ann, `{"do": "together", "tracks": [[{"do": "jump"}], [{"do": "rest"}]]}`, `track 2, step 1 (rest): "ann" is still busy with`},
		{box, "", `{"do": "wait", "until": "impact", "thing": "box", "seconds": 1}`, `no impact came within 1 s`},
		{`{"name": "ball", "kind": "ball", "y": 3, "velocity": [0, 0]}`, hand, `{"do": "grasp", "thing": "ball"}`, `moved away before`},
		{box, "", `{"do": "wait", "seconds": 600}`, `step 1 (wait): the clip would last over 600 s`},
	} {
		if _, err := try(t, script(c[0], c[1], c[2])); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%s\n got %v\nwant %s", c[2], err, c[3])
		}
	}
}

func examples(t testing.TB) (texts [][]byte) {
	names, _ := fs.Glob(storyboard.Examples(), "*.json")
	for _, name := range names {
		data, err := fs.ReadFile(storyboard.Examples(), name)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, data)
	}
	return texts
}

func TestExamplesAreRigidContinuousAndBalanceTheirEnergy(t *testing.T) {
	for _, text := range examples(t) {
		clip, err := try(t, string(text))
		if err != nil {
			t.Fatal(err)
		}
		frames := clip.Movie.Frames
		for f := 1; f < len(frames); f++ {
			for i, s := range frames[f] {
				if math.Abs(s.Len()-frames[0][i].Len()) > 1e-5 || min(s.A.Y, s.B.Y) < -1e-4 || s.A.Sub(frames[f-1][i].A).Len() > 0.25 {
					t.Fatalf("%.120s\nsegment %d in frame %d is %v, after %v", text, i, f, s, frames[f-1][i])
				}
			}
		}
		var peak, worst float64
		for _, b := range clip.Log.Energy {
			peak, worst = max(peak, b.Kinetic+b.Potential), max(worst, math.Abs(b.Error))
		}
		simtest.Near(t, "error of the balance", worst, 0, 0.01*peak)
	}
}

func TestLogTimesAFallExactly(t *testing.T) {
	log := play(t, `{"name": "box", "kind": "box", "y": 1, "velocity": [0, 0]}`, "", "").Log
	if e := log.Events[0]; e.Kind != "impact" || !slices.Equal(e.Bodies, []string{"box", "ground"}) {
		t.Fatalf("the first event is %+v", e)
	}
	simtest.Near(t, "time", float64(log.Events[0].Time), math.Sqrt(2/9.8), 1e-7)
}

func TestJumpFliesOnAParabola(t *testing.T) {
	clip, highest, aloft := play(t, "", ann, `{"do": "jump", "dy": 0.49, "dx": 1}`), 0.0, 0.0
	for frame := range clip.Movie.Frames {
		if feet := clip.bounds("ann", frame).Min.Y; feet > 0 {
			highest, aloft = max(highest, feet), aloft+1.0/30
		}
	}
	simtest.NearAll(t, "height and distance", []float64{highest, middle(clip.bounds("ann", -1)) - middle(clip.bounds("ann", 0))}, []float64{0.49, 1}, 0.002)
	simtest.Near(t, "seconds aloft", aloft, 2*math.Sqrt(0.1), 1.0/30)
}

func TestNoiseAndShuffleKeepTheLabelsTrue(t *testing.T) {
	exact := play(t, box, hand, `{"do": "wait", "seconds": 5}`)
	noisy, err := try(t, `{"anonymous": true, "jitter": 0.002, "missing": 0.1, `+script(box, hand, `{"do": "wait", "seconds": 5}`)[1:])
	if err != nil {
		t.Fatal(err)
	}
	var seen, all, squares float64
	for _, frame := range noisy.Movie.Frames {
		for _, i := range noisy.Labels.Objects[0].Segments {
			if all++; frame[i].Seen() {
				seen, squares = seen+1, squares+math.Pow(max(frame[i].A.Y, frame[i].B.Y)-exact.bounds("table", 0).Max.Y, 2)
			}
		}
	}
	simtest.Near(t, "share seen", seen/all, 0.9, 0.05)
	simtest.Near(t, "jitter of the table's top", math.Sqrt(squares/seen), 0.002, 0.0003)
	if noisy.Movie.Objects != nil || slices.Equal(noisy.Labels.Objects[0].Segments, exact.Labels.Objects[0].Segments) {
		t.Error("the movie is not anonymous")
	}
}

func TestPlayStopsWhenCancelled(t *testing.T) {
	variants, _ := storyboard.Read("test", examples(t)[1], nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Play(ctx, variants[0].Storyboard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzPlay(f *testing.F) {
	for _, text := range examples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		variants, err := storyboard.Read("fuzz", data, nil)
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if clip, err := Play(ctx, variants[0].Storyboard); err == nil && clip.Labels.Frames != len(clip.Movie.Frames) {
			t.Errorf("%d frames are labelled, of %d", clip.Labels.Frames, len(clip.Movie.Frames))
		}
	})
}

// BenchmarkTenSeconds plays and labels a clip of ten seconds with walking, a throw and a ball that bounces and rolls.
func BenchmarkTenSeconds(b *testing.B) {
	const steps = `{"do": "grasp", "thing": "box"}, {"do": "place", "on": "table", "x": 0.9}, {"do": "walk", "to": "ball"},
		{"do": "lift", "thing": "ball"}, {"do": "throw", "x": 3}`
	var seconds float64
	for b.Loop() {
		seconds = float64(len(play(b, box+`, {"name": "ball", "kind": "ball", "on": "table", "x": 1.3}`, ann, steps).Movie.Frames)) / 30
	}
	b.ReportMetric(seconds, "clip-seconds")
	b.ReportMetric(seconds*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}
