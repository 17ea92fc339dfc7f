package correspond

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// body is a rigid thing that moves.
type body struct {
	*shape
	// poses has an entry for each frame, which is nil where the body is not seen.
	poses []*pose
	// hull is the closed outline, about its centre, that may hide other lines, or nil.
	hull ink
	// error is the mean misfit of a refined body.
	error float64
}

// in appends the body's lines in a frame.
func (b *body) in(into ink, t int) ink {
	if b.poses[t] == nil {
		return into
	}
	return b.poses[t].motion().ink(into, b.lines)
}

// hullIn returns the body's hull as it is in a frame, about another pose.
func (b *body) hullIn(t int, about pose) ink {
	return about.motion().inverse().ink(nil, b.poses[t].motion().ink(nil, b.hull))
}

// hides reports whether a point is inside the body's hull in a frame.
func (b *body) hides(t int, p movie.Point) bool {
	at := b.poses[t]
	if at == nil {
		return false
	}
	d := p.Sub(at.at)
	return d.Dot(d) < b.radius*b.radius && b.hull.encloses(d.Rotate(-at.angle))
}

// sight says how much of a placed shape a frame shows.
type sight int

const (
	// whole: every line is drawn, as far as nothing hides it.
	whole sight = iota
	// broken: some line is not there.
	broken
	// lost: too little is there to tell where it is.
	lost
)

// tracker follows one shape through a film.
type tracker struct {
	*film
	*shape
	// fresh has the lines of each frame that nothing explains yet.
	fresh []ink
	near  ink
}

// follow returns the body of a shape that has a pose in frame t, or nil if the shape comes apart.
func (f *film) follow(s *shape, t int, at pose, fresh []ink) *body {
	b, p := &body{shape: s, poses: make([]*pose, len(f.frames))}, tracker{film: f, shape: s, fresh: fresh}
	b.poses[t] = &at
	if p.onward(b.poses, t, 1) && p.onward(b.poses, t, -1) {
		return b
	}
	return nil
}

// onward fills in the poses from one frame to an end of the film, or to where the shape is gone. It reports whether the shape stays whole.
func (p *tracker) onward(poses []*pose, from, step int) bool {
	last, lastWhole := from, from
	var velocity pose
	for t := from + step; t >= 0 && t < len(poses); t += step {
		before, gap := *poses[last], math.Abs(float64(t-last))
		expected := pose{before.at.Add(velocity.at.Scale(gap)), before.angle + velocity.angle*gap}
		at, seen := p.find(t, before, expected, gap)
		if seen == whole {
			lastWhole = t
		}
		if (t-lastWhole)*step > p.flaw {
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
	const most = 0.6
	var hidden float64
	for _, d := range p.dots {
		if p.hidden(now, expected.motion().dot(d).at) {
			hidden += d.weight
		}
	}
	left := p.fresh[now].around(nil, was.at, p.radius+1).length()
	return hidden > most*p.length || left < (1-most)*p.length && p.fresh[then].length()-p.fresh[now].length() > most*p.length
}

// find returns the best pose in a frame, some frames after another.
func (p *tracker) find(t int, before, expected pose, gap float64) (pose, sight) {
	const good, tried = 0.06, 3
	reach := p.radius + p.fastest*min(gap, 2)
	p.near = p.frames[t].around(p.near[:0], expected.at, p.radius+expected.at.Sub(before.at).Len()+6)
	best := p.fit(expected, p.near)
	least := p.misfit(best, p.near, 1.5, 1)
	if least < good {
		return best, p.sight(t, best)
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
	limit := 0.6
	for _, q := range p.guesses(expected, p.fresh[t].around(nil, expected.at, p.radius+reach), reach) {
		if cost := p.misfit(q, p.near, 2.5, limit); cost < limit {
			guesses, limit = append(guesses, guess{q, cost + detour(q)}), min(limit, cost+0.2)
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(a.cost, b.cost) })
	for _, g := range guesses[:min(len(guesses), 1+tried)] {
		q := p.fit(g.pose, p.near)
		if cost := p.misfit(q, p.near, 1.5, 1) + detour(q); cost < least {
			best, least = q, cost
		}
	}
	return best, p.sight(t, best)
}

func (p *tracker) sight(t int, at pose) sight {
	const reach, leastShown, mostMissed, longestMissed = 1.3, 0.3, 0.12, 4
	m := at.motion()
	var shown, missed float64
	for _, d := range p.dots {
		d = m.dot(d)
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

// travel returns how far any point of the body gets from where it is first seen.
func (b *body) travel() (furthest float64) {
	var first *pose
	for _, p := range b.poses {
		if first = cmp.Or(first, p); p != nil {
			furthest = max(furthest, p.at.Sub(first.at).Len()+math.Abs(p.angle-first.angle)*b.radius)
		}
	}
	return furthest
}

// seen returns the frames in which the body has a pose.
func (b *body) seen() (frames []int) {
	for t, p := range b.poses {
		if p != nil {
			frames = append(frames, t)
		}
	}
	return frames
}

// refined returns the body with the lines that it has on average, fitted afresh to every frame.
func (f *film) refined(b *body) *body {
	var views []ink
	frames := b.seen()
	for _, k := range spread(len(frames), averaged) {
		p := b.poses[frames[k]]
		views = append(views, p.motion().inverse().ink(nil, f.frames[frames[k]].around(nil, p.at, b.radius+1)))
	}
	lines := b.lines.averaged(views)
	if !b.round {
		lines = lines.rejoined(b.lines)
	}
	s, offset := shapeOf(lines, b.closed)
	if b.round {
		if s, offset = circleOf(lines); s == nil {
			return b
		}
	}
	better := &body{shape: s, poses: make([]*pose, len(b.poses))}
	var near ink
	for _, t := range frames {
		p := *b.poses[t]
		near = f.frames[t].around(near[:0], p.at, b.radius+2)
		p = s.fit(pose{p.at.Add(offset.at.Rotate(p.angle)), p.angle}, near)
		better.poses[t], better.error = &p, better.error+s.misfit(p, near, 1, 1)/float64(len(frames))
	}
	return better
}

// rejoined makes lines meet again wherever they met before they were moved.
func (k ink) rejoined(before ink) ink {
	const coincident = 1e-6 // a squared distance, in the film's units, that only rounding leaves
	joint := func(p, moved movie.Point) movie.Point {
		var meeting []*line
		for i := range before {
			if before[i].squaredDistance(p) < coincident {
				meeting = append(meeting, &k[i])
			}
		}
		if len(meeting) < 2 {
			return moved
		}
		return corner(p, meeting)
	}
	lines := make(ink, len(k))
	for i := range k {
		lines[i] = lineOf(joint(before[i].A, k[i].A), joint(before[i].B, k[i].B))
	}
	return lines
}
