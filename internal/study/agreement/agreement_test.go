package agreement

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/study/annotation"
	"pgregory.net/rapid"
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

func compare(t *testing.T, p Pair, overlap float64) *Report {
	r, err := Compare([]Pair{p}, Options{Overlap: overlap})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNeighboursAreAllThatCanBeLinked(t *testing.T) {
	items := rapid.SliceOf(rapid.Custom(func(t *rapid.T) item {
		start, length := 100*rapid.Int64Range(0, 30).Draw(t, "start"), 100*rapid.Int64Range(0, 9).Draw(t, "length")
		return item{group: rapid.SampledFrom([]string{"", "cup", "lid"}).Draw(t, "group"), start: start, end: start + length}
	}))
	rapid.Check(t, func(t *rapid.T) {
		as, bs := items.Draw(t, "a"), items.Draw(t, "b")
		near, _ := neighbours([2][]item{as, bs})
		for i, a := range as {
			var want []int
			for j, b := range bs {
				if -shared(a, b) <= momentMillis && (a.group == b.group || a.group == "" || b.group == "") {
					want = append(want, j)
				}
			}
			if !slices.Equal(near[i], want) {
				t.Fatalf("%d has %v, want %v", i, near[i], want)
			}
		}
	})
}

// Comparing every pair would take minutes.
func TestALongRecording(t *testing.T) {
	const count = 100_000
	c := &annotation.Coding{Events: []annotation.Event{{Verb: "carry", End: 1000 * count}}}
	for i := range int64(count - 1) {
		c.Events = append(c.Events, annotation.Event{Verb: "lift", Start: 1000 * i, End: 1000*i + 900})
	}
	if r := compare(t, Pair{Sides: [2]*annotation.Coding{c, c}}, 0.6); r.Agreed != count {
		t.Errorf("%d agreed", r.Agreed)
	}
}

func TestAHeapOfAnnotationsIsRefused(t *testing.T) {
	heap := make([]item, 4000)
	if _, err := neighbours([2][]item{heap, heap}); err == nil {
		t.Error("16 million pairs are taken")
	}
}

func TestLongerStretchesAreReported(t *testing.T) {
	p := Pair{Sides: [2]*annotation.Coding{
		{Events: []annotation.Event{{Verb: "lift", End: 3000}, {Verb: "drop", Start: 4000, End: 7000}, {Verb: "hit", Start: 8000, End: 9000}}},
		{Events: []annotation.Event{{Verb: "lift", End: 1000}, {Verb: "fall", Start: 4000, End: 5000}, {Verb: "hit", Start: 8500, End: 9500}}},
	}}
	r := compare(t, p, 0.6)
	if r.Unequal == nil || *r.Unequal != (Unequal{LongerA: 1, Overlap: 0.33}) {
		t.Fatalf("got %v", r.Unequal)
	}
	if r = compare(t, p, r.Unequal.Overlap); r.Unequal != nil || r.Sections[0].Table[[2]string{"lift", "lift"}] != 1 {
		t.Errorf("following the advice gives %+v", r)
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
	got := compare(t, Pair{Sides: [2]*annotation.Coding{a, b}, Tool: [2]bool{false, true}}, 0.6).Sections[0].Table
	want := Table{
		{"lift", "lift"}: 1, {"lift", Unmatched}: 1, {Unmatched, "lift"}: 1, {"throw", "throw"}: 1, {"fall", "fall"}: 1,
		{"drop", "throw"}: 1, {"push", Unmatched}: 1, {Unmatched, "push"}: 1, {"hit", "hit"}: 1,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
