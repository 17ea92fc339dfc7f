package score

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/internal/rubric/pairing"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/sensitivity"
	"github.com/abigail/abigail/timeline"
)

// Clip is what a report keeps of one clip.
type Clip struct {
	Name string `json:"name"`
	// Movie and Labels are paths as the user gave them.
	Movie         string                  `json:"movie"`
	Labels        string                  `json:"labels"`
	InputSHA256   string                  `json:"input_sha256,omitempty"`
	Corrections   *timeline.Corrections   `json:"corrections,omitempty"`
	FPS           float64                 `json:"fps,omitempty"`
	Failure       string                  `json:"failure,omitempty"`
	Disagreements []corpus.Disagreement   `json:"disagreements,omitempty"`
	Sensitivity   []sensitivity.Variation `json:"sensitivity,omitempty"`
}

// spooledClip is a line of a tally's temporary file. Counts is nil if the clip's labels could not be read.
type spooledClip struct {
	Clip
	Counts []entry
}

// Tally sums up clips. What is needed clip by clip waits in a temporary file, so that memory does not grow with the corpus.
type Tally struct {
	spool   *os.File
	spooled *bufio.Writer
	// corrected counts the clips that were perceived with corrections.
	corrected int

	// keys lists what is counted, and each clip's counts refer to it by index.
	keys []key
	all  totals
	tags map[string]*tagTally

	confusion map[[2]string]int
	// offsets counts, by verb, the matches with each timing error in milliseconds.
	offsets    map[string]map[int]int
	variations []VariationRow
	// lexicons holds the distinct lexicon hashes of the analyses.
	lexicons                        []string
	unsought                        []string
	movies, failures, disagreements int
}

type tagTally struct {
	clips  int
	counts totals
}

// NewTally starts an empty tally, which must be closed.
func NewTally() (*Tally, error) {
	spool, err := os.CreateTemp("", "abigail-eval-*")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file; set TMPDIR to a folder that can be written: %w", err)
	}
	os.Remove(spool.Name()) // where this works while the file is open, not even a kill leaves it behind
	return &Tally{
		spool: spool, spooled: bufio.NewWriter(spool), keys: standardKeys(), all: make(totals, standardEnd),
		tags: map[string]*tagTally{}, confusion: map[[2]string]int{}, offsets: map[string]map[int]int{},
	}, nil
}

// Close removes the temporary file.
func (t *Tally) Close() {
	t.spool.Close()
	os.Remove(t.spool.Name())
}

// Add counts a clip. failure says why it has no result, if it has none.
func (t *Tally) Add(s Scored, inputSum string, failure error) error {
	clip := spooledClip{Clip: Clip{Name: s.Name, Movie: s.Path, Labels: s.LabelsPath, InputSHA256: inputSum}}
	if failure = cmp.Or(s.Err, failure); failure != nil {
		clip.Failure = batch.PortableError(failure, s.Path, s.LabelsPath)
		t.failures++
	}
	if s.Err == nil {
		clip.FPS, clip.Disagreements = s.Labels.FPS, s.Comparison.Disagreements
		t.disagreements += len(clip.Disagreements)
		clip.Counts = t.addCounts(s)
		t.addConfusion(s)
	}
	if s.Result != nil {
		clip.Sensitivity, clip.Corrections = s.Result.Sensitivity, s.Result.Corrections
		if clip.Corrections != nil {
			t.corrected++
		}
		t.addVariations(clip.Sensitivity)
		t.addUnsought(clip.Disagreements, s.Result.Verbs)
		if hash := s.Result.LexiconHash; hash != "" && !slices.Contains(t.lexicons, hash) {
			t.lexicons = append(t.lexicons, hash)
		}
	}
	return json.NewEncoder(t.spooled).Encode(clip)
}

func (t *Tally) addCounts(s Scored) []entry {
	var entries []entry
	add := func(k key, c corpus.Counts) {
		if !slices.Contains(t.keys, k) {
			t.keys = append(t.keys, k)
		}
		entries = append(entries, entry{slices.Index(t.keys, k), c})
	}
	add(objectsKey, s.Comparison.Objects)
	for verb, counts := range s.Comparison.Verbs {
		add(key{ofVerb, verb}, counts)
	}
	for relation, counts := range s.Comparison.Relations {
		add(key{ofRelation, relation}, counts)
	}
	for _, kind := range slices.Sorted(maps.Keys(s.Comparison.Kinds)) { // sorted, since their shares are summed in this order
		add(key{ofKind, kind}, s.Comparison.Kinds[kind])
	}
	for _, verb := range rubric.EverydayVerbs() {
		if counts, scored := s.Comparison.Verbs[verb]; scored && !s.VerbsAssumed {
			add(everydayKey, counts)
		}
	}
	if s.Result == nil && len(s.Labels.Events) == 0 {
		add(key{ofVerb, rubric.MainVerbs()[0]}, corpus.Counts{Missed: 1}) // or failing would be a perfect score
	}
	t.movies, t.all = t.movies+1, t.all.add(entries, 1)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(s.Labels.Tags))) {
		if t.tags[name] == nil {
			t.tags[name] = &tagTally{}
		}
		t.tags[name].clips++
		t.tags[name].counts = t.tags[name].counts.add(entries, 1)
	}
	return entries
}

// addConfusion counts the matches, and pairs each missed event with a false one that befell the same thing at that time.
func (t *Tally) addConfusion(s Scored) {
	for _, pair := range s.Comparison.Pairs {
		labelled := s.Labels.Events[pair.Labelled]
		t.confusion[[2]string{labelled.Verb, labelled.Verb}]++
		if t.offsets[labelled.Verb] == nil {
			t.offsets[labelled.Verb] = map[int]int{}
		}
		frames, _ := rubric.Offset(labelled, s.Result.Events[pair.Found], s.Labels.FPS)
		t.offsets[labelled.Verb][int(math.Round(1000*frames/s.Labels.FPS))]++
	}
	events := map[corpus.Fault][]corpus.Disagreement{}
	for _, d := range s.Comparison.Disagreements {
		if d.Verb != "" {
			events[d.Fault] = append(events[d.Fault], d)
		}
	}
	missed, extra := events[corpus.Missed], events[corpus.False]
	labelled, found := make([]timeline.LabelledEvent, len(missed)), make([]timeline.Event, len(extra))
	for i, d := range missed {
		labelled[i] = s.Labels.Events[d.Event]
	}
	for j, d := range extra {
		found[j] = s.Result.Events[d.Event]
	}
	ofMissed, ofExtra := rubric.Pair(labelled, found, s.Labels.FPS, func(i, j int) bool {
		return missed[i].Verb != extra[j].Verb && samePatient(missed[i].Roles, extra[j].Roles)
	})
	for i, j := range ofMissed {
		cell := [2]string{missed[i].Verb, noEvent}
		if j != pairing.Unpaired {
			cell[1] = extra[j].Verb
		}
		t.confusion[cell]++
	}
	for j, i := range ofExtra {
		if i == pairing.Unpaired {
			t.confusion[[2]string{noEvent, extra[j].Verb}]++
		}
	}
}

func samePatient(labelled, found timeline.Roles) bool {
	patient := labelled.Get("patient")
	return patient == "" || patient == found.Get("patient")
}

// addUnsought notes the missed verbs that an analysis did not look for, if it says which it did.
func (t *Tally) addUnsought(disagreements []corpus.Disagreement, sought []string) {
	for _, d := range disagreements {
		isMissedEvent := d.Verb != "" && d.Fault == corpus.Missed
		notSought := len(sought) > 0 && !slices.Contains(sought, d.Verb)
		if isMissedEvent && notSought && !slices.Contains(t.unsought, d.Verb) {
			t.unsought = append(t.unsought, d.Verb)
		}
	}
}

func (t *Tally) addVariations(variations []sensitivity.Variation) {
	for _, v := range variations {
		i := slices.IndexFunc(t.variations, func(row VariationRow) bool { return row.Variation == v.Title() })
		if i < 0 {
			i = len(t.variations)
			t.variations = append(t.variations, VariationRow{Variation: v.Title()})
		}
		row := &t.variations[i]
		if len(v.Changes) > 0 || v.Failure != "" {
			row.Clips++
		}
		for _, change := range v.Changes {
			if change.Verb != "" {
				row.Events++
			} else if change.Relation != "" {
				row.SupportFrames += change.Len()
			}
		}
	}
}

// eachClip reads the clips back, in order.
func (t *Tally) eachClip(visit func(spooledClip) error) error {
	if err := t.spooled.Flush(); err != nil {
		return err
	}
	decoder := json.NewDecoder(io.NewSectionReader(t.spool, 0, math.MaxInt64))
	for decoder.More() {
		var clip spooledClip
		if err := decoder.Decode(&clip); err != nil {
			return err
		}
		if err := visit(clip); err != nil {
			return err
		}
	}
	return nil
}
