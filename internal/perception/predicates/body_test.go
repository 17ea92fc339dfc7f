package predicates_test

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/movie"
)

// dropped shows a box of side 0.2 that falls a metre from rest, and rebounds once with a part of its speed.
func dropped(fps, rebound float64) (m *movie.Movie, speed float64) {
	const gravity = 9.81
	speed = math.Sqrt(2 * gravity)
	m = &movie.Movie{FPS: fps, Objects: []movie.Object{{Name: "box", Segments: []int{0, 1, 2, 3}}}}
	for f := 0.0; f < 1.5*fps; f++ {
		y := 1 - gravity*f*f/fps/fps/2
		if since := f/fps - speed/gravity; since > 0 {
			y = max(0, rebound*speed*since-gravity*since*since/2)
		}
		m.Frames = append(m.Frames, box(0, y, 0.2, 0.2))
	}
	return m, speed
}

func TestSpeedAndImpactAreThoseOfPhysics(t *testing.T) {
	const size = 0.2 * math.Sqrt2
	for _, fps := range []float64{15, 24, 30, 60, 120} {
		for _, rebound := range []float64{0, 0.6} {
			m, speed := dropped(fps, rebound)
			for _, source := range []events.Source{observe(t, m), observe(t, mirrored(m))} {
				thing, frame := []events.Term{{Entity: 0}}, int(math.Round(0.35*fps))
				moving := source.Facts("speed", thing)[0]
				if got, want := moving.Value(frame), 9.81*(float64(frame)-0.5)/fps/size; math.Abs(got/want-1) > 0.06 || moving.Value(len(m.Frames)-1) != 0 {
					t.Errorf("at %g fps the speed is %g, want %g, and 0 at the end", fps, got, want)
				}
				hits := source.Facts("impact", append(thing, events.Term{Entity: 1}))
				if len(hits) != 1 || hits[0].True.Len() > 3*int(math.Ceil(fps/15)) {
					t.Fatalf("at %g fps with a rebound of %g the impacts are %v", fps, rebound, hits)
				}
				if got, want := hits[0].Value(hits[0].True[0].Start), (1+rebound)*speed/size; math.Abs(got/want-1) > 0.12 {
					t.Errorf("at %g fps with a rebound of %g the impact is %g, want %g", fps, rebound, got, want)
				}
			}
		}
	}
}

func TestPuttingDownIsGentle(t *testing.T) {
	expect(t, observe(t, clip(t, "topple-miss")), "impact(bottle, table) > -1", "not impact(bottle, table) > 2", "not impact(table, _) > -1")
}

func TestHandsAndFeetOfAWalker(t *testing.T) {
	m := clip(t, "carry-yes")
	o := must(observation.Observe(t.Context(), m, observation.Options{}))
	source := predicates.New(o)
	feet, hands := 0, 0
	for _, object := range o.Objects() {
		for _, part := range object.Parts {
			var segments []movie.Segment
			for _, i := range part.Segments {
				segments = append(segments, m.Frames[0][i])
			}
			bounds := movie.Bounds(segments)
			isFoot, isHand := len(ask(t, source, "foot("+part.Name+")").True) > 0, len(ask(t, source, "hand("+part.Name+")").True) > 0
			grips := len(ask(t, source, "grips("+part.Name+", box)").True) > 0
			if isFoot != (bounds.Min.Y < 0.1) || grips && !isHand || isHand && (isFoot || bounds.Max.Y > 1.25) {
				t.Errorf("%s lies in %v: foot %v, hand %v, grips %v", part.Name, bounds, isFoot, isHand, grips)
			}
			if isFoot {
				feet++
			} else if isHand {
				hands++
			}
		}
	}
	if feet < 2 || hands < 1 || hands > 2 {
		t.Errorf("%d feet and %d hands", feet, hands)
	}
}

func TestHandsNeedNotGrip(t *testing.T) {
	// An arm waves from a trunk whose legs never bend, so that there is no part to call a foot.
	m := &movie.Movie{FPS: 30}
	for f := range 60 {
		shoulder, swing := movie.Point{Y: 1.4}, math.Sin(float64(f)/6)
		elbow := shoulder.Add(movie.Point{X: 0.3}.Rotate(-0.8 + 0.4*swing))
		tip := elbow.Add(movie.Point{X: 0.3}.Rotate(-0.3 - 0.6*swing))
		m.Frames = append(m.Frames, slices.Concat(movie.Frame{{A: shoulder, B: elbow}, {A: elbow, B: tip}},
			line(-0.2, 0, 0, 0.8, 0.2, 0), line(0, 0.8, 0, 1.4, 0, 1.8)))
	}
	o := must(observation.Observe(t.Context(), m, observation.Options{}))
	source := predicates.New(o)
	expect(t, source, "hand(_)", "not foot(_)")
	for _, part := range o.Objects()[0].Parts {
		if isHand := len(ask(t, source, "hand("+part.Name+")").True) > 0; isHand != slices.Equal(part.Segments, []int{1}) {
			t.Errorf("the part with segments %v: hand is %v", part.Segments, isHand)
		}
	}
}

func TestAGripperHasNoFeet(t *testing.T) {
	m := film(2, func(time float64) picture {
		x, spread := time/2, 0.4+0.3*math.Sin(5*time)
		return picture{"gripper": slices.Concat(line(x, 2, x, 1.5), line(x, 1.5, x+0.1, 1.5),
			turned(line(x, 1.5, x, 1.2), x, 1.5, -spread), turned(line(x+0.1, 1.5, x+0.1, 1.2), x+0.1, 1.5, spread))}
	})
	expect(t, observe(t, m), "hand(_)", "not hand(gripper)", "not foot(_)")
}

func TestASomersaultIsUpsideDown(t *testing.T) {
	m := clip(t, "step-yes")
	last, standing := m.Frames[len(m.Frames)-1], len(m.Frames)
	expect(t, observe(t, m), "not upside-down(ann)")
	flipped := *m
	flipped.Frames = slices.Clone(m.Frames)
	const steps = 16
	for i := range steps + 1 {
		flipped.Frames = append(flipped.Frames, turned(last, 0.2, 1, 2*math.Pi*float64(i)/steps))
	}
	if got := ask(t, observe(t, &flipped), "upside-down(ann)").True; len(got) != 1 || !got.Contains(standing+steps/2) || got.Len() > steps/2 {
		t.Errorf("upside down in %v, want the frames around %d", got, standing+steps/2)
	}
}

func TestUpsideDown(t *testing.T) {
	still := film(0, func(float64) picture {
		return picture{
			"table": line(0, 0, 0, 1, 2, 1, 2, 0), "cup": cup(1.2, 1, 0.3, 0.3),
			"upturned": line(0.2, 1, 0.25, 1.3, 0.45, 1.3, 0.5, 1), "shade": line(0.7, 2, 0.9, 2.3, 1.1, 2.3, 1.3, 2),
		}
	})
	expect(t, observe(t, still), "upside-down(upturned)", "not upside-down(cup)", "not upside-down(table)", "not upside-down(shade)")

	// A bottle turns once round in the air, a degree each frame.
	spun := &movie.Movie{FPS: 240, Ground: movie.Ground{Absent: true}, Objects: []movie.Object{{Name: "bottle", Segments: []int{0, 1, 2, 3}}}}
	spun.Frames = slices.Repeat([]movie.Frame{box(-1, -3, 2, 6)}, 360)
	source := observe(t, redrawn(spun, func(f, _ int, s movie.Segment) movie.Segment {
		angle := float64(f) * math.Pi / 180
		return movie.Segment{A: s.A.Rotate(angle), B: s.B.Rotate(angle)}
	}))
	if got := ask(t, source, "upside-down(bottle)").True; len(got) != 1 || got[0].Start < 149 || got[0].Start > 152 || got[0].End < 208 || got[0].End > 211 {
		t.Errorf("upside down in %v, want 150..210", got)
	}
}
