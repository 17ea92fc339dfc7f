package correspond

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/trace/region"
	"github.com/abigail/abigail/movie"
)

// pose is where a shape's centre is, and how far it has turned.
type pose struct {
	at    movie.Point
	angle float64
}

// motion is a pose, ready to be applied to many points.
type motion struct{ at, turn movie.Point }

func (p pose) motion() motion {
	sin, cos := math.Sincos(p.angle)
	return motion{p.at, movie.Point{X: cos, Y: sin}}
}

func (m motion) turned(p movie.Point) movie.Point {
	return movie.Point{X: p.X*m.turn.X - p.Y*m.turn.Y, Y: p.X*m.turn.Y + p.Y*m.turn.X}
}

func (m motion) sample(d sample) sample {
	return sample{m.turned(d.at).Add(m.at), m.turned(d.along), d.weight}
}

func (m motion) ink(into, k ink) ink {
	for _, l := range k {
		into = append(into, line{movie.Segment{A: m.turned(l.A).Add(m.at), B: m.turned(l.B).Add(m.at)}, m.turned(l.along), l.length})
	}
	return into
}

func (m motion) inverse() motion {
	back := motion{turn: movie.Point{X: m.turn.X, Y: -m.turn.Y}}
	back.at = back.turned(m.at).Scale(-1)
	return back
}

// shape is rigid lines about their centre.
type shape struct {
	lines          ink
	samples        []sample
	length, radius float64
	// closed is set for a single outline, and round for a circle, whose turning cannot be seen.
	closed, round bool
}

// shapeOf returns the shape of some lines, and the pose that puts it on them.
func shapeOf(lines ink, closed bool) (*shape, pose) {
	const samples = 24
	s := &shape{length: lines.length(), closed: closed}
	var centre movie.Point
	for _, l := range lines {
		centre = centre.Add(l.At(0.5).Scale(l.length / s.length))
	}
	s.lines = pose{at: centre.Scale(-1)}.motion().ink(nil, lines)
	s.samples = s.lines.samples(nil, s.length/samples)
	for _, l := range s.lines {
		s.radius = max(s.radius, l.A.Len(), l.B.Len())
	}
	return s, pose{at: centre}
}

// circleOf returns the circle that an outline may be a rough drawing of, or nil, and its pose.
func circleOf(outline ink) (*shape, pose) {
	const (
		fewestSides, sides = 5, 16      // of the outline, and of the circle that is returned
		roughest, flats    = 0.45, 0.06 // the misfit of a traced circle, and of a rough hexagon in radii
		samples            = 96
	)
	var points []movie.Point
	for _, d := range outline.samples(nil, outline.length()/samples) {
		points = append(points, d.at)
	}
	centre, radius, misfit := region.Circle(points)
	if len(outline) < fewestSides || misfit > max(roughest, flats*radius) {
		return nil, pose{}
	}
	corners := make([]movie.Point, sides)
	for i := range corners {
		const beyond = 1.013 // how far the corners are from the centre, against the mean of the sides
		corners[i] = centre.Add(movie.Point{X: beyond * radius}.Rotate(2 * math.Pi * float64(i) / sides))
	}
	s, at := shapeOf(loopOf(corners), true)
	s.round = true
	return s, at
}

// misfit is the mean, over a placed shape, of a cost that is 0 on the ink and 1 at a reach from it.
func (s *shape) misfit(p pose, k ink, reach, limit float64) (sum float64) {
	m := p.motion()
	for _, d := range s.samples {
		_, distance := k.nearest(m.sample(d), reach)
		if sum += d.weight / s.length * distance / (reach * reach); sum > limit {
			break
		}
	}
	return sum
}

// fit moves a shape onto the ink near it, by iterating closest lines.
func (s *shape) fit(p pose, k ink) pose {
	const steps, settled, inertia = 8, 0.02, 0.02 // settled is the length of a last step, and inertia damps each
	for step := range steps {
		scale := max(0.5, 2/float64(1+step))
		m := p.motion()
		damping := inertia * s.length / 10
		normal := [3][3]float64{{0: damping}, {1: damping}, {2: damping}}
		var rhs [3]float64
		for _, d := range s.samples {
			d = m.sample(d)
			l, distance := k.nearest(d, 3*scale)
			if l == nil {
				continue
			}
			_, aside := l.locate(d.at)
			n := l.along.Perp()
			if s.round {
				n = d.along.Perp()
				aside = d.at.Sub(l.Closest(d.at)).Dot(n)
			}
			row, weight := [3]float64{n.X, n.Y, d.at.Sub(p.at).Cross(n) / s.radius}, d.weight*robustWeight(distance, scale)
			if s.round {
				row[2] = 0
			}
			for i := range row {
				for j := range row {
					normal[i][j] += weight * row[i] * row[j]
				}
				rhs[i] -= weight * row[i] * aside
			}
		}
		move := solve(normal, rhs)
		p = pose{p.at.Add(movie.Point{X: move[0], Y: move[1]}), p.angle + move[2]/s.radius}
		if step >= 2 && max(math.Abs(move[0]), math.Abs(move[1]), math.Abs(move[2])) < settled {
			break
		}
	}
	return p
}

// robustWeight is the weight of an error, given as its square, which fades beyond a scale.
func robustWeight(squared, scale float64) float64 {
	w := 1 / (1 + squared/(2*scale*scale))
	return w * w
}

// solve is Gauss's elimination for three unknowns and a positive definite matrix.
func solve(a [3][3]float64, b [3]float64) [3]float64 {
	for i := range a {
		for j := range a {
			if j == i {
				continue
			}
			factor := a[j][i] / a[i][i]
			for k := range a {
				a[j][k] -= factor * a[i][k]
			}
			b[j] -= factor * b[i]
		}
	}
	return [3]float64{b[0] / a[0][0], b[1] / a[1][1], b[2] / a[2][2]}
}

// guesses returns the poses, within a reach of an expected one, that lay an end of one of the shape's longer lines on an end of some ink.
func (s *shape) guesses(expected pose, k ink, reach float64) (poses []pose) {
	const mostLines, longestChord = 5, 1.5 // and the longest line that may be an arc of a circle, in radii
	add := func(p pose) {
		if p.at.Sub(expected.at).Len() < reach && !slices.ContainsFunc(poses, func(q pose) bool {
			d := q.at.Sub(p.at)
			return d.Dot(d) < 1 && math.Abs(q.angle-p.angle)*s.radius < 1
		}) {
			poses = append(poses, p)
		}
	}
	if s.round {
		for _, g := range k {
			if g.length < longestChord*s.radius {
				inward := g.along.Perp().Scale(math.Sqrt(s.radius*s.radius - g.length*g.length/4))
				add(pose{at: g.At(0.5).Add(inward)})
				add(pose{at: g.At(0.5).Sub(inward)})
			}
		}
		return poses
	}
	own := slices.SortedStableFunc(slices.Values(s.lines), func(a, b line) int { return cmp.Compare(b.length, a.length) })
	now := expected.motion()
	for _, l := range own[:min(len(own), mostLines)] {
		along := now.turned(l.along)
		for _, g := range k {
			if g.length > l.length+2*snap || g.length < l.length/3 {
				continue
			}
			if g.along.Dot(along) < 0 {
				g = lineOf(g.B, g.A)
			}
			turned := pose{angle: expected.angle + math.Atan2(along.Cross(g.along), along.Dot(g.along))}
			m := turned.motion()
			add(pose{g.A.Sub(m.turned(l.A)), turned.angle})
			add(pose{g.B.Sub(m.turned(l.B)), turned.angle})
		}
	}
	return poses
}

// equals reports whether two shapes are the same, and are turned the same way.
func (s *shape) equals(other *shape) bool {
	const sameLength, mostMisfit = 2, 0.15
	return math.Abs(s.length-other.length) < sameLength && len(s.lines) == len(other.lines) && s.misfit(pose{}, other.lines, 1, 1) < mostMisfit
}
