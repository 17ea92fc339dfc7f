package picture

import (
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace/paint"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// part is a thing, or as much of one as has been put together.
type part struct {
	track.Thing
	// labels are its colours.
	labels []paint.Label
	// outline is the width of the line round it, or 0.
	outline float64
	// width is the mean width of its fill or its strokes.
	width float64
	// ofLines says that it has strokes, and ofFill that it has filled shapes.
	ofLines, ofFill bool
	// pieces counts the parts that it was made of.
	pieces int
}

func newPart(thing track.Thing, label paint.Label, width float64) part {
	return part{Thing: thing, labels: []paint.Label{label}, width: width, pieces: 1}
}

func isSeen(f movie.Frame) bool { return f != nil }

func (p part) seen() int { return countFunc(p.Frames, isSeen) }

// shown returns the frames in which the part is seen.
func (p part) shown() (frames []int) {
	for t, frame := range p.Frames {
		if frame != nil {
			frames = append(frames, t)
		}
	}
	return frames
}

func (p part) length() (sum float64) {
	for _, s := range p.view() {
		if s.Seen() {
			sum += s.Len()
		}
	}
	return sum
}

func (p part) sharesLabel(q part, same func(a, b paint.Label) bool) bool {
	return slices.ContainsFunc(p.labels, func(l paint.Label) bool {
		return slices.ContainsFunc(q.labels, func(m paint.Label) bool { return same(l, m) })
	})
}

// view returns the last frame in which the part is seen.
func (p part) view() movie.Frame { return p.Frames[lastIndexFunc(p.Frames, isSeen)] }

func (p part) size() float64 { return geom.Diagonal(movie.Bounds(p.view())) }

func (p part) isComposite() bool { return p.Kind == track.Figure || p.pieces > 1 }

func (p part) isInk() bool { return len(p.labels) == 1 && p.labels[0] == paint.Ink }

// with returns the part that two make. It has the first one's colour, unless that is ink.
func (p part) with(q part) part {
	both := part{
		Thing: p.Thing, labels: slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.labels, q.labels)))),
		outline: max(p.outline, q.outline), width: max(p.width, q.width),
		ofLines: p.ofLines || q.ofLines, ofFill: p.ofFill || q.ofFill, pieces: p.pieces + q.pieces,
	}
	if p.isInk() {
		both.Colour = q.Colour
	}
	both.Kind, both.Frames = max(p.Kind, q.Kind), make([]movie.Frame, len(p.Frames))
	split := len(p.view())
	unseen := slices.Repeat(movie.Frame{movie.Missing()}, split+len(q.view()))
	for t := range both.Frames {
		if p.Frames[t] != nil || q.Frames[t] != nil {
			both.Frames[t] = slices.Clone(unseen)
			copy(both.Frames[t], p.Frames[t])
			copy(both.Frames[t][split:], q.Frames[t])
		}
	}
	return both
}

// always reports whether a test holds in nearly all the frames that show two parts, which must be most of those that show the first.
func (p part) always(q part, test func(own, other movie.Frame) bool) bool {
	const nearlyAll, samples = 0.96, 50
	var both []int
	for t := range p.Frames {
		if p.Frames[t] != nil && q.Frames[t] != nil {
			both = append(both, t)
		}
	}
	if len(both) == 0 || 2*len(both) < p.seen() {
		return false
	}
	step, failed := 1+len(both)/samples, 0
	for k := 0; k < len(both); k += step {
		if !test(p.Frames[both[k]], q.Frames[both[k]]) {
			if failed += step; float64(failed) > (1-nearlyAll)*float64(len(both)) {
				return false
			}
		}
	}
	return true
}
