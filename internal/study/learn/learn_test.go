package learn

import (
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/timeline"
)

// relabelled returns the clips with the labels of some verbs as those of one, under a name and with roles that no lexicon knows.
func relabelled(clips []*Clip, verbs ...string) (out []*Clip) {
	for _, c := range clips {
		var labelled []timeline.LabelledEvent
		for _, verb := range verbs {
			labelled = append(labelled, eventsOf(c.labels, verb)...)
		}
		own := c.withEvents(labelled)
		own.labels.Verbs, own.labels.Relations = []string{"ξ " + verbs[0]}, nil
		for i := range labelled {
			e := &labelled[i]
			e.Verb, e.Roles = own.labels.Verbs[0], slices.Clone(e.Roles)
			for k := range e.Roles {
				e.Roles[k].Name = []string{"wer", "was", "key"}[k]
			}
		}
		out = append(out, own)
	}
	return out
}

// observed keeps the clips of each folder, which no test changes.
var observed = map[string][]*Clip{}

func read(t *testing.T, folder string) []*Clip {
	return readAt(t, testenv.Path("corpus", "data", folder))
}

// readAt observes a folder's clips, and gives each all its labels.
func readAt(t *testing.T, path string) []*Clip {
	if observed[path] != nil {
		return observed[path]
	}
	files := clips.Find([]string{path}, clips.Options{})
	all, err := task("").Read(t.Context(), perceiver.Corpus{Files: files, Jobs: 2, Warn: func(string) {}})
	for i := 0; err == nil && i < len(all); i++ {
		all[i].labels, err = timeline.ReadLabels(clips.LabelsBeside(files[i].Path))
	}
	if err != nil {
		t.Fatal(err)
	}
	observed[path] = all
	return all
}

func task(verb string) Task { return Task{Verb: verb, Predicates: predicates.Signatures()} }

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
			clips := relabelled(clean, verb)
			spoil(clips)
			result, err := task("ξ "+verb).Learn(t.Context(), clips)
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
			for _, c := range relabelled(pixel, verb) {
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

func learned(t *testing.T, task Task, clips []*Clip) *Result {
	t.Helper()
	result, err := task.Learn(t.Context(), clips)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func matches(t *testing.T, r *Result, c *Clip) []timeline.Event {
	t.Helper()
	lexicon, err := events.Parse(predicates.Signatures(), events.File{Name: "learned.ev", Text: r.Definition})
	if err != nil {
		t.Fatal(err)
	}
	found, err := lexicon.Match(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func scoreOn(t *testing.T, r *Result, clips []*Clip) (total corpus.Counts) {
	for _, c := range clips {
		total = total.Add(c.compare(matches(t, r, c)).Verbs[r.Verb])
	}
	return total
}

// People let go later than simulated figures do, and their dribbles are shorter than any simulated throw.
func TestLearnedVerbsCarryOverToMotionCapture(t *testing.T) {
	captured := readAt(t, testenv.Shared(t, "real", "movies"))
	var total corpus.Counts
	for _, verb := range rubric.MainVerbs() {
		only := func(clips []*Clip) (out []*Clip) {
			for _, c := range clips {
				if own := *c; judges(c.labels, verb) {
					task(verb).label(&own, c.labels)
					out = append(out, &own)
				}
			}
			return out
		}
		total = total.Add(scoreOn(t, learned(t, task(verb), only(read(t, "clean"))), only(captured)))
	}
	if t.Logf("F1 %.3f", total.F1()); !(total.F1() >= 0.93) {
		t.Errorf("%+v", total)
	}
}

// A coder in ELAN marks a stretch and no key, and often no roles. The learned events must overlap such stretches.
func TestLearningFromPeriods(t *testing.T) {
	for _, hasRoles := range []bool{true, false} {
		clips := relabelled(read(t, "clean"), "lift")
		for _, c := range clips {
			for i := range c.labels.Events {
				e := &c.labels.Events[i]
				at := int64(float64(e.Key) / c.fps * 1000)
				if e.Period, e.Key = (&timeline.Period{Start: at - 200, End: at + 800}), e.Key+c.count(0.3); !hasRoles {
					e.Roles = nil
				}
			}
		}
		if result := learned(t, task("ξ lift"), clips); !(result.F1() >= 0.9) {
			t.Errorf("with roles %v: %+v from\n%s", hasRoles, result.Counts, result.Definition)
		}
	}
}

func TestTwoSensesFromLabels(t *testing.T) {
	result := learned(t, task("ξ catch"), relabelled(read(t, "clean"), "catch", "drop"))
	if got := scoreOn(t, result, relabelled(read(t, "pixel"), "catch", "drop")); result.Senses != 2 || !(got.F1() >= 0.9) {
		t.Errorf("%+v on pixel, from\n%s", got, result.Definition)
	}
}

// Labels that mark nothing in particular can be fitted in part, and only cross-validation shows that the fit is chance.
func TestCrossValidationSeesThroughChance(t *testing.T) {
	clips := read(t, "clean")
	cv := task("blick")
	cv.Folds = 3
	arbitrary := speak(clips, 1, func(c *Clip) []string {
		if slices.Index(clips, c)%7 == 3 {
			return []string{"blick"}
		}
		return nil
	})
	result := learnedByName(t, cv, clips, arbitrary)
	if v := result.CrossValidation; v.Folds != 3 || v.Hit+v.Missed != 6 || v.F1() > 0.35 || result.F1() < v.F1()+0.25 {
		t.Errorf("%+v in cross-validation, and %+v on its own clips", v, result.Counts)
	}
}
