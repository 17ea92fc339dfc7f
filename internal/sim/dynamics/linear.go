package dynamics

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"gonum.org/v1/gonum/mat"
)

// rankTolerance is the ratio of the least to the greatest singular value below which a direction counts as missing.
const rankTolerance = 1e-10

// system is M·X + K = 0: a row for each component of a deviation, and a column for each unknown of a generator.
type system struct {
	rows, columns [][]term
	k             []float64
}

// matrix returns a block of M. An entry is what one unit of a column adds to a row, through the bodies that they share.
func (s *system) matrix(b block) *mat.Dense {
	m := mat.NewDense(len(b.rows), len(b.columns), nil)
	for j, column := range b.columns {
		for _, cause := range s.columns[column] {
			linear, angular := cause.body.response(cause.Motive)
			for i, row := range b.rows {
				for k := range s.rows[row] {
					if effect := &s.rows[row][k]; effect.body == cause.body {
						m.Set(i, j, m.At(i, j)+effect.dot(linear, angular))
					}
				}
			}
		}
	}
	return m
}

// solve returns the X of least norm among those that come nearest to solving the system, and the residual M·X + K.
// Blocks that share no body are solved apart.
func (s *system) solve() (x, residual []float64) {
	x, residual = make([]float64, len(s.columns)), slices.Clone(s.k)
	for _, b := range s.blocks() {
		if len(b.rows) == 0 || len(b.columns) == 0 {
			continue
		}
		m, wanted := s.matrix(b), mat.NewVecDense(len(b.rows), nil)
		for i, row := range b.rows {
			wanted.SetVec(i, -s.k[row])
		}
		var reached mat.VecDense
		found := leastSquares(m, wanted)
		reached.MulVec(m, found)
		for j, column := range b.columns {
			x[column] = found.AtVec(j)
		}
		for i, row := range b.rows {
			residual[row] += reached.AtVec(i)
		}
	}
	return x, residual
}

// leastSquares tries an LU factorisation, and falls back on the singular value decomposition.
func leastSquares(m *mat.Dense, wanted *mat.VecDense) *mat.VecDense {
	rows, columns := m.Dims()
	x := mat.NewVecDense(columns, nil)
	if sum := mat.Sum(m); math.IsNaN(sum) || math.IsInf(sum, 0) {
		x.SetVec(0, math.NaN()) // the integrator rejects the step
		return x
	}
	if rows == columns {
		var lu mat.LU
		if lu.Factorize(m); lu.Cond() < 1/rankTolerance && lu.SolveVecTo(x, false, wanted) == nil {
			return x
		}
	}
	var svd mat.SVD
	if svd.Factorize(m, mat.SVDThin) && svd.Rank(rankTolerance) > 0 {
		svd.SolveVecTo(x, wanted, svd.Rank(rankTolerance))
	}
	return x
}

// block is a set of rows and columns that are coupled through dynamic bodies.
type block struct{ rows, columns []int }

func (s *system) blocks() []block {
	all := slices.Concat(s.rows, s.columns)
	coupled, first := disjoint.New(len(all)), map[*Instance]int{}
	for i, terms := range all {
		for _, t := range terms {
			if j, seen := first[t.body]; seen {
				coupled.Join(i, j)
			} else if t.body.Motion == Dynamic {
				first[t.body] = i
			}
		}
	}
	blocks := make([]block, len(all))
	for i := range all {
		if b := &blocks[coupled.Find(i)]; i < len(s.rows) {
			b.rows = append(b.rows, i)
		} else {
			b.columns = append(b.columns, i-len(s.rows))
		}
	}
	return blocks
}
