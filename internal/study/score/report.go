package score

import (
	"cmp"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/study/batch"
)

// Format is the value of a report's "format" field.
const Format = "abigail-evaluation/1"

// noEvent stands in the confusion table for the absence of an event.
const noEvent = "(none)"

// Report is the scores of a corpus. It is good until its tally is closed.
type Report struct {
	Format string `json:"format"`
	batch.Provenance
	// ResultLexicons holds the lexicon hashes of the analyses that were scored. There should be one.
	ResultLexicons []string `json:"result_lexicons"`
	// Unsought lists the verbs that were missed in an analysis that had not looked for them.
	Unsought []string `json:"unsought_verbs,omitempty"`
	Movies   int      `json:"movies"`
	// Corrected counts the clips that were perceived with a corrections file, so that their scores are not perception's alone.
	Corrected int `json:"corrected,omitempty"`
	// Failures counts the clips without a result, and those whose labels could not be read, which are not among the Movies.
	Failures         int               `json:"failures"`
	Summary          Summary[Figure]   `json:"summary"`
	SummaryIntervals Summary[Interval] `json:"summary_intervals"`
	// MeanVerbF1 gives each verb that was labelled or found the same weight.
	MeanVerbF1  Figure         `json:"mean_verb_f1"`
	Bootstrap   Bootstrap      `json:"bootstrap"`
	Verbs       []Row          `json:"verbs"`
	Relations   []Row          `json:"relations"`
	Kinds       []KindRow      `json:"kinds"`
	Tags        []TagRow       `json:"tags"`
	Confusion   []Confusion    `json:"confusion"`
	Timing      []Timing       `json:"timing"`
	Sensitivity []VariationRow `json:"sensitivity,omitempty"`

	tally *Tally
}

// Row is the score of one verb or relation.
type Row struct {
	Name string `json:"name"`
	corpus.Counts
	Precision         Figure   `json:"precision"`
	Recall            Figure   `json:"recall"`
	F1                Figure   `json:"f1"`
	PrecisionInterval Interval `json:"precision_interval"`
	RecallInterval    Interval `json:"recall_interval"`
	F1Interval        Interval `json:"f1_interval"`
}

// KindRow is the score of one kind of support, in labelled frames.
type KindRow struct {
	Name           string   `json:"name"`
	Hit            int      `json:"hit"`
	Missed         int      `json:"missed"`
	Recall         Figure   `json:"recall"`
	RecallInterval Interval `json:"recall_interval"`
}

// TagRow is the score of the clips that have a tag.
type TagRow struct {
	Tag    string `json:"tag"`
	Movies int    `json:"movies"`
	Summary[Figure]
}

// Confusion counts the events that are labelled as one verb and were found as another, as the same, or as [noEvent].
type Confusion struct {
	Labelled string `json:"labelled"`
	Found    string `json:"found"`
	Count    int    `json:"count"`
}

// Timing says how far a verb's matched events lie from their labels, in milliseconds.
type Timing struct {
	Verb    string `json:"verb"`
	Matches int    `json:"matches"`
	// Mean has a sign: above zero is late. The others are of the error's size.
	Mean       float64 `json:"mean_ms"`
	MeanSize   float64 `json:"mean_absolute_ms"`
	MedianSize int     `json:"median_absolute_ms"`
	MaxSize    int     `json:"max_absolute_ms"`
}

// VariationRow counts what one variation of the settings changed.
type VariationRow struct {
	Variation     string `json:"variation"`
	Clips         int    `json:"clips"`
	Events        int    `json:"events"`
	SupportFrames int    `json:"support_frames"`
}

// Report works out the scores.
func (t *Tally) Report(provenance batch.Provenance, b Bootstrap) (*Report, error) {
	drawn, err := b.resample(t)
	if err != nil {
		return nil, err
	}
	r := &Report{
		Format: Format, Provenance: provenance, ResultLexicons: jsonrows.List(t.lexicons), Movies: t.movies, Corrected: t.corrected, Failures: t.failures,
		Summary: t.all.summary(t.keys), Unsought: t.unsought, Bootstrap: b, Sensitivity: t.variations, tally: t,
		Verbs: []Row{}, Relations: []Row{}, Kinds: []KindRow{}, Tags: []TagRow{}, Confusion: []Confusion{}, Timing: []Timing{},
	}
	headline := func(i int) Interval {
		return b.interval(drawn, func(d totals) float64 { return float64(d.summary(t.keys).List()[i]) })
	}
	r.SummaryIntervals = Summary[Interval]{headline(0), headline(1), headline(2), headline(3), headline(4), headline(5)}
	r.addRows(drawn)
	for _, tag := range slices.Sorted(maps.Keys(t.tags)) {
		r.Tags = append(r.Tags, TagRow{tag, t.tags[tag].clips, t.tags[tag].counts.summary(t.keys)})
	}
	names := r.ConfusionNames()
	for _, labelled := range names {
		if offsets := t.offsets[labelled]; offsets != nil {
			r.Timing = append(r.Timing, timingOf(labelled, offsets))
		}
		for _, found := range names {
			if count := t.confusion[[2]string{labelled, found}]; count > 0 {
				r.Confusion = append(r.Confusion, Confusion{labelled, found, count})
			}
		}
	}
	return r, nil
}

func (r *Report) addRows(drawn []totals) {
	keys := r.tally.keys
	further := slices.SortedFunc(slices.Values(keys[standardEnd:]), func(a, b key) int { return cmp.Compare(a.name, b.name) })
	for _, k := range slices.Concat(keys[:relationsEnd], further) {
		i := slices.Index(keys, k)
		of := func(measure func(corpus.Counts) float64) Interval {
			return r.Bootstrap.interval(drawn, func(d totals) float64 { return measure(d[i]) })
		}
		c := r.tally.all[i]
		if c == (corpus.Counts{}) {
			continue
		}
		row := Row{k.name, c, Figure(c.Precision()), Figure(c.Recall()), Figure(c.F1()), of(corpus.Counts.Precision), of(corpus.Counts.Recall), of(corpus.Counts.F1)}
		switch k.of {
		case ofRelation:
			r.Relations = append(r.Relations, row)
		case ofKind:
			r.Kinds = append(r.Kinds, KindRow{k.name, c.Hit, c.Missed, row.Recall, row.RecallInterval})
		default:
			r.Verbs = append(r.Verbs, row)
			r.MeanVerbF1 += row.F1
		}
	}
	r.MeanVerbF1 /= Figure(len(r.Verbs))
}

// ConfusionNames returns the rows, and so the columns, of the confusion table.
func (r *Report) ConfusionNames() []string {
	var names []string
	for _, row := range r.Verbs {
		names = append(names, row.Name)
	}
	return append(names, noEvent)
}

func timingOf(verb string, offsets map[int]int) Timing {
	t, sizes := Timing{Verb: verb}, map[int]int{}
	sum, sumOfSizes := 0, 0
	for offset, count := range offsets {
		size := max(offset, -offset)
		sizes[size] += count
		t.Matches += count
		t.MaxSize = max(t.MaxSize, size)
		sum += offset * count
		sumOfSizes += size * count
	}
	tenths := func(sum int) float64 { return math.Round(10*float64(sum)/float64(t.Matches))/10 + 0 } // adding 0 takes the sign off a zero
	t.Mean, t.MeanSize = tenths(sum), tenths(sumOfSizes)
	seen := 0
	for _, size := range slices.Sorted(maps.Keys(sizes)) {
		if 2*seen < t.Matches {
			t.MedianSize = size
		}
		seen += sizes[size]
	}
	return t
}

// Shown picks, from something of each headline figure, what is shown to people.
// The figures that need labels of their own are left out where the corpus has none.
func Shown[T any](r *Report, all []T) []T {
	var shown []T
	for i, figure := range r.Summary.List() {
		if i < alwaysShown || figure.Defined() {
			shown = append(shown, all[i])
		}
	}
	return shown
}

// Figure returns a headline figure, or the F1 of a verb or relation, by its name.
func (r *Report) Figure(name string) Figure {
	if i := slices.Index(SummaryNames(), name); i >= 0 {
		return r.Summary.List()[i]
	}
	for _, row := range slices.Concat(r.Verbs, r.Relations) {
		if row.Name == name {
			return row.F1
		}
	}
	return Figure(math.NaN())
}

// Disagreements returns how many there are in all clips.
func (r *Report) Disagreements() int { return r.tally.disagreements }

// EachClip visits the clips in order, until visit returns an error.
func (r *Report) EachClip(visit func(Clip) error) error {
	return r.tally.eachClip(func(c spooledClip) error { return visit(c.Clip) })
}

// Millis returns the time at which a frame of the clip begins.
func (c Clip) Millis(frame int) int64 { return timebase.RateOf(c.FPS).Millis(frame) }

// WriteJSON writes the report, then every disagreement, then every clip.
func (r *Report) WriteJSON(w io.Writer) error {
	type listed struct {
		Clip string  `json:"clip"`
		Time float64 `json:"time_s"`
		corpus.Disagreement
	}
	out := jsonrows.NewStream(w)
	jsonrows.Fields(out, r)
	out.StartList("disagreements")
	first := r.EachClip(func(c Clip) error {
		for _, d := range c.Disagreements {
			jsonrows.Row(out, listed{c.Name, float64(c.Millis(d.Frame)) / 1000, d})
		}
		return nil
	})
	out.StartList("clips")
	second := r.EachClip(func(c Clip) error {
		c.Movie, c.Labels, c.Disagreements = batch.Portable(c.Movie), batch.Portable(c.Labels), nil
		jsonrows.Row(out, c)
		return nil
	})
	return cmp.Or(first, second, out.Close())
}
