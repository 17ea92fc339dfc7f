package naming

import (
	"math"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/study/reliability"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/testenv"
	"gonum.org/v1/gonum/floats"
)

func studyTable(t *testing.T) Table {
	table, _, err := ReadFile(testenv.Path("examples", "study", "answers.csv"))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func applyingIn(table Table, name, part string) Definition {
	d := Definition{Name: name, Verdicts: map[string]Verdict{}}
	for _, clip := range table.Clips() {
		d.Verdicts[clip] = Verdict{Applies: strings.Contains(clip, part)}
	}
	return d
}

func TestFiguresMatchThoseOfR(t *testing.T) {
	rscript := testenv.Program(t, "Rscript")
	if exec.Command(rscript, "-e", "library(MASS)").Run() != nil {
		testenv.Program(t, "R's package MASS")
	}
	out, err := exec.Command(rscript, "testdata/figures.R", testenv.Path("examples", "study", "answers.csv")).Output()
	if err != nil {
		t.Fatal(err)
	}
	table := studyTable(t)
	space, err := table.Space(0.5)
	if err != nil {
		t.Fatal(err)
	}
	dutch, fit := table.Agreement()[0], table.Fit(Word{"Dutch", "zetten"}, []Definition{applyingIn(table, "on", "put-on")}, score.Bootstrap{})
	ours := map[string][]float64{
		"agreement": {float64(dutch.Observed), float64(dutch.Kappa), float64(dutch.Alpha)},
		"fit":       {float64(fit.Definitions[0].R), float64(fit.Ceiling)},
	}
	for k := range 3 {
		ours["inertia"] = append(ours["inertia"], space.Axes[k].Inertia)
		for _, clip := range space.Clips {
			axis := "axis" + strconv.Itoa(k+1)
			ours[axis] = append(ours[axis], clip.Coordinates[k])
		}
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		theirs, got := make([]float64, len(fields)-1), ours[fields[0]]
		for i, field := range fields[1:] {
			theirs[i], _ = strconv.ParseFloat(field, 64)
		}
		if floats.Dot(theirs, got) < 0 && strings.HasPrefix(line, "axis") { // an axis may point either way
			floats.Scale(-1, theirs)
		}
		if delete(ours, fields[0]); !floats.EqualApprox(got, theirs, 1e-7) {
			t.Errorf("%s: got %v, and R %v", fields[0], got, theirs)
		}
	}
	if len(ours) > 0 {
		t.Errorf("R did not print %v", ours)
	}
}

// The data are those of Krippendorff's worked example with four coders and missing values.
func TestAlphaAllowsForMissingLabels(t *testing.T) {
	var units [][]string
	for unit := range strings.FieldsSeq("111 2232 3333 3333 2222 1234 4444 1121 2222 555 11 3") {
		units = append(units, strings.Split(unit, ""))
	}
	if m := reliability.Measure(units); m.Units != 11 || math.Abs(float64(m.Alpha)-0.743) > 0.0005 {
		t.Errorf("%+v", m)
	}
}

func TestRivalsAreRankedAndToldApart(t *testing.T) {
	table := studyTable(t)
	fit := table.Fit(Word{"Dutch", "hangen"}, []Definition{applyingIn(table, "wall", "on-wall"), applyingIn(table, "hang", "hang-")}, score.Bootstrap{Resamples: 200, Level: 0.95})
	best, other := fit.Definitions[0], fit.Definitions[1]
	if best.Name != "hang" || other.Rank != 2 || other.Behind <= 0 || len(best.Misfits) != 0 {
		t.Errorf("%+v", fit.Definitions)
	}
	if len(fit.Telling) != 2 || fit.Telling[0].Clip != "placement-hang-from-ceiling" || other.Misfits[0].Clip != fit.Telling[0].Clip {
		t.Errorf("telling clips %+v, misfits %+v", fit.Telling, other.Misfits)
	}
}

func TestAMapNamesEveryClipAndWordWithoutOverlap(t *testing.T) {
	space, err := studyTable(t).Space(0.5)
	if err != nil {
		t.Fatal(err)
	}
	chart := space.Chart([2]int{1, 2}, nil)
	chart.Width = 672
	labels, text := chart.Canvas().Labels(), ""
	for i, label := range labels {
		text += label.Text + "\n"
		for _, other := range labels[:i] {
			if label.Box.Overlaps(other.Box) {
				t.Errorf("%q lies on %q", label.Text, other.Text)
			}
		}
	}
	for _, clip := range space.Clips {
		if !strings.Contains(text, clip.Clip) {
			t.Errorf("%s is not named", clip.Clip)
		}
	}
	for _, word := range space.Words {
		if strings.Contains(text, word.String()) != (len(word.Extent) > 0) {
			t.Errorf("%v has the extent %v", word, word.Extent)
		}
	}
}
