package ontology

import "github.com/abigail/abigail/movie"

// Scene is one frame under a layer and joint model.
type Scene struct {
	// Segments may include missing ones, which take no part.
	Segments []movie.Segment
	// SegmentIDs is nil, or has an id per segment for messages and exported programs.
	SegmentIDs []string
	// Objects are the things about which support is asked. No segment is in two.
	Objects []movie.Object
	Ground  movie.Ground
	// Tolerance is the distance within which two things touch. Zero stands for [DefaultTolerance].
	Tolerance float64
	Model     movie.Model
	// Hypothesised marks a model that was inferred. Such a model may not rest on a squeeze:
	// friction does not hold a thing up between two others that nothing presses together.
	Hypothesised bool
	// Apart lists pairs of objects that do not block each other, whatever their layers. The second may be the [Floor].
	// Lines have no thickness, so a thing in a bowl would otherwise stand on the table as well.
	Apart [][2]int
	// Discs marks the objects that are round.
	Discs []Disc
	// Masses is nil, or has a mass for each object, which is spread evenly along the lines of it that are seen.
	// Where it is 0, the object weighs as much as those lines are long.
	Masses []float64
}

// Without returns a copy of the scene in which the segments of some objects are missing. The [Floor] may be among them.
func (s *Scene) Without(objects ...int) *Scene {
	rest := *s
	rest.Segments = append([]movie.Segment(nil), s.Segments...)
	if !(s.Tolerance > 0) {
		rest.Tolerance = DefaultTolerance(s.Segments)
	}
	for _, o := range objects {
		if o == Floor {
			rest.Ground.Absent = true
			continue
		}
		for _, i := range s.Objects[o].Segments {
			rest.Segments[i] = movie.Missing()
		}
	}
	return &rest
}

// Disc says that an object touches along a circle about its centre of mass, whichever way its polygon is turned.
// So it rests on any corner, and rolls off a slope or an edge. An object that the model leaves in pieces is no disc.
type Disc struct {
	// Object is an index into the scene's Objects.
	Object int
	// Radius is that of the circle through the polygon's corners.
	Radius float64
}

// Floor stands for the ground wherever the index of an object is expected.
const Floor = -1

// Support says what holds what in a scene.
type Support struct {
	Stable bool
	// Supported has an entry per object: let go from rest, its centre of mass would not start to sink.
	Supported []bool
	// Supports lists each pair in which one thing is supported, and would not be without the other.
	Supports []Supporter
}

// Supporter says that object Of would lose its support if By, an object or the [Floor], were taken away.
type Supporter struct {
	By, Of int
	// Direct is set when the two touch or are joined.
	Direct    bool
	Kind      Kind
	Direction Direction
}

// Kind is the manner of a support.
type Kind string

// The kinds of support.
const (
	Resting Kind = "resting"
	Leaning Kind = "leaning"
	Hanging Kind = "hanging"
	Held    Kind = "held"
)

// Direction is where a support comes from, as seen from the thing that is supported.
type Direction string

// The directions of support. Left and right are one direction, so that mirroring changes nothing.
const (
	Below Direction = "below"
	Side  Direction = "side"
	Above Direction = "above"
)
