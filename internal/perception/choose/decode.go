package choose

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/timeline"
)

// candidate is a state that a thing might be in, with what it would cost.
type candidate struct {
	model.State
	// costs has the running cost of each frame of the movie, or never.
	costs []float64
	// change is the price of beginning the state, and of ending it.
	change float64
	// lasting marks what comes and goes only as the thing moves.
	lasting bool
}

// costStep is the step to which costs are rounded. Sums of such steps are exact, so that stories
// that tie do so in any units, and the earlier candidate wins.
const costStep = 1.0 / (1 << 12)

func rounded(cost float64) float64 { return math.RoundToEven(cost/costStep) * costStep }

// trellis is the choice among some candidates over one sighting of a thing.
type trellis struct {
	candidates []candidate
	span       timeline.Span
	// resting holds the frames in which the thing keeps quite still.
	resting timeline.Spans
	// best has, for each frame and candidate, the cost of the cheapest story that reaches it.
	best []float64
	// transitions has the prices of going from one candidate to another, in motion and then at rest.
	transitions [2]transitions
}

// transitions has the prices of all changes of state between some candidates.
type transitions struct {
	// prices has a row for each candidate that is left.
	prices []float64
	// least and most bound, for each candidate, the part of a transition's price that is not that of beginning the next.
	least, most []float64
}

// newTrellis turns the candidates' running costs, in place, into those of a frame, to which the weight converts them.
func newTrellis(candidates []candidate, weight float64) *trellis {
	for _, c := range candidates {
		running, perFrame := never, never
		for f, cost := range c.costs {
			if cost != running { // most frames cost what the one before does
				running, perFrame = cost, rounded(weight*cost)
			}
			c.costs[f] = perFrame
		}
	}
	return &trellis{candidates: candidates}
}

func (t *trellis) cost(k, frame int) float64 { return t.candidates[k].costs[frame] }

// change returns the price of candidate k beginning or ending between a frame and the one before.
func (t *trellis) change(k int, resting bool) float64 {
	if resting && t.candidates[k].lasting {
		return rounded(t.candidates[k].change + prices.midRest)
	}
	return rounded(t.candidates[k].change)
}

func (t *trellis) row(table []float64, frame int) []float64 {
	return table[(frame-t.span.Start)*len(t.candidates):][:len(t.candidates)]
}

// initial returns the price of a candidate at the start of a sighting. Things often come into view in a hand, and less often in flight.
func (t *trellis) initial(k int) float64 {
	switch state := t.candidates[k].State; {
	case state.InHand():
		return 0
	case state.Kind == model.Free:
		return rounded(prices.release)
	}
	return t.change(k, false)
}

// transition returns the price of going from one candidate to another.
func (t *trellis) transition(from, to int, resting bool) float64 {
	price := t.change(from, resting) + t.change(to, resting)
	switch a, b := t.candidates[from].State, t.candidates[to].State; {
	case a.InHand() && b.InHand() && a.Partner != b.Partner:
		price += rounded(prices.handover)
	case a.InHand() && b.Kind == model.Free, a.Kind == model.Free && b.InHand():
		price += rounded(prices.release)
	case a.Kind == model.Free && b.Kind == model.Unexplained, a.Kind == model.Unexplained && b.Kind == model.Free:
		price += rounded(prices.launch)
	}
	return price
}

// transitionsAt returns the transitions across the boundary before a frame.
func (t *trellis) transitionsAt(frame int) *transitions {
	resting, table := t.resting.Contains(frame), &t.transitions[0]
	if resting {
		table = &t.transitions[1]
	}
	if n := len(t.candidates); table.prices == nil {
		*table = transitions{make([]float64, n*n), make([]float64, n), make([]float64, n)}
		for from := range n {
			table.least[from] = t.change(from, resting)
			for to := range n {
				price := t.transition(from, to, resting)
				table.prices[from*n+to], table.most[from] = price, max(table.most[from], price-t.change(to, resting))
			}
		}
	}
	return table
}

// step fills the row of a frame from that of its neighbour, across the boundary before frame at.
func (t *trellis) step(row, from []float64, at int) {
	table := t.transitionsAt(at)
	// Some candidate leads to every other within this cost, so one that cannot set out within it leads nowhere more cheaply.
	enough := never
	for j, cost := range from {
		if row[j] = cost; cost+table.most[j] < enough {
			enough = cost + table.most[j]
		}
	}
	for j, cost := range from {
		if cost == never || cost+table.least[j] > enough {
			continue
		}
		for k, price := range table.prices[j*len(row):][:len(row)] {
			if cost+price < row[k] {
				row[k] = cost + price
			}
		}
	}
}

// predecessor returns the candidate from which another is reached most cheaply at a frame.
func (t *trellis) predecessor(k, frame int) int {
	best, least := 0, never
	for j, cost := range t.row(t.best, frame-1) {
		if cost += t.transition(j, k, t.resting.Contains(frame)); j != k && cost < least {
			best, least = j, cost
		}
	}
	return best
}

// decode returns the cheapest story and its cost, by Viterbi's algorithm.
func (t *trellis) decode() ([]model.Stretch, float64) {
	cells := t.span.Len() * len(t.candidates)
	t.best = slices.Grow(t.best[:0], cells)[:cells]
	for k := range t.candidates {
		t.best[k] = t.initial(k)
	}
	for f := t.span.Start; f <= t.span.End; f++ {
		row := t.row(t.best, f)
		if f > t.span.Start {
			t.step(row, t.row(t.best, f-1), f)
		}
		for k := range row {
			row[k] += t.cost(k, f)
		}
	}
	k, last := 0, t.row(t.best, t.span.End)
	for other, cost := range last {
		if cost < last[k] {
			k = other
		}
	}
	total, end := last[k], t.span.End
	var stretches []model.Stretch
	for f := t.span.End; f >= t.span.Start; f-- {
		if f > t.span.Start && t.row(t.best, f)[k] == t.row(t.best, f-1)[k]+t.cost(k, f) {
			continue
		}
		stretches = append(stretches, model.Stretch{Span: timeline.Span{Start: f, End: end}, State: t.candidates[k].State, Margin: never})
		if end = f - 1; f > t.span.Start {
			k = t.predecessor(k, f)
		}
	}
	slices.Reverse(stretches)
	return stretches, total
}

// findRunnersUp gives each stretch of the decoded story its runner-up: the cheapest state that would give other relations,
// in the frame where the stretch is most certain. Near its ends only its date is in doubt.
func (t *trellis) findRunnersUp(stretches []model.Stretch, total float64) {
	rest, later := make([]float64, len(t.candidates)), make([]float64, len(t.candidates)) // the cheapest way on from a frame
	n := len(stretches) - 1
	for f := t.span.End; f >= t.span.Start; f-- {
		if f < t.span.End {
			for k := range later {
				later[k] = rest[k] + t.cost(k, f+1)
			}
			t.step(rest, later, f+1)
		}
		if f < stretches[n].Start {
			n--
		}
		s := &stretches[n]
		margin, runnerUp := never, s.State
		for k, cost := range t.row(t.best, f) {
			if extra := cost + rest[k] - total; extra < margin && differ(t.candidates[k].State, s.State) {
				margin, runnerUp = extra, t.candidates[k].State
			}
		}
		if f == s.End || margin > s.Margin {
			s.Margin, s.RunnerUp = margin, runnerUp
		}
	}
}

// differ reports whether two states are more than two ways of saying who or what keeps a thing up.
func differ(a, b model.State) bool {
	return a.Partner != b.Partner || a.InHand() != b.InHand() || a.Kind != b.Kind && !a.InHand()
}
