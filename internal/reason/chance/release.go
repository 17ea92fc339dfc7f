package chance

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// joltSpread is how far from straight up a jolt may point. It is that of Zhou, Smith, Tenenbaum and Gerstenberg (2023).
const joltSpread = math.Pi / 4

// release decides how each body starts. What lay on the things that are taken away is jolted. Whatever else the linear program
// finds in balance is left at rest, so the errors of the dynamics cannot bring down a pile that stands.
func (p *player) release() {
	accelerations, noticed, focused := p.accelerationsAsSeen(), true, false
	if len(p.Removed) > 0 {
		greatest := 0.0
		for b, body := range p.bodies {
			if !body.carried {
				greatest = max(greatest, accelerations[b])
			}
		}
		noticed = greatest > p.noise.Overlook*p.random.Float64()
		focused = p.random.Float64() < p.noise.Focus
	}
	for b, body := range p.bodies {
		switch {
		case body.carried && p.noise.Jolt > 0:
			speed, angle := p.noise.Jolt*p.random.ExpFloat64(), joltSpread*(2*p.random.Float64()-1)
			p.world.Bodies[b].Velocity = movie.Point{Y: speed}.Rotate(angle)
		case accelerations[b] > 0 && (noticed || body.carried): // it is let go
		case focused:
			p.world.Bodies[b].Motion = planar.Kinematic
		default:
			p.world.Rest(b)
		}
	}
}

// accelerationsAsSeen says how fast each body starts to move in this sample. With a removal, the question is what the removal does:
// a body that is in balance as drawn does not count if this sample would have it move with nothing taken away.
// Where the linear program gives no verdict, all are let go, and the dynamics decides.
func (p *player) accelerationsAsSeen() []float64 {
	if p.noise.Shift == 0 {
		return p.accelerations
	}
	accelerations, err := p.accelerationsIn(&p.engine, p.asSeen(p.scene))
	if err != nil {
		return slices.Repeat([]float64{1}, len(p.bodies))
	}
	if len(p.Removed) > 0 && slices.Max(accelerations) > 0 {
		anyway, _ := p.accelerationsIn(&p.engine, p.asSeen(p.Scene))
		for b := range anyway {
			if anyway[b] > 0 && p.accelerations[b] == 0 {
				accelerations[b] = 0
			}
		}
	}
	return accelerations
}

// asSeen returns a copy of a scene in which the bodies are where this sample has them.
func (p *player) asSeen(scene *ontology.Scene) *ontology.Scene {
	seen := scene.Without()
	for b, body := range p.bodies {
		offset := p.starts[b].Centre.Sub(body.centre).Scale(p.units.size)
		for _, i := range body.segments {
			seen.Segments[i] = movie.Segment{A: seen.Segments[i].A.Add(offset), B: seen.Segments[i].B.Add(offset)}
		}
	}
	return seen
}

// accelerationsIn asks the linear program for the initial acceleration of each body's fastest corner, as a share of gravity.
func (s *setup) accelerationsIn(engine *ontology.Engine, scene *ontology.Scene) ([]float64, error) {
	verdict, err := engine.Verdict(scene)
	if err != nil {
		return nil, err
	}
	accelerations := make([]float64, len(s.bodies))
	if verdict.Stable {
		return accelerations, nil
	}
	for b, body := range s.bodies {
		for _, i := range body.segments {
			accelerations[b] = max(accelerations[b], verdict.Motion[i].A.Len(), verdict.Motion[i].B.Len())
		}
	}
	return accelerations, nil
}
