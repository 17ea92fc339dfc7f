package agreement

import (
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/reliability"
)

// codedAs gives each letter of a text a second of its own. A dot is no annotation.
func codedAs(letters string, late int64) *annotation.Coding {
	c := &annotation.Coding{}
	for i, letter := range strings.Split(letters, "") {
		if start := int64(1000*i) + late; letter != "." {
			c.Events = append(c.Events, annotation.Event{Verb: letter, Start: start, End: start + 800})
		}
	}
	return c
}

func TestAPanelIsMeasuredOverLinkedAnnotations(t *testing.T) {
	tool := make([]bool, 3)
	report, err := ComparePanel([]string{"a", "b", "c"}, []Clip{
		{"all", []*annotation.Coding{codedAs("xxy.y", 0), codedAs("xyy.y", 50), codedAs("xx.yy", 100)}, tool},
		{"two", []*annotation.Coding{codedAs("xy", 0), nil, codedAs("x.", 0)}, tool},
	}, Options{Overlap: 0.6})
	if err != nil {
		t.Fatal(err)
	}
	want := reliability.Measure([][]string{
		{"x", "x", "x"}, {"x", "y", "x"}, {"y", "y", Unmatched}, {"y", "y", "y"}, {Unmatched, Unmatched, "y"}, {"x", "x"}, {"y", Unmatched},
	})
	near := func(a, b float64) bool { return a-b < 1e-12 && b-a < 1e-12 }
	if report.Units != want.Units || !near(float64(report.Kappa), float64(want.Kappa)) || !near(float64(report.Alpha), float64(want.Alpha)) {
		t.Errorf("got %+v, want %+v", report.Measures, want)
	}
	ab, ac, bc := report.Pairs[0], report.Pairs[1], report.Pairs[2]
	if ab.Clips != 1 || ac.Clips != 2 || ac.B != "c" || !near(float64(report.MeanKappa), float64(ab.Kappa+ac.Kappa+bc.Kappa)/3) {
		t.Errorf("%+v", report)
	}
}
