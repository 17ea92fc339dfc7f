package camera

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

const (
	// pairTime is the time, in seconds, between two frames that are compared. What moves gets clear of the noise in it.
	pairTime = 0.5
	// mostPairs and mostProposals bound the work: so many pairs of frames, and in each so many segments that propose a view.
	mostPairs, mostProposals = 12, 16
	// mostWitnesses bounds the segments among which separate things are looked for.
	mostWitnesses = 256
	// slackShare is the share of the picture's size by which a segment may be off and still be in place, if noise allows no more.
	slackShare = 0.002
	// slackSigmas is the same in standard deviations. Both sightings of both ends err.
	slackSigmas = 6
	// strayShare is the share of the time for which a segment of the scenery may be off.
	strayShare = 0.1
	// fastestPan is the most of its own size that scenery crosses in a second. Things that fall side by side go faster.
	fastestPan = 1.0
	// apartShare is the share of the scenery's size by which two things must be apart to be separate witnesses. What is held
	// or stacked moves as one without any camera, and so does a head that floats just above its neck.
	apartShare = 0.1
	// witnessShare is the share of the camera's moves that must have such witnesses.
	witnessShare = 0.6
	// mostShare is the share of the picture that, if it keeps still, leaves no other view a chance.
	mostShare = 0.6
	// clearGain is how many times more a moving camera must keep in place than a still one does.
	clearGain = 3
)

// framePair is two frames, a short time apart.
type framePair struct{ before, after movie.Frame }

// findScenery returns the segments that a moving camera would keep in place, and how far they may be off.
// It returns nil if the camera keeps still.
func findScenery(m *movie.Movie) (scenery []int, slack float64) {
	stride := min(max(1, int(math.Round(pairTime*m.FPS))), len(m.Frames)-1)
	if stride == 0 {
		return nil, 0
	}
	count := min(mostPairs, (len(m.Frames)-1)/stride)
	pairs := make([]framePair, count)
	for n := range pairs {
		start := n * (len(m.Frames) - 1 - stride) / max(1, count-1)
		pairs[n] = framePair{m.Frames[start], m.Frames[start+stride]}
	}
	slack = measureSlack(m)

	// 1. The quick way out: much of the picture is where it was at the start, all through the movie.
	first, last := pairs[0], pairs[count-1]
	anchored := first.inPlace(Still, slack, nil)
	for _, g := range pairs {
		anchored = slices.DeleteFunc(anchored, func(i int) bool { return Still.residual(first.before[i], g.after[i]) > slack })
	}
	if clearGain*first.weight(anchored) > max(first.weight(first.shown()), last.weight(last.shown())) {
		return nil, 0
	}

	// What never moves in the picture is scenery, or else a caption over a camera that moves much of the time.
	// One segment may be where it was by chance, as the middle of a zoom is.
	seconds := float64(stride) / m.FPS
	if len(anchored) > 1 && !slices.ContainsFunc([]framePair{pairs[count/4], pairs[3*count/4]}, func(g framePair) bool {
		view, inPlace := g.bestView(slack)
		_, borneOut := g.pans(view, inPlace, slack, seconds)
		return borneOut
	}) {
		return nil, 0
	}

	// 2. In each pair of frames, the view that keeps most in place.
	kept, shown := make([]int, len(first.before)), make([]int, len(first.before))
	var moving, still float64
	panned, witnessed := 0, 0
	for _, g := range pairs {
		if float64(panned-witnessed) > (1-witnessShare)*float64(count) { // too many to make up for
			return nil, 0
		}
		view, inPlace := g.bestView(slack)
		moving, still = moving+g.weight(inPlace), still+g.weight(anchored)
		for _, i := range inPlace {
			kept[i]++
		}
		for _, i := range g.shown() {
			shown[i]++
		}
		if moves, borneOut := g.pans(view, inPlace, slack, seconds); borneOut {
			panned, witnessed = panned+1, witnessed+1
		} else if moves {
			panned++
		}
	}
	if witnessed < min(2, count) || float64(witnessed) < witnessShare*float64(panned) || moving < clearGain*still {
		return nil, 0
	}

	// 3. The scenery is what those views keep in place nearly always.
	for i, n := range kept {
		if n > 0 && float64(n) >= (1-2*strayShare)*float64(shown[i]) {
			scenery = append(scenery, i)
		}
	}
	scenery = withoutDisplaced(scenery, pairs, slack)
	if !slices.ContainsFunc(pairs, func(g framePair) bool { return g.separate(scenery, apartShare*geom.Diagonal(g.bounds(scenery))) }) {
		return nil, 0 // the witnesses were not the same all through
	}
	return scenery, slack
}

// pans reports whether a view that keeps some segments in place is a move of the camera, and whether separate things bear that out.
func (g framePair) pans(view View, inPlace []int, slack, seconds float64) (moves, borneOut bool) {
	box := g.bounds(inPlace)
	diagonal := movie.Segment{A: box.Min, B: box.Max}
	travel := view.residual(diagonal, diagonal)
	moves = travel > slack
	return moves, moves && travel <= fastestPan*seconds*diagonal.Len() && g.separate(inPlace, apartShare*diagonal.Len())
}

// withoutDisplaced leaves out what ends up somewhere else, as someone does who takes one step and otherwise stands still.
func withoutDisplaced(scenery []int, pairs []framePair, slack float64) []int {
	from := slices.Repeat(movie.Frame{movie.Missing()}, len(pairs[0].before))
	for _, i := range scenery {
		from[i] = pairs[0].before[i]
	}
	away := make([]int, len(from))
	for _, g := range pairs {
		long := framePair{from, g.after}
		_, inPlace := long.bestView(2 * slack)
		for _, i := range long.shown() {
			if _, found := slices.BinarySearch(inPlace, i); !found {
				away[i]++
			}
		}
	}
	return slices.DeleteFunc(scenery, func(i int) bool { return float64(away[i]) > 2*strayShare*float64(len(pairs)) })
}

// measureSlack allows for the noise that the segments' lengths show from one frame to the next.
func measureSlack(m *movie.Movie) float64 {
	changes, sizes := make([]float64, 0, mostPairs*min(mostWitnesses, len(m.Frames[0]))), make([]float64, 0, mostPairs)
	for f := 1; f < len(m.Frames); f += 1 + len(m.Frames)/mostPairs {
		if box := movie.Bounds(m.Frames[f]); box.Min.X <= box.Max.X {
			sizes = append(sizes, geom.Diagonal(box))
		}
		for i := 0; i < len(m.Frames[f]); i += 1 + len(m.Frames[f])/mostWitnesses {
			if change := m.Frames[f][i].Len() - m.Frames[f-1][i].Len(); !math.IsNaN(change) {
				changes = append(changes, math.Abs(change))
			}
		}
	}
	sigma := median.ToSigma * median.Of(changes) / 2 // four coordinates go into the change of a length
	return max(slackShare*median.Of(sizes), slackSigmas*sigma)
}

// inPlace lists the segments that are seen in both frames, and that a view takes from the one to the other.
// It uses the storage of buf.
func (g framePair) inPlace(view View, slack float64, buf []int) []int {
	list := slices.Grow(buf[:0], len(g.before))
	for i, s := range g.before {
		if s.Seen() && g.after[i].Seen() && view.residual(s, g.after[i]) <= slack {
			list = append(list, i)
		}
	}
	return list
}

// shown lists the segments that are seen in both frames.
func (g framePair) shown() []int { return g.inPlace(Still, math.Inf(1), nil) }

// weight says how much some segments count as evidence: their length, times the size of the part of the picture that they cover.
func (g framePair) weight(segments []int) float64 {
	length := 0.0
	for _, i := range segments {
		if g.before[i].Seen() {
			length += g.before[i].Len()
		}
	}
	if length == 0 {
		return 0
	}
	return length * geom.Diagonal(g.bounds(segments))
}

func (g framePair) bounds(segments []int) movie.Box {
	box := movie.Bounds(nil)
	for _, i := range segments {
		if g.before[i].Seen() {
			box = box.Union(geom.BoxOf(g.before[i]))
		}
	}
	return box
}

// longest keeps at most so many of the segments.
func (g framePair) longest(segments []int, most int) []int {
	segments = slices.Clone(segments)
	slices.SortStableFunc(segments, func(i, j int) int { return cmp.Compare(g.before[j].Len(), g.before[i].Len()) })
	return segments[:min(most, len(segments))]
}

// bestView lets each long segment propose a view, refits that to all that it nearly keeps in place, and returns the best.
func (g framePair) bestView(slack float64) (View, []int) {
	best, most, shown := Still, g.inPlace(Still, slack, nil), g.shown()
	if g.weight(most) > mostShare*g.weight(shown) {
		return best, most
	}
	var inPlace []int
	for _, i := range g.longest(shown, mostProposals) {
		if _, kept := slices.BinarySearch(most, i); kept {
			continue
		}
		view := Still
		inPlace = append(inPlace[:0], i)
		for _, looseness := range [...]float64{4, 2, 1, 1} {
			var f fit
			for _, j := range inPlace {
				f.add(g.before[j], g.after[j])
			}
			if next, ok := f.view(); ok {
				view = next
			}
			if inPlace = g.inPlace(view, looseness*slack, inPlace); len(inPlace) < 2 {
				break
			}
		}
		if g.weight(inPlace) > g.weight(most) {
			best, most, inPlace = view, inPlace, most
		}
	}
	return best, most
}

// separate reports whether the segments belong to things that no chain of gaps as narrow as the given one connects.
func (g framePair) separate(inPlace []int, gap float64) bool {
	witnesses := g.longest(g.shown(), mostWitnesses)
	things := disjoint.New(len(witnesses))
	for a, i := range witnesses {
		for b, j := range witnesses[:a] {
			if things.Find(a) != things.Find(b) && geom.BoxOf(g.before[i]).Near(geom.BoxOf(g.before[j]), gap) && g.before[i].Distance(g.before[j]) <= gap {
				things.Join(a, b)
			}
		}
	}
	var roots []int
	for a, i := range witnesses {
		if _, found := slices.BinarySearch(inPlace, i); found {
			roots = append(roots, things.Find(a))
		}
	}
	return len(roots) > 0 && slices.Min(roots) != slices.Max(roots)
}
