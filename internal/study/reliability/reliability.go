// Package reliability measures how far any number of people agree in the labels that they give to the same units.
package reliability

import (
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/study/score"
)

// Measures are the figures of the units that two or more people labelled.
type Measures struct {
	Units int `json:"units"`
	// Observed is the share of pairs of people who gave a unit the same label, averaged over the units.
	Observed score.Figure `json:"observed"`
	Kappa    score.Figure `json:"fleiss_kappa"`
	Alpha    score.Figure `json:"krippendorff_alpha"`
}

// Measure returns Fleiss' kappa, and Krippendorff's alpha for nominal labels. A unit lists the labels that it got.
// Where units differ in their number of labels, kappa gives each unit the same weight, and alpha each label.
func Measure(units [][]string) Measures {
	var m Measures
	var agreeing, coinciding, labels float64
	shares, totals := map[string]float64{}, map[string]float64{}
	for _, unit := range units {
		n := float64(len(unit))
		if n < 2 {
			continue
		}
		counts, pairs := map[string]float64{}, 0.0
		for _, label := range unit {
			pairs += 2 * counts[label]
			counts[label]++
			totals[label]++
			shares[label] += 1 / n
		}
		m.Units++
		agreeing += pairs / (n * (n - 1))
		coinciding += pairs / (n - 1)
		labels += n
	}
	var drawnTwice, drawnInTurn float64 // the chance of two equal labels, with replacement and without
	for _, label := range slices.Sorted(maps.Keys(totals)) {
		drawnTwice += math.Pow(shares[label]/float64(m.Units), 2)
		drawnInTurn += totals[label] * (totals[label] - 1) / (labels * (labels - 1))
	}
	beyond := func(observed, chance float64) score.Figure {
		if len(totals) < 2 {
			return score.Figure(math.NaN()) // with one label in use, agreement cannot be told from chance
		}
		return score.Figure((observed - chance) / (1 - chance))
	}
	m.Observed = score.Figure(agreeing / float64(m.Units))
	m.Kappa, m.Alpha = beyond(float64(m.Observed), drawnTwice), beyond(coinciding/labels, drawnInTurn)
	return m
}
