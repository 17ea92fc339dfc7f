package stage

import (
	"math"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
)

// pose goes through key poses. A thing stays at its last one until it is released, grasped or hit.
func (c *stepContext) pose() {
	if c.actor != nil {
		c.eachKey(c.agentTween)
		return
	}
	t := c.unheldThing()
	if t == nil {
		return
	}
	c.land(t, truth.None, c.now(), c.body(t).Centre.Y)
	c.world.Switch(t.index, planar.Kinematic, movie.Point{}, 0)
	t.key, t.posedBy = new(c.body(t).Pose), c.site.Name
	t.mover = c.site
	c.eachKey(func(key storyboard.Key) func(float64) {
		from := *t.key
		to := keyed(key, from)
		return func(u float64) {
			*t.key = planar.Pose{Centre: lerpPoint(from.Centre, to.Centre, u), Angle: lerp(from.Angle, to.Angle, u)}
		}
	})
	t.posedBy = ""
}

// eachKey plays the way to each key in turn. A tween takes the share of that way.
func (c *stepContext) eachKey(tween func(storyboard.Key) func(float64)) {
	start := c.now()
	for _, key := range c.Keys {
		pose := tween(key)
		c.animate(start+key.Time-c.now(), func(u float64) {
			if !c.Linear {
				u = puppet.Ease(u)
			}
			pose(u)
		})
	}
}

func keyed(key storyboard.Key, p planar.Pose) planar.Pose {
	p.Centre = movie.Point{X: storyboard.Or(key.X, p.Centre.X), Y: storyboard.Or(key.Y, p.Centre.Y)}
	if key.Angle != nil {
		p.Angle = storyboard.Radians(*key.Angle)
	}
	return p
}

func (c *stepContext) agentTween(key storyboard.Key) func(float64) {
	a := c.actor
	if a.person == nil && (key.Feet != nil || key.Crouch != nil || key.Lean != nil) {
		c.fail(`%q is a hand, so its keys take only "time", "x", "y" and "angle"`, a.name)
	}
	a.drift = movie.Point{}
	from, to := a.Pose, a.Pose
	if key.Feet != nil {
		for i, foot := range key.Feet {
			to.Feet[i] = movie.Point{X: foot[0], Y: foot[1]}
		}
		to.X, to.Air = (to.Feet[0].X+to.Feet[1].X)/2, min(to.Feet[0].Y, to.Feet[1].Y)
	}
	to.Crouch = storyboard.Or(key.Crouch, from.Crouch)
	to.Lean = storyboard.Radians(storyboard.Or(key.Lean, from.Lean*180/math.Pi))
	if a.person != nil { // a hand that the key leaves out goes along with the shoulder
		to.Tip = from.Tip.Add(a.person.Upright(to).Sub(a.person.Upright(from)))
	}
	hand := keyed(key, planar.Pose{Centre: to.Tip, Angle: from.Wrist})
	return func(u float64) {
		a.Tip, a.Wrist = lerpPoint(from.Tip, hand.Centre, u), lerp(from.Wrist, hand.Angle, u)
		a.X, a.Air, a.Crouch, a.Lean = lerp(from.X, to.X, u), lerp(from.Air, to.Air, u), lerp(from.Crouch, to.Crouch, u), lerp(from.Lean, to.Lean, u)
		a.Feet = [2]movie.Point{lerpPoint(from.Feet[0], to.Feet[0], u), lerpPoint(from.Feet[1], to.Feet[1], u)}
	}
}

func lerp(a, b, u float64) float64 { return a + (b-a)*u }

func lerpPoint(a, b movie.Point, u float64) movie.Point { return movie.Segment{A: a, B: b}.At(u) }
