// Package objects turns a movie's bare, shuffled and noisy segments into objects with clean geometry.
//
// [Follow] measures the noise, finds the places at which segments stay together (links), assembles
// objects from the links and from shape, cleans each object's motion, and bridges the gaps in it.
// It never changes the movie, and the result refers to the movie, so the caller must not change it either.
package objects

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// touchSigmas is how many standard deviations of the remaining error the tolerance covers.
	touchSigmas = 3
	// A single picture shows no noise to go by, and is drawn by eye. Lines in it touch within strokeShare of its size,
	// the width of a stroke, or within sketchShare of its smallest object's outline if that is less.
	strokeShare, sketchShare = 0.004, 0.025
	// checkEvery is how many cheap steps may pass between two looks at the context.
	checkEvery = 1024
)

// follower holds what the stages of Follow share.
type follower struct {
	ctx   context.Context
	movie *movie.Movie
	// segments has an entry for each of the movie's.
	segments []segmentFacts
	noise    noise
	links    []link
	corners  corners
	*buffers
}

// buffers are a follower's storage, of which no result keeps any.
type buffers struct {
	// path has an entry per frame, and spare holds a copy of a path.
	path, spare []vec
	trials      []trial
}

// spareBuffers keeps them from one movie to the next.
var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// Follow finds the objects of a movie and how they move. It fails only when the context is done.
func Follow(ctx context.Context, m *movie.Movie) (*Tracks, error) {
	f := &follower{ctx: ctx, movie: m, buffers: spareBuffers.Get().(*buffers)}
	defer spareBuffers.Put(f.buffers)
	f.survey()
	f.measureNoise()
	f.findLinks()
	f.findCorners()
	tracks := &Tracks{Jitter: f.noise.total, frames: m.Frames}
	f.path = slices.Grow(f.path[:0], len(m.Frames))[:len(m.Frames)]
	bodies := f.bodies(f.assemble())
	var boxes []body
	for n, bound := range f.markBounds(bodies) {
		if bound {
			boxes = append(boxes, bodies[n])
		}
		if f.cancelled() {
			break
		}
		tracks.Objects = append(tracks.Objects, f.follow(bodies[n], bound))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	tracks.Picture = f.findPicture(boxes)
	f.sortObjects(tracks.Objects)
	tracks.finest, tracks.Tolerance = f.tolerance(tracks.Objects)
	tracks.bridge(m)
	return tracks, nil
}

func (f *follower) cancelled() bool { return f.ctx.Err() != nil }

// interrupted is cancelled for the step of a tight loop.
func (f *follower) interrupted(step int) bool { return step%checkEvery == 0 && f.cancelled() }

// framesIn converts a time in seconds to a number of frames, of at least least.
func (f *follower) framesIn(seconds float64, least int) int {
	return max(least, int(min(math.Round(seconds*f.movie.FPS), float64(len(f.movie.Frames)))))
}

// follow cleans the motion of one object.
func (f *follower) follow(b body, bound bool) Object {
	o := Object{Object: b.Object, Tips: b.tips(), Poses: make([]Pose, len(f.movie.Frames))}
	for _, s := range b.Segments {
		if seen := f.segments[s].seen; !slices.Equal(seen, o.Seen) {
			o.Seen = o.Seen.Union(seen)
		}
	}
	switch {
	case len(o.Seen) == 0:
	case bound:
		f.followBounds(b, &o)
	case f.followRigid(b, &o):
		o.Radius = f.radius(&o)
	default:
		o.Articulated = b.bends() || (!b.oneOutline() || f.hasLimbs(b)) && (f.swings(b) || f.telescopes(b))
		f.followLimbs(b, &o)
		f.sortTips(&o)
	}
	o.Parts = b.parts(o.Articulated)
	return o
}

// tolerance returns the least gap that could be seen, and one that covers the error between the two least certain objects too.
func (f *follower) tolerance(objects []Object) (finest, widest float64) {
	if f.movie.Tolerance > 0 {
		return f.movie.Tolerance, f.movie.Tolerance
	}
	var worst, second, smallest float64
	for i := range objects {
		e := objects[i].Error
		worst, second = max(worst, e), max(second, min(worst, e))
		if mass := f.mass(objects[i].Segments); mass > 0 && (smallest == 0 || mass < smallest) {
			smallest = mass
		}
	}
	// A curve drawn with many short segments is no finer than a square of the same outline. Physics engines leave gaps of that width.
	finest = max(f.noise.fine, fineShare*smallest/4)
	if len(f.movie.Frames) == 1 && f.movie.Model == nil && len(objects) > 0 {
		finest = max(finest, min(strokeShare*geom.Diagonal(movie.Bounds(f.movie.Frames[0])), sketchShare*smallest))
	}
	return finest, max(finest, touchSigmas*math.Hypot(worst, second))
}

// mass returns the sum of the usual lengths of some segments.
func (f *follower) mass(segments []int) float64 {
	sum := 0.0
	for _, s := range segments {
		sum += f.segments[s].length
	}
	return sum
}

// known returns the frames in which a path has a value.
func known(path []vec) timeline.Spans {
	return timeline.Where(timeline.Span{End: len(path) - 1}, func(t int) bool { return path[t].known() })
}
