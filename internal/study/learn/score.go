package learn

import (
	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/timeline"
)

// scored is a hypothesis with its counts on a corpus.
type scored struct {
	hypothesis
	corpus.Counts
	disagreements []Disagreement
	// wrong lists the events that it finds and that are not labelled.
	wrong []falseMatch
	// additions counts the conditions that were added to its core, and their indirections.
	additions int
}

type falseMatch struct {
	clip *Clip
	timeline.Event
}

func (s scored) better(other scored) bool {
	return s.Hit > 0 && (other.Hit == 0 || s.F1() > other.F1())
}

// beats is better, with the plainer of two equal hypotheses winning.
func (s scored) beats(other scored) bool {
	return s.better(other) || s.Hit > 0 && !other.better(s) && s.additions < other.additions
}

// ideal reports whether s agrees with every label that it is meant to, and is too plain to be worth improving on.
func (l *learner) ideal(s scored) bool {
	return s.Hit > 0 && s.Missed <= l.otherSenses && s.False == 0 && s.additions <= 1
}

// score runs the hypothesis on each clip.
func (l *learner) score(h hypothesis, clips []*Clip) scored {
	s := l.run(l.define(h), clips)
	s.hypothesis = h
	return s
}

// run compares a definition's events with the labels.
func (t Task) run(d definition, clips []*Clip) (s scored) {
	match := t.matcher(d)
	for _, c := range clips {
		found := match(c)
		if len(found)+len(c.labels.Events) == 0 {
			continue
		}
		comparison := c.compare(found)
		s.Counts = s.Add(comparison.Verbs[t.Verb])
		for _, d := range comparison.Disagreements {
			if d.Verb == "" {
				continue
			}
			s.disagreements = append(s.disagreements, Disagreement{Clip: c.name, Disagreement: d})
			if d.Fault == corpus.False {
				s.wrong = append(s.wrong, falseMatch{c, found[d.Event]})
			}
		}
	}
	return s
}

// matcher finds events by the very text that would be printed. A definition that leaves a role unused, or matches in too many ways, finds nothing.
func (t Task) matcher(d definition) func(*Clip) []timeline.Event {
	lexicon, err := events.Parse(t.Predicates, events.File{Name: "learned", Text: d.source(t.Verb)})
	return func(c *Clip) (found []timeline.Event) {
		if err == nil {
			found, _ = lexicon.Match(c, nil)
		}
		return found
	}
}
