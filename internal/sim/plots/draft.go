package plots

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	sb "github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// draft is a storyboard being made up. Its action runs from left to right, and may be mirrored at the end.
type draft struct {
	*rand.Rand
	sb.Storyboard
	names []string
}

// between returns a number in a range, in whole thousandths.
func (d *draft) between(low, high float64) float64 { return round(low + (high-low)*d.Float64()) }

func round(x float64) float64 { return math.Round(x*1000) / 1000 }

// optionalBetween is between for an optional field.
func (d *draft) optionalBetween(low, high float64) *float64 { return new(d.between(low, high)) }

func (d *draft) chance(p float64) bool { return d.Float64() < p }

func pick[T any](d *draft, options ...T) T { return options[d.IntN(len(options))] }

// uniqueName returns a name that nothing has yet.
func (d *draft) uniqueName(stem string) string {
	name := stem
	for n := 2; slices.Contains(d.names, name); n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	d.names = append(d.names, name)
	return name
}

func (d *draft) add(t sb.Thing) sb.Thing {
	if t.Name == "" {
		t.Name = string(t.Kind)
	}
	t.Name = d.uniqueName(t.Name)
	d.Things = append(d.Things, t)
	return t
}

// surface is something to put things on.
type surface struct {
	name               string
	left, right, level float64
}

// at returns the x that lies a share of the way along.
func (s surface) at(share float64) *float64 { return new(round(s.left + share*(s.right-s.left))) }

func floor(left float64) surface { return surface{movie.GroundName, left, left + 1.2, 0} }

// raised adds a table, a shelf or a pedestal that begins at left.
func (d *draft) raised(left float64) surface {
	width, level := d.between(0.9, 1.4), d.between(0.55, 0.9)
	t := sb.Thing{Kind: sb.Table, X: new(round(left + width/2)), Width: &width, Height: &level}
	switch d.IntN(6) {
	case 0:
		level = d.between(0.8, 1.15)
		t.Kind, t.Height, t.Y = sb.Shelf, nil, &level
	case 1:
		t.Name, t.Kind, t.Fixed = "pedestal", sb.Box, new(true)
	}
	return surface{d.add(t).Name, left, left + width, level}
}

// anySurface is raised, or now and then a stretch of floor.
func (d *draft) anySurface(left float64) surface {
	if d.chance(0.2) {
		return floor(left)
	}
	return d.raised(left)
}

// A shape makes up a thing that is not yet anywhere.
type shape func(*draft) sb.Thing

func ball(d *draft) sb.Thing {
	return sb.Thing{Kind: sb.Ball, Width: d.optionalBetween(0.13, 0.26), Sides: new(pick(d, 10, 12, 16, 20)), Bounce: d.optionalBetween(0.55, 0.8)}
}

func box(d *draft) sb.Thing {
	return sb.Thing{Kind: sb.Box, Width: d.optionalBetween(0.14, 0.28), Height: d.optionalBetween(0.1, 0.22), Friction: d.optionalBetween(0.4, 0.8)}
}

func bottle(d *draft) sb.Thing {
	return sb.Thing{Kind: sb.Bottle, Width: d.optionalBetween(0.09, 0.13), Height: d.optionalBetween(0.22, 0.32)}
}

func cup(d *draft) sb.Thing {
	return sb.Thing{Kind: sb.Cup, Width: d.optionalBetween(0.13, 0.2), Height: d.optionalBetween(0.11, 0.18)}
}

// lump is a convex polygon on a flat base.
func lump(d *draft) sb.Thing {
	half, height := d.between(0.07, 0.12), d.between(0.12, 0.22)
	points := [][2]float64{{-half, 0}, {half, 0}}
	for corners, i := 1+d.IntN(3), 1; i <= corners; i++ {
		sin, cos := math.Sincos(math.Pi * (float64(i) + d.between(-0.2, 0.2)) / float64(corners+1))
		points = append(points, [2]float64{round(1.2 * half * cos), round(height * sin)})
	}
	return sb.Thing{Name: "block", Kind: sb.Polygon, Points: points}
}

func anything(d *draft) sb.Thing { return pick[shape](d, ball, ball, box, box, bottle, cup, lump)(d) }

// put adds a thing on a surface, some share of the way along it.
func (d *draft) put(s shape, on surface, low, high float64) sb.Thing {
	t := s(d)
	t.On, t.X = on.name, on.at(d.between(low, high))
	return d.add(t)
}

// actor is an agent to whose track steps are added.
type actor struct {
	d     *draft
	name  string
	walks bool
	track *[]sb.Step
}

// person adds a stick figure. It faces left for a heading of -1.
func (d *draft) person(x, heading float64) actor {
	return d.addAgent(sb.Agent{Kind: sb.Person, X: round(x), Size: d.optionalBetween(1.5, 1.9), Style: pick(d, "plain", "feet")}, heading)
}

// agent adds a stick figure or a hand that works from the side.
func (d *draft) agent(x, heading float64) actor {
	if d.chance(0.55) {
		return d.person(x, heading)
	}
	return d.addAgent(sb.Agent{Kind: sb.Hand, X: round(x), Y: d.optionalBetween(1, 1.5), Size: d.optionalBetween(0.12, 0.2), Style: pick(d, "claw", "pad", "pointer")}, heading)
}

// anyAgent is agent, but a hand may also come from above.
func (d *draft) anyAgent(x float64) actor {
	a := d.agent(x, 1)
	if !a.walks && d.chance(0.4) {
		d.Agents[len(d.Agents)-1].Facing = sb.Down
	}
	return a
}

func (d *draft) addAgent(a sb.Agent, heading float64) actor {
	a.Name, a.Facing = d.uniqueName(string(a.Kind)), sb.Right
	if heading < 0 {
		a.Facing = sb.Left
	}
	d.Agents = append(d.Agents, a)
	if !slices.Contains(d.Tags, string(a.Kind)) {
		d.Tags = append(d.Tags, string(a.Kind))
	}
	return actor{d, a.Name, a.Kind == sb.Person, &d.Steps}
}

func (a actor) do(step sb.Step) {
	if step.Do != sb.Wait {
		step.Agent = a.name
	}
	*a.track = append(*a.track, step)
}

func (a actor) linger() { a.do(sb.Step{Do: sb.Wait, Seconds: a.d.optionalBetween(0, 0.4)}) }

// goTo walks up to a thing. A hand needs no such step.
func (a actor) goTo(t sb.Thing) {
	if a.walks {
		a.do(sb.Step{Do: sb.Walk, To: t.Name})
	}
}

// goBefore walks to an arm's length short of x.
func (a actor) goBefore(x float64) {
	if a.walks {
		a.do(sb.Step{Do: sb.Walk, X: new(round(x - a.d.between(0.5, 0.65)))})
	}
}

// fetch lifts a thing from a surface to at least a height.
func (a actor) fetch(t sb.Thing, from surface, height float64) {
	a.goTo(t)
	a.do(sb.Step{Do: sb.Lift, Thing: t.Name, DY: new(round(max(height-from.level, 0) + a.d.between(0.15, 0.3)))})
	a.linger()
}

// leave puts down what is held, and may take the hand back.
func (a actor) leave(on string, x *float64) {
	a.do(sb.Step{Do: sb.Place, On: on, X: x})
	if a.d.chance(0.7) {
		a.do(sb.Step{Do: sb.Rest})
	}
}

// clutter adds up to two idle things on the floor, beside the action.
func (d *draft) clutter() {
	left, right := 0.0, 0.0
	for _, t := range d.Things {
		right = max(right, *t.X+sb.Or(t.Width, 0)/2)
	}
	for _, a := range d.Agents {
		left, right = min(left, a.X), max(right, a.X)
	}
	for _, start := range []float64{left - 1.7, right + 0.5} {
		if d.chance(0.4) {
			d.put(anything, floor(start), 0, 1)
		}
	}
}

// mirror exchanges left and right. It subtracts from 0, since to negate 0 would write -0 into the storyboard.
func (d *draft) mirror() {
	opposite := map[sb.Direction]sb.Direction{sb.Left: sb.Right, sb.Right: sb.Left, sb.Down: sb.Down}
	for i := range d.Things {
		t := &d.Things[i]
		t.X, t.Angle, t.Spin = negated(t.X), 0-t.Angle, 0-t.Spin
		for j := range t.Points {
			t.Points[j][0] *= -1
		}
		if t.Velocity != nil {
			t.Velocity[0] *= -1
		}
	}
	for i := range d.Agents {
		d.Agents[i].X, d.Agents[i].Facing = -d.Agents[i].X, opposite[d.Agents[i].Facing]
	}
	mirrorSteps(d.Steps)
}

func mirrorSteps(steps []sb.Step) {
	for i := range steps {
		s := &steps[i]
		s.X, s.DX, s.Spin = negated(s.X), negated(s.DX), negated(s.Spin)
		for _, track := range s.Tracks {
			mirrorSteps(track)
		}
	}
}

func negated(x *float64) *float64 {
	if x == nil {
		return nil
	}
	return new(0 - *x)
}
