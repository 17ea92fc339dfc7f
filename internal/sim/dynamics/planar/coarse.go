package planar

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
)

// CoarseStep is the step of a [Coarse] world, in seconds. From rest, a body falls 4 mm in it.
const CoarseStep = 1.0 / 50

const (
	// coarseConvergedSpeed (m/s) and coarseSweeps end the solve of one step. What it leaves undone, the next goes on with.
	coarseConvergedSpeed, coarseSweeps = 5e-3, 12
	// contactMargin is the gap, in metres, within which two pieces at rest keep their contact.
	contactMargin = 0.01
	// slop is the overlap, in metres, that is left alone, and maxPenetration the deepest that a fall makes.
	slop, maxPenetration = 2e-3, 0.03
	// baumgarte is the share of an overlap that one step undoes, at a speed of maxCorrectionSpeed (m/s) at most.
	baumgarte, maxCorrectionSpeed = 0.2, 0.5
	// A body that has been slower than restSpeed (m/s) for restTime (s) is at rest, unless it is gaining on creepSpeed (m/s).
	restSpeed, creepSpeed, restTime = 0.05, 5e-3, 0.2
	// sameFace is the cosine, of 18°, above which a pair's normal is that of the step before, so that its forces carry over.
	sameFace = 0.95
	// rollingFriction is the slope, of about 1°, on which a disc rolls on at the speed that it has.
	rollingFriction = 0.02
)

// pair is what a piece keeps of a later one that it has come near.
type pair struct {
	other int
	// rest is the gap at which the two bear on each other, and ignored says that they never do.
	rest    float64
	ignored bool
	manifold
	// impulses has the normal and the tangent impulse at each point, as of the step in which the pair was last seen.
	impulses [2][2]float64
	seen     int
}

// Coarse is a world for heaps, and for playing one scene many times. It has the bodies and the solver of a [World], and joints
// besides, but takes long steps of one length and lets bodies sink a little into each other. Nothing rebounds in it.
// It serves one goroutine.
type Coarse struct {
	// Bodies are those of the rig. Their velocities may be changed between steps.
	Bodies []Body

	rig           *Rig
	world         World
	steps         int
	placed        []piece
	poses         []Pose // at which the pieces of each body were placed
	speeds        []float64
	order         []int // the pieces, by where they begin along the sweep
	upward        bool  // the sweep goes up, and not to the right
	pairs         [][]pair
	near          [][2]int // the pairs that have a manifold, as a piece and a place among its pairs
	jointImpulses [][maxJointRows][2]float64
	warmStart     []*[2]float64 // per contact: where its impulses are kept
	islands       disjoint.Sets
	islandAwake   []bool
	lastSpeeds    []float64 // per body: its speed when it was last found not to be at rest
}

// NewCoarse returns a world in which the rig's bodies are as drawn, and at rest.
func (r *Rig) NewCoarse() *Coarse {
	n := len(r.bodies)
	c := &Coarse{
		rig: r, placed: slices.Clone(r.pieces), pairs: make([][]pair, len(r.pieces)), jointImpulses: make([][maxJointRows][2]float64, len(r.joints)),
		poses: make([]Pose, n), speeds: make([]float64, n), islands: disjoint.New(n), islandAwake: make([]bool, n), lastSpeeds: make([]float64, n),
		order: make([]int, len(r.pieces)),
	}
	spread := movie.Bounds(nil)
	for i := range c.placed {
		p := &c.placed[i]
		p.corners, p.normals = slices.Clone(p.corners), slices.Clone(p.normals)
		if b := &r.bodies[p.body]; b.free() {
			spread = spread.Union(movie.Box{Min: b.Centre, Max: b.Centre})
		}
	}
	c.upward = spread.Max.Y-spread.Min.Y > 2*(spread.Max.X-spread.Min.X)
	c.Reset()
	return c
}

// Reset puts the bodies back as they were drawn. What follows does not depend on what went before.
func (c *Coarse) Reset() {
	c.Bodies, c.steps, c.near = append(c.Bodies[:0], c.rig.bodies...), 0, c.near[:0]
	for i := range c.placed {
		b := c.placed[i].body
		c.poses[b], c.order[i] = c.Bodies[b].Pose, i
		c.placed[i].place(&c.rig.pieces[i], c.poses[b])
		c.pairs[i] = append(c.pairs[i][:0], c.rig.pairs[i]...)
	}
	slices.SortStableFunc(c.order, func(i, j int) int {
		return cmp.Compare(c.along(c.placed[i].bounds.Min), c.along(c.placed[j].bounds.Min))
	})
	clear(c.jointImpulses)
	clear(c.lastSpeeds)
	clear(c.speeds)
}

// Rest leaves a free body as it is until something moves that it touches, or touches by way of other free bodies.
func (c *Coarse) Rest(body int) { c.Bodies[body].stillFor = restTime }

// Step moves the world on by a [CoarseStep]. It does nothing, and returns false, once all is at rest.
func (c *Coarse) Step() bool {
	c.steps++
	c.findPairs(contactMargin)
	awake, woken := c.wake()
	if !awake {
		return false
	}
	c.findContacts()
	w := &c.world
	for i := range w.contacts {
		k := &w.contacts[i]
		switch {
		case k.kind != unilateral:
			k.minSpeed = -k.gap * baumgarte / CoarseStep
		case k.gap > 0:
			k.minSpeed = -k.gap / CoarseStep
		default:
			k.minSpeed = min(max(0, -k.gap-slop)*baumgarte/CoarseStep, maxCorrectionSpeed)
		}
		k.normalImpulse, k.tangentImpulse = c.warmStart[i][0], c.warmStart[i][1]
	}
	for i := range c.Bodies {
		if b := &c.Bodies[i]; b.Motion == Dynamic {
			b.Velocity.Y -= Gravity * CoarseStep
		}
	}
	if c.steps == 1 || woken { // there are no forces to start from, and an error in them would rock a tall stack
		w.solve(w.active)
	} else {
		w.solveTo(w.active, coarseConvergedSpeed, coarseSweeps)
	}
	c.move()
	c.afterSolve()
	return true
}

// move carries each body along at its velocity, and notes for how long it has been all but still.
func (c *Coarse) move() {
	for i := range c.Bodies {
		b := &c.Bodies[i]
		if b.Motion != Dynamic {
			continue
		}
		b.advance()
		b.stillFor += CoarseStep
		speed := b.Speed()
		if gaining := speed > creepSpeed && speed > c.lastSpeeds[i] && b.stillFor >= restTime; speed > restSpeed || gaining {
			b.stillFor, c.lastSpeeds[i] = 0, speed
		}
	}
}

// afterSolve keeps the impulses for the next step, and adds what the solver leaves out: the friction of rolling.
func (c *Coarse) afterSolve() {
	w := &c.world
	for i := range w.contacts {
		k := &w.contacts[i]
		*c.warmStart[i] = [2]float64{k.normalImpulse, k.tangentImpulse}
		if k.normalImpulse <= 0 || !k.onSurface {
			continue
		}
		for side, body := range [2]int{k.a, k.b} {
			if b := &c.Bodies[body]; b.Motion == Dynamic && c.rig.round[body] {
				arm := [2]movie.Point{k.armA, k.armB}[side]
				b.Spin -= math.Copysign(min(math.Abs(b.Spin), rollingFriction*k.normalImpulse*arm.Len()/b.Shape.inertia), b.Spin)
			}
		}
	}
}

// Shift moves bodies that are at rest, each as nearly by its offset as its joints and its neighbours allow. Nothing rubs
// or turns, and nothing passes through a line however far it is sent.
func (c *Coarse) Shift(offsets []movie.Point) {
	for i := range c.Bodies {
		if b := &c.Bodies[i]; b.free() {
			b.Shape, b.Velocity = &c.rig.nonRotating[i], offsets[i].Scale(1/CoarseStep)
		}
	}
	c.findPairs(contactMargin)
	c.findContacts()
	w := &c.world
	for _, k := range w.active {
		k.minSpeed, k.friction = -k.gap/CoarseStep, 0
	}
	w.solveTo(w.active, slop/2/CoarseStep, maxSweeps)
	for i := range c.Bodies {
		b := &c.Bodies[i]
		b.advance()
		b.Shape, b.Velocity = c.rig.bodies[i].Shape, movie.Point{}
	}
}

func (b *Body) advance() {
	b.Centre, b.Angle = b.Centre.Add(b.Velocity.Scale(CoarseStep)), b.Angle+b.Spin*CoarseStep
}

// wake makes dynamic every body that is linked to one which is not at rest, and the others sleep.
// It reports whether any is awake, and whether any of those slept before.
func (c *Coarse) wake() (awake, woken bool) {
	for i := range c.islands {
		c.islands[i], c.islandAwake[i] = i, false
	}
	link := func(a, b int) {
		if c.Bodies[a].free() && c.Bodies[b].free() {
			c.islands.Join(a, b)
		}
	}
	for _, at := range c.near {
		link(c.placed[at[0]].body, c.placed[c.pairs[at[0]][at[1]].other].body)
	}
	for i := range c.rig.joints {
		link(c.rig.joints[i].bodies[0], c.rig.joints[i].bodies[1])
	}
	for i := range c.Bodies {
		if b := &c.Bodies[i]; b.free() && b.stillFor < restTime {
			c.islandAwake[c.islands.Find(i)], awake = true, true
		}
	}
	for i := range c.Bodies {
		switch b := &c.Bodies[i]; {
		case !b.free():
		case c.islandAwake[c.islands.Find(i)]:
			b.Motion, woken = Dynamic, woken || b.Motion == Asleep
		default:
			b.Motion, b.Velocity, b.Spin = Asleep, movie.Point{}, 0
		}
	}
	return awake, woken
}

// findContacts lists the contacts and the joints' rows that act on a dynamic body.
func (c *Coarse) findContacts() {
	w := &c.world
	w.Bodies, w.contacts, w.active, c.warmStart = c.Bodies, w.contacts[:0], w.active[:0], c.warmStart[:0]
	acts := func(a, b int) bool { return c.Bodies[a].Motion == Dynamic || c.Bodies[b].Motion == Dynamic }
	for i := range c.rig.joints {
		if j := &c.rig.joints[i]; acts(j.bodies[0], j.bodies[1]) {
			first := len(w.contacts)
			w.contacts = j.appendRows(w.contacts, c.Bodies)
			for k := range len(w.contacts) - first {
				c.warmStart = append(c.warmStart, &c.jointImpulses[i][k])
			}
		}
	}
	for _, at := range c.near {
		p := &c.pairs[at[0]][at[1]]
		a, b := c.placed[at[0]].body, c.placed[p.other].body
		if !acts(a, b) {
			continue
		}
		for k, point := range p.points[:p.count] {
			gap := p.gaps[k] - p.rest
			if gap > p.gap()-p.rest+contactMargin && gap > c.reach(a, b, contactMargin) {
				p.impulses[k] = [2]float64{}
				continue
			}
			w.contacts = append(w.contacts, contact{feature: feature{a: a, b: b}, normal: p.normal, gap: gap, friction: c.rig.friction, onSurface: true,
				armA: point.Sub(c.Bodies[a].Centre), armB: point.Sub(c.Bodies[b].Centre)})
			c.warmStart = append(c.warmStart, &p.impulses[k])
		}
	}
	for i := range w.contacts {
		w.active = append(w.active, &w.contacts[i])
	}
}

// EachTouch visits the pairs of bodies that touched in the last step, with the normal from the second to the first.
// The floor is only ever the second.
func (c *Coarse) EachTouch(visit func(a, b int, normal movie.Point)) {
	for _, at := range c.near {
		if p := &c.pairs[at[0]][at[1]]; p.gap()-p.rest <= contactMargin {
			visit(c.placed[at[0]].body, c.placed[p.other].body, p.normal)
		}
	}
}
