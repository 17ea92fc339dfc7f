package lp

import (
	"math"
	"slices"
)

const (
	// stepsPerRow bounds the active-set method, which needs about one step for each row that it keeps.
	stepsPerRow = 10
	// staleShare is how far the residual may shrink by updates before their rounding calls for a fresh sum.
	staleShare = 1e-3
)

// activeSet is the method of Lawson and Hanson. The rows in use are the columns of a matrix QR,
// and the factors are updated as rows come and go.
type activeSet struct {
	n        int
	q, r     []float64 // n by n, a column after another
	b        []float64 // Qᵀc
	active   []int     // the row behind each column of R
	excluded []bool    // per row: in use, or found useless at this point
	rejected []int     // the useless ones
	z, w     []float64
	summed   float64 // the size of the residual when it was last summed afresh
	enough   float64 // the size at which it counts as zero
}

func (a *activeSet) column(matrix []float64, k int) []float64 { return matrix[k*a.n : (k+1)*a.n] }

func (a *activeSet) start(p *Program) {
	n := len(p.Cost)
	a.n, a.active, a.rejected = n, a.active[:0], a.rejected[:0]
	a.q, a.r = zeroed(a.q, n*n), zeroed(a.r, n*n)
	a.z, a.w = zeroed(a.z, n), zeroed(a.w, n)
	a.summed, a.enough = math.Inf(1), stopShare*largest(p.Cost)
	a.b = append(a.b[:0], p.Cost...)
	a.excluded = zeroed(a.excluded, len(p.rows))
	for k := range n {
		a.q[k*n+k] = 1
	}
}

// solve reports whether it reached the projection. It first takes broken rows without a look at
// their multipliers, since most are kept. From then on it takes one at a time, which is sure to end.
func (a *activeSet) solve(p *Program, into *Solution) bool {
	a.start(p)
	x, y := into.Direction, into.Multipliers
	for a.enterViolated(p, x) {
	}
	a.descend(p, x, y, -1)
	for range stepsPerRow*len(p.rows) + 1 {
		if !a.enterViolated(p, x) {
			return true
		}
		a.descend(p, x, y, a.active[len(a.active)-1])
	}
	return false
}

// enterViolated puts the row that the residual x breaks most into use, and reports whether there was one.
func (a *activeSet) enterViolated(p *Program, x []float64) bool {
	size := largest(x)
	if size < a.summed*staleShare {
		a.project(x)
		size = largest(x)
		a.summed = size
	}
	if size <= a.enough {
		return false
	}
	worst, k := a.mostViolated(p, x, size*RowSlack/2, false), len(a.active)
	if worst < 0 && p.hasReserves {
		worst = a.mostViolated(p, x, size*RowSlack/2, true)
	}
	if worst < 0 {
		return false
	}
	a.enter(p, worst)
	addScaled(x, a.b[k], a.column(a.q, k))
	return true
}

// project writes the part of −c that the rows in use leave free.
func (a *activeSet) project(x []float64) {
	clear(x)
	for k := len(a.active); k < a.n; k++ {
		if a.b[k] != 0 {
			addScaled(x, -a.b[k], a.column(a.q, k))
		}
	}
}

// mostViolated returns the row that x breaks most, or -1 if it breaks none by more than slack.
// It looks only at the rows that are reserved, or only at the others.
func (a *activeSet) mostViolated(p *Program, x []float64, slack float64, reserve bool) int {
	worst := -1
	for i, excluded := range a.excluded {
		if r := &p.rows[i]; !excluded && r.reserve == reserve {
			if by := r.violation(p.along(r, x)); by > slack {
				worst, slack = i, by
			}
		}
	}
	return worst
}

// enter appends row i as a column, and restores the triangle with one Householder reflection.
// The row is broken by the residual, so it is independent of those in use.
func (a *activeSet) enter(p *Program, i int) {
	k := len(a.active)
	d := a.column(a.r, k)
	clear(d)
	r := &p.rows[i]
	for _, t := range p.terms[r.start:r.end] {
		coefficient, q := t.Coefficient*r.unit, a.q
		for j, at := 0, t.Unknown; j < len(d); j, at = j+1, at+len(d) {
			d[j] += coefficient * q[at]
		}
	}
	tail := d[k:]
	a.pivot(k, tail)
	diagonal := -math.Copysign(math.Sqrt(dot(tail, tail)), tail[0])
	tail[0] -= diagonal
	scale := 1 / (diagonal * tail[0])
	clear(a.w)
	for j, h := range tail {
		if h != 0 {
			addScaled(a.w, h, a.column(a.q, k+j))
		}
	}
	for j, h := range tail {
		if h != 0 {
			addScaled(a.column(a.q, k+j), scale*h, a.w)
		}
	}
	addScaled(a.b[k:], scale*dot(tail, a.b[k:]), tail)
	clear(tail)
	tail[0] = diagonal
	a.active = append(a.active, i)
	a.excluded[i] = true
}

// pivot makes free column k one that the entering row involves, so that the reflection leaves all others sparse.
func (a *activeSet) pivot(k int, tail []float64) {
	j := slices.IndexFunc(tail, func(h float64) bool { return h != 0 })
	if j <= 0 {
		return
	}
	tail[0], tail[j] = tail[j], 0
	a.b[k], a.b[k+j] = a.b[k+j], a.b[k]
	copy(a.w, a.column(a.q, k))
	copy(a.column(a.q, k), a.column(a.q, k+j))
	copy(a.column(a.q, k+j), a.w)
}

// descend moves y to the least-squares solution on the rows in use, dropping each row whose multiplier reaches zero on the way.
func (a *activeSet) descend(p *Program, x, y []float64, newest int) {
	for {
		z := a.leastSquares()
		step, blocker := 1.0, -1
		for k, i := range a.active {
			if z[k] < 0 && !p.rows[i].equality {
				if t := y[i] / (y[i] - z[k]); t <= step {
					step, blocker = t, k
				}
			}
		}
		for k, i := range a.active {
			if y[i] += step * (z[k] - y[i]); y[i] < 0 && !p.rows[i].equality {
				y[i] = 0
			}
		}
		if blocker < 0 {
			break
		}
		i := a.active[blocker]
		y[i] = 0
		a.leave(blocker)
		addScaled(x, -a.b[len(a.active)], a.column(a.q, len(a.active)))
		if i == newest { // only rounding can cause this, and taking the row again would cycle
			a.rejected = append(a.rejected, i)
			return
		}
		a.excluded[i] = false
	}
	for _, i := range a.rejected {
		a.excluded[i] = false
	}
	a.rejected = a.rejected[:0]
}

func (a *activeSet) leastSquares() []float64 {
	z := a.z[:len(a.active)]
	copy(z, a.b)
	for k := len(z) - 1; k >= 0; k-- {
		column, top := a.column(a.r, k), 0
		for top < k && column[top] == 0 { // rows that share no unknown leave zeros
			top++
		}
		z[k] /= column[k]
		addScaled(z[top:k], -z[k], column[top:])
	}
	return z
}

// leave deletes column k, and restores the triangle with Givens rotations.
func (a *activeSet) leave(k int) {
	a.active = slices.Delete(a.active, k, k+1)
	n, count := a.n, len(a.active)
	copy(a.r[k*n:], a.r[(k+1)*n:(count+1)*n])
	for ; k < count; k++ {
		upper, lower := a.r[k*n+k], a.r[k*n+k+1]
		length := math.Sqrt(upper*upper + lower*lower)
		cos, sin := upper/length, lower/length
		rotate := func(u, v *float64) { *u, *v = cos*(*u)+sin*(*v), cos*(*v)-sin*(*u) }
		for j := k; j < count; j++ {
			rotate(&a.r[j*n+k], &a.r[j*n+k+1])
		}
		rotate(&a.b[k], &a.b[k+1])
		left, right := a.column(a.q, k), a.column(a.q, k+1)
		for j := range left {
			rotate(&left[j], &right[j])
		}
	}
}
