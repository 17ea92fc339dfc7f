package ontology

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/lp"
)

const (
	// crossingShare is the speed, as a share of the fastest body's, below which two corners that
	// run into each other are only the solver's rounding. It is ten times what a row may be broken by.
	crossingShare = 10 * lp.RowSlack
	// betterShare is the share by which a motion must gain more than another, so that rounding breaks no tie.
	betterShare = 1e-6
	// A search may solve its component maxSearchWork times over the number of its bodies, and minSearchSolves times at least.
	maxSearchWork, minSearchSolves = 200_000, 200
	// Once there is a motion, a faster one is sought for maxRefineWork solves over the square of the number of bodies.
	maxRefineWork = 20_000
)

var errTooManyCases = fmt.Errorf("%w: too many corners of one pile rest exactly on other corners; draw them a little onto a face", lp.ErrUncertified)

// choice is the face of a corner pair that a motion is held to.
type choice struct {
	link int
	// second is set once the other face is done with. Blamed then lists the pairs whose choices its answer rested on.
	second bool
	blamed []int
}

// search finds a motion of the current component that keeps in front of one face of each corner pair.
//
// It is branch and bound, with conflict-directed backjumping (Prosser, 1993). A pair has no row until a motion
// breaks both of its links, and is then held to each in turn. The forces of a solve prove that nothing falls faster while
// the pairs at which they need one face keep it, so all other choices are dropped untried.
type search struct {
	*Engine
	into *state
	// solve decides the rows of the links that are involved, into the engine's solution and the state.
	solve func() error
	// fastest asks for the motion that gains most, which by Gauss's principle is the true one. It needs the embedded solver.
	fastest bool
	// engagedOnly leaves out the pairs that are not engaged.
	engagedOnly bool

	choices []choice
	// kept holds the links of the best motion so far, or else of the first balance, and gain is that motion's.
	kept []int
	gain float64
}

// run leaves the answer in the engine's solution, with the links of its faces involved. It first tries the faces in start.
func (s search) run(start []int) error {
	for _, k := range start {
		s.choices = append(s.choices, choice{link: k})
	}
	s.involve(start)
	s.cases = s.cases[:s.earlierCases]
	if len(start) == 0 {
		if err := s.solve(); err != nil || s.solution.Balanced || !s.branch() {
			return err
		}
	}
	spread := s.embedded.Spread
	s.embedded.Spread = false // forces on few pairs rule out many cases
	found, err := s.explore()
	if s.embedded.Spread = spread; err != nil || found {
		return err
	}
	s.involve(s.kept)
	return s.solve()
}

// explore visits the cases, and reports whether the last solve is the answer. If not, the answer has the kept faces.
func (s *search) explore() (found bool, err error) {
	for solves, limit := 0, max(maxSearchWork/len(s.component), minSearchSolves); solves < limit; solves++ {
		links := make([]int, len(s.choices))
		for i, c := range s.choices {
			links[i] = c.link
		}
		s.involve(links)
		if err := s.solve(); err != nil {
			return false, err
		}
		switch gain := squared(s.solution.Direction); {
		case s.solution.Balanced:
			if s.noteCase(s.into); s.kept == nil {
				s.kept = links
			}
		case gain <= s.gain*(1+betterShare):
		case s.branch():
			continue
		case !s.fastest:
			return true, nil
		default:
			if s.gain == 0 {
				limit = solves + min(limit-solves, maxRefineWork/len(s.component)/len(s.component))
			}
			s.kept, s.gain = links, gain
		}
		if !s.backjump() {
			return false, nil
		}
	}
	if s.gain > 0 {
		return false, nil
	}
	return false, errTooManyCases
}

func squared(x []float64) (sum float64) {
	for _, v := range x {
		sum += v * v
	}
	return sum
}

// branch chooses a face for each pair that the last motion breaks, and reports whether there was one.
func (s *search) branch() bool {
	before := len(s.choices)
	for _, k := range s.violatedPairs(s.into) {
		if s.engaged[s.pairOfLink(k)] || !s.engagedOnly {
			s.choices = append(s.choices, choice{link: k})
		}
	}
	return len(s.choices) > before
}

// backjump turns to the next case that the forces of the last solve do not rule out, and reports whether there is one.
func (s *search) backjump() bool {
	blamed := map[int]bool{}
	for _, c := range s.choices {
		if s.needsFace(s.into, c.link) {
			blamed[s.pairOfLink(c.link)] = true
		}
	}
	for ; len(s.choices) > 0; s.choices = s.choices[:len(s.choices)-1] {
		last := &s.choices[len(s.choices)-1]
		pair := s.pairOfLink(last.link)
		if !blamed[pair] {
			continue
		}
		delete(blamed, pair)
		if !last.second {
			*last = choice{s.otherFace(last.link), true, slices.Collect(maps.Keys(blamed))}
			return true
		}
		for _, earlier := range last.blamed {
			blamed[earlier] = true
		}
	}
	return false
}

// needsFace reports whether the force on a link of a corner pair is one that the pair's other face could not exert.
func (e *Engine) needsFace(st *state, k int) bool {
	other, force := e.otherFace(k), e.force(st, k)
	n := e.links[other].along
	inOtherCone := e.hasCone(other) && math.Abs(force.Cross(n)) <= e.scene.Model.Friction*force.Dot(n)
	return st.loads[k] != (load{}) && !inOtherCone
}

// involve makes these the only links of corner pairs that are involved.
func (s *search) involve(links []int) {
	s.involved = append(s.involved[:s.unpairedLinks], links...)
	for _, pair := range s.pairs {
		s.into.loads[pair], s.into.loads[pair+1] = load{}, load{}
	}
	if len(links) == 0 || s.into != &s.base {
		return
	}
	for _, k := range links {
		s.searched[k], s.searched[s.otherFace(k)] = true, true
	}
	for _, k := range s.involved {
		s.searched[k] = true
	}
}

// violatedPairs returns, for each corner pair that is held to no face and whose links a motion both breaks, the one that it breaks less.
func (e *Engine) violatedPairs(st *state) (links []int) {
	if len(e.pairs) == 0 {
		return nil
	}
	fastest := e.fastest(st)
	e.chosenPairs.reset(len(e.links))
	for _, k := range e.involved[e.unpairedLinks:] {
		e.chosenPairs.add(e.pairOfLink(k))
	}
	for _, k := range e.pairs {
		first, second := e.violation(st, k), e.violation(st, k+1)
		switch {
		case e.chosenPairs.has(k) || min(first, second) <= crossingShare*fastest:
		case second < first:
			links = append(links, k+1)
		default:
			links = append(links, k)
		}
	}
	return links
}

// violation returns the speed at which a motion breaks the worse of a contact's rows.
func (e *Engine) violation(st *state, k int) float64 {
	l, worst := &e.links[k], math.Inf(-1)
	u := e.velocity(st, l.a, l.at).Sub(e.velocity(st, l.b, l.at))
	directions, count := e.edges(k)
	for _, direction := range directions[:count] {
		worst = max(worst, -u.Dot(direction.Unit()))
	}
	return worst
}

// solvePairs is solveOnce for a component that may have corner pairs.
func (e *Engine) solvePairs(solver lp.Solver, into *state) error {
	if len(e.pairs) == 0 {
		return e.solveOnce(solver, into)
	}
	return e.newSearch(solver, into).run(nil)
}

func (e *Engine) newSearch(solver lp.Solver, into *state) search {
	return search{Engine: e, into: into, solve: func() error { return e.solveOnce(solver, into) }, fastest: solver == lp.Solver(&e.embedded)}
}

// solveEngaging is solvePairs with friction on every contact. Corners that merely pass each other do not rub, so a pair
// has friction only once it is engaged: when the true motion, with the pairs that are engaged so far, would cross there.
func (e *Engine) solveEngaging(solver lp.Solver, into *state) error {
	if len(e.pairs) == 0 || e.scene.Model.Friction == 0 {
		return e.solvePairs(solver, into)
	}
	for _, pair := range e.pairs {
		e.engaged[pair] = false
	}
	s := e.newSearch(&e.embedded, into)
	s.engagedOnly = true
	for start := []int(nil); ; {
		if err := s.run(start); err != nil {
			return err
		}
		crossed := e.violatedPairs(into)
		if e.solution.Balanced || len(crossed) == 0 {
			break
		}
		for _, k := range crossed {
			e.engaged[e.pairOfLink(k)] = true
		}
		start = slices.Concat(e.involved[e.unpairedLinks:], crossed)
	}
	if solver != lp.Solver(&e.embedded) {
		return e.solvePairs(solver, into)
	}
	return nil
}
