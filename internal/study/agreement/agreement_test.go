package agreement

import (
	"maps"
	"math"
	"testing"

	"github.com/abigail/abigail/internal/study/annotation"
)

// The expected figures are from R: loglin(table, list(1, 2), start = ones with the last cell 0, fit = TRUE).
func TestKappaAgreesWithLoglin(t *testing.T) {
	names, table := []string{"drop", "lift", "throw", Unmatched}, Table{}
	for i, row := range [][]int{{20, 3, 0, 4}, {2, 15, 1, 2}, {0, 2, 8, 5}, {3, 1, 2, 0}} {
		for j, count := range row {
			if count > 0 {
				table[[2]string{names[i], names[j]}] = count
			}
		}
	}
	m := table.Measure()
	for _, pair := range [][2]float64{{float64(m.Observed), 0.6323529412}, {float64(m.Expected), 0.2674023769}, {float64(m.Kappa), 0.4981596347}} {
		if !(math.Abs(pair[0]-pair[1]) < 1e-8) {
			t.Errorf("got %v, want %v", pair[0], pair[1])
		}
	}
	const chance = (23*22 + 18*20 + 10*9) / (51.0 * 51)
	if want := (43/51.0 - chance) / (1 - chance); !(math.Abs(float64(m.KappaLinked)-want) < 1e-8) {
		t.Errorf("kappa of the linked is %v, want %v", m.KappaLinked, want)
	}
	if m.A != 62 || m.B != 57 || m.Linked != 51 || m.Agreed != 43 {
		t.Errorf("counts: %+v", m)
	}
}

func TestKappaAtTheEdges(t *testing.T) {
	for want, table := range map[string]Table{
		"1.000":  {{"a", "a"}: 3, {"b", "b"}: 1},
		"-1.000": {{"a", "b"}: 2, {"b", "a"}: 2},
		"0.000":  {{"a", Unmatched}: 2},
		"-":      {{"a", "a"}: 5},
	} {
		if got := table.Measure().Kappa.String(); got != want {
			t.Errorf("%v: kappa is %s, want %s", table, got, want)
		}
	}
	if (Table{}).Measure().Kappa.Defined() {
		t.Error("an empty table has a kappa")
	}
}

func TestLinking(t *testing.T) {
	event := func(verb, subject string, start, end int64) annotation.Event {
		return annotation.Event{Verb: verb, Subject: subject, Start: start, End: end}
	}
	objects := []string{"cup", "lid"}
	a := &annotation.Coding{Objects: objects, Open: true, Events: []annotation.Event{
		event("lift", "cup", 0, 1000), event("lift", "cup", 2000, 3000), // overlaps of 60% and just under
		event("throw", "cup", 4000, 5000), event("fall", "cup", 4100, 5000), // at once
		event("drop", "cup", 6000, 7000), event("push", "cup", 8000, 9000), event("hit", "cup", 9900, 9900),
	}}
	b := &annotation.Coding{Objects: objects, Events: []annotation.Event{
		event("lift", "cup", 400, 1000), event("lift", "cup", 2401, 3000),
		event("fall", "cup", 4000, 5000), event("throw", "cup", 4100, 5000),
		event("throw", "cup", 6000, 7000), event("push", "lid", 8000, 9000), event("hit", "cup", 10_000, 10_500),
		event("bounce", "cup", 0, 10), // which the coder never used
	}}
	got := Compare([]Pair{{Sides: [2]*annotation.Coding{a, b}, Tool: [2]bool{false, true}}}, Options{Overlap: 0.6}).Sections[0].Table
	want := Table{
		{"lift", "lift"}: 1, {"lift", Unmatched}: 1, {Unmatched, "lift"}: 1, {"throw", "throw"}: 1, {"fall", "fall"}: 1,
		{"drop", "throw"}: 1, {"push", Unmatched}: 1, {Unmatched, "push"}: 1, {"hit", "hit"}: 1,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
