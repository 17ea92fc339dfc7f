package truth

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/timeline"
)

// The kinds of support.
const restingKind, leaningKind, hangingKind, heldKind = "resting", "leaning", "hanging", "held"

// A face is level if it is within 45° of that. The picture does not decide within these sines, 5° to either side.
var steepSine, levelSine = math.Sin(40 * math.Pi / 180), math.Sin(50 * math.Pi / 180)

// support is a direct support of one kind.
type support struct {
	fact
	kind string
}

// supporter is a thing or an agent that touches a thing, and the kind of support that it would give.
type supporter struct {
	on   int
	kind string
}

// supporters returns how each thing or hand that touches a member of a group would support it, where that is plain.
func (s *scene) supporters(g group, member int) (supporters []supporter) {
	centre, footed := s.centre(member, s.frame), false
	for _, other := range slices.Concat(g.members, g.fixed) {
		if other == member || s.gaps[member][other] >= strict.reach || slices.Contains(g.grips, grip{other, member}) {
			continue
		}
		touches := planar.Touches(s.outlines[member], s.outlines[other], strict.reach)
		some := func(test func(planar.Touch) bool) bool { return slices.ContainsFunc(touches, test) }
		all := func(test func(planar.Touch) bool) bool {
			return len(touches) > 0 && !some(func(t planar.Touch) bool { return !test(t) })
		}
		aboveCentre := func(t planar.Touch) bool { return t.Point.Y > centre.Y }
		underfoot := func(t planar.Touch) bool { return t.Normal.Y > levelSine && !aboveCentre(t) }
		lifts := func(t planar.Touch) bool { return t.Normal.Y > steepSine }
		fromOneSide := func(t planar.Touch) bool {
			return math.Abs(t.Normal.Y) < steepSine && t.Normal.X*touches[0].Normal.X > 0
		}
		switch {
		case some(underfoot):
			supporters, footed = append(supporters, supporter{other, restingKind}), true
		case all(aboveCentre) && some(lifts):
			supporters = append(supporters, supporter{other, hangingKind})
		case all(fromOneSide):
			supporters = append(supporters, supporter{other, leaningKind})
		}
	}
	for i, r := range supporters {
		if r.kind == hangingKind && footed { // caught above its centre while it also stands on something
			supporters[i].kind = leaningKind
		}
	}
	for _, h := range g.grips {
		if h.thing == member && h.agent != None {
			supporters = append(supporters, supporter{h.agent, heldKind})
		}
	}
	return supporters
}

// markKinds notes the kind of each direct support of a thing that holds in a frame.
func (l *labeller) markKinds(thing, frame int, v verdict, rests []supporter) {
	for _, r := range rests {
		if s := (support{fact{timeline.Supports, l.whole(r.on), thing}, r.kind}); slices.Contains(v.holds, s.fact) {
			l.kinds[s] = l.kinds[s].Append(timeline.Span{Start: frame, End: frame})
		}
	}
}

// stretches returns the relations of a fact in order of time. A support is cut where its kind changes, and has none where it is unscored.
func (l *labeller) stretches(f fact) (relations []timeline.Relation) {
	add := func(spans timeline.Spans, kind string) {
		for _, span := range spans {
			relations = append(relations, timeline.Relation{Relation: f.relation, Args: l.args(f), Span: span, Kind: kind})
		}
	}
	rest := l.holds[f]
	for _, kind := range []string{heldKind, restingKind, hangingKind, leaningKind} {
		spans := l.kinds[support{f, kind}].Intersect(rest).Subtract(l.uncertain[f])
		add(spans, kind)
		rest = rest.Subtract(spans)
	}
	add(rest, "")
	slices.SortFunc(relations, func(a, b timeline.Relation) int { return a.Start - b.Start })
	return relations
}
