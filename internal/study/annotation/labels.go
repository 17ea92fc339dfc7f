package annotation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Labels turns a coding into labels for the clip of an analysis, which supplies the frame rate and the
// objects. Events keep their milliseconds unless snap is set. The notes name objects that the clip lacks.
// The caller sets Verbs.
func (c *Coding) Labels(a *timeline.Analysis, snap bool) (labels *timeline.Labels, notes []string) {
	l := labeller{Labels: &timeline.Labels{Movie: a.Movie, FPS: a.FPS, Frames: a.Frames}, rate: timebase.RateOf(a.FPS)}
	for _, o := range a.Objects {
		l.names = append(l.names, o.Name)
	}
	if a.Corrections != nil {
		l.renamed = a.Corrections.Renamed
	}
	known := len(l.names)
	if theirs := c.names(); known > 0 && len(theirs) > 0 && !slices.ContainsFunc(theirs, l.knows) {
		notes = append(notes, fmt.Sprintf("the clip's objects are %s, and none is called %s, so events are matched by verb and time alone; name them in the movie, or translate with --map",
			strings.Join(l.names, ", "), strings.Join(theirs, " or ")))
		c = c.WithoutRoles()
		c.Timelines = nil
	}
	for _, e := range c.Events {
		l.addEvent(e, snap)
	}
	l.addTimelines(slices.DeleteFunc(slices.Clone(c.Timelines), func(t Timeline) bool { return len(t.States) == 0 }))
	for _, name := range l.names[known:] {
		if known > 0 {
			notes = append(notes, fmt.Sprintf("the clip has no object %q, only %s; name it in the movie, translate it with --map, or use --ignore-roles",
				name, strings.Join(l.names[:known], ", ")))
		}
	}
	if i := slices.IndexFunc(c.Events, func(e Event) bool { return e.Start >= l.rate.Millis(a.Frames) }); i >= 0 && known > 0 {
		notes = append(notes, fmt.Sprintf("%s at %s s lies after the end of the clip; check the frame rate and any media offset",
			c.Events[i].Verb, timebase.Seconds(c.Events[i].Start)))
	}
	return l.Labels, notes
}

// names returns the objects of which the coding speaks, but for the floor.
func (c *Coding) names() []string {
	names := slices.Clone(c.Objects)
	for _, e := range c.Events {
		for _, role := range e.Roles {
			names = addOnce(names, role.Object)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == movie.GroundName })
}

// WithoutRoles returns a copy of the coding whose events have no participants.
func (c *Coding) WithoutRoles() *Coding {
	bare := *c
	bare.Objects, bare.Events = nil, slices.Clone(c.Events)
	for i := range bare.Events {
		bare.Events[i].Roles = nil
	}
	return &bare
}

type labeller struct {
	*timeline.Labels
	rate timebase.Rate
	// names holds the objects of the clip, then any others that the coder speaks of.
	names []string
	// renamed has the names that corrections have given to objects, which the coder may know by their former ones.
	renamed map[string]string
}

func (l *labeller) indexOf(name string) int {
	name = cmp.Or(l.renamed[name], name)
	return slices.IndexFunc(l.names, func(known string) bool { return Clean(known) == Clean(name) })
}

func (l *labeller) knows(name string) bool { return l.indexOf(name) >= 0 }

// resolve returns the clip's spelling of a name.
func (l *labeller) resolve(name string) string {
	if i := l.indexOf(name); i >= 0 {
		return l.names[i]
	}
	if name != movie.GroundName {
		l.names = append(l.names, name)
	}
	return name
}

// span returns the frames from the one on show at start, up to the one on show at end.
func (l *labeller) span(start, end int64) timeline.Span {
	return timeline.Span{Start: l.rate.Frame(max(start, 0)), End: l.rate.Frame(max(end, 0)) - 1}
}

func (l *labeller) addEvent(e Event, snap bool) {
	event := timeline.LabelledEvent{Verb: e.Verb, Key: l.rate.Frame(max(e.Start+e.End, 0) / 2)}
	for _, role := range e.Roles {
		event.Roles = append(event.Roles, timeline.Role{Name: role.Name, Object: l.resolve(role.Object)})
	}
	if e.End > e.Start {
		span := l.span(e.Start, e.End)
		span.End = max(span.End, span.Start)
		event.Span, event.Period = &span, &timeline.Period{Start: e.Start, End: e.End}
		if snap {
			event.Period = &timeline.Period{Start: l.rate.Millis(span.Start), End: l.rate.Millis(span.End + 1)}
		}
	}
	l.Events = append(l.Events, event)
}

// addTimelines labels the relations that the timelines decide, and leaves all others unscored.
func (l *labeller) addTimelines(lines []Timeline) {
	type figureIn struct{ relation, figure string }
	decided := map[figureIn]timeline.Spans{} // where a timeline lists every partner
	for _, t := range lines {
		key := figureIn{t.Relation, l.resolve(t.Figure)}
		decided[key] = decided[key].Union(l.addStates(t, key.figure))
	}
	for _, figure := range l.names {
		coded := slices.ContainsFunc(lines, func(t Timeline) bool { return Clean(t.Figure) == Clean(figure) })
		l.Objects = append(l.Objects, timeline.LabelledObject{Name: figure, Movable: coded})
		if !coded {
			continue
		}
		support := decided[figureIn{timeline.Supported, figure}]
		l.unscore(support, timeline.Supported, figure)
		for _, other := range append(slices.Clone(l.names), movie.GroundName) {
			l.unscore(support, timeline.Supports, other, figure)
			for _, relation := range []string{timeline.Contacts, timeline.Attached} {
				l.unscore(decided[figureIn{relation, figure}].Union(decided[figureIn{relation, other}]), relation, figure, other)
			}
		}
	}
}

// addStates labels what a timeline affirms, and returns the frames in which it also denies the rest.
// A gap denies contact and attachment, but says nothing of support, which has a word for its absence.
func (l *labeller) addStates(t Timeline, figure string) timeline.Spans {
	var complete, unknown timeline.Spans
	if t.Relation != timeline.Supported {
		complete = timeline.Spans{{End: l.Frames - 1}}
	}
	l.Relations = append([]timeline.Relation{}, l.Relations...)
	for _, s := range t.States {
		span, relation := l.span(s.Start, s.End), t.Relation
		complete = complete.Append(span)
		if s.Unknown {
			unknown = unknown.Append(span)
		}
		if relation == timeline.Supported {
			relation = timeline.Supports
			if s.Holds {
				l.Relations = append(l.Relations, timeline.Relation{Relation: timeline.Supported, Args: []string{figure}, Span: span})
			}
		}
		for _, partner := range s.Partners {
			l.Relations = append(l.Relations, timeline.Relation{Relation: relation, Args: []string{l.resolve(partner), figure}, Span: span})
		}
	}
	return complete.Subtract(unknown)
}

func (l *labeller) unscore(decided timeline.Spans, relation string, args ...string) {
	for _, span := range (timeline.Spans{{End: l.Frames - 1}}).Subtract(decided) {
		l.Unscored = append(l.Unscored, timeline.Unscored{Relation: relation, Args: args, Span: span})
	}
}

// FromLabels returns the events of labels in our own format. One with a key alone becomes a moment.
func FromLabels(labels *timeline.Labels) *Coding {
	rate := timebase.RateOf(labels.FPS)
	c := &Coding{Duration: rate.Millis(labels.Frames), Open: labels.Verbs == nil}
	for _, verb := range labels.Verbs {
		c.Verbs = append(c.Verbs, Verb{Name: verb})
	}
	for _, o := range labels.Objects {
		c.Objects = append(c.Objects, o.Name)
	}
	for _, e := range labels.Events {
		event := Event{Verb: e.Verb, Roles: e.Roles, Subject: e.Roles.Get(patient), Start: rate.Millis(e.Key), End: rate.Millis(e.Key)}
		if e.Period != nil {
			event.Start, event.End = e.Period.Start, e.Period.End
		} else if e.Span != nil {
			event.Start, event.End = rate.Millis(e.Start), rate.Millis(e.End+1)
		}
		c.Events = append(c.Events, event)
	}
	c.sortEvents()
	return c
}
