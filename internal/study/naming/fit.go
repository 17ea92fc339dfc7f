package naming

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/study/score"
	"gonum.org/v1/gonum/stat"
)

// Verdict is what a definition says of a clip.
type Verdict struct {
	Applies bool `json:"applies"`
	// Key is the key frame of its first event, if it applies.
	Key *int `json:"key,omitempty"`
	// Failed is otherwise the first condition that the nearest miss did not meet. Unknown says that it is not false, but cannot be known.
	Failed  events.Condition `json:"failed,omitzero"`
	Unknown bool             `json:"unknown,omitempty"`
}

// Definition is a verb that is meant to say where a word is used, with its verdicts by clip.
type Definition struct {
	// Name is the verb's, and that of its file too if a rival has the same.
	Name     string             `json:"name"`
	Position string             `json:"position"`
	Verdicts map[string]Verdict `json:"-"`
}

// WordFit is how well the definitions of one word predict its use.
type WordFit struct {
	Word
	// Uses counts the answers that have the word, and Clips those that were named in its language.
	Uses  int `json:"uses"`
	Clips int `json:"clips"`
	// Ceiling is the correlation that a perfect predictor can expect, given how far the speakers agree.
	Ceiling         score.Figure   `json:"ceiling"`
	CeilingInterval score.Interval `json:"ceiling_interval"`
	// Definitions has the best first.
	Definitions []Fit         `json:"definitions"`
	Telling     []TellingClip `json:"telling_clips"`
}

// Fit is how well one definition predicts the share of speakers who used its word.
type Fit struct {
	Definition
	// Rank is shared by equals.
	Rank int `json:"rank"`
	// Applies counts the clips in which it does, and Undecided those in which that cannot be known. They count as clips in which it does not.
	Applies   int `json:"applies"`
	Undecided int `json:"undecided"`
	// Inside is the mean share of speakers where it applies, and Outside that elsewhere.
	Inside    score.Figure   `json:"share_where_it_applies"`
	Outside   score.Figure   `json:"share_elsewhere"`
	R         score.Figure   `json:"r"`
	RInterval score.Interval `json:"r_interval"`
	// Behind is the best definition's correlation less this one's. Its interval comes from the same draws for both.
	Behind         score.Figure   `json:"behind"`
	BehindInterval score.Interval `json:"behind_interval"`
	// Misfits has the worst first.
	Misfits []Misfit `json:"misfits"`
}

// Misfit is a clip in which a definition applies and most speakers did not use its word, or the other way round.
type Misfit struct {
	Clip string `json:"clip"`
	Usage
	Verdict
	// Commonest is the word that was used most for the clip.
	Commonest string `json:"commonest_word"`
}

// TellingClip is one on which rival definitions differ.
type TellingClip struct {
	Clip string `json:"clip"`
	Usage
	// Applying names those that apply.
	Applying []string `json:"applying"`
}

// sample is the clips that were named in a word's language.
type sample struct {
	clips  []string
	usage  []Usage
	shares []float64
}

// Fit sets definitions against the use of a word.
func (t Table) Fit(w Word, definitions []Definition, bootstrap score.Bootstrap) WordFit {
	s, usage := sample{}, t.Usage(w)
	f := WordFit{Word: w, Clips: len(usage)}
	for _, clip := range t.Clips() {
		if u := usage[clip]; u.Asked > 0 {
			s.clips = append(s.clips, clip)
			s.usage = append(s.usage, u)
			s.shares = append(s.shares, u.Share())
			f.Uses += u.Used
		}
	}
	commonest := t.commonest(w.Language)
	for _, d := range definitions {
		f.Definitions = append(f.Definitions, s.fit(d, commonest))
	}
	rank(f.Definitions)
	f.Ceiling, f.Telling = score.Figure(s.ceiling(slices.Repeat([]float64{1}, f.Clips))), s.telling(f.Definitions)
	s.addIntervals(&f, bootstrap)
	return f
}

// predictions returns 1 for each clip in which the definition applies, and 0 for the others.
func (s sample) predictions(d Definition) []float64 {
	predicted := make([]float64, len(s.clips))
	for i, clip := range s.clips {
		if d.Verdicts[clip].Applies {
			predicted[i] = 1
		}
	}
	return predicted
}

func (s sample) fit(d Definition, commonest map[string]string) Fit {
	f := Fit{Definition: d, R: score.Figure(correlation(s.predictions(d), s.shares, nil)), Misfits: []Misfit{}}
	for i, clip := range s.clips {
		v := d.Verdicts[clip]
		if v.Applies {
			f.Applies++
			f.Inside += score.Figure(s.shares[i])
		} else {
			f.Outside += score.Figure(s.shares[i])
			if v.Unknown {
				f.Undecided++
			}
		}
		if m := (Misfit{clip, s.usage[i], v, commonest[clip]}); m.dissent() > 0.5 {
			f.Misfits = append(f.Misfits, m)
		}
	}
	f.Inside, f.Outside = f.Inside/score.Figure(f.Applies), f.Outside/score.Figure(len(s.clips)-f.Applies)
	slices.SortStableFunc(f.Misfits, func(a, b Misfit) int { return cmp.Compare(b.dissent(), a.dissent()) })
	return f
}

// dissent is the share of speakers who went against the verdict.
func (m Misfit) dissent() float64 {
	if m.Applies {
		return Usage{m.Asked - m.Used, m.Asked}.Share()
	}
	return m.Share()
}

// rank sorts the fits, with an undefined correlation last.
func rank(fits []Fit) {
	slices.SortStableFunc(fits, func(a, b Fit) int { return cmp.Compare(b.R, a.R) })
	for i := range fits {
		fits[i].Rank, fits[i].Behind = i+1, fits[0].R-fits[i].R
		if i > 0 && cmp.Compare(fits[i].R, fits[i-1].R) == 0 {
			fits[i].Rank = fits[i-1].Rank
		}
	}
}

// telling lists the clips on which the definitions differ, those first on which the speakers are most of one mind.
func (s sample) telling(fits []Fit) []TellingClip {
	clips := []TellingClip{}
	for i, clip := range s.clips {
		c := TellingClip{Clip: clip, Usage: s.usage[i]}
		for _, f := range fits {
			if f.Verdicts[clip].Applies {
				c.Applying = append(c.Applying, f.Name)
			}
		}
		if len(c.Applying) > 0 && len(c.Applying) < len(fits) {
			clips = append(clips, c)
		}
	}
	majority := func(u Usage) float64 { return Usage{max(u.Used, u.Asked-u.Used), u.Asked}.Share() }
	slices.SortStableFunc(clips, func(a, b TellingClip) int { return cmp.Compare(majority(b.Usage), majority(a.Usage)) })
	return clips
}

// leastVariance is the variance below which shares are all the same but for rounding.
const leastVariance = 1e-20

// correlation is Pearson's, and NaN if either side never varies.
func correlation(x, y, weights []float64) float64 {
	if !(min(stat.Variance(x, weights), stat.Variance(y, weights)) > leastVariance) {
		return math.NaN()
	}
	return max(-1, min(stat.Correlation(x, y, weights), 1))
}

// ceiling is the root of the shares' reliability, ICC(1,k): the part of their variance
// that is not due to which speakers were asked. It is NaN if no clip has two speakers.
func (s sample) ceiling(weights []float64) float64 {
	var squares, freedom, reciprocals, clips float64
	for i, u := range s.usage {
		w, n := weights[i], float64(u.Asked)
		squares += w * n * s.shares[i] * (1 - s.shares[i])
		freedom += w * (n - 1)
		reciprocals += w / n
		clips += w
	}
	noise, variance := squares/freedom*reciprocals/clips, stat.Variance(s.shares, weights)
	if !(variance > leastVariance) {
		return math.NaN()
	}
	return math.Sqrt(max(0, 1-noise/variance))
}

// addIntervals draws the clips with replacement. A correlation needs a whole draw at once, where [score.Tally] can sum one clip by clip.
func (s sample) addIntervals(f *WordFit, b score.Bootstrap) {
	predicted := make([][]float64, len(f.Definitions))
	for i, fit := range f.Definitions {
		predicted[i] = s.predictions(fit.Definition)
	}
	var ceilings []float64
	rs, behind := make([][]float64, len(predicted)), make([][]float64, len(predicted))
	random, times := rand.New(rand.NewPCG(b.Seed, 0)), make([]float64, len(s.clips))
	for draw := range b.Resamples {
		clear(times)
		for range times {
			times[random.IntN(len(times))]++
		}
		ceilings = append(ceilings, s.ceiling(times))
		for i := range predicted {
			rs[i] = append(rs[i], correlation(predicted[i], s.shares, times))
			behind[i] = append(behind[i], rs[0][draw]-rs[i][draw])
		}
	}
	f.CeilingInterval = b.Interval(ceilings)
	for i := range f.Definitions {
		f.Definitions[i].RInterval, f.Definitions[i].BehindInterval = b.Interval(rs[i]), b.Interval(behind[i])
	}
}

// commonest returns, by clip, the word of a language that was used most, and of equals the first by its spelling.
func (t Table) commonest(language string) map[string]string {
	type use struct{ clip, word string }
	counts, words := map[use]int{}, map[string]string{}
	for _, r := range t.Responses {
		if r.Language != language {
			continue
		}
		for _, word := range r.Words {
			this, best := use{r.Clip, word}, use{r.Clip, words[r.Clip]}
			counts[this]++
			if cmp.Or(counts[this]-counts[best], cmp.Compare(best.word, this.word)) > 0 {
				words[r.Clip] = this.word
			}
		}
	}
	return words
}
