package imagine

import "github.com/abigail/abigail/movie"

// An agent knows its own fields, the cell next to it and its messages. It never reads another agent.
type agent interface{ receive(message) }

type subject uint8

const (
	// From the force agent.
	tryStep     subject = iota // take the next cell in the direction of step
	endsRun                    // say whether you end a run of blocked agents
	whereAreYou                // to the nodes
	stayFixed                  // you are one of the fixed agents
	rebuild                    // to the fixed agent: be at point, turned by angle, and have the others follow

	// Between neighbours.
	amBlocked  // also sent to the force agent
	placeNode  // be at point; the edge that leaves you has the heading angle
	followEdge // the edge that reaches you ends at point, with the heading angle
	placeEdge  // your edge starts at point, with the heading angle
	goBack     // return to where you were before this step

	// To the force agent.
	amCandidate // at point
	amAt        // a node was at point before this step
	amOverlapping
	anchorMoved // the first node is at point, with the heading angle
)

type message struct {
	about    subject
	from, to agent
	point    movie.Point
	angle    float64
	step     cell
	// round numbers a trip around the ring, so that each agent can tell when the ring has closed.
	round int
}

// messageQueue delivers messages in the order in which they were sent.
type messageQueue struct {
	queue []message
	sent  int
	// tap, if set, is shown each message.
	tap func(message)
}

func (p *messageQueue) send(from, to agent, m message) {
	m.from, m.to = from, to
	p.queue = append(p.queue, m)
}

// deliver goes on until no agent has anything more to say.
func (p *messageQueue) deliver() {
	for i := 0; i < len(p.queue); i++ {
		m := p.queue[i]
		if p.tap != nil {
			p.tap(m)
		}
		m.to.receive(m)
	}
	p.sent += len(p.queue)
	p.queue = p.queue[:0]
}

// pose is where an agent is. Its position is kept exactly, so that the body's shape never drifts.
type pose struct {
	at   movie.Point
	cell cell
	// heading is the angle of the agent's edge; for a node, of the edge that leaves it.
	heading float64
}

// sensor is what node and contour agents share: a cell of the outline, and the sense of touch.
type sensor struct {
	self     agent
	messages *messageQueue
	grid     *grid
	// The links: to the force agent, and to the adjacent agents of the outline, which are nil where the outline breaks off.
	force, previous, next agent

	now, before pose
	round       int
	// blocked says that the agent found an obstacle in this step, and owner whose it is.
	blocked           bool
	owner             int
	blockedNeighbours int
	fixed             bool
	// refused lists the obstacles in which a turn has tried to put it in this step.
	refused []int
}

func (s *sensor) send(to agent, m message) {
	if to != nil {
		s.messages.send(s.self, to, m)
	}
}

// sense handles the messages that both kinds of agent answer alike.
func (s *sensor) sense(m message) {
	switch m.about {
	case tryStep:
		s.before, s.blockedNeighbours, s.fixed, s.refused = s.now, 0, false, s.refused[:0]
		if s.owner, s.blocked = s.grid.at(s.now.cell.add(m.step)); !s.blocked {
			s.now.at, s.now.cell = s.now.at.Add(m.step.point()), s.now.cell.add(m.step)
			return
		}
		for _, listener := range [...]agent{s.previous, s.next, s.force} {
			s.send(listener, message{about: amBlocked})
		}
	case amBlocked:
		s.blockedNeighbours++
	case endsRun:
		if s.blockedNeighbours < 2 {
			s.send(s.force, message{about: amCandidate, point: s.now.at})
		}
	case stayFixed:
		s.fixed = true
	}
}

// moveTo takes a place that the shape demands, and complains if it is filled.
func (s *sensor) moveTo(at movie.Point, heading float64) {
	s.now = pose{at, cellOf(at), heading}
	if owner, filled := s.grid.at(s.now.cell); filled {
		s.refused = append(s.refused, owner)
		s.send(s.force, message{about: amOverlapping})
	}
}

// isNewRound reports whether a message belongs to a trip around the ring that has not yet passed this agent.
func (s *sensor) isNewRound(m message) bool {
	news := m.round != s.round
	s.round = m.round
	return news
}

func ray(heading, length float64) movie.Point { return movie.Point{X: length}.Rotate(heading) }

// node is the agent at a vertex.
type node struct {
	sensor
	// previousNode and nextNode are links.
	previousNode, nextNode agent
	// length is the distance to the next node, and bend the angle from the edge that arrives to the one that leaves.
	length, bend float64
	// anchor marks the node from which the force agent takes its place.
	anchor bool
}

func (n *node) receive(m message) {
	switch m.about {
	case whereAreYou:
		n.send(n.force, message{about: amAt, point: n.before.at})
	case rebuild:
		n.restore(m, m.point, n.before.heading+m.angle)
	case placeNode:
		n.restore(m, m.point, m.angle)
	case followEdge:
		n.restore(m, m.point, m.angle+n.bend)
	case goBack:
		if n.isNewRound(m) {
			n.now = n.before
			n.send(n.previousNode, m)
			n.send(n.next, m)
			n.announce()
		}
	case placeEdge: // the last contour agent of the edge before has passed it on
	default:
		if n.sense(m); m.about == tryStep {
			n.announce()
		}
	}
}

// restore takes a place, and tells the next node and the contour between them what follows from it.
func (n *node) restore(m message, at movie.Point, heading float64) {
	if !n.isNewRound(m) {
		return
	}
	n.moveTo(at, heading)
	n.send(n.next, message{about: placeEdge, point: at, angle: heading})
	n.send(n.nextNode, message{about: followEdge, point: at.Add(ray(heading, n.length)), angle: heading, round: m.round})
	n.announce()
}

func (n *node) announce() {
	if n.anchor {
		n.send(n.force, message{about: anchorMoved, point: n.now.at, angle: n.now.heading})
	}
}

// contour is an agent on an edge.
type contour struct {
	sensor
	// start and end are links to the nodes of its edge.
	start, end agent
	// distance is how far it is from start.
	distance float64
}

func (c *contour) receive(m message) {
	switch m.about {
	case rebuild:
		heading := c.before.heading + m.angle
		c.send(c.start, message{about: placeNode, point: m.point.Sub(ray(heading, c.distance)), angle: heading, round: m.round})
	case placeEdge:
		c.moveTo(m.point.Add(ray(m.angle, c.distance)), m.angle)
		c.send(c.next, m)
	case goBack:
		if c.isNewRound(m) {
			c.now = c.before
			c.send(c.next, m)
			if m.from == c.force {
				c.send(c.end, m)
			}
		}
	default:
		c.sense(m)
	}
}
