package observation

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// answer is what the linear program says of one frame, in terms of things.
type answer struct {
	unsupported []int
	supports    []ontology.Supporter
}

func (a answer) equal(b answer) bool {
	return slices.Equal(a.unsupported, b.unsupported) && slices.Equal(a.supports, b.supports)
}

// question says how much is asked of the program.
type question uint8

const (
	withoutHands question = iota // what is supported if the agents are left out
	withHands                    // what is supported
	inFull                       // and what supports it
)

func (c *cluster) ask(frame int, q question) (answer, error) {
	s := c.stage
	return s.solve(s.set(c, frame, q != withoutHands), frame, q)
}

func (s *stage) solve(scene *ontology.Scene, frame int, q question) (answer, error) {
	var support ontology.Support
	var err error
	if q == inFull {
		support, err = s.engine.Support(scene)
	} else {
		support.Supported, err = s.engine.Supported(scene)
	}
	if err != nil {
		return answer{}, fmt.Errorf("frame %d: %w", frame, err)
	}
	var a answer
	for n, supported := range support.Supported {
		if !supported {
			a.unsupported = append(a.unsupported, s.cast[n])
		}
	}
	a.supports = slices.Clone(support.Supports)
	for n := range a.supports {
		supporter := &a.supports[n]
		if supporter.Of = s.cast[supporter.Of]; supporter.By != ontology.Floor {
			supporter.By = s.cast[supporter.By]
		}
	}
	return a, nil
}

// survey answers a question for every frame of within, and reports each stretch that has one answer, in order.
// While the model stays the same and nothing in touch moves, so does the program, and one solve serves.
func (c *cluster) survey(ctx context.Context, within timeline.Spans, q question, report func(timeline.Span, answer)) error {
	changes, stirring := c.changes(q != withoutHands)
	for _, span := range within {
		for start := span.Start; start <= span.End; {
			if err := ctx.Err(); err != nil {
				return err
			}
			epoch := timeline.Span{Start: start, End: span.End}
			if n, _ := slices.BinarySearch(changes, start+1); n < len(changes) {
				epoch.End = min(epoch.End, changes[n]-1)
			}
			if err := c.surveyEpoch(epoch, stirring, q, report); err != nil {
				return err
			}
			start = epoch.End + 1
		}
	}
	return nil
}

// changes returns the frames at which the cluster's model changes, and those in which something moves while in touch.
func (c *cluster) changes(hands bool) (frames []int, stirring timeline.Spans) {
	add := func(spans ...timeline.Span) {
		for _, span := range spans {
			frames = append(frames, span.Start, span.End+1)
		}
	}
	for _, i := range c.members {
		add(c.things[i].Present...)
		add(c.things[i].grounded...)
	}
	for _, t := range c.touches {
		if c.isAgent(t.a) && (t.b == ontology.Floor || c.isAgent(t.b)) || !hands && (c.isAgent(t.a) || c.isAgent(t.b)) {
			continue
		}
		add(t.Spans...)
		stirring = stirring.Union(c.things[t.a].stirring.Intersect(t.Spans))
		if t.b != ontology.Floor {
			stirring = stirring.Union(c.things[t.b].stirring.Intersect(t.Spans))
		}
	}
	for _, a := range c.approaches { // the floor blocks whatever is within the tolerance, in touch or not
		if a.b == ontology.Floor && !c.isAgent(a.a) {
			near := a.where(func(s *sample) bool { return s.gap <= slack*c.tolerance })
			add(near...)
			stirring = stirring.Union(c.things[a.a].stirring.Intersect(near))
		}
	}
	for _, j := range c.joints {
		add(j.Span)
	}
	add(c.rough...)
	add(c.loose...)
	slices.Sort(frames)
	return slices.Compact(frames), stirring
}

func (c *cluster) surveyEpoch(epoch timeline.Span, stirring timeline.Spans, q question, report func(timeline.Span, answer)) error {
	known := epoch.Start // the last frame that has the current answer
	current, err := c.ask(known, q)
	if err != nil {
		return err
	}
	start := known
	// reach moves known up to a frame whose answer is given, by way of every change in between.
	var reach func(frame int, there answer) error
	reach = func(frame int, there answer) error {
		if between := (known + frame) / 2; !there.equal(current) && between > known {
			halfway, err := c.ask(between, q)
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
	for _, run := range clip(stirring, timeline.Span{Start: epoch.Start + 1, End: epoch.End}) {
		for known = run.Start - 1; known < run.End; {
			frame := min(run.End, known+c.Count(surveyTime))
			there, err := c.ask(frame, q)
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

// unsupported returns, for each thing, the frames of within in which it is unsupported.
func (c *cluster) unsupported(ctx context.Context, within timeline.Spans, q question) (map[int]timeline.Spans, error) {
	frames := map[int]timeline.Spans{}
	return frames, c.survey(ctx, within, q, func(span timeline.Span, a answer) {
		for _, i := range a.unsupported {
			frames[i] = frames[i].Append(span)
		}
	})
}

// holdsUp reports whether the model supports a thing at the middle and near both ends of a span.
func (c *cluster) holdsUp(i int, span timeline.Span) (bool, error) {
	margin := span.Len() / 8
	for _, frame := range slices.Compact([]int{span.Start + margin, middle(span), span.End - margin}) {
		if a, err := c.ask(frame, withHands); err != nil || slices.Contains(a.unsupported, i) {
			return false, err
		}
	}
	return true, nil
}
