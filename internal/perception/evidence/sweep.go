package evidence

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// mostNearPairs bounds the work and memory of one frame. In a wall each brick is near about eight others, so only a scribble has more.
const mostNearPairs = 2_000_000

// reservedSamples is the most samples that an approach is given room for at once.
const reservedSamples = 512

// checkEvery is the number of frames between two looks at whether the work is cancelled.
const checkEvery = 1024

// rimShare is the share of a disc's radius within which another outline is inside it, and no longer at its rim.
const rimShare = 0.9

// sweeper walks through the movie once, and records every approach.
type sweeper struct {
	*Evidence
	together   bool
	figures    []figure
	order      []int    // by the left edge of their boxes
	near       [][2]int // the things whose boxes are near in this frame
	approaches map[pairKey]*Approach
	widest     float64 // the greatest reach
	// neighbours joins the things whose boxes ever come near or, if neither moves, that may touch.
	neighbours disjoint.Sets
}

// figure is a thing as it stands in the current frame.
type figure struct {
	segments []movie.Segment
	// hull is empty until it is asked for.
	hull             geom.Hull
	box              movie.Box
	reach            float64
	present, changed bool
	// firstTip is the number of its first tip in a [pairKey].
	firstTip int
}

// pairKey is a [Pair] in one machine word, which is far quicker to look up. The tips of all things are numbered in one series, with Whole and Limb among them.
type pairKey struct{ tip, b int32 }

func (s *sweeper) key(p Pair) pairKey {
	return pairKey{int32(s.figures[p.A].firstTip + p.Tip), int32(p.B)}
}

// sweep returns the approaches in a fixed order, and the groups of things that may have to do with each other.
func (e *Evidence) sweep(ctx context.Context, together bool) ([]*Approach, [][]int, error) {
	s := sweeper{Evidence: e, together: together, figures: make([]figure, len(e.Things)), approaches: map[pairKey]*Approach{}, neighbours: disjoint.New(len(e.Things))}
	tips := 0
	for i := range e.Things {
		s.figures[i].firstTip = tips - Limb
		tips = s.figures[i].firstTip + len(e.Things[i].tips)
		s.order, s.figures[i].reach = append(s.order, i), e.reach(&e.Things[i])
		s.widest = max(s.widest, s.figures[i].reach)
	}
	for frame := range e.Frames {
		if frame%checkEvery == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		for i := range s.figures {
			s.place(i, frame)
		}
		if !s.findNear() {
			return nil, nil, fmt.Errorf("frame %d: too many objects lie over each other (the limit is %d near pairs); group them under \"objects\"", frame, mostNearPairs)
		}
		for _, both := range s.near {
			i, j := both[0], both[1]
			if s.visit(i, j, frame); (s.figures[i].changed || s.figures[j].changed) && s.mayInteract(i, j) {
				s.neighbours.Join(i, j)
			}
		}
	}
	// A figure's limbs come after its tips, since they are measured only where no tip keeps to the thing.
	approaches := slices.SortedFunc(maps.Values(s.approaches), func(x, y *Approach) int {
		return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B), cmp.Compare(uint(x.Tip), uint(y.Tip)))
	})
	return approaches, s.neighbours.List(), nil
}

func (s *sweeper) place(i, frame int) {
	t, f := &s.Things[i], &s.figures[i]
	was := f.present
	f.present = t.Present.Contains(frame)
	f.changed = f.present && (!was || t.Changing.Contains(frame))
	if f.changed {
		f.segments, f.hull = s.Outline(i, frame, f.segments), f.hull[:0]
		if f.box = movie.Bounds(f.segments); t.Radius > 0 {
			corner := movie.Point{X: t.Radius, Y: t.Radius}
			f.box = movie.Box{Min: t.Centre(frame).Sub(corner), Max: t.Centre(frame).Add(corner)}
		}
		for k := range t.tips {
			t.tips[k][frame] = t.Tips[k].Of(f.segments)
		}
	}
	if f.present && !s.Ground.Absent {
		s.overFloor(Pair{i, Whole, ontology.Floor}, frame, movie.Point{X: t.Centre(frame).X, Y: f.box.Min.Y})
		for k := range t.tips {
			s.overFloor(Pair{i, k, ontology.Floor}, frame, t.tips[k][frame])
		}
	}
}

func (s *sweeper) hull(i, frame int) geom.Hull {
	f := &s.figures[i]
	if len(f.hull) == 0 {
		f.hull = s.Things[i].Hull(frame, f.segments, f.hull)
	}
	return f.hull
}

func (s *sweeper) overFloor(p Pair, frame int, lowest movie.Point) {
	gap, t := lowest.Y-s.Ground.Level, &s.Things[p.A]
	if p.Tip == Whole && t.Jointed {
		gap -= s.Tracks.Tolerance // a skeleton ends above its soles
	}
	if reach := NearGap * s.Tracks.Tolerance; gap <= reach {
		s.record(p, frame, s.figures[p.A].changed, reach, func() Sample { return Sample{Gap: max(0, gap), At: lowest, Segment: t.segmentOf(p.Tip)} })
	}
}

func (t *Thing) segmentOf(tip int) int32 {
	if tip < 0 {
		return Whole
	}
	return int32(t.Tips[tip].Segment)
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
			if second.present && first.box.Near(second.box, s.reachOf(i, j)) {
				s.near = append(s.near, [2]int{min(i, j), max(i, j)})
			}
		}
		if len(s.near) > mostNearPairs {
			return false
		}
	}
	return true
}

// reachOf returns the distance up to which two things are measured. Scenery holds nothing from afar.
func (s *sweeper) reachOf(i, j int) float64 {
	if a, b := &s.Things[i], &s.Things[j]; a.Immobile && !a.Jointed || b.Immobile && !b.Jointed {
		return min(s.figures[i].reach, s.figures[j].reach)
	}
	return max(s.figures[i].reach, s.figures[j].reach)
}

// mayInteract reports whether two things with boxes near each other are more than scenery that misses.
func (s *sweeper) mayInteract(i, j int) bool {
	return s.together || len(s.Things[i].Changing)+len(s.Things[j].Changing) > 0 || s.approaches[s.key(Pair{i, Whole, j})] != nil
}

func (s *sweeper) visit(i, j, frame int) {
	reach := s.reachOf(i, j)
	if !s.Things[i].Jointed && !s.Things[j].Jointed {
		s.record(Pair{i, Whole, j}, frame, s.figures[i].changed || s.figures[j].changed, reach, func() Sample { return s.between(i, j, frame, reach) })
		return
	}
	for _, p := range [...]Pair{{A: i, B: j}, {A: j, B: i}} {
		figure, other := &s.Things[p.A], &s.Things[p.B]
		for p.Tip = range figure.tips {
			if at := figure.tips[p.Tip][frame]; s.figures[p.B].box.Near(movie.Box{Min: at, Max: at}, reach) {
				s.record(p, frame, true, reach, func() Sample { return s.atTip(p, frame) })
			}
		}
		standing := other.Immobile && !s.Ground.Absent && s.figures[p.B].box.Min.Y <= s.Ground.Level+s.Tracks.Tolerance
		if p.Tip = Limb; figure.Jointed && !other.Jointed && !standing {
			s.record(p, frame, !s.approaches[s.key(p)].endsAt(frame-1), reach, func() Sample { return Sample{} })
		}
	}
}

func (s *sweeper) atTip(p Pair, frame int) Sample {
	figure, tolerance := &s.Things[p.A], s.Tolerance(p.A, p.B)
	at, hand := figure.tips[p.Tip][frame], figure.segmentOf(p.Tip)
	measured := Sample{Gap: geom.DistanceTo(s.figures[p.B].segments, at), At: at, Segment: hand}
	if disc := &s.Things[p.B]; disc.Radius > 0 {
		measured.Gap = min(measured.Gap, math.Abs(at.Sub(disc.Centre(frame)).Len()-disc.Radius))
	}
	if hull := s.hull(p.B, frame); measured.Gap > tolerance && hull.Depth(at) > 0 {
		measured.Gap, measured.Overlap = 0, Enclosed
	} else if measured.Gap <= PartingGap*tolerance {
		measured.Overlap = invasion(&s.Things[p.B], hull, s.figures[p.A].segments[hand:hand+1], tolerance)
	}
	return measured
}

// endsAt reports whether an approach, which may be nil, has its last sample so far in a frame.
func (a *Approach) endsAt(frame int) bool {
	return a != nil && a.Samples[len(a.Samples)-1].End == frame
}

// record adds a frame to a pair's history. Only a pair that changed is measured again.
func (s *sweeper) record(p Pair, frame int, changed bool, reach float64, measure func() Sample) {
	if !changed {
		if a := s.approaches[s.key(p)]; a.endsAt(frame - 1) {
			a.Samples[len(a.Samples)-1].End = frame
		}
		return
	}
	measured := measure()
	if measured.Gap > reach {
		return
	}
	measured.Span = clock.At(frame)
	a := s.approaches[s.key(p)]
	if a == nil {
		a = &Approach{Pair: p, Tolerance: s.Tolerance(p.A, p.B)}
		s.approaches[s.key(p)] = a
		if s.Things[p.A].Jointed && p.B == ontology.Floor { // feet are near it most of the time
			a.Samples = make([]Sample, 0, min(s.Frames-frame, reservedSamples))
		}
	}
	a.Samples = append(a.Samples, measured)
}

// between measures two things that have no joints.
func (s *sweeper) between(i, j, frame int, reach float64) Sample {
	a, b := s.figures[i].segments, s.figures[j].segments
	depth := PartingGap * s.Tolerance(i, j)
	m := s.meet(i, j, frame, reach)
	measured := Sample{Gap: m.Gap, At: m.On, Segment: Whole}
	if m.Gap <= depth && geom.AnyCross(a, b, depth) {
		measured.Overlap = Crossing
	} else if s.figures[i].box.Near(s.figures[j].box, -depth) {
		ab, ba := invasion(&s.Things[i], s.hull(i, frame), b, depth), invasion(&s.Things[j], s.hull(j, frame), a, depth)
		if measured.Overlap = max(ab, ba); ab == Enclosed || ba == Enclosed {
			measured.Overlap = Enclosed
		}
	}
	if measured.Overlap == Enclosed && math.IsInf(m.Gap, 1) {
		inner := i
		if s.Things[j].Size < s.Things[i].Size {
			inner = j
		}
		measured.Gap, measured.At = reach, s.Things[inner].Centre(frame)
	}
	return measured
}

// meet returns where two things come nearest. From outside, a disc is met at its circle, however its polygon is turned.
func (s *sweeper) meet(i, j, frame int, reach float64) geom.Meeting {
	core := func(i int) []movie.Segment {
		if t := &s.Things[i]; t.Radius > 0 {
			return []movie.Segment{{A: t.Centre(frame), B: t.Centre(frame)}}
		}
		return s.figures[i].segments
	}
	own, rims, focus := s.Things[i].Radius, s.Things[i].Radius+s.Things[j].Radius, s.Things[j].Centre(frame)
	if rims > 0 {
		if m := geom.Meet(core(i), core(j), reach+rims, focus); math.IsInf(m.Gap, 1) {
			return m
		} else if m.Gap > rimShare*rims {
			m.On = m.On.Add(m.To.Sub(m.On).Unit().Scale(own))
			m.Gap = max(0, m.Gap-rims)
			return m
		}
	}
	return geom.Meet(s.figures[i].segments, s.figures[j].segments, reach, focus)
}
