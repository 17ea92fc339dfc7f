package timeline

import (
	"cmp"
	"strings"
)

// AnalysisFormat is the value of an analysis file's "format" field.
const AnalysisFormat = "abigail-analysis/1"

// Analysis is what was perceived in one movie.
type Analysis struct {
	Format   string   `json:"format"`
	Movie    string   `json:"movie"`
	FPS      float64  `json:"fps"`
	Frames   int      `json:"frames"`
	Settings Settings `json:"settings"`
	// Agents and Fixed are the movie's lists of those names, or those given in their place. They are nil where there was none.
	Agents []string `json:"agents,omitzero"`
	Fixed  []string `json:"fixed,omitzero"`
	// Corrections is nil unless a corrections file was applied to the movie.
	Corrections *Corrections `json:"corrections,omitempty"`
	// LexiconHash identifies the definitions by which the events were found.
	LexiconHash string `json:"lexicon_hash"`
	// Verbs lists the verbs that were looked for, found or not.
	Verbs     []string   `json:"verbs"`
	Objects   []Object   `json:"objects"`
	Relations []Relation `json:"relations"`
	// Unknown holds the stretches in which a relation cannot be known.
	Unknown []Relation `json:"unknown"`
	Events  []Event    `json:"events"`
	// Models is filled on request.
	Models []ModelStretch `json:"models,omitempty"`
}

// Corrections says what came from a corrections file.
type Corrections struct {
	// File is its name, without the folder.
	File string `json:"file"`
	// Keys lists those of its keys that were in force.
	Keys []string `json:"keys"`
	// Renamed gives, for each name that it did away with, the object that has most of those segments now.
	Renamed map[string]string `json:"renamed,omitempty"`
}

// String says which file corrected what.
func (c Corrections) String() string {
	return "corrected by " + c.File + ": " + cmp.Or(strings.Join(c.Keys, ", "), "nothing")
}

// Settings are the values under which a movie was analysed, in the coordinates of its file.
type Settings struct {
	YAxis string `json:"y_axis"`
	// Ground is nil where there is no floor.
	Ground          *float64 `json:"ground"`
	GroundEstimated bool     `json:"ground_estimated"`
	Tolerance       float64  `json:"tolerance"`
	Jitter          float64  `json:"jitter"`
	// Friction is the coefficient assumed wherever nothing calls for more.
	Friction float64 `json:"friction"`
	// CameraMoves says that the camera's motion was taken out. Ground is then that of the first frame.
	CameraMoves bool `json:"camera_moves,omitempty"`
}

// Object is a whole thing: a person is one object, however many limbs.
type Object struct {
	Name     string   `json:"name"`
	Segments []int    `json:"segments"`
	Agent    bool     `json:"agent"`
	Parts    []Part   `json:"parts,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	// Corrected marks an object that a corrections file names, groups, tags, weighs, fixes, or makes or unmakes an agent.
	Corrected bool `json:"corrected,omitempty"`
}

// Part is one rigid piece of a jointed object.
type Part struct {
	Name     string `json:"name"`
	Segments []int  `json:"segments"`
}

// The relations of every analysis.
const (
	Supported = "supported"
	Supports  = "supports"
	Contacts  = "contacts"
	Attached  = "attached"
)

// Relation is one stretch in which a relation holds among objects.
type Relation struct {
	Relation string   `json:"relation"`
	Args     []string `json:"args"`
	Span
	// Kind is, for supports, one of resting, leaning, hanging and held.
	Kind string `json:"kind,omitempty"`
	// Direction is, for supports, where the support comes from: below, side or above.
	Direction string `json:"direction,omitempty"`
	// Indirect marks a supporter that does not touch what it supports.
	Indirect bool `json:"indirect,omitempty"`
	// Declared marks a relation that the movie declared, where others were inferred.
	Declared bool `json:"declared,omitempty"`
	// Corrected marks a declared relation that came from a corrections file.
	Corrected bool `json:"corrected,omitempty"`
}

// Event is one occurrence of a verb.
type Event struct {
	Verb  string `json:"verb"`
	Roles Roles  `json:"roles"`
	Span
	// Key is the frame that the verb's definition picks out, such as a throw's release.
	Key      int              `json:"key"`
	Interval SpanningInterval `json:"interval"`
}

// SpanningInterval is the set of intervals that start anywhere in one range and end anywhere in another.
type SpanningInterval struct {
	Start [2]int `json:"start"`
	End   [2]int `json:"end"`
}

// ModelStretch is a layer and joint model, with the frames for which it was hypothesised.
type ModelStretch struct {
	Span
	Stable bool  `json:"stable"`
	Model  Model `json:"model"`
}

// Model is a layer and joint model in the form that a movie file takes. Names are the
// analysis's objects, and numbers are segment indices.
type Model struct {
	Rigid    []string `json:"rigid"`
	Layers   [][]int  `json:"layers"`
	Joints   []Joint  `json:"joints"`
	Grounded []string `json:"grounded"`
	Friction float64  `json:"friction"`
}

// Joint ties two segments together. It is a weld, unless it turns or slides along one of them.
type Joint struct {
	Between [2]int `json:"between"`
	Turns   bool   `json:"turns,omitempty"`
	Slides  []int  `json:"slides,omitempty"`
}
