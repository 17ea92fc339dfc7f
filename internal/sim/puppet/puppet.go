// Package puppet draws agents: stick figures and hands. No segment ever changes its length.
package puppet

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/sketch"
	"github.com/abigail/abigail/movie"
)

// Pose is all that varies about an agent. A hand uses only Tip and Wrist.
type Pose struct {
	// Tip is the point with which it touches and holds.
	Tip movie.Point
	// Wrist is the direction in which a hand points, in radians. What is held turns with it.
	Wrist float64

	// Other and OtherWrist are the same for a person's other hand. As Engaged runs from 0 to 1, that hand goes there
	// from where it hangs idle. Swapped says which of the two drawn arms it is.
	Other               movie.Point
	OtherWrist, Engaged float64
	Swapped             bool

	// X is where a person stands, and Feet are the ends of its legs.
	X    float64
	Feet [2]movie.Point
	// Facing is 1 for right and -1 for left.
	Facing float64
	// Air lifts the body in a jump.
	Air float64
	// Crouch, from 0 to 1, and Lean, in radians, are the least that a person bends. It bends more to reach Tip.
	Crouch, Lean float64
	// Straight runs from 0 to 1 as a person straightens every joint. At 1, both facings give the same picture.
	Straight float64
}

// Swap gives each hand the part of the other. It leaves the picture as it is if the other hand is fully engaged.
func (p *Pose) Swap() {
	p.Tip, p.Other, p.Wrist, p.OtherWrist, p.Swapped = p.Other, p.Tip, p.OtherWrist, p.Wrist, !p.Swapped
}

// engagement returns the share of the way to Other that the other hand has gone. A person who turns round lowers it.
func (p Pose) engagement() float64 { return Ease(p.Engaged) * (1 - p.Straight) }

// Figure is the build of an agent.
type Figure interface {
	// Draw returns the same number of segments for every pose.
	Draw(Pose) []movie.Segment
	// Shortfall returns by how many metres the limbs are too short for a pose, or 0.
	Shortfall(Pose) float64
}

// Hand is a hand that hovers on its own.
type Hand struct {
	Length float64
	// Style is "pad", "pointer", or else a claw.
	Style string
}

// Draw returns the hand with its tip at the pose's. Near the floor it tilts just enough to stay above it.
func (h Hand) Draw(p Pose) []movie.Segment {
	toDown := math.Remainder(-math.Pi/2-p.Wrist, 2*math.Pi)
	tilted := func(share float64) []movie.Segment { return h.outline(Pose{Tip: p.Tip, Wrist: p.Wrist + share*toDown}) }
	return tilted(leastShare(func(share float64) bool { return movie.Bounds(tilted(share)).Min.Y >= 0 }))
}

// leastShare returns the least share from 0 to 1 that is enough, or 1 if none is.
func leastShare(enough func(share float64) bool) float64 {
	if enough(0) {
		return 0
	}
	const precision = 1e-9 // far below the micrometres of a movie
	low, high := 0.0, 1.0
	for high-low > precision {
		if middle := (low + high) / 2; enough(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

func (h Hand) outline(p Pose) []movie.Segment {
	at := func(back, side float64) movie.Point {
		return p.Tip.Add(movie.Point{X: -back, Y: side}.Scale(h.Length).Rotate(p.Wrist))
	}
	switch h.Style {
	case "pad":
		return sketch.Loop(at(0, 0.2), at(1, 0.2), at(1, -0.2), at(0, -0.2))
	case "pointer":
		return sketch.Loop(at(0, 0), at(0.6, 0.22), at(1, 0.15), at(1, -0.15), at(0.6, -0.22))
	}
	return append(sketch.Loop(at(0.45, 0), at(1, 0.22), at(1, -0.22)), movie.Segment{A: at(0.45, 0), B: p.Tip})
}

// Shortfall is always 0, since a hand can be anywhere.
func (Hand) Shortfall(Pose) float64 { return 0 }

// The build of a person, in shares of its height.
const (
	leg, torso, neck, headRadius, arm, foot = 0.5, 0.31, 0.055, 0.07, 0.42, 0.07
	// footOffset is how far each foot stands from the middle, and hipLevel the height of the hips.
	footOffset, hipLevel = 0.05, 0.485
	// maxSink is how far the hips can sink.
	maxSink = 0.32
	// The acting hand of a person at ease is restAhead of the body and at restLevel.
	restAhead, restLevel = 0.2, 0.53
	// easyReach is the share of the arm's length beyond which a person would rather lean.
	easyReach = 0.88
	// maxLean is how far a person leans to reach, in radians.
	maxLean   = 1.3
	headSides = 8
)

// Person is a stick figure.
type Person struct {
	Height  float64
	HasFeet bool
}

// Standing returns the pose of a person at ease.
func (f Person) Standing(x, facing float64) Pose {
	p := Pose{X: x, Facing: facing, Feet: [2]movie.Point{{X: x - footOffset*f.Height}, {X: x + footOffset*f.Height}}}
	p.Tip = f.Before(p, restAhead, restLevel)
	return p
}

// Before returns the point that lies ahead of a person and above the floor by shares of its height.
func (f Person) Before(p Pose, ahead, up float64) movie.Point {
	return movie.Point{X: p.X + p.Facing*ahead*f.Height, Y: up * f.Height}
}

// Stretched returns where the hand is when the person stands straight with a straight arm.
// The arm hangs down, or is swung forward just enough for the hand to be at the height lowest.
func (f Person) Stretched(p Pose, lowest float64) movie.Point {
	p.Straight = 1
	shoulder, length := f.hip(p).Add(movie.Point{Y: torso * f.Height}), f.ArmLength()
	down := min(max(shoulder.Y-lowest, -length), length)
	return shoulder.Add(movie.Point{X: p.Facing * math.Sqrt(length*length-down*down), Y: -down})
}

// ArmLength returns the distance from the shoulder to the hand of a straight arm.
func (f Person) ArmLength() float64 { return arm * f.Height }

// Sink returns how far a crouch lowers the hips.
func (f Person) Sink(crouch float64) float64 { return crouch * maxSink * f.Height }

// hip sinks as a hand goes below it. It is never so low that a knee would be in the floor,
// nor so high that a foot would leave its place.
func (f Person) hip(p Pose) movie.Point {
	// The hips go back by a quarter of what they sink, and a bent leg is shorter by one part in 200 at least.
	const sinkPerSetback, leastKneeBend = 4, 200
	h, bent := f.Height, 1-p.Straight
	sinkFor := func(hand movie.Point) float64 { return f.Sink(1 - (hand.Y-p.Air)/(hipLevel*h)) }
	sink := bent * max(f.Sink(p.Crouch), sinkFor(p.Tip), p.engagement()*sinkFor(p.Other))
	hip := movie.Point{X: p.X - p.Facing*sink/sinkPerSetback, Y: p.Air + (leg-bent*(leg-hipLevel))*h - sink}
	raised := func(share float64) movie.Point { return hip.Add(movie.Point{Y: share * sink}) }
	hip = raised(leastShare(func(share float64) bool {
		return min(joint(raised(share), p.Feet[0], leg*h, p.Facing).Y, joint(raised(share), p.Feet[1], leg*h, p.Facing).Y) >= 0
	}))
	for _, foot := range p.Feet {
		length, run := leg*h*(1-bent/leastKneeBend), foot.X-hip.X
		hip.Y = min(hip.Y, foot.Y+math.Sqrt(max(length*length-run*run, 0)))
	}
	return hip
}

// spine returns the direction of the torso, which leans just so far as to bring the hands within easy reach.
func (f Person) spine(p Pose, hip movie.Point) movie.Point {
	leanFor := func(hand movie.Point) float64 {
		to := hand.Sub(hip)
		bearing := math.Atan2(p.Facing*to.X, to.Y)
		if bearing < -math.Pi/2 {
			bearing += 2 * math.Pi
		}
		return min(max(bearing-includedAngle(torso*f.Height, to.Len(), easyReach*arm*f.Height), 0), maxLean)
	}
	lean := max(leanFor(p.Tip), p.engagement()*leanFor(p.Other))
	if p.Lean < 0 && lean == 0 {
		lean = p.Lean
	}
	return movie.Point{Y: 1}.Rotate(-p.Facing * max(lean, p.Lean) * (1 - p.Straight))
}

// includedAngle returns the angle between sides a and b of a triangle, or the nearest to it if they cannot span c.
func includedAngle(a, b, c float64) float64 {
	if a*b == 0 {
		return math.Pi
	}
	return math.Acos(min(max((a*a+b*b-c*c)/(2*a*b), -1), 1))
}

// limb returns two equal segments from root to end.
func limb(root, end movie.Point, length, side float64) []movie.Segment {
	return sketch.Line(root, joint(root, end, length, side), end)
}

// joint returns a limb's knee or elbow, which for side 1 lies counterclockwise of the straight line.
func joint(root, end movie.Point, length, side float64) movie.Point {
	span := end.Sub(root)
	if span == (movie.Point{}) {
		const hair = 1e-9 // metres
		span.Y = -hair    // folded flat, a limb hangs down
	}
	return root.Add(span.Unit().Rotate(side * math.Acos(min(span.Len()/length, 1))).Scale(length / 2))
}

// Draw returns the torso, neck, head, arms, legs and any feet.
func (f Person) Draw(p Pose) []movie.Segment {
	h, hip := f.Height, f.hip(p)
	up := f.spine(p, hip)
	shoulder := hip.Add(up.Scale(torso * h))
	chin := shoulder.Add(up.Scale(neck * h))
	out := sketch.Line(hip, shoulder, chin)
	out = append(out, sketch.Ring(chin.Add(up.Scale(headRadius*h)), headRadius*h, headSides, math.Atan2(-up.X, up.Y)+math.Pi/headSides)...)
	first, second := p.Tip, f.otherHand(p, shoulder)
	if p.Swapped {
		first, second = second, first
	}
	out = append(out, limb(shoulder, first, arm*h, -p.Facing)...)
	out = append(out, limb(shoulder, second, arm*h, -p.Facing)...)
	for _, ankle := range p.Feet {
		out = append(out, limb(hip, ankle, leg*h, p.Facing)...)
		if f.HasFeet {
			toes := movie.Point{Y: foot * h}.Rotate(-p.Facing * (1 - p.Straight) * math.Pi / 2)
			out = append(out, movie.Segment{A: ankle, B: ankle.Add(toes)})
		}
	}
	return out
}

// Trunk returns the torso and the legs of a pose, with a line through the head.
func (f Person) Trunk(p Pose) []movie.Segment {
	h, hip := f.Height, f.hip(p)
	crown := hip.Add(f.spine(p, hip).Scale((torso + neck + 2*headRadius) * h))
	brow := crown.Add(movie.Point{X: p.Facing * headRadius * h})
	return slices.Concat(sketch.Line(hip, crown, brow), limb(hip, p.Feet[0], leg*h, p.Facing), limb(hip, p.Feet[1], leg*h, p.Facing))
}

// otherHand lies between its idle place and Other, and never beyond the arm's length.
func (f Person) otherHand(p Pose, shoulder movie.Point) movie.Point {
	idle := f.idleHand(p, shoulder)
	if p.engagement() == 0 {
		return idle
	}
	way := movie.Segment{A: idle, B: p.Other}.At(p.engagement()).Sub(shoulder)
	return shoulder.Add(way.Unit().Scale(min(way.Len(), f.ArmLength())))
}

// Toes returns how far the front of a foot lies ahead of the end of its leg.
func (f Person) Toes() float64 {
	if f.HasFeet {
		return foot * f.Height
	}
	return 0
}

// Highest returns the greatest height that a hand can reach.
func (f Person) Highest() float64 { return (hipLevel + torso + arm) * f.Height }

// idleHand hangs a little behind the shoulder, swings against the legs, and stays clear of the floor.
func (f Person) idleHand(p Pose, shoulder movie.Point) movie.Point {
	// As divisors: of the arm's length for the bend of the elbow, of a radian for how far back it hangs, and of the height for its lowest level.
	const elbowBend, hangsBack, lowestLevel = 30, 5, 6
	h, bent := f.Height, 1-p.Straight
	swing := (p.Feet[1].X-p.Feet[0].X)/h - 2*footOffset
	hand := shoulder.Add(movie.Point{Y: -arm * h * (1 - bent/elbowBend)}.Rotate(bent * min(max(swing-p.Facing/hangsBack, -1), 1)))
	hand.Y = max(hand.Y, min(shoulder.Y, h/lowestLevel))
	return hand
}

// Shortfall returns how far a hand or a foot lies beyond its limb's reach.
func (f Person) Shortfall(p Pose) float64 {
	hip := f.hip(p)
	shoulder := hip.Add(f.spine(p, hip).Scale(torso * f.Height))
	farthest := p.Tip.Sub(shoulder).Len()
	if p.engagement() == 1 {
		farthest = max(farthest, p.Other.Sub(shoulder).Len())
	}
	return max(0, farthest-arm*f.Height, p.Feet[0].Sub(hip).Len()-leg*f.Height, p.Feet[1].Sub(hip).Len()-leg*f.Height)
}

// Upright returns where the shoulder would be if the person bent only as the pose asks, and not to reach.
func (f Person) Upright(p Pose) movie.Point {
	hip := movie.Point{X: p.X, Y: p.Air + hipLevel*f.Height - f.Sink(p.Crouch)}
	return hip.Add(movie.Point{Y: torso * f.Height}.Rotate(-p.Facing * p.Lean))
}
