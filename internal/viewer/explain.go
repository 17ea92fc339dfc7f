package viewer

import (
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/internal/report/explain"
	"github.com/abigail/abigail/timeline"
)

// identity tells the events of one verb apart.
type identity struct {
	label string
	span  timeline.Span
	key   int
}

func identify(e timeline.Event) identity {
	return identity{lanes.EventLabel(e.Verb, e.Roles), e.Span, e.Key}
}

// events adds the rows of the events, each with the way in which it meets its verb's definition.
func (t *storyBuilder) events() {
	verbs := map[string]events.Verb{}
	for _, verb := range t.Lexicon.Verbs() {
		verbs[verb.Name] = verb
	}
	steps, failures := map[identity][]events.Step{}, map[string]error{}
	for _, event := range t.Analysis.Events {
		if _, asked := failures[event.Verb]; !asked {
			explanation, err := t.Lexicon.Explain(t.Source, event.Verb, events.Anywhere)
			failures[event.Verb] = err
			for _, occurrence := range explanation.Occurrences {
				steps[identify(occurrence.Event)] = occurrence.Steps
			}
		}
		n := Note{Title: identify(event).label, Text: []string{listRoles(event.Roles)}}
		if verb, ok := verbs[event.Verb]; ok {
			n.Text, n.Source = append(n.Text, verb.Doc), "Defined at "+verb.Position
		}
		if err := failures[event.Verb]; err != nil {
			n.Text = append(n.Text, "No explanation: "+err.Error())
		} else if met, ok := steps[identify(event)]; ok {
			n.Steps = flatten(met, 0)
		} else {
			n.Text = append(n.Text, "No explanation: it was found with other settings or definitions than this page was made with.")
		}
		t.eventNotes = append(t.eventNotes, t.add(n))
	}
	for _, lane := range lanes.Events(t.Analysis.Events) {
		for _, b := range lane.Bars {
			t.put(eventGroup, lane.Label, bar{Kind: lanes.Event, Span: b.Span, Key: &b.Key, Note: t.eventNotes[b.Index], Found: &b.Index}, false)
		}
	}
}

func listRoles(roles timeline.Roles) string {
	pairs := make([]string, len(roles))
	for i, role := range roles {
		pairs[i] = role.Name + " = " + role.Object
	}
	return strings.Join(pairs, ", ")
}

func flatten(steps []events.Step, depth int) []step {
	var flat []step
	for _, s := range steps {
		text := s.Text
		if len(s.Where) > 0 {
			text += ", where " + listRoles(s.Where)
		}
		flat = append(flat, step{Text: withMeasured(text, s.Measured), Depth: depth, Failed: s.Failed, Span: &s.Span})
		flat = append(flat, flatten(s.Steps, depth+1)...)
	}
	return flat
}

func withMeasured(text string, measured []events.Measurement) string {
	for _, m := range measured {
		text += "; " + m.String()
	}
	return text
}

// Why says how a verb applies to some objects at a frame, or how near it comes, in the words of the command explain.
// The frame may be [events.Anywhere], and roles may be left out.
func Why(lexicon *events.Lexicon, source events.Source, verb string, frame int, roles timeline.Roles) (n Note) {
	why, err := lexicon.ExplainFor(source, verb, frame, roles)
	if err != nil {
		return Note{Text: []string{"No explanation: " + err.Error() + "."}}
	}
	// The steps are taken out of the text, to be shown as a list after its heading.
	heading := 1
	if why.Miss == nil {
		why.Occurrences = why.Occurrences[:1]
		n.Steps, why.Occurrences[0].Steps = flatten(why.Occurrences[0].Steps, 0), nil
	} else if why.Miss.Met > 0 {
		n.Steps, why.Miss.Steps, heading = flatten(why.Miss.Steps, 0), nil, 2
	}
	lines := strings.FieldsFunc(explain.Verb(why, frame), func(r rune) bool { return r == '\n' })
	n.Text, n.After = lines[:heading:heading], lines[heading:]
	return n
}
