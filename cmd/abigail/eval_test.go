package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/timeline"
)

// evalSpoil turns labels into an analysis with mistakes of every kind, since perception makes too few to test a scorer.
func evalSpoil(l *timeline.Labels, random *rand.Rand) *timeline.Analysis {
	a := &timeline.Analysis{FPS: l.FPS, Frames: l.Frames}
	sometimes := func() bool { return random.IntN(6) == 0 }
	shift := func(frame int) int { return frame + random.IntN(21) - 10 }
	rename := func(name string) string {
		if name == "ground" || random.IntN(36) == 0 {
			return name
		}
		return "found-" + name
	}
	for _, o := range l.Objects {
		if sometimes() {
			o.Segments = o.Segments[random.IntN(len(o.Segments)):]
		}
		a.Objects = append(a.Objects, timeline.Object{Name: "found-" + o.Name, Segments: o.Segments})
	}
	verbs := rubric.StandardVerbs()
	for _, e := range l.Events {
		for range random.IntN(4) {
			found := timeline.Event{Verb: e.Verb, Key: shift(e.Key)}
			if sometimes() {
				found.Verb = verbs[random.IntN(len(verbs))]
			}
			for _, role := range e.Roles {
				found.Roles = append(found.Roles, timeline.Role{Name: role.Name, Object: rename(role.Object)})
			}
			a.Events = append(a.Events, found)
		}
	}
	for _, r := range l.Relations {
		found := timeline.Relation{Relation: r.Relation, Span: timeline.Span{Start: shift(r.Start), End: shift(r.End)}}
		for _, name := range r.Args {
			found.Args = append(found.Args, rename(name))
		}
		if sometimes() {
			slices.Reverse(found.Args)
		}
		a.Relations = append(a.Relations, found)
	}
	return a
}

func evalWriteSpoilt(t *testing.T, folder, results string) {
	clips, err := corpus.Find(folder)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, clip := range clips {
		labels, err := timeline.ReadLabels(clip.Labels)
		if err == nil && random.IntN(8) > 0 { // the others failed
			err = atomicfile.Write(filepath.Join(results, clip.Name+".json"), evalSpoil(labels, random).Write)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestEvalAgreesWithTheReferenceScorer(t *testing.T) {
	python, scorer := testenv.Program(t, "python3"), testenv.Shared(t, "score.py")
	labels, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "movies"), "*", "*.labels.json"))
	folders := []string{testenv.Shared(t, "real", "movies")}
	for _, path := range labels {
		folders = append(folders, filepath.Dir(path))
	}
	for _, folder := range slices.Compact(folders) {
		results := t.TempDir()
		evalWriteSpoilt(t, folder, results)
		reference, err := exec.Command(python, scorer, "movies", folder, "--results", results).Output()
		if err != nil {
			t.Fatal(err)
		}
		out, _ := exec.Command("abigail", "eval", folder, "--results", results, "--format", "json", "--resamples", "0").Output() // the failed clips give status 1
		var report struct {
			Summary          map[string]*float64
			Verbs, Relations []struct {
				Name string
				corpus.Counts
			}
		}
		if err := json.Unmarshal(out, &report); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, row := range slices.Concat(report.Verbs, report.Relations) {
			got = append(got, fmt.Sprintf("%s %d %d %d %.3f", row.Name, row.Hit, row.Missed, row.False, row.F1()))
		}
		for _, name := range score.SummaryNames() {
			if figure := report.Summary[name]; figure != nil {
				got = append(got, fmt.Sprintf("%s=%.3f", name, *figure))
			}
		}
		_, table, _ := bytes.Cut(reference, []byte(" F1\n"))
		if got, want := strings.Join(got, " "), strings.Join(strings.Fields(string(table)), " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", folder, got, want)
		}
	}
}
