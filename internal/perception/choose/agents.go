package choose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/timeline"
)

// departure is the share of its own size that a thing must go to have left its place. One that turns by as many
// radians on the way is rolling or toppling.
const departure = 0.2

// FindAgents says which things move themselves: those that bend their joints, and those whose agency saves more than it costs,
// in their own story and in those of the things that they could hold. What is marked fixed is none.
func (c *Chooser) FindAgents(ctx context.Context, fixed []bool) ([]bool, error) {
	c.seekingAgents = true
	defer func() { c.seekingAgents = false }()
	agents := make([]bool, len(c.Things))
	for i := range c.Things {
		c.Roles[i].Agent = (c.Things[i].Jointed || !c.Things[i].Immobile) && !fixed[i]
	}
	for _, group := range c.Groups {
		movers := slices.DeleteFunc(slices.Clone(group.Members), func(i int) bool { return c.Things[i].Immobile || c.Things[i].Jointed || fixed[i] })
		if err := c.findAgentsAmong(ctx, movers); err != nil {
			return nil, err
		}
		for _, i := range group.Members {
			agents[i] = c.Roles[i].Agent
		}
	}
	return agents, nil
}

// findAgentsAmong takes agency, which all that move start with, from one of them at a time, or gives it back, for as long as the cost falls.
// The greatest saving comes first, so the last to remain are those that no other can explain.
func (c *Chooser) findAgentsAmong(ctx context.Context, movers []int) error {
	passive, active, saving := map[int]float64{}, map[int]float64{}, map[int]float64{}
	for _, i := range movers {
		passive[i], active[i] = c.passiveAndActive(i)
	}
	// savingOf returns what would be saved if thing i became an agent, or ceased to be one.
	savingOf := func(i int) float64 {
		saved := passive[i] - active[i]
		if c.Roles[i].Agent {
			saved = -saved
		}
		c.Roles[i].Agent = !c.Roles[i].Agent
		for _, j := range c.Partners(i) {
			if before, moves := passive[j]; moves && !c.Roles[j].Agent {
				after, _ := c.passiveAndActive(j)
				saved += before - after
			}
		}
		c.Roles[i].Agent = !c.Roles[i].Agent
		return rounded(saved)
	}
	for stale, rounds := movers, 0; len(movers) > 0 && rounds < 2*len(movers); rounds++ {
		for _, i := range stale {
			if saving[i] = savingOf(i); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		best := slices.MaxFunc(movers, func(i, j int) int { return cmp.Compare(saving[i], saving[j]) })
		if saving[best] <= 0 {
			break
		}
		c.Roles[best].Agent, stale = !c.Roles[best].Agent, []int{best}
		for _, j := range c.Partners(best) {
			if _, moves := passive[j]; moves {
				passive[j], active[j] = c.passiveAndActive(j)
				movingPartners := slices.DeleteFunc(c.Partners(j), func(k int) bool { _, moves := passive[k]; return !moves })
				stale = append(append(stale, j), movingPartners...)
			}
		}
		slices.Sort(stale)
		stale = slices.Compact(stale)
	}
	return nil
}

// passiveAndActive returns the cost of a thing's cheapest story if it is no agent, and its cost if it is one.
func (c *Chooser) passiveAndActive(i int) (passive, active float64) {
	t := &c.Things[i]
	stretches, passive := c.decode(i, false)
	role := model.Role{Stretches: stretches}
	// Going along a surface costs an agent no more than it does anything else.
	aloft := t.Moving.Subtract(role.In(model.Fixed)).Subtract(role.In(model.Borne).Intersect(c.onScenery(i)))
	onUnseenSurface := t.Present.Subtract(aloft).Subtract(role.In(model.Borne))
	active = prices.agency + c.frameWeight()*(prices.driven*float64(aloft.Len())+prices.surface*float64(onUnseenSurface.Len()))
	active += c.frameWeight() * prices.stillness * float64(t.Present.Subtract(t.Moving).Len())
	for _, s := range stretches {
		if s.Kind == model.Fixed {
			passive += prices.newSurface
		} else if s.Kind == model.Held && c.Things[s.Partner].Jointed { // if it moved itself, that hand would keep to it by chance
			active += c.frameWeight() * prices.coincidence * float64(s.Len())
		}
	}
	if len(stretches) > 0 {
		first, last := stretches[0], stretches[len(stretches)-1]
		if c.leftBehind(first, first.Start, -1) || c.leftBehind(last, last.End, 1) {
			passive += prices.selfStart
		}
	}
	for _, run := range t.Moving {
		if c.setsOff(i, run) {
			passive += prices.selfStart
		}
	}
	// Where two things fit equally, a hand is the open shape, or else the smaller.
	const tieShare = 0.1
	for _, j := range c.Partners(i) {
		other := &c.Things[j]
		if lessHandlike := t.Solid && !other.Solid || t.Solid == other.Solid && t.Size > other.Size; lessHandlike {
			return passive, active + tieShare*prices.agency
		}
	}
	return passive, active
}

// leftBehind reports whether a held thing leaves the picture for good after a frame, or for a step of -1 first enters it, while its holder stays put.
func (c *Chooser) leftBehind(s model.Stretch, frame, step int) bool {
	if s.Kind != model.Held {
		return false
	}
	holder, later := &c.Things[s.Partner], frame+step*c.Count(evidence.RestTime)
	return holder.Present.Contains(later) && !holder.Moving.Contains(later)
}

// setsOff reports whether a motion begins from a rest, undisturbed, and gets well away without falling or rolling.
func (c *Chooser) setsOff(i int, run timeline.Span) bool {
	t := &c.Things[i]
	rest := timeline.Span{Start: run.Start - 1 - c.Count(evidence.RestTime), End: run.Start - 1}
	if clock.Clip(t.Present, rest).Len() < rest.Len() || clock.Meets(t.Moving, rest) {
		return false
	}
	away := max(evidence.NearGap*c.Tracks.Tolerance, departure*t.Size)
	for f := run.Start; f <= run.End && math.Abs(t.Poses[f].Angle-t.Poses[rest.End].Angle) < departure; f++ {
		if offset := t.Shift(rest.End, f); offset.Len() > away {
			falls := offset.Y < -c.Tracks.Tolerance && (t.Flight[f] <= 1 || c.onScenery(i).Contains(f))
			return !falls && !c.disturbed(i, rest.End)
		}
	}
	return false
}

// disturbed reports whether a thing may have been set in motion in a frame by an agent, or by something that was moving already,
// directly or by way of other things that set off with it.
func (c *Chooser) disturbed(i, frame int) bool {
	step := c.Count(2 * evidence.GripTime)
	// A blow can fall between two frames, so what struck a thing may be as far off as the two travel around then.
	reach := func(t *evidence.Thing) float64 {
		around := clock.Widen(clock.At(frame), step, t.Present)
		return t.Travel(around.Start, frame) + t.Travel(frame, around.End)
	}
	for chain, n := []int{i}, 0; n < len(chain); n++ {
		t, own := &c.Things[chain[n]], c.Snapshot(chain[n], frame)
		for j := range c.Things {
			other := &c.Things[j]
			moving := other.Jointed || clock.Meets(other.Moving, timeline.Span{Start: frame - step, End: frame + step})
			switch {
			case slices.Contains(chain, j):
			case !other.Present.Contains(frame):
				if c.Roles[j].Agent {
					return true
				}
			case !moving || !geom.Within(own, c.Snapshot(j, frame), departure*t.Size+evidence.NearGap*c.Tracks.Tolerance+reach(t)+reach(other)):
			case c.Roles[j].Agent || other.Moving.Contains(frame-step/2):
				return true
			default:
				chain = append(chain, j)
			}
		}
	}
	return false
}
