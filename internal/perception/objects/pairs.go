package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// looks is in how many frames each segment's neighbours are sought, since any of them may be lost in one.
	looks = 8
	// mostNeighbours and mostTried bound the work for one segment in a scribble where everything meets everything.
	mostNeighbours, mostTried = 32, 512
	// sloppiestShare is the share of a segment's length by which its drawn end can miss a corner and still mean it.
	sloppiestShare = 0.25
)

// pair is two segments that come close, with frames in which both are seen.
type pair struct {
	a, b   int
	frames []int
	// apart holds the median distance from end i of a to end j of b, at 2*i+j.
	apart [4]float64
}

// sloppiness returns the widest steady gap at which a segment still meets a longer one, noise aside.
func (f *follower) sloppiness(segment int) float64 {
	return min(max(f.noise.fine, f.movie.Tolerance), sloppiestShare*f.segments[segment].length)
}

// reach returns how far from a longer segment that it meets a segment may be seen in one frame.
func (f *follower) reach(segment int) float64 {
	return f.sloppiness(segment) + min(strayInSigmas*f.noise.total, f.noise.size/2)
}

// closePairs returns the pairs of segments that may stay together. In each, a is no longer than b.
func (f *follower) closePairs() []pair {
	var tree geom.BoxTree
	items := make([]geom.BoxItem, 0, len(f.segments))
	partners := make([][]int, len(f.segments))
	for _, t := range f.framesToSearch() {
		frame := f.movie.Frames[t]
		items = items[:0]
		for i, s := range frame {
			if s.Seen() {
				items = append(items, geom.BoxItem{Box: geom.BoxOf(s), Rank: f.segments[i].length, ID: i})
			}
		}
		tree.Build(items)
		for k, item := range items {
			if f.interrupted(k) {
				return nil
			}
			partners[item.ID] = f.neighbours(&tree, frame, item, partners[item.ID])
		}
	}
	count := 0
	for _, list := range partners {
		count += len(list)
	}
	pairs := make([]pair, 0, count)
	all := timeline.Spans{{End: len(f.movie.Frames) - 1}}
	evenly := spread(all, nil) // shared by the many pairs that are always seen
	for a, list := range partners {
		if f.interrupted(a) {
			return nil
		}
		slices.Sort(list)
		for _, b := range list {
			if f.segments[a].length == f.segments[b].length && b < a && slices.Contains(partners[b], a) {
				continue
			}
			frames := evenly
			if !slices.Equal(f.segments[a].seen, all) || !slices.Equal(f.segments[b].seen, all) {
				frames = f.together(a, b, nil)
			}
			pairs = append(pairs, f.measurePair(a, b, frames))
		}
	}
	return pairs
}

// neighbours adds to found the segments, no shorter than the item, that are within its reach in a frame.
func (f *follower) neighbours(tree *geom.BoxTree, frame movie.Frame, item geom.BoxItem, found []int) []int {
	a, reach, tried := item.ID, f.reach(item.ID), 0
	tree.Near(item.Box, reach, item.Rank, func(b int) bool {
		mayJoin := b != a && f.segments[a].owner == f.segments[b].owner
		if mayJoin && !slices.Contains(found, b) && frame[a].Distance(frame[b]) <= reach {
			found = append(found, b)
		}
		tried++
		return tried < mostTried && len(found) < mostNeighbours
	})
	return found
}

// framesToSearch picks a few frames that between them show every segment several times.
func (f *follower) framesToSearch() []int {
	var chosen []int
	shown := make([]int, len(f.segments))
	consider := func(t int) {
		wanted := false
		for i, s := range f.movie.Frames[t] {
			wanted = wanted || shown[i] < looks && s.Seen()
		}
		if !wanted {
			return
		}
		chosen = append(chosen, t)
		worth := 1
		if !slices.ContainsFunc(f.movie.Frames[t], func(s movie.Segment) bool { return !s.Seen() }) {
			worth = looks/3 + 1 // where nothing is lost, three frames outvote wild points
		}
		for i, s := range f.movie.Frames[t] {
			if s.Seen() {
				shown[i] += worth
			}
		}
	}
	evenly := spread(timeline.Spans{{End: len(f.movie.Frames) - 1}}, nil)
	const stride = 5 // taking every fifth first spreads the earliest choices over the whole movie
	for first := range stride {
		for k := first; k < len(evenly); k += stride {
			consider(evenly[k])
		}
	}
	for t := 0; t < len(f.movie.Frames) && slices.ContainsFunc(shown, func(n int) bool { return n < looks }); t++ {
		if !slices.Contains(evenly, t) {
			consider(t)
		}
	}
	return chosen
}

func (f *follower) measurePair(a, b int, frames []int) pair {
	p := pair{a: a, b: b, frames: frames}
	if !f.segments[a].changes && !f.segments[b].changes {
		p.frames = p.frames[:1]
	}
	limit := square(f.reach(a))
	for k := range p.apart {
		var distances [samples]float64
		near := 0
		for i, t := range p.frames {
			frame := f.movie.Frames[t]
			if distances[i] = distanceSquared(endOf(frame, 2*a+k/2), endOf(frame, 2*b+k%2)); distances[i] <= limit {
				near++
			} else if far := i + 1 - near; 2*far >= len(p.frames) {
				break
			}
		}
		p.apart[k] = math.Inf(1)
		if 2*near > len(p.frames) {
			p.apart[k] = math.Sqrt(median.Of(distances[:len(p.frames)]))
		}
	}
	return p
}

// seams returns the distance from each end to the nearest other end, where there is one within reach.
// Unless the whole picture is still, only segments that change are counted.
func (f *follower) seams(pairs []pair) []float64 {
	nearest := slices.Repeat([]float64{math.Inf(1)}, 2*len(f.segments))
	for _, p := range pairs {
		if !f.noise.still && !f.segments[p.a].changes {
			continue
		}
		for k, d := range p.apart {
			i, j := 2*p.a+k/2, 2*p.b+k%2
			nearest[i], nearest[j] = min(nearest[i], d), min(nearest[j], d)
		}
	}
	return finite(nearest)
}

// measureSeams settles the whole error by how far ends that meet disagree.
// Lengths alone cannot tell wandering error from limbs that shorten in projection.
func (f *follower) measureSeams(pairs []pair) {
	seam := median.Of(f.seams(pairs)) / (math.Sqrt2 * lengthPerSigma)
	n := &f.noise
	wobble := n.total
	n.total = min(n.total, wanderPerWhite*n.white)
	n.sharedCorners = seam < n.total/2
	n.total = max(n.total, min(seam, 2*wobble))
}

// measureStill finds the error of a picture that never changes, in which only the corners can show it.
// It needs many corners, or the overhang of a table's top would pass for a careless one.
func (f *follower) measureStill(pairs []pair) {
	const fewestEnds, leastShare = 12, 0.75
	n, seams := &f.noise, f.seams(pairs)
	if len(seams) >= fewestEnds && float64(len(seams)) >= leastShare*float64(2*len(f.segments)) {
		n.white = max(n.white, median.Of(seams)/(math.Sqrt2*lengthPerSigma))
	}
	n.total = n.white
}
