// Package labelling edits a clip's labels file as its user marks events and judges those that were found.
//
// The file stays one that eval reads, and says no more than the user has. An event that was found is accepted if a label
// matches it, and rejected if it counts as false. Until the user has judged it, it is left unscored: its verb is not among
// the file's "verbs", or an "unscored" stretch covers it. Keys, notes and layout that an edit does not concern are kept.
package labelling

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/report/rename"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/timeline"
)

// Status is how an event stands between the analysis and the labels.
type Status string

// The first three are for an event that was found, and the others for one that is only labelled.
const (
	Unreviewed Status = "unreviewed"
	Accepted   Status = "accepted"
	Rejected   Status = "rejected"
	Missed     Status = "missed"
	Unscored   Status = "unscored"
)

// Mark is an event as a user gives it: with the analysis's names and frames, and either a key or a stretch.
type Mark struct {
	Verb  string         `json:"verb"`
	Roles timeline.Roles `json:"roles"`
	Key   *int           `json:"key,omitempty"`
	*timeline.Span
}

// Item is an event that was found, or labelled, or both.
type Item struct {
	Status Status `json:"status"`
	Frame  int    `json:"frame"`
	// Event and Label are as found and as labelled, and Found and Labelled their indices.
	Event    *timeline.Event `json:"event,omitempty"`
	Label    *Mark           `json:"label,omitempty"`
	Found    *int            `json:"found,omitempty"`
	Labelled *int            `json:"labelled,omitempty"`
}

// Review lists the events of an analysis and of its labels, which may be nil, in order of time.
func Review(labels *timeline.Labels, analysis *timeline.Analysis) []Item {
	items := make([]Item, len(analysis.Events))
	for i, e := range analysis.Events {
		items[i] = Item{Status: Unreviewed, Frame: e.Key, Event: &e, Found: &i}
	}
	if labels == nil {
		return items
	}
	comparison := corpus.Compare(labels, analysis)
	ours := viewer.OurNames(comparison, analysis)
	paired, missed := map[int]bool{}, map[int]bool{}
	for _, pair := range comparison.Pairs {
		item := &items[pair.Found]
		item.Status, item.Labelled, item.Label = Accepted, &pair.Labelled, markOf(labels.Events[pair.Labelled], ours)
		paired[pair.Labelled] = true
	}
	for _, d := range comparison.Disagreements {
		if d.Verb != "" && d.Fault == corpus.False {
			items[d.Event].Status = Rejected
		} else if d.Verb != "" {
			missed[d.Event] = true
		}
	}
	for i, e := range labels.Events {
		item := Item{Status: Unscored, Frame: e.Key, Label: markOf(e, ours), Labelled: &i}
		if missed[i] {
			item.Status = Missed
		}
		if !paired[i] {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.Frame, b.Frame) })
	return items
}

func markOf(e timeline.LabelledEvent, ours func(string) string) *Mark {
	m := &Mark{Verb: e.Verb, Roles: rename.Roles(e.Roles, ours), Key: &e.Key}
	if e.Period != nil && e.Span != nil {
		m.Key, m.Span = nil, e.Span
	}
	return m
}
