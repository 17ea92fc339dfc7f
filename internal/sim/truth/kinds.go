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

// rest is a thing or an agent that touches a thing, and the kind of support that it would give.
type rest struct {
	on   int
	kind string
}

// rests returns how each thing or hand that touches a member of a group would support it, where that is plain.
func (s *scene) rests(g group, member int) (rests []rest) {
	centre, footed := s.centre(member, s.frame), false
	for _, other := range slices.Concat(g.members, g.fixed) {
		if other == member || s.gaps[member][other] >= strict.reach || slices.Contains(g.grips, grip{other, member}) {
			continue
		}
		touches := planar.Touches(s.outlines[member], s.outlines[other], strict.reach)
		all := func(test func(planar.Touch) bool) bool {
			return len(touches) > 0 && !slices.ContainsFunc(touches, func(t planar.Touch) bool { return !test(t) })
		}
		switch {
		case slices.ContainsFunc(touches, func(t planar.Touch) bool { return t.Normal.Y > levelSine && t.Point.Y <= centre.Y }):
			rests, footed = append(rests, rest{other, restingKind}), true
		case all(func(t planar.Touch) bool { return t.Point.Y > centre.Y }) && slices.ContainsFunc(touches, func(t planar.Touch) bool { return t.Normal.Y > steepSine }):
			rests = append(rests, rest{other, hangingKind})
		case all(func(t planar.Touch) bool {
			return math.Abs(t.Normal.Y) < steepSine && t.Normal.X*touches[0].Normal.X > 0
		}):
			rests = append(rests, rest{other, leaningKind})
		}
	}
	for i, r := range rests {
		if r.kind == hangingKind && footed { // caught above its centre while it also stands on something
			rests[i].kind = leaningKind
		}
	}
	for _, h := range g.grips {
		if h.thing == member && h.agent != None {
			rests = append(rests, rest{h.agent, heldKind})
		}
	}
	return rests
}

// markKinds notes the kind of each direct support of a thing that holds in a frame.
func (l *labeller) markKinds(thing, frame int, v verdict, rests []rest) {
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
		spans := l.kinds[support{f, kind}].Intersect(rest).Subtract(l.doubts[f])
		add(spans, kind)
		rest = rest.Subtract(spans)
	}
	add(rest, "")
	slices.SortFunc(relations, func(a, b timeline.Relation) int { return a.Start - b.Start })
	return relations
}
