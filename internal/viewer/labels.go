package viewer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/internal/report/rename"
	"github.com/abigail/abigail/timeline"
)

// mostMissesExplained bounds the searches for a nearest miss, each of which goes through the whole movie.
const mostMissesExplained = 50

// compare puts the labels into the rows, under our names for the objects, and marks where the two disagree.
func (t *storyBuilder) compare() {
	t.comparison = corpus.Compare(t.Labels, t.Analysis)
	t.ourName = OurNames(t.comparison, t.Analysis)
	t.labelledEvents()
	t.labelledRelations()
	explained := map[corpus.Fault]int{}
	for _, d := range t.comparison.Disagreements {
		if d.Verb != "" {
			explained[d.Fault]++
		}
		switch inFull := explained[d.Fault] <= mostMissesExplained; {
		case d.Object != "":
			t.fault(objectGroup, t.ourName(d.Object), d, t.addText("missed object "+d.Object, "No object that was found has exactly the segments of this labelled one."))
		case d.Relation != "":
			t.relationFault(d)
		case d.Fault == corpus.False:
			t.falseEvent(d, inFull)
		default:
			t.missedEvent(d, inFull)
		}
	}
}

func (t *storyBuilder) falseEvent(d corpus.Disagreement, inFull bool) {
	text := []string{"Found, but not labelled."}
	if inFull {
		text = append(text, t.nearestMismatch(d)...)
	}
	n, label := t.Notes[t.eventNotes[d.Event]], identify(t.Analysis.Events[d.Event]).label
	n.Title, n.Text = "false "+label, append(text, n.Text...)
	t.fault(eventGroup, label, d, t.add(n))
}

func (t *storyBuilder) missedEvent(d corpus.Disagreement, inFull bool) {
	n, label := Note{Text: []string{"The command abigail explain says why."}}, t.eventLabel(t.Labels.Events[d.Event])
	if inFull {
		n = Why(t.Lexicon, t.Source, d.Verb, d.Frame, rename.Roles(d.Roles, t.ourName))
		n.Text = append(t.nearestMismatch(d), n.Text...)
	}
	n.Title, n.Text = "missed "+label, append([]string{"Labelled, but not found."}, n.Text...)
	t.fault(eventGroup, label, d, t.add(n))
}

// eventLabel names the row of a labelled event, with the roles in the order of the verb's definition.
func (t *storyBuilder) eventLabel(e timeline.LabelledEvent) string {
	roles := rename.Roles(e.Roles, t.ourName)
	for _, verb := range t.Lexicon.Verbs() {
		if verb.Name == e.Verb {
			slices.SortStableFunc(roles, func(a, b timeline.Role) int {
				return cmp.Compare(slices.Index(verb.Roles, a.Name), slices.Index(verb.Roles, b.Name))
			})
		}
	}
	return lanes.EventLabel(e.Verb, roles)
}

func (t *storyBuilder) labelledEvents() {
	matches := map[int]timeline.Event{}
	for _, pair := range t.comparison.Pairs {
		matches[pair.Labelled] = t.Analysis.Events[pair.Found]
	}
	for i, e := range t.Labels.Events {
		label, text := t.eventLabel(e), "No event that was found matches it."
		if found, ok := matches[i]; ok {
			label, text = identify(found).label, fmt.Sprintf("It matches the event found with its key at frame %d.", found.Key)
		}
		b := bar{Kind: labelledBar, Span: timeline.Span{Start: e.Key, End: e.Key}, Key: &e.Key, Note: t.addText("labelled "+label, text), Labelled: &i}
		if e.Span != nil {
			b.Span = *e.Span
		}
		t.put(eventGroup, label, b, false)
	}
}

// labelledRelations turns "supported" over, since the timeline shows when a thing is unsupported.
func (t *storyBuilder) labelledRelations() {
	if t.Labels.Relations == nil {
		return
	}
	put := func(relation string, args []string, span timeline.Span) {
		group, label := t.relationRow(relation, args)
		t.put(group, label, bar{Kind: labelledBar, Span: span, Note: t.addText("labelled "+label, "The labels say so.")}, true)
	}
	for _, r := range t.Labels.Relations {
		if r.Relation != timeline.Supported {
			put(r.Relation, r.Args, r.Span)
		}
	}
	decided := slices.Clone(t.Labels.Relations)
	for _, u := range t.Labels.Unscored {
		if u.Relation == "" || len(u.Args) == 0 {
			continue
		}
		decided = append(decided, timeline.Relation{Relation: u.Relation, Args: u.Args, Span: u.Span})
		if group, label := t.relationRow(u.Relation, u.Args); t.byLabel[[2]string{group, label}] != nil {
			t.put(group, label, bar{Kind: unscoredBar, Span: u.Span, Note: t.addText("unscored "+label, "The labels leave it open here.")}, true)
		}
	}
	notFalling := lanes.SupportedSpans(decided)
	for _, object := range t.Labels.Objects {
		if object.Movable {
			for _, span := range (timeline.Spans{{End: t.Labels.Frames - 1}}).Subtract(notFalling[object.Name]) {
				put(timeline.Supported, []string{object.Name}, span)
			}
		}
	}
}

func (t *storyBuilder) relationRow(relation string, labelled []string) (group, label string) {
	args := rename.Args(labelled, t.ourName)
	switch relation {
	case timeline.Supported:
		return supportGroup, lanes.UnsupportedLabel(args[0])
	case timeline.Supports:
		return supportGroup, lanes.RelationLabel(relation, args)
	}
	return touchGroup, lanes.RelationLabel(relation, args)
}

func (t *storyBuilder) relationFault(d corpus.Disagreement) {
	group, label := t.relationRow(d.Relation, d.Args)
	title, text := label, "Labelled, but not found."
	if d.Relation == timeline.Supported {
		title = t.ourName(d.Args[0]) + " supported"
	}
	if d.Kind != "" {
		title, text = title+" as "+d.Kind, "Labelled as "+d.Kind+", but not found to be."
	}
	if d.Fault == corpus.False {
		text = "Found, but not labelled."
	}
	t.fault(group, label, d, t.addText(string(d.Fault)+" "+title, text))
}

func (t *storyBuilder) fault(group, label string, d corpus.Disagreement, note int) {
	b := bar{Kind: faultBar, Span: d.Span, Note: note}
	if d.Verb != "" {
		if b.Key = &d.Frame; d.Fault == corpus.False {
			b.Found = &d.Event
		} else {
			b.Labelled = &d.Event
		}
	}
	t.put(group, label, b, false)
	t.Faults = append(t.Faults, b)
}
