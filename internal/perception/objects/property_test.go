package objects

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 100) }

func TestResultIgnoresScaleShiftMirroringAndOrder(t *testing.T) {
	_, movies := bareMovies(t, testenv.Path("corpus", "data", "*", "*-1.json.gz"))
	rapid.Check(t, func(r *rapid.T) {
		m := movies[rapid.IntRange(0, len(movies)-1).Draw(r, "movie")]
		scale, shift := math.Pow(10, rapid.Float64Range(-3, 3).Draw(r, "magnitude")), rapid.Float64Range(-1000, 1000).Draw(r, "shift")
		side := rapid.SampledFrom([]float64{1, -1}).Draw(r, "side")
		n := len(m.Frames[0])
		to := rapid.Permutation(disjoint.New(n)).Draw(r, "order")
		swap := rapid.SliceOfN(rapid.Bool(), n, n).Draw(r, "swap")
		move := func(p movie.Point) movie.Point { return pt(side*p.X+shift, p.Y).Scale(scale) }

		other := &movie.Movie{FPS: m.FPS, Ground: movie.Ground{Level: scale * m.Ground.Level}}
		for _, frame := range m.Frames {
			next := make(movie.Frame, n)
			for i, s := range mapped(frame, move) {
				if next[to[i]] = s; swap[i] {
					next[to[i]] = movie.Segment{A: s.B, B: s.A}
				}
			}
			other.Frames = append(other.Frames, next)
		}
		want, got := follow(t, m), follow(t, other)
		if len(got.Objects) != len(want.Objects) || math.Abs(got.Tolerance/scale/want.Tolerance-1) > 1e-5 {
			r.Fatalf("%s: %d objects and tolerance %g, want %d and %g", m.Name, len(got.Objects), got.Tolerance/scale, len(want.Objects), want.Tolerance)
		}
		for i, o := range want.Objects {
			var segments []int
			for _, s := range o.Segments {
				segments = append(segments, to[s])
			}
			p := got.Objects[i]
			if objectOf(got, segments) != i || len(p.Parts) != len(o.Parts) || len(p.Tips) != len(o.Tips) || !slices.Equal(p.Present, o.Present) {
				r.Fatalf("%s: object %d differs", m.Name, i)
			}
			for frame, pose := range o.Poses {
				if off := move(pose.Centre).Sub(p.Poses[frame].Centre).Len(); o.Present.Contains(frame) && off > 1e-3*got.Tolerance {
					r.Fatalf("%s: object %d is %g tolerances off in frame %d", m.Name, i, off/got.Tolerance, frame)
				}
			}
		}
	})
}

// Which ring is peeled off a spoked ball first depends on the order of its segments, and must not matter.
func TestSpokedBallInAnyOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		sides, hub := rapid.SampledFrom([]int{6, 8, 12}).Draw(r, "sides"), rapid.Bool().Draw(r, "hub")
		wheel := spoked(0.1, 0, sides, hub)
		if rapid.Bool().Draw(r, "on a face") {
			wheel = mapped(wheel, func(p movie.Point) movie.Point {
				return p.Sub(pt(0.1, 0)).Rotate(math.Pi / float64(sides)).Add(pt(0.1, 0))
			})
		}
		wheel = rapid.Permutation(shifted(wheel, 0, 0.8-movie.Bounds(wheel).Min.Y)).Draw(r, "order")
		m, want := film(30, 0, func(float64) []shape { return []shape{wheel, table(-0.2, 0.3)} })
		if tracks := follow(t, m); objectOf(tracks, want[0]) < 0 || objectOf(tracks, want[1]) < 0 {
			r.Fatalf("found %d objects", len(tracks.Objects))
		}
	})
}

// Scribbles on a tiny grid are full of coincidences: points, twins, stars and things seen once.
func TestScribblesGiveSoundTracks(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		coordinate := rapid.Map(rapid.IntRange(0, 3), func(i int) float64 { return float64(i) })
		m := &movie.Movie{FPS: rapid.SampledFrom([]float64{0.01, 10, 240, 1e9}).Draw(r, "fps")}
		frame := hidden(make(shape, rapid.IntRange(0, 14).Draw(r, "segments")))
		for range rapid.IntRange(1, 8).Draw(r, "frames") {
			frame = slices.Clone(frame)
			for i := range frame {
				if change := rapid.IntRange(0, 9).Draw(r, "change"); change == 9 {
					frame[i] = movie.Missing()
				} else if change == 8 || len(m.Frames) == 0 {
					frame[i] = line(rapid.SliceOfN(coordinate, 4, 4).Draw(r, "ends")...)[0]
				}
			}
			m.Frames = append(m.Frames, frame)
		}
		if named := rapid.IntRange(0, len(frame)).Draw(r, "named"); named > 0 {
			m.Objects = []movie.Object{{Name: "some", Segments: disjoint.New(named)}}
		}
		before := fmt.Sprint(m)
		if err := soundness(m, follow(t, m)); err != nil || fmt.Sprint(m) != before {
			r.Fatalf("%v in %s", err, before)
		}
	})
}

func soundness(m *movie.Movie, tracks *Tracks) error {
	finite := func(values ...float64) bool {
		return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	}
	if !finite(tracks.Jitter, tracks.Tolerance) || tracks.Tolerance <= 0 {
		return fmt.Errorf("jitter %g, tolerance %g", tracks.Jitter, tracks.Tolerance)
	}
	owners := make([]int, len(m.Frames[0]))
	for i, o := range tracks.Objects {
		for _, s := range o.Segments {
			owners[s]++
		}
		if parts := slices.Concat(o.Parts...); objectOf(tracks, parts) != i {
			return fmt.Errorf("parts %v of %v", o.Parts, o.Segments)
		}
		for frame, p := range o.Poses {
			b := movie.Bounds(tracks.Segments(i, frame, nil))
			if o.Present.Contains(frame) != finite(p.Centre.X, p.Centre.Y, p.Angle, o.Error, b.Min.X, b.Min.Y, b.Max.X, b.Max.Y) {
				return fmt.Errorf("object %v in frame %d has pose %v and bounds %v", o.Segments, frame, p, b)
			}
		}
	}
	for s, n := range owners {
		if n > 1 || n == 0 && slices.ContainsFunc(m.Frames, func(f movie.Frame) bool { return f[s].Seen() }) {
			return fmt.Errorf("segment %d is in %d objects", s, n)
		}
	}
	return nil
}

func TestEmptyMovie(t *testing.T) {
	if got := follow(t, &movie.Movie{FPS: 30}); len(got.Objects) > 0 || got.Tolerance <= 0 {
		t.Errorf("got %+v", got)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Follow(ctx, slide(30, 1, math.Sin)); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
}

// crowds are single frames that would choke a quadratic method, by the number of objects in each, or 0 for any number.
func crowds() map[int]shape {
	var wall, star shape
	for k := range 25_000 {
		wall = append(wall, box(float64(k%250), float64(k/250), 1, 1)...)
	}
	for k := range 5000 {
		star = append(star, movie.Segment{A: pt(0, 2), B: pt(0, 2).Add(pt(1, 0).Rotate(float64(k)))})
	}
	return map[int]shape{25_000: wall, 1: ball(0, 1, 1, 100_000), 0: star}
}

func TestHugeFrames(t *testing.T) {
	for want, frame := range crowds() {
		got := len(follow(t, &movie.Movie{FPS: 30, Frames: []movie.Frame{frame}}).Objects)
		if got == 0 || want > 0 && got != want {
			t.Errorf("found %d objects, want %d", got, want)
		}
	}
}

// BenchmarkLong follows 100 noisy segments at 60 fps. Its bytes are an upper bound on the memory that this adds.
func BenchmarkLong(b *testing.B) {
	for _, minutes := range []float64{6, 60} {
		b.Run(fmt.Sprint(minutes, "min"), func(b *testing.B) {
			m, _ := film(60, 60*minutes, func(time float64) []shape {
				var things []shape
				for _, x := range []float64{0, 4, 8, 12} {
					things = append(things, person(x, pt(x+0.45+0.2*math.Sin(time+x), 1.2)), table(x+1, 0.1), shifted(cup(x+1.5, 0.8, 0.1, 0.1), 0, max(0, math.Sin(time))))
				}
				return things
			})
			m = tracker{white: 0.002, lost: 0.005}.watch(m)
			b.ReportAllocs()
			for b.Loop() {
				follow(b, m)
			}
		})
	}
}
