package envision

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/internal/testenv"
)

func exampleFile(t testing.TB, name string) deviceFile {
	t.Helper()
	var file deviceFile
	data, err := fs.ReadFile(Examples(), name+".json")
	if err != nil || json.Unmarshal(data, &file) != nil {
		t.Fatalf("example %s: %v", name, err)
	}
	return file
}

func (file deviceFile) read(t testing.TB) *Device {
	t.Helper()
	data, _ := json.Marshal(file)
	d, err := Read("device.json", data)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (file deviceFile) envision(t testing.TB, scenario string) *Envisionment {
	t.Helper()
	e, err := file.read(t).Envision(t.Context(), Options{Scenario: scenario})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// parse completes a device from its parts, given as JSON.
func parse(t testing.TB, parts string) deviceFile {
	t.Helper()
	file := deviceFile{Header: fields.Header{Format: new(Format)}}
	if err := json.Unmarshal([]byte("{"+parts+"}"), &file); err != nil {
		t.Fatal(err)
	}
	return file
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (e *Envisionment) places(ids []int) []string {
	return slices.Sorted(slices.Values(lists.Map(ids, func(id int) string { return join(e.States[id].Positions, ", ") })))
}

func (e *Envisionment) finals() []string {
	var ids []int
	for _, s := range e.States {
		if s.Final {
			ids = append(ids, s.ID)
		}
	}
	return e.places(ids)
}

func (s State) directions() []string {
	return slices.Sorted(slices.Values(lists.Map(s.Motions, func(m Motion) string { return join(m.Bodies, ", ") })))
}

func TestCircuitBreakerLatches(t *testing.T) {
	e := exampleFile(t, "circuit-breaker").envision(t, "latch")
	same(t, "motions", e.States[0].directions(), []string{"lever +, hook +, pushrod 0"})
	m := e.States[0].Motions[0]
	same(t, "smallest chain", m.Planes[0].Chain, []string{"lever-stop", "hook=cold"})
	where := func(ending Ending) string { return join(ending.Where[0], ", ") }
	same(t, "lever-hook events", lists.Map(m.Planes[0].Endings, where), []string{
		"L0 < lever < A, H0 < hook < C", "lever = A, H0 < hook < C", "L0 < lever < A, hook = C", "lever = A, hook = C"})
	same(t, "lever-pushrod events", lists.Map(m.Planes[1].Endings, where), []string{"L0 < lever < B, pushrod = S", "lever = B, pushrod = S"})
	same(t, "candidate sets", m.Candidates, 7)
	same(t, "next states", e.places(m.Next), []string{
		"L0 < lever < A, hook = C, pushrod = S", "lever = A, H0 < hook < C, pushrod = S", "lever = A, hook = C, pushrod = S"})
	same(t, "final states", e.finals(), []string{"lever = A, hook = C, pushrod = S"})
}

func TestLargerChainsCountOnceTheSmallerAreGone(t *testing.T) {
	file := exampleFile(t, "circuit-breaker")
	chain := func() []string {
		return slices.Sorted(slices.Values(file.envision(t, "latch").States[0].Motions[0].Planes[0].Chain))
	}
	file.Curves = file.Curves[1:]
	file.Curves[0].Pushes = [2]string{"-", "+"} // without lever-stop, the cam is met from its other side
	same(t, "without lever-stop", chain(), []string{"cam-follower", "hook=cold"})
	file.Curves[0].Through = [][2]string{{"K", "Hot"}, {"R", "E"}}
	same(t, "with the cam out of the way", chain(), []string{"hook=cold", "lever-spring"})
}

func TestCircuitBreakerTrips(t *testing.T) {
	e := exampleFile(t, "circuit-breaker").envision(t, "trip")
	same(t, "first step", e.places(e.States[0].Motions[0].Next), []string{"lever = A, hook = E, pushrod = S"})
	same(t, "motions", e.States[1].directions(), []string{"lever +, hook -, pushrod 0"})
	same(t, "next states", e.places(e.States[1].Motions[0].Next), []string{
		"A < lever < B, hook = Hot, pushrod = S", "lever = B, Hot < hook < E, pushrod = S", "lever = B, hook = Hot, pushrod = S"})
	same(t, "final states", e.finals(), []string{"lever = B, hook = Hot, pushrod = S"})
}

func TestOtherScenarios(t *testing.T) {
	breaker, door := exampleFile(t, "circuit-breaker"), exampleFile(t, "door-latch")
	same(t, "reset", breaker.envision(t, "reset").finals(), []string{"lever = A, hook = C, pushrod = S"})
	same(t, "let go", door.envision(t, "let-go").finals(), []string{
		"door = bevel, bolt = thrown", "door = clear, bolt = flush", "door = shut, bolt = thrown"})
	same(t, "opened", door.envision(t, "shut-and-open").finals(), []string{"door = wide, bolt = withdrawn"})
	yank := door.envision(t, "yank")
	same(t, "yank", yank.States[1].Incompatible, &Conflict{2, "pull drives door against keeper, which cannot give way"})
	same(t, "yank is flagged", yank.Incompatible, true)
}

func TestThreeBlocks(t *testing.T) {
	file := exampleFile(t, "three-blocks")
	for scenario, want := range map[string][]BodyMotion{
		"left":  {{"A", "-", 8}, {"B", "-", 8}},
		"hold":  {{"A", "0", 14}, {"B", "0", 14}},
		"right": {{"A", "+", 9}, {"B", "+", 10}},
	} {
		motions := file.envision(t, scenario).States[0].Motions
		same(t, scenario+": solutions", len(motions), 1)
		same(t, scenario, motions[0].Bodies[:2], want)
	}
	same(t, "forces", file.envision(t, "left").States[0].Motions[0].Forces, []Force{
		{"A-B", "B", "A", "-", 1, "motion-constrained", "advancing"},
		{"A-B", "A", "B", "+", 1, "compliant", "retreating"},
		{"B-C", "C", "B", "-", 1, "motion-constrained", "advancing"},
		{"B-C", "B", "C", "+", 1, "compliant", "retreating"},
	})
}

// pair is two blocks that touch, with every drive that the tests below need.
const pair = `
	"bodies": [{"name": "A", "landmarks": ["a", "b", "c", "d", "e"]}, {"name": "B", "landmarks": ["a", "b", "c", "d", "e"]}],
	"curves": [{"name": "A-B", "bodies": ["A", "B"], "through": [["a", "a"], ["c", "c"], ["e", "e"]], "pushes": ["-", "+"]}],
	"springs": [{"name": "spring-A", "body": "A", "neutral": "d"}, {"name": "spring-B", "body": "B", "neutral": "b"}],
	"forces": [{"name": "wind", "body": "B", "pushes": "+"}],
	"actuators": [{"name": "A-right", "body": "A", "limit": "d"}, {"name": "A-left", "body": "A", "limit": "b"},
		{"name": "B-right", "body": "B", "limit": "d"}, {"name": "B-left", "body": "B", "limit": "b"}, {"name": "B-held", "body": "B"}]`

func twoBlocks(t *testing.T, stops string, drives ...string) State {
	file := parse(t, pair+`, "stops": [`+stops+`]`)
	file.Scenarios = []scenarioFile{{entry: entry{Name: "s"}, At: map[string]string{"A": "c", "B": "c"}, Drives: drives}}
	return file.envision(t, "").States[0]
}

func TestTwoBlocksSprungAgainstEachOther(t *testing.T) {
	same(t, "free", twoBlocks(t, "", "spring-A", "spring-B").directions(), []string{"A +, B +", "A -, B -", "A 0, B 0"})
	wall := `{"name": "wall", "body": "A", "at": "c", "pushes": "+"}`
	same(t, "against a wall", twoBlocks(t, wall, "spring-A", "spring-B").directions(), []string{"A +, B +", "A 0, B 0"})
}

func TestAStopTakesTheLoadFromAFreeNeighbour(t *testing.T) {
	s := twoBlocks(t, `{"name": "wall", "body": "A", "at": "c", "pushes": "-"}`, "spring-A")
	same(t, "motions", s.directions(), []string{"A 0, B 0"})
}

func TestIncompatibleInputs(t *testing.T) {
	row := func(s State) int {
		if s.Incompatible == nil || len(s.Motions) > 0 || s.Final {
			return 0
		}
		return s.Incompatible.Row
	}
	same(t, "into a wall", row(twoBlocks(t, `{"name": "wall", "body": "B", "at": "c", "pushes": "-"}`, "A-right")), 2)
	same(t, "into a wall behind", row(twoBlocks(t, `{"name": "wall", "body": "A", "at": "c", "pushes": "+"}`, "B-left")), 4)
	same(t, "head on", row(twoBlocks(t, "", "A-right", "B-left")), 1)
	same(t, "into a held body", row(twoBlocks(t, "", "A-right", "B-held")), 2)
	same(t, "two on one body", row(twoBlocks(t, "", "A-right", "A-left")), 1)
	same(t, "a chase may jam", twoBlocks(t, "", "A-right", "B-right").Motions[0].MayJam, true)
}

func TestSeparatingFacesCarryNothing(t *testing.T) {
	m := twoBlocks(t, "", "wind").Motions[0]
	same(t, "motion", join(m.Bodies, ", "), "A 0, B +")
	same(t, "magnitudes", []int{m.Forces[0].Magnitude, m.Forces[1].Magnitude}, []int{0, 0})
	same(t, "unbounded", m.Unbounded, true)
	same(t, "next states", len(m.Next), 0)
}

func TestACurveThatCrossesATileIsMetInsideIt(t *testing.T) {
	file := parse(t, pair+`, "scenarios": [{"name": "s", "at": {"A": "a", "B": "b"}, "drives": ["A-right"]}]`)
	e := file.envision(t, "")
	same(t, "met", e.places(e.States[0].Motions[0].Next), []string{"a < A < c, B = b"})
	same(t, "carried", e.finals(), []string{"A = d, c < B < e"})
}

func TestAHollowCornerHolds(t *testing.T) {
	e := parse(t, `
		"bodies": [{"name": "x", "landmarks": ["0", "1", "2"]}, {"name": "y", "landmarks": ["0", "1", "2"]}],
		"curves": [{"name": "floor", "bodies": ["x", "y"], "through": [["0", "0"], ["2", "0"]], "pushes": ["0", "+"]},
			{"name": "wall", "bodies": ["y", "x"], "through": [["0", "2"], ["2", "2"]], "pushes": ["0", "-"]}],
		"forces": [{"name": "right", "body": "x", "pushes": "+"}, {"name": "down", "body": "y", "pushes": "-"}],
		"scenarios": [{"name": "s", "at": {"x": "1", "y": "1"}, "drives": ["right", "down"]}]`).envision(t, "")
	same(t, "states", len(e.States), 4)
	same(t, "final states", e.finals(), []string{"x = 2, y = 0"})
	same(t, "in the corner", e.States[3].directions(), []string{"x 0, y 0"})
}

func TestANewBoundarySplitsAnInterval(t *testing.T) {
	e := parse(t, pair+`, "scenarios": [{"name": "s", "at": {"A": "c", "B": "c"}, "drives": ["B-left"], "then": [["A-left"]]}]`).envision(t, "")
	same(t, "switched", e.places(e.States[1].Motions[0].Next), []string{"A = b, B = b", "a < A < b, B = b", "b < A < c, B = b"})
}

// row returns n blocks that touch in a line, sprung at one end and driven at the other.
func row(n int) deviceFile {
	file := deviceFile{Header: fields.Header{Format: new(Format)}, Scenarios: []scenarioFile{{entry: entry{Name: "s"}, At: map[string]string{}, Drives: []string{"spring", "motor"}}}}
	name := func(i int) string { return fmt.Sprint("b", i) }
	for i := range n {
		file.Bodies = append(file.Bodies, bodyFile{entry{Name: name(i)}, []string{"a", "b", "c", "d", "e"}})
		file.Scenarios[0].At[name(i)] = "c"
		if i > 0 {
			file.Curves = append(file.Curves, curveFile{entry{Name: name(i)}, [2]string{name(i - 1), name(i)},
				[][2]string{{"a", "a"}, {"c", "c"}, {"e", "e"}}, [2]string{"-", "+"}})
		}
	}
	file.Springs = []springFile{{onBody{entry{Name: "spring"}, name(0)}, "e"}}
	file.Actuators = []actuatorFile{{onBody{entry{Name: "motor"}, name(n - 1)}, "d"}}
	return file
}

// loose returns n bodies that never touch, each on its own spring. Any subset can have come to rest: 2ⁿ states.
func loose(n int) deviceFile {
	file := row(n)
	file.Curves, file.Springs, file.Actuators, file.Scenarios[0].Drives = nil, nil, nil, nil
	for _, b := range file.Bodies {
		file.Springs = append(file.Springs, springFile{onBody{b.entry, b.Name}, "e"})
		file.Scenarios[0].Drives = append(file.Scenarios[0].Drives, b.Name)
	}
	return file
}

func TestALongRowIsNotSolvedByTryingEverything(t *testing.T) {
	e := row(100).envision(t, "")
	same(t, "states", len(e.States), 2)
	same(t, "solutions", len(e.States[0].Motions), 1)
}

func TestTooManyStates(t *testing.T) {
	d := loose(5).read(t)
	if e, err := d.Envision(t.Context(), Options{MaxStates: 32}); err != nil || len(e.States) != 32 {
		t.Errorf("32 states must fit a limit of 32: %v", err)
	}
	for limit, d := range map[int]*Device{31: d, DefaultMaxStates: loose(40).read(t)} {
		_, err := d.Envision(t.Context(), Options{MaxStates: limit})
		if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), fmt.Sprintf("more than %d states", limit)) {
			t.Errorf("limit %d: got %v", limit, err)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := loose(12).read(t).Envision(ctx, Options{})
	same(t, "error", err, context.Canceled)
}

func TestGraphvizShowsNamesAsTheyAre(t *testing.T) {
	const name = `<b> "&amp;" \N`
	file := loose(1)
	file.Springs[0].Name, file.Scenarios[0].Drives[0] = name, name
	var graph bytes.Buffer
	if err := file.envision(t, "").WriteDOT(&graph); err != nil {
		t.Fatal(err)
	}
	dot := exec.Command(testenv.Program(t, "dot"), "-Tjson")
	dot.Stdin = &graph
	out, err := dot.Output()
	if want := `"text": "<b> \"&amp;\" \\N relaxes"`; err != nil || !bytes.Contains(out, []byte(want)) {
		t.Errorf("dot: %v; no %s in\n%s", err, want, out)
	}
}

func TestPictureNamesWhatItShows(t *testing.T) {
	var texts []string
	for _, label := range exampleFile(t, "circuit-breaker").envision(t, "trip").Picture().Labels() {
		texts = append(texts, label.Text)
	}
	for _, want := range []string{"lever", "Hot", "cam-follower", "pushrod-stop", "hook=hot", "4"} {
		same(t, want, slices.Contains(texts, want), true)
	}
	same(t, "a boundary that is off", slices.Contains(texts, "hook=cold"), false)
}

func BenchmarkEnvision(b *testing.B) {
	run := func(name string, file deviceFile, scenario string) {
		d := file.read(b)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := d.Envision(b.Context(), Options{Scenario: scenario}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	breaker := exampleFile(b, "circuit-breaker")
	run("circuit-breaker", breaker, "reset")
	for i, body := range breaker.Bodies {
		breaker.Bodies[i].Landmarks = nil
		for _, landmark := range body.Landmarks {
			for k := range 10 {
				breaker.Bodies[i].Landmarks = append(breaker.Bodies[i].Landmarks, landmark+strings.Repeat("'", k))
			}
		}
	}
	run("circuit-breaker-x10-landmarks", breaker, "reset")
	run("door-latch", exampleFile(b, "door-latch"), "shut-and-open")
	run("blocks-3", row(3), "")
	run("blocks-30", row(30), "")
	run("independent-10", loose(10), "")
}
