package objects

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func slide(fps, seconds float64, x func(time float64) float64) *movie.Movie {
	m, _ := film(fps, seconds, func(time float64) []shape { return []shape{box(x(time), 0, 0.213, 0.171)} })
	return m
}

// moving returns the frames whose pose differs from the one before.
func moving(o Object) timeline.Spans {
	return timeline.Where(timeline.Span{Start: 1, End: len(o.Poses) - 1}, func(t int) bool { return o.Poses[t] != o.Poses[t-1] })
}

func TestExactDataStaysExact(t *testing.T) {
	m, _ := film(10, 3, func(time float64) []shape {
		spun := mapped(box(-0.1, -0.1, 0.2, 0.2), func(p movie.Point) movie.Point { return p.Rotate(5 * time).Add(pt(2+time, 1+math.Abs(time-1))) })
		return []shape{person(0, pt(0.3+0.1*time, 1.2)), spun}
	})
	tracks := follow(t, m)
	for i := range tracks.Objects {
		if worst := worstError(tracks, i, m); !(worst < 1e-12) {
			t.Errorf("object %d was moved by %g", i, worst)
		}
	}
	if poses := tracks.Objects[1].Poses; poses[0].Angle != 0 || math.Abs(poses[30].Angle-15) > 1e-9 {
		t.Errorf("the box turns from %g to %g, want 0 to 15", poses[0].Angle, poses[30].Angle)
	}
}

func TestRestsRepeatExactlyAndEndOnTime(t *testing.T) {
	for _, fps := range []float64{10, 30, 240} {
		for _, noise := range []tracker{{white: 0.002}, {white: 0.002, wander: 0.004, wild: 0.005, lost: 0.01}} {
			t.Run(fmt.Sprint(fps, noise), func(t *testing.T) {
				truth := slide(fps, 6, func(time float64) float64 { return 0.3 * min(max(time-2, 0), 2) })
				tracks := follow(t, noise.watch(truth))
				got, slack := moving(tracks.Objects[0]), max(1.5, (0.03+25*noise.wander)*fps)
				if len(got) != 1 || math.Abs(float64(got[0].Start)-2*fps-1) > slack || math.Abs(float64(got[0].End)-4*fps) > slack {
					t.Errorf("it moves in %v, want from %g to %g", got, 2*fps+1, 4*fps)
				}
				if sigma := math.Hypot(noise.white, noise.wander); math.Abs(tracks.Jitter/sigma-1) > 0.35 {
					t.Errorf("jitter is %g, want %g", tracks.Jitter, sigma)
				}
				if worst := worstError(tracks, 0, truth); !(worst < 2*tracks.Tolerance) {
					t.Errorf("error %g, tolerance %g", worst, tracks.Tolerance)
				}
			})
		}
	}
}

func TestWhatNeverMovesHasOnePose(t *testing.T) {
	m, _ := film(30, 120, func(float64) []shape { return []shape{table(0, 0.1), ball(2, 0.1, 0.1, 12), box(3, 0, 0.2, 0.2)} })
	for _, o := range follow(t, tracker{white: 0.002, wander: 0.004, wild: 0.003, lost: 0.01}.watch(m)).Objects {
		if got := moving(o); len(got) > 0 {
			t.Errorf("segments %v move in %v", o.Segments, got)
		}
	}
}

func TestSlowMotionHasNoSteps(t *testing.T) {
	for _, speed := range []float64{0.005, 0.01, 0.03} {
		for _, noise := range []tracker{{}, {white: 0.002}} {
			o := follow(t, noise.watch(slide(60, 10, func(time float64) float64 { return speed * time }))).Objects[0]
			if got := moving(o).Len(); got < 540 {
				t.Errorf("at %g a second with %+v, it moves in only %d of 600 frames", speed, noise, got)
			}
		}
	}
}

func TestBouncesStaySharp(t *testing.T) {
	for _, fps := range []float64{10, 30, 120} {
		truth, _ := film(fps, 3, func(time float64) []shape {
			phase := math.Mod(time+0.5, 1)
			return []shape{ball(time, 0.1+4.9*phase*(1-phase), 0.1, 12)}
		})
		if worst := worstError(follow(t, tracker{white: 0.003}.watch(truth)), 0, truth); !(worst < 0.006) {
			t.Errorf("at %g fps the ball is up to %g off", fps, worst)
		}
	}
}

func TestShortGapsAreFilledAndLongOnesAreNot(t *testing.T) {
	truth := slide(30, 4, func(time float64) float64 { return min(time, 2) * min(time, 2) / 2 })
	m := tracker{}.watch(truth)
	for _, gap := range []timeline.Span{{Start: 20, End: 25}, {Start: 58, End: 62}, {Start: 65, End: 111}, {Start: 119, End: 120}} {
		for t := gap.Start; t <= gap.End; t++ {
			m.Frames[t] = hidden(m.Frames[t])
		}
	}
	tracks := follow(t, m)
	o := tracks.Objects[0]
	if want := (timeline.Spans{{End: 64}, {Start: 112, End: 120}}); !slices.Equal(o.Present, want) || o.Seen.Len() != 121-60 {
		t.Fatalf("present in %v, want %v; seen in %v", o.Present, want, o.Seen)
	}
	if got, want := tracks.Segments(0, 22, nil)[0].A, truth.Frames[22][0].A; got.Sub(want).Len() > 0.002 {
		t.Errorf("in the gap a corner is at %v, want %v", got, want)
	}
	if tracks.Segments(0, 85, nil)[0].Seen() {
		t.Error("an absent object has segments")
	}
	for frame := 58; frame <= 62; frame++ {
		if o.Poses[frame].Centre.X > o.Poses[115].Centre.X {
			t.Errorf("in frame %d it overshoots the place where it stops unseen", frame)
		}
	}
}

func TestGapsKeepBouncesAndParabolas(t *testing.T) {
	truth, _ := film(60, 2, func(time float64) []shape {
		phase := math.Mod(time+0.504, 1)
		return []shape{ball(time, 0.1+4.9*phase*(1-phase), 0.1, 12)}
	})
	for _, noise := range []tracker{{}, {white: 0.002}} {
		m := noise.watch(truth)
		for _, gap := range []timeline.Span{{Start: 27, End: 33}, {Start: 48, End: 69}, {Start: 82, End: 103}} {
			for t := gap.Start; t <= gap.End; t++ {
				m.Frames[t] = hidden(m.Frames[t])
			}
		}
		tracks := follow(t, m)
		if want := (timeline.Spans{{End: 120}}); !slices.Equal(tracks.Objects[0].Present, want) {
			t.Fatalf("present in %v, want %v", tracks.Objects[0].Present, want)
		}
		if worst := worstError(tracks, 0, truth); !(worst < 0.003+8*noise.white) {
			t.Errorf("with %+v the ball is up to %g off", noise, worst)
		}
	}
}

func TestBallUnseenInHalfItsFrames(t *testing.T) {
	truth, things := film(60, 2, func(time float64) []shape {
		return []shape{ball(time, 1+0.5*math.Sin(4*time), 0.12, 12), table(3, 0.1)}
	})
	for _, run := range []int{1, 4} {
		m := tracker{white: 0.002}.watch(truth)
		for frame := range m.Frames {
			if frame/run%2 == 1 {
				copy(m.Frames[frame], hidden(m.Frames[frame][:12]))
			}
		}
		tracks := follow(t, m)
		wantObjects(t, tracks, things)
		if worst := worstError(tracks, objectOf(tracks, things[0]), truth); !(worst < 0.008) {
			t.Errorf("with gaps of %d frames the ball is up to %g off", run, worst)
		}
	}
}

func TestLimbsLoseWildPointsAndKeepTheirJoints(t *testing.T) {
	truth, things := film(30, 4, func(time float64) []shape { return []shape{person(0, pt(0.45+0.2*math.Sin(2*time), 1.2))} })
	tracks := follow(t, tracker{white: 0.002, wild: 0.005, lost: 0.005}.watch(truth))
	wantObjects(t, tracks, things)
	if worst := worstError(tracks, 0, truth); !(worst < 0.015) {
		t.Errorf("an end is up to %g off", worst)
	}
	for frame := range truth.Frames {
		s := tracks.Segments(0, frame, nil)
		if s[17].B != s[18].A || s[0].Closest(s[17].A).Sub(s[17].A).Len() > 1e-9 {
			t.Fatalf("frame %d: the arm has come apart", frame)
		}
	}
}

func TestShapeDrawnAroundANoisyPoint(t *testing.T) {
	points := tracker{white: 0.003}.watch(slide(30, 4, func(float64) float64 { return 0 }))
	m, _ := film(30, 4, func(time float64) []shape {
		p := points.Frames[int(math.Round(30*time))][0].A
		return []shape{ball(p.X, p.Y+0.1, 0.1, 12)}
	})
	tracks := follow(t, m)
	if got := moving(tracks.Objects[0]); len(got) > 0 || tracks.Tolerance < 0.006 {
		t.Errorf("it moves in %v, and the tolerance is %g", got, tracks.Tolerance)
	}
}

func TestTolerance(t *testing.T) {
	scene := func(extra ...shape) *movie.Movie {
		m, _ := film(30, 1, func(time float64) []shape {
			return append([]shape{box(0.317*time, 0, 0.213, 0.171), table(1, 0.1)}, extra...)
		})
		return m
	}
	pixels, given := scene(), scene()
	for i, frame := range pixels.Frames {
		pixels.Frames[i] = mapped(frame, func(p movie.Point) movie.Point { return pt(math.Round(300*p.X), math.Round(300*p.Y)) })
	}
	given.Tolerance = 0.123
	whole, _ := film(10, 1, func(time float64) []shape { return []shape{box(0, 10-math.Round(10*time), 2, 2)} })
	for name, c := range map[string]struct {
		movie     *movie.Movie
		low, high float64
	}{
		"exact":             {scene(), 0.001, 0.006},
		"with a far thing":  {scene(box(1000, 0, 0.2, 0.2)), 0.001, 0.006},
		"with a long wall":  {scene(line(-5, 0, -5, 1000)), 0.001, 0.015},
		"whole pixels":      {pixels, 1, 2},
		"round coordinates": {whole, 0.01, 0.1},
		"given":             {given, 0.123, 0.123},
	} {
		if got := follow(t, c.movie).Tolerance; got < c.low || got > c.high {
			t.Errorf("%s: the tolerance is %g, want %g to %g", name, got, c.low, c.high)
		}
	}
}
