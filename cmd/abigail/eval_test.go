package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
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
	verbs := append(rubric.StandardVerbs(), rubric.EverydayVerbs()...)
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
		found := timeline.Relation{Relation: r.Relation, Kind: r.Kind, Span: timeline.Span{Start: shift(r.Start), End: shift(r.End)}}
		for _, name := range r.Args {
			found.Args = append(found.Args, rename(name))
		}
		if sometimes() {
			slices.Reverse(found.Args)
		}
		if r.Kind != "" && sometimes() {
			found.Kind = "resting"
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

// evalMixedLabels returns a folder in which some labels are partial and some list no verbs. Its movies are empty files.
func evalMixedLabels(t *testing.T) string {
	clips, err := corpus.Find(testenv.Shared(t, "everyday", "household"))
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for i, clip := range clips {
		labels, err := timeline.ReadLabels(clip.Labels)
		if err != nil {
			t.Fatal(err)
		}
		if labels.Partial = i%2 == 0; i%5 == 0 {
			labels.Verbs = nil
		}
		stem := filepath.Join(folder, clip.Name)
		if err := errors.Join(atomicfile.Write(stem+".labels.json", labels.Write), os.WriteFile(stem+".json", nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestEvalAgreesWithTheReferenceScorer(t *testing.T) {
	python, scorer := testenv.Program(t, "python3"), testenv.Shared(t, "score.py")
	labels, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "movies"), "*", "*.labels.json"))
	mixed := evalMixedLabels(t)
	folders := []string{testenv.Shared(t, "real", "movies"), testenv.Shared(t, "everyday"), mixed}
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
		_, table, _ := strings.Cut(strings.TrimSpace(string(reference)), " F1\n")
		lines := strings.Split(table, "\n")
		want := strings.Fields(lines[len(lines)-1])
		for _, line := range lines[:len(lines)-1] {
			want = append(want, strings.Join(strings.Fields(line), " "))
		}
		if folder == mixed { // its rows also count the everyday verbs in labels without "verbs", which the reference's do not
			isEveryday := func(row string) bool { return slices.Contains(rubric.EverydayVerbs(), strings.Fields(row)[0]) }
			got, want = slices.DeleteFunc(got, isEveryday), slices.DeleteFunc(want, isEveryday)
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", folder, got, want)
		}
	}
}
