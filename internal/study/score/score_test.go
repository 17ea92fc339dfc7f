package score

import (
	"errors"
	"reflect"
	"testing"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/timeline"
)

// clipWith has one labelled lift at frame 10 of 10 a second, and finds one event, or fails if verb is "".
func clipWith(tag, verb string, key int) (s Scored, failure error) {
	s.Labels = &timeline.Labels{FPS: 10, Frames: 50, Tags: []string{tag}, Events: []timeline.LabelledEvent{{Verb: "lift", Key: 10}}}
	if verb == "" {
		s.Comparison = corpus.Compare(s.Labels, nil)
		return s, errors.New("cut short")
	}
	s.Result = &perceiver.Result{Analysis: &timeline.Analysis{Events: []timeline.Event{{Verb: verb, Key: key}}}}
	s.Comparison = corpus.Compare(s.Labels, s.Result.Analysis)
	return s, nil
}

func reportOn(t *testing.T, fill func(add func(tag, verb string, key int))) *Report {
	tally, err := NewTally()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tally.Close)
	fill(func(tag, verb string, key int) {
		s, failure := clipWith(tag, verb, key)
		if err := tally.Add(s, "", failure); err != nil {
			t.Fatal(err)
		}
	})
	report, err := tally.Report(batch.Provenance{}, Bootstrap{Resamples: 1000, Level: 0.95, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestReport(t *testing.T) {
	r := reportOn(t, func(add func(string, string, int)) {
		add("easy", "lift", 12)
		add("easy", "lift", 9)
		add("easy", "lift", 10)
		add("hard", "push", 11)
		add("hard", "drop", 40)
		add("hard", "", 0)
	})
	confusion := []Confusion{{"lift", "lift", 3}, {"lift", "push", 1}, {"lift", noEvent, 2}, {noEvent, "drop", 1}}
	if !reflect.DeepEqual(r.Confusion, confusion) || r.Timing[0] != (Timing{"lift", 3, 33.3, 100, 100, 200}) {
		t.Errorf("confusion %v, timing %v", r.Confusion, r.Timing)
	}
	if r.Summary.Main != 0.6 || r.Summary.Other != 0 || r.Summary.Relations.Defined() || r.MeanVerbF1.String() != "0.222" {
		t.Errorf("summary %v, mean %v", r.Summary, r.MeanVerbF1)
	}
	if r.Tags[0].Main != 1 || r.Tags[1].Main != 0 || r.Failures != 1 || r.Disagreements() != 5 {
		t.Errorf("tags %v, %d failures, %d disagreements", r.Tags, r.Failures, r.Disagreements())
	}
}

func TestEveryDrawnCorpusIsAsLargeAsTheRealOne(t *testing.T) {
	r := reportOn(t, func(add func(string, string, int)) {
		add("a", "", 0)
		add("a", "lift", 10)
		add("a", "lift", 10)
	})
	drawn, err := Bootstrap{Resamples: 2700}.resample(r.tally)
	if err != nil {
		t.Fatal(err)
	}
	var withMisses [4]int
	for _, corpus := range drawn {
		if lifts := corpus[0]; lifts.Hit+lifts.Missed != 3 {
			t.Fatalf("a corpus has %+v", lifts)
		}
		withMisses[corpus[0].Missed]++
	}
	for misses, want := range []int{800, 1200, 600, 100} { // three draws with a chance of a third each
		if got := withMisses[misses]; got < want-75 || got > want+75 {
			t.Errorf("%d corpora have %d misses, not about %d", got, misses, want)
		}
	}
}

func TestIntervalsResampleClips(t *testing.T) {
	r := reportOn(t, func(add func(string, string, int)) {
		for range 200 {
			add("a", "lift", 10)
			add("a", "", 0)
		}
	})
	// A share of 400 coin tosses has a standard error of 0.025, so its interval is 0.5 ± 0.049.
	if got := r.Verbs[0].RecallInterval; got[0] < 0.44 || got[0] > 0.46 || got[1] < 0.54 || got[1] > 0.56 {
		t.Errorf("recall lies in %v", got)
	}
}
