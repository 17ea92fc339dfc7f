package observation

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// whole stands in for a tip or a segment where all of a thing is meant.
const whole = -1

// mostNearPairs bounds the work and memory of one frame. In a wall each brick is near about eight others, so only a scribble has more.
const mostNearPairs = 2_000_000

// pair is one thing, or one tip of it, and another thing or the floor.
type pair struct{ a, tip, b int }

// approach is the history of a pair, in the frames in which the two are near.
type approach struct {
	pair
	samples []sample
	// sole has been taken off the gaps of a thing that rests a little above the floor.
	sole float64
}

// sample is how a pair stands during a stretch in which neither moves.
type sample struct {
	timeline.Span
	gap float64
	// at is the point of the first that is nearest the second.
	at      movie.Point
	overlap overlap
}

// overlap says how two outlines share the picture.
type overlap uint8

const (
	separate overlap = iota // they touch at most
	enclosed                // one lies within the other
	crossing                // they pass through each other
)

// where returns the frames whose sample passes the test.
func (a *approach) where(test func(*sample) bool) timeline.Spans {
	var out timeline.Spans
	for i := range a.samples {
		if test(&a.samples[i]) {
			out = out.Append(a.samples[i].Span)
		}
	}
	return out
}

// near returns all the frames that have a sample.
func (a *approach) near() timeline.Spans { return a.where(func(*sample) bool { return true }) }

// at returns the sample of a frame in which the two are near.
func (a *approach) at(frame int) *sample {
	i, _ := slices.BinarySearchFunc(a.samples, frame, func(s sample, frame int) int { return cmp.Compare(s.End, frame) })
	return &a.samples[i]
}

// sweeper walks through the movie once, and records every approach.
type sweeper struct {
	*Observation
	figures    []figure
	order      []int    // by the left edge of their boxes
	near       [][2]int // the things whose boxes are near in this frame
	approaches map[pair]*approach
	widest     float64 // the greatest nearness
	// neighbours joins the things whose boxes ever come near or, if neither moves, that may touch.
	neighbours disjoint.Sets
}

// figure is a thing as it stands in the current frame.
type figure struct {
	segments         []movie.Segment
	box              movie.Box
	nearness         float64
	present, changed bool
}

// sweep returns the approaches in a fixed order, and the groups of things that may have to do with each other.
func (o *Observation) sweep(ctx context.Context) ([]*approach, [][]int, error) {
	s := sweeper{Observation: o, figures: make([]figure, len(o.things)), approaches: map[pair]*approach{}, neighbours: disjoint.New(len(o.things))}
	for i := range o.things {
		s.order, s.figures[i].nearness = append(s.order, i), o.nearness(&o.things[i])
		s.widest = max(s.widest, s.figures[i].nearness)
	}
	for frame := range o.frames {
		if frame%1024 == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		for i := range s.figures {
			s.place(i, frame)
		}
		if !s.findNear() {
			return nil, nil, fmt.Errorf("frame %d: too many objects lie over each other (the limit is %d near pairs); group them under \"objects\"", frame, mostNearPairs)
		}
		s.visitPairs(frame)
	}
	approaches := make([]*approach, 0, len(s.approaches))
	for _, a := range s.approaches {
		o.findSole(a)
		approaches = append(approaches, a)
	}
	slices.SortFunc(approaches, func(x, y *approach) int {
		return cmp.Or(cmp.Compare(x.a, y.a), cmp.Compare(x.b, y.b), cmp.Compare(x.tip, y.tip))
	})
	return approaches, slices.DeleteFunc(s.neighbours.Members(), func(group []int) bool { return group == nil }), nil
}

func (s *sweeper) place(i, frame int) {
	t, f := &s.things[i], &s.figures[i]
	was := f.present
	f.present = t.Present.Contains(frame)
	f.changed = f.present && (!was || t.Articulated || t.Poses[frame] != t.Poses[frame-1])
	if f.changed {
		f.segments = s.outline(i, frame, f.segments)
		f.box = movie.Bounds(f.segments)
		for k := range t.tips {
			t.tips[k][frame] = endOf(f.segments, t.Tips[k])
		}
	}
	if f.present && !s.movie.Ground.Absent {
		s.overFloor(pair{i, whole, ontology.Floor}, frame, movie.Point{X: t.centre(frame).X, Y: f.box.Min.Y})
		for k := range t.tips {
			s.overFloor(pair{i, k, ontology.Floor}, frame, t.tips[k][frame])
		}
	}
}

func (s *sweeper) overFloor(p pair, frame int, lowest movie.Point) {
	gap := lowest.Y - s.movie.Ground.Level
	if p.tip == whole && s.things[p.a].Articulated {
		gap -= s.tolerance // a skeleton ends above its soles
	}
	if reach := strayGap * s.tolerance; gap <= reach {
		s.record(p, frame, s.figures[p.a].changed, reach, func() sample { return sample{gap: max(0, gap), at: lowest} })
	}
}

// findSole allows for a thing that is measured a little too high: one that rests just above the floor and never gets lower.
func (o *Observation) findSole(a *approach) {
	t := &o.things[a.a]
	if a.b != ontology.Floor || t.Articulated || len(t.moving) == 0 {
		return
	}
	lowest := slices.MinFunc(a.samples, func(x, y sample) int { return cmp.Compare(x.gap, y.gap) }).gap
	rests := a.where(func(s *sample) bool { return s.gap <= min(lowest+o.tolerance/2, gripGap*o.tolerance) }).Subtract(t.moving)
	if slices.ContainsFunc(rests, func(rest timeline.Span) bool { return o.lasts(rest, restTime) }) {
		a.sole = max(0, lowest-settledGap*o.tolerance)
		for n := range a.samples {
			a.samples[n].gap -= a.sole
		}
	}
}

func endOf(segments []movie.Segment, end objects.End) movie.Point {
	if end.B {
		return segments[end.Segment].B
	}
	return segments[end.Segment].A
}

// findNear lists the pairs whose boxes are near, and reports whether they are within the limit.
func (s *sweeper) findNear() bool {
	s.near = s.near[:0]
	slices.SortFunc(s.order, func(i, j int) int { return cmp.Compare(s.figures[i].box.Min.X, s.figures[j].box.Min.X) })
	for n, i := range s.order {
		first := &s.figures[i]
		if !first.present {
			continue
		}
		for _, j := range s.order[n+1:] {
			second := &s.figures[j]
			if second.box.Min.X-s.widest > first.box.Max.X {
				break
			}
			if second.present && first.box.Near(second.box, max(first.nearness, second.nearness)) {
				s.near = append(s.near, [2]int{min(i, j), max(i, j)})
			}
		}
		if len(s.near) > mostNearPairs {
			return false
		}
	}
	return true
}

func (s *sweeper) visitPairs(frame int) {
	for _, both := range s.near {
		i, j := both[0], both[1]
		first, second := &s.figures[i], &s.figures[j]
		s.visit(i, j, frame, max(first.nearness, second.nearness))
		if (first.changed || second.changed) && s.mayInteract(i, j) {
			s.neighbours.Join(i, j)
		}
	}
}

// mayInteract reports whether two things with boxes near each other are more than scenery that crosses or misses.
func (s *sweeper) mayInteract(i, j int) bool {
	if len(s.things[i].stirring)+len(s.things[j].stirring)+len(s.movie.Declared) > 0 {
		return true
	}
	a := s.approaches[pair{i, whole, j}]
	return a != nil && a.samples[len(a.samples)-1].overlap != crossing
}

func (s *sweeper) visit(i, j, frame int, reach float64) {
	if !s.things[i].Articulated && !s.things[j].Articulated {
		s.record(pair{i, whole, j}, frame, s.figures[i].changed || s.figures[j].changed, reach, func() sample { return s.between(i, j, frame, reach) })
		return
	}
	for _, p := range [...]pair{{a: i, b: j}, {a: j, b: i}} {
		other := &s.things[p.b]
		for p.tip = range s.things[p.a].tips {
			at := s.things[p.a].tips[p.tip][frame]
			if !s.figures[p.b].box.Near(movie.Box{Min: at, Max: at}, reach) {
				continue
			}
			s.record(p, frame, true, reach, func() sample {
				measured := sample{gap: distanceTo(s.figures[p.b].segments, at), at: at}
				if measured.gap > s.tolerance && other.hull.Depth(other.toOwn(frame, at)) > 0 {
					measured.gap, measured.overlap = 0, enclosed
				} else if hand := s.things[p.a].Tips[p.tip].Segment; measured.gap <= partingGap*s.tolerance {
					measured.overlap = other.invasion(frame, s.figures[p.a].segments[hand:hand+1], s.tolerance)
				}
				return measured
			})
		}
	}
}

// record adds a frame to a pair's history. Only a pair that changed is measured again.
func (s *sweeper) record(p pair, frame int, changed bool, reach float64, measure func() sample) {
	if !changed {
		if a := s.approaches[p]; a != nil && a.samples[len(a.samples)-1].End == frame-1 {
			a.samples[len(a.samples)-1].End = frame
		}
		return
	}
	measured := measure()
	if measured.gap > reach {
		return
	}
	measured.Span = timeline.Span{Start: frame, End: frame}
	a := s.approaches[p]
	if a == nil {
		a = &approach{pair: p}
		s.approaches[p] = a
	}
	a.samples = append(a.samples, measured)
}

// between measures two rigid things.
func (s *sweeper) between(i, j, frame int, reach float64) sample {
	a, b := s.figures[i].segments, s.figures[j].segments
	depth := partingGap * s.tolerance
	m := meet(a, b, reach, s.things[j].centre(frame))
	measured := sample{gap: m.gap, at: m.on}
	if m.gap <= depth && anyCross(a, b, depth) {
		measured.overlap = crossing
	} else {
		ab, ba := s.things[i].invasion(frame, b, depth), s.things[j].invasion(frame, a, depth)
		if measured.overlap = max(ab, ba); ab == enclosed || ba == enclosed {
			measured.overlap = enclosed
		}
	}
	if measured.overlap == enclosed && math.IsInf(m.gap, 1) {
		inner := i
		if s.things[j].size < s.things[i].size {
			inner = j
		}
		measured.gap, measured.at = strayGap*s.tolerance, s.things[inner].centre(frame)
	}
	return measured
}

// invasion says how far the segments of another thing reach into this one, if it is solid.
func (t *thing) invasion(frame int, segments []movie.Segment, depth float64) overlap {
	if !t.solid {
		return separate
	}
	sin, cos := math.Sincos(-t.Poses[frame].Angle)
	own := func(p movie.Point) movie.Point {
		p = p.Sub(t.centre(frame))
		return p.Scale(cos).Add(p.Perp().Scale(sin))
	}
	if !slices.ContainsFunc(segments, func(s movie.Segment) bool {
		return s.Seen() && t.hull.enters(movie.Segment{A: own(s.A), B: own(s.B)}, depth)
	}) {
		return separate
	}
	if slices.ContainsFunc(segments, func(s movie.Segment) bool {
		return min(t.hull.Depth(own(s.A)), t.hull.Depth(own(s.B))) < -depth
	}) {
		return crossing
	}
	return enclosed
}

// outline returns a thing's segments in a frame, in storage that the caller owns.
func (o *Observation) outline(i, frame int, buf []movie.Segment) []movie.Segment {
	return append(buf[:0], o.tracks.Segments(i, frame, buf)...)
}
