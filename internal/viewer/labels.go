package viewer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/timeline"
)

// mostMissesExplained bounds the searches for a nearest miss, each of which goes through the whole movie.
const mostMissesExplained = 50

// compare puts the labels into the rows, under our names for the objects, and marks where the two disagree.
func (t *teller) compare() {
	t.comparison = corpus.Compare(t.Labels, t.Analysis)
	t.ours = map[string]string{}
	for _, object := range t.Analysis.Objects {
		labelled, ok := t.comparison.Names[object.Name]
		if !ok {
			labelled = "?" + object.Name // as a disagreement calls an object that is not labelled
		}
		t.ours[labelled] = object.Name
	}
	t.labelledEvents()
	t.labelledRelations()
	explained := 0
	for _, d := range t.comparison.Disagreements {
		switch {
		case d.Object != "":
			t.fault(objectGroup, t.ourName(d.Object), d, t.say("missed object "+d.Object, "No object that was found has exactly the segments of this labelled one."))
		case d.Relation != "":
			t.relationFault(d)
		case d.Fault == corpus.False:
			found := t.Notes[t.eventNotes[d.Event]]
			label := identify(t.Analysis.Events[d.Event]).label
			found.Title, found.Text = "false "+label, slices.Concat([]string{"Found, but not labelled."}, found.Text)
			t.fault(eventGroup, label, d, t.add(found))
		default:
			label := t.eventLabel(t.Labels.Events[d.Event])
			missed := note{Title: "missed " + label, Text: []string{"Labelled, but not found."}}
			if explained++; explained <= mostMissesExplained {
				t.whyNot(&missed, d.Verb, d.Frame)
			} else {
				missed.Text = append(missed.Text, "The command abigail explain says why.")
			}
			t.fault(eventGroup, label, d, t.add(missed))
		}
	}
}

// ourName translates a labelled name. One that matches no object is kept apart from a found object of the same name.
func (t *teller) ourName(labelled string) string {
	if name, ok := t.ours[labelled]; ok {
		return name
	}
	if slices.ContainsFunc(t.Analysis.Objects, func(o timeline.Object) bool { return o.Name == labelled }) {
		return "labelled " + labelled
	}
	return labelled
}

// eventLabel names the row of a labelled event, with the roles in the order of the verb's definition.
func (t *teller) eventLabel(e timeline.LabelledEvent) string {
	roles := slices.Clone(e.Roles)
	for i := range roles {
		roles[i].Object = t.ourName(roles[i].Object)
	}
	for _, verb := range t.Lexicon.Verbs() {
		if verb.Name == e.Verb {
			slices.SortStableFunc(roles, func(a, b timeline.Role) int {
				return cmp.Compare(slices.Index(verb.Roles, a.Name), slices.Index(verb.Roles, b.Name))
			})
		}
	}
	return lanes.EventLabel(e.Verb, roles)
}

func (t *teller) labelledEvents() {
	matches := map[int]timeline.Event{}
	for _, pair := range t.comparison.Pairs {
		matches[pair.Labelled] = t.Analysis.Events[pair.Found]
	}
	for i, e := range t.Labels.Events {
		label, text := t.eventLabel(e), "No event that was found matches it."
		if found, ok := matches[i]; ok {
			label, text = identify(found).label, fmt.Sprintf("It matches the event found with its key at frame %d.", found.Key)
		}
		b := bar{labelledBar, timeline.Span{Start: e.Key, End: e.Key}, &e.Key, t.say("labelled "+label, text)}
		if e.Span != nil {
			b.Span = *e.Span
		}
		t.put(eventGroup, label, b, false)
	}
}

// labelledRelations turns "supported" over, since the timeline shows when a thing is unsupported.
func (t *teller) labelledRelations() {
	if t.Labels.Relations == nil {
		return
	}
	put := func(relation string, args []string, span timeline.Span) {
		group, label := t.relationRow(relation, args)
		t.put(group, label, bar{Kind: labelledBar, Span: span, Note: t.say("labelled "+label, "The labels say so.")}, true)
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
			t.put(group, label, bar{Kind: unscoredBar, Span: u.Span, Note: t.say("unscored "+label, "The labels leave it open here.")}, true)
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

func (t *teller) relationRow(relation string, labelled []string) (group, label string) {
	args := make([]string, len(labelled))
	for i, name := range labelled {
		args[i] = t.ourName(name)
	}
	switch relation {
	case timeline.Supported:
		return supportGroup, lanes.UnsupportedLabel(args[0])
	case timeline.Supports:
		return supportGroup, lanes.RelationLabel(relation, args)
	}
	return touchGroup, lanes.RelationLabel(relation, args)
}

func (t *teller) relationFault(d corpus.Disagreement) {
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
	t.fault(group, label, d, t.say(string(d.Fault)+" "+title, text))
}

func (t *teller) fault(group, label string, d corpus.Disagreement, note int) {
	b := bar{Kind: faultBar, Span: d.Span, Note: note}
	if d.Verb != "" {
		b.Key = &d.Frame
	}
	t.put(group, label, b, false)
	t.Faults = append(t.Faults, b)
}
