package stability

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/reason/chance"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"gonum.org/v1/gonum/stat"
)

// trial is a tower of Mental Jenga, with the mean answers of people and those of the authors' model.
type trial struct {
	Experiment      int
	Removed, Target string
	People          answers `json:"human"`
	Authors         answers `json:"paper_model"`
}

// answers says which bricks would fall, how many, and how responsible the removed one is for their staying.
type answers struct {
	Selection                  map[string]float64
	Prediction, Responsibility float64
}

// task has the answers to one question of one experiment.
type task struct{ people, ours, authors []float64 }

func TestChancesMatchPeopleAsWellAsTheAuthorsModelDoes(t *testing.T) {
	labels, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "real", "judgements"), "*.labels.json"))
	tasks := map[string]*task{}
	for _, path := range labels {
		trial, falls := playTrial(t, path)
		add := func(question string, people, ours, authors float64) {
			name := fmt.Sprintf("experiment %d, %s", trial.Experiment, question)
			if tasks[name] == nil {
				tasks[name] = new(task)
			}
			k := tasks[name]
			k.people, k.ours, k.authors = append(k.people, people), append(k.ours, ours), append(k.authors, authors)
		}
		count, bricks := falls[trial.Target], max(1, len(trial.People.Selection))
		for _, brick := range slices.Sorted(maps.Keys(trial.People.Selection)) {
			add("selection", trial.People.Selection[brick], falls[brick], trial.Authors.Selection[brick])
			count += falls[brick]
		}
		add("prediction", trial.People.Prediction, count, trial.Authors.Prediction)
		add("responsibility", trial.People.Responsibility, count/float64(bricks), trial.Authors.Responsibility)
	}
	var ours, authors []float64
	for _, name := range slices.Sorted(maps.Keys(tasks)) {
		k := tasks[name]
		ours, authors = append(ours, stat.Correlation(k.people, k.ours, nil)), append(authors, stat.Correlation(k.people, k.authors, nil))
		t.Logf("%s: r = %.2f, the authors' %.2f", name, ours[len(ours)-1], authors[len(authors)-1])
	}
	mean, theirs := stat.Mean(ours, nil), stat.Mean(authors, nil)
	if t.Logf("mean r = %.3f, the authors' %.3f", mean, theirs); !(mean >= theirs) {
		t.Error("the authors' model is nearer to people")
	}
}

// playTrial returns a trial, and each brick's chance of falling.
func playTrial(t *testing.T, labels string) (trial, map[string]float64) {
	must := func(err error) {
		if err != nil {
			t.Fatalf("%s: %v", labels, err)
		}
	}
	var trial trial
	data, err := os.ReadFile(labels)
	must(err)
	must(json.Unmarshal(data, &trial))
	m, _, err := movie.ReadFile(strings.Replace(labels, ".labels.json", ".json", 1), movie.Overrides{})
	must(err)
	subject, err := Choose(t.Context(), m, Request{Without: []string{trial.Removed}})
	must(err)
	chances, err := subject.Sample(t.Context(), chance.Sampling{Samples: 200, Seed: 1, Noise: chance.Fitted()}, runtime.GOMAXPROCS(0))
	must(err)
	falls := map[string]float64{}
	for _, c := range chances.Chances {
		falls[c.Name] = c.Falls
	}
	return trial, falls
}
