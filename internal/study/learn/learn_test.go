package learn

import (
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/timeline"
)

// relabelled returns the clips with the labels of one verb, under a name and with roles that no lexicon knows.
func relabelled(t *testing.T, clips []*Clip, folder, verb string) (out []*Clip) {
	for _, c := range clips {
		labels, err := timeline.ReadLabels(testenv.Path("corpus", "data", folder, c.name+".labels.json"))
		if err != nil {
			t.Fatal(err)
		}
		labels.Verbs, labels.Events, labels.Relations = []string{"ξ " + verb}, eventsOf(labels, verb), nil
		for i := range labels.Events {
			e := &labels.Events[i]
			e.Verb = labels.Verbs[0]
			for k := range e.Roles {
				e.Roles[k].Name = []string{"wer", "was", "key"}[k]
			}
		}
		own := *c
		own.labels = labels
		out = append(out, &own)
	}
	return out
}

func read(t *testing.T, folder string) []*Clip {
	reader := Reader{Jobs: 2, Warn: func(message string) { t.Log(message) }}
	clips, err := reader.Read(t.Context(), Task{Verb: "lift", Predicates: predicates.Signatures()}, testenv.Path("corpus", "data", folder))
	if err != nil {
		t.Fatal(err)
	}
	return clips
}

func TestLearnedVerbsCarryOverToOtherMovies(t *testing.T) {
	clean, pixel := read(t, "clean"), read(t, "pixel")
	for name, spoil := range map[string]func([]*Clip){
		"right labels": func([]*Clip) {},
		"keys off by 0.1 s, and one label wrong": func(clips []*Clip) {
			sign := 1
			for _, c := range clips {
				for i := range c.labels.Events {
					c.labels.Events[i].Key += 3 * sign
					sign = -sign
				}
			}
			first := slices.IndexFunc(clips, func(c *Clip) bool { return len(c.labels.Events) > 0 })
			clips[first].labels.Events[0].Key = 5
		},
	} {
		text := ""
		for _, verb := range rubric.MainVerbs() {
			clips := relabelled(t, clean, "clean", verb)
			spoil(clips)
			result, err := Task{Verb: "ξ " + verb, Predicates: predicates.Signatures()}.Learn(t.Context(), clips)
			if err != nil {
				t.Fatal(err)
			}
			if conditions := strings.Count(result.Definition, "and ") + 2; conditions > 14 {
				t.Errorf("%s: %d conditions are too many to read:\n%s", name, conditions, result.Definition)
			}
			text += result.Definition
		}
		lexicon, err := events.Parse(predicates.Signatures(), events.File{Name: "learned.ev", Text: text})
		if err != nil {
			t.Fatal(err)
		}
		var total corpus.Counts
		for _, verb := range rubric.MainVerbs() {
			for _, c := range relabelled(t, pixel, "pixel", verb) {
				found, err := lexicon.Match(c, c.labels.Verbs)
				if err != nil {
					t.Fatal(err)
				}
				total = total.Add(c.compare(found).Verbs["ξ "+verb])
			}
		}
		t.Logf("%s: F1 %.3f", name, total.F1())
		if !(total.F1() >= 0.9) {
			t.Errorf("%s: %+v on pixel, F1 %.3f, from\n%s", name, total, total.F1(), text)
		}
	}
}

// A coder in ELAN marks a stretch and no key. The learned events must overlap such stretches.
func TestLearningFromPeriods(t *testing.T) {
	clips := relabelled(t, read(t, "clean"), "clean", "lift")
	for _, c := range clips {
		for i := range c.labels.Events {
			e := &c.labels.Events[i]
			at := int64(float64(e.Key) / c.fps * 1000)
			e.Period, e.Key = &timeline.Period{Start: at - 200, End: at + 800}, e.Key+c.count(0.3)
		}
	}
	result, err := Task{Verb: "ξ lift", Predicates: predicates.Signatures()}.Learn(t.Context(), clips)
	if err != nil {
		t.Fatal(err)
	}
	if !(result.F1() >= 0.9) {
		t.Errorf("%+v from\n%s", result.Counts, result.Definition)
	}
}
