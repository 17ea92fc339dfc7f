package learn

import (
	"slices"

	"github.com/abigail/abigail/timeline"
)

// These are in seconds.
const (
	// leastBlur allows for changes that coincide in clean movies and fall a few frames apart in tracked ones.
	leastBlur = 0.05
	// briefest is the shortest side that is asked for: two or three frames, which a flicker does not fill.
	briefest = 0.05
	// releaseDelay is how long an agent may take to follow up a change.
	releaseDelay = 1.0
)

// loosen drops the demands on timing for which the clips show no need: a few clips that were made in one way
// agree in their timing far more than all the cases of a verb do. It keeps each step for which asGood holds.
func (t terms) loosen(h hypothesis, asGood func(hypothesis) bool) hypothesis {
	if h.change == noChange {
		return h
	}
	for _, step := range []func(hypothesis) hypothesis{t.blurred, t.shortened, t.withLateRelease} {
		if loose := step(h); asGood(loose) {
			h = loose
		}
	}
	return h
}

// blurred widens the gap between the sides. It leaves alone a definition that speaks of motion,
// for a hand that was moving a moment before it let go has not thrown.
func (t terms) blurred(h hypothesis) hypothesis {
	if !slices.ContainsFunc(h.conditions, func(c condition) bool { return !t.literals[c.literal].basic }) {
		h.blur = max(h.blur, leastBlur)
	}
	return h
}

// shortened lets a flight be brief. It ends at whatever is in the way, whereas a rest or a hold that is over at once was none.
func (t terms) shortened(h hypothesis) hypothesis {
	if slices.ContainsFunc(h.conditions, func(c condition) bool {
		lit := &t.literals[c.literal]
		return c.side == after && lit.negated && lit.predicate == timeline.Supported
	}) {
		h.shortest[after] = min(h.shortest[after], briefest)
	}
	return h
}

// withLateRelease lets an agent's release come later than a meeting of two other things. A hand that has
// set something down lets go when it likes, and only then is the other thing needed as a support.
func (t terms) withLateRelease(h hypothesis) hypothesis {
	ofAgent := func(c condition) bool {
		return slices.ContainsFunc(t.literals[c.literal].args, func(a argument) bool { return a.role >= 0 && t.acts(h, a.role) })
	}
	begins := func(c condition) bool {
		return c.side == after && !c.sometime && slices.Contains(h.conditions, c.reversed())
	}
	isRelease := func(c condition) bool { return begins(c) && ofAgent(c) && t.literals[c.literal].negated }
	isMeeting := func(c condition) bool {
		lit := &t.literals[c.literal]
		return begins(c) && !ofAgent(c) && !lit.negated && (lit.predicate == timeline.Contacts || lit.predicate == timeline.Attached)
	}
	if !slices.ContainsFunc(h.conditions, isRelease) || !slices.ContainsFunc(h.conditions, isMeeting) {
		return h
	}
	late := h
	late.conditions = slices.Clone(h.conditions)
	for i, c := range h.conditions {
		if isRelease(c) || c.side == after && t.literals[c.literal].predicate == timeline.Supports {
			late.conditions[i].sometime = true
		}
	}
	// What the thing meets is no agent, or the release would be a handing over.
	release := &t.literals[h.conditions[slices.IndexFunc(h.conditions, isRelease)].literal]
	for i, lit := range t.literals {
		isNoAgent := condition{literal: i, side: before}
		if lit.predicate == agentPredicate && lit.negated && !release.mentions(lit.args[0].role) && !slices.Contains(h.conditions, isNoAgent) {
			late = late.with(isNoAgent)
		}
	}
	if late.longest[after] == 0 {
		late.longest[after] = releaseDelay
	}
	return late
}

// acts reports whether the hypothesis says that the role is an agent.
func (t terms) acts(h hypothesis, role int) bool {
	return slices.ContainsFunc(h.conditions, func(c condition) bool {
		lit := &t.literals[c.literal]
		return lit.predicate == agentPredicate && !lit.negated && lit.mentions(role)
	})
}
