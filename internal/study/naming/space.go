package naming

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// spaceFormat is the value of a semantic map's "format" field.
const spaceFormat = "abigail-map/1"

const (
	// mostAxes is the number of axes for which coordinates are kept.
	mostAxes = 6
	// maxSpaceCells bounds the clips times the words, and so the time of the decomposition.
	maxSpaceCells = 2_000_000
	// negligible is a singular value or a coordinate that is only rounding.
	negligible = 1e-7
)

// Space is a correspondence analysis of how often each word was used for each clip. Clips that were named alike lie near each other.
type Space struct {
	Format string  `json:"format"`
	Axes   []Axis  `json:"axes"`
	Clips  []Place `json:"clips"`
	Words  []Range `json:"words"`
}

// Axis is one dimension, with the part of the differences in naming that it shows.
type Axis struct {
	Inertia float64 `json:"inertia"`
	Share   float64 `json:"share"`
}

// Place is a clip with its principal coordinates.
type Place struct {
	Clip        string    `json:"clip"`
	Coordinates []float64 `json:"coordinates"`
}

// Range is a word with its principal coordinates, and the clips in its extent.
type Range struct {
	Word
	Uses        int       `json:"uses"`
	Coordinates []float64 `json:"coordinates"`
	Extent      []string  `json:"extent"`
}

// Space analyses the table. A word's extent is the clips for which at least a share of its language's speakers used it.
func (t Table) Space(share float64) (*Space, error) {
	clips, words := t.Clips(), t.Words()
	if len(clips)*len(words) > maxSpaceCells {
		return nil, fmt.Errorf("%d clips times %d words are past the limit of %d for a map; choose a --language, or leave out rare words", len(clips), len(words), maxSpaceCells)
	}
	s, counts := &Space{Format: spaceFormat}, t.counts(clips, words)
	for _, clip := range clips {
		s.Clips = append(s.Clips, Place{Clip: clip})
	}
	asked := map[[2]string]float64{}
	for _, r := range t.Responses {
		asked[[2]string{r.Language, r.Clip}]++
	}
	for j, word := range words {
		r := Range{Word: word, Extent: []string{}}
		for i, clip := range clips {
			used := counts.At(i, j)
			r.Uses += int(used)
			if used > 0 && used/asked[[2]string{word.Language, clip}] >= share {
				r.Extent = append(r.Extent, clip)
			}
		}
		s.Words = append(s.Words, r)
	}
	return s, s.decompose(counts)
}

func (t Table) counts(clips []string, words []Word) *mat.Dense {
	counts, columns := mat.NewDense(len(clips), len(words), nil), map[Word]int{}
	for j, word := range words {
		columns[word] = j
	}
	for _, r := range t.Responses {
		i, _ := slices.BinarySearch(clips, r.Clip)
		for _, text := range r.Words {
			j := columns[Word{r.Language, text}]
			counts.Set(i, j, counts.At(i, j)+1)
		}
	}
	return counts
}

// decompose takes the singular values of the standardised residuals. Each axis points toward the clip that is furthest along it.
func (s *Space) decompose(counts *mat.Dense) error {
	total := mat.Sum(counts)
	rowMass, columnMass := make([]float64, len(s.Clips)), make([]float64, len(s.Words))
	for i := range rowMass {
		rowMass[i] = mat.Sum(counts.RowView(i)) / total
	}
	for j := range columnMass {
		columnMass[j] = mat.Sum(counts.ColView(j)) / total
	}
	var residuals, left, right mat.Dense
	residuals.Apply(func(i, j int, count float64) float64 {
		expected := rowMass[i] * columnMass[j]
		return (count/total - expected) / math.Sqrt(expected)
	}, counts)
	var svd mat.SVD
	if !svd.Factorize(&residuals, mat.SVDThin) {
		return errors.New("the correspondence analysis did not converge")
	}
	svd.UTo(&left)
	svd.VTo(&right)
	values := slices.DeleteFunc(svd.Values(nil), func(v float64) bool { return v < negligible })
	if len(values) == 0 {
		return errors.New("all clips were named alike, so there is nothing to map")
	}
	inertia := math.Pow(mat.Norm(&residuals, 2), 2)
	for k, value := range values[:min(len(values), mostAxes)] {
		s.Axes = append(s.Axes, Axis{rounded(value * value), rounded(value * value / inertia)})
		furthest := 0.0
		for i, mass := range rowMass {
			if at := left.At(i, k) / math.Sqrt(mass); math.Abs(at) > math.Abs(furthest)+negligible {
				furthest = at
			}
		}
		scale := math.Copysign(value, furthest)
		for i, mass := range rowMass {
			s.Clips[i].Coordinates = append(s.Clips[i].Coordinates, rounded(scale*left.At(i, k)/math.Sqrt(mass)))
		}
		for j, mass := range columnMass {
			s.Words[j].Coordinates = append(s.Words[j].Coordinates, rounded(scale*right.At(j, k)/math.Sqrt(mass)))
		}
	}
	return nil
}

// rounded keeps the digits that are the same on every processor. Adding 0 takes the sign off a zero.
func rounded(v float64) float64 { return math.Round(v*1e9)/1e9 + 0 }

// Uneven lists the clips that the speakers of some language did not name. Their places are partly due to that.
func (t Table) Uneven() []string {
	languages, named := t.Languages(), map[[2]string]bool{}
	for _, r := range t.Responses {
		named[[2]string{r.Language, r.Clip}] = true
	}
	return slices.DeleteFunc(t.Clips(), func(clip string) bool {
		return !slices.ContainsFunc(languages, func(language string) bool { return !named[[2]string{language, clip}] })
	})
}
