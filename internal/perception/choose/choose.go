// Package choose finds the cheapest story of a movie that the linear program lets stand.
//
// A story costs the sum, over things and frames, of each state's running cost and misfit, plus a price for each change of state.
// All prices are in prices.go. The search has four steps:
//
//  1. Pairs whose nearness would be too great a coincidence are put in touch.
//  2. Things are made agents for as long as that lowers the cost.
//  3. Viterbi's algorithm gives each thing its cheapest states.
//  4. The linear program is asked about the result. Where things would fall, the cheapest change that makes them
//     stand is sought. What is refuted is forbidden, and step 3 is repeated.
//
// A declaration forbids or forces states. One of support is then put to the linear program too; see [Chooser.Choose].
//
// docs/method/perception.md describes the method for users.
package choose

import (
	"context"
	"slices"
	"sync"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/timeline"
)

// Chooser works out one story. It serves one goroutine.
type Chooser struct {
	*model.Story
	solver model.Solver
	// seekingAgents is set during step 2, which goes without the linear program.
	seekingAgents bool
	declarations  []Declaration
	// constraints holds, for each thing, the limits that declarations put on its states.
	constraints map[int][]constraint
	// tied holds, for each thing, the frames in which a declared joint may bear it.
	tied map[int]timeline.Spans
	// screened holds, for a thing and a surface, the frames in which a container's floor lies between them.
	screened map[[2]int]timeline.Spans
	// scenery remembers the answers of sceneryAround.
	scenery map[int]float64
	// refuted holds the frames in which each claim is forbidden.
	refuted map[claim]timeline.Spans
	*storage
}

// storage is what one decoding leaves for the next: the candidates' costs, and the trellis.
type storage struct {
	spare [][]float64
	best  []float64
}

// storages keeps it from one movie to the next.
var storages = sync.Pool{New: func() any { return new(storage) }}

// Release gives the chooser's storage to the next. The story stays, and [Chooser.Partners] and [Chooser.Grips] still answer.
func (c *Chooser) Release() {
	storages.Put(c.storage)
	c.storage = nil
}

// claim is that a thing is in a state.
type claim struct {
	thing int
	model.State
}

// Givens are what the movie itself says, by thing.
type Givens struct {
	Agents, Fixed []bool
	Declarations  []Declaration
}

// New takes the first step, and returns a chooser whose story has its touches and no states yet. Call [Chooser.Release] when done.
func New(story *model.Story, solver model.Solver) *Chooser {
	story.Roles = make([]model.Role, len(story.Things))
	c := &Chooser{
		Story: story, solver: solver, storage: storages.Get().(*storage), constraints: map[int][]constraint{},
		tied: map[int]timeline.Spans{}, screened: map[[2]int]timeline.Spans{}, scenery: map[int]float64{}, refuted: map[claim]timeline.Spans{},
	}
	for _, group := range c.Groups {
		c.findTouches(group.Approaches)
	}
	for i := range c.Things {
		if !c.Things[i].Jointed {
			c.redirectToContainer(i)
		}
	}
	return c
}

func (c *Chooser) setAgents(agents []bool) {
	for i := range c.Roles {
		c.Roles[i].Agent = agents[i]
	}
	for i := range c.Roles {
		for _, t := range c.Roles[i].Touches {
			if c.Roles[i].Agent && c.Things[i].Bound && t.B >= 0 { // the side of a box round a hand bears nothing
				t.Spans = nil
			}
		}
	}
}

// chooseStates takes steps 3 and 4 for every group, and closes the story.
func (c *Chooser) chooseStates(ctx context.Context, given Givens) error {
	c.Wide = c.wideFrames()
	for _, group := range c.Groups {
		var open []int
		for _, i := range group.Members {
			switch {
			case given.Agents[i]:
				c.keepIn(i, model.Driven)
			case given.Fixed[i]:
				c.keepIn(i, model.Fixed)
			default:
				open = append(open, i)
			}
		}
		if err := c.search(ctx, group.Members, open); err != nil {
			return err
		}
		for _, i := range open {
			c.shareHolds(i)
			c.dropIdleTouches(i)
		}
	}
	c.Close()
	return nil
}

// keepIn gives a thing one state throughout.
func (c *Chooser) keepIn(i int, kind model.Kind) {
	var stretches []model.Stretch
	for _, span := range c.Things[i].Present {
		stretches = append(stretches, model.Stretch{Span: span, State: model.State{Kind: kind}, Margin: never})
	}
	c.assign(i, stretches)
}

// frameWeight converts a running cost to that of one frame.
func (c *Chooser) frameWeight() float64 { return c.Seconds(1) / costTime }

// decode returns a thing's cheapest states and their cost, and on request their runners-up.
func (c *Chooser) decode(i int, runnersUp bool) (stretches []model.Stretch, total float64) {
	t, borne := &c.Things[i], model.State{Kind: model.Borne}
	unopposed := !c.seekingAgents && !t.Bound && c.constraints[i] == nil && c.refuted[claim{i, borne}] == nil
	if unopposed && t.Present.Subtract(c.Touching(i, c.mayBear)) == nil {
		for _, span := range t.Present { // nothing is cheaper than being borne throughout
			stretches = append(stretches, model.Stretch{Span: span, State: borne, Margin: never})
		}
		return stretches, 0
	}
	grid := newTrellis(c.candidates(i), c.frameWeight())
	grid.resting, grid.best = c.resting(t), c.best
	for _, grid.span = range t.Present {
		found, cost := grid.decode()
		if runnersUp {
			grid.findRunnersUp(found, cost)
		}
		stretches, total = append(stretches, found...), total+cost
	}
	c.best = grid.best
	for _, used := range grid.candidates {
		c.spare = append(c.spare, used.costs)
	}
	return stretches, total
}

// resting returns the frames that lie well within a rest, so that no change of state there can be put down to a motion.
func (c *Chooser) resting(t *evidence.Thing) timeline.Spans {
	if t.Immobile {
		return t.Present
	}
	var frames timeline.Spans
	margin := c.Count(evidence.RestTime)
	for _, rest := range t.Present.Subtract(t.Changing) {
		frames = frames.Append(timeline.Span{Start: rest.Start + margin, End: rest.End - margin})
	}
	return frames
}

// assign gives a thing its states, and the joints and touches that they assume.
func (c *Chooser) assign(i int, stretches []model.Stretch) {
	role := &c.Roles[i]
	role.Stretches, role.Joints, role.Granted = stretches, nil, nil
	if loose := role.Where(func(s *model.Stretch) bool { return s.Loose }); loose != nil {
		role.Granted = c.looseTouches(i, loose)
	}
	grips := map[int][]Grip{}
	for _, s := range stretches {
		switch s.Kind {
		case model.Held:
			if grips[s.Partner] == nil {
				grips[s.Partner] = c.Grips(s.Partner, i)
			}
			for _, joint := range c.joints(s.Partner, i, s.Span, grips[s.Partner]) {
				joint.Turns = s.Turns
				role.Joints = append(role.Joints, joint)
			}
		case model.Stuck:
			role.Joints = append(role.Joints, model.Joint{A: s.Partner, B: i, Segment: evidence.Whole, Span: s.Span, Turns: s.Turns})
		}
	}
	role.Joints = markDeclared(role.Joints, c.forced(i))
}

// revise gives a thing its cheapest states, and returns the frames whose model that changes.
func (c *Chooser) revise(i int) timeline.Spans {
	before := c.Roles[i].Stretches
	stretches, _ := c.decode(i, true)
	c.centreHandovers(i, stretches)
	for n := range stretches {
		s := &stretches[n]
		if s.RunnerUp.Kind == model.Unexplained && clock.Meets(c.forced(i), s.Span) { // to violate a declaration is no rival
			s.Margin = never
		}
		// That a thing is borne is the linear program's answer, and a runner-up that it might refute is no rival.
		weighed := s.Kind != model.Borne && !refutable(s.RunnerUp) && s.RunnerUp.Kind != model.Unexplained
		s.Doubtful = weighed && s.Margin < prices.closeCall && c.Lasts(s.Span, evidence.RestTime)
	}
	c.assign(i, stretches)
	changed := c.Things[i].Present
	for _, s := range stretches {
		first, _ := slices.BinarySearchFunc(before, s.Start, func(old model.Stretch, frame int) int { return old.End - frame })
		for _, old := range before[first:] {
			if old.Start > s.End {
				break
			}
			if old.State == s.State {
				changed = changed.Subtract(timeline.Spans{{Start: max(old.Start, s.Start), End: min(old.End, s.End)}})
			}
		}
	}
	return changed
}
