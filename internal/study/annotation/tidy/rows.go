package tidy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/features"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// clip is one result on its way into the tables.
type clip struct {
	*Writer
	*perceiver.Result
	id   string
	rate timebase.Rate
}

// Add writes the rows of one clip. The result is nil if the clip failed.
func (w *Writer) Add(record batch.Record, result *perceiver.Result) error {
	conditions, listed := w.options.Conditions.byClip[annotation.Clean(record.Name)]
	if !listed && w.options.Conditions.byClip != nil {
		conditions = make([]string, len(w.options.Conditions.names))
		w.warnOnce("the conditions have no row for the clip %q", record.Name)
	}
	if result == nil {
		w.row(clipsTable, append([]string{record.Name, "", "", "failed", record.InputSHA256, record.Failure}, conditions...)...)
		return w.flush()
	}
	c := clip{w, result, record.Name, timebase.RateOf(result.FPS)}
	fps := strconv.FormatFloat(float64(c.rate.Num)/float64(c.rate.Den), 'f', -1, 64)
	w.row(clipsTable, append([]string{c.id, fps, strconv.Itoa(c.Frames), "ok", record.InputSHA256, ""}, conditions...)...)
	c.intervals()
	c.events()
	c.verdicts()
	c.features()
	if w.options.Frames {
		c.frames()
	}
	if w.options.Sensitivity {
		c.changes()
	}
	return w.flush()
}

func (c clip) seconds(boundary int) string { return timebase.Seconds(c.rate.Millis(boundary)) }

func (c clip) times(s timeline.Span) []string {
	duration := timebase.Seconds(c.rate.Millis(s.End+1) - c.rate.Millis(s.Start))
	return []string{strconv.Itoa(s.Start), strconv.Itoa(s.End), c.seconds(s.Start), c.seconds(s.End + 1), duration, logical(s.Start == 0), logical(s.End == c.Frames-1)}
}

// pair returns a relation's figure and reference. Of two things in contact, the figure is the
// one that is neither the floor nor an agent, or else the first.
func (c clip) pair(relation string, args []string) (figure, reference string) {
	if len(args) < 2 {
		return cmp.Or(args...), ""
	}
	isAgent := func(name string) bool {
		return slices.ContainsFunc(c.Objects, func(o timeline.Object) bool { return o.Name == name && o.Agent })
	}
	agentWithThing := isAgent(args[0]) && !isAgent(args[1]) && args[1] != movie.GroundName
	if relation == timeline.Supports || args[0] == movie.GroundName || agentWithThing {
		return args[1], args[0]
	}
	return args[0], args[1]
}

func (c clip) intervals() {
	for i, r := range slices.Concat(c.Relations, c.Unknown) {
		certainty, indirect := "inferred", ""
		if i >= len(c.Relations) {
			certainty = "unknown"
		} else if r.Corrected {
			certainty = "corrected"
		} else if r.Declared {
			certainty = "declared"
		}
		if r.Relation == timeline.Supports && i < len(c.Relations) {
			indirect = logical(r.Indirect)
		}
		figure, reference := c.pair(r.Relation, r.Args)
		c.row(intervalsTable, slices.Concat([]string{c.id, r.Relation, figure, reference, r.Kind, certainty}, c.times(r.Span), []string{r.Direction, indirect})...)
	}
}

func (c clip) events() {
	for i, e := range c.Events {
		objectsIn := func(roles []string) (cells []string) {
			for _, role := range roles {
				cells = append(cells, e.Roles.Get(role))
			}
			return cells
		}
		c.row(eventsTable, slices.Concat([]string{c.id, eventID(i), e.Verb}, objectsIn(usualRoles()),
			[]string{strconv.Itoa(e.Key), c.seconds(e.Key)}, c.times(e.Span), objectsIn(c.further))...)
		for _, role := range e.Roles {
			if !slices.Contains(usualRoles(), role.Name) && !slices.Contains(c.further, role.Name) {
				c.warnOnce("the role %q of %s has no column; give the --lexicon with which the analysis was made", role.Name, e.Verb)
			}
		}
	}
}

func eventID(index int) string { return fmt.Sprintf("event%03d", index+1) }

func (c clip) features() {
	for i, e := range c.Events {
		cells, cast := make([]string, len(features.All())*len(features.Moments)), features.CastOf(e)
		if i < len(c.Features) {
			copy(cells, c.Features[i])
		}
		c.row(featuresTable, slices.Concat([]string{c.id, eventID(i), e.Verb}, cast[:], cells)...)
	}
}

func (c clip) verdicts() {
	for _, verb := range annotation.VerbsOf(c.Analysis, nil) {
		applies := slices.ContainsFunc(c.Events, func(e timeline.Event) bool { return e.Verb == verb.Name })
		condition, undecided := "", ""
		if i := slices.IndexFunc(c.Verdicts, func(v events.Verdict) bool { return v.Verb == verb.Name }); i >= 0 && !applies {
			condition, undecided = c.Verdicts[i].Failed.Text, logical(c.Verdicts[i].Unknown)
		}
		c.row(verdictsTable, c.id, verb.Name, logical(applies), condition, undecided)
	}
}

// fact is a relation of a figure to a reference, which is "" for supported.
type fact struct{ relation, figure, reference string }

func spansByFact(stretches []timeline.Relation) map[fact]timeline.Spans {
	spans := map[fact]timeline.Spans{}
	for _, r := range slices.SortedFunc(slices.Values(stretches), func(a, b timeline.Relation) int { return cmp.Compare(a.Start, b.Start) }) {
		add := func(figure, reference string) {
			f := fact{r.Relation, figure, reference}
			spans[f] = spans[f].Append(r.Span)
		}
		switch r.Relation {
		case timeline.Supported:
			add(r.Args[0], "")
		case timeline.Supports:
			add(r.Args[1], r.Args[0])
		case timeline.Contacts, timeline.Attached:
			add(r.Args[0], r.Args[1])
			add(r.Args[1], r.Args[0])
		}
	}
	return spans
}

func (c clip) frames() {
	holds, unknown := spansByFact(c.Relations), spansByFact(c.Unknown)
	references := append(slices.Clone(c.Objects), timeline.Object{Name: movie.GroundName})
	for frame := range c.Frames {
		truth := func(f fact) string {
			if unknown[f].Contains(frame) && !holds[f].Contains(frame) {
				return ""
			}
			return logical(holds[f].Contains(frame))
		}
		number, time := strconv.Itoa(frame), c.seconds(frame)
		for _, figure := range c.Objects {
			for _, reference := range references {
				if x, y := figure.Name, reference.Name; x != y {
					c.row(framesTable, c.id, number, time, x, y, truth(fact{timeline.Supported, x, ""}),
						truth(fact{timeline.Supports, x, y}), truth(fact{timeline.Contacts, x, y}), truth(fact{timeline.Attached, x, y}))
				}
			}
		}
	}
}

func (c clip) changes() {
	for _, v := range c.Sensitivity {
		row := func(span timeline.Span, cells ...string) {
			c.row(sensitivityTable, slices.Concat([]string{c.id, string(v.Setting), fmt.Sprint(v.Factor)}, cells, c.times(span))...)
		}
		if v.Failure != "" {
			row(timeline.Span{End: c.Frames - 1}, "failed", "", "", "")
		}
		for _, change := range v.Changes {
			figure, reference := c.pair(change.Relation, change.Args)
			row(change.Span, change.Change, cmp.Or(change.Verb, change.Relation, "object"), cmp.Or(figure, change.Object, change.Roles.Get("patient")), reference)
		}
	}
}
