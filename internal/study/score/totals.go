package score

import (
	"math"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/timeline"
)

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

// The [standardKeys] come first: four main verbs, six others, four relations, the objects, and the everyday verbs together.
const (
	mainEnd      = 4
	otherEnd     = mainEnd + 6
	relationsEnd = otherEnd + 4
	objectsAt    = relationsEnd
	everydayAt   = objectsAt + 1
	standardEnd  = everydayAt + 1
)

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
