package viewer

import (
	"fmt"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/draw/lanes"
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
func (t *teller) events() {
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
		n := note{Title: identify(event).label, Text: []string{listRoles(event.Roles)}}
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
			t.put(eventGroup, lane.Label, bar{lanes.Event, b.Span, &b.Key, t.eventNotes[b.Index]}, false)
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
		flat = append(append(flat, step{Text: withMeasured(text, s.Measured), Depth: depth, Span: &s.Span}), flatten(s.Steps, depth+1)...)
	}
	return flat
}

func withMeasured(text string, measured []events.Measurement) string {
	for _, m := range measured {
		text += "; " + m.String()
	}
	return text
}

// whyNot adds to a note how near a verb came to applying at a frame.
func (t *teller) whyNot(n *note, verb string, frame int) {
	explanation, err := t.Lexicon.Explain(t.Source, verb, frame)
	if err != nil {
		n.Text = append(n.Text, "No explanation: "+err.Error())
		return
	}
	for _, near := range explanation.Occurrences {
		n.Text = append(n.Text, fmt.Sprintf("Nearest found: %s, with its key at frame %d.", identify(near.Event).label, near.Event.Key))
	}
	miss := explanation.Miss
	if miss == nil {
		return
	}
	outcome := "fails"
	if miss.Unknown {
		outcome = "cannot be known"
	}
	n.Text = append(n.Text, fmt.Sprintf("At best %d of the %d conditions are met, and the next %s.", miss.Met, miss.Conditions, outcome))
	if len(miss.Roles) > 0 {
		n.Text = append(n.Text, listRoles(miss.Roles))
	}
	n.Steps = append(flatten(miss.Steps, 0), step{Text: withMeasured("✕ "+miss.Failed.Text, miss.Measured), Failed: true})
	n.Source = "The condition is at " + miss.Failed.Position
}
