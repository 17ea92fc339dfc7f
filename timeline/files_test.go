package timeline

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
)

const analysisText = `{"format": "abigail-analysis/1",
 "movie": "a \"[{,:<&>",
 "fps": 30,
 "frames": 9,
`

func sampleAnalysis() *Analysis {
	return &Analysis{
		Movie: `a "[{,:<&>`, FPS: 30, Frames: 9,
		Relations: []Relation{
			{Relation: Supported, Args: []string{"컵"}, Span: Span{0, 3}},
			{Relation: Supports, Args: []string{"ground", "컵"}, Span: Span{0, 3}},
		},
		Events: []Event{{Verb: "fall", Roles: Roles{{"patient", "컵"}}, Span: Span{4, 8}, Key: 8}},
	}
}

func TestAnalysisIsWrittenARowALine(t *testing.T) {
	var out bytes.Buffer
	if err := sampleAnalysis().Write(&out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{analysisText, `"objects": [],`, `"unknown": [],`, "\n  " + `{"relation":"supports","args":["ground","컵"],"start":0,"end":3}],` + "\n"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in\n%s", want, &out)
		}
	}
	read, err := ParseAnalysis("a.json", out.Bytes())
	if err != nil || !reflect.DeepEqual(read.Events, sampleAnalysis().Events) {
		t.Errorf("read back %+v, %v", read, err)
	}
}

func TestCorpusLabelsSurviveWriting(t *testing.T) {
	count := 0
	err := filepath.WalkDir(testenv.Path("corpus", "data"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".labels.json") {
			return err
		}
		labels, err := ReadLabels(path)
		if err != nil {
			return err
		}
		var out bytes.Buffer
		if err := labels.Write(&out); err != nil {
			return err
		}
		again, err := ParseLabels(path, out.Bytes())
		if count++; !reflect.DeepEqual(labels, again) {
			t.Errorf("%s changed", path)
		}
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("read %d files: %v", count, err)
	}
}

func TestLabelWithoutKeyGetsAPeriod(t *testing.T) {
	labels, err := ParseLabels("l", []byte(`{"fps":30,"frames":90,"events":[{"verb":"lift","start":1,"end":9},{"verb":"drop","key":0}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if lift, drop := labels.Events[0], labels.Events[1]; *lift.Period != (Period{34, 334}) || lift.Key != 5 || drop.Period != nil {
		t.Errorf("got %+v and %+v", lift, drop)
	}
}

var badLabels = map[string]string{
	`{"stable":true}`:          `"events" is missing`,
	`{"fps":0,"events":[]}`:    `"fps" must be a rate above 0`,
	`{"frames":0,"events":[]}`: `"frames" must be the number`,
	`{"evnets":[]}`:            `did you mean "events"?`,
	`{"format":"abigail-movie/1","fps":30,"frames":9}`:                                                        `"format" is "abigail-movie/1"`,
	`{"fps":30,"frames":9}`:                                                                                   `"events" is missing`,
	`{"fps":30,"frames":9,"events":[{"verb":"lift"}]}`:                                                        `events[0]: give a "key"`,
	`{"fps":30,"frames":9,"events":[{"key":3}]}`:                                                              `events[0]: "verb" is missing`,
	`{"fps":30,"frames":9,"events":[{"verb":"a","key":-3}]}`:                                                  `frame -3 is before the first`,
	`{"fps":30,"frames":9,"events":[],"objects":[{"name":"a"},{"name":"a"}]}`:                                 `objects[1]: two objects`,
	`{"fps":30,"frames":9,"events":[],"objects":[{"name":"a\u0007"}]}`:                                        `control character`,
	`{"fps":30,"frames":9,"events":[],"relations":[{"relation":"supports","args":["a"]}]}`:                    `must name 2, not 1`,
	`{"fps":30,"frames":9,"events":[],"relations":[{"relation":"supported","args":["a"],"start":5,"end":4}]}`: `comes before the start`,
}

func TestBadLabelsAreRefused(t *testing.T) {
	for text, want := range badLabels {
		if _, err := ParseLabels("l.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "l.json:") {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseFiles(f *testing.F) {
	for text := range badLabels {
		f.Add([]byte(text))
	}
	f.Add([]byte(analysisText + `"events":[{"verb":"fall","roles":{"patient":"a"},"start":1,"end":2,"key":2}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var out bytes.Buffer
		if analysis, err := ParseAnalysis("a", data); err == nil {
			if err := analysis.Write(&out); err != nil {
				t.Fatal(err)
			}
			if _, err := ParseAnalysis("again", out.Bytes()); err != nil {
				t.Fatal(err)
			}
		}
		if labels, err := ParseLabels("l", data); err == nil && labels.Events == nil {
			t.Fatal("labels without events were accepted")
		}
	})
}
