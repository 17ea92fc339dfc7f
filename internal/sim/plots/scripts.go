package plots

import (
	sb "github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// chest is about the height at which a thing is thrown or shown, in metres.
const chest = 0.85

// startX returns a starting place to the left of the first surface.
func (d *draft) startX() float64 { return d.between(-1.5, -0.5) }

func move(d *draft) { moveAlong(d, d.anySurface(0), d.anyAgent(d.startX())) }

func moveAlong(d *draft, on surface, a actor) {
	t, x := d.put(anything, on, 0.15, 0.3), on.at(d.between(0.55, 0.85))
	a.fetch(t, on, 0)
	a.goBefore(*x)
	a.leave(on.name, x)
}

func carry(d *draft) {
	from := d.anySurface(0)
	to := d.anySurface(from.right + d.between(0.4, 1.2))
	a, x := d.anyAgent(d.startX()), to.at(d.between(0.2, 0.6))
	a.fetch(d.put(anything, from, 0.2, 0.8), from, to.level)
	if d.chance(0.3) {
		a.do(sb.Step{Do: sb.Turn, Angle: d.optionalBetween(-20, 20)})
	}
	a.goBefore(*x)
	a.leave(to.name, x)
}

func base(d *draft) sb.Thing {
	return sb.Thing{Kind: sb.Box, Width: d.optionalBetween(0.24, 0.36), Height: d.optionalBetween(0.08, 0.2)}
}

func stack(d *draft) {
	on, a := d.anySurface(0), d.anyAgent(d.startX())
	t, under := d.put(anything, on, 0.12, 0.25), d.put(base, on, 0.6, 0.8)
	a.fetch(t, on, on.level+0.1)
	a.goTo(under)
	a.leave(under.Name, new(round(*under.X+d.between(-0.04, 0.04))))
}

func unstack(d *draft) {
	on, a := d.anySurface(0), d.anyAgent(d.startX())
	under := d.put(base, on, 0.2, 0.3)
	t, x := d.put(anything, surface{name: under.Name, left: *under.X - 0.04, right: *under.X + 0.04}, 0, 1), on.at(d.between(0.7, 0.85))
	a.fetch(t, on, 0)
	a.goBefore(*x)
	a.leave(on.name, x)
}

// fill sets a thing down inside an open bin.
func fill(d *draft) {
	on, a := d.raised(0), d.anyAgent(d.startX())
	t := d.put(pick[shape](d, ball, box, lump), on, 0.12, 0.2)
	bin := d.put(func(d *draft) sb.Thing {
		return sb.Thing{Name: "bowl", Kind: sb.Cup, Width: d.optionalBetween(0.44, 0.52), Height: d.optionalBetween(0.1, 0.2)}
	}, on, 0.65, 0.72)
	a.fetch(t, on, on.level+0.1)
	a.goBefore(*bin.X)
	a.leave(bin.Name, nil)
}

func tray(d *draft) {
	from := d.raised(0)
	to, a := d.raised(from.right+d.between(0.3, 0.8)), d.agent(d.startX(), 1)
	plank := d.put(func(d *draft) sb.Thing {
		return sb.Thing{Name: "tray", Kind: sb.Plank, Width: d.optionalBetween(0.35, 0.5), Height: d.optionalBetween(0.035, 0.06)}
	}, from, 0.3, 0.6)
	d.put(pick[shape](d, box, cup, lump), surface{name: plank.Name, left: *plank.X - 0.03, right: *plank.X + 0.05}, 0, 1)
	a.fetch(plank, from, to.level)
	x := to.at(d.between(0.35, 0.5))
	a.goBefore(*x - 0.1)
	a.leave(to.name, x)
}

func give(d *draft) {
	on, giver := d.raised(0), d.agent(d.startX(), 1)
	t, x := d.put(anything, on, 0.5, 0.85), on.right+d.between(1.5, 2)
	taker := d.agent(x, -1)
	giver.fetch(t, on, chest)
	giver.goBefore(x - 0.5)
	giver.do(sb.Step{Do: sb.Give, To: taker.name, X: new(round(x - 0.55))})
	giver.do(sb.Step{Do: sb.Rest})
	taker.leave(movie.GroundName, nil)
}

func throwAway(d *draft) {
	on, a := d.anySurface(0), d.agent(d.startX(), 1)
	a.fetch(d.put(anything, on, 0.15, 0.6), on, chest)
	throw := sb.Step{Do: sb.Throw, Angle: d.optionalBetween(25, 60), Spin: d.optionalBetween(-200, 200)}
	if x := round(on.right + d.between(0.8, 2)); d.chance(0.5) {
		throw.To = d.add(sb.Thing{Name: "bin", Kind: sb.Cup, X: &x, Width: d.optionalBetween(0.6, 0.8), Height: d.optionalBetween(0.25, 0.4), Fixed: new(true)}).Name
	} else {
		throw.X = &x
	}
	a.do(throw)
}

func toss(d *draft) {
	on, a := d.raised(0), d.agent(d.startX(), 1)
	t := d.put(anything, on, 0.25, 0.6)
	a.fetch(t, on, max(on.level+0.1, chest))
	a.do(sb.Step{Do: sb.Throw, Angle: d.optionalBetween(84, 90), Speed: d.optionalBetween(2.4, 3.8), Spin: d.optionalBetween(-60, 60)})
	a.do(sb.Step{Do: sb.Catch, Thing: t.Name})
	a.linger()
	a.leave(on.name, t.X)
}

func pass(d *draft) {
	on, thrower := d.anySurface(0), d.agent(d.startX(), 1)
	t, catcher := d.put(anything, on, 0.15, 0.6), d.agent(on.right+d.between(1.5, 2.5), -1)
	thrower.fetch(t, on, chest)
	thrower.do(sb.Step{Do: sb.Throw, To: catcher.name, Angle: d.optionalBetween(35, 60), Spin: d.optionalBetween(-120, 120)})
	catcher.do(sb.Step{Do: sb.Catch, Thing: t.Name})
	catcher.linger()
	if d.chance(0.6) {
		catcher.leave(movie.GroundName, nil)
	}
}

func dribble(d *draft) {
	on, a := floor(0), d.agent(d.startX(), 1)
	t := d.put(ball, on, 0, 1)
	a.fetch(t, on, chest)
	for range 1 + d.IntN(2) {
		a.do(sb.Step{Do: sb.Throw, Angle: d.optionalBetween(-90, -87), Speed: d.optionalBetween(3.5, 5.5)})
		a.do(sb.Step{Do: sb.Wait, Until: sb.UntilImpact, Thing: t.Name})
		a.do(sb.Step{Do: sb.Catch, Thing: t.Name})
	}
}

func dropToFloor(d *draft) { dropFrom(d, d.anySurface(0), d.anyAgent(d.startX())) }

func dropFrom(d *draft, on surface, a actor) {
	a.fetch(d.put(anything, on, 0.5, 0.85), on, d.between(0.3, 1))
	x := round(on.right + d.between(0.3, 0.6))
	a.goBefore(x)
	a.do(sb.Step{Do: sb.Move, X: &x})
	a.linger()
	a.do(sb.Step{Do: sb.Release})
}

// dropBack lets a thing fall a short way onto where it was: a near neighbour of putting it down.
func dropBack(d *draft) {
	on, a := d.raised(0), d.anyAgent(d.startX())
	a.fetch(d.put(anything, on, 0.3, 0.7), on, 0)
	a.do(sb.Step{Do: sb.Release})
	a.do(sb.Step{Do: sb.Rest})
}

// busy has two agents at work at once.
func busy(d *draft) {
	tracks := make([][]sb.Step, 2)
	near := d.raised(0)
	far := d.raised(near.right + d.between(1.6, 2.2))
	one, other := d.anyAgent(d.startX()), d.anyAgent(far.left-d.between(0.3, 0.8))
	one.track, other.track = &tracks[0], &tracks[1]
	moveAlong(d, near, one)
	dropFrom(d, far, other)
	d.Steps = append(d.Steps, sb.Step{Do: sb.Together, Tracks: tracks})
}

func push(d *draft) {
	on, a := d.anySurface(0), d.agent(d.startX(), 1)
	t := d.put(pick[shape](d, box, box, cup, lump), on, 0.2, 0.35)
	a.goTo(t)
	a.do(sb.Step{Do: sb.Push, Thing: t.Name, DX: d.optionalBetween(0.15, 0.45)})
	a.do(sb.Step{Do: sb.Rest})
}

func pushOff(d *draft) {
	on, a := d.raised(0), d.agent(d.startX(), 1)
	t := d.put(pick[shape](d, box, box, cup, lump), on, 0.55, 0.8)
	a.goTo(t)
	a.do(sb.Step{Do: sb.Push, Thing: t.Name, DX: new(round(on.right - *t.X + d.between(0.04, 0.1)))})
}

func hit(d *draft) {
	on, a := d.raised(0), d.agent(d.startX(), 1)
	t := d.put(anything, on, 0.6, 0.88)
	a.goTo(t)
	a.do(sb.Step{Do: sb.Hit, Thing: t.Name, Speed: d.optionalBetween(2.2, 3.8), Angle: d.optionalBetween(20, 45), Spin: d.optionalBetween(-90, 90)})
}

// noAgent has things fall that nobody dropped.
func noAgent(d *draft) {
	d.put(anything, d.raised(0), 0.2, 0.8)
	for i, s := range []shape{ball, anything} {
		t := s(d)
		t.X, t.Y, t.Angle = new(round(2+float64(i)+d.between(0, 0.5))), d.optionalBetween(0.8, 1.8), d.between(-30, 30)
		t.Velocity = &[2]float64{d.between(-0.4, 0.4), 0}
		d.add(t)
	}
}

// touch has a hand touch a thing, grip it or stop just short of it, and go away again.
func touch(d *draft) {
	on, a := d.anySurface(0), d.anyAgent(d.startX())
	t := d.put(anything, on, 0.2, 0.7)
	a.goTo(t)
	a.do(sb.Step{Do: sb.Reach, Thing: t.Name, Gap: pick(d, nil, d.optionalBetween(0.03, 0.08))})
	a.linger()
	a.do(sb.Step{Do: sb.Move, DX: d.optionalBetween(-0.2, -0.1), DY: d.optionalBetween(0.1, 0.3)})
}

// mime goes through the motions of lifting a thing and putting it down, while the thing stays where it is.
func mime(d *draft) {
	touch(d)
	a := actor{d: d, name: d.Agents[0].Name, track: &d.Steps}
	a.do(sb.Step{Do: sb.Move, DX: d.optionalBetween(0.3, 0.45), DY: d.optionalBetween(0.05, 0.15)})
	a.do(sb.Step{Do: sb.Move, DY: d.optionalBetween(-0.15, -0.1)})
	a.do(sb.Step{Do: sb.Rest})
}

// drag pulls a held thing along its surface without lifting it.
func drag(d *draft) {
	on, a := d.raised(0), d.anyAgent(d.startX())
	t := d.put(anything, on, 0.5, 0.7)
	a.goBefore(*t.X - 0.2)
	a.do(sb.Step{Do: sb.Grasp, Thing: t.Name})
	a.do(sb.Step{Do: sb.Move, DX: d.optionalBetween(-0.3, -0.15)})
	a.do(sb.Step{Do: sb.Release})
}

// hold lowers a lifted thing until it nearly rests, and raises it again.
func hold(d *draft) {
	on, a := d.anySurface(0), d.anyAgent(d.startX())
	t, height := d.put(anything, on, 0.2, 0.7), d.between(0.2, 0.4)
	a.goTo(t)
	a.do(sb.Step{Do: sb.Lift, Thing: t.Name, DY: &height})
	a.do(sb.Step{Do: sb.Move, DY: new(round(d.between(0.04, 0.08) - height))})
	a.linger()
	a.do(sb.Step{Do: sb.Move, DY: d.optionalBetween(0.15, 0.3)})
}
