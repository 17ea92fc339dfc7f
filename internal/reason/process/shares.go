package process

import (
	"fmt"
	"math"
	"slices"
)

const (
	// shareTolerance is the change in a share below which another sweep is not needed.
	shareTolerance = 1e-14
	// maxSweeps allows for a long chain of instances, each of which holds the next at a threshold.
	maxSweeps = 50_000
)

// level is the value of an operand, and the size against which its rounding is judged.
func (in *instance) level(o operand) (value, scale float64) {
	if v := in.variable(o); v != nil {
		return v.value, v.scale()
	}
	return o.constant, 0
}

// margin is positive while a condition holds with room to spare, and 0 at its threshold.
func (in *instance) margin(c condition) int {
	more, one := in.level(c.more)
	less, other := in.level(c.less)
	return compare(more, less, max(one, other))
}

// threshold is an instance that stands on the edge of some of its conditions, and meets the rest.
type threshold struct {
	*instance
	edges []condition
}

// decideShares tests the quantity conditions. On a threshold the values do not decide, and the way that they are
// going does. That depends on the other instances, so those on thresholds are swept until none changes.
func (e *engine) decideShares() error {
	for _, v := range e.variables {
		v.pinned = false
	}
	var open []threshold
	for _, in := range e.open {
		t := threshold{instance: in}
		in.share = 1
		for _, c := range in.conditions {
			if margin := in.margin(c); margin < 0 {
				in.share = 0
			} else if margin == 0 {
				t.edges = append(t.edges, c)
			}
		}
		if in.share > 0 && t.edges != nil {
			in.share, open = 0, append(open, t)
		}
	}
	e.epoch++
	for sweeps := 1; ; sweeps++ {
		var restless *instance
		open = slices.DeleteFunc(open, func(t threshold) (final bool) {
			before := t.share
			if final = e.decideShare(t); math.Abs(t.share-before) > shareTolerance {
				restless = t.instance
			}
			return final
		})
		if restless == nil || e.ctx.Err() != nil {
			return e.ctx.Err()
		}
		if sweeps == maxSweeps {
			return fmt.Errorf("at %.6g s, %s and another process keep switching each other on and off; give them different thresholds", e.now, restless.label())
		}
	}
}

// decideShare gives an instance the largest share under which its conditions go on holding.
// Where the rates are not known it pins the quantities instead, and that decision is final.
func (e *engine) decideShare(t threshold) (final bool) {
	slope := func(c condition, share float64) trend {
		t.share = share
		e.epoch++
		return e.trendOf(t.variable(c.more)).plus(e.trendOf(t.variable(c.less)).times(-1))
	}
	share := 1.0
	var pins []*variable
	for _, c := range t.edges {
		without, with := slope(c, 0), slope(c, 1)
		entering, leaving := without.direction() == Rising, with.direction() == Falling
		switch {
		case !entering && (leaving || !c.orEqual):
			share = 0
		case !leaving: // it goes on holding
		case without.numeric() && with.numeric():
			share = min(share, without.rate/(without.rate-with.rate))
		default:
			pins = append(pins, t.variable(c.more), t.variable(c.less))
		}
	}
	t.share = share
	e.epoch++
	if share == 0 {
		return false
	}
	for _, v := range pins {
		v.pin()
	}
	return pins != nil
}
