package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// Answer is what the linear program says of one frame, in terms of things.
type Answer struct {
	// Stable and Supports are set only if supporters were asked for.
	Stable bool
	// Unsupported is in ascending order.
	Unsupported []int
	Supports    []ontology.Supporter
}

func (a Answer) equal(b Answer) bool {
	return a.Stable == b.Stable && slices.Equal(a.Unsupported, b.Unsupported) && slices.Equal(a.Supports, b.Supports)
}

// with returns the answer for the things of two answers together, if no force passes between them.
func (a Answer) with(b Answer) Answer {
	both := Answer{a.Stable && b.Stable, slices.Concat(a.Unsupported, b.Unsupported), slices.Concat(a.Supports, b.Supports)}
	slices.Sort(both.Unsupported)
	slices.SortFunc(both.Supports, func(x, y ontology.Supporter) int { return cmp.Or(x.By-y.By, x.Of-y.Of) })
	return both
}

// Solver puts the frames of a story to the linear program.
type Solver struct {
	*Builder
	Engine *ontology.Engine
}

// Question is what a survey asks.
type Question struct {
	Members []int
	// Supporters asks also what supports what, which takes a solve for each thing.
	Supporters bool
	// Stride is the number of frames between two solves while things move. Where two answers differ,
	// the frame of the change is found by bisection, so only a stride of 1 finds every change.
	Stride int
	// welded says that the members are only held; see [Solver.onlyHeld].
	welded bool
}

// Ask solves one frame.
func (s Solver) Ask(q Question, frame int) (Answer, error) {
	build := s.group
	if q.welded {
		build = s.welds
	}
	answer, err := Solve(s.Engine, build(q.Members, frame), q.Supporters)
	if err != nil {
		return answer, fmt.Errorf("frame %d: %w", frame, err)
	}
	for n, i := range answer.Unsupported {
		answer.Unsupported[n] = s.included[i]
	}
	for n := range answer.Supports {
		supporter := &answer.Supports[n]
		if supporter.Of = s.included[supporter.Of]; supporter.By != ontology.Floor {
			supporter.By = s.included[supporter.By]
		}
	}
	return answer, nil
}

// Solve answers for a scene, in terms of its own objects.
func Solve(engine *ontology.Engine, scene *ontology.Scene, supporters bool) (answer Answer, err error) {
	support, err := judge(engine, scene, supporters)
	for n, supported := range support.Supported {
		if !supported {
			answer.Unsupported = append(answer.Unsupported, n)
		}
	}
	answer.Stable, answer.Supports = support.Stable, support.Supports
	return answer, err
}

// Survey answers a question for every frame of within, and reports each stretch that has one answer, in order.
// While the model stays the same and nothing in it moves, so does the program, and one solve serves.
func (s Solver) Survey(ctx context.Context, q Question, within timeline.Spans, report func(timeline.Span, Answer)) error {
	changes, changing := s.changes(q.Members)
	for _, span := range within {
		for start := span.Start; start <= span.End; {
			if err := ctx.Err(); err != nil {
				return err
			}
			epoch := timeline.Span{Start: start, End: span.End}
			if n, _ := slices.BinarySearch(changes, start+1); n < len(changes) {
				epoch.End = min(epoch.End, changes[n]-1)
			}
			if err := s.surveyParts(q, epoch, changing, report); err != nil {
				return err
			}
			start = epoch.End + 1
		}
	}
	return nil
}

// surveyParts surveys a stretch that has one model. What keeps still there, and is linked to nothing that moves, is solved only once.
func (s Solver) surveyParts(q Question, epoch timeline.Span, changing timeline.Spans, report func(timeline.Span, Answer)) error {
	const fewest = 2 // solves, for the division to pay
	if clock.Clip(changing, epoch).Len() <= fewest*q.Stride {
		return s.surveyEpoch(q, epoch, changing, report)
	}
	still, moving := q, q
	still.Members, moving.Members = s.divide(q.Members, epoch)
	switch moving.welded = s.onlyHeld(moving.Members); {
	case moving.welded && !q.Supporters: // a weld holds in any pose
		return s.surveyEpoch(q, epoch, nil, report)
	case !s.closed: // what a state grants to the frame must reach all members
		return s.surveyEpoch(q, epoch, changing, report)
	}
	ofStill, err := s.Ask(still, epoch.Start)
	if err != nil {
		return err
	}
	return s.surveyEpoch(moving, epoch, changing, func(span timeline.Span, a Answer) { report(span, a.with(ofStill)) })
}

// divide parts some things into those that nothing moving is linked to, by touches and joints, and the others.
func (s Solver) divide(members []int, epoch timeline.Span) (still, moving []int) {
	s.begin(members, epoch.Start)
	linked := disjoint.New(len(s.Things))
	for _, t := range s.touches {
		if t.B != ontology.Floor {
			linked.Join(t.A, t.B)
		}
	}
	for _, j := range s.joints {
		linked.Join(j.A, j.B)
	}
	inMotion := map[int]bool{}
	for _, i := range members {
		if clock.Meets(s.Things[i].Changing, timeline.Span{Start: epoch.Start + 1, End: epoch.End}) {
			inMotion[linked.Find(i)] = true
		}
	}
	for _, i := range members {
		if inMotion[linked.Find(i)] {
			moving = append(moving, i)
		} else {
			still = append(still, i)
		}
	}
	return still, moving
}

// onlyHeld reports whether, under the model that was last collected, some things are all agents or welded to agents, and touch nothing else.
func (s Solver) onlyHeld(members []int) bool {
	welded := func(agent, i int) bool {
		weld := func(j Joint) bool { return j.A == agent && j.B == i && !j.Turns }
		return slices.ContainsFunc(s.joints, weld) && s.IsAgent(agent) && !s.IsAgent(i)
	}
	return !slices.ContainsFunc(s.touches, func(t *Touch) bool {
		idle := s.IsAgent(t.A) && t.B == ontology.Floor || welded(t.A, t.B) || welded(t.B, t.A)
		return !idle && slices.Contains(members, t.A)
	}) && !slices.ContainsFunc(s.joints, func(j Joint) bool { return !welded(j.A, j.B) && slices.Contains(members, j.B) })
}

// surveyEpoch surveys a stretch that has one model.
func (s Solver) surveyEpoch(q Question, epoch timeline.Span, changing timeline.Spans, report func(timeline.Span, Answer)) error {
	known := epoch.Start // the last frame that has the current answer
	current, err := s.Ask(q, known)
	if err != nil {
		return err
	}
	start := known
	// reach moves known up to a frame whose answer is given, by way of every change in between.
	var reach func(frame int, there Answer) error
	reach = func(frame int, there Answer) error {
		if between := (known + frame) / 2; !there.equal(current) && between > known {
			halfway, err := s.Ask(q, between)
			if err == nil {
				err = reach(between, halfway)
			}
			if err != nil {
				return err
			}
			return reach(frame, there)
		}
		if !there.equal(current) {
			report(timeline.Span{Start: start, End: known}, current)
			start, current = frame, there
		}
		known = frame
		return nil
	}
	for _, run := range clock.Clip(changing, timeline.Span{Start: epoch.Start + 1, End: epoch.End}) {
		for known = run.Start - 1; known < run.End; {
			frame := min(run.End, known+q.Stride)
			there, err := s.Ask(q, frame)
			if err == nil {
				err = reach(frame, there)
			}
			if err != nil {
				return err
			}
		}
	}
	report(timeline.Span{Start: start, End: epoch.End}, current)
	return nil
}
