package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

const (
	// figureStrokes is the number of strokes from which a piece that forks may be a figure, even if it never moves.
	figureStrokes = 5
	// perchShare is how far to the side of its centre a ball may touch what bears it, as a share of its size.
	perchShare = 0.2
	// narrowestBase is the least width of what bears an open piece, as a share of its height. A leg's foot is narrower.
	narrowestBase = 0.25
)

// piece is a group of segments on the way to being an object.
type piece struct {
	segments []int
	centre   movie.Point
	box      movie.Box
	mass     float64
	// strokes counts its segments that are in no closed shape, or only in a hand.
	strokes int
	// bends is set if one of its joints turns, and forks if its strokes branch.
	bends, forks bool
	// jointed, headed and bodied say that it has been given limbs, a head and a trunk.
	jointed, headed, bodied bool

	// left and right bound the places at which it is borne from below.
	left, right float64
	// onFloor is set if it touches the floor, rests if it is on a surface, and lies if that is with a whole face.
	onFloor, rests, lies bool
	// perched is set if it rests on a point under its centre, as a ball does, and balanced if its centre is between left and right.
	perched, balanced bool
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
	for _, segments := range a.groups.List() {
		root := segments[0]
		if a.segments[root].owner >= 0 {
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
		}
	}
	for _, p := range pieces {
		if margin := a.noise.stray(); p != nil {
			p.balanced = p.left+margin < p.centre.X && p.centre.X < p.right-margin
		}
	}
	return pieces
}

func (a *assembly) newPiece(segments []int, shape []movie.Segment) *piece {
	p := &piece{segments: segments, box: movie.Bounds(shape), left: math.Inf(1), right: math.Inf(-1)}
	p.centre, p.mass = massCentre(shape)
	for _, s := range segments {
		if b := a.boneOf[s]; b != nil {
			if !a.closed[s] || b.hand {
				p.strokes++
			}
			p.jointed, p.headed, p.bodied = p.jointed || b.jointed, p.headed || b.head, p.bodied || b.trunk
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

// markUnsupported marks the bones of the pieces that nothing bears.
func (a *assembly) markUnsupported(pieces []*piece) {
	for k := range a.bones {
		a.bones[k].unsupported = !pieces[a.groups.Find(a.bones[k].segment)].borne()
	}
}

func (p *piece) bear(at movie.Point) { p.left, p.right = min(p.left, at.X), max(p.right, at.X) }

// restOn records that a piece is on a surface of another at some place.
func (p *piece) restOn(other *piece, at movie.Point) {
	p.rests, p.perched = true, p.perched || math.Abs(at.X-p.centre.X) <= perchShare*p.size()
	// A bare stroke lies along what is on it as well as what is under it.
	under := !p.lone() || other.centre.Y < p.centre.Y
	if under && len(p.bearers) < mostNeighbours && !slices.Contains(p.bearers, other) {
		p.bearers = append(p.bearers, other)
	}
}

// addLink records a link from a piece to another, and whether the piece is borne there.
func (a *assembly) addLink(p, other *piece, l link) {
	p.links = append(p.links, l)
	at, face, margin := a.picture[l.a].At(l.s), a.picture[l.b], a.noise.stray()
	middles, overhead := l.crossing() && !isEnd(l.t), at.Y > p.centre.Y+margin
	if middles || overhead || !a.canBear(other, p, a.boneOf[l.b], at) {
		return
	}
	switch {
	case !steep(face) && a.flush(l.a, l.b):
		p.lies = true
		p.restOn(other, at)
		p.bear(at)
	case a.picture[l.a].At(0.5).Y < at.Y-margin: // it touches from below
	case !steep(face) && !isEnd(l.t):
		p.restOn(other, at)
		p.bear(at)
	case isEnd(l.t) && endOf(a.picture, l.endB()^1).Y < at.Y:
		p.bear(at)
	}
}

// canBear reports whether a bone of one piece can bear another piece at a place.
// It cannot if it reaches up into that piece, or if it is lighter and nothing bears it in turn.
// A bare stroke has no top and bottom, so whatever lies along it may be under it.
func (a *assembly) canBear(bearer, p *piece, b *bone, at movie.Point) bool {
	reachesInto := b.contains(at.Add(movie.Point{Y: 2 * a.noise.stray()})) && !b.contains(p.centre)
	return p.lone() || !reachesInto && (!b.unsupported || bearer.mass > p.mass)
}

func (p *piece) addBond(other *piece, d bond) {
	if p.bonds = append(p.bonds, d); d.aRests && !d.overlaps {
		p.restOn(other, d.at)
	}
}

func (p *piece) height() float64 { return p.box.Max.Y - p.box.Min.Y }
func (p *piece) size() float64   { return max(p.height(), p.box.Max.X-p.box.Min.X) }

// open reports whether the piece has no closed shape, and lone whether it is a single stroke.
func (p *piece) open() bool { return p.strokes == len(p.segments) }
func (p *piece) lone() bool { return p.strokes == 1 && p.open() }

// borne reports whether anything at all bears the piece.
func (p *piece) borne() bool { return p.onFloor || p.lies || p.perched || p.balanced }

// stands reports whether an open piece would stay where it is with no joint to anything else.
func (a *assembly) stands(p *piece) bool {
	return p.lies || p.balanced && p.right-p.left > narrowestBase*p.height()
}

// figure reports whether the piece has limbs, with which it may hold things.
func (p *piece) figure() bool { return p.bends || p.jointed || p.forks && p.strokes >= figureStrokes }

// whole reports whether the piece is a figure on its own feet, and so no limb of anything else.
func (p *piece) whole() bool { return p.onFloor && p.forks && p.strokes >= figureStrokes }

// borneByAnother reports whether the piece rests on something other than host.
func (p *piece) borneByAnother(host *piece) bool {
	return p.onFloor || p.borne() && slices.ContainsFunc(p.bearers, func(q *piece) bool { return q != host })
}
