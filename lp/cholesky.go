package lp

import (
	"math"
	"slices"
)

// The limits of a factor: the tiles that it holds, which then take 600 MB, and the products of two tiles that make it.
const maxTiles, maxProducts = 8e6, 1e9

// tile is a 3 by 3 block of a matrix, a row after another. Unknowns are grouped in threes,
// which is right for any program, and fastest for one whose rows hold whole groups.
type tile [9]float64

// cholesky is the sparse factor L of I + AᵀWA = LLᵀ. Groups are numbered by their place in the order of elimination.
type cholesky struct {
	place    []int32 // per group of unknowns
	start    []int   // where each column begins in below and tiles
	below    []int32 // the rising row numbers of each column, the diagonal left out
	tiles    []tile
	diagonal []tile
	work     []tile
	vector   []float64
	// Columns wait in a linked list for the next column that they change.
	first, next []int32
	cursor      []int
	// parts holds the program's rows, each from its partsStart.
	parts      []rowPart
	partsStart []int
}

// rowPart is the entries of a row for one group of unknowns.
type rowPart struct {
	place   int32
	entries [3]float64
}

func (c *cholesky) size() int { return 3 * len(c.place) }

// assemble writes the lower triangle of I + AᵀWA, for rows scaled to length 1, where the factor will be.
func (c *cholesky) assemble(weight []float64) {
	c.tiles, c.diagonal = zeroed(c.tiles, len(c.below)), zeroed(c.diagonal, len(c.place))
	for j := range c.diagonal {
		c.diagonal[j] = tile{0: 1, 4: 1, 8: 1}
	}
	for i, w := range weight {
		if w == 0 {
			continue
		}
		parts := c.parts[c.partsStart[i]:c.partsStart[i+1]]
		for m := range parts {
			for n := range m + 1 {
				c.at(parts[m].place, parts[n].place).addOuter(w, &parts[m].entries, &parts[n].entries)
			}
		}
	}
}

// splitRows divides each row, scaled to length 1, into its parts, in the order of elimination.
func (c *cholesky) splitRows(p *Program) {
	c.parts, c.partsStart = c.parts[:0], append(c.partsStart[:0], 0)
	for _, r := range p.rows {
		first := len(c.parts)
		for _, t := range p.terms[r.start:r.end] {
			place := c.place[t.Unknown/3]
			n, found := slices.BinarySearchFunc(c.parts[first:], place, func(q rowPart, place int32) int { return int(q.place - place) })
			if !found {
				c.parts = slices.Insert(c.parts, first+n, rowPart{place: place})
			}
			c.parts[first+n].entries[t.Unknown%3] = t.Coefficient * r.unit
		}
		c.partsStart = append(c.partsStart, len(c.parts))
	}
}

// addOuter adds k times u times the transpose of v.
func (t *tile) addOuter(k float64, u, v *[3]float64) {
	u0, u1, u2 := k*u[0], k*u[1], k*u[2]
	t[0], t[1], t[2] = t[0]+u0*v[0], t[1]+u0*v[1], t[2]+u0*v[2]
	t[3], t[4], t[5] = t[3]+u1*v[0], t[4]+u1*v[1], t[5]+u1*v[2]
	t[6], t[7], t[8] = t[6]+u2*v[0], t[7]+u2*v[1], t[8]+u2*v[2]
}

func (c *cholesky) at(row, column int32) *tile {
	if row == column {
		return &c.diagonal[row]
	}
	k, _ := slices.BinarySearch(c.below[c.start[column]:c.start[column+1]], row)
	return &c.tiles[c.start[column]+k]
}

// factorise computes L a column at a time, each from the earlier columns that reach its row.
func (c *cholesky) factorise(weight []float64) {
	c.assemble(weight)
	c.first = zeroed(c.first, len(c.place)) // the lists hold column numbers plus 1
	for j := range c.place {
		rows, tiles := c.below[c.start[j]:c.start[j+1]], c.tiles[c.start[j]:c.start[j+1]]
		c.work[j] = c.diagonal[j]
		for k, i := range rows {
			c.work[i] = tiles[k]
		}
		for waiting := c.first[j]; waiting != 0; {
			k := int(waiting - 1)
			waiting = c.next[k]
			from, to := c.cursor[k], c.start[k+1]
			subtractProducts(c.work, c.below[from:to], c.tiles[from:to])
			c.enqueue(k, from+1)
		}
		c.diagonal[j] = c.work[j].factor()
		for k, i := range rows {
			tiles[k] = c.work[i]
			for r := 0; r < 9; r += 3 {
				c.diagonal[j].forward((*[3]float64)(tiles[k][r:]))
			}
		}
		c.enqueue(j, c.start[j])
	}
}

func (c *cholesky) enqueue(column, cursor int) {
	if c.cursor[column] = cursor; cursor < c.start[column+1] {
		row := c.below[cursor]
		c.next[column], c.first[row] = c.first[row], int32(column+1)
	}
}

// subtractProducts takes each tile times the transpose of the first from its row of work.
func subtractProducts(work []tile, rows []int32, tiles []tile) {
	b := tiles[0]
	if b == (tile{}) {
		return
	}
	for k, i := range rows {
		a, w := &tiles[k], &work[i]
		w[0] -= a[0]*b[0] + a[1]*b[1] + a[2]*b[2]
		w[1] -= a[0]*b[3] + a[1]*b[4] + a[2]*b[5]
		w[2] -= a[0]*b[6] + a[1]*b[7] + a[2]*b[8]
		w[3] -= a[3]*b[0] + a[4]*b[1] + a[5]*b[2]
		w[4] -= a[3]*b[3] + a[4]*b[4] + a[5]*b[5]
		w[5] -= a[3]*b[6] + a[4]*b[7] + a[5]*b[8]
		w[6] -= a[6]*b[0] + a[7]*b[1] + a[8]*b[2]
		w[7] -= a[6]*b[3] + a[7]*b[4] + a[8]*b[5]
		w[8] -= a[6]*b[6] + a[7]*b[7] + a[8]*b[8]
	}
}

// factor returns the Cholesky factor of a tile, with its diagonal inverted.
// The matrix is at least the identity, so a pivot below 1 is due to rounding.
func (t *tile) factor() (l tile) {
	l[0] = 1 / math.Sqrt(max(1, t[0]))
	l[3], l[6] = t[3]*l[0], t[6]*l[0]
	l[4] = 1 / math.Sqrt(max(1, t[4]-l[3]*l[3]))
	l[7] = (t[7] - l[6]*l[3]) * l[4]
	l[8] = 1 / math.Sqrt(max(1, t[8]-l[6]*l[6]-l[7]*l[7]))
	return l
}

// forward divides x by a tile that root returned.
func (t *tile) forward(x *[3]float64) {
	x[0] *= t[0]
	x[1] = (x[1] - t[3]*x[0]) * t[4]
	x[2] = (x[2] - t[6]*x[0] - t[7]*x[1]) * t[8]
}

// backward divides x by the transpose of a tile that root returned.
func (t *tile) backward(x *[3]float64) {
	x[2] *= t[8]
	x[1] = (x[1] - t[7]*x[2]) * t[4]
	x[0] = (x[0] - t[3]*x[1] - t[6]*x[2]) * t[0]
}

// solve replaces x by the solution of LLᵀz = x.
func (c *cholesky) solve(x []float64) {
	part := func(j int32) *[3]float64 { return (*[3]float64)(c.vector[3*j:]) }
	for g, j := range c.place {
		*part(j) = [3]float64(x[3*g:])
	}
	for j := range int32(len(c.place)) {
		u := part(j)
		c.diagonal[j].forward(u)
		for k := c.start[j]; k < c.start[j+1]; k++ {
			t, v := &c.tiles[k], part(c.below[k])
			v[0] -= t[0]*u[0] + t[1]*u[1] + t[2]*u[2]
			v[1] -= t[3]*u[0] + t[4]*u[1] + t[5]*u[2]
			v[2] -= t[6]*u[0] + t[7]*u[1] + t[8]*u[2]
		}
	}
	for j := int32(len(c.place)) - 1; j >= 0; j-- {
		u := part(j)
		for k := c.start[j]; k < c.start[j+1]; k++ {
			t, v := &c.tiles[k], part(c.below[k])
			u[0] -= t[0]*v[0] + t[3]*v[1] + t[6]*v[2]
			u[1] -= t[1]*v[0] + t[4]*v[1] + t[7]*v[2]
			u[2] -= t[2]*v[0] + t[5]*v[1] + t[8]*v[2]
		}
		c.diagonal[j].backward(u)
	}
	for g, j := range c.place {
		copy(x[3*g:], part(j)[:])
	}
}
