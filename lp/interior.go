package lp

import "math"

const (
	// maxInteriorSteps bounds a method that takes 15 to 40 steps, whatever the size.
	maxInteriorSteps = 80
	// stepShare is the part of the way to the boundary that a step may go.
	stepShare = 0.995
	// finalGap is the mean of s·y·σ, for costs of size 1, at which few rows are still in doubt.
	finalGap = 1e-7
)

// interior comes near the projection by Mehrotra's predictor-corrector method, on the conditions
//
//	x + c = Σ y·a,   a·x + y/σ = s,   s ≥ 0,   y ≥ 0,   s·y = 0
//
// in which an equality has s = 0 and any y. The term y/σ makes the multipliers unique: of all that would do, they are the shortest.
// Unlike an active-set method, it does not slow down when thousands of rows are nearly tight.
type interior struct {
	p          *Program
	factor     *cholesky
	penalty    float64
	x, y, s    []float64
	dx, dy, ds []float64
	weight     []float64
	target     []float64 // per row, what s·y is to become
}

// approximate writes its last point into x and y, which come as zeros.
func (m *interior) approximate(p *Program, factor *cholesky, penalty float64, x, y []float64) {
	m.p, m.factor, m.penalty, m.x, m.y = p, factor, penalty, x, y
	for _, perRow := range []*[]float64{&m.s, &m.dy, &m.ds, &m.weight, &m.target} {
		*perRow = zeroed(*perRow, len(p.rows))
	}
	m.dx = zeroed(m.dx, factor.size())
	cost := largest(p.Cost)
	for i, r := range p.rows {
		if !r.equality {
			m.y[i], m.s[i] = cost, cost
		}
	}
	for range maxInteriorSteps {
		gap := m.gapAfter(0)
		if !(gap*penalty > finalGap*cost*cost) {
			return
		}
		m.step(gap)
	}
}

func (m *interior) step(gap float64) {
	for i, r := range m.p.rows {
		if m.weight[i], m.target[i] = m.penalty, 0; !r.equality {
			m.weight[i] = 1 / (m.s[i]/m.y[i] + 1/m.penalty)
		}
	}
	m.factor.factorise(m.weight)
	m.direction()
	ratio := m.gapAfter(min(1, m.longestStep())) / gap
	for i := range m.target {
		m.target[i] = ratio*ratio*ratio*gap - m.ds[i]*m.dy[i]
	}
	m.direction()
	t := min(1, stepShare*m.longestStep())
	addScaled(m.x, t, m.dx)
	addScaled(m.y, t, m.dy)
	addScaled(m.s, t, m.ds)
}

// direction solves the linearised conditions for dx, dy and ds.
func (m *interior) direction() {
	p := m.p
	clear(m.dx)
	for j, c := range p.Cost {
		m.dx[j] = -c - m.x[j]
	}
	for i := range p.rows {
		r := &p.rows[i]
		shortfall := -p.along(r, m.x) - m.y[i]/m.penalty
		if !r.equality {
			shortfall += m.target[i] / m.y[i]
		}
		m.dy[i] = m.weight[i] * shortfall
		p.addRow(m.dx, m.y[i]+m.dy[i], r)
	}
	m.factor.solve(m.dx)
	for i := range p.rows {
		r := &p.rows[i]
		if m.dy[i] -= m.weight[i] * p.along(r, m.dx); !r.equality {
			m.ds[i] = (m.target[i] - m.s[i]*(m.y[i]+m.dy[i])) / m.y[i]
		}
	}
}

// longestStep returns the longest step that leaves no slack, and no multiplier of an inequality, negative.
func (m *interior) longestStep() float64 {
	t := math.Inf(1)
	for i, r := range m.p.rows {
		if r.equality {
			continue
		}
		if m.y[i]+t*m.dy[i] < 0 {
			t = -m.y[i] / m.dy[i]
		}
		if m.s[i]+t*m.ds[i] < 0 {
			t = -m.s[i] / m.ds[i]
		}
	}
	return t
}

// gapAfter returns the mean of s·y over the inequalities after a step of length t.
func (m *interior) gapAfter(t float64) float64 {
	sum, count := 0.0, 0
	for i, r := range m.p.rows {
		if !r.equality {
			sum += (m.s[i] + t*m.ds[i]) * (m.y[i] + t*m.dy[i])
			count++
		}
	}
	return sum / float64(max(1, count))
}
