package objects

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// orderGrain is the share of a typical length within which two measures tie in the order of objects or tips.
// It is far above the error of arithmetic, and no round number, so that drawn measures do not fall on its steps.
const orderGrain = 1e-4 * math.Phi

// sortObjects puts named objects first, as the movie lists them. The others follow by first appearance, then
// the heavier, the lower and the more central first, then by how far they move. None of that depends on the
// order of segments, on scale or on mirroring. Mirror images of each other go by the side that has more mass far out.
func (f *follower) sortObjects(objects []Object) {
	masses, starts := make([]float64, len(objects)), make([]movie.Point, len(objects))
	var middle, total, skew float64
	for i := range objects {
		o := &objects[i]
		masses[i] = f.mass(o.Segments)
		if len(o.Present) > 0 {
			starts[i] = o.Poses[o.Present[0].Start].Centre
			middle, total = middle+masses[i]*starts[i].X, total+masses[i]
		}
	}
	if total > 0 {
		middle /= total
	}
	for i := range objects {
		skew += masses[i] * math.Pow((starts[i].X-middle)/f.noise.size, 3)
	}
	type keyed struct {
		key    [7]float64
		object Object
	}
	list := make([]keyed, len(objects))
	for i, o := range objects {
		list[i].object = o
		if owner := f.segments[o.Segments[0]].owner; owner >= 0 || len(o.Present) == 0 {
			list[i].key[0] = float64(owner - len(f.movie.Objects))
			continue
		}
		x, last := f.grains(starts[i].X-middle), o.Poses[o.Present[len(o.Present)-1].End].Centre
		list[i].key = [7]float64{
			0, float64(o.Present[0].Start), -f.grains(masses[i]), f.grains(starts[i].Y - f.movie.Ground.Level),
			math.Abs(x), -f.grains(last.Sub(starts[i]).Len()), x * math.Copysign(1, skew),
		}
	}
	slices.SortStableFunc(list, func(a, b keyed) int { return slices.Compare(a.key[:], b.key[:]) })
	for i := range list {
		objects[i] = list[i].object
	}
}

// sortTips puts a figure's lower tips first, and then those further out, so that
// a choice between two hands that serve equally does not go by the order of the segments.
func (f *follower) sortTips(o *Object) {
	type place struct{ height, reach float64 }
	places := make(map[End]place, len(o.Tips))
	for _, tip := range o.Tips {
		segment, end := o.Segments[tip.Segment], 0
		if tip.B {
			end = 1
		}
		var sum place
		frames := spread(f.segments[segment].seen.Intersect(o.Present), nil)
		for _, t := range frames {
			offset := endOf(f.movie.Frames[t], 2*segment+end).Sub(o.Poses[t].Centre)
			sum = place{sum.height + offset.Y, sum.reach + offset.Len()}
		}
		count := float64(max(1, len(frames)))
		places[tip] = place{f.grains(sum.height / count), f.grains(sum.reach / count)}
	}
	slices.SortStableFunc(o.Tips, func(a, b End) int {
		return cmp.Or(cmp.Compare(places[a].height, places[b].height), cmp.Compare(places[b].reach, places[a].reach))
	})
}

// grains rounds a length to a whole number of orderGrain.
func (f *follower) grains(length float64) float64 {
	return math.Round(length / f.noise.size / orderGrain)
}
