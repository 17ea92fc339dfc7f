package movie

import "slices"

// Format is the value of a movie file's "format" field.
const Format = "abigail-movie/1"

// GroundName is the name of the floor. No object may have it.
const GroundName = "ground"

// Frame holds one picture's segments, in the same order in every frame of a movie.
type Frame []Segment

// Movie is a line-drawing movie. In memory y always points up.
type Movie struct {
	Name string
	FPS  float64
	// YDown records that the file's y points down. Every y was negated on reading, and is negated again on writing.
	YDown  bool
	Ground Ground
	// Tolerance is the distance within which two things touch. Zero leaves it to be estimated.
	Tolerance float64
	// SegmentIDs has an id per segment, or is nil.
	SegmentIDs []string
	// Objects are the groups that the file names, in its order. They need not cover every segment.
	Objects []Object
	// Model is the given layer and joint model, or nil.
	Model *Model
	// Declared overrules what would otherwise be hypothesised.
	Declared []Declaration
	Frames   []Frame
	// Agents, unless it is nil, names the objects that move themselves. No others do.
	Agents []string
	// Fixed names objects that unseen means keep in place, such as a wall.
	Fixed []string
	// Mass has the masses of some objects, by name. Any other weighs as much as its lines are long.
	Mass map[string]float64
	// Corrected is nil unless a corrections file has been applied.
	Corrected *Corrected
}

// Corrected says what a corrections file has changed in a movie, and holds what a movie's own file cannot say.
type Corrected struct {
	// File is the name of the corrections file, without its folder.
	File string
	// Keys lists those of its keys that are in force, and Objects the objects that it says something of.
	Keys, Objects []string
	// Friction, if set, is the Coulomb coefficient to assume.
	Friction *float64
	// Found has the names and tags of the objects that perception finds among the segments outside [Movie.Objects].
	// Unlike those, they have no say in how the segments are grouped.
	Found []Object
	// Passive names objects that are not to be found to be agents, since they were put together from things that are none.
	Passive []string
	// Renamed gives, for each name that the corrections did away with, the object that has most of its segments now.
	Renamed map[string]string
}

// named returns the objects that have a name before perception begins.
func (m *Movie) named() []Object {
	if m.Corrected == nil {
		return m.Objects
	}
	return slices.Concat(m.Objects, m.Corrected.Found)
}

// FilePoint converts a position or a vector to the coordinates of the movie's file.
func (m *Movie) FilePoint(p Point) Point {
	if m.YDown {
		p.Y = 0 - p.Y // unlike -p.Y, never a negative zero
	}
	return p
}

// Ground is the floor. The zero value is a floor at height 0.
type Ground struct {
	Level float64
	// Absent means that there is no floor.
	Absent bool
	// Estimated means that the file gave no level, and Level was taken from where things stand.
	Estimated bool
}

// Object is a named group of segments.
type Object struct {
	Name     string
	Segments []int
	// Tags are words that the movie declares for the object, for use in a lexicon.
	Tags []string
}

// Model is a layer and joint model as a file gives it, with every name resolved to indices.
type Model struct {
	// Rigid lists groups of segments, each welded into one body.
	Rigid [][]int
	// Layers lists the segments of each layer. Only segments on one layer block each other.
	Layers [][]int
	Joints []Joint
	// Grounded lists the segments that are held still by unseen means.
	Grounded []int
	// Friction is the Coulomb coefficient at every contact.
	Friction float64
}

// Joint ties segment A to segment B where they meet. With no freedom set, it is a weld.
type Joint struct {
	A, B int
	// Turns frees the angle.
	Turns bool
	// SlidesA and SlidesB let the meeting point move along that segment.
	SlidesA, SlidesB bool
}

// Assumption is something about two objects that a movie can declare.
type Assumption string

// The assumptions that a movie can declare.
const (
	Attached  Assumption = "attached"
	SameLayer Assumption = "same-layer"
	// Supports says that the first object holds the second up.
	Supports Assumption = "supports"
)

// Declaration says that an assumption holds, or does not, for two objects in frames Start to End inclusive.
// One of them may be [GroundName].
type Declaration struct {
	Assumption Assumption
	Objects    [2]string
	Holds      bool
	Start, End int
	// Kind is empty, or for [Supports] one of resting, leaning, hanging and held.
	Kind string
	// Correction is the place in a corrections file that the declaration comes from. It is empty for the movie's own.
	Correction string
}
