package perception_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// declaring copies a sketch, with more declarations such as "supports table box resting 0 9" or "not attached box ground". Without frames they last throughout.
func declaring(s film.Sketch, claims ...string) film.Sketch {
	s.Movie = new(*s.Movie)
	for _, claim := range claims {
		bare, denied := strings.CutPrefix(claim, "not ")
		words := strings.Fields(bare)
		d := movie.Declaration{Assumption: movie.Assumption(words[0]), Objects: [2]string{words[1], words[2]}, Holds: !denied, End: len(s.Frames) - 1}
		if words = words[3:]; len(words)%2 == 1 {
			d.Kind, words = words[0], words[1:]
		}
		if len(words) > 0 {
			fmt.Sscan(strings.Join(words, " "), &d.Start, &d.End)
		}
		s.Declared = append(s.Declared, d)
	}
	return s
}

// declared checks all the relations that are marked as declared in a frame.
func (s seen) declared(frame int, want ...string) {
	s.Helper()
	var got []string
	for _, r := range s.Relations {
		if r.Declared && r.Contains(frame) {
			got = append(got, strings.TrimSpace(relationsAt([]timeline.Relation{r}, frame)[0]+" "+r.Kind))
		}
	}
	if !slices.Equal(got, want) {
		s.Errorf("frame %d: declared are %q, want %q", frame, got, want)
	}
}

// pillars has a plank on three, none of which it needs.
func pillars() film.Sketch {
	s := film.New(0.5)
	for i, name := range []string{"left", "middle", "right"} {
		s.Add(name, film.Box(0.1, 0.3), film.Still(0.4*float64(i-1), 0))
	}
	s.Add("plank", film.Box(1, 0.04), film.Still(0, 0.3))
	s.Add("cup", film.Box(0.05, 0.05), film.Still(0, 0.34))
	return s
}

// coatRack has a coat that meets a small hook by its top, and also stands on a bench.
func coatRack(seconds float64) film.Sketch {
	s := film.New(seconds)
	s.Add("bench", film.Table(1, 0.4), film.Still(0, 0))
	s.Add("coat", film.Line(-0.2, 0, 0.2, 0, 0, 0.9, -0.2, 0), film.Still(0, 0.4))
	s.Add("hook", film.Line(0, 0, 0, 0.05), film.Still(0, 1.3))
	return s
}

func TestADeclaredSupportThatIsTrueChangesNothing(t *testing.T) {
	got := perceive(t, declaring(dropping(), "supports table box resting 0 20", "supports ground box 0 20", "not supports table box 40 60"))
	got.events("lift hand box table", "drop hand box", "fall box")
	got.declared(20, "supports ground box resting", "supports table box resting")
	got.declared(21)
}

func TestAHandHoldsWhatAlsoTouchesTheTable(t *testing.T) {
	got := perceive(t, declaring(dropping(), "supports hand box held 27 40"))
	got.at(26, "supports table box", "not supports hand box")
	got.at(27, "supports hand box", "attached box hand", "not supports table box")
	got.declared(27, "supports hand box held", "contacts box hand", "attached box hand")
	got.events("lift hand box table", "drop hand box", "fall box")
}

func TestACoatHangsFromItsHookWhichIsThenFixed(t *testing.T) {
	for _, seconds := range []float64{0, 1} {
		perceive(t, coatRack(seconds)).at(0, "supports bench coat", "supports coat hook")
		got := perceive(t, declaring(coatRack(seconds), "supports hook coat hanging"))
		got.at(0, "supports hook coat", "supported hook", "not supports coat hook", "not supports bench coat")
		got.declared(0, "supports hook coat hanging", "contacts coat hook", "attached coat hook")
	}
}

func TestAChainOfDeclarationsHangsFromItsTop(t *testing.T) {
	s, links := film.New(0), 7
	for n := range links {
		s.Add(fmt.Sprint(n), film.Line(-0.1, 0, 0.1, 0, 0, 0.2, -0.1, 0), film.Still(0, 1+0.2*float64(n)))
		if n > 0 {
			s = declaring(s, fmt.Sprintf("supports %d %d hanging", n, n-1))
		}
	}
	perceive(t, s).at(0, "supports 6 0", "supports 1 0", "not supports 0 1")
}

func TestAPosterHangsByItsTopEdge(t *testing.T) {
	got := perceive(t, declaring(posting(4), "supports wall poster hanging 75 120"))
	got.declared(100, "supports wall poster hanging", "contacts poster wall", "attached poster wall")
}

func TestAThingHangsFromAHand(t *testing.T) {
	got := perceive(t, declaring(dropping(), "supports hand box hanging 40 70"))
	got.declared(50, "supports hand box hanging", "contacts box hand", "attached box hand")
}

func TestAPlankRestsOnWhatItIsSaidTo(t *testing.T) {
	perceive(t, declaring(pillars(), "supports middle plank resting")).at(5, "supports middle plank", "not contacts left plank", "supports plank cup")
	got := perceive(t, declaring(pillars(), "supports left plank", "supports right plank"))
	got.at(5, "supports left plank", "supports right plank", "not contacts middle plank", "supports left cup")
}

func TestADeclarationWaitsForTheOneThatMakesItTrue(t *testing.T) {
	perceive(t, declaring(pillars(), "supports middle cup", "supports middle plank resting")).at(5, "supports middle cup", "not contacts cup middle")
}

func TestADeclaredTouchMayTakeAnAllowance(t *testing.T) {
	s := pillars()
	s.Tolerance = 0.005
	s.Hide("cup", 0, len(s.Frames)-1) // or that would take the allowance
	s.Redraw("middle", func(int, []movie.Segment) []movie.Segment { return film.Box(0.1, 0.29) })
	perceive(t, declaring(s, "supports middle plank resting")).at(5, "supports middle plank")
}

func TestAKindOfDeclaredSupportIsDirectWhereTheTwoMeet(t *testing.T) {
	s := film.New(0.5)
	s.Add("table", film.Table(2, 0.7), film.Still(0, 0))
	s.Add("bowl", film.Line(-0.25, 0.3, -0.2, 0, 0.2, 0, 0.25, 0.3), film.Still(0, 0.7))
	s.Add("box", film.Box(0.1, 0.1), film.Still(0, 0.7))
	perceive(t, s).at(5, "supports table box", "not contacts box table")
	perceive(t, declaring(s, "supports table box resting")).at(5, "supports table box", "contacts box table")
}

func TestAHandIsDeclaredToTakeOverACounterweight(t *testing.T) {
	s := film.New(1)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("plank", film.Box(1, 0.02), film.Still(0.6, 0.7))
	s.Add("weight", film.Box(0.2, 0.3), film.Still(0.2, 0.72))
	s.Add("hand", film.Hand(0.1), film.Still(0.2, 1.02))
	s.Agents = []string{"hand"}
	perceive(t, s).at(5, "supports weight plank", "supports plank weight")
	perceive(t, declaring(s, "supports hand weight")).at(5, "supports hand weight", "not supports plank weight")
}

func TestAHandThatIsDrawnClearIsDeclaredToHold(t *testing.T) {
	s := dropping()
	s.Redraw("hand", func(_ int, outline []movie.Segment) []movie.Segment { return shifted(outline, 0, 0.08) })
	perceive(t, declaring(s, "supports hand box held 28 70")).at(28, "supports hand box")
}

func TestADeclarationSettlesACloseCall(t *testing.T) {
	s, way := film.New(2), film.Eased(0, 0, 1, 2, 1, 1.4)
	s.Add("box", film.Box(0.2, 0.2), way)
	s.Add("one", film.Hand(0.1), way.Plus(-0.08, 0.25))
	s.Add("two", film.Hand(0.1), way.Plus(0.08, 0.25))
	s.Agents = []string{"one", "two"}
	perceive(t, s).at(30, "unknown supports one box", "unknown supports two box")
	perceive(t, declaring(s, "supports one box")).at(30, "supports one box", "attached box one", "not supports two box")
	perceive(t, declaring(s, "supports two box")).at(30, "supports two box", "attached box two", "not supports one box")
}

func TestAHandoverIsWhenItIsDeclared(t *testing.T) {
	s, way := film.New(4), film.Eased(0, 0, 1, 1, 0.5, 1.3, 3, 0.5, 1.3, 4, 1, 1)
	s.Add("box", film.Box(0.2, 0.2), way)
	s.Add("giver", film.Hand(0.1), way.Plus(-0.08, 0.2).Then(3, film.Eased(3, 0.42, 1.5, 3.5, 0, 2)))
	s.Add("taker", film.Hand(0.1), film.Eased(0, 1.5, 2, 1, 0.58, 1.5).Then(1, way.Plus(0.08, 0.2)))
	s.Agents = []string{"giver", "taker"}
	perceive(t, s).at(45, "supports giver box")
	perceive(t, declaring(s, "supports taker box 40 100")).at(45, "supports taker box", "not attached box giver")
}

func TestTheGiversHandBlocksNothingThatItHasLetGo(t *testing.T) {
	m, _, err := movie.ReadFile(testenv.Shared(t, "real", "tracked", "dynamic_handover", "dynamic_handover-normal_63.json.gz"), movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	perceive(t, film.Sketch{Movie: m}).throughout(70, 120, "supports receiver can")
}

func TestAWallThatIsDeclaredLooseIsNotFixedForItsPicture(t *testing.T) {
	s := film.New(0.5)
	s.Add("wall", film.Line(0, 0, 0, 2.4), film.Still(0, 0))
	s.Add("picture", film.Box(0.04, 0.4), film.Still(0.02, 1.3))
	perceive(t, s).at(5, "attached picture wall", "not supports ground wall")
	perceive(t, declaring(s, "not attached wall ground")).at(5, "supports ground wall", "supported picture")
}

func TestAStickLeansOnAWallThatItJustMisses(t *testing.T) {
	s := film.New(1)
	s.Tolerance = 0.01
	s.Add("wall", film.Box(0.2, 2), film.Still(1.1, 0))
	s.Add("stick", film.Line(0.7, 0, 0.975, 1.2), film.Still(0, 0))
	s.Add("rope", film.Line(0.975, 1.2, 0.975, 2.5), film.Still(0, 0))
	s.Fixed = []string{"rope"}
	got := perceive(t, declaring(s, "supports wall stick leaning"))
	got.at(5, "supports wall stick", "supports ground stick", "not attached stick wall")
}

func TestWhatIsNotSupportedByATableIsOnAnotherSurface(t *testing.T) {
	got := perceive(t, declaring(dropping(), "not supports table box"))
	got.at(10, "supported box", "not contacts box table", "contacts box ground")
	got.events("lift hand box ground", "drop hand box", "fall box")
	perceive(t, declaring(dropping(), "not supports hand box")).at(45, "not supports hand box", "unknown supported box")
}

func TestADeniedKindLeavesTheOthers(t *testing.T) {
	perceive(t, declaring(dropping(), "not supports table box hanging")).at(10, "supports table box")
	s := film.New(1)
	s.Add("table", film.Table(1, 0.7), film.Still(0, 0))
	s.Add("drawer", film.Box(0.3, 0.1), film.Still(0, 0.6))
	perceive(t, declaring(s, "not supports table drawer held")).at(5, "supported drawer", "not attached drawer table", "contacts drawer table")
}

// saucer is a tracker's view of a cup that is put on a saucer, with boxes that overlap.
func saucer() film.Sketch {
	s, way := film.New(4), film.Eased(0, -0.5, 1.1, 1.5, 0, 1.1, 2.2, 0, 0.73)
	s.Add("saucer", film.Box(0.3, 0.08), film.Still(0, 0.7))
	s.Add("cup", film.Box(0.1, 0.12), way)
	s.Add("hand", film.Box(0.12, 0.1), way.Plus(0, 0.1).Then(2.5, film.Eased(2.5, 0, 0.83, 3.2, -0.4, 1.3)))
	s.Agents = []string{"hand"}
	s.Track(0.001)
	return s
}

func TestOneBoxOfATrackerRestsOnAnotherThatItOverlaps(t *testing.T) {
	perceive(t, saucer()).events("put-down hand cup ground")
	got := perceive(t, declaring(saucer(), "supports saucer cup resting 68 120"))
	got.declared(100, "supports saucer cup resting", "contacts cup saucer")
	got.events("put-down hand cup saucer")

	s := saucer()
	s.Redraw("saucer", func(int, []movie.Segment) []movie.Segment { return film.Rectangle(-0.15, 0.6, 0.15, 0.9) })
	s.Track(0.001)
	perceive(t, declaring(s, "supports saucer cup resting 80 120")).declared(100, "supports saucer cup resting", "contacts cup saucer")
}

func TestTheGroundIsAlsoASurfaceThatIsNotDrawn(t *testing.T) {
	got := perceive(t, declaring(saucer(), "supports ground cup resting 0 10"))
	got.declared(5, "contacts cup ground")
	got.at(5, "supported cup", "not attached cup hand")
	perceive(t, declaring(saucer(), "not supports ground cup")).at(110, "not contacts cup ground", "unknown supported cup")

	s := film.New(1)
	s.Add("vase", film.Box(0.1, 0.3), film.Still(0, 1))
	perceive(t, s).at(5, "not contacts ground vase")
	perceive(t, declaring(s, "supports ground vase")).declared(5, "contacts ground vase")
}

func TestWhatIsSaidToBeHeldIsNotTheHand(t *testing.T) {
	s, way := film.New(3), film.Eased(0, 0, 1, 0.5, 0, 1, 2.5, 1, 1.2)
	s.Add("large", film.Box(0.2, 0.2), way)
	s.Add("small", film.Box(0.1, 0.1), way.Plus(0, 0.2))
	perceive(t, s).agents("small")
	perceive(t, declaring(s, "supports large small held")).agents("large")
	s.Objects = nil
	perceive(t, declaring(s, "supports object-1 agent-1 held")).agents("object-1")
}

func TestAttachedToTheGround(t *testing.T) {
	got := perceive(t, declaring(dropping(), "attached ground table", "attached box ground 0 20"))
	got.declared(10, "contacts ground table", "contacts box ground", "attached ground table", "attached box ground")
	got.at(10, "not supports ground table", "not supports table box")
	got.at(25, "supports table box", "not attached box ground")

	s := film.New(1)
	s.Add("shelf", film.Box(0.8, 0.04), film.Still(0, 1))
	perceive(t, declaring(s, "not attached shelf ground")).at(5, "unknown supported shelf")
	perceive(t, declaring(pillars(), "not same-layer ground left")).at(5, "not contacts ground left", "contacts ground right")
}

func TestASupportByWayOfWhatIsOutOfViewStaysUnknown(t *testing.T) {
	s := dropping()
	s.Add("lid", film.Box(0.04, 0.04), carried.DroppedAt(2.5, 0).Plus(0.07, 0.2))
	s.Hide("table", 0, 20)
	got := perceive(t, declaring(s, "supports ground box 0 25", "supports ground lid 0 25", "supports box lid 0 9"))
	got.at(5, "supports box lid", "supported lid", "not contacts ground lid")
	got.at(10, "unknown supports ground box", "not contacts box ground")
	got.at(23, "supports ground box")
}

func TestADeclarationThatCannotBeTrueIsRefusedWithTheReason(t *testing.T) {
	fixing := func(sketch func() film.Sketch, names ...string) func() film.Sketch {
		return func() film.Sketch { s := sketch(); s.Fixed = names; return s }
	}
	for _, c := range []struct {
		sketch func() film.Sketch
		claims []string
		want   string
	}{
		{dropping, []string{"supports table box"}, `declared[0]: "box" cannot be supported by "table" in frames `},
		{dropping, []string{"supports table box 60 70"}, `frames 60-70: they do not meet there; set "start" and "end" within frames 0-3`},
		{pillars, []string{"supports left right"}, `they do not meet there, or anywhere`},
		{dropping, []string{"supports table box hanging 0 9"}, `"box" cannot hang from "table" in frames 0-9: as the two lie, it can only rest on it`},
		{dropping, []string{"supports box table 0 9"}, `it would fall or slip all the same; the supporter comes first`},
		{pillars, []string{"supports left plank resting"}, "it would fall or slip all the same"},
		{fixing(pillars, "left", "right"), []string{"supports left plank held", "supports right plank held"}, `it would stay up without "left"`},
		{dropping, []string{"supports table hand"}, "it is an agent"},
		{dropping, []string{"not supports ground box 0 9"}, `"box" cannot do without "ground" in frames 0-9`},
		{dropping, []string{"supports table box 0 9", "not supports table box 5 20"}, "declared[1]: in frames 5-9 this contradicts declared[0]"},
		{dropping, []string{"attached box ground"}, `"box" has left the place that it had in frame 0`},
		{dropping, []string{"supports ground box 40 50"}, "they do not meet there"},
		{saucer, []string{"supports cup saucer resting 100 120"}, `"saucer" cannot rest on "cup"`},
		{func() film.Sketch {
			s := film.New(3)
			s.Add("box", film.Box(0.2, 0.2), carried)
			s.AddArm("arm", movie.Point{X: -0.6, Y: 2}, film.Line(0, 0, 0, -0.1), reaching.Plus(0, 0.1))
			return s
		}, []string{"supports box arm held 40 50"}, "it is an agent"},
		{saucer, []string{"same-layer cup ground"}, "the movie has none"},
		{fixing(pillars, "cup"), []string{"supports plank cup"}, `it is named in "fixed"`},
		{fixing(pillars, "cup"), []string{"not attached cup ground"}, `"cup" is named in "fixed"`},
		{func() film.Sketch { s := dropping(); s.Hide("table", 0, 20); return s }, []string{"supports table box 0 9"}, "not in view together"},
		{func() film.Sketch {
			s := film.New(1)
			s.Add("wall", film.Box(0.2, 5), film.Still(0.2, 0))
			s.Add("box", film.Box(0.2, 0.2), film.Still(0, 4).DroppedAt(0, 0))
			return s
		}, []string{"supports wall box held 10 20"}, "they pass through or along each other there"},
	} {
		_, err := abigail.Perceive(t.Context(), declaring(c.sketch(), c.claims...).Movie, abigail.Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.claims, err, c.want)
		}
	}
}
