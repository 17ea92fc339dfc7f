package planar

import (
	"math"

	"github.com/abigail/abigail/movie"
)

const (
	// grazing is the overlap, in metres along a face, up to which a corner passes it by. So a box slides over a seam.
	grazing = 2e-3
	// faceBias is how much better, in metres, the second piece's face must part a pair to be chosen. So the choice does not flicker.
	faceBias = 1e-3
	// opposed is the cosine, of 135°, below which a normal would put a piece on the other side of what it touches.
	opposed = -0.7
)

// piece is a convex part of a body: a filled polygon, a line with two faces, or a disc about a single corner.
type piece struct {
	body, layer int
	radius      float64
	// corners run counterclockwise. Face k runs from corner k to the next, and has the outward normal k.
	corners, normals []movie.Point
	bounds           movie.Box
}

func newPiece(body, layer int, corners []movie.Point, radius float64) piece {
	p := piece{body: body, layer: layer, radius: radius, corners: corners}
	for k, corner := range corners {
		p.normals = append(p.normals, corner.Sub(p.after(k)).Unit().Perp())
	}
	return p
}

func (p *piece) isLine() bool { return len(p.corners) == 2 }

func (p *piece) after(k int) movie.Point {
	if k+1 == len(p.corners) {
		return p.corners[0]
	}
	return p.corners[k+1]
}

// place makes p a piece that is given about its body's centre, at that body's pose.
func (p *piece) place(local *piece, at Pose) {
	sin, cos := math.Sincos(at.Angle)
	low, high := movie.Point{X: math.Inf(1), Y: math.Inf(1)}, movie.Point{X: math.Inf(-1), Y: math.Inf(-1)}
	for k, q := range local.corners {
		n := local.normals[k]
		q = movie.Point{X: at.Centre.X + cos*q.X - sin*q.Y, Y: at.Centre.Y + sin*q.X + cos*q.Y}
		p.corners[k], p.normals[k] = q, movie.Point{X: cos*n.X - sin*n.Y, Y: sin*n.X + cos*n.Y}
		low, high = movie.Point{X: min(low.X, q.X), Y: min(low.Y, q.Y)}, movie.Point{X: max(high.X, q.X), Y: max(high.Y, q.Y)}
	}
	rim := movie.Point{X: p.radius, Y: p.radius}
	p.bounds = movie.Box{Min: low.Sub(rim), Max: high.Add(rim)}
}

// manifold is where two pieces a and b meet or are about to. The normal points from b to a, and the points are in order across it.
type manifold struct {
	normal movie.Point
	count  int
	points [2]movie.Point
	gaps   [2]float64
}

func (m *manifold) gap() float64 { return min(m.gaps[0], m.gaps[m.count-1]) }

// manifoldSearch is a search for the manifold of two pieces.
type manifoldSearch struct {
	// reach is the widest gap of interest.
	reach float64
	// side is zero, or the normal that the pair had before. A line has no inside, so within sideTolerance of it the picture cannot tell the side.
	side          movie.Point
	sideTolerance float64
}

// of finds the face that parts two pieces best, and clips the nearest face of the other piece to it.
func (m manifoldSearch) of(a, b *piece) manifold {
	switch {
	case a.radius > 0:
		return m.ofDisc(a, b)
	case b.radius > 0:
		found := m.ofDisc(b, a)
		found.normal = found.normal.Scale(-1)
		return found
	}
	faceB, gapB := m.separatingFace(b, a, m.side)
	if gapB > m.reach {
		return manifold{}
	}
	faceA, gapA := m.separatingFace(a, b, m.side.Scale(-1))
	switch {
	case gapA > m.reach:
		return manifold{}
	case gapA <= gapB+faceBias:
		return clip(b, faceB, a)
	}
	found := clip(a, faceA, b)
	return manifold{found.normal.Scale(-1), found.count, [2]movie.Point{found.points[1], found.points[0]}, [2]float64{found.gaps[1], found.gaps[0]}}
}

// separatingFace returns the face of p that leaves the widest gap to another piece, which was last seen on the given side.
func (m manifoldSearch) separatingFace(p, other *piece, side movie.Point) (face int, widest float64) {
	widest = math.Inf(-1)
	for k, n := range p.normals {
		gap := math.Inf(1)
		for _, q := range other.corners {
			if height := n.X*q.X + n.Y*q.Y; height < gap {
				gap = height
			}
		}
		gap -= n.Dot(p.corners[k])
		if gap > widest && (gap > m.sideTolerance || n.Dot(side) > opposed) {
			if face, widest = k, gap; gap > m.reach {
				break
			}
		}
	}
	return face, widest
}

// clip returns the part of the other piece's most opposed face that lies over a face of p.
func clip(p *piece, face int, other *piece) manifold {
	n, origin := p.normals[face], p.corners[face]
	nearest := 0
	for k, theirs := range other.normals {
		if theirs.Dot(n) < other.normals[nearest].Dot(n) {
			nearest = k
		}
	}
	along := n.Perp()
	length, ends := p.after(face).Sub(origin).Dot(along), [2]movie.Point{other.corners[nearest], other.after(nearest)}
	from, to := ends[0].Sub(origin).Dot(along), ends[1].Sub(origin).Dot(along)
	if from > to {
		from, to, ends = to, from, [2]movie.Point{ends[1], ends[0]}
	}
	if spare := min(grazing, length/4); to < spare || from > length-spare {
		return manifold{}
	}
	whole := movie.Segment{A: ends[0], B: ends[1]}
	if from < 0 {
		ends[0] = whole.At(-from / (to - from))
	}
	if to > length {
		ends[1] = whole.At((length - from) / (to - from))
	}
	return manifold{n, 2, ends, [2]float64{ends[0].Sub(origin).Dot(n), ends[1].Sub(origin).Dot(n)}}
}

// ofDisc returns the manifold of a disc and any other piece.
func (m manifoldSearch) ofDisc(disc, other *piece) manifold {
	centre, nearest := disc.corners[0], other.corners[0]
	var normal movie.Point
	distance := math.Inf(1)
	if len(other.corners) > 1 {
		face, height := manifoldSearch{reach: math.Inf(1)}.separatingFace(other, disc, movie.Point{})
		if height <= 0 && len(other.corners) > 2 { // the centre is inside
			normal, distance = other.normals[face], height
		}
		nearest = movie.Segment{A: other.corners[face], B: other.after(face)}.Closest(centre)
	}
	if distance > 0 {
		normal, distance = centre.Sub(nearest).Unit(), centre.Sub(nearest).Len()
	}
	gap := distance - disc.radius - other.radius
	if gap > m.reach {
		return manifold{}
	}
	return manifold{normal: normal, count: 1, points: [2]movie.Point{centre.Sub(normal.Scale(disc.radius))}, gaps: [2]float64{gap}}
}
