package correspond

import (
	"cmp"
	"math"

	"github.com/abigail/abigail/movie"
)

// body is a rigid thing that moves.
type body struct {
	*shape
	// poses has an entry for each frame, which is nil where the body is not seen.
	poses []*pose
	// hull is the closed outline, about its centre, that may hide other lines, or nil.
	hull ink
	// meanMisfit is set for a refined body.
	meanMisfit float64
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
	for _, k := range spread(len(frames), viewsAveraged) {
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
		better.poses[t], better.meanMisfit = &p, better.meanMisfit+s.misfit(p, near, 1, 1)/float64(len(frames))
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
