package correspond

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// figure is a skeleton with its posture in each frame, or nil where it is not seen.
type figure struct {
	*skeleton
	postures []posture
	// misfits has, for each frame, the length of residual ink nearby that it leaves unexplained, and of its bones that lie on no ink.
	misfits []float64
	// scores divides its score among the frames.
	scores []float64
	// gain is the length of residual ink that it explains in all frames, and offInk that of its bones which lie on none.
	gain, offInk float64
}

func (fig *figure) score() float64 { return fig.gain - fig.offInk }

func (fig *figure) seen() (n int) {
	for _, at := range fig.postures {
		if at != nil {
			n++
		}
	}
	return n
}

// followSkeleton follows a skeleton both ways from the frame in which it is drawn, for as long as it is in view. It gives up once
// it has fallen far behind a rival, which may be nil.
func (f *film) followSkeleton(g *graph, from int, residual []ink, rival *figure) *figure {
	const momentum = 0.7 // the share of its last move that a joint is expected to make again
	lead, hopeless := 0.0, -3*leastBone*float64(f.dropout)
	s, at := skeletonOf(g)
	fig := &figure{skeleton: s, postures: make([]posture, len(f.frames)), misfits: make([]float64, len(f.frames)), scores: make([]float64, len(f.frames))}
	p := &skeletonFitter{skeleton: s}
	for _, step := range []int{1, -1} {
		before, last, unseen := at, at, 0
		for t := from + min(step, 0); t >= 0 && t < len(f.frames) && unseen <= f.dropout; t += step {
			expected := make(posture, len(last))
			for j := range expected {
				expected[j] = last[j].Add(last[j].Sub(before[j]).Scale(momentum))
			}
			box := s.ink(nil, last).bounds()
			centre, reach := geom.Centre(box), geom.Diagonal(box)/2+f.fastest/2
			p.prepare(f.frames[t].around(nil, centre, reach), residual[t].around(nil, centre, reach))
			p.hidden = func(q movie.Point) bool { return f.hidden(t, q) }
			best := p.pose(expected, last)
			if best.explained < max(leastBone, best.offInk/2) {
				unseen++
				continue
			}
			fig.postures[t], before, last, unseen = best.posture, last, best.posture, 0
			fig.misfits[t] = best.offInk + p.adjoining(best).length()
			fig.gain, fig.offInk = fig.gain+best.explained, fig.offInk+best.offInk
			if fig.scores[t] = best.explained - best.offInk; rival != nil {
				if lead += fig.scores[t] - rival.scores[t]; lead < hopeless {
					return fig
				}
			}
		}
	}
	return fig
}

// pose returns the best posture for the frame. Where the expected one leads to a poor fit, it looks further, and swings limbs over
// to the ink that is left.
func (p *skeletonFitter) pose(expected, last posture) fitted {
	const near, far = 3, 10   // the reach of a fit
	const swings, gain = 3, 1 // the most limbs that are swung over, and the least length of ink that each must gain
	best := p.fit(expected, near)
	consider := func(start posture, widest float64) bool {
		other := p.fit(start, widest)
		better := other.cost() < best.cost()-gain
		if better {
			best = other
		}
		return better
	}
	if best.offInk > 2*leastBone {
		consider(last, far)
	}
	for range swings {
		if best.unexplained < leastBone {
			break
		}
		starts := p.swung(best.posture, p.adjoining(best))
		if !slices.ContainsFunc(starts, func(start posture) bool { return consider(start, near) }) {
			break
		}
	}
	return best
}

// adjoining returns the residual lines that a posture leaves unexplained, and that begin on it.
func (p *skeletonFitter) adjoining(at fitted) ink {
	if at.unexplained < leastBone {
		return nil
	}
	own := p.ink(nil, at.posture)
	return slices.DeleteFunc(p.residual.without(own), func(l line) bool { return l.length < leastBone || !(ink{l}).touches(own, 2*clusterGap) })
}

// swung returns the postures in which one bone is turned about its joint to lie along one of some lines, the likeliest first.
func (p *skeletonFitter) swung(at posture, lines ink) []posture {
	const inLine, longest, most = 2.5, 1.2, 3 // a distance from the line, its length in the bone's, and the number of postures
	type swing struct {
		posture
		cost float64
	}
	var swings []swing
	for _, l := range lines {
		for i, bone := range p.bones {
			for end, pivot := range bone {
				along, aside := l.locate(at[pivot])
				reach := max(along, l.length-along)
				beginsAtPivot := math.Abs(aside) < inLine && min(along, l.length-along) < inLine
				if limb := p.limbs[i][end]; limb != nil && beginsAtPivot && reach < p.lengths[i]*longest+inLine {
					tip := at[pivot].Add(l.along.Scale(math.Copysign(p.lengths[i], l.length/2-along)))
					moved := slices.Clone(at)
					for _, j := range limb {
						moved[j] = at[j].Add(tip.Sub(at[bone[1-end]]))
					}
					swings = append(swings, swing{moved, p.judge(moved).cost()})
				}
			}
		}
	}
	slices.SortStableFunc(swings, func(a, b swing) int { return cmp.Compare(a.cost, b.cost) })
	var postures []posture
	for _, s := range swings[:min(len(swings), most)] {
		postures = append(postures, s.posture)
	}
	return postures
}
