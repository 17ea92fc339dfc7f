package picture

import (
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace/paint"
	"github.com/abigail/abigail/internal/trace/region"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// part is a thing, or a piece of one, as one colour shows it.
type part struct {
	track.Thing
	label paint.Label
	// outline is the width of the line round it, or 0.
	outline float64
	// ofLines says that it comes from strokes, among which things have been told apart already.
	ofLines bool
}

func (p part) seen() int { return countFunc(p.Frames, func(f movie.Frame) bool { return f != nil }) }

// view returns the last frame in which the part is seen.
func (p part) view() movie.Frame {
	return p.Frames[lastIndexFunc(p.Frames, func(f movie.Frame) bool { return f != nil })]
}

// assemble joins the parts that are one thing. A part that comes and goes links no two things: it is a piece of a figure
// that it keeps to, or else a flaw in the thing that it keeps to.
func (st *study) assemble(parts []part) (things []track.Thing) {
	const steady = 0.9 // the share of another's frames in which a part that does not come and go is seen
	slices.SortStableFunc(parts, func(a, b part) int { return b.seen() - a.seen() })
	sets, flaw := disjoint.New(len(parts)), make([]bool, len(parts))
	pieced := make([]bool, len(parts)) // it is a figure, or is joined to another part
	for i, a := range parts {
		var lasting, peers []int
		for j, b := range parts[:i] {
			switch {
			case flaw[j] || !st.belong(a, b):
			case float64(a.seen()) < steady*float64(b.seen()):
				lasting = append(lasting, j)
			default:
				peers = append(peers, j)
			}
		}
		if k := slices.IndexFunc(lasting, func(j int) bool { return pieced[j] || parts[j].Kind == track.Figure }); k >= 0 {
			peers = lasting[k : k+1]
		} else if flaw[i] = len(lasting) > 0; flaw[i] {
			continue
		}
		for _, j := range peers {
			sets.Join(i, j)
			pieced[i], pieced[j] = true, true
		}
	}
	for _, set := range sets.Members() {
		if len(set) > 0 && !flaw[set[0]] {
			members := make([]part, len(set))
			for k, i := range set {
				members[k] = parts[i]
			}
			things = append(things, joined(members))
		}
	}
	return things
}

// belong reports whether two parts are of one thing: one is a marking on the other, or they are of one colour and never part.
func (st *study) belong(a, b part) bool {
	still := a.Kind == track.Still
	if still != (b.Kind == track.Still) || a.ofLines && b.ofLines && a.label == paint.Ink && b.label == paint.Ink {
		return false
	}
	if !a.ofLines && always(a, b, marks) || !b.ofLines && always(b, a, marks) {
		return true
	}
	limb := func(p, on part) bool { return p.label == paint.Ink && on.outline > 0 }
	gap := a.outline + b.outline + float64(st.widestStroke)/2
	near := func(f, g movie.Frame) bool {
		return movie.Bounds(f).Near(movie.Bounds(g), gap) && geom.Within(f, g, gap)
	}
	if still && !a.ofLines && !b.ofLines && st.alike(a.label, b.label) {
		return st.continues(a, b)
	}
	return !still && (st.alike(a.label, b.label) || limb(a, b) || limb(b, a)) && always(a, b, near)
}

// continues reports whether two still parts of one colour overlap, or are divided only by a limb that is always in front of them.
func (st *study) continues(a, b part) bool {
	const samples = 20
	f, g := a.view(), b.view()
	widest := 2 * float64(st.widestStroke)
	if !movie.Bounds(f).Near(movie.Bounds(g), widest) {
		return false
	}
	own := region.Inside(g)
	if 4*region.Inside(f).Without(own).Area() < 3*region.Inside(f).Area() || 4*own.Without(region.Inside(f)).Area() < 3*own.Area() {
		return always(a, b, func(_, _ movie.Frame) bool { return true })
	}
	gap := geom.Meet(f, g, widest, movie.Point{})
	if gap.Gap > widest || gap.Gap < 1 {
		return false
	}
	between := gap.On.Add(gap.To).Scale(0.5)
	for t := 0; t < len(st.frames); t += 1 + len(st.frames)/samples {
		if !slices.ContainsFunc(st.frames[t], func(x *blob) bool { return x.slenderness() > wiry && x.pixels.Near(pixelAt(between), onEdge) }) {
			return false
		}
	}
	return true
}

// always reports whether a test holds in nearly all the frames that show the part which is seen less.
func always(a, b part, test func(a, b movie.Frame) bool) bool {
	const nearlyAll, samples = 0.96, 50
	seen := min(a.seen(), b.seen())
	var both []int
	for t := range a.Frames {
		if a.Frames[t] != nil && b.Frames[t] != nil {
			both = append(both, t)
		}
	}
	if len(both) == 0 || 2*len(both) < seen {
		return false
	}
	step, failed := 1+len(both)/samples, 0
	for k := 0; k < len(both); k += step {
		if !test(a.Frames[both[k]], b.Frames[both[k]]) {
			if failed += step; float64(failed) > (1-nearlyAll)*float64(len(both)) {
				return false
			}
		}
	}
	return true
}

// marks reports whether the middle of every line of a marking lies inside a shape's loops, as an eye does and a ball in a cup does not.
func marks(shape, marking movie.Frame) bool {
	return !slices.ContainsFunc(marking, func(s movie.Segment) bool {
		if !s.Seen() {
			return false
		}
		p, inside := s.At(0.5), false
		for _, e := range shape {
			if e.Seen() && e.A.Y > p.Y != (e.B.Y > p.Y) && p.X < e.A.X+(p.Y-e.A.Y)/(e.B.Y-e.A.Y)*(e.B.X-e.A.X) {
				inside = !inside
			}
		}
		return !inside
	})
}

// joined returns the thing that parts make, in the colour of the first that is not ink.
func joined(parts []part) track.Thing {
	if len(parts) == 1 {
		return parts[0].Thing
	}
	thing := parts[max(slices.IndexFunc(parts, func(p part) bool { return p.label != paint.Ink }), 0)].Thing
	thing.Frames = make([]movie.Frame, len(thing.Frames))
	var unseen movie.Frame
	starts := make([]int, len(parts))
	for i, p := range parts {
		starts[i], thing.Kind = len(unseen), max(thing.Kind, p.Kind)
		for range p.view() {
			unseen = append(unseen, movie.Missing())
		}
	}
	for t := range thing.Frames {
		for i, p := range parts {
			if p.Frames[t] == nil {
				continue
			}
			if thing.Frames[t] == nil {
				thing.Frames[t] = slices.Clone(unseen)
			}
			copy(thing.Frames[t][starts[i]:], p.Frames[t])
		}
	}
	return thing
}
