package lp

import (
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// inequalities returns a program from its cost and its rows, written out in full.
func inequalities(cost []float64, rows ...[]float64) *Program {
	p := &Program{Cost: cost}
	for _, coefficients := range rows {
		var terms []Term
		for j, c := range coefficients {
			terms = append(terms, Term{j, c})
		}
		p.Add(false, terms...)
	}
	return p
}

// drawProgram has small whole coefficients, so that rows are often equal, opposite, dependent or empty.
func drawProgram(t *rapid.T) *Program {
	var p Program
	p.Reset(rapid.IntRange(1, 14).Draw(t, "unknowns"))
	small := rapid.IntRange(-2, 2)
	for j := range p.Cost {
		p.Cost[j] = float64(small.Draw(t, "cost"))
	}
	for range rapid.IntRange(0, 40).Draw(t, "rows") {
		var terms []Term
		for _, j := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(p.Cost)-1), 1, 4, rapid.ID).Draw(t, "row") {
			terms = append(terms, Term{j, float64(small.Draw(t, "coefficient"))})
		}
		p.Add(rapid.IntRange(0, 9).Draw(t, "equality") == 9, terms...)
	}
	return &p
}

func TestEveryMethodCertifiesTheSameProjection(t *testing.T) {
	var e Embedded
	rapid.Check(t, func(t *rapid.T) {
		p := drawProgram(t)
		var found [3]Solution
		for k, m := range []method{dense, stiff, soft} {
			if _, err := e.run(m, p, &found[k]); err != nil {
				t.Fatal(err)
			}
			if err := p.Check(&found[k]); err != nil {
				t.Fatalf("method %d: %v", m, err)
			}
			if !slices.EqualFunc(found[k].Direction, found[0].Direction, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
				t.Fatalf("method %d finds %v, and the dense one %v", m, found[k].Direction, found[0].Direction)
			}
		}
	})
}

// The rows that are tight at the origin in Beale's example, on which the textbook simplex method cycles.
func TestBealesExample(t *testing.T) {
	p := inequalities([]float64{-0.75, 150, -0.02, 6}, []float64{-0.25, 60, 0.04, -9}, []float64{-0.5, 90, 0.02, -3},
		[]float64{1}, []float64{0, 1}, []float64{0, 0, 1}, []float64{0, 0, 0, 1})
	var s Solution
	if err := Decide(&Embedded{}, p, &s); err != nil || s.Balanced {
		t.Errorf("balanced is %v, with the error %v", s.Balanced, err)
	}
}

// liar proposes the same answer whatever it is asked.
type liar Solution

func (l liar) Solve(_ *Program, into *Solution) error {
	*into = Solution(l)
	return nil
}

func TestFalseCertificatesAreRefused(t *testing.T) {
	p := inequalities([]float64{0, 1}, []float64{1, 1}, []float64{1, 0})
	for name, answer := range map[string]liar{
		"a pull":             {Balanced: true, Multipliers: []float64{1, -1}},
		"no balance":         {Balanced: true, Multipliers: []float64{1, 0}},
		"multipliers of NaN": {Balanced: true, Multipliers: []float64{math.NaN(), 0}},
		"a broken row":       {Direction: []float64{0.9, -1}},
		"a level direction":  {Direction: []float64{1, 0}},
		"a trace of descent": {Direction: []float64{1, -1e-9}},
		"no direction":       {Direction: []float64{0, 0}},
		"a direction of NaN": {Direction: []float64{math.NaN(), -1}},
	} {
		if err := Decide(answer, p, &Solution{}); !errors.Is(err, ErrUncertified) {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
	if err := Decide(liar{Direction: []float64{1, -1}}, p, &Solution{}); err != nil {
		t.Error(err)
	}
}

func TestAGuessIsKeptOnlyIfItIsRight(t *testing.T) {
	p := inequalities([]float64{1, 1}, []float64{0, 1}, []float64{0, 1})
	for _, c := range []struct{ guess, want []float64 }{{[]float64{0.25, 0.75}, []float64{0.25, 0.75}}, {[]float64{1, 0.5}, []float64{1, 0}}} {
		var s Solution
		p.Guess = c.guess
		if err := Decide(&Embedded{}, p, &s); err != nil || !slices.Equal(s.Multipliers, c.want) {
			t.Errorf("from %v: %v, with the error %v", c.guess, s.Multipliers, err)
		}
	}
}

func TestSpreadSharesEqualRowsEqually(t *testing.T) {
	var s Solution
	if err := Decide(&Embedded{Spread: true}, inequalities([]float64{3}, []float64{1}, []float64{1}, []float64{1}, []float64{-1}), &s); err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(s.Multipliers, []float64{1, 1, 1, 0}, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
		t.Errorf("the multipliers are %v", s.Multipliers)
	}
}

func TestAReservedRowIsSpared(t *testing.T) {
	for _, c := range []struct{ cost, want []float64 }{
		{[]float64{1, 1}, []float64{0, 1, 1}},
		{[]float64{1, 2}, []float64{0, 1, 2}},
	} {
		var p Program
		p.Reset(2)
		copy(p.Cost, c.cost)
		p.Add(false, Term{0, 1}, Term{1, 1}) // the row that suits the cost best
		p.Reserve()
		p.Add(false, Term{0, 1})
		p.Add(false, Term{1, 1})
		var s Solution
		if err := Decide(new(Embedded), &p, &s); err != nil || !slices.Equal(s.Multipliers, c.want) {
			t.Errorf("for the cost %v: %v, %v", c.cost, s.Multipliers, err)
		}
	}
}
