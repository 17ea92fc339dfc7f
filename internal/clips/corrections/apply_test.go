package corrections_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// room has a table (segments 0 to 2) with a box (3 to 6) and a lid (7 to 10) on it, and a crate (11 to 14) on the floor.
// Unless they are named, perception calls them object-1, object-3, object-4 and object-2.
func room(named bool) *movie.Movie {
	s := film.New(0.3)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("box", film.Box(0.3, 0.3), film.Still(0, 0.7))
	s.Add("lid", film.Box(0.2, 0.1), film.Still(0, 1))
	s.Add("crate", film.Box(0.4, 0.4), film.Still(2, 0))
	if !named {
		s.Objects = nil
	}
	return s.Movie
}

func clip(t *testing.T, name string) *movie.Movie {
	t.Helper()
	m, _, err := movie.ReadFile(testenv.Path("corpus", "data", "clean", name+".json.gz"), movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// corrected saves a file, reads it again, and perceives a movie under it.
func corrected(t *testing.T, m *movie.Movie, f *corrections.File) (*movie.Movie, *timeline.Analysis) {
	t.Helper()
	m, err := parse(t, string(f.Encode())).Apply(t.Context(), m, movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	analysis, err := abigail.Perceive(t.Context(), m, abigail.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m, analysis
}

// cast words the objects in the order of their names, with a star on those that are marked as corrected.
func cast(a *timeline.Analysis) string {
	var words []string
	for _, o := range a.Objects {
		word := fmt.Sprint(o.Name, o.Segments, strings.Join(o.Tags, "+"))
		if o.Corrected {
			word += "*"
		}
		words = append(words, word)
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestOtherObjectsKeepTheirNames(t *testing.T) {
	for _, c := range []struct {
		named      bool
		text, want string
	}{
		{false, `{}`, "object-1[0 1 2] object-2[11 12 13 14] object-3[3 4 5 6] object-4[7 8 9 10]"},
		{false, `{"objects": {"desk": ["object-1"]}, "tags": {"object-3": ["wood"]}}`, "desk[0 1 2]* object-2[11 12 13 14] object-3[3 4 5 6]wood* object-4[7 8 9 10]"},
		{false, `{"objects": {"desk": ["object-1", "object-3"]}}`, "desk[0 1 2 3 4 5 6]* object-2[11 12 13 14] object-4[7 8 9 10]"},
		{false, `{"objects": {"top": [1]}}`, "object-1[0 2] object-2[11 12 13 14] object-3[3 4 5 6] object-4[7 8 9 10] top[1]*"},
		{false, `{"objects": {"object-2": ["object-3"], "object-3": ["object-2"]}}`, "object-1[0 1 2] object-2[3 4 5 6]* object-3[11 12 13 14]* object-4[7 8 9 10]"},
		{true, `{"objects": {"box": ["box", "lid"]}}`, "box[3 4 5 6 7 8 9 10]* crate[11 12 13 14] table[0 1 2]"},
		{true, `{"objects": {"leg": [0], "rest": ["table"]}}`, "box[3 4 5 6] crate[11 12 13 14] leg[0]* lid[7 8 9 10] rest[1 2]*"},
		{true, `{"objects": {"leg": [0], "crate": null}}`, "box[3 4 5 6] leg[0]* lid[7 8 9 10] object-1[11 12 13 14]* table[1 2]"},
	} {
		if _, got := corrected(t, room(c.named), parse(t, c.text)); cast(got) != c.want {
			t.Errorf("%s gives %s, want %s", c.text, cast(got), c.want)
		}
	}
}

func TestRenamingChangesOnlyNames(t *testing.T) {
	m := clip(t, "move-clean-1")
	_, plain := corrected(t, m, parse(t, `{}`))
	_, renamed := corrected(t, m, parse(t, `{"objects": {"ann": ["agent-1"], "cup": ["object-2"]}}`))
	words := func(a *timeline.Analysis) string { return fmt.Sprint(a.Relations, a.Events, a.Objects[0].Parts) }
	if want := strings.NewReplacer("agent-1", "ann", "object-2", "cup").Replace(words(plain)); words(renamed) != want || len(plain.Events) == 0 {
		t.Errorf("got %s, want %s", words(renamed), want)
	}
}

func TestJoiningThingsMakesNoAgentOfThem(t *testing.T) {
	m, f := clip(t, "move-clean-2"), parse(t, `{"objects": {"both": ["object-2", "object-3"]}}`)
	baked, err := f.Bake(t.Context(), m, movie.Overrides{})
	if err != nil || !slices.Equal(baked.Agents, []string{"agent-1"}) {
		t.Errorf("the agents to be written are %q: %v", baked.Agents, err)
	}
	m, _ = corrected(t, m, f)
	observed, err := abigail.Observe(t.Context(), m, abigail.Options{})
	if err != nil || !strings.Contains(strings.Join(observed.Warnings(), ""), `makes one thing of "both", whose lines do not keep their places`) {
		t.Errorf("got %v, and no warning that the two part", err)
	}
}

func TestABagThatIsJoinedToItsSwingingHandleIsStillLifted(t *testing.T) {
	s, way := film.New(3), film.Eased(0, 0, 0, 1, 0, 0, 2, 0.5, 0.6)
	s.Add("bag", film.Box(0.3, 0.3), way)
	s.Add("handle", film.Line(0, 0, 0.2, 0), way.Plus(0.15, 0.3))
	s.Redraw("handle", func(f int, lines []movie.Segment) []movie.Segment {
		lines[0].B = lines[0].A.Add(movie.Point{X: 0.2}.Rotate(-min(1.2, max(0, float64(f-30)/15))))
		return lines
	})
	s.Add("hand", film.Hand(0.1), film.Eased(0, -0.5, 0.8, 0.8, 0, 0.3).Then(1, way.Plus(0, 0.3)))
	_, got := corrected(t, s.Movie, parse(t, `{"objects": {"bag": ["bag", "handle"]}}`))
	if !slices.ContainsFunc(got.Events, func(e timeline.Event) bool { return e.Verb == "lift" && e.Roles.Get("patient") == "bag" }) {
		t.Errorf("got %+v and %v", got.Objects, got.Events)
	}
}

func TestTwoTracksOfOneThingAreSpliced(t *testing.T) {
	s, way := film.New(3), film.Eased(0, 0, 0.7, 1, 0, 0.7, 2, 1, 1.2)
	s.Add("hand", film.Box(0.12, 0.1), film.Eased(0, -0.4, 1.2, 0.7, 0, 0.8).Then(1, way.Plus(0, 0.1)))
	s.Add("cup", film.Box(0.1, 0.12), way)
	s.Add("cup again", film.Box(0.1, 0.12), way)
	s.Track(0.001)
	s.Hide("cup", 33, 90)
	s.Hide("cup again", 0, 32)
	s.Agents, s.Mass = []string{"hand"}, map[string]float64{"cup": 2, "cup again": 2}
	was, f := fmt.Sprint(s.Frames), parse(t, `{"objects": {"cup": ["cup", "cup again"]}}`)
	_, joined := corrected(t, s.Movie, f)
	if err := f.Group("mug", joined.Objects[1].Segments, joined.Objects); err != nil {
		t.Fatal(err)
	}
	m, got := corrected(t, s.Movie, f)
	lifted := slices.ContainsFunc(got.Events, func(e timeline.Event) bool { return e.Verb == "lift" && e.Roles.Get("patient") == "mug" })
	if !lifted || cast(got) != "hand[0 1 2 3] mug[4 5 6 7]*" || m.Mass["mug"] != 2 || fmt.Sprint(s.Frames) != was {
		t.Errorf("got %s of mass %v, and %v", cast(got), m.Mass, got.Events)
	}
}

func TestWhatTheMovieSaysGoesWithAnObject(t *testing.T) {
	m := room(true)
	m.Fixed, m.Mass, m.Objects[1].Tags = []string{"table"}, map[string]float64{"box": 2, "lid": 1, "crate": 5}, []string{"wood"}
	m.Declared = []movie.Declaration{
		{Assumption: movie.Attached, Objects: [2]string{"box", "lid"}, Holds: true, End: 9},
		{Assumption: movie.Attached, Objects: [2]string{"table", "box"}, Holds: true, End: 9},
	}
	was := fmt.Sprint(*m)
	got, analysis := corrected(t, m, parse(t, `{"objects": {"desk": ["table"], "chest": ["box", "lid"]}, "mass": {"crate": null}}`))
	want := "[desk] map[chest:3] 1 [desk chest] chest[3 4 5 6 7 8 9 10]wood* crate[11 12 13 14]* desk[0 1 2]* map[box:chest lid:chest table:desk]"
	if words := fmt.Sprintf("%v %v %d %v %s %v", got.Fixed, got.Mass, len(got.Declared), got.Declared[0].Objects, cast(analysis), analysis.Corrections.Renamed); words != want {
		t.Errorf("got %s, want %s", words, want)
	}
	if fmt.Sprint(*m) != was {
		t.Error("the movie itself was changed")
	}
}

func TestFlagsGoBeforeCorrectionsAndThoseBeforeTheMovie(t *testing.T) {
	m := room(true)
	m.Agents, m.Fixed = []string{"lid"}, []string{"table", "crate"}
	f := parse(t, `{"fps": 10, "tolerance": 0.01, "objects": {"chest": ["crate"]}, "agents": ["chest", "box"]}`)
	for flags, want := range map[movie.Overrides]string{
		{}: "10 [chest box] [table] [fps tolerance objects agents]",
		{FPS: 60, Cast: &movie.Cast{Fixed: []string{"chest"}}}: "60 [box] [chest] [tolerance objects agents]",
		{Cast: &movie.Cast{Agents: []string{}}}:                "10 [] [table chest] [fps tolerance objects]",
	} {
		got, err := f.Apply(t.Context(), m, flags)
		if err != nil {
			t.Fatal(err)
		}
		if words := fmt.Sprint(f.Settings(flags).FPS, got.Agents, got.Fixed, got.Corrected.Keys); words != want {
			t.Errorf("got %s, want %s", words, want)
		}
	}
}

func TestWhatOnlyTheMovieShowsIsLocated(t *testing.T) {
	for text, want := range map[string]string{
		`{"fixed": ["object-9"]}`:                                                             `1:12: "fixed" names "object-9", but the movie has no such object; did you mean`,
		`{"agents": ["object-1", "hand"]}`:                                                    `1:25: "agents" names "hand", but the movie has no such object; its objects are "object-1"`,
		`{"agents": "object-1", "fixed": "object-1"}`:                                         `1:33: "object-1" is named both`,
		`{"tags": {"cup": ["a"]}}`:                                                            `1:11: "tags" names "cup"`,
		`{"mass": {"object-1": 1, "object-2": 1e9}}`:                                          "1:10: the masses run from",
		`{"objects": {"ground": [1]}}`:                                                        `1:14: the name "ground" is reserved`,
		`{"objects": {"a": [15]}}`:                                                            "1:20: the movie has no segment 15",
		`{"objects": {"a": ["leg"]}}`:                                                         `1:20: the movie has no segment or object "leg"`,
		`{"objects": {"a": null}}`:                                                            `1:14: the movie has no object "a" to undo`,
		`{"objects": {"a": [1], "b": [1]}}`:                                                   `1:30: segment 1 is in both "a" and "b"`,
		`{"objects": {"a": "object-1", "b": "object-1"}}`:                                     `1:36: "object-1" is in both`,
		`{"declared": [{"relation": "attached", "args": ["object-1", "cup"]}]}`:               `1:15: a declaration names "cup"`,
		`{"declared": [{"relation": "attached", "args": ["object-1", "ground"], "end": 10}]}`: "1:15: a declaration must lie within the movie's frames, which are 0 to 9",
		`{"declared": [{"relation": "attached", "args": ["object-1", "a"]}], "objects": {"a": "object-1"}}`: `"object-1" and "a" are one`,
	} {
		_, err := parse(t, text).Apply(t.Context(), room(false), movie.Overrides{})
		if err == nil || !strings.HasPrefix(err.Error(), "clips/c.corrections.json:1:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAGivenModelGroundsWhatIsFixedAndWeldsWhatIsJoined(t *testing.T) {
	m := room(true)
	m.Model = &movie.Model{Layers: [][]int{{0, 1, 2, 3, 4, 5, 6}}} // the lid is on no layer, and falls
	for _, o := range m.Objects {
		m.Model.Rigid = append(m.Model.Rigid, o.Segments)
	}
	for text, want := range map[string]bool{`{}`: false, `{"fixed": ["lid"]}`: true, `{"objects": {"lid": ["lid", "box"]}}`: true} {
		m, _ := corrected(t, m, parse(t, text))
		analysis, err := abigail.Perceive(t.Context(), m, abigail.Options{Models: true})
		if err != nil || analysis.Models[0].Stable != want {
			t.Errorf("%s: stable is not %t: %v", text, want, err)
		}
	}
	for text, want := range map[string]string{
		`{"objects": {"leg": [0]}}`:                                        `"leg" cannot be split from "table"`,
		`{"declared": [{"relation": "attached", "args": ["box", "lid"]}]}`: `has a "model"`,
	} {
		if _, err := parse(t, text).Apply(t.Context(), m, movie.Overrides{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestEditsBuildOnEachOther(t *testing.T) {
	m, f := room(false), parse(t, `{"objects": {"box": ["object-3"]}, "mass": {"box": 2, "object-4": 1}}`)
	current, analysis := corrected(t, m, f)
	edit := func(change func() error) {
		t.Helper()
		if err := change(); err != nil {
			t.Fatal(err)
		}
		current, analysis = corrected(t, m, f)
	}
	attach := func(holds bool, start, end int) func() error {
		return func() error {
			f.Declare(movie.Declaration{Assumption: movie.Attached, Objects: [2]string{"object-1", "box"}, Holds: holds, Start: start, End: end}, current)
			return nil
		}
	}
	edit(attach(true, 0, corrections.ToEnd))
	edit(attach(false, 3, 5))
	edit(func() error { f.SetAgent("object-2", true, analysis); return nil })
	edit(func() error { f.SetFixed("object-2", true, analysis); return nil })
	edit(func() error { return f.Group("chest", []int{3, 4, 5, 6, 7, 8, 9, 10}, analysis.Objects) })
	edit(func() error { return f.Group("lid", []int{7, 8, 9, 10}, analysis.Objects) })
	want := parse(t, `{"objects": {"chest": [3, 4, 5, 6], "lid": [7, 8, 9, 10]}, "agents": [], "fixed": ["object-2"], "mass": {"chest": 3}, "declared": [
		{"relation": "attached", "args": ["object-1", "chest"], "end": 2}, {"relation": "attached", "args": ["object-1", "chest"], "start": 6},
		{"relation": "attached", "args": ["object-1", "chest"], "holds": false, "start": 3, "end": 5}]}`)
	if !reflect.DeepEqual(f.Encode(), want.Encode()) {
		t.Errorf("the edits give\n%s", f.Encode())
	}
	if err := f.Group("lid", []int{0}, analysis.Objects); err == nil {
		t.Error("a name that is in use was given to another object")
	}
}
