package score

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Bootstrap says how the intervals were made: as percentiles over corpora of clips drawn with replacement.
type Bootstrap struct {
	Resamples int     `json:"resamples"`
	Level     float64 `json:"level"`
	Seed      uint64  `json:"seed"`
}

// resample returns the totals of each drawn corpus. It holds one clip at a time: every draw that a
// corpus has left falls on this clip with a chance of one in the clips still to come, which is the
// same as drawing them all with replacement.
func (b Bootstrap) resample(t *Tally) ([]totals, error) {
	random := rand.New(rand.NewPCG(b.Seed, 0))
	drawn, drawsLeft, toCome := make([]totals, b.Resamples), slices.Repeat([]int{t.movies}, b.Resamples), t.movies
	for i := range drawn {
		drawn[i] = make(totals, len(t.keys))
	}
	err := t.eachClip(func(clip spooledClip) error {
		if clip.Counts == nil {
			return nil
		}
		for i := range drawn {
			if times := binomial(random, drawsLeft[i], toCome); times > 0 {
				drawn[i].add(clip.Counts, times)
				drawsLeft[i] -= times
			}
		}
		toCome--
		return nil
	})
	return drawn, err
}

// binomial returns how many of the draws fall on one of several equal choices. It inverts the
// distribution from zero upward, which is quick where the mean is near one.
func binomial(random *rand.Rand, draws, choices int) int {
	if choices == 1 {
		return draws
	}
	chance := math.Exp(float64(draws) * math.Log(1-1/float64(choices)))
	times := 0
	for rest := random.Float64() - chance; rest > 0 && times < draws; rest -= chance {
		chance *= float64(draws-times) / (float64(times+1) * float64(choices-1))
		times++
	}
	return times
}

func (b Bootstrap) interval(drawn []totals, measure func(totals) float64) Interval {
	values := make([]float64, len(drawn))
	for i, t := range drawn {
		values[i] = measure(t)
	}
	return b.Interval(values)
}

// Interval takes a figure's value in each drawn corpus, and leaves out those in which there was nothing to score.
func (b Bootstrap) Interval(values []float64) Interval {
	if values = slices.DeleteFunc(slices.Clone(values), math.IsNaN); len(values) == 0 {
		return Interval{Figure(math.NaN()), Figure(math.NaN())}
	}
	slices.Sort(values)
	tail := (1 - b.Level) / 2
	return Interval{Figure(stat.Quantile(tail, stat.Empirical, values, nil)), Figure(stat.Quantile(1-tail, stat.Empirical, values, nil))}
}
