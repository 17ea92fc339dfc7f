package agreement

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/study/score"
)

// Unmatched is the category of an annotation's missing partner.
const Unmatched = "(unmatched)"

// Table counts pairs of categories: A's, then B's.
type Table map[[2]string]int

// Categories returns the table's categories in order, with [Unmatched] last.
func (t Table) Categories() []string {
	seen := map[string]bool{}
	for pair := range t {
		seen[pair[0]], seen[pair[1]] = true, true
	}
	delete(seen, Unmatched)
	return append(slices.Sorted(maps.Keys(seen)), Unmatched)
}

// Measures are the figures of one table.
type Measures struct {
	// A and B count each side's annotations. Linked counts the pairs, and Agreed those with the same label.
	A      int `json:"a"`
	B      int `json:"b"`
	Linked int `json:"linked"`
	Agreed int `json:"agreed"`
	// Observed is the share of the table on its diagonal, and Expected the share that chance would put there.
	Observed score.Figure `json:"observed"`
	Expected score.Figure `json:"expected"`
	Kappa    score.Figure `json:"kappa"`
	// KappaMax is the highest kappa that the two sides' totals allow.
	KappaMax score.Figure `json:"kappa_max"`
	// KappaLinked is the plain kappa of the linked annotations alone.
	KappaLinked score.Figure `json:"kappa_linked"`
}

// Measure returns the modified kappa of a table, whose cell for two missing annotations is zero by construction.
func (t Table) Measure() Measures {
	linked := maps.Clone(t)
	maps.DeleteFunc(linked, func(pair [2]string, _ int) bool { return pair[0] == Unmatched || pair[1] == Unmatched })
	m := t.measure()
	m.KappaLinked = linked.measure().Kappa
	return m
}

func (t Table) measure() Measures {
	categories := t.Categories()
	last := len(categories) - 1
	index := func(category string) int {
		if i, ok := slices.BinarySearch(categories[:last], category); ok {
			return i
		}
		return last
	}
	var m Measures
	rows, columns, total := make([]float64, last+1), make([]float64, last+1), 0
	for pair, count := range t {
		rows[index(pair[0])] += float64(count)
		columns[index(pair[1])] += float64(count)
		total += count
		if pair[0] == pair[1] {
			m.Agreed += count
		}
	}
	m.A, m.B = total-int(rows[last]), total-int(columns[last])
	m.Linked = m.A + m.B - total
	byRow, byColumn := fit(rows, columns)
	var expected, most float64
	for i := range last {
		expected += byRow[i] * byColumn[i] / float64(total)
		most += min(rows[i], columns[i]) / float64(total)
	}
	switch {
	case total == 0:
		expected = math.NaN()
	case m.Linked == 0:
		expected = 0 // the limit, which the fit only creeps toward
	}
	m.Observed, m.Expected = score.Figure(m.Agreed)/score.Figure(total), score.Figure(expected)
	beyondChance := func(share float64) score.Figure {
		const rounding = 1e-9
		if 1-expected < rounding {
			return score.Figure(math.NaN()) // with one category, agreement cannot be told from chance
		}
		return score.Figure(math.Round((share-expected)/(1-expected)/rounding) / (1 / rounding))
	}
	m.Kappa, m.KappaMax = beyondChance(float64(m.Observed)), beyondChance(most)
	return m
}

// fit is iterative proportional fitting with the last row's last cell held at zero. Scaling rows and
// columns keeps every other cell the product of a row's factor and a column's, so it returns just those.
func fit(rows, columns []float64) (byRow, byColumn []float64) {
	const rounds, settled = 10_000, 1e-12
	last := len(rows) - 1
	byRow, byColumn = make([]float64, len(rows)), slices.Repeat([]float64{1}, len(rows))
	rescale := func(factors, margins, others []float64) (change float64) {
		sum := 0.0
		for _, other := range others[:last] {
			sum += other
		}
		for i, margin := range margins {
			across := sum
			if i != last {
				across += others[last]
			}
			factor := margin / cmp.Or(across, 1)
			change = max(change, math.Abs(factor-factors[i])/cmp.Or(factor, 1))
			factors[i] = factor
		}
		return change
	}
	for range rounds {
		if rescale(byRow, rows, byColumn)+rescale(byColumn, columns, byRow) < settled {
			break
		}
	}
	return byRow, byColumn
}
