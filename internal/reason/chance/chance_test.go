package chance

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

func TestShiftGivesTheNormalChanceOfPassingAnEdge(t *testing.T) {
	const shift = 0.1
	for _, inside := range []float64{-1, 0.01, 1, 2} { // in standard deviations
		s := newScene()
		s.table()
		brick := s.brick(-inside*shift, 2)
		chances := s.ask(t, Noise{Shift: shift})
		expect(t, "a brick near the edge", chances[brick], beyond(inside), beyond(inside))
		if len(chances) != 1 {
			t.Errorf("%d objects have chances, want the brick alone", len(chances))
		}
	}
}

func TestWhatStandsFirmlyStays(t *testing.T) {
	s := newScene()
	s.table()
	s.brick(-2, 2)
	s.brick(-2, 2+brickHeight)
	s.brick(3, 0)
	s.ball(5, 0.5, 0.5)
	for _, c := range s.ask(t, Fitted()) {
		expect(t, "a thing in no danger", c, 0, 0)
	}
}

// harmonic returns a frictionless stack in which each plank overhangs by most of what it can.
func harmonic(planks int, most float64) *scene {
	s := newScene()
	s.Model.Friction = 0
	for k, x := planks, 0.0; k > 0; k-- {
		s.box(x-1, 0.2*float64(planks-k), x+1, 0.2*float64(planks-k+1))
		x += most / float64(max(k-1, 1))
	}
	return s
}

func TestAPileThatTheLinearProgramBalancesIsNotPlayed(t *testing.T) {
	for _, c := range harmonic(30, 0.99).ask(t, Noise{Shift: 1e-7}) {
		expect(t, "a plank of a harmonic stack", c, 0, 0)
	}
}

func TestAFeatherDoesNotBringDownAStack(t *testing.T) {
	const planks = 12
	for _, drop := range []float64{0.005, 0.5} { // the stack is played from the start, or wakes later
		s := harmonic(planks, 0.95)
		top := s.Segments[len(s.Segments)-2].B
		s.box(top.X+0.2, top.Y+drop, top.X+0.4, top.Y+drop+0.1)
		s.Masses = append(make([]float64, planks), 1e-3)
		expect(t, "the top plank", s.ask(t, Noise{})[planks-1], 0, 0)
	}
}

func TestASlightImbalanceHasTimeToTell(t *testing.T) {
	s := newScene()
	s.table()
	plank := s.box(-0.997, 2, 1.003, 2.1)
	expect(t, "a plank just past the edge", s.ask(t, Noise{})[plank], 1, 1)
}

func TestAShiftTurnsNothing(t *testing.T) {
	s := newScene()
	s.fix(s.box(0.1, 0, 1, 0.1))
	post := s.box(-0.1, 0, 0.1, 2)
	expect(t, "a post beside a kerb", s.ask(t, Noise{Shift: 0.2})[post], 0, 0)
}

func TestWhatOnlyBearsABlowDoesNotDrift(t *testing.T) {
	s := newScene()
	s.Model.Friction = 0
	slab := s.box(-100, 0, 100, 1)
	s.brick(0, 1.3)
	s.brick(10, 1.3)
	expect(t, "a slab on ice", s.ask(t, Noise{Drift: 3})[slab], 0, 0)
}

func TestWhatIsCarriedLiesOnOrHangsFromWhatIsRemoved(t *testing.T) {
	s := newScene()
	below, removed := s.brick(0, 0), s.box(-3, brickHeight, 3, 1)
	lying, hanging := s.brick(-2, 1), s.line(2, brickHeight, 2, 0.1)
	shelf := s.fix(s.brick(1, 1))
	shelved := s.brick(1, 1+brickHeight)
	s.join(removed, hanging, movie.Joint{Turns: true})
	setup, err := newSetup(Question{Scene: &s.Scene, Removed: []int{removed}})
	if err != nil {
		t.Fatal(err)
	}
	want := map[int]bool{below: false, lying: true, hanging: true, shelf: false, shelved: false}
	for _, b := range setup.bodies {
		if b.carried != want[b.object] {
			t.Errorf("object %d: carried is %t", b.object, b.carried)
		}
	}
}

func TestFallingIsEndingOnTheFloorOrOnTheHeapThere(t *testing.T) {
	s := newScene()
	s.table()
	onTable, dropsOnTable := s.brick(-2, 2), s.brick(-2, 2+brickHeight)
	base, lands, rides := s.brick(3, 0), s.brick(3, brickHeight), s.brick(3, 2*brickHeight)
	first, onHeap := s.brick(6, 1), s.brick(6, 3)
	lying, onLying := s.brick(9, 0), s.brick(9, 3)
	s.box(9.4, 1, 10, 3) // it comes down beside those two
	settles, pebble := s.brick(15, 0.05), s.box(17, 0.05, 17.05, 0.1)
	topples := s.add(tilted(12, 0.3, 2, 0.4))
	chances := s.ask(t, Noise{}, onTable, base)
	expect(t, "a brick that drops on the table", chances[dropsOnTable], 1, 0)
	expect(t, "a brick that drops on the floor", chances[lands], 1, 1)
	expect(t, "a brick that rides down on it", chances[rides], 1, 0)
	expect(t, "the first of a heap", chances[first], 1, 1)
	expect(t, "the second of a heap", chances[onHeap], 1, 1)
	expect(t, "a brick that is landed on", chances[lying], 0, 0)
	expect(t, "a brick that lands on one that lay there", chances[onLying], 1, 0)
	expect(t, "a brick that settles a little", chances[settles], 0, 0)
	expect(t, "a pebble that drops as far", chances[pebble], 1, 1)
	expect(t, "a post that topples where it stood", chances[topples], 1, 0)
	if _, listed := chances[base]; listed {
		t.Error("a removed brick has a chance")
	}
}

// tilted returns a box that stands on its lower right corner, at x, and leans to the right.
func tilted(x, width, height, angle float64) (lines []movie.Segment) {
	corners := []movie.Point{{}, {Y: height}, {X: -width, Y: height}, {X: -width}, {}}
	for k := range 4 {
		lines = append(lines, movie.Segment{A: corners[k].Rotate(-angle).Add(movie.Point{X: x}), B: corners[k+1].Rotate(-angle).Add(movie.Point{X: x})})
	}
	return lines
}

func TestWithoutAFloorFallingIsDroppingPastEverything(t *testing.T) {
	s := newScene()
	s.table()
	kept, lost := s.brick(-2, 2), s.brick(3, 0)
	chances := s.ask(t, Noise{}, ontology.Floor)
	expect(t, "a brick on a fixed table", chances[kept], 0, 0)
	expect(t, "a brick that was on the floor", chances[lost], 1, 1)
}

func TestARemovalJoltsAllThatLayOnItAndNothingElse(t *testing.T) {
	s := newScene()
	left, middle, right := s.brick(-2, 0), s.brick(0, 0), s.brick(2, 0)
	plank, load := s.box(-2.5, brickHeight, 2.5, 1), s.brick(0, 1)
	apart := s.brick(20, 0)
	expect(t, "the plank, with no jolt", s.ask(t, Noise{}, middle)[plank], 0, 0)
	chances := s.ask(t, Noise{Jolt: 2}, middle)
	if chances[plank].Moves < 0.2 || chances[load].Moves < 0.2 || chances[left].Moves >= chances[plank].Moves || chances[right].Falls > 0 {
		t.Errorf("the jolt moves the wrong things: %v", chances)
	}
	expect(t, "a brick far off", chances[apart], 0, 0)
	expect(t, "the plank beneath what is removed", s.ask(t, Noise{Jolt: 2}, load)[plank], 0, 0)
}

func TestARemovalAnswersOnlyForWhatItChanges(t *testing.T) {
	s := newScene()
	s.table()
	plank, weight := s.box(-1.001, 2, 0.999, 2.1), s.brick(-0.7, 2.1)
	s.Masses = []float64{0, 1, 10}
	risky, aside := s.brick(-3.999, 2), s.brick(5, 0)
	s.Masses = append(s.Masses, 1, 1)
	noise := Noise{Shift: 0.05}
	expect(t, "a brick at the edge", s.ask(t, noise)[risky], 0.5, 0.5)
	expect(t, "that brick, when another is taken", s.ask(t, noise, aside)[risky], 0, 0)
	expect(t, "a plank under its counterweight", s.ask(t, noise, aside)[plank], 0, 0)
	expect(t, "that plank, left barely balanced", s.ask(t, noise, weight)[plank], 0.5, 0.5)
}

func TestASlightLossOfBalanceIsOverlookedAndAGrossOneIsNot(t *testing.T) {
	for _, overhang := range []float64{0.04, 0.6} {
		s := newScene()
		s.table()
		plank, weight := s.line(overhang-1, 2, overhang+1, 2), s.brick(overhang/2-0.6, 2)
		prop := s.brick(9, 0)
		s.brick(9, brickHeight) // its fall is plain to see, and draws no eye to the plank
		s.Masses = []float64{0, 1, 100, 1, 1}
		// A rod of length 2 that turns about a point at d from its middle starts with a spin of d/(1/3 + d²) gravities.
		acceleration := (1 + overhang) * overhang / (1.0/3 + overhang*overhang)
		const overlook = 0.4
		noticed := min(1, acceleration/overlook)
		expect(t, "a plank without its counterweight", s.ask(t, Noise{Overlook: overlook}, weight, prop)[plank], noticed, noticed)
	}
}

func TestAFocusedSampleKnocksNothingOver(t *testing.T) {
	s := newScene()
	s.table()
	prop, dropped := s.fix(s.brick(0.3, 4)), s.brick(0.3, 4+brickHeight)
	struck := s.box(-0.6, 2, 0.4, 2.1)
	s.Masses = []float64{0, 0, 10, 1}
	for _, focus := range []float64{0, 0.25, 1} {
		chances := s.ask(t, Noise{Focus: focus}, prop)
		expect(t, "a plank that is struck", chances[struck], 1-focus, 1-focus)
		if chances[dropped].Moves != 1 {
			t.Errorf("with a focus of %g, what lay on the prop moves in %g of the samples", focus, chances[dropped].Moves)
		}
	}
}

func TestWhatFallsAsDrawnFallsWhateverIsRemoved(t *testing.T) {
	s := newScene()
	aloft, aside := s.brick(0, 3), s.brick(5, 0)
	expect(t, "a brick in the air", s.ask(t, Fitted(), aside)[aloft], 1, 1)
}

func TestDriftCarriesAThingOffALedge(t *testing.T) {
	s := newScene()
	s.fix(s.box(-0.9, 0, 0.9, 2))
	brick := s.brick(0, 4)
	expect(t, "a brick that is dropped exactly", s.ask(t, Noise{})[brick], 1, 0)
	slight, strong := s.ask(t, Noise{Drift: 1})[brick].Falls, s.ask(t, Noise{Drift: 3})[brick].Falls
	if !(0 < slight && slight+samplingError < strong && strong < 1) {
		t.Errorf("it falls in %.3f of the samples with a slight drift, and in %.3f with a strong one", slight, strong)
	}
}

func TestMassesDecideWhichWayABeamTips(t *testing.T) {
	for heavy := range 2 {
		s := newScene()
		ends := [2]int{s.brick(-2.5, 3.2), s.brick(2.5, 3.2)}
		s.fix(s.box(-0.1, 0, 0.1, 3))
		beam := s.box(-3, 3, 3, 3.2)
		s.Masses = []float64{1, 1, 0, 1}
		expect(t, "an even beam", s.ask(t, Noise{})[beam], 0, 0)
		s.Masses[heavy] = 20
		expect(t, "the heavy brick", s.ask(t, Noise{})[ends[heavy]], 1, 1)
	}
}

func TestJointsHold(t *testing.T) {
	s := newScene()
	hook := s.fix(s.line(-1, 5, 12, 5))
	hangs, swings, welded, slides := s.line(0, 5, 0, 4), s.line(3, 5, 3.7, 4.3), s.line(6, 5, 6.7, 4.3), s.line(9, 5.5, 9, 3.5)
	s.join(hook, hangs, movie.Joint{Turns: true})
	s.join(hook, swings, movie.Joint{Turns: true})
	s.join(hook, welded, movie.Joint{})
	s.join(hook, slides, movie.Joint{SlidesB: true})
	s.Model.Layers = nil
	chances := s.ask(t, Noise{Shift: 0.05})
	expect(t, "a rod that hangs straight", chances[hangs], 0, 0)
	expect(t, "a rod that is let go aslant", chances[swings], 1, 0)
	expect(t, "a welded rod", chances[welded], 0, 0)
	expect(t, "a rod that slides to its end", chances[slides], 1, 0)
	for _, c := range s.ask(t, Noise{Jolt: 2}, hook) {
		expect(t, "a rod without its hook", c, 1, 1)
	}
}

func TestADiscRollsWhereABoxStays(t *testing.T) {
	s := newScene()
	s.fix(s.line(-5, 4, 5, 2)) // a slope of 11°
	normal := movie.Point{X: 0.2, Y: 1}.Unit()
	centre := movie.Point{X: 2.5, Y: 2.5}.Add(normal.Scale(0.5))
	ball, box := s.ball(centre.X, centre.Y, 0.5), s.line(-3, 3.6, -2, 3.4, -1.9, 3.9, -2.9, 4.1, -3, 3.6)
	chances := s.ask(t, Noise{})
	expect(t, "the ball", chances[ball], 1, 1)
	expect(t, "the box", chances[box], 0, 0)

	s = newScene()
	s.fix(s.line(-5, 2.085, 5, 1.915))
	ball = s.ball(0, 2.5, 0.5)
	expect(t, "a ball on a slope of a degree", s.ask(t, Noise{})[ball], 0, 0)
}

func TestAClosedOutlineKeepsWhatLiesInIt(t *testing.T) {
	s := newScene()
	s.table()
	s.box(-4, 2, 2, 5)
	inside := s.brick(1, 4)
	s.Masses = []float64{0, 100, 1}
	expect(t, "a brick that drops inside a crate", s.ask(t, Noise{})[inside], 1, 0)
}

func TestOnlyWhatSharesALayerBlocks(t *testing.T) {
	s := newScene()
	table, brick := s.table(), s.brick(-2, 3)
	s.Model.Layers = [][]int{s.Objects[table].Segments, s.Objects[brick].Segments}
	expect(t, "a brick before a table", s.ask(t, Noise{})[brick], 1, 1)
	s.Model.Layers, s.Hypothesised = nil, true
	expect(t, "a brick over a table whose layer is only guessed", s.ask(t, Noise{})[brick], 1, 0)
	expect(t, "a brick over an agent", estimate(t, Question{Scene: &s.Scene, Agents: []int{table}}, Noise{})[brick], 1, 1)
	s.Model.Layers = [][]int{nil}
	held := s.brick(-2, 2)
	s.Model.Layers = [][]int{{s.Objects[table].Segments[2], s.Objects[held].Segments[0]}}
	expect(t, "a brick that lands on what an agent bears", estimate(t, Question{Scene: &s.Scene, Agents: []int{table}}, Noise{})[brick], 1, 0)
}

// tower returns a scene with a crooked stack of bricks on a table, and its lowest brick.
func tower(bricks int) (s *scene, lowest int) {
	s = newScene()
	s.fix(s.box(-1.5, 0, 1.5, 1))
	for k := range bricks {
		s.brick(0.85*float64(k%3-1)+0.1*float64(k/3%2), 1+brickHeight*float64(k/3))
	}
	return s, 2
}

func TestTheSeedAloneDecidesTheSamples(t *testing.T) {
	s, lowest := tower(12)
	draw := func(seed uint64, workers int) []Chance {
		chances, err := Estimate(t.Context(), Question{Scene: &s.Scene, Removed: []int{lowest}}, Sampling{50, seed, Fitted()}, workers)
		if err != nil {
			t.Fatal(err)
		}
		return chances
	}
	want := draw(1, 1)
	for _, workers := range []int{2, 7, 100} {
		if got := draw(1, workers); !reflect.DeepEqual(got, want) {
			t.Errorf("%d workers give %v, and one gives %v", workers, got, want)
		}
	}
	if reflect.DeepEqual(draw(2, 1), want) {
		t.Error("another seed gives the same chances")
	}
}

func TestTheUnitOfLengthChangesNothing(t *testing.T) {
	s, lowest := tower(9)
	want := s.ask(t, Fitted(), lowest)
	const zoom = 1024
	for i, line := range s.Segments {
		s.Segments[i] = movie.Segment{A: line.A.Scale(zoom), B: line.B.Scale(zoom)}
	}
	s.Tolerance *= zoom
	if got := s.ask(t, Fitted(), lowest); !reflect.DeepEqual(got, want) {
		t.Errorf("in pixels the chances are %v, want %v", got, want)
	}
}

func TestTooManyBodiesAreRefusedAndWorkCanBeStopped(t *testing.T) {
	s := newScene()
	for k := range mostBodies + 1 {
		s.brick(float64(k), 0)
	}
	if _, err := Estimate(t.Context(), Question{Scene: &s.Scene}, Sampling{Samples: 1}, 1); err == nil || !strings.Contains(err.Error(), "at most") {
		t.Errorf("got %v, want a refusal", err)
	}
	s, lowest := tower(20)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Estimate(stopped, Question{Scene: &s.Scene, Removed: []int{lowest}}, Sampling{MostSamples, 1, Fitted()}, 2); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}

func BenchmarkTwoHundredSamplesOfTwentyBricks(b *testing.B) {
	s, lowest := tower(20)
	for b.Loop() {
		if _, err := Estimate(b.Context(), Question{Scene: &s.Scene, Removed: []int{lowest}}, Sampling{200, 1, Fitted()}, 1); err != nil {
			b.Fatal(err)
		}
	}
}

func TestSlidingJointsStopAtTheEndsOfTheirLines(t *testing.T) {
	s := newScene()
	rail, bar := s.fix(s.line(-3, 6, 3, 4)), s.fix(s.line(7, 5, 13, 5))
	bead, crossing := s.line(0, 5, 0, 4), s.line(10, 6, 10, 4.5)
	s.join(rail, bead, movie.Joint{SlidesA: true})
	s.join(bar, crossing, movie.Joint{SlidesA: true, SlidesB: true})
	s.Model.Layers = nil
	chances := s.ask(t, Noise{})
	expect(t, "a rod on a sloping rail", chances[bead], 1, 0)
	expect(t, "a rod that slides across a bar", chances[crossing], 1, 0)
}

func TestWhatIsDrawnIntoTheFloorIsNotThrownOut(t *testing.T) {
	s := newScene()
	sunk, above := s.brick(0, -0.01), s.brick(0, 2)
	chances := s.ask(t, Noise{})
	expect(t, "a sunken brick", chances[sunk], 0, 0)
	expect(t, "a brick that lands on it", chances[above], 1, 0)
}
