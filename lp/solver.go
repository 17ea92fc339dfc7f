package lp

import "math"

// Solver proposes a verdict and its certificate. Use it through [Decide], which checks the proposal.
type Solver interface {
	Solve(p *Program, into *Solution) error
}

// Decide solves a program and checks the certificate.
func Decide(solver Solver, p *Program, into *Solution) error {
	err := solver.Solve(p, into)
	if _, checked := solver.(*Embedded); err != nil || checked { // it returns only what has passed the check
		return err
	}
	return p.Check(into)
}

const (
	// denseUnknowns is the size up to which the cubic cost of dense factors is the smaller one.
	denseUnknowns = 120
	// rescueUnknowns is the size up to which the dense method is still worth a try when the sparse one fails.
	rescueUnknowns = 1800
	// stopShare is the residual, as a share of the largest cost, at which a search for multipliers stops.
	stopShare = 1e-9
)

// Embedded is the solver written in Go. Its direction is the point nearest to −c that meets every
// row, and its multipliers are those of that projection, so both are filled for either verdict.
// The zero value is ready to use. It keeps its storage between calls, and serves one goroutine.
type Embedded struct {
	// Spread asks for multipliers that are shared among redundant rows, and not put on as few as possible.
	Spread bool

	dense  activeSet
	sparse lagrangian
}

// method is one way to find the projection.
type method uint8

const (
	dense method = iota
	stiff
	soft
)

// Solve implements [Solver]. If the method that suits the program finds no certificate, it tries the others.
func (e *Embedded) Solve(p *Program, into *Solution) error {
	if p.tryGuess(into) {
		return nil
	}
	methods := [...]method{stiff, soft, dense}
	switch {
	case e.Spread:
		methods = [...]method{soft, stiff, dense}
	case len(p.Cost) <= denseUnknowns || p.hasLongRow():
		methods = [...]method{dense, stiff, soft}
	}
	fallback := -1 // a method that stopped short of the projection, but has a certificate
	for k, m := range methods {
		if m == dense && len(p.Cost) > rescueUnknowns {
			continue
		}
		reached, err := e.run(m, p, into)
		if err != nil {
			return err
		}
		if p.Check(into) != nil {
			continue
		}
		if reached {
			return nil
		}
		fallback = k
	}
	if fallback < 0 {
		return p.Check(into)
	}
	if _, err := e.run(methods[fallback], p, into); err != nil {
		return err
	}
	return p.Check(into)
}

func (e *Embedded) run(m method, p *Program, into *Solution) (reached bool, err error) {
	into.Reset(p)
	switch m {
	case dense:
		reached = e.dense.solve(p, into)
	case stiff:
		reached, err = e.sparse.solve(p, stiffPenalty, into)
	case soft:
		reached, err = e.sparse.solve(p, softPenalty, into)
	}
	for i, r := range p.rows {
		into.Multipliers[i] *= r.unit // all methods work on rows of length 1
	}
	into.setVerdict(p)
	return reached, err
}

// setVerdict reads the verdict off a projection.
func (s *Solution) setVerdict(p *Program) {
	if s.Balanced = largest(s.Direction) <= BalanceSlack*largest(p.Cost); s.Balanced {
		clear(s.Direction)
	}
}

// hasLongRow reports whether one row holds so many of the unknowns that a sparse factor would be full.
func (p *Program) hasLongRow() bool {
	for _, r := range p.rows {
		if r.end-r.start > len(p.Cost)/4 {
			return true
		}
	}
	return false
}

// tryGuess reports whether the guess is already the projection: its residual vanishes,
// or meets every row and is tight on those that have a multiplier.
func (p *Program) tryGuess(into *Solution) bool {
	if len(p.Guess) == 0 {
		return false
	}
	into.Reset(p)
	copy(into.Multipliers, p.Guess)
	p.residual(p.Guess, into.Direction)
	if into.setVerdict(p); !into.Balanced {
		limit := RowSlack * largest(into.Direction)
		for i := range p.rows {
			if p.Guess[i] != 0 && math.Abs(p.along(&p.rows[i], into.Direction)) > limit {
				return false
			}
		}
	}
	return p.Check(into) == nil
}
