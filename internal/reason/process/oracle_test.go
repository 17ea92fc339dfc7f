package process

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// pipe carries a flow from one tank to another, while a tank is below or above a level or another tank.
type pipe struct {
	from, to int
	rate     float64
	// It runs while more is above less. An index past the tanks stands for level.
	more, less int
	level      float64
}

const tanks = 4

// randomPipes draws no two levels alike, since small steps overshoot and so would break a tie.
func randomPipes(random *rand.Rand) (pipes []pipe, start [tanks]float64) {
	for i := range start {
		start[i] = 5 * random.Float64()
	}
	for range 1 + random.IntN(4) {
		order := random.Perm(tanks)
		p := pipe{order[0], order[1], 0.5 + random.Float64(), order[0], order[1], 5 * random.Float64()}
		switch random.IntN(3) {
		case 0:
			p.less = tanks
		case 1:
			p.more = tanks
		}
		pipes = append(pipes, p)
	}
	return pipes, start
}

func plumbing(t *testing.T, pipes []pipe, start [tanks]float64) *Domain {
	var quantities, processes []string
	for i, value := range start {
		quantities = append(quantities, fmt.Sprintf(`{"name": "q%d", "value": %g}`, i, value))
	}
	for i, p := range pipes {
		condition := fmt.Sprintf("x.q%d > x.q%d", p.more, p.less)
		if p.less == tanks {
			condition = fmt.Sprintf("x.q%d > %g", p.more, p.level)
		} else if p.more == tanks {
			condition = fmt.Sprintf("x.q%d < %g", p.less, p.level)
		}
		processes = append(processes, fmt.Sprintf(`{"name": "p%d", "participants": [{"role": "x", "classes": ["c"]}], "conditions": [%q],
			"influences": [{"decreases": "x.q%d", "rate": %g}, {"increases": "x.q%d", "rate": %[4]g}]}`, i, condition, p.from, p.rate, p.to))
	}
	return domainOf(t, fmt.Sprintf(`{"classes": [{"name": "c", "quantities": [%s]}], "objects": [{"name": "o", "classes": ["c"]}], "processes": [%s]}`,
		strings.Join(quantities, ","), strings.Join(processes, ",")))
}

// smallSteps is the oracle: it tests every condition anew each millisecond.
func smallSteps(pipes []pipe, start [tanks]float64, seconds float64) []float64 {
	const step = 1e-3
	levels := append(start[:], 0)
	for range int(seconds / step) {
		var change [tanks]float64
		for _, p := range pipes {
			if levels[tanks] = p.level; levels[p.more] > levels[p.less] {
				change[p.from] -= p.rate * step
				change[p.to] += p.rate * step
			}
		}
		for i, c := range change {
			levels[i] += c
		}
	}
	return levels[:tanks]
}

func TestAgreesWithSmallSteps(t *testing.T) {
	const seconds = 8
	for seed := range uint64(2000) {
		pipes, start := randomPipes(rand.New(rand.NewPCG(seed, 0)))
		s := plumbing(t, pipes, start).newStream(t.Context(), func(Change) {})
		if err := errors.Join(s.settle(), s.advance(seconds)); err != nil {
			t.Errorf("seed %d: %v %v %v", seed, err, start, pipes)
			continue
		}
		for i, want := range smallSteps(pipes, start, seconds) {
			if got := s.variables[i].value; math.Abs(got-want) > 0.02 {
				t.Errorf("seed %d: tank %d ends at %g, and by small steps at %g; %v %v", seed, i, got, want, start, pipes)
				break
			}
		}
	}
}
