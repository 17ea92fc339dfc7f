package picture

import (
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace/region"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// assemble joins the parts that are one thing, those that are seen longest first. A part that comes and goes links no two things:
// of those that it keeps to, it joins a figure, or else the largest. A brief one on a plain shape is a flaw.
func (tr *tracer) assemble(parts []part) (things []track.Thing) {
	const steady, brief = 0.9, 0.25 // shares of another's frames
	slices.SortStableFunc(parts, func(a, b part) int { return b.seen() - a.seen() })
	var wholes []part
	for _, p := range parts {
		passing := func(whole part) bool { return float64(p.seen()) < steady*float64(whole.seen()) }
		for i := 0; i < len(wholes); i++ {
			if !passing(wholes[i]) && tr.belong(p, wholes[i]) {
				p, wholes = wholes[i].with(p), slices.Delete(wholes, i, i+1)
				i = -1 // the larger part may now belong to one that was passed
			}
		}
		host, best := -1, 0.0
		for i, whole := range wholes {
			rank := whole.size() + tr.diagonal*oneIf(whole.isComposite())
			if rank > best && passing(whole) && tr.belong(p, whole) {
				host, best = i, rank
			}
		}
		switch {
		case host < 0:
			wholes = append(wholes, p)
		case wholes[host].isComposite() || float64(p.seen()) >= brief*float64(wholes[host].seen()):
			wholes[host] = wholes[host].with(p)
		}
	}
	for _, whole := range wholes {
		things = append(things, whole.Thing)
	}
	return things
}

// belong reports whether two parts are of one thing. The first is seen no longer than the second.
func (tr *tracer) belong(a, b part) bool {
	still := a.Kind == track.Still
	sameColour := a.sharesLabel(b, tr.alike)
	switch toldApart := !a.ofFill && !b.ofFill && (tr.lineDrawing || a.isInk() && b.isInk()); {
	case still != (b.Kind == track.Still), toldApart:
		return false
	case tr.completes(a, b):
		return true
	case !a.ofLines && a.always(b, marks), !b.ofLines && a.always(b, func(own, other movie.Frame) bool { return marks(other, own) }):
		return true
	case still && a.ofLines && b.ofLines:
		return sameColour && geom.Within(a.view(), b.view(), float64(tr.widestStroke))
	case still:
		return sameColour && !a.ofLines && !b.ofLines && tr.continues(a, b)
	}
	gap := a.outline + b.outline + float64(tr.widestStroke)/2
	if sameColour && a.ofLines && b.ofLines { // a limb that has lost its joint
		gap += 1.5 * float64(tr.widestStroke)
	}
	near := func(f, g movie.Frame) bool {
		return movie.Bounds(f).Near(movie.Bounds(g), gap) && geom.Within(f, g, gap)
	}
	return (sameColour || mayBeOf(a, b) || mayBeOf(b, a)) && a.always(b, near)
}

// completes reports whether two rigid parts always make one convex shape, and look like its panels: they are of one hue, as a lit
// and a shaded side are, or neither is a block that might be stacked.
func (tr *tracer) completes(a, b part) bool {
	const block = 0.88                     // of the rectangle round it
	const convex, convexBlocks = 0.9, 0.96 // of the hull round both
	isBlock := func(p part) bool {
		hull := geom.HullOf(p.view())
		_, length, width := hull.Rectangle()
		return hull.Area() > block*length*width
	}
	if a.ofLines || b.ofLines || max(a.Kind, b.Kind) == track.Figure {
		return false
	}
	filled := convex
	if isBlock(a) || isBlock(b) {
		if min(a.outline, b.outline) > 0 || !a.sharesLabel(b, tr.film.SameHue) {
			return false
		}
		filled = convexBlocks
	}
	return a.always(b, func(f, g movie.Frame) bool {
		return geom.Within(f, g, 2*edgeError) && float64(region.Inside(f).Area()+region.Inside(g).Area()) > filled*geom.HullOf(slices.Concat(f, g)).Area()
	})
}

// withoutFringes drops the thin parts that only ever run along the edges of larger ones. They are what is left of an outline, or the
// blend of two colours that meet.
func (tr *tracer) withoutFringes(parts []part) []part {
	const samples, mostly = 12, 0.8 // frames, and a share of its length
	const near, thin = 0.6, 0.6     // a share of the widest stroke, and a share of that
	reach, all := near*float64(tr.widestStroke), slices.Clone(parts)
	return slices.DeleteFunc(parts, func(p part) bool {
		if !p.ofLines && p.width > thin*reach {
			return false
		}
		var along, whole float64
		stride, length := 1+p.seen()/samples, p.length()
		larger := slices.DeleteFunc(slices.Clone(all), func(q part) bool { return q.length() <= length && q.width <= 2*p.width })
		for k, t := range p.shown() {
			if k%stride > 0 {
				continue
			}
			var others movie.Frame
			for _, q := range larger {
				others = append(others, q.Frames[t]...)
			}
			for _, s := range p.Frames[t] {
				for _, share := range [...]float64{0.1, 0.5, 0.9} {
					if s.Seen() {
						whole, along = whole+s.Len(), along+s.Len()*oneIf(geom.DistanceTo(others, s.At(share)) < reach)
					}
				}
			}
		}
		return along > mostly*whole
	})
}

// mayBeOf reports whether a part of another colour may be of a host, if the two never part. Two rigid things may be a tray and its
// load, and what a stick figure has at its hand is held. But a figure has a head, and its limbs may be of many colours.
func mayBeOf(host, p part) bool {
	const small = 0.08 // of a figure's size: a shoe or a mitten
	switch {
	case p.isInk() && host.outline > 0:
		return true
	case host.Kind != track.Figure:
		return false
	case p.Kind == track.Figure && p.ofLines:
		return true
	case !host.ofLines:
		return p.Kind == track.Figure || p.size() < host.size() || host.pieces > 1
	}
	return p.always(host, func(own, figure movie.Frame) bool {
		box, whole := movie.Bounds(own), movie.Bounds(figure)
		atop := geom.Centre(box).Y < whole.Min.Y && geom.Diagonal(box) < geom.Diagonal(whole)/2
		return atop || geom.Diagonal(box) < small*geom.Diagonal(whole)
	})
}

// continues reports whether two still parts of one colour overlap, or are divided only by a limb that is always in front of them.
func (tr *tracer) continues(a, b part) bool {
	const samples = 20
	f, g := a.view(), b.view()
	widest := 2 * float64(tr.widestStroke)
	if !movie.Bounds(f).Near(movie.Bounds(g), widest) {
		return false
	}
	coversQuarter := func(r, of region.Region) bool { return 4*of.Without(r).Area() < 3*of.Area() }
	if inF, inG := region.Inside(f), region.Inside(g); coversQuarter(inG, inF) || coversQuarter(inF, inG) {
		return a.always(b, func(_, _ movie.Frame) bool { return true })
	}
	gap := geom.Meet(f, g, widest, movie.Point{})
	if gap.Gap > widest || gap.Gap < 1 {
		return false
	}
	between := gap.On.Add(gap.To).Scale(0.5)
	for t := range sampled(len(tr.frames), samples) {
		if !slices.ContainsFunc(tr.frames[t], func(x *blob) bool { return x.slenderness() > stickLike && x.pixels.Near(pixelAt(between), edgeError) }) {
			return false
		}
	}
	return true
}

// marks reports whether the middle of every line of a marking lies inside a shape's loops, as an eye does and a ball in a cup does not.
func marks(shape, marking movie.Frame) bool {
	return !slices.ContainsFunc(marking, func(s movie.Segment) bool { return s.Seen() && !geom.Encloses(shape, s.At(0.5)) })
}
