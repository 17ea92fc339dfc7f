package imagine

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// vertex is a corner of an outline, in cells.
type vertex struct {
	at movie.Point
	// drawn is set when a line leads to the next vertex. Otherwise the two are only held apart.
	drawn bool
}

// sameVertex is the distance, in cells, within which the ends of two lines are one corner.
const sameVertex = 0.25

// ring strings lines into one closed outline, going on each time from the nearest free end. A polygon comes
// out as itself. In any other drawing, such as a table, undrawn edges lead from one stroke to the next.
func ring(lines []movie.Segment) []vertex {
	lines = slices.Clone(lines)
	corners := []vertex{{at: lines[0].A}}
	visit := func(p movie.Point, drawn bool) {
		if last := &corners[len(corners)-1]; p.Sub(last.at).Len() >= sameVertex {
			last.drawn = drawn
			corners = append(corners, vertex{at: p})
		}
	}
	for pen := lines[0].A; len(lines) > 0; lines = lines[1:] {
		for i, line := range lines {
			if line.B.Sub(pen).Len() < line.A.Sub(pen).Len() {
				lines[i] = movie.Segment{A: line.B, B: line.A}
			}
			if lines[i].A.Sub(pen).Len() < lines[0].A.Sub(pen).Len() {
				lines[0], lines[i] = lines[i], lines[0]
			}
		}
		if lines[0].A.Sub(pen).Len() >= sameVertex {
			visit(lines[0].A, false)
		}
		pen = lines[0].B
		visit(pen, true)
	}
	if last := len(corners) - 1; last > 1 && corners[last].at.Sub(corners[0].at).Len() < sameVertex {
		return corners[:last]
	}
	return corners
}

// body is the agents of one rigid object.
type body struct {
	messages messageQueue
	force    forceAgent
	nodes    []*node
	sensors  []*sensor
}

// newBody puts a node on each vertex and a contour agent in each cell between them, and links them.
func newBody(g *grid, corners []vertex, centre movie.Point) *body {
	b := &body{}
	b.force = forceAgent{messages: &b.messages, at: centre}
	headingOf := func(d movie.Point) float64 { return math.Atan2(d.Y, d.X) }
	edge := func(i int) movie.Point {
		return corners[(i+1)%len(corners)].at.Sub(corners[i%len(corners)].at)
	}
	for i := range corners {
		n := &node{length: edge(i).Len(), bend: headingOf(edge(i)) - headingOf(edge(i+len(corners)-1)), anchor: i == 0}
		b.nodes, b.force.nodes = append(b.nodes, n), append(b.force.nodes, n)
	}
	for i, n := range b.nodes {
		following := b.nodes[(i+1)%len(corners)]
		n.nextNode, following.previousNode = following, n
		last := b.addSensor(n, &n.sensor, g, corners[i].at, headingOf(edge(i)))
		if !corners[i].drawn {
			continue
		}
		pieces := math.Ceil(n.length - roundingSlack)
		for k := 1.0; k < pieces; k++ {
			c := &contour{start: n, end: following, distance: n.length * k / pieces}
			b.addSensor(c, &c.sensor, g, corners[i].at.Add(edge(i).Scale(k/pieces)), n.now.heading)
			last.next, c.previous, last = c, last.self, &c.sensor
		}
		last.next, following.previous = following, last.self
	}
	arm := centre.Sub(corners[0].at)
	b.force.distance, b.force.bearing = arm.Len(), headingOf(arm)-b.nodes[0].now.heading
	return b
}

func (b *body) addSensor(self agent, s *sensor, g *grid, at movie.Point, heading float64) *sensor {
	s.self, s.messages, s.grid, s.force = self, &b.messages, g, &b.force
	s.now = pose{at, cellOf(at), heading}
	b.sensors, b.force.outline = append(b.sensors, s), append(b.force.outline, self)
	return s
}

// overlaps lists the objects that fill cells of the outline.
func (b *body) overlaps() []int {
	var owners []int
	for _, s := range b.sensors {
		if owner, filled := s.grid.at(s.now.cell); filled && !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	return owners
}

// snapshot is what an onlooker sees of a body after a step.
type snapshot struct {
	centre movie.Point
	// heading is that of the first edge.
	heading float64
	// fixed holds the places that the fixed agents had when they were chosen.
	fixed []movie.Point
	// touched lists the objects that blocked some agent, and crowding those that left no room for a turn.
	touched, crowding []int
}

func (b *body) snapshot() snapshot {
	seen := snapshot{centre: b.force.at, heading: b.nodes[0].now.heading}
	for _, s := range b.sensors {
		if s.fixed {
			seen.fixed = append(seen.fixed, s.before.at)
		}
		if s.blocked {
			seen.touched = withOwners(seen.touched, s.owner)
		}
		seen.crowding = withOwners(seen.crowding, s.refused...)
	}
	return seen
}

// withOwners appends to a list the owners that it lacks.
func withOwners(list []int, owners ...int) []int {
	for _, owner := range owners {
		if !slices.Contains(list, owner) {
			list = append(list, owner)
		}
	}
	return list
}

func (b *body) bounds() movie.Box {
	box := movie.Bounds(nil)
	for _, n := range b.nodes {
		box = box.Union(movie.Box{Min: n.now.at, Max: n.now.at})
	}
	return box
}
