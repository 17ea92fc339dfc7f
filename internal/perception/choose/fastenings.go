package choose

import (
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// hangingSlope is the tangent of the angle, 14°, by which a thing may hang aslant, since its mass is not spread as its lines are.
	hangingSlope = 0.25
	// hostRatio is how many times larger than a thing the scenery must be that it is put on by sticking. Its equals stand beside it.
	hostRatio = 3
	// wanderShare is the share of its size by which the place where a thing is fastened may wander. Any further, it rolls.
	wanderShare = 0.15
)

// addStuck adds a pivot and a weld to another thing.
func (b *candidateBuilder) addStuck(partner int) {
	t, host := b.thing, &b.Things[partner]
	welds, pivots := b.costs(never), b.costs(never)
	for _, a := range t.Approaches {
		if a.Other(b.index) != partner || a.Tip != evidence.Whole {
			continue
		}
		for _, run := range b.fastenings(a, partner) {
			need := b.need(run)
			cost := func(price float64) float64 {
				switch {
				case t.Immobile && need > 0:
					return 0
				case t.Bound: // which rides in a box that moves, and may or may not be joined to it
					return prices.unneeded
				case need > price, need >= prices.newSurface && host.Immobile && b.restsAloft(run.End):
					return prices.surface
				}
				return never
			}
			// What is put somewhere is glued neither to what it only crosses there, nor to its equal.
			putOnScenery := !t.Immobile && host.Immobile
			if !putOnScenery || a.At(run.End).Overlap == evidence.Separate && b.sceneryAround(partner) > hostRatio*t.Size {
				fill(welds, timeline.Spans{run}, cost(prices.newWeld))
			}
			if b.mayHang(partner, run.End) {
				fill(pivots, timeline.Spans{run}, cost(prices.newPivot))
			}
		}
	}
	denied := b.denied(movie.Attached, partner, b.index)
	b.add(candidate{State: model.State{Kind: model.Stuck, Partner: partner, Turns: true}, costs: fill(pivots, denied, never), change: prices.fastening, lasting: true})
	b.add(candidate{State: model.State{Kind: model.Stuck, Partner: partner}, costs: fill(welds, denied, never), change: prices.fastening + prices.weld, lasting: true})
}

// restsAloft reports whether the thing keeps still in a frame, off the floor. It then needs a fastening or a surface that is not drawn,
// and the fastening assumes no more.
func (b *candidateBuilder) restsAloft(frame int) bool {
	return !b.thing.Moving.Contains(frame) && !b.Touching(b.index, func(other int) bool { return other == ontology.Floor }).Contains(frame)
}

// mayHang reports whether the thing meets its partner straight above its own centre in a frame, or to both sides of there, and with no side that lies along it,
// which would leave it nothing to turn on.
func (b *candidateBuilder) mayHang(partner, frame int) bool {
	t, reach := b.thing, evidence.PartingGap*b.Tracks.Tolerance
	own, theirs := b.Snapshot(b.index, frame), b.Snapshot(partner, frame)
	flush := func(s movie.Segment) bool {
		return s.Len() > max(wanderShare*t.Size, 2*reach) && max(geom.DistanceTo(theirs, s.A), geom.DistanceTo(theirs, s.B), geom.DistanceTo(theirs, s.At(0.5))) <= reach
	}
	// outermost returns the way from the centre to the meeting that is furthest up to one side.
	outermost := func(side float64) movie.Point {
		return geom.Meet(own, theirs, never, t.Centre(frame).Add(movie.Point{X: side, Y: 1}.Scale(t.Size))).On.Sub(t.Centre(frame))
	}
	left, right := outermost(-1), outermost(1)
	centred := left.X <= hangingSlope*left.Y && right.X >= -hangingSlope*right.Y
	return !t.Bound && min(left.Y, right.Y) > 0 && centred && !slices.ContainsFunc(own, flush)
}

// fastenings returns the stretches in which the thing keeps one point on its partner.
func (b *candidateBuilder) fastenings(a *evidence.Approach, partner int) []timeline.Span {
	t, host := b.thing, &b.Things[partner]
	wander := max(evidence.NearGap*a.Tolerance, wanderShare*t.Size)
	var runs []timeline.Span
	var first *evidence.Sample
	for n := range a.Samples {
		s := &a.Samples[n]
		meets := s.Gap <= model.LooseGap*b.Tracks.Tolerance || t.Bound && s.Overlap != evidence.Separate
		if !meets || s.Slip > evidence.Firm || t.Bound && !host.Moving.Contains(s.Start) {
			continue
		}
		goesOn := len(runs) > 0 && runs[len(runs)-1].End == s.Start-1
		if goesOn && t.Shift(first.Start, s.Start).Sub(host.Shift(first.Start, s.Start)).Len() > wander && s.At.Sub(first.At).Len() > wander {
			goesOn = false
		}
		if goesOn {
			runs[len(runs)-1].End = s.End
		} else {
			runs, first = append(runs, s.Span), s
		}
	}
	return runs
}
