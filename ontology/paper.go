package ontology

import (
	"fmt"
	"math"

	"github.com/abigail/abigail/lp"
)

// maxPaperBodies bounds the movable bodies for the paper's test, which solves the whole scene once for each pair of objects.
const maxPaperBodies = 60

// PaperSupport is [Engine.Support] by the test in Siskind's paper: an object is supported unless some motion lowers it
// while the scene as a whole gains no energy. Any falling thing can then pay for tipping any other, so this is for comparison only.
func (e *Engine) PaperSupport(s *Scene) (Support, error) {
	support, err := e.solveScene(s, false)
	if err != nil {
		return Support{}, err
	}
	if len(e.solved) > maxPaperBodies {
		return Support{}, fmt.Errorf("the paper's test takes at most %d movable bodies, and this scene has %d", maxPaperBodies, len(e.solved))
	}
	for o := range support.Supported {
		support.Supported[o] = len(e.parts.of(o)) > 0
	}
	lost, err := e.paperFalls(support.Supported)
	if err != nil {
		return Support{}, err
	}
	for _, r := range lost {
		support.Supported[r.Of] = false
	}
	for by := Floor; by < len(s.Objects); by++ {
		e.setAbsent(by, true)
		lost, err := e.paperFalls(support.Supported)
		if err != nil {
			return Support{}, err
		}
		e.setAbsent(by, false)
		for i := range lost {
			lost[i].By = by
		}
		e.describe(lost)
		support.Supports = append(support.Supports, lost...)
	}
	return support, nil
}

// paperFalls returns, as the Of of supporters, those of the asked objects that are present and fail the paper's test.
func (e *Engine) paperFalls(asked []bool) ([]Supporter, error) {
	if err := e.selectAll(); err != nil {
		return nil, err
	}
	var lost []Supporter
	for o := range asked {
		if !asked[o] || e.absent[o] {
			continue
		}
		s := search{Engine: e, into: &e.trial, solve: func() error { return e.solveLowering(o) }}
		if err := s.run(nil); err != nil {
			return nil, fmt.Errorf("the paper's test of %q: %w", e.scene.Objects[o].Name, err)
		}
		if !e.solution.Balanced {
			lost = append(lost, Supporter{Of: o})
		}
	}
	return lost, nil
}

// solveLowering decides whether a motion of the current component lowers object o, while the whole gains no energy.
func (e *Engine) solveLowering(o int) error {
	e.buildProgram()
	gravity := make([]lp.Term, len(e.program.Cost))
	for j, c := range e.program.Cost {
		gravity[j] = lp.Term{Unknown: j, Coefficient: -c}
	}
	e.program.Add(false, gravity...)
	clear(e.program.Cost)
	for _, b := range e.parts.of(o) {
		if e.free(b) {
			e.program.Cost[bodyUnknowns*e.slot[b]+1] = math.Sqrt(e.bodies[b].mass)
		}
	}
	if err := lp.Decide(e.solverFor(certificate), &e.program, &e.solution); err != nil {
		return err
	}
	e.readSolution(&e.trial)
	return nil
}
