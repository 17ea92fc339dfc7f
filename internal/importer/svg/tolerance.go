package svg

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

const (
	// hairline is the gap that no one sees, as a share of the picture's diagonal: about a pixel on a screen.
	hairline = 0.001
	// gapMargin is the ratio of the tolerance to the widest gap that it must close, so that this gap is no close call.
	gapMargin = 1.25
	// roundingShare is the share of a gap, or of a hairline, that is put down to the rounding of coordinates.
	roundingShare = 0.01
	// gapBudget bounds the distances that are measured, to about a second's work. The gaps found by then stand for the rest.
	gapBudget = 50_000_000
)

// tolerance returns the distance between centre lines within which the things that look as if they touch do,
// or 0 if none is called for. In a movie it covers only gaps that last, since a passing one may be noise,
// which perception measures better. In a single picture it also covers the usual stroke, by which a foot may miss the floor.
func tolerance(things []*thing, frames []frame) float64 {
	g := gapMeter{budget: gapBudget}
	if len(frames) == 1 {
		return gapMargin * max(g.widestGap(things, frames[0].Frame, frames[0].Frame), usualStroke(things))
	}
	widest := 0.0
	for i := 1; i < len(frames); i += 1 + len(frames)/sampledFrames {
		widest = max(widest, g.widestGap(things, frames[i-1].Frame, frames[i].Frame))
	}
	return gapMargin * widest
}

// usualStroke returns the width that half of the things' strokes do not pass.
func usualStroke(things []*thing) float64 {
	widths := []float64{0}
	for _, t := range things {
		widths = append(widths, t.first.stroke)
	}
	return median.High(widths)
}

// gapMeter measures gaps until its budget is spent.
type gapMeter struct{ budget int }

// strokedThing is a thing in two frames.
type strokedThing struct {
	object     string
	now, later []movie.Segment
	// spread is how far from the segments its ink may lie, and box holds all of that ink now.
	spread float64
	box    movie.Box
}

// widestGap returns the widest gap between two things whose ink meets and whose outlines do not, of those that are the same in both frames.
func (g *gapMeter) widestGap(things []*thing, now, later int) float64 {
	var all []*strokedThing
	var whole []movie.Segment
	for _, t := range things {
		k := &strokedThing{object: t.object, now: t.segments(now), spread: t.first.stroke/2 + t.first.sag}
		k.later = k.now
		if later != now {
			k.later = t.segments(later)
		}
		if len(k.now) > 0 && len(k.later) > 0 {
			box, margin := movie.Bounds(k.now), movie.Point{X: k.spread, Y: k.spread}
			k.box = movie.Box{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)}
			all = append(all, k)
			whole = append(whole, movie.Segment{A: box.Min, B: box.Max})
		}
	}
	picture := movie.Bounds(whole)
	unseen, widest := hairline*geom.Diagonal(picture), 0.0
	for a, b := range g.nearPairs(all, unseen) {
		if oneObject := a.object != "" && a.object == b.object; oneObject {
			continue
		}
		reach := a.spread + b.spread + unseen
		least, gap := g.gaps(a.now, b.now, reach)
		if meet := least <= roundingShare*unseen; meet || gap == 0 {
			continue
		}
		if _, next := g.gaps(a.later, b.later, reach); math.Abs(next-gap) <= roundingShare*gap {
			widest = max(widest, gap, unseen)
		}
	}
	return widest
}

// nearPairs yields the things whose boxes are within a gap, by a sweep from left to right.
func (g *gapMeter) nearPairs(all []*strokedThing, gap float64) iter.Seq2[*strokedThing, *strokedThing] {
	slices.SortStableFunc(all, func(a, b *strokedThing) int { return cmp.Compare(a.box.Min.X, b.box.Min.X) })
	boxes := make([]movie.Box, len(all)) // side by side in memory, since the sweep reads little else
	for i, k := range all {
		boxes[i] = k.box
	}
	return func(yield func(a, b *strokedThing) bool) {
		for i, box := range boxes {
			right, top, bottom := box.Max.X+gap, box.Min.Y-gap, box.Max.Y+gap
			for j := i + 1; j < len(boxes) && boxes[j].Min.X <= right; j++ {
				g.budget--
				isLevel := boxes[j].Min.Y <= bottom && boxes[j].Max.Y >= top
				if g.budget < 0 || isLevel && !yield(all[i], all[j]) {
					return
				}
			}
		}
	}
}

// gaps returns the least and the greatest distance of a corner from the other outline, among the corners within reach of it.
func (g *gapMeter) gaps(a, b []movie.Segment, reach float64) (least, furthest float64) {
	least = reach
	for _, pair := range [2][2][]movie.Segment{{a, b}, {b, a}} {
		for _, s := range pair[0] {
			g.budget -= 2 * len(pair[1])
			if g.budget < 0 {
				return 0, 0
			}
			for _, corner := range [2]movie.Point{s.A, s.B} {
				if nearest := geom.DistanceTo(pair[1], corner); nearest <= reach {
					least, furthest = min(least, nearest), max(furthest, nearest)
				}
			}
		}
	}
	return least, furthest
}
