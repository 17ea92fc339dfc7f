package observation_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/timeline"
)

func observe(t *testing.T, s film.Sketch) *observation.Observation {
	t.Helper()
	o, err := observation.Observe(t.Context(), s.Movie, observation.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func has(relations []timeline.Relation, frame int, claim string) bool {
	return slices.ContainsFunc(relations, func(r timeline.Relation) bool {
		return r.Contains(frame) && r.Relation+" "+strings.Join(r.Args, " ") == claim
	})
}

var lifted = film.Eased(0, 0, 0, 1, 0, 0, 2, 0.5, 0.6, 3, 1, 0.3)

func lifting() film.Sketch {
	s := film.New(3)
	s.Add("box", film.Box(0.2, 0.2), lifted)
	s.Add("hand", film.Hand(0.1), film.Eased(0, -0.5, 0.6, 0.8, 0, 0.2).Then(0.8, lifted.Plus(0, 0.2)))
	return s
}

func TestWarningsNameTheRemedy(t *testing.T) {
	left, right := film.Eased(0, 0, 1, 2, 0.2, 1.3), film.Eased(0, 1, 1, 2, 0.8, 1.4)
	falling, swapping, handless, silenced := film.New(1), film.New(2), lifting(), film.New(1)
	falling.Add("ball", film.Box(0.1, 0.1), film.Still(0, 1).DroppedAt(0, 0))
	silenced.Add("ball", film.Box(0.1, 0.1), film.Still(0, 1).DroppedAt(0, 0))
	swapping.Add("left", film.Hand(0.1), left.Then(0.99, right))
	swapping.Add("right", film.Hand(0.1), right.Then(0.99, left))
	handless.Hide("hand", 0, 90)
	handless.Agents, silenced.Agents = []string{"hand"}, []string{}
	for _, c := range []struct {
		film.Sketch
		want string
	}{
		{lifting(), ""},
		{silenced, ""},
		{falling, `"ball" moves, and no agent was found; name what moves itself with --agent`},
		{swapping, `the tracks of "left" and "right" seem to swap at frame 30; correct`},
		{handless, `nothing explains it, as for "box" from frame`},
	} {
		got := observe(t, c.Sketch).Warnings()
		if len(got) != min(1, len(c.want)) || !strings.Contains(strings.Join(got, ""), c.want) {
			t.Errorf("warnings are %q, want %q", got, c.want)
		}
		if early, err := observation.Examine(t.Context(), c.Movie); err != nil || !slices.Equal(early, got) {
			t.Errorf("Examine gives %q, %v; want %q", early, err, got)
		}
	}
}

func TestWhatIsUnexplainedIsUnknownAndSoIsItsLoad(t *testing.T) {
	s := lifting()
	s.Add("cup", film.Box(0.05, 0.05), lifted.Plus(0.05, 0.2))
	s.Hide("hand", 0, 90)
	s.Agents = []string{"hand"}
	o := observe(t, s)
	for _, claim := range []string{"supported box", "supported cup"} {
		if has(o.Relations(), 45, claim) || !has(o.Unknown(), 45, claim) {
			t.Errorf("%q should be unknown", claim)
		}
	}
	if r := o.ReadingAt(0, 45); r.State.Kind != "unexplained" || !r.Unknown {
		t.Errorf("the reading is %+v", r)
	}
}

func TestACloseCallIsUnknownAndNamesItsRunnerUp(t *testing.T) {
	s := film.New(2) // two hands are on a box from the start, and each fits as well as the other, though neither fits well
	way := film.Eased(0, 0, 1, 2, 1, 1.4)
	s.Add("box", film.Box(0.2, 0.2), way)
	s.Add("one", film.Hand(0.1), way.Plus(-0.08, 0.25))
	s.Add("two", film.Hand(0.1), way.Plus(0.08, 0.25))
	s.Agents = []string{"one", "two"}
	o := observe(t, s)
	r := o.ReadingAt(0, 30)
	if !r.Close || r.State != (observation.Account{Kind: "held", Partner: "one"}) || *r.RunnerUp != (observation.Account{Kind: "held", Partner: "two"}) {
		t.Fatalf("the reading is %+v, with the runner-up %+v", r, r.RunnerUp)
	}
	for _, claim := range []string{"attached box one", "attached box two", "supports one box", "supports two box"} {
		if has(o.Relations(), 30, claim) || !has(o.Unknown(), 30, claim) {
			t.Errorf("%q should be unknown", claim)
		}
	}
	if !has(o.Relations(), 30, "supported box") {
		t.Error("the box is supported either way")
	}
}

func TestNamedAgentsAndFixedThingsOverruleTheSearch(t *testing.T) {
	s := lifting()
	s.Add("crate", film.Box(0.3, 0.3), film.Still(2, 0))
	s.Agents, s.Fixed = []string{"box"}, []string{"crate"}
	o := observe(t, s)
	if objects := o.Objects(); !objects[0].Agent || objects[1].Agent {
		t.Errorf("objects are %v, want only the box an agent", objects)
	}
	if !has(o.Relations(), 10, "supported crate") || has(o.Relations(), 10, "supports ground crate") {
		t.Errorf("the fixed crate should need no floor: %v", o.Relations())
	}
}

func TestANameThatPerceptionGaveKeepsItsMeaning(t *testing.T) {
	s := lifting()
	s.Objects, s.Agents = nil, []string{"object-1"}
	if objects := observe(t, s).Objects(); objects[0].Name != "object-1" || !objects[0].Agent || objects[1].Name != "agent-1" || objects[1].Agent {
		t.Errorf("objects are %v", objects)
	}
	s.Agents = []string{"object-7"}
	if _, err := observation.Observe(t.Context(), s.Movie, observation.Options{}); err == nil || !strings.Contains(err.Error(), `"agents": the movie has no object "object-7"`) {
		t.Errorf("got %v", err)
	}
}

func TestAContainerSupportsWhatLiesInIt(t *testing.T) {
	for _, base := range []float64{0, 0.7} {
		s := film.New(1)
		s.Add("bowl", film.Line(-0.25, 0.2, -0.2, 0, 0.2, 0, 0.25, 0.2), film.Still(0, base))
		s.Add("die", film.Box(0.1, 0.1), film.Still(0, base))
		s.Add("table", film.Table(1, 0.7), film.Still(2*(0.7-base), 0))
		got := observe(t, s).Relations()
		if !has(got, 5, "supports bowl die") || !has(got, 5, "supports ground die") || has(got, 5, "contacts die table") || has(got, 5, "contacts die ground") {
			t.Errorf("at a height of %v, relations are %v", base, got)
		}
	}
}
