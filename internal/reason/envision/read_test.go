package envision

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestFaultsInADevice(t *testing.T) {
	good, err := fs.ReadFile(Examples(), "circuit-breaker.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{`abigail-device/1`, `abigail-device/2`, `:2:\d+: the format is "abigail-device/2"`},
		{`"springs"`, `"spring"`, `:18:\d+: unknown key "spring"; did you mean "springs"`},
		{`"name": "hook"`, `"name": "lever"`, `:7:\d+: the body "lever" is declared twice`},
		{`"Hot", "E"`, `"E", "E"`, `:7:\d+: the hook landmark "E" is declared twice`},
		{`["Q", "U", "S", "M", "V"]`, `[]`, `:8:\d+: "landmarks" needs at least 1 item`},
		{`["lever", "hook"]`, `["lever", "hok"]`, `:11:\d+: unknown body "hok"; did you mean "hook"`},
		{`["lever", "hook"], "through": [["A", "E"], ["A", "T"]]`, `["lever", "lever"], "through": [["A", "A"], ["A", "B"]]`, `two different bodies`},
		{`[["A", "E"], ["A", "T"]]`, `[["A", "E"]]`, `"through" needs at least 2 items`},
		{`[["A", "E"], ["A", "T"]]`, `[["A", "E"], ["A", "E"]]`, `lever-stop must go on the same way`},
		{`["X", "C"]`, `["X", "Hot"]`, `:12:\d+: cam-follower must go on the same way`},
		{`["X", "C"]`, `["C", "X"]`, `:12:\d+: unknown lever landmark "C"`},
		{`["+", "-"]`, `["+", "+"]`, `:12:\d+: .* must be \["-", "\+"\] or \["\+", "-"\]`},
		{`["-", "0"]`, `["left", "0"]`, `"pushes" needs`},
		{`"pushes": "+"`, `"pushes": "0"`, `:16:\d+: "pushes" must be`},
		{`"pushes": "+"`, `"pushes": "+", "pushes": "-"`, `given twice`},
		{`"at": "S"`, `"at": "M"`, `pushrod starts behind pushrod-stop`},
		{`, "neutral": "N"`, ``, `:19:\d+: no lever landmark is named here`},
		{`"lever": "L0", `, ``, `"at" needs a landmark for lever`},
		{`"hook=hot", "pushrod-spring"`, `"hook=hit"`, `unknown drive "hook=hit"; did you mean "hook=hot"`},
		{`"name": "trip",`, `"name": "trip", "touching": ["push-pair"],`, `push-pair does not pass through the start`},
		{`, "finger"]`, `]`, `each stage must change something`},
	} {
		_, err := Read("d.json", []byte(strings.Replace(string(good), c[0], c[1], 1)))
		if err == nil || !strings.HasPrefix(err.Error(), "d.json:") || !regexp.MustCompile(c[2]).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func FuzzRead(f *testing.F) {
	paths, _ := fs.Glob(Examples(), "*.json")
	for _, path := range paths {
		data, _ := fs.ReadFile(Examples(), path)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := Read("d.json", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "d.json") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		for _, scenario := range d.Scenarios() {
			if e, err := d.Envision(ctx, Options{Scenario: scenario, MaxStates: 200}); err == nil {
				if _, err := json.Marshal(e); err != nil || e.WriteText(io.Discard, true) != nil || e.Picture().WriteSVG(io.Discard) != nil {
					t.Fatalf("the result cannot be written: %v", err)
				}
			}
		}
	})
}
