package imagine

import (
	"math"

	"github.com/abigail/abigail/movie"
)

const (
	// onTheLine is how near the force's line, in cells, an agent must be to lie in the cell that it passes through.
	onTheLine = 0.5
	// longestSwing is the farthest, in cells, that a node may move in one turn. A second fixed agent close to
	// the first would otherwise swing the far end of the body through whatever is in its way.
	longestSwing = 1.5
)

// report is an agent's word on where it is.
type report struct {
	from agent
	at   movie.Point
}

// forceAgent sits at the centre of mass and is linked to every other agent.
type forceAgent struct {
	messages *messageQueue
	// outline and nodes are links.
	outline, nodes []agent
	// distance and bearing hold it in place, seen from the anchor node along its edge.
	distance, bearing float64

	at        movie.Point
	direction cell
	round     int

	// What it has been told in this step.
	blocked               []agent
	candidates, positions []report
	overlapping           bool
}

func (f *forceAgent) receive(m message) {
	switch m.about {
	case amBlocked:
		f.blocked = append(f.blocked, m.from)
	case amCandidate:
		f.candidates = append(f.candidates, report{m.from, m.point})
	case amAt:
		f.positions = append(f.positions, report{m.from, m.point})
	case amOverlapping:
		f.overlapping = true
	case anchorMoved:
		f.at = m.point.Add(ray(m.angle+f.bearing, f.distance))
	}
}

// tell sends a message, and waits until all that follows from it has been said.
func (f *forceAgent) tell(m message, agents ...agent) {
	f.round++
	m.round = f.round
	for _, to := range agents {
		f.messages.send(f, to, m)
	}
	f.messages.deliver()
}

// step moves the body one cell with the force, or as much of it as can move.
func (f *forceAgent) step() {
	centre := f.at
	f.blocked, f.candidates, f.positions = f.blocked[:0], f.candidates[:0], f.positions[:0]
	if f.tell(message{about: tryStep, step: f.direction}, f.outline...); len(f.blocked) == 0 {
		return
	}
	f.tell(message{about: endsRun}, f.blocked...)
	fixed := f.chooseFixed(centre)
	for _, r := range fixed {
		f.tell(message{about: stayFixed}, r.from)
	}
	if len(fixed) == 1 && sideOf(fixed[0].at, centre, f.direction) != 0 && f.turn(fixed[0], centre) {
		return
	}
	first := f.blocked[0]
	if len(fixed) > 0 {
		first = fixed[0].from
	}
	f.tell(message{about: goBack}, first)
}

// offset is the distance of a point from the force's line, positive on its counterclockwise side.
func offset(p, centre movie.Point, direction cell) float64 {
	return direction.point().Unit().Cross(p.Sub(centre))
}

func sideOf(p, centre movie.Point, direction cell) int {
	switch d := offset(p, centre, direction); {
	case d >= onTheLine:
		return +1
	case d <= -onTheLine:
		return -1
	}
	return 0
}

// chooseFixed returns the candidate nearest the force's line on each side. Failing one of them, a candidate on the line stands alone.
func (f *forceAgent) chooseFixed(centre movie.Point) []report {
	const clockwise, onLine, counterclockwise = 0, 1, 2 // one more than the side
	var nearest [3]*report
	for i, c := range f.candidates {
		best := &nearest[sideOf(c.at, centre, f.direction)+1]
		if *best == nil || math.Abs(offset(c.at, centre, f.direction)) < math.Abs(offset((*best).at, centre, f.direction)) {
			*best = &f.candidates[i]
		}
	}
	if nearest[clockwise] != nil && nearest[counterclockwise] != nil {
		return []report{*nearest[clockwise], *nearest[counterclockwise]}
	}
	for _, side := range [...]int{onLine, clockwise, counterclockwise} {
		if nearest[side] != nil {
			return []report{*nearest[side]}
		}
	}
	return nil
}

// turn rebuilds the body from a fixed agent and the nearest node across the force's line, which has moved a cell.
// It fails if the body then overlaps something, even when it is shifted a cell.
func (f *forceAgent) turn(first report, centre movie.Point) bool {
	f.tell(message{about: whereAreYou}, f.nodes...)
	side := float64(sideOf(first.at, centre, f.direction))
	var second *report
	reach := 0.0
	for i, n := range f.positions {
		distance := n.at.Sub(first.at).Len()
		reach = max(reach, distance)
		if side*offset(n.at, centre, f.direction) < 0 && (second == nil || distance < second.at.Sub(first.at).Len()) {
			second = &f.positions[i]
		}
	}
	if second == nil {
		return false
	}
	force := f.direction.point()
	was := second.at.Sub(first.at)
	is := was.Add(force)
	widest := longestSwing / reach
	angle := min(max(math.Atan2(was.Cross(is), was.Dot(is)), -widest), widest)
	sideways, back := force.Perp().Scale(-side), force.Scale(-1)
	for _, shift := range [...]movie.Point{{}, sideways, back, sideways.Add(back)} {
		f.overlapping = false
		if f.tell(message{about: rebuild, point: first.at.Add(shift), angle: angle}, first.from); !f.overlapping {
			return true
		}
	}
	return false
}
