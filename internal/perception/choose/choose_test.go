package choose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/perception/choose"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// tell chooses the story of a sketch, and checks each named thing's states in order, as in "cup: borne, held hand, free".
func tell(t *testing.T, s film.Sketch, want ...string) {
	t.Helper()
	tracks, err := objects.Follow(t.Context(), s.Movie)
	if err != nil {
		t.Fatal(err)
	}
	e, err := evidence.Gather(t.Context(), tracks, evidence.Request{Clock: clock.Clock{FPS: s.FPS, Frames: len(s.Frames)}, Ground: s.Ground})
	if err != nil {
		t.Fatal(err)
	}
	story := &model.Story{Evidence: e, Friction: model.DefaultFriction}
	c := choose.New(story, model.Solver{Builder: model.NewBuilder(story, len(s.Frames[0])), Engine: new(ontology.Engine)})
	given := choose.Givens{Agents: make([]bool, len(e.Things)), Fixed: make([]bool, len(e.Things))}
	for i, thing := range e.Things {
		given.Agents[i] = slices.Contains(s.Agents, thing.Name)
	}
	if s.Agents == nil {
		given.Agents, err = c.FindAgents(t.Context(), given.Fixed)
	}
	if err != nil || c.Choose(t.Context(), given) != nil {
		t.Fatal("no story was chosen:", err)
	}
	var got []string
	for i, role := range story.Roles {
		var states []string
		for _, stretch := range role.Stretches {
			text := [...]string{"free", "borne", "held", "stuck", "fixed", "driven", "hidden", "unexplained"}[stretch.Kind]
			if stretch.InHand() || stretch.Kind == model.Stuck {
				text += " " + e.Things[stretch.Partner].Name
			}
			if stretch.Turns {
				text += " on a pivot"
			}
			states = append(states, text)
		}
		got = append(got, fmt.Sprintf("%s: %s", e.Things[i].Name, strings.Join(slices.Compact(states), ", ")))
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("want %q in %q", line, got)
		}
	}
}

// brought is the path of a thing that a hand brings to a place by 1.5 s, and leaving that of the hand, which lets go at 2 s.
func brought(x, y float64) (thing, leaving film.Path) {
	thing = film.Eased(0, x-0.8, y+0.3, 0.3, x-0.8, y+0.3, 1.5, x, y)
	return thing, thing.Then(2, film.Eased(2, x, y, 2.6, x-0.8, y+0.3))
}

func thinWall() []movie.Segment { return film.Line(0, 0, 0, 2.2) }

func TestWhatNeitherFallsNorIsExplainedIsNotFree(t *testing.T) {
	s := film.New(3)
	s.Add("cup", film.Box(0.1, 0.1), film.Eased(0, 0, 0.8, 0.5, 0, 0.8, 1.5, 0.6, 1.2, 2.5, 1.2, 0.8))
	s.Agents = []string{}
	tell(t, s, "cup: fixed, unexplained, fixed")
}

func TestAWallIsFixedBeforeAStickIsWeldedToIt(t *testing.T) {
	s := film.New(1)
	s.Add("wall", thinWall(), film.Still(0, 0))
	s.Add("stick", film.Line(-0.3, 0, 0, 1.2), film.Still(0, 0))
	tell(t, s, "wall: fixed", "stick: borne")
}

func TestAShelfIsFixedAndNotTheLargerBoxOnIt(t *testing.T) {
	s := film.New(1)
	s.Add("shelf", film.Box(0.3, 0.02), film.Still(0, 1))
	s.Add("box", film.Box(0.4, 0.4), film.Still(0, 1.02))
	tell(t, s, "shelf: fixed", "box: borne")
}

func TestABagHangsOnAHookThatIsStuckToItsWall(t *testing.T) {
	s := film.New(4)
	bag, hand := brought(-0.3, 1.12)
	s.Add("wall", thinWall(), film.Still(0, 0))
	s.Add("hook", film.Line(0, 1.5, -0.3, 1.47, -0.34, 1.53), film.Still(0, 0))
	s.Add("bag", slices.Concat(film.Box(0.3, 0.2), film.Line(-0.1, 0.2, 0, 0.38, 0.1, 0.2)), bag) // its handle crosses the hook
	s.Add("hand", film.Hand(0.1), hand.Plus(-0.14, 0.2))
	tell(t, s, "wall: fixed", "hook: stuck wall", "bag: held hand, stuck hook on a pivot")
}

func TestAPosterIsStuckOnAWallThatStoodAlone(t *testing.T) {
	s := film.New(4)
	poster, hand := brought(-0.01, 1.2)
	s.Add("wall", thinWall(), film.Still(0, 0))
	s.Add("poster", film.Box(0.02, 0.3), poster)
	s.Add("hand", film.Line(0, 0, -0.1, 0, -0.13, 0.03), hand.Plus(-0.01, 0.15))
	tell(t, s, "wall: fixed", "poster: held hand, stuck wall")
}

func TestAThingThatIsPutBesideItsEqualIsNotStuckToIt(t *testing.T) {
	s := film.New(4)
	jar, hand := brought(-0.2, 1)
	s.Add("tin", film.Box(0.2, 0.3), film.Still(0, 1))
	s.Add("jar", film.Box(0.2, 0.2), jar)
	s.Add("hand", film.Hand(0.1), hand.Plus(0, 0.2))
	tell(t, s, "tin: fixed", "jar: held hand, fixed")
}

func TestWhatRidesOnAHeldTrayIsBorne(t *testing.T) {
	s, way := film.New(3), film.Eased(0, 0, 1.3, 0.5, 0, 1.3, 2, 0, 0.8) // downward, where a fall would cost little
	s.Add("tray", film.Box(0.6, 0.02), way)
	s.Add("cup", film.Box(0.1, 0.1), way.Plus(0.1, 0.02))
	s.Add("hand", film.Hand(0.1), way.Plus(-0.28, 0.02))
	s.Agents = []string{"hand"}
	tell(t, s, "tray: held hand", "cup: borne")
}

func TestAHandThatPausesInTheAirNeedsNoSurface(t *testing.T) {
	s, way := film.New(8), film.Eased(0, 0, 0, 0.5, 0, 0, 1.5, 0, 1, 7, 0, 1, 8, 1, 1.2)
	s.Add("box", film.Box(0.2, 0.2), way)
	s.Add("hand", film.Hand(0.1), way.Plus(0, 0.2))
	tell(t, s, "box: borne, held hand", "hand: driven")
}

func TestAHoldPassesWithNothingInBetween(t *testing.T) {
	s, way := film.New(4), film.Eased(0, -1, 1, 1.5, 0, 1.1, 2.5, 0, 1.1, 4, 1, 1)
	s.Add("box", film.Box(0.2, 0.2), way)
	s.Add("giver", film.Hand(0.1), way.Plus(-0.08, 0.2).Then(2.3, film.Eased(2.3, -0.08, 1.3, 3, -1, 1.6)))
	s.Add("taker", film.Hand(0.1), film.Eased(0.5, 1, 1.6, 1.7, 0.08, 1.3).Then(1.7, way.Plus(0.08, 0.2)))
	tell(t, s, "box: held giver, held taker")
}

func TestWhatStandsOnSomethingOutOfViewIsHidden(t *testing.T) {
	s := film.New(3)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("box", film.Box(0.2, 0.2), film.Still(0, 0.7))
	s.Hide("table", 60, 90)
	tell(t, s, "box: borne, hidden")
}
