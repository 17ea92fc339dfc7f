package lp

import "math"

const (
	// At the stiff penalty, the first round all but solves the program. At the soft one, rounding is too
	// small to disturb how the multipliers are shared. At the last, the identity in I + σAᵀA keeps three digits.
	softPenalty, stiffPenalty, lastPenalty = 1e8, 1e12, 1e13
	// maxRounds and maxNewtonSteps bound the updates of the multipliers, and the steps between two updates.
	maxRounds, maxNewtonSteps = 200, 25
	// maxStalls is the number of rounds that may run out of steps before another method is the better hope.
	maxStalls = 4
	// directionSlack is the error in a direction, as a share of its size, at which the search stops.
	directionSlack = 1e-11
	// searchSteps bounds a line search. Bisection alone would by then have fixed twelve digits.
	searchSteps = 40
	// roundGain is the factor by which a round should cut the change in the multipliers. Otherwise the penalty grows by penaltyGrowth.
	roundGain, penaltyGrowth = 100, 10
	// earlyRatio is how many times the squared gradient the multipliers' own error must be for a round to stop early.
	earlyRatio = 100
)

// lagrangian projects −c on the rows by the method of multipliers. Each round minimises
//
//	|x + c|²/2 + Σ max(0, y − σ a·x)²/2σ
//
// over x by Newton's method, with a sparse Cholesky factor, and takes the maxima as the next y.
// An interior-point method brings the first round near its end.
type lagrangian struct {
	p       *Program
	penalty float64
	x, y    []float64
	shifted []float64 // per row, y − σ a·x
	slope   []float64 // per row, a·step
	weight  []float64 // per row, its weight in the factor
	step    []float64
	stale   bool // the factor does not match the weights
	factor  cholesky
	start   interior
}

// solve reports whether it reached the projection.
func (l *lagrangian) solve(p *Program, penalty float64, into *Solution) (bool, error) {
	l.p, l.x, l.y, l.penalty, l.stale = p, into.Direction, into.Multipliers, penalty, true
	l.shifted, l.slope, l.weight = zeroed(l.shifted, len(p.rows)), zeroed(l.slope, len(p.rows)), zeroed(l.weight, len(p.rows))
	if err := l.factor.analyse(p); err != nil {
		return false, err
	}
	l.step = zeroed(l.step, l.factor.size())
	l.start.approximate(p, &l.factor, penalty, l.x, l.y)
	clear(l.y)
	cost, before, stalls := largest(p.Cost), math.Inf(1), 0
	for round := 0; round < maxRounds && stalls < maxStalls; round++ {
		ending := l.minimise(cost, round > 0 || penalty != softPenalty)
		change, size := l.update(), largest(l.x)
		switch {
		case ending == stalled:
			stalls++
		case ending == converged && (size <= stopShare*cost || change <= directionSlack*size):
			return true, nil
		}
		if change > before/roundGain {
			l.penalty = min(penaltyGrowth*l.penalty, lastPenalty)
		}
		before = change
	}
	return false, nil
}

// multiplier returns the multiplier that row i has for a value of y − σ a·x.
func (l *lagrangian) multiplier(i int, shifted float64) float64 {
	if shifted < 0 && !l.p.rows[i].equality {
		return 0
	}
	return shifted
}

// update takes the next multipliers, and returns the largest change in units of x.
func (l *lagrangian) update() float64 {
	change := 0.0
	for i, shifted := range l.shifted {
		next := l.multiplier(i, shifted)
		change = max(change, math.Abs(next-l.y[i]))
		l.y[i] = next
	}
	return change / l.penalty
}

// ending says why a round ended.
type ending uint8

const (
	converged    ending = iota // at the minimum, to within rounding
	stoppedEarly               // the multipliers are further off than x is, which is Rockafellar's rule
	stalled
)

// minimise takes Newton steps. Unless it may stop early, it goes on to the minimum.
func (l *lagrangian) minimise(cost float64, mayStopEarly bool) ending {
	for i := range l.shifted {
		l.shifted[i] = l.y[i] - l.penalty*l.p.along(&l.p.rows[i], l.x)
	}
	for range maxNewtonSteps {
		strongest, moved := l.negativeGradient()
		if largest(l.step) <= stopShare*cost+roundoff*strongest {
			return converged
		}
		if mayStopEarly && dot(l.step, l.step) <= moved/l.penalty/earlyRatio {
			return stoppedEarly
		}
		l.refactor()
		l.factor.solve(l.step)
		for i := range l.slope {
			l.slope[i] = l.p.along(&l.p.rows[i], l.step)
		}
		t := l.lineSearch()
		addScaled(l.x, t, l.step)
		addScaled(l.shifted, -t*l.penalty, l.slope)
		if largest(l.step) <= roundoff*largest(l.x) {
			return converged
		}
	}
	return stalled
}

// negativeGradient puts the negated gradient in step. It returns the largest of the next multipliers, and their squared distance from the present ones.
func (l *lagrangian) negativeGradient() (strongest, moved float64) {
	clear(l.step)
	for j, c := range l.p.Cost {
		l.step[j] = -c - l.x[j]
	}
	for i, shifted := range l.shifted {
		multiplier := l.multiplier(i, shifted)
		strongest, moved = max(strongest, math.Abs(multiplier)), moved+(multiplier-l.y[i])*(multiplier-l.y[i])
		l.p.addRow(l.step, multiplier, &l.p.rows[i])
	}
	return strongest, moved
}

// refactor brings the factor up to date with the penalty and with the rows whose multipliers are not held at zero.
func (l *lagrangian) refactor() {
	for i, shifted := range l.shifted {
		weight := 0.0
		if shifted >= 0 || l.p.rows[i].equality {
			weight = l.penalty
		}
		l.stale, l.weight[i] = l.stale || weight != l.weight[i], weight
	}
	if l.stale {
		l.factor.factorise(l.weight)
		l.stale = false
	}
}

// lineSearch returns the length of the best step. The derivative along it is piecewise linear and rising.
func (l *lagrangian) lineSearch() float64 {
	squared := dot(l.step, l.step)
	initial := dot(l.x, l.step) + dot(l.p.Cost, l.step)
	low, high, t := 0.0, math.Inf(1), 1.0
	for range searchSteps {
		first, second := initial+t*squared, squared
		for i, slope := range l.slope {
			if multiplier := l.multiplier(i, l.shifted[i]-t*l.penalty*slope); multiplier != 0 {
				first -= multiplier * slope
				second += l.penalty * slope * slope
			}
		}
		if first > 0 {
			high = t
		} else {
			low = t
		}
		next := t - first/second
		if !(math.Abs(next-t) > stopShare*t) {
			break
		}
		if t = next; t <= low || t >= high {
			t = (low + high) / 2
		}
	}
	return t
}
