// Package storyboard reads and checks storyboards: the things and agents of a clip, and the steps that they take.
// Lengths are metres, times are seconds, and angles are degrees counterclockwise. The floor is at y = 0.
package storyboard

import (
	"github.com/abigail/abigail/internal/base/jsonscan"
)

// Format is the value of a storyboard file's "format" field.
const Format = "abigail-storyboard/1"

// Storyboard describes one clip. A nil field takes its default.
type Storyboard struct {
	Format string   `json:"format"`
	Name   string   `json:"name,omitempty"`
	Note   string   `json:"note,omitempty"`
	FPS    *float64 `json:"fps,omitempty"`
	// Tags go into the labels.
	Tags   []string `json:"tags,omitempty"`
	Things []Thing  `json:"things,omitempty"`
	Agents []Agent  `json:"agents,omitempty"`
	Steps  []Step   `json:"steps"`
	// Anonymous leaves all names out of the movie and shuffles its segments.
	Anonymous bool `json:"anonymous,omitempty"`
	// Jitter is the standard deviation of the noise on each coordinate.
	Jitter float64 `json:"jitter,omitempty"`
	// Missing is the chance that a segment goes unseen in a frame.
	Missing float64 `json:"missing,omitempty"`
	Seed    uint64  `json:"seed,omitempty"`
	// Conditions has been applied, and is nil, in what [Read] returns.
	Conditions []Condition `json:"conditions,omitempty"`
}

// Condition is one row of a table: a value for each "$column" of the storyboard.
type Condition map[string]jsonscan.Value

// Kind is a sort of thing or agent.
type Kind string

// The kinds of thing.
const (
	Ball    Kind = "ball"
	Box     Kind = "box"
	Bottle  Kind = "bottle"
	Cup     Kind = "cup"
	Plank   Kind = "plank"
	Table   Kind = "table"
	Shelf   Kind = "shelf"
	Polygon Kind = "polygon"
	Bag     Kind = "bag"
	Bowl    Kind = "bowl"
	Pole    Kind = "pole"
	Wall    Kind = "wall"
	Ceiling Kind = "ceiling"
	Hook    Kind = "hook"
)

// The kinds of agent.
const (
	Person Kind = "person"
	Hand   Kind = "hand"
)

// Thing is a rigid object and how it starts.
type Thing struct {
	Name string   `json:"name"`
	Kind Kind     `json:"kind"`
	Tags []string `json:"tags,omitempty"`
	// X is the middle of its width, and Y its lowest point; those of a hook are its tip's. Without Y it rests On or In
	// another thing, or on the floor. On a hook it hangs, and on a wall or a ceiling it is stuck.
	X  *float64 `json:"x,omitempty"`
	Y  *float64 `json:"y,omitempty"`
	On string   `json:"on,omitempty"`
	In string   `json:"in,omitempty"`
	// Against is what it leans on.
	Against string  `json:"against,omitempty"`
	Angle   float64 `json:"angle,omitempty"`

	Width  *float64     `json:"width,omitempty"`
	Height *float64     `json:"height,omitempty"`
	Sides  *int         `json:"sides,omitempty"`
	Points [][2]float64 `json:"points,omitempty"`
	Open   bool         `json:"open,omitempty"`
	Handle bool         `json:"handle,omitempty"`
	// Side is the way that a hook points, or that a handle opens.
	Side Direction `json:"side,omitempty"`

	Fixed    *bool    `json:"fixed,omitempty"`
	Friction *float64 `json:"friction,omitempty"`
	Bounce   *float64 `json:"bounce,omitempty"`
	// Mass is in kilograms. Without it, a thing weighs one for each metre of its outline.
	Mass *float64 `json:"mass,omitempty"`
	// Velocity, even if zero, says that the thing is meant to start in motion or in mid-air.
	Velocity *[2]float64 `json:"velocity,omitempty"`
	Spin     float64     `json:"spin,omitempty"`

	Line int `json:"-"` // in its file, or 0
}

// Direction is a way to face, or a side of a thing.
type Direction string

// The directions. A hand faces Down to take a thing by its Top.
const (
	Left  Direction = "left"
	Right Direction = "right"
	Down  Direction = "down"
	Top   Direction = "top"
)

// Sign returns -1 for Left, and otherwise 1.
func (d Direction) Sign() float64 {
	if d == Left {
		return -1
	}
	return 1
}

// Toward returns the side on which an offset lies.
func Toward(offset float64) Direction {
	if offset < 0 {
		return Left
	}
	return Right
}

// Agent is a stick figure or a hand on its own.
type Agent struct {
	Name   string    `json:"name"`
	Kind   Kind      `json:"kind"`
	Tags   []string  `json:"tags,omitempty"`
	X      float64   `json:"x"`
	Y      *float64  `json:"y,omitempty"`
	Facing Direction `json:"facing,omitempty"`
	// Size is a person's height or a hand's length.
	Size  *float64 `json:"size,omitempty"`
	Style string   `json:"style,omitempty"`

	Line int `json:"-"` // in its file, or 0
}

// Action is what a step does.
type Action string

// The actions.
const (
	Walk     Action = "walk"
	Face     Action = "face"
	Jump     Action = "jump"
	Reach    Action = "reach"
	Grasp    Action = "grasp"
	Lift     Action = "lift"
	Move     Action = "move"
	Turn     Action = "turn"
	Place    Action = "place"
	Release  Action = "release"
	Throw    Action = "throw"
	Catch    Action = "catch"
	Give     Action = "give"
	Push     Action = "push"
	Hit      Action = "hit"
	Rest     Action = "rest"
	Pose     Action = "pose"
	Wait     Action = "wait"
	Together Action = "together"

	Hang      Action = "hang"
	Stick     Action = "stick"
	Lean      Action = "lean"
	PutIn     Action = "put-in"
	TakeOut   Action = "take-out"
	Pour      Action = "pour"
	Kick      Action = "kick"
	KnockOver Action = "knock-over"
	Slip      Action = "slip"
)

// What a wait can last until.
const (
	UntilRest   = "rest"
	UntilImpact = "impact"
)

// Step is one action. Each action takes only some of the fields.
type Step struct {
	Do      Action `json:"do"`
	Agent   string `json:"agent,omitempty"`
	Thing   string `json:"thing,omitempty"`
	To      string `json:"to,omitempty"`
	On      string `json:"on,omitempty"`
	In      string `json:"in,omitempty"`
	From    string `json:"from,omitempty"`
	Against string `json:"against,omitempty"`

	X       *float64 `json:"x,omitempty"`
	Y       *float64 `json:"y,omitempty"`
	DX      *float64 `json:"dx,omitempty"`
	DY      *float64 `json:"dy,omitempty"`
	Angle   *float64 `json:"angle,omitempty"`
	Speed   *float64 `json:"speed,omitempty"`
	Spin    *float64 `json:"spin,omitempty"`
	Seconds *float64 `json:"seconds,omitempty"`

	Side Direction `json:"side,omitempty"`
	// Level is how far up a thing's side the hand meets it, from 0 to 1.
	Level    *float64 `json:"level,omitempty"`
	Hands    *int     `json:"hands,omitempty"`
	Gap      *float64 `json:"gap,omitempty"`
	Keep     bool     `json:"keep,omitempty"`
	Backward bool     `json:"backward,omitempty"`
	Until    string   `json:"until,omitempty"`
	Keys     []Key    `json:"keys,omitempty"`
	Linear   bool     `json:"linear,omitempty"`
	Tracks   [][]Step `json:"tracks,omitempty"`

	Label *Label `json:"label,omitempty"`
	Note  string `json:"note,omitempty"`

	Line int `json:"-"` // in its file, or 0
}

// Key is a pose to be reached at a time from the start of its step. What it leaves out stays as it was.
type Key struct {
	Time float64 `json:"time"`
	// X and Y place a thing's centre of mass or an agent's hand.
	X      *float64       `json:"x,omitempty"`
	Y      *float64       `json:"y,omitempty"`
	Angle  *float64       `json:"angle,omitempty"`
	Crouch *float64       `json:"crouch,omitempty"`
	Lean   *float64       `json:"lean,omitempty"`
	Feet   *[2][2]float64 `json:"feet,omitempty"`
}

// Label is an event that the author declares a step to be.
type Label struct {
	Verb  string            `json:"verb"`
	Roles map[string]string `json:"roles"`
	// Key is the share of the step, from 0 to 1, after which the key frame comes. The default is its end.
	Key *float64 `json:"key,omitempty"`
}

// Or returns the value of an optional field, or its default.
func Or[T any](field *T, otherwise T) T {
	if field != nil {
		return *field
	}
	return otherwise
}
