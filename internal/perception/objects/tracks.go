package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Tracks are a movie's objects and how they move, with the noise taken out.
type Tracks struct {
	// Jitter is the standard deviation of one coordinate of an endpoint as the file gives it.
	Jitter float64
	// Tolerance is the distance within which two things touch in the cleaned geometry.
	Tolerance float64
	// Objects covers every segment that is ever seen. Its order does not depend on the order of
	// the segments, on scale or on mirroring, as far as the picture allows.
	Objects []Object
	// Picture is where a tracker's boxes are cut off. A side at which none is lies at infinity.
	Picture movie.Box

	frames []movie.Frame
	// finest is the least gap that the drawing could show, or the tolerance that the movie gives.
	finest float64
}

// ToleranceOf returns the distance within which two objects touch. It covers their own errors, and is at most Tolerance.
func (t *Tracks) ToleranceOf(a, b *Object) float64 {
	return min(t.Tolerance, max(t.finest, touchSigmas*math.Hypot(a.Error, b.Error)))
}

// Segments returns an object's cleaned segments in a frame, parallel to its Segments, appended to buf[:0].
// One whose place is not known there is [movie.Missing], as all are where the object is not present.
func (t *Tracks) Segments(object, frame int, buf []movie.Segment) []movie.Segment {
	o := &t.Objects[object]
	buf = slices.Grow(buf[:0], len(o.Segments))[:len(o.Segments)]
	switch {
	case !o.Present.Contains(frame):
		for k := range buf {
			buf[k] = movie.Missing()
		}
	case o.bounds != nil:
		o.bounds.place(buf, o.Poses[frame].Centre, frame)
	case o.limbs != nil:
		o.limbs.place(buf, o.Segments, t.frames[frame], frame)
	default:
		pose := o.Poses[frame]
		p := placement{pose.Centre, movie.Point{X: 1}.Rotate(pose.Angle)}
		for k, s := range o.template {
			buf[k] = movie.Segment{A: p.apply(s.A), B: p.apply(s.B)}
		}
	}
	return buf
}

// Object is one whole thing.
type Object struct {
	// Object has an empty Name unless the movie named it. Its Segments are in ascending order.
	movie.Object
	// Parts are its rigid pieces, as indices of the movie's segments. A rigid object has one.
	Parts [][]int
	// Articulated is set when it bends its joints.
	Articulated bool
	// Bound is set for a tracker's box, which lies somewhere around a thing and is not its outline.
	Bound bool
	// Tips are the ends that meet no other segment of the object: fingertips, toes, a table's feet.
	// Those of an object that is not rigid are listed from the lowest up.
	Tips []End
	// Present holds the frames in which its place is known, short gaps included.
	Present timeline.Spans
	// Seen holds the frames in which the file shows some of it.
	Seen timeline.Spans
	// Bridged holds the longer gaps in which its place follows from a rest, a flight or a carrier.
	Bridged timeline.Spans
	// Poses has an entry per frame, which is meaningful where the object is present.
	Poses []Pose
	// Error is the standard deviation of the error that is left in a coordinate of its cleaned geometry.
	Error float64
	// Radius is 0 unless the object is a disc about its centre: a rigid outline of twelve or more corners on one circle,
	// with nothing outside it. It is 0 under a given model, which keeps its polygons.
	Radius float64

	// An object that is ever seen has either a template, about its centre of mass at angle 0, or limbs, or bounds.
	template []movie.Segment
	limbs    *limbs
	bounds   *bounds
	// flicker, if any, has the error of each frame.
	flicker []float32
}

// ErrorAt is Error, or more in a frame around which the tracker is unsteady.
func (o *Object) ErrorAt(frame int) float64 {
	if o.flicker == nil {
		return o.Error
	}
	return max(o.Error, float64(o.flicker[frame]))
}

// Rigid reports whether the object keeps its shape, so that an unchanged pose means unchanged segments.
// A thing that only stretches, such as a tracker's box, is neither rigid nor articulated.
func (o *Object) Rigid() bool { return o.limbs == nil && o.bounds == nil }

// End is one end of a segment.
type End struct {
	// Segment is an index into the object's Segments.
	Segment int
	// B is set for the segment's second endpoint.
	B bool
}

// Of returns the end's place in an outline of its object.
func (e End) Of(outline []movie.Segment) movie.Point {
	if e.B {
		return outline[e.Segment].B
	}
	return outline[e.Segment].A
}

// Pose is where an object is in one frame. While an object is at rest its pose repeats exactly.
type Pose struct {
	// Centre is the centre of mass.
	Centre movie.Point
	// Angle is how far a rigid object has turned counterclockwise since it was first seen, in radians, without wrapping.
	Angle float64
}
