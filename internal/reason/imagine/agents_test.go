package imagine

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
)

func pt(x, y float64) movie.Point { return movie.Point{X: x, Y: y} }

func polygon(corners ...movie.Point) []movie.Segment {
	lines := make([]movie.Segment, len(corners))
	for i, corner := range corners {
		lines[i] = movie.Segment{A: corner, B: corners[(i+1)%len(corners)]}
	}
	return lines
}

func box(left, bottom, right, top float64) []movie.Segment {
	return polygon(pt(left, bottom), pt(right, bottom), pt(right, top), pt(left, top))
}

// overTable returns a block of 10 by 4 cells in the air, and tables that fill rows 8 to 10 between the given columns.
func overTable(x0 float64, tables ...[2]float64) (*grid, *body) {
	g := newGrid()
	g.floor = -30
	for owner, table := range append([][2]float64{{0, 20}}, tables...) {
		for y := 8.0; y <= 10; y++ {
			g.trace(movie.Segment{A: pt(table[0], y), B: pt(table[1], y)}, owner)
		}
	}
	b := newBody(g, ring(box(x0, 20, x0+10, 24)), pt(x0+5, 22))
	b.force.direction = neighbours[0]
	return g, b
}

func drop(g *grid, b *body) (*interpreter, Outcome) {
	steps := 0
	return b.push(g, neighbours[0], 0, func(snapshot) bool { steps++; return steps < DefaultMaxSteps })
}

func TestBlocksThatComeToRest(t *testing.T) {
	for _, c := range []struct {
		x0      float64
		tables  [][2]float64
		outcome Outcome
		steps   int
		fixed   []movie.Point
	}{
		{5, nil, Rests, 9, []movie.Point{pt(5, 11), pt(15, 11)}},
		{13, nil, Rests, 9, []movie.Point{pt(13, 11), pt(20, 11)}},
		{15, nil, Balanced, 9, []movie.Point{pt(20, 11)}},
		{17, [][2]float64{{25, 40}}, Rests, 9, []movie.Point{pt(20, 11), pt(25, 11)}},
		{25, nil, Rests, 49, []movie.Point{pt(25, -29), pt(35, -29)}},
	} {
		g, b := overTable(c.x0, c.tables...)
		story, outcome := drop(g, b)
		if outcome != c.outcome || story.steps != c.steps || len(story.episodes) != 1 || !slices.Equal(story.last.fixed, c.fixed) {
			t.Errorf("x0 = %g: %s after %d steps, fixed at %v; want %+v", c.x0, outcome, story.steps, story.last.fixed, c)
		}
		if base := b.bounds().Min; base != pt(c.x0, c.fixed[0].Y) {
			t.Errorf("x0 = %g: the block ends at %v", c.x0, base)
		}
	}
}

func TestBlockTopplesOffTheTable(t *testing.T) {
	g, b := overTable(17)
	for range 10 {
		b.force.step()
	}
	seen := b.snapshot()
	if !slices.Equal(seen.fixed, []movie.Point{pt(20, 11)}) || degrees(seen.heading) != -8.13 {
		t.Errorf("step 10 turns %g° about %v", degrees(seen.heading), seen.fixed)
	}
	for i, want := range []movie.Point{pt(17.03, 11.42), pt(26.93, 10.01), pt(27.50, 13.97), pt(17.60, 15.38)} {
		if got := b.nodes[i].now.at; math.Abs(got.X-want.X) > 0.005 || math.Abs(got.Y-want.Y) > 0.005 {
			t.Errorf("node %d is at %v, want %v", i, got, want)
		}
	}
	story, outcome := drop(g, b)
	if base := cellOf(b.bounds().Min).y; outcome != Rests || base != -29 || !slices.Equal(story.last.touched, []int{-1}) {
		t.Errorf("it %s in row %d, on %v", outcome, base, story.last.touched)
	}
}

func TestShapeNeverDriftsOrOverlaps(t *testing.T) {
	g, b := overTable(17)
	b.push(g, neighbours[0], 0, func(seen snapshot) bool {
		for i, n := range b.nodes {
			diagonal, arm := n.now.at.Sub(b.nodes[(i+2)%4].now.at).Len(), n.now.at.Sub(seen.centre).Len()
			if math.Abs(diagonal-math.Hypot(10, 4)) > 1e-9 || math.Abs(arm-math.Hypot(5, 2)) > 1e-9 || b.overlaps() != nil {
				t.Fatalf("node %d: diagonal %v, arm %v, overlapping %v", i, diagonal, arm, b.overlaps())
			}
		}
		return true
	})
}

func TestMessagesFollowLinks(t *testing.T) {
	g, b := overTable(17)
	heard := map[subject]bool{}
	b.messages.tap = func(m message) {
		var links []agent
		switch from := m.from.(type) {
		case *forceAgent:
			links = from.outline
		case *node:
			links = []agent{from.force, from.previous, from.next, from.previousNode, from.nextNode}
		case *contour:
			links = []agent{from.force, from.previous, from.next, from.start, from.end}
		}
		if heard[m.about] = true; !slices.Contains(links, m.to) {
			t.Fatalf("message %d went from a %T to a %T that it has no link to", m.about, m.from, m.to)
		}
	}
	drop(g, b)
	if len(heard) != int(anchorMoved)+1 {
		t.Errorf("only these messages were sent: %v", heard)
	}
	if len(b.sensors) != 28 {
		t.Errorf("the outline has %d agents, want one in each of its 28 cells", len(b.sensors))
	}
}
