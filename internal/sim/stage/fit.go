package stage

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// This file finds the poses in which a thing rests, hangs, sticks or leans, for its start and for the steps that put it there.

const (
	// elbowRoom is the space, in metres, that a thing is given beside others if there is that much. spotStep parts the places tried.
	elbowRoom, spotStep = 0.03, 0.01
	// maxSpots bounds the places tried on either side of the first.
	maxSpots = 300
	// slenderness is the least ratio of length to thickness at which a thing is handled as a rod or a sheet.
	slenderness = 4
	// stickLevel is the height at which things are stuck on a wall, as a share of the shortest person's.
	stickLevel = 0.72
	// maxRestingSink is the share of free fall below which a thing stays where it is left.
	maxRestingSink = 1e-4
)

// leanTilts are the angles from upright, in degrees, at which a thing may be left leaning, the most natural first.
var leanTilts = []float64{18, 24, 13, 30, 36, 42}

var up = movie.Point{Y: 1}

// misfit is why a thing cannot have a pose.
type misfit struct {
	highlight
	reason string
}

func (s *simulation) misfit(t *thing, pose planar.Pose, format string, args ...any) *misfit {
	m := &misfit{highlight{wanted: s.body(t).Shape.Outline(pose)}, fmt.Sprintf(format, args...)}
	if other := s.collider(t, pose, 0, nil); other != nil {
		m.spot = new(planar.Nearest(m.wanted, s.body(other).Outline()))
	}
	return m
}

// collider returns a thing that another would overlap at a pose, or come nearer to than some room. What it is to touch,
// the floor and the furniture need no room.
func (s *simulation) collider(t *thing, pose planar.Pose, room float64, touching *thing) *thing {
	ours := s.body(t).Shape.Outline(pose)
	for _, other := range s.obstacles(t) {
		theirs := s.body(other).Outline()
		crowds := other != touching && (!other.fixed || other.spec.IsBuilt()) && planar.Gap(ours, theirs, room) < room
		if crowds || intersect(ours, theirs) {
			return other
		}
	}
	return nil
}

// intersect reports whether two outlines cross, or one lies within the other.
func intersect(a, b []movie.Segment) bool {
	return planar.Overlap(a, b) || planar.Encloses(a, b) || planar.Encloses(b, a)
}

// outwards yields a value, and then others ever further to either side of it, between two limits.
func outwards(from, low, high float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		from = max(min(from, high), low)
		if low > high {
			from = (low + high) / 2
		}
		if !yield(from) {
			return
		}
		for i := 1.0; i <= maxSpots; i++ {
			for _, value := range [2]float64{from - i*spotStep, from + i*spotStep} {
				if low <= value && value <= high && !yield(value) {
					return
				}
			}
		}
	}
}

// firstFree returns the first of some poses that leaves a thing elbow room, or else the first that it fits.
func (s *simulation) firstFree(t, touching *thing, poses iter.Seq[planar.Pose]) (planar.Pose, bool) {
	for _, room := range []float64{elbowRoom, snapDistance} {
		for pose := range poses {
			if s.collider(t, pose, room, touching) == nil {
				return pose, true
			}
		}
	}
	return planar.Pose{}, false
}

func size(b movie.Box) movie.Point { return b.Max.Sub(b.Min) }

// freeSpot returns the free pose nearest to x in which a thing, at an angle, stays on or in a base.
func (s *simulation) freeSpot(t, base *thing, angle, x float64) (planar.Pose, bool) {
	b, span := *s.body(t), s.bounds(base)
	b.Angle = angle
	half := size(movie.Bounds(b.Outline())).X / 2
	return s.firstFree(t, base, func(yield func(planar.Pose) bool) {
		for x := range outwards(x, span.Min.X+half, span.Max.X-half) {
			pose, err := s.restingPose(b, x, base)
			if err == nil && s.stays(t, pose, base) && !yield(pose) {
				return
			}
		}
	})
}

// stays reports whether a thing that is let go at a pose is kept up by some others.
func (s *simulation) stays(t *thing, pose planar.Pose, by ...*thing) bool {
	bodies := []planar.Body{*s.body(t)}
	bodies[0].Pose, bodies[0].Motion = pose, planar.Dynamic
	for _, other := range by {
		bodies = append(bodies, *s.body(other))
		bodies[len(bodies)-1].Motion = planar.Kinematic
	}
	return planar.Sinking(bodies, planar.Touching)[0] < maxRestingSink
}

// hollow returns the outline of a container.
func (s *simulation) hollow(t *thing) planar.Hollow { return s.body(t).Outline() }

// inside returns the pose in which a thing rests in a container: as it is, or else on end.
func (s *simulation) inside(t, container *thing) (planar.Pose, *misfit) {
	b, hollow := *s.body(t), s.hollow(container)
	x, level := middle(s.bounds(container)), b.Shape.Level(b.Angle)
	first := x
	if s.board.Occupants(container.name) > 1 { // the middle would leave too little room on either side
		first = s.bounds(container).Min.X
	}
	for _, angle := range []float64{level, b.Shape.Level(level + math.Pi/2)} {
		if pose, ok := s.freeSpot(t, container, angle, first); ok && hollow.Holds(b.Shape.Outline(pose)) {
			return pose, nil
		}
	}
	b.Angle = level
	pose, _ := s.restingPose(b, x, container) // it is above the container's middle, and so meets it
	switch other := s.collider(t, pose, 0, nil); {
	case hollow.Tilt() > math.Pi/4:
		return pose, s.misfit(t, pose, "%q is not open at the top; stand it upright", container.name)
	case other != nil:
		return pose, s.misfit(t, pose, `%q leaves no room for %q in %q; give that a greater "width"`, other.name, t.name, container.name)
	}
	return pose, s.misfit(t, pose, `%q, which is %.2f m wide, does not go into %q, whose mouth is %.2f m; give that a greater "width"`,
		t.name, size(movie.Bounds(b.Outline())).X, container.name, hollow.Mouth().Len())
}

// tipOf returns the end of a hook.
func (s *simulation) tipOf(hook *thing) movie.Point {
	outline := s.body(hook).Outline()
	return outline[len(outline)-1].B
}

// seat returns the point under a thing's handle, in its own frame, at which the tip of a hook touches both strap and lip.
func (s *simulation) seat(t *thing) movie.Point {
	outline := s.body(t).Shape.Outline(planar.Pose{})
	strap, lip := outline[len(outline)-2], outline[len(outline)-1]
	along := lip.B.Sub(lip.A).Unit()
	between := strap.A.Sub(strap.B).Unit().Add(along).Unit()
	return lip.A.Add(between.Scale(planar.Skin / math.Abs(between.Cross(along))))
}

// hookOf returns the hook on which a thing hangs at a pose, or nil.
func (s *simulation) hookOf(t *thing, pose planar.Pose) *thing {
	if !t.spec.HasHandle() {
		return nil
	}
	seat := pose.Centre.Add(s.seat(t).Rotate(pose.Angle))
	for _, hook := range s.things {
		if hook.spec.Kind == storyboard.Hook && seat.Sub(s.tipOf(hook)).Len() < storyboard.LipDrop {
			return hook
		}
	}
	return nil
}

// hanging returns the pose in which a thing with a handle hangs still on a hook.
func (s *simulation) hanging(t, hook *thing) (planar.Pose, *misfit) {
	seat, now := s.seat(t), s.body(t).Angle
	pose := planar.Pose{Centre: s.tipOf(hook).Sub(up.Scale(seat.Len())), Angle: now + math.Remainder(math.Atan2(seat.X, seat.Y)-now, 2*math.Pi)}
	switch other := s.collider(t, pose, 0, nil); {
	case t.spec.Side == hook.spec.Side:
		return pose, s.misfit(t, pose, `the handle of %q opens to the %s, which is away from %q; give one of them the other "side"`, t.name, t.spec.Side, hook.name)
	case other == nil:
		return pose, nil
	case other.isFloor():
		return pose, s.misfit(t, pose, `on %q, %q would go through the floor; give the hook a greater "y"`, hook.name, t.name)
	case other.name == hook.spec.On:
		return pose, s.misfit(t, pose, `on %q, %q would overlap %q; give the hook a greater "width"`, hook.name, t.name, other.name)
	default:
		return pose, s.misfit(t, pose, `on %q, %q would overlap %q; move that away, or give the hook another place`, hook.name, t.name, other.name)
	}
}

// axis returns the angle of a thing's length in its own frame, and that length as a multiple of its thickness.
func (s *simulation) axis(t *thing) (angle, ratio float64) {
	own := size(movie.Bounds(s.body(t).Shape.Outline(planar.Pose{})))
	if own.Y > own.X {
		return math.Pi / 2, own.Y / max(own.X, planar.Skin)
	}
	return 0, own.X / max(own.Y, planar.Skin)
}

// aligned returns the angle, nearest to its present one, at which a thing's length has a bearing.
func (s *simulation) aligned(t *thing, bearing float64) float64 {
	own, _ := s.axis(t)
	return s.body(t).Angle + math.Remainder(bearing-own-s.body(t).Angle, math.Pi)
}

// isOverhead reports whether things are stuck under a thing, and not on its side.
func (t *thing) isOverhead() bool {
	return slices.Contains([]storyboard.Kind{storyboard.Ceiling, storyboard.Shelf, storyboard.Table}, t.spec.Kind)
}

// sticking returns the free pose in which a thing lies flat against a face of a goal, having come from a side.
// Its centre is at a given x or y along that face, or else as near as can be to the usual one.
func (s *simulation) sticking(t, goal *thing, from storyboard.Direction, x, y *float64) (planar.Pose, *misfit) {
	b, span := *s.body(t), s.bounds(goal)
	shortest, _ := s.board.PersonHeights()
	toward, along, given, usual := movie.Point{X: -from.Sign()}, up, y, stickLevel*shortest
	if goal.isOverhead() {
		toward, along, given, usual = up, movie.Point{X: 1}, x, middle(span)
	}
	turn := math.Atan2(toward.X, -toward.Y) // from straight down
	b.Angle = b.Shape.Level(b.Angle-turn) + turn
	if _, ratio := s.axis(t); t.spec.Kind == storyboard.Shelf {
		b.Angle = 0
	} else if ratio >= slenderness {
		b.Angle = s.aligned(t, math.Atan2(along.Y, along.X))
	}
	half := size(movie.Bounds(b.Outline())).Dot(along) / 2
	places := outwards(usual, span.Min.Dot(along)+half+elbowRoom, span.Max.Dot(along)-half-elbowRoom)
	if given != nil {
		places = slices.Values([]float64{*given})
	}
	var first *planar.Pose
	pose, ok := s.firstFree(t, goal, func(yield func(planar.Pose) bool) {
		for place := range places {
			b.Centre = along.Scale(place)
			way, meets := planar.Approach(b.Outline(), s.body(goal).Outline(), toward)
			if b.Centre = b.Centre.Add(toward.Scale(way)); meets && first == nil {
				first = new(b.Pose)
			}
			if meets && !yield(b.Pose) {
				return
			}
		}
	})
	switch {
	case ok:
		return pose, nil
	case first == nil:
		return pose, &misfit{reason: fmt.Sprintf(`there %q would miss %q, which spans %.2f to %.2f m; change "x" or "y"`,
			t.name, goal.name, span.Min.Dot(along), span.Max.Dot(along))}
	}
	return *first, s.misfit(t, *first, `on %q, %q would overlap %q; clear some room, or make it smaller`, goal.name, t.name, s.collider(t, *first, snapDistance, goal).name)
}

// leaning returns a pose in which a thing stands on a base, at one side of a goal, and would fall but for that goal.
func (s *simulation) leaning(t, goal, base *thing, from storyboard.Direction) (planar.Pose, *misfit) {
	b, toward := *s.body(t), movie.Point{X: -from.Sign()}
	var first *misfit
	for _, tilt := range leanTilts {
		b.Angle = s.aligned(t, math.Pi/2-toward.X*storyboard.Radians(tilt))
		b.Centre.Y += s.bounds(base).Max.Y + planar.Skin - movie.Bounds(b.Outline()).Min.Y
		way, meets := planar.Approach(b.Outline(), s.body(goal).Outline(), toward)
		if !meets {
			continue
		}
		b.Centre = b.Centre.Add(toward.Scale(way))
		var m *misfit
		switch other := s.collider(t, b.Pose, 0, nil); {
		case other != nil:
			m = s.misfit(t, b.Pose, `against %q, %q would overlap %q; move that away, or lean it "on" that`, goal.name, t.name, other.name)
		case t.isBall() || !s.overbalances(t, b.Pose):
			continue
		case !s.stays(t, b.Pose, base, goal):
			m = s.misfit(t, b.Pose, `%q would not stay against %q; make it shorter, or give it more "friction"`, t.name, goal.name)
		default:
			return b.Pose, nil
		}
		if first == nil {
			first = m
		}
	}
	if first != nil {
		return b.Pose, first
	}
	if b.Centre.Y+size(movie.Bounds(b.Outline())).Y/2 < s.bounds(goal).Min.Y {
		return b.Pose, &misfit{reason: fmt.Sprintf("%q is too short to reach %q; make it longer, or lean it against a wall", t.name, goal.name)}
	}
	return b.Pose, &misfit{reason: fmt.Sprintf("%q is too stout to lean; use a pole, a plank or a tall box", t.name)}
}

func (t *thing) isBall() bool { return t.spec.Kind == storyboard.Ball }

// overbalances reports whether a tilted thing's centre is well past its lowest corner, on the side toward which it tilts.
func (s *simulation) overbalances(t *thing, pose planar.Pose) bool {
	// margin is the least angle, in radians, of the centre from straight above that corner.
	const margin = 0.1
	foot := slices.MinFunc(s.body(t).Shape.Outline(pose), func(a, b movie.Segment) int { return cmp.Compare(a.A.Y, b.A.Y) }).A
	own, _ := s.axis(t)
	length, arm := movie.Point{X: 1}.Rotate(own+pose.Angle), pose.Centre.Sub(foot)
	return math.Copysign(1, length.X*length.Y)*arm.X > margin*arm.Y
}
