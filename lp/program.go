package lp

import (
	"errors"
	"fmt"
	"math"
)

const (
	// BalanceSlack is the largest residual that counts as balanced, as a share of the largest cost.
	// It forgives coefficients that were written with seven digits.
	BalanceSlack = 1e-6
	// RowSlack is how far a direction may break a row of unit length, as a share of the direction's
	// largest entry. Rows that are parallel to within this angle therefore do not jam.
	RowSlack = 1e-7
	// roundoff bounds the error of a short sum of products, as a share of its largest term.
	roundoff = 1e-13
)

// ErrUncertified means that a solver's answer failed its check. It is not a verdict.
var ErrUncertified = errors.New("the answer could not be certified")

// ErrTooDense means that a large program has so many rows between the same unknowns that it would take hours.
var ErrTooDense = errors.New("the program is too large and too dense to solve")

// Term is one entry of a row.
type Term struct {
	Unknown     int
	Coefficient float64
}

// Program is a homogeneous linear program. The zero value has no unknowns and no rows.
type Program struct {
	// Cost has an entry per unknown.
	Cost []float64
	// Guess is empty, or has a multiplier per row from which a solver may start.
	Guess []float64

	terms []Term
	rows  []row
	// hasReserves is set if some row is reserved.
	hasReserves bool
}

type row struct {
	start, end int
	equality   bool
	reserve    bool
	unit       float64 // the factor that gives the row length 1, or 0 for an empty row
}

// Reset empties the program and gives it a number of unknowns, each of cost 0.
func (p *Program) Reset(unknowns int) {
	p.Cost = zeroed(p.Cost, unknowns)
	p.Guess, p.terms, p.rows, p.hasReserves = p.Guess[:0], p.terms[:0], p.rows[:0], false
}

// Add appends the row Σ terms ≥ 0, or Σ terms = 0 for an equality. No unknown may appear in it twice.
func (p *Program) Add(equality bool, terms ...Term) {
	r := row{start: len(p.terms), equality: equality}
	kept, squared := p.terms, 0.0
	for _, t := range terms {
		if t.Coefficient != 0 {
			kept = append(kept, t)
			squared += t.Coefficient * t.Coefficient
		}
	}
	if p.terms, r.end = kept, len(kept); squared > 0 {
		r.unit = 1 / math.Sqrt(squared)
	}
	p.rows = append(p.rows, r)
}

// Reserve asks that the row last added get a multiplier only where the rows that are not reserved will not do.
// It is a hint for choosing among equally good multipliers, and changes neither the verdict nor the direction.
func (p *Program) Reserve() { p.rows[len(p.rows)-1].reserve, p.hasReserves = true, true }

// Rows returns the number of rows.
func (p *Program) Rows() int { return len(p.rows) }

// Row returns the nonzero terms of row i, which the caller must not change.
func (p *Program) Row(i int) (terms []Term, equality bool) {
	r := p.rows[i]
	return p.terms[r.start:r.end], r.equality
}

// along returns the product of x and a row scaled to length 1.
func (p *Program) along(r *row, x []float64) float64 {
	sum := 0.0
	for _, t := range p.terms[r.start:r.end] {
		sum += t.Coefficient * x[t.Unknown]
	}
	return sum * r.unit
}

// addRow adds k times a row scaled to length 1 to sum.
func (p *Program) addRow(sum []float64, k float64, r *row) {
	k *= r.unit
	for _, t := range p.terms[r.start:r.end] {
		sum[t.Unknown] += k * t.Coefficient
	}
}

// violation returns by how much a row is broken, given its product with a direction. It is not positive where the row is met.
func (r *row) violation(along float64) float64 {
	if r.equality {
		return math.Abs(along)
	}
	return -along
}

// residual writes Σ y·a − c into out.
func (p *Program) residual(y, out []float64) {
	for j, c := range p.Cost {
		out[j] = -c
	}
	for i, r := range p.rows {
		if y[i] != 0 {
			for _, t := range p.terms[r.start:r.end] {
				out[t.Unknown] += y[i] * t.Coefficient
			}
		}
	}
}

// Solution is a verdict with its certificate.
type Solution struct {
	Balanced bool
	// Multipliers has an entry per row. It is the certificate of a balanced program.
	Multipliers []float64
	// Direction has an entry per unknown. It is the certificate of a program that is not balanced.
	Direction []float64

	residual []float64
}

// Reset sizes the solution for a program and fills it with zeros.
func (s *Solution) Reset(p *Program) {
	s.Balanced = false
	s.Multipliers = zeroed(s.Multipliers, len(p.rows))
	s.Direction = zeroed(s.Direction, len(p.Cost))
}

// Check verifies a certificate, to within [BalanceSlack] or [RowSlack]. Its errors wrap [ErrUncertified].
func (p *Program) Check(s *Solution) error {
	if s.Balanced {
		return p.checkMultipliers(s)
	}
	return p.checkDirection(s.Direction)
}

// In both checks, each comparison is written so that a NaN fails it.

func (p *Program) checkMultipliers(s *Solution) error {
	for i, r := range p.rows {
		if y := s.Multipliers[i]; !r.equality && !(y >= 0) {
			return fmt.Errorf("%w: inequality %d has the multiplier %g", ErrUncertified, i, y)
		}
	}
	s.residual = zeroed(s.residual, len(p.Cost))
	p.residual(s.Multipliers, s.residual)
	limit := BalanceSlack * largest(p.Cost)
	for j, left := range s.residual {
		if !(math.Abs(left) <= limit) {
			return fmt.Errorf("%w: unknown %d is out of balance by %g", ErrUncertified, j, left)
		}
	}
	return nil
}

func (p *Program) checkDirection(x []float64) error {
	size := largest(x)
	// A gentler descent could be due to the slack in the rows.
	if change := dot(p.Cost, x); !(change < -BalanceSlack/2*size*largest(p.Cost)) {
		return fmt.Errorf("%w: the direction changes the cost by %g", ErrUncertified, change)
	}
	for i := range p.rows {
		if by := p.rows[i].violation(p.along(&p.rows[i], x)); !(by <= RowSlack*size) {
			return fmt.Errorf("%w: the direction breaks row %d by %g", ErrUncertified, i, by/size)
		}
	}
	return nil
}
