package correspond

import (
	"cmp"
	"math"
	"slices"
)

// visibility says how much of a placed shape a frame shows.
type visibility int

const (
	// whole: every line is drawn, as far as nothing hides it.
	whole visibility = iota
	// broken: some line is not there.
	broken
	// lost: too little is there to tell where it is.
	lost
)

// tracker follows one shape through a film.
type tracker struct {
	*film
	*shape
	// residual has the lines of each frame that nothing explains yet.
	residual []ink
	near     ink
}

// follow returns the body of a shape that has a pose in frame t, or nil if the shape comes apart.
func (f *film) follow(s *shape, t int, at pose, residual []ink) *body {
	b, p := &body{shape: s, poses: make([]*pose, len(f.frames))}, tracker{film: f, shape: s, residual: residual}
	b.poses[t] = &at
	if p.propagate(b.poses, t, 1) && p.propagate(b.poses, t, -1) {
		return b
	}
	return nil
}

// propagate fills in the poses from one frame to an end of the film, or to where the shape is gone. It reports whether the shape stays whole.
func (p *tracker) propagate(poses []*pose, from, step int) bool {
	last, lastWhole := from, from
	var velocity pose
	for t := from + step; t >= 0 && t < len(poses); t += step {
		before, gap := *poses[last], math.Abs(float64(t-last))
		expected := pose{before.at.Add(velocity.at.Scale(gap)), before.angle + velocity.angle*gap}
		at, seen := p.find(t, before, expected, gap)
		if seen == whole {
			lastWhole = t
		}
		if (t-lastWhole)*step > p.dropout {
			for u := lastWhole + step; u != t; u += step {
				poses[u] = nil
			}
			return p.isGone(lastWhole, t, *poses[lastWhole], expected)
		}
		if seen != lost {
			velocity = pose{at.at.Sub(before.at).Scale(1 / gap), (at.angle - before.angle) / gap}
			poses[t], last = &at, t
		}
	}
	return true
}

// isGone reports whether a shape that was whole in one frame has gone out of sight by another, and has not come apart.
func (p *tracker) isGone(then, now int, was, expected pose) bool {
	const most = 0.6 // of its length
	var hidden float64
	for _, d := range p.samples {
		if p.hidden(now, expected.motion().sample(d).at) {
			hidden += d.weight
		}
	}
	left := p.residual[now].around(nil, was.at, p.radius+1).length()
	return hidden > most*p.length || left < (1-most)*p.length && p.residual[then].length()-p.residual[now].length() > most*p.length
}

// find returns the best pose in a frame, some frames after another.
func (p *tracker) find(t int, before, expected pose, gap float64) (pose, visibility) {
	const (
		tried              = 3              // guesses, besides the pose before
		fine, coarse       = 1.5, 2.5       // the reach of the misfit of a fitted pose, and of a guess
		good, worst, worse = 0.06, 0.6, 0.2 // misfits: one that ends the search, the most of a guess, and the most above the best guess
		margin             = 6              // the furthest that a fit looks for ink
	)
	reach := p.radius + p.fastest*min(gap, 2)
	p.near = p.frames[t].around(p.near[:0], expected.at, p.radius+expected.at.Sub(before.at).Len()+margin)
	best := p.fit(expected, p.near)
	least := p.misfit(best, p.near, fine, 1)
	if least < good {
		return best, p.visibility(t, best)
	}
	// A pose pays a little for its distance from where the shape was, or was going.
	detour := func(q pose) float64 {
		const price = 0.15
		return price * (min(q.at.Sub(expected.at).Len(), q.at.Sub(before.at).Len())/reach + math.Abs(q.angle-before.angle)/math.Pi)
	}
	type guess struct {
		pose
		cost float64
	}
	least += detour(best)
	guesses := []guess{{before, 0}}
	p.near = p.frames[t].around(p.near[:0], expected.at, p.radius+reach)
	limit := worst
	for _, q := range p.guesses(expected, p.residual[t].around(nil, expected.at, p.radius+reach), reach) {
		if cost := p.misfit(q, p.near, coarse, limit); cost < limit {
			guesses, limit = append(guesses, guess{q, cost + detour(q)}), min(limit, cost+worse)
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(a.cost, b.cost) })
	for _, g := range guesses[:min(len(guesses), 1+tried)] {
		q := p.fit(g.pose, p.near)
		if cost := p.misfit(q, p.near, fine, 1) + detour(q); cost < least {
			best, least = q, cost
		}
	}
	return best, p.visibility(t, best)
}

func (p *tracker) visibility(t int, at pose) visibility {
	const reach, longestMissed = 1.3, 4      // lengths
	const leastShown, mostMissed = 0.3, 0.12 // shares of the shape's length
	m := at.motion()
	var shown, missed float64
	for _, d := range p.samples {
		d = m.sample(d)
		if l, _ := p.near.nearest(d, reach); l != nil {
			shown += d.weight
		} else if !p.hidden(t, d.at) {
			missed += d.weight
		}
	}
	switch {
	case shown < leastShown*p.length || shown < missed:
		return lost
	case missed > min(mostMissed*p.length, longestMissed+p.length/50):
		return broken
	}
	return whole
}
