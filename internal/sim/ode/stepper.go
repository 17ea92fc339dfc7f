package ode

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The Dormand-Prince pair of orders 5 and 4, with its continuous extension of order 4.
// The last row of the tableau is the step's result, so the last stage is the next step's first.
var (
	nodes   = [7]float64{0, 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1}
	tableau = [7][6]float64{
		{},
		{1.0 / 5},
		{3.0 / 40, 9.0 / 40},
		{44.0 / 45, -56.0 / 15, 32.0 / 9},
		{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
		{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
		{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
	}
	errorWeights = [7]float64{71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}
	denseWeights = [7]float64{-12715105075.0 / 11282082432, 0, 87487479700.0 / 32700410799, -10690763975.0 / 1880347072,
		701980252875.0 / 199316789632, -1453857185.0 / 822651844, 69997945.0 / 29380423}
)

const (
	// firstStep is only a first guess. The error of a step grows as its length to the power order.
	firstStep, order = 1e-4, 5
	// From one try to the next a step is scaled by safety times the ideal factor, within these bounds.
	safety, leastGrowth, mostGrowth = 0.9, 0.2, 5
)

// piece is the solution within one step, as a polynomial for each component.
type piece struct {
	start, length float64
	terms         [][5]float64
}

func (p piece) at(t float64) []float64 {
	u := (t - p.start) / p.length
	y := make([]float64, len(p.terms))
	for i, c := range p.terms {
		y[i] = c[0] + u*(c[1]+(1-u)*(c[2]+u*(c[3]+(1-u)*c[4])))
	}
	return y
}

// stepper integrates one smooth system with steps of its own choice.
type stepper struct {
	derive    func(t float64, y, dy []float64)
	tolerance float64
	t, length float64
	y, next   []float64
	slopes    [7][]float64
}

func newStepper(derive func(t float64, y, dy []float64), t float64, y []float64, tolerance float64) stepper {
	s := stepper{derive: derive, tolerance: tolerance, t: t, length: firstStep, y: slices.Clone(y), next: make([]float64, len(y))}
	for i := range s.slopes {
		s.slopes[i] = make([]float64, len(y))
	}
	derive(t, s.y, s.slopes[0])
	return s
}

// step takes the next step. It fails if no step that still moves the clock meets the tolerance.
func (s *stepper) step() (piece, bool) {
	for s.t+s.length > s.t && !math.IsInf(s.t+s.length, 0) {
		excess := s.try()
		growth := min(max(safety*math.Pow(excess, -1.0/order), leastGrowth), mostGrowth)
		if excess <= 1 {
			p := s.interpolant()
			s.t, s.length = s.t+s.length, s.length*growth
			s.y, s.next, s.slopes[0], s.slopes[6] = s.next, s.y, s.slopes[6], s.slopes[0]
			return p, true
		}
		if math.IsNaN(growth) {
			growth = leastGrowth
		}
		s.length *= growth
	}
	return piece{}, false
}

// try works out the stages and the result of a step, and returns its worst error as a multiple of the tolerance.
func (s *stepper) try() (excess float64) {
	for stage := 1; stage < len(nodes); stage++ {
		copy(s.next, s.y)
		for j, weight := range tableau[stage][:stage] {
			floats.AddScaled(s.next, s.length*weight, s.slopes[j])
		}
		s.derive(s.t+nodes[stage]*s.length, s.next, s.slopes[stage])
	}
	for i := range s.y {
		excess = max(excess, math.Abs(s.blend(errorWeights, i))/(s.tolerance*(1+max(math.Abs(s.y[i]), math.Abs(s.next[i])))))
	}
	return excess
}

func (s *stepper) blend(weights [7]float64, component int) (sum float64) {
	for stage, weight := range weights {
		sum += weight * s.slopes[stage][component]
	}
	return s.length * sum
}

func (s *stepper) interpolant() piece {
	p := piece{s.t, s.length, make([][5]float64, len(s.y))}
	for i, y := range s.y {
		change := s.next[i] - y
		bend := s.length*s.slopes[0][i] - change
		p.terms[i] = [5]float64{y, change, bend, change - s.length*s.slopes[6][i] - bend, s.blend(denseWeights, i)}
	}
	return p
}
