package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

const (
	// figureStrokes is the number of strokes from which a piece that forks may be a figure, even if it never moves.
	figureStrokes = 5
	// narrowestBase is the least width of what bears an open piece, as a share of its height. A leg's foot is narrower.
	narrowestBase = 0.25
)

// piece is a group of segments on the way to being an object.
type piece struct {
	segments []int
	centre   movie.Point
	box      movie.Box
	mass     float64
	// strokes counts its segments that are in no closed shape.
	strokes int
	// bends is set if one of its joints turns, forks if its strokes branch, and jointed if it has outlined limbs.
	bends, forks, jointed bool
	headed                bool

	// left and right bound the places at which it is borne from below.
	left, right float64
	// onFloor is set if it touches the floor, rests if it is on a surface, and lies if that is with a whole face.
	onFloor, rests, lies bool
	// bearers are the pieces on whose surfaces it rests.
	bearers []*piece

	// links and bonds are its candidate joints with other pieces, each with its own side as a.
	links []link
	bonds []bond
}

// pieces describes the present groups. Each is found at its least segment, and the other entries are nil.
func (a *assembly) pieces() []*piece {
	pieces := make([]*piece, len(a.segments))
	var shape []movie.Segment
	for root, segments := range a.groups.Members() {
		if len(segments) == 0 || a.segments[root].owner >= 0 {
			continue
		}
		shape = shape[:0]
		for _, s := range segments {
			shape = append(shape, a.picture[s])
		}
		pieces[root] = a.newPiece(segments, shape)
	}
	branches := make([]uint8, len(a.joined))
	for _, l := range a.links {
		switch p, q := pieces[a.groups.Find(l.a)], pieces[a.groups.Find(l.b)]; {
		case p == nil:
		case p != q:
			a.addLink(p, q, l)
			a.addLink(q, p, l.reversed())
		default:
			p.bends = p.bends || l.turns && (a.boneOf[l.a] != a.boneOf[l.b])
			if !a.closed[l.a] && !a.closed[l.b] {
				if l.corner() {
					branches[a.corners.of[l.endA()]]++
				}
				p.forks = p.forks || !l.corner() || branches[a.corners.of[l.endA()]] > 1
			}
		}
	}
	for _, d := range a.bonds {
		if p, q := pieces[a.groups.Find(d.a.segment)], pieces[a.groups.Find(d.b.segment)]; p != q {
			p.addBond(q, d)
			q.addBond(p, d.reversed())
		} else {
			p.bends = p.bends || d.turns && d.a.joints > 0 && d.b.joints > 0
		}
	}
	return pieces
}

func (a *assembly) newPiece(segments []int, shape []movie.Segment) *piece {
	p := &piece{segments: segments, box: movie.Bounds(shape), left: math.Inf(1), right: math.Inf(-1)}
	p.centre, p.mass = massCentre(shape)
	for _, s := range segments {
		if !a.closed[s] {
			p.strokes++
		}
		if b := a.boneOf[s]; b != nil {
			p.jointed, p.headed = p.jointed || b.joints > 0, p.headed || b.head
		}
		for _, point := range [2]movie.Point{a.picture[s].A, a.picture[s].B} {
			if a.onFloor(point) {
				p.onFloor = true
				p.bear(point)
			}
		}
	}
	return p
}

func (p *piece) bear(at movie.Point) { p.left, p.right = min(p.left, at.X), max(p.right, at.X) }

func (p *piece) restOn(other *piece) {
	if p.rests = true; len(p.bearers) < mostNeighbours && !slices.Contains(p.bearers, other) {
		p.bearers = append(p.bearers, other)
	}
}

// addLink records a link from a piece to another, and whether the piece is borne there.
func (a *assembly) addLink(p, other *piece, l link) {
	p.links = append(p.links, l)
	at, face, margin := a.picture[l.a].At(l.s), a.picture[l.b], a.noise.stray()
	if l.crossing() && !isEnd(l.t) || at.Y > p.centre.Y+margin {
		return
	}
	switch {
	case !steep(face) && a.flush(l.a, l.b):
		p.lies = true
		p.restOn(other)
		p.bear(at)
	case a.picture[l.a].At(0.5).Y < at.Y-margin: // it touches from below
	case !steep(face) && !isEnd(l.t):
		p.restOn(other)
		p.bear(at)
	case isEnd(l.t) && endOf(a.picture, l.endB()^1).Y < at.Y:
		p.bear(at)
	}
}

func (p *piece) addBond(other *piece, d bond) {
	if p.bonds = append(p.bonds, d); d.aRests && d.at.Y < p.centre.Y {
		p.restOn(other)
	}
}

func (p *piece) height() float64 { return p.box.Max.Y - p.box.Min.Y }
func (p *piece) size() float64   { return max(p.height(), p.box.Max.X-p.box.Min.X) }

// open reports whether the piece has no closed shape, and lone whether it is a single stroke.
func (p *piece) open() bool { return p.strokes == len(p.segments) }
func (p *piece) lone() bool { return p.strokes == 1 && p.open() }

// balanced reports whether the piece's centre lies between the places that bear it.
func (p *piece) balanced() bool { return p.left < p.centre.X && p.centre.X < p.right }

// borne reports whether anything at all bears the piece.
func (p *piece) borne() bool { return p.onFloor || p.rests || p.balanced() }

// stands reports whether an open piece would stay where it is with no joint to anything else.
func (a *assembly) stands(p *piece) bool {
	return p.lies || p.balanced() && p.right-p.left > max(2*a.noise.stray(), narrowestBase*p.height())
}

// figure reports whether the piece has limbs, with which it may hold things.
func (p *piece) figure() bool { return p.bends || p.jointed || p.forks && p.strokes >= figureStrokes }

// whole reports whether the piece is a figure on its own feet, and so no limb of anything else.
func (p *piece) whole() bool { return p.onFloor && p.forks && p.strokes >= figureStrokes }

// borneByAnother reports whether the piece rests on something other than host.
func (p *piece) borneByAnother(host *piece) bool {
	return p.onFloor || slices.ContainsFunc(p.bearers, func(q *piece) bool { return q != host })
}
