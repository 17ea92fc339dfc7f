// Package annotation holds timelines as linguists' tools see them, and what they mean.
//
// A [Document] is tiers of labelled stretches, as in a file of ELAN or Praat; the packages below this one
// read and write those files. A [Coding] is the events and states that a document records.
// [Coding.Layout] and [Scheme.Interpret] convert between the two, and each undoes the other.
// All times are whole milliseconds, and a stretch lasts up to its end, not through it.
package annotation

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/textenc"
	"github.com/abigail/abigail/internal/base/timebase"
)

// MaxMillis is the latest time that ELAN's format can hold, and so the limit for all: about 49 days.
const MaxMillis = 1<<32 - 1

// Document is the content of an annotation file.
type Document struct {
	Duration int64
	Tiers    []Tier
	// Vocabularies lists the labels that the tiers of each [Use] may have.
	Vocabularies map[Use][]string
	// Notes say what a reader had to assume.
	Notes []string
}

// Use is what a tier is for, where that is known without its name.
type Use string

// The uses of a tier.
const (
	ForStates Use = "timeline"
	ForEvents Use = "event"
	ForRoles  Use = "role"
)

// Tier is one row of annotations, in order of time.
type Tier struct {
	Name        string
	Participant string
	// Parent names the tier on whose annotations these depend, if any.
	Parent string
	Use    Use
	// Points says that the annotations have no length.
	Points      bool
	Annotations []Annotation
	// File names the annotated file, in an export of several.
	File string
	// Err says why the tier could not be read. It matters only if the tier is wanted.
	Err error
}

// Annotation is a labelled stretch of time.
type Annotation struct {
	Start, End int64
	Label      string
	// Estimated marks times that the file does not give, and that were spread evenly between those it does.
	Estimated bool
}

// Property is a fact about how a file was made.
type Property struct{ Name, Value string }

// Sort puts the annotations in order of time.
func (t *Tier) Sort() {
	slices.SortStableFunc(t.Annotations, func(a, b Annotation) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
}

// Add appends an annotation, or fails the tier if the annotation runs backward.
func (t *Tier) Add(a Annotation) {
	if a.End < a.Start {
		t.Err = cmp.Or(t.Err, fmt.Errorf("%q ends at %s s, before its start at %s s", a.Label, timebase.Seconds(a.End), timebase.Seconds(a.Start)))
		return
	}
	t.Annotations = append(t.Annotations, a)
}

// Decode returns a file's text as [textenc.Decode] does, and notes what was assumed.
func (d *Document) Decode(data []byte) ([]byte, error) {
	text, note, err := textenc.Decode(data)
	if note != "" {
		d.Notes = append(d.Notes, note)
	}
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		err = errors.New("the file is empty")
	}
	return text, err
}

// ASCII spells a name with letters, digits, hyphens and underscores alone: any other character becomes _XX_, in hexadecimal.
func ASCII(name string) string {
	var out strings.Builder
	for _, r := range name {
		if r == '-' || r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "_%X_", r)
		}
	}
	return out.String()
}
