package observation

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// unexplainedShare is the share of the time for which things move that may stay unexplained without a warning.
	unexplainedShare = 0.2
	// unexplainedTime is the time, in seconds, that may in any case.
	unexplainedTime = 0.5
)

// Examine returns the warnings of a movie's observation, without working out its relations.
func Examine(ctx context.Context, m *movie.Movie) ([]string, error) {
	o, err := observe(ctx, m, Options{}, toStory)
	if err != nil {
		return nil, err
	}
	return o.Warnings(), nil
}

// Warnings says what makes the story doubtful as a whole, and what the user can do about it.
func (o *Observation) Warnings() []string {
	if o.given.Model != nil {
		return nil
	}
	return slices.DeleteFunc([]string{o.fixedMoves(), o.joinedBends(), o.noAgent(), o.swapped(), o.unexplained()}, func(text string) bool { return text == "" })
}

// fixedMoves tells of a correction that fixes what is seen to leave its place.
func (o *Observation) fixedMoves() string {
	if !o.corrects("fixed") {
		return ""
	}
	for i, t := range o.story.Things {
		if len(t.Present) == 0 || !slices.Contains(o.given.Fixed, o.nameOf(i)) {
			continue
		}
		for _, run := range t.Moving {
			if away := timeline.Where(run, func(f int) bool { return o.departs(i, t.Present[0].Start, f) }); len(away) > 0 {
				return fmt.Sprintf("%s fixes %q, but by frame %d it has left its place; nothing is taken to carry it, and it never falls. "+
					`To fix it for a time only, declare it "attached" to "ground"`, o.given.Corrected.File, o.nameOf(i), away[0].Start)
			}
		}
	}
	return ""
}

// joinedBends tells of a correction that joins things which move apart.
func (o *Observation) joinedBends() string {
	for i, t := range o.story.Things {
		if joinedPassive(o.given, o.nameOf(i)) && !t.Rigid() && !t.Bound {
			return fmt.Sprintf(`%s makes one thing of %q, whose lines do not keep their places on each other; it is taken to bend, and to be no agent unless "agents" names it`,
				o.given.Corrected.File, o.nameOf(i))
		}
	}
	return ""
}

func (o *Observation) noAgent() string {
	if o.given.Agents != nil || slices.ContainsFunc(o.objects, func(object timeline.Object) bool { return object.Agent }) {
		return ""
	}
	for i := range o.objects {
		if len(o.Moving(i)) > 0 {
			return fmt.Sprintf(`%q moves, and no agent was found; name what moves itself with --agent or "agents", or say that nothing does with --no-agents or "agents": []`, o.nameOf(i))
		}
	}
	return ""
}

func (o *Observation) swapped() string {
	swaps := o.story.Swaps()
	if len(swaps) == 0 {
		return ""
	}
	first, more := swaps[0], ""
	if len(swaps) > 1 {
		more = fmt.Sprintf(" (the first of %d such frames)", len(swaps))
	}
	return fmt.Sprintf("the tracks of %q and %q seem to swap at frame %d%s; correct their identities in the tracker, since events around then are unreliable",
		o.nameOf(first.A), o.nameOf(first.B), first.Frame, more)
}

func (o *Observation) unexplained() string {
	var active, open, longest timeline.Spans
	worst := 0
	for i := range o.objects {
		own := o.story.Roles[i].In(model.Unexplained)
		if !o.objects[i].Agent && len(o.Moving(i))+len(own) > 0 {
			active, open = active.Union(o.Moving(i)).Union(own), open.Union(own)
		}
		if own.Len() > longest.Len() {
			worst, longest = i, own
		}
	}
	if open.Len() <= o.Count(unexplainedTime) || float64(open.Len()) <= unexplainedShare*float64(active.Len()) {
		return ""
	}
	return fmt.Sprintf("for %d%% of the time that things move, nothing explains it, as for %q from frame %d, and their relations are unknown; "+
		"name what moves itself with --agent, check that the hands are tracked, and check --fps and --y-axis",
		100*open.Len()/active.Len(), o.nameOf(worst), longest[0].Start)
}
