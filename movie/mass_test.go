package movie_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/movie"
)

func TestMassIsReadAndWritten(t *testing.T) {
	for keys, want := range map[string]map[string]float64{
		`"mass": null,`: nil,
		`"mass": {},`:   nil,
		`"Mass": {"hand": 4, "cafe\u0301": "0.5", "7": null, "object-2": 1e3},`: {"hand": 4, "café": 0.5, "object-2": 1000},
		`"mass": {"hand": 1e9, "wall, left": 1e9, "café": 2e9, "7": 1e10},`:     {"hand": 1e9, "wall, left": 1e9, "café": 2e9, "7": 1e10},
	} {
		m, warnings, err := readCast(keys, nil)
		if err != nil || len(warnings) > 0 {
			t.Fatalf("%s: %v %v", keys, err, warnings)
		}
		again, _, err := movie.Read(bytes.NewReader(written(t, m)), "again.json", movie.Overrides{})
		if err != nil || !maps.Equal(m.Mass, want) || !maps.Equal(again.Mass, want) {
			t.Errorf("%s: read %v, and then %v, %v", keys, m.Mass, again, err)
		}
		if got := m.MassesOf(m.Objects[:2]); want != nil && !slices.Equal(got, []float64{want["hand"], want["wall, left"]}) {
			t.Errorf("%s: the first two objects weigh %v", keys, got)
		}
	}
}

func TestBadMassesAreRefusedWhereTheyStand(t *testing.T) {
	for masses, want := range map[string]string{
		`{"hnad": 4}`:             `did you mean "hand"`,
		`{"hand": 0}`:             `the mass of "hand" is 0; it must be from`,
		`{"hand": -1}`:            `the mass of "hand" is -1`,
		`{"hand": "4 kg"}`:        `the mass of "hand" must be a finite number`,
		`{"hand": 1, "hand": 2}`:  `given twice`,
		`{"hand": 1e4, "7":1e-3}`: `may differ by a factor of 1e+06`,
		`{"hand": 1e7}`:           `what is not listed weighs as much as its lines are long, which is up to 3`,
	} {
		if _, _, err := readCast(`"mass": `+masses+`,`, nil); err == nil || !strings.HasPrefix(err.Error(), "m.json:2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q on line 2", masses, err, want)
		}
	}
}

func TestARemarkAboutMassIsIgnored(t *testing.T) {
	for remark, listed := range map[string]int{`"light"`: 0, `12`: 0, `{"unit": "kg"}`: 0, `{"unit": "kg", "hand": 2}`: 1} {
		m, warnings, err := readCast(`"mass": `+remark+`,`, nil)
		if err != nil || len(m.Mass) != listed || len(warnings) != 1 || !strings.Contains(warnings[0].Message, "is ignored") {
			t.Errorf("%s: %v, %v", remark, warnings, err)
		}
	}
}
