package ontology

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/movie"
)

// MaxTilt is the steepest tilt that is tried, in radians. What still holds there is given this limit.
const MaxTilt = math.Pi / 2

const (
	// tiltSlack is a third of the error in a limit, in radians. It is 50 times what the solver calls balanced.
	tiltSlack = 0.003 * math.Pi / 180
	// movingShare is the least speed, as a share of the fastest body's, at which a body has a part in a motion.
	movingShare = 1e-4
	// maxTiltRounds bounds a search that takes up to a dozen solves.
	maxTiltRounds = 100
)

// Tilt says how far a stable scene can be tilted, floor and all, before it gives way.
// To the Left, its left side goes down, so that things fall toward lesser x.
type Tilt struct{ Left, Right TiltLimit }

// TiltLimit is the tilt to one side at which a scene gives way.
type TiltLimit struct {
	// Angle is in radians, from 0 to [MaxTilt].
	Angle float64
	// First lists, in ascending order, the objects that then start to move. It is empty if the scene holds at MaxTilt.
	First []int
	// Turns is set if some of them tip, roll or swing. Otherwise they only slide.
	Turns bool
}

// side is the sign of the x toward which a tilt makes things fall.
type side float64

const leftward, rightward side = -1, 1

// tiltTo turns gravity, which has the same effect as tilting the scene.
func (e *Engine) tiltTo(toward side, angle float64) {
	sin, cos := math.Sincos(angle)
	e.gravity = movie.Point{X: float64(toward) * sin, Y: -cos}
}

// Tilt finds the limits of a scene. It reports false for one that is not stable, and so has none.
func (e *Engine) Tilt(s *Scene) (tilt Tilt, stable bool, err error) {
	if err := e.prepare(s); err != nil {
		return Tilt{}, false, err
	}
	if stable, err = e.solveSeeds(&e.base, verdict); err != nil || !stable {
		return Tilt{}, false, err
	}
	if tilt.Left, err = e.sceneLimit(leftward); err == nil {
		tilt.Right, err = e.sceneLimit(rightward)
	}
	return tilt, err == nil, err
}

// sceneLimit returns the least of the limits of the components, with all that gives way within the slack of it.
func (e *Engine) sceneLimit(toward side) (least TiltLimit, err error) {
	least.Angle = MaxTilt
	e.eachComponent(func() {
		var own TiltLimit
		if err == nil {
			own, err = e.componentLimit(toward, min(MaxTilt, least.Angle+tiltSlack))
		}
		switch {
		case own.First == nil:
		case own.Angle < least.Angle-tiltSlack:
			least = own
		default:
			least = TiltLimit{min(least.Angle, own.Angle), append(least.First, own.First...), least.Turns || own.Turns}
		}
	})
	slices.Sort(least.First)
	least.First = slices.Compact(least.First)
	return least, err
}

// componentLimit returns the limit of the current component. Its First is nil if that holds at the given angle.
//
// This is Dinkelbach's method. The tilts that balance form one range. A motion at a tilt beyond it shows a lesser tilt at which
// the same motion gains no energy, and none beyond that can balance. So that is tried next, until one does.
func (e *Engine) componentLimit(toward side, steepest float64) (limit TiltLimit, err error) {
	// Most piles slide at the angle of friction if nothing tips before, so the search starts just below that.
	angle, holds := math.Atan(e.scene.Model.Friction)-2*tiltSlack, 0.0
	if angle <= 0 || angle > steepest {
		angle = steepest
	}
	for range maxTiltRounds {
		if err := e.solveTilted(toward, angle); err != nil {
			return limit, err
		}
		switch {
		case !e.solution.Balanced:
			limit = e.mechanism(toward)
			limit.Angle = max(holds, min(limit.Angle, angle))
			if angle = limit.Angle - tiltSlack; angle <= holds+2*tiltSlack {
				return limit, nil
			}
		case limit.First == nil && angle < steepest:
			holds, angle = angle, steepest
		default:
			return limit, nil
		}
	}
	return limit, fmt.Errorf("%w: the tilt at which a pile gives way was not found in %d solves", lp.ErrUncertified, maxTiltRounds)
}

// solveTilted solves the current component under a tilt, into the trial state.
func (e *Engine) solveTilted(toward side, angle float64) error {
	e.tiltTo(toward, angle)
	defer e.tiltTo(toward, 0)
	e.involved = e.involved[:e.unpairedLinks]
	if err := e.solveComponent(&e.trial, verdict); err != nil {
		return fmt.Errorf("tilt of what touches segment %d: %w", e.members.of(e.component[0])[0], err)
	}
	return nil
}

// mechanism says what moves in the trial of the current component, and at what tilt that motion gains no energy. Its First is never nil.
func (e *Engine) mechanism(toward side) TiltLimit {
	var momentum movie.Point
	limit, least := TiltLimit{First: []int{}}, movingShare*e.fastest(&e.trial)
	for _, b := range e.component {
		body := &e.bodies[b]
		momentum = momentum.Add(e.trial.motion[b].velocity.Scale(body.mass))
		if e.speed(&e.trial, b) > least && body.object != none {
			limit.First = append(limit.First, body.object)
		}
		limit.Turns = limit.Turns || math.Abs(e.trial.motion[b].spin)*math.Sqrt(body.inertia/body.mass) > least
	}
	limit.Angle = math.Atan2(max(0, momentum.Y), float64(toward)*momentum.X)
	return limit
}
