package score

import (
	"math"
	"strconv"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/timeline"
)

// Figure is a score of at most 1, or NaN where there is nothing to score. In JSON, NaN is null.
type Figure float64

// Defined reports whether there was anything to score.
func (f Figure) Defined() bool { return !math.IsNaN(float64(f)) }

// MarshalJSON writes the figure in full.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Defined() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(f), 'f', -1, 64), nil
}

// String gives three decimals, or a dash.
func (f Figure) String() string {
	if !f.Defined() {
		return "-"
	}
	return strconv.FormatFloat(float64(f), 'f', 3, 64)
}

// Interval is the ends of a confidence interval.
type Interval [2]Figure

func (i Interval) String() string {
	if !i[0].Defined() {
		return "-"
	}
	return i[0].String() + " to " + i[1].String()
}

// Summary holds something of each of the headline figures.
type Summary[T any] struct {
	// Main is the F1 over lift, put-down, throw and drop, and Other that over the other six standard verbs.
	Main  T `json:"main"`
	Other T `json:"other"`
	// Relations is the lowest F1 of the four relations, counted in frames.
	Relations T `json:"relations"`
	// Objects is the share of labelled objects that were found exactly.
	Objects T `json:"objects"`
	// Everyday is the F1 over the eight everyday verbs, in the clips whose labels say that they cover them.
	Everyday T `json:"everyday"`
	// Kinds is the mean, over the labelled kinds of support, of the share of their frames that get them.
	Kinds T `json:"kinds"`
}

// SummaryNames returns the names of the headline figures, in the order of [Summary.List].
func SummaryNames() []string {
	return []string{"main", "other", "relations", "objects", "everyday", "kinds"}
}

// alwaysShown is how many of the headline figures, from the first, are shown even with nothing to score.
const alwaysShown = 4

// List returns the figures in order.
func (s Summary[T]) List() []T {
	return []T{s.Main, s.Other, s.Relations, s.Objects, s.Everyday, s.Kinds}
}

// key names something that is counted.
type key struct {
	of   subject
	name string
}

type subject int

const (
	ofVerb subject = iota
	ofRelation
	ofObjects
	ofEveryday
	ofKind
)

var objectsKey, everydayKey = key{of: ofObjects}, key{of: ofEveryday}

// The standard keys come first, in these ranges of indices.
const mainEnd, otherEnd, relationsEnd, objectsAt, everydayAt, standardEnd = 4, 10, 14, 14, 15, 16

func standardKeys() []key {
	var keys []key
	for _, verb := range rubric.StandardVerbs() {
		keys = append(keys, key{ofVerb, verb})
	}
	for _, relation := range []string{timeline.Supported, timeline.Supports, timeline.Contacts, timeline.Attached} {
		keys = append(keys, key{ofRelation, relation})
	}
	return append(keys, objectsKey, everydayKey)
}

// entry is one clip's counts for the key with an index.
type entry struct {
	Key int
	corpus.Counts
}

// totals holds counts by the index of their key.
type totals []corpus.Counts

// add counts a clip's entries a number of times over. It may reuse t, like append.
func (t totals) add(entries []entry, times int) totals {
	for _, e := range entries {
		for len(t) < max(standardEnd, e.Key+1) {
			t = append(t, corpus.Counts{})
		}
		t[e.Key] = t[e.Key].Add(corpus.Counts{Hit: times * e.Hit, Missed: times * e.Missed, False: times * e.False})
	}
	return t
}

func (t totals) sum() (sum corpus.Counts) {
	for _, counts := range t {
		sum = sum.Add(counts)
	}
	return sum
}

// summary needs the keys to which the indices refer.
func (t totals) summary(keys []key) Summary[Figure] {
	lowest := math.NaN()
	for _, counts := range t[otherEnd:relationsEnd] {
		if f1 := counts.F1(); math.IsNaN(lowest) || f1 < lowest {
			lowest = f1
		}
	}
	var shares, kinds float64
	for i, counts := range t {
		if keys[i].of == ofKind && counts != (corpus.Counts{}) {
			shares, kinds = shares+counts.Recall(), kinds+1
		}
	}
	return Summary[Figure]{
		Main: Figure(t[:mainEnd].sum().F1()), Other: Figure(t[mainEnd:otherEnd].sum().F1()), Relations: Figure(lowest),
		Objects: Figure(t[objectsAt].Recall()), Everyday: Figure(t[everydayAt].F1()), Kinds: Figure(shares / kinds),
	}
}
