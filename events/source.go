package events

import "github.com/abigail/abigail/timeline"

// Source answers the predicates that definitions are made of. The matcher sees nothing else of a movie.
type Source interface {
	// Frames is the number of frames, and FPS their rate.
	Frames() int
	FPS() float64
	// Entities lists all that a variable can stand for. A [Term] refers to one by its index.
	Entities() []Entity
	// Facts returns, in a fixed order, every way to fill the pattern's Free terms for which the
	// predicate is true or unknown in some frame. The caller does not change the result.
	Facts(predicate string, pattern []Term) []Fact
}

// Entity is an object, a part of one, or the floor.
type Entity struct {
	Name string
	Sort Sort
}

// Sort is a set of kinds of term.
type Sort uint8

// The kinds of term.
const (
	Object Sort = 1 << iota
	Part
	Ground
	// Word is a quoted constant, such as the "leaning" of a kind of support.
	Word
)

// Term is one argument of a predicate: a word if Word is set, otherwise an entity's index or Free.
type Term struct {
	Entity int
	Word   string
}

// Free is the Entity of a term that a pattern leaves open. A word is never left open.
const Free = -1

// Fact says when a predicate holds of its arguments.
type Fact struct {
	Args []Term
	timeline.Truth
	// Value is set for a quantity, and gives it in each frame that is True. NaN says that it is unknown there.
	// In a frame that is neither True nor Unknown the quantity has no value, and meets no comparison.
	Value func(frame int) float64 `json:"-"`
}

// Signature declares a predicate or a quantity that a [Source] answers.
type Signature struct {
	Name   string
	Params []Param
	// Doc says in one sentence when the predicate holds.
	Doc string
	// Unit, if set, makes it a quantity, which a definition compares with a number, as in speed(x) > 2. Its facts have a Value.
	Unit string
	// Yields lets a lexicon use the name for a definition of its own, so that one written before the predicate existed
	// keeps its meaning. The built-in definitions still mean the predicate.
	Yields bool
}

// Param is one parameter of a predicate.
type Param struct {
	Name string
	Sort Sort
	// Words lists the values that a Word parameter can take. Nil allows any.
	Words []string
}
