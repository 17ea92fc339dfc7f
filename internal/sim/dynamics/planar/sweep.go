package planar

import (
	"slices"

	"github.com/abigail/abigail/movie"
)

// findPairs brings up to date the manifolds of all pieces that are within a gap of each other, or could come so near in one step.
func (c *Coarse) findPairs(gap float64) {
	for i := range c.placed {
		if b := c.placed[i].body; c.Bodies[b].Pose != c.poses[b] {
			c.placed[i].place(&c.rig.pieces[i], c.Bodies[b].Pose)
		}
	}
	for b := range c.Bodies {
		c.poses[b], c.speeds[b] = c.Bodies[b].Pose, 0
		if c.Bodies[b].Motion == Dynamic {
			c.speeds[b] = c.Bodies[b].Speed()
		}
	}
	c.near = c.near[:0]
	c.eachNearPair(gap+c.rig.tolerance, func(i, j int) {
		k := slices.IndexFunc(c.pairs[i], func(p pair) bool { return p.other == j })
		if k < 0 {
			k, c.pairs[i] = len(c.pairs[i]), append(c.pairs[i], pair{other: j, rest: c.rig.skin})
		}
		if p := &c.pairs[i][k]; !p.ignored {
			if c.refresh(i, p, gap); p.count > 0 {
				c.near = append(c.near, [2]int{i, k})
			}
		}
	})
}

// refresh finds the manifold of a pair again, unless neither piece has moved.
func (c *Coarse) refresh(i int, p *pair, gap float64) {
	a, b := &c.placed[i], &c.placed[p.other]
	lapsed := p.seen < c.steps-1
	if p.seen = c.steps; !lapsed && c.Bodies[a.body].Motion != Dynamic && c.Bodies[b.body].Motion != Dynamic {
		return
	}
	search := manifoldSearch{reach: p.rest + c.reach(a.body, b.body, gap), sideTolerance: c.rig.sideTolerance()}
	if !lapsed {
		search.side = p.normal
	}
	if p.manifold = search.of(a, b); p.normal.Dot(search.side) < sameFace {
		p.impulses = [2][2]float64{}
	}
}

// reach widens a gap by as much as two bodies can close in one step.
func (c *Coarse) reach(a, b int, gap float64) float64 {
	return gap + (c.speeds[a]+c.speeds[b])*CoarseStep
}

// along returns how far a point lies in the direction of the sweep.
func (c *Coarse) along(p movie.Point) float64 {
	if c.upward {
		return p.Y
	}
	return p.X
}

// eachNearPair visits the pieces that can block each other and whose boxes are within reach, the earlier piece first.
// It sweeps along an order that changes little from step to step, so no tree has to be built again.
func (c *Coarse) eachNearPair(gap float64, visit func(i, j int)) {
	for n := 1; n < len(c.order); n++ { // insertion sort
		for k := n; k > 0 && c.along(c.placed[c.order[k]].bounds.Min) < c.along(c.placed[c.order[k-1]].bounds.Min); k-- {
			c.order[k], c.order[k-1] = c.order[k-1], c.order[k]
		}
	}
	fastest := slices.Max(c.speeds)
	for n, i := range c.order {
		a := &c.placed[i]
		end := c.along(a.bounds.Max) + gap + (c.speeds[a.body]+fastest)*CoarseStep
		for _, j := range c.order[n+1:] {
			b := &c.placed[j]
			if c.along(b.bounds.Min) > end {
				break
			}
			if a.bounds.Near(b.bounds, c.reach(a.body, b.body, gap)) && c.blocks(a, b) {
				visit(min(i, j), max(i, j))
			}
		}
	}
}

func (c *Coarse) blocks(a, b *piece) bool {
	onOneLayer := a.layer >= 0 && a.layer == b.layer || a.body == c.rig.floor || b.body == c.rig.floor
	return onOneLayer && a.body != b.body && (c.Bodies[a.body].free() || c.Bodies[b.body].free())
}
