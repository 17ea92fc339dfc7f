// Package syntax reads the text of the event language into trees. It knows the grammar only:
// package events resolves the names and gives the trees their meaning.
package syntax

import (
	"fmt"
	"strings"
)

// Pos is a place in a file. Lines and columns count from 1, and columns count characters.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Errorf returns an error that begins with the position.
func (p Pos) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", p, fmt.Sprintf(format, args...))
}

// Definition is one "verb" or "define".
type Definition struct {
	Name        string
	Pos         Pos
	Verb, Minor bool
	Params      []Term
	Body        *Expr
	// Comment is the comment lines directly above the definition, and Text the definition, both as written.
	Comment, Text string
}

// Term is a name, or a quoted word.
type Term struct {
	Text   string
	Pos    Pos
	Quoted bool
}

// Op is the kind of an expression.
type Op uint8

// The kinds of expression.
const (
	Call  Op = iota // Name(Args), or with [Bounds] the comparison of a quantity with a number
	Equal           // Args[0] = Args[1]
	True
	Not
	And
	Or
	Exists // Args[0] is the variable, and Name is "", "object" or "part"
	Sequence
	Gap // the [Bounds] after a ";"
	Optional
	Key // Name is "", "first" or "last"
	Lasting
	Sometime
	Never
	Whole
	Allen // Name is the relation
)

// Expr is a formula.
type Expr struct {
	Op       Op
	Pos      Pos
	Name     string
	Args     []Term
	Operands []*Expr
	Bounds   []Bound
	// Text is the formula as written, comments and line breaks included.
	Text string
}

// Bound limits a duration or a quantity.
type Bound struct {
	// Comparison is one of <, <=, =, >= and >.
	Comparison string
	// Amount is in the quantity's unit. For a duration it is in seconds, unless InFrames is set.
	Amount   float64
	InFrames bool
}

// Relations names Allen's thirteen relations between intervals.
var Relations = []string{
	"before", "after", "meets", "met-by", "overlaps", "overlapped-by", "starts", "started-by",
	"during", "contains", "finishes", "finished-by", "equals",
}

// Keywords lists the words that cannot name a definition unless they stand in backquotes.
var Keywords = []string{
	"verb", "define", "minor", "and", "or", "not", "exists", "key", "optional", "lasting",
	"sometime", "never", "whole", "true", "false",
}

// OneLine returns a formula's text without its comments and line breaks.
func OneLine(text string) string {
	var out strings.Builder
	s := scanner{text: text}
	for end := 0; ; {
		t, err := s.next()
		if err != nil || t.kind == endOfFile {
			return out.String()
		}
		if t.start > end && end > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(text[t.start:t.end])
		end = t.end
	}
}
