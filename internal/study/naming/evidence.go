package naming

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// A word's rate of use differs from clip to clip, by a beta distribution that is given by its mean and its concentration.
// These are the values that are tried.
var (
	slipRates      = []float64{0.003, 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3}
	useRates       = []float64{0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99}
	concentrations = []float64{4, 12, 100}
)

const (
	// slipConcentration lets slips be a little commoner for some clips than for others.
	slipConcentration = 100
	// leastContrast is how many times commoner a word is where it applies than where it is a slip.
	leastContrast = 2.5
	// mixingRounds of expectation and maximisation settle the share of clips to which the word applies.
	mixingRounds = 20
)

// Evidence says, for each clip, how far its usage shows that the word applies: from -1 for surely not, to 1.
//
// Speakers seldom agree, and sometimes slip. So the counts are fitted by two kinds of clip, one in which the word is
// a rare slip and one in which it is used, each at a rate of its own. A word that shares all its clips with a synonym
// then still applies to them. A clip in which it is used less than is usual for it counts for less.
func Evidence(usage []Usage) []float64 {
	clipsWith := map[Usage]float64{}
	var kinds []Usage
	for _, u := range usage {
		clipsWith[u]++
		if clipsWith[u] == 1 {
			kinds = append(kinds, u)
		}
	}
	slices.SortFunc(kinds, func(a, b Usage) int { return slices.Compare([]int{a.Asked, a.Used}, []int{b.Asked, b.Used}) })
	best, bestFit := mixture{}, math.Inf(-1)
	for _, slip := range slipRates {
		for _, use := range useRates {
			for _, concentration := range concentrations {
				if use < leastContrast*slip {
					continue
				}
				m := mixture{slip: slip, use: use, concentration: concentration}
				if fit := m.fit(kinds, clipsWith); fit > bestFit {
					best, bestFit = m, fit
				}
			}
		}
	}
	evidence := make([]float64, len(usage))
	for i, u := range usage {
		slip, use := best.chances(u)
		evidence[i] = (use - slip) / (use + slip)
		switch {
		case u.Used == 0:
			evidence[i] = min(evidence[i], 0)
		case evidence[i] > 0:
			evidence[i] *= min(1, u.Share()/best.use)
		}
	}
	return evidence
}

// mixture is the two kinds of clip.
type mixture struct{ slip, use, concentration float64 }

// chances returns the chance of the usage in each kind of clip, but for a factor that they share.
func (m mixture) chances(u Usage) (slip, use float64) {
	logChance := func(rate, concentration float64) float64 {
		a, b := rate*concentration, (1-rate)*concentration
		return mathext.Lbeta(a+float64(u.Used), b+float64(u.Asked-u.Used)) - mathext.Lbeta(a, b)
	}
	shared := logChance(0.5, 2) // keeps the chances of thousands of answers from underflowing
	return math.Exp(logChance(m.slip, slipConcentration) - shared), math.Exp(logChance(m.use, m.concentration) - shared)
}

// fit returns the log likelihood of the counts under the best proportion of the two kinds.
func (m mixture) fit(kinds []Usage, clipsWith map[Usage]float64) (logLikelihood float64) {
	slips, uses := make([]float64, len(kinds)), make([]float64, len(kinds))
	for i, u := range kinds {
		slips[i], uses[i] = m.chances(u)
	}
	proportion := 0.5
	for range mixingRounds {
		applying, all := 0.0, 0.0
		logLikelihood = 0
		for i, u := range kinds {
			chance := proportion*uses[i] + (1-proportion)*slips[i]
			applying += clipsWith[u] * proportion * uses[i] / chance
			all += clipsWith[u]
			logLikelihood += clipsWith[u] * math.Log(chance)
		}
		proportion = applying / all
	}
	return logLikelihood
}
