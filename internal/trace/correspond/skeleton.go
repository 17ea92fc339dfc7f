package correspond

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
)

// skeleton is lines, called bones, that keep their joints and about keep their lengths.
type skeleton struct {
	bones   [][2]int
	lengths []float64
	// limbs has, for each end of each bone, the joints that go along when the bone turns about that end. It is nil if they are
	// most of the skeleton.
	limbs [][2][]int
}

// posture has the place of each joint.
type posture []movie.Point

func skeletonOf(g *graph) (*skeleton, posture) {
	s := &skeleton{}
	for _, e := range g.edges {
		s.bones, s.lengths = append(s.bones, e.ends), append(s.lengths, g.line(e).length)
	}
	s.limbs = make([][2][]int, len(s.bones))
	for i, bone := range s.bones {
		sets := disjoint.New(len(g.nodes))
		for _, other := range slices.Concat(s.bones[:i], s.bones[i+1:]) {
			sets.Join(other[0], other[1])
		}
		for end, pivot := range bone {
			if limb := sets.Of(bone[1-end]); 2*len(limb) <= len(g.nodes) && !slices.Contains(limb, pivot) {
				s.limbs[i][end] = limb
			}
		}
	}
	return s, slices.Clone(g.nodes)
}

// ink appends the bones in a posture.
func (s *skeleton) ink(into ink, p posture) ink {
	for _, b := range s.bones {
		into = append(into, lineOf(p[b[0]], p[b[1]]))
	}
	return into
}

// skeletonFitter fits a skeleton to frames, by least squares over its joints.
type skeletonFitter struct {
	*skeleton
	// normal and rhs are the two sides of the normal equations, with x and y for each joint.
	normal, rhs []float64
	lines       ink
	// drawn is all the ink near the figure, residual is the part of it that nothing else explains, and samples are points of that.
	drawn, residual ink
	samples         []sample
	hidden          func(movie.Point) bool
}

// The weights of what a posture should do, each for a unit of error. A unit of length of unexplained ink has the weight 1.
const (
	onInk       = 0.4   // a unit of bone lies on some ink
	keepsLength = 1.5   // a bone keeps its length
	keepsWay    = 0.01  // a bone keeps its direction, and so is carried along while it is hidden
	keepsPlace  = 0.002 // a joint stays where it was expected
)

// spacing is that of the samples of a figure's ink and bones.
const spacing = 5

// prepare takes the ink of the frame that is to be fitted, and samples it.
func (p *skeletonFitter) prepare(drawn, residual ink) {
	const tip = 1.5 // the weight of a line's end
	p.drawn, p.residual, p.samples = drawn, residual, residual.samples(p.samples[:0], spacing)
	for _, l := range residual {
		p.samples = append(p.samples, sample{l.A, l.along, min(tip, l.length/4)}, sample{l.B, l.along, min(tip, l.length/4)})
	}
}

// constrain asks that the point at a share of the way along a bone move by an amount in a direction.
func (p *skeletonFitter) constrain(bone int, share float64, direction movie.Point, amount, weight float64) {
	p.constrainSum(p.bones[bone], [2]float64{1 - share, share}, direction, amount, weight)
}

// constrainSum asks that a weighted sum of two joints move by an amount in a direction.
func (p *skeletonFitter) constrainSum(joints [2]int, shares [2]float64, direction movie.Point, amount, weight float64) {
	at := [4]int{2 * joints[0], 2*joints[0] + 1, 2 * joints[1], 2*joints[1] + 1}
	row := [4]float64{shares[0] * direction.X, shares[0] * direction.Y, shares[1] * direction.X, shares[1] * direction.Y}
	n := len(p.rhs)
	for i, a := range at {
		w := weight * row[i]
		p.rhs[a] += w * amount
		line := p.normal[a*n:][:n]
		line[at[0]] += w * row[0]
		line[at[1]] += w * row[1]
		line[at[2]] += w * row[2]
		line[at[3]] += w * row[3]
	}
}

// boneFor returns the bone that best explains a sample, and the square of the error, in which another direction counts as distance.
// It tries a likely one first, since that rules out most others at little cost.
func (p *skeletonFitter) boneFor(d sample, scale float64, likely int) (best int, least float64) {
	const sure = 4             // the length of a bone whose direction counts in full
	askew := 9 * scale * scale // a right angle counts as three times the scale
	least = math.Inf(1)
	for k := range len(p.lines) + 1 {
		i := k - 1
		if k == 0 {
			i = likely
		}
		l := &p.lines[i]
		if _, aside := l.locate(d.at); aside*aside >= least {
			continue
		}
		sine := l.along.Cross(d.along)
		if e := l.squaredDistance(d.at) + askew*sine*sine*min(1, l.length*l.length/(sure*sure)); e < least {
			best, least = i, e
		}
	}
	return best, least
}

// fit returns the posture near an expected one that suits the frame. It heeds ink within a distance that narrows from widest.
func (p *skeletonFitter) fit(expected posture, widest float64) fitted {
	const (
		steps             = 12
		finest, narrowing = 0.8, 0.7 // the last distance, and the most of it that a step keeps
		settled           = 0.05     // the square of a last move
	)
	now, n := slices.Clone(expected), 2*len(expected)
	p.normal, p.rhs = slices.Grow(p.normal[:0], n*n)[:n*n], slices.Grow(p.rhs[:0], n)[:n]
	for step, scale := 0, widest; step < steps; step++ {
		clear(p.normal)
		clear(p.rhs)
		p.lines = p.ink(p.lines[:0], now)
		p.explainInk(scale)
		p.holdBones(now, expected)
		factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: p.normal})
		if !ok {
			break
		}
		lapack64.Potrs(factor, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: p.rhs})
		var furthest float64
		for j := range now {
			move := movie.Point{X: p.rhs[2*j], Y: p.rhs[2*j+1]}
			now[j], furthest = now[j].Add(move), max(furthest, move.Dot(move))
		}
		if scale == finest && furthest < settled {
			break
		}
		scale = max(finest, min(scale*narrowing, 2*math.Sqrt(furthest)))
	}
	return p.judge(now)
}

// explainInk draws the nearest bone toward each sample.
func (p *skeletonFitter) explainInk(scale float64) {
	i, squared := 0, 0.0
	for _, d := range p.samples {
		i, squared = p.boneFor(d, scale, i)
		l, weight := &p.lines[i], d.weight*robustWeight(squared, scale)
		along, aside := l.locate(d.at)
		within := min(max(along, 0), l.length)
		const shortest = 1e-9 // keeps a bone of no length from dividing by zero
		share := within / max(l.length, shortest)
		p.constrain(i, share, l.along.Perp(), aside, weight)
		if along != within {
			p.constrain(i, share, l.along, along-within, weight)
		}
	}
}

// holdBones keeps the bones on the ink, at their lengths, and otherwise as they were expected.
func (p *skeletonFitter) holdBones(now, expected posture) {
	const reach = 2
	for i, b := range p.bones {
		l := &p.lines[i]
		stretch := p.lengths[i] - l.length
		p.constrainSum(b, [2]float64{-1, 1}, l.along, stretch, keepsLength/(1+math.Abs(stretch)/2))
		turn := l.along.Cross(expected[b[1]].Sub(expected[b[0]]))
		p.constrainSum(b, [2]float64{-1, 1}, l.along.Perp(), turn, keepsWay)
		for _, share := range [...]float64{0.05, 0.5, 0.95} {
			d := sample{at: l.At(share), along: l.along}
			if g, squared := p.drawn.nearest(d, reach); g != nil {
				to, weight := g.Closest(d.at).Sub(d.at), onInk*min(l.length/3, spacing)*robustWeight(squared, 1)
				p.constrain(i, share, g.along.Perp(), to.Dot(g.along.Perp()), weight)
			}
		}
	}
	n := len(p.rhs)
	for j := range now {
		back := expected[j].Sub(now[j]).Scale(keepsPlace)
		p.normal[2*j*n+2*j] += keepsPlace
		p.normal[(2*j+1)*n+2*j+1] += keepsPlace
		p.rhs[2*j], p.rhs[2*j+1] = p.rhs[2*j]+back.X, p.rhs[2*j+1]+back.Y
	}
}

// fitted is a posture and how it suits a frame, in lengths of ink.
type fitted struct {
	posture
	// explained and unexplained divide the residual ink. offInk is that of the bones which lie on no ink, or are stretched.
	explained, unexplained, offInk float64
}

func (f fitted) cost() float64 { return f.unexplained + f.offInk }

func (p *skeletonFitter) judge(at posture) fitted {
	const reach, exact = 1.5, 0.3 // the distance at which a sample is wholly off, and the square of that which is no error
	off := func(squared float64) float64 { return max(0, squared-exact) / (reach*reach - exact) }
	f := fitted{posture: at}
	p.lines = p.ink(p.lines[:0], at)
	for _, d := range p.samples {
		_, squared := p.lines.nearest(d, reach)
		f.explained, f.unexplained = f.explained+d.weight*(1-off(squared)), f.unexplained+d.weight*off(squared)
	}
	var room [16]sample
	for i := range p.lines {
		f.offInk += max(0, math.Abs(p.lines[i].length-p.lengths[i])-1) / 2
		for _, d := range p.lines[i:i+1].samples(room[:0], spacing) {
			if g, squared := p.drawn.nearest(d, reach); g != nil || !p.hidden(d.at) {
				f.offInk += d.weight * off(squared)
			}
		}
	}
	return f
}
