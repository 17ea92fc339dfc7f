package importer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
)

// files has the contents of some files, by their paths.
type files map[string]string

// outcome is an imported movie as its reader sees it, with the notes in one text.
type outcome struct {
	*movie.Movie
	notes string
}

// try imports as a mapping says, in a folder of the files.
func try(t testing.TB, mapping string, contents files) (outcome, error) {
	folder := t.TempDir()
	for name, text := range contents {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	m, err := parseMapping(filepath.Join(folder, "map.json"), []byte(mapping))
	if err != nil {
		return outcome{}, err
	}
	return run(t, m, "")
}

// run imports, and checks that the result can be written and read back.
func run(t testing.TB, m Mapping, stdin string) (o outcome, err error) {
	result, notes, err := Import(t.Context(), m, strings.NewReader(stdin))
	if err != nil {
		return o, err
	}
	for _, note := range notes {
		o.notes += note.Text + "\n"
	}
	var text bytes.Buffer
	if err = movie.Write(&text, result); err == nil {
		o.Movie, _, err = movie.Read(&text, "result", movie.Overrides{})
	}
	if err != nil {
		t.Fatalf("the imported movie is not valid: %v", err)
	}
	return o, nil
}

func imported(t *testing.T, mapping string, contents files) outcome {
	t.Helper()
	o, err := try(t, mapping, contents)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// one returns a mapping with one input, and further fields.
func one(path, fields string) string {
	return fmt.Sprintf(`{"inputs": [{"path": %q}]%s}`, path, strings.TrimSuffix(", "+fields, ", "))
}

func sample(t *testing.T, path, fields string) outcome {
	t.Helper()
	return imported(t, one(testenv.Shared(t, "real", "formats", path), fields), nil)
}

// expect checks a segment in the file's coordinates, to a hundredth. With no coordinates, it must not be seen.
func (o outcome) expect(t *testing.T, frame int, id string, want ...float64) {
	t.Helper()
	i := slices.Index(o.SegmentIDs, id)
	if i < 0 || frame >= len(o.Frames) {
		t.Fatalf("no segment %q in frame %d: there are %d frames of %q", id, frame, len(o.Frames), o.SegmentIDs)
	}
	var got []float64
	if s := o.Frames[frame][i]; s.Seen() {
		got = []float64{s.A.X, o.FilePoint(s.A).Y, s.B.X, o.FilePoint(s.B).Y}
	}
	if !slices.EqualFunc(got[:min(len(got), max(len(want), 1))], want, func(a, b float64) bool { return math.Abs(a-b) < 0.01 }) {
		t.Errorf("frame %d, %s: got %v, want %v", frame, id, got, want)
	}
}

func (o outcome) expectNotes(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(o.notes, phrase) {
			t.Errorf("no %q in the notes:\n%s", phrase, o.notes)
		}
	}
}

func (o outcome) expectObjects(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, object := range o.Objects {
		got = append(got, object.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("objects %q, want %q", got, want)
	}
}

func refused(t *testing.T, mapping string, contents files, want string) {
	t.Helper()
	if _, err := try(t, mapping, contents); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s %.200q\n got %v\nwant %s", mapping, contents, err, want)
	}
}

func TestMerging(t *testing.T) {
	o := imported(t, `{"inputs": [{"path": "a.csv"}, {"path": "b.csv", "offset": 2, "scale": 2, "shift": [10, 100], "y_axis": "up"}, {"path": "a.csv", "offset": -1}],
		"scenery": {"ground": [[0, 9, 5, 9]]}, "objects": {"pair": ["s", "s-2"]}, "tags": {"pair": ["long"]}}`,
		files{"a.csv": "frame,segment,x1,y1,x2,y2\n1,s,1,2,3,4\n", "b.csv": "frame,segment,x1,y1,x2,y2\n3,s,1,2,3,4\n"})
	o.expect(t, 0, "s")
	o.expect(t, 1, "s", 1, 2, 3, 4)
	o.expect(t, 5, "s-2", 12, 96, 16, 92)
	o.expect(t, 0, "s-3", 1, 2, 3, 4)
	o.expect(t, 5, "ground", 0, 9, 5, 9)
	o.expectObjects(t, "pair", "ground-2")
	o.expectNotes(t, "30 fps is assumed", "no floor is given", "taken or reserved")
	if len(o.Frames) != 6 || !o.YDown || len(o.Objects[0].Tags) != 1 {
		t.Errorf("got %+v", o.Movie)
	}
}

func TestOtherRatesArePlacedByTime(t *testing.T) {
	text := "frame,segment,x1,y1,x2,y2\n"
	for frame := range 1000 {
		text += fmt.Sprintf("%d,s,%[1]d,0,-1,1\n", frame)
	}
	o := imported(t, `{"fps": 30, "inputs": [{"path": "a.csv", "fps": 120}, {"path": "a.csv", "fps": 10}]}`, files{"a.csv": text})
	o.expect(t, 249, "s", 996)
	o.expect(t, 250, "s")
	o.expect(t, 2999, "s-2", 999)
}

var badMappings = map[string]string{
	`"balls": {"a": {"radios": 1}}`:      `did you mean "radius"`,
	`"limbs": [["a"]]`:                   "at least two",
	`"limbs": [["a", "bb"]]`:             `no keypoint is called "bb"`,
	`"balls": {"a": {}}`:                 "radius",
	`"boxes": {"b": {"corners": ["a"]}}`: "two or more",
	`"people": [2]`:                      "nobody is called",
	`"people": {"ann": [1, 1]}`:          "picked twice",
	`"people": true`:                     `"people" must be`,
	`"skeleton": "body52"`:               `did you mean "body25"`,
	`"skeleton": "coco17"`:               "has 17 keypoints, but the file has 2",
	`"scale": 0`:                         "above 0",
	`"scale": 1e300`:                     "beyond the limit",
	`"offset": -5`:                       "check the offset",
	`"ground": "low"`:                    `"ground" must be`,
	`"scenery": {"x": [[1, 1, 1, 1]]}`:   "zero length",
	`"objects": {"x": ["z*"]}`:           "no segment or object fits",
	`"tags": {"x": ["y"]}`:               `the objects are: "animal"`,
	`"min_confidence": 2`:                "lower --min-confidence",
}

const twoPoints = "track,frame_idx,a.x,a.y,a.score,b.x,b.y,b.score\n,0,1,2,1,3,4,1\n"

func TestBadMappings(t *testing.T) {
	for fields, want := range badMappings {
		refused(t, one("a.csv", fields), files{"a.csv": twoPoints}, want)
	}
}

func TestAWholeNumberIsOneNameHoweverItIsWritten(t *testing.T) {
	var got []Name
	if err := json.Unmarshal([]byte(`[3, 3.0, 30.00, 3.50, "3.0"]`), &got); err != nil || !slices.Equal(got, []Name{"3", "3", "30", "3.50", "3.0"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestStrayKeys(t *testing.T) {
	for mapping, want := range map[string]string{
		one("a.csv", `"limb": []`):                                    `"limb" is not known and is ignored; did you mean "limbs"`,
		one("a.csv", `"path": "b.csv"`):                               `it belongs in an item of "inputs"`,
		one("a.csv", `"balls": {"a": {"radius": 1, "size": [1, 1]}}`): `"size"`,
		one("a.csv", `"plane": "xy"`):                                 `"plane" is ignored, since no input`,
		`{"inputs": [{"path": "a.csv", "ground": 3}]}`:                "it belongs in the top level",
		`{"inputs": [{"path": "a.csv", "task": 3}]}`:                  `"task" is ignored, since the format sleap`,
	} {
		imported(t, mapping, files{"a.csv": twoPoints}).expectNotes(t, want)
	}
	if o := imported(t, one("a.csv", `"comment": "mine", "min_confidence": 0`), files{"a.csv": twoPoints}); strings.Contains(o.notes, "ignored") {
		t.Error(o.notes)
	}
}

func TestInterrupt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Import(ctx, Mapping{Inputs: []Input{{Path: Stdin}}}, strings.NewReader(twoPoints)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMovieSurvivesTableAndSVG(t *testing.T) {
	want, _, err := movie.ReadFile(testenv.Path("corpus", "data", "cartoon", "paper.json.gz"), movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	contents := files{}
	for n, frame := range want.Frames {
		page := "<svg>"
		for i, s := range frame {
			fmt.Fprintf(&table, "%d,%d,%v,%v,%v,%v\n", n, i, s.A.X, -s.A.Y, s.B.X, -s.B.Y)
			page += fmt.Sprintf(`<path id="s%d" transform="scale(1,-1)" d="M%v %v %v %v"/>`, i, s.A.X, s.A.Y, s.B.X, s.B.Y)
		}
		contents[fmt.Sprintf("svg/%d.svg", n)] = page + "</svg>"
	}
	contents["a.csv"] = "frame,segment,x1,y1,x2,y2\n" + table.String()
	for _, path := range []string{"a.csv", "svg"} {
		if got := imported(t, one(path, ""), contents); !slices.EqualFunc(got.Frames, want.Frames, slices.Equal) || got.Ground.Level != want.Ground.Level {
			t.Errorf("%s gives another movie", path)
		}
	}
}
