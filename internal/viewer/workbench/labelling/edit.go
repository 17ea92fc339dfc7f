package labelling

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/report/rename"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/timeline"
)

// Edit is one act of the user. Exactly one of Accept, Reject, Mark and Remove is set.
type Edit struct {
	// Accept and Reject list events of the analysis.
	Accept []timeline.Event `json:"accept"`
	Reject []timeline.Event `json:"reject"`
	// Mark is a new label, or takes the place of that at the index Replace.
	Mark    *Mark `json:"mark"`
	Replace *int  `json:"replace"`
	Remove  *int  `json:"remove"`
}

// Scorer reads a labels file as it is scored against the clip: fitted to its frames, and with a list of verbs.
type Scorer func(data []byte) (*timeline.Labels, error)

// Blank returns labels that say nothing yet. They list no objects, and so go by the analysis's names.
func Blank(a *timeline.Analysis) []byte {
	var file bytes.Buffer
	jsonrows.Write(&file, struct { // a buffer takes every write
		Format string  `json:"format"`
		Movie  string  `json:"movie"`
		Frames int     `json:"frames"`
		Verbs  [0]bool `json:"verbs"`
		Events [0]bool `json:"events"`
	}{Format: timeline.LabelsFormat, Movie: a.Movie, Frames: a.Frames})
	return file.Bytes()
}

// editor makes one edit.
type editor struct {
	*document
	analysis *timeline.Analysis
	// labels and names are as they were before the edit, but for the verbs and objects that it has added.
	labels *timeline.Labels
	names  map[string]string
	// scale is the file's frames to one of the movie's.
	scale float64
}

// Apply returns a labels file with the edit made.
func (edit Edit) Apply(data []byte, analysis *timeline.Analysis, score Scorer) ([]byte, error) {
	labels, err := score(data)
	if err != nil {
		return nil, err
	}
	e := &editor{analysis: analysis, labels: labels, names: corpus.Compare(labels, analysis).Names}
	if e.document, err = parseDocument(data); err != nil {
		return nil, err
	}
	e.scale = e.fileScale()
	before := Review(labels, analysis)
	switch {
	case edit.Mark != nil:
		err = e.mark(*edit.Mark, edit.Replace, before)
	case edit.Remove != nil:
		if err = e.checkIndex(*edit.Remove); err == nil {
			e.remove("events", *edit.Remove)
		}
	case len(edit.Accept) > 0:
		err = e.accept(edit.Accept, before)
	case len(edit.Reject) > 0:
		err = e.reject(edit.Reject, before)
	default:
		err = errors.New("the edit changes nothing")
	}
	if err == nil {
		err = e.keepUnreviewed(before, edit.Reject, score)
	}
	if err != nil {
		return nil, err
	}
	_, err = score(e.bytes())
	return e.bytes(), err
}

// fileScale follows [timeline.Labels.For]: labels at another rate count other frames, unless they have as many as the movie.
func (e *editor) fileScale() float64 {
	fps, _ := strconv.ParseFloat(text(member(&e.top, "fps")), 64) // what is left out is the movie's
	frames, _ := strconv.ParseFloat(text(member(&e.top, "frames")), 64)
	if fps == 0 || int(frames) == e.analysis.Frames || timebase.RateOf(fps) == timebase.RateOf(e.analysis.FPS) {
		return 1
	}
	return fps / e.analysis.FPS
}

func (e *editor) fileFrame(frame int) int { return int(math.Round(float64(frame) * e.scale)) }

func (e *editor) fileSpan(s timeline.Span) timeline.Span {
	return timeline.Span{Start: e.fileFrame(s.Start), End: max(e.fileFrame(s.Start), e.fileFrame(s.End+1)-1)}
}

func (e *editor) checkIndex(index int) error {
	if index < 0 || index >= len(e.items("events")) {
		return fmt.Errorf("there is no label number %d", index)
	}
	return nil
}

func sameEvent(a, b timeline.Event) bool {
	return a.Verb == b.Verb && a.Key == b.Key && slices.Equal(a.Roles, b.Roles)
}

func itemOf(event timeline.Event, review []Item) (Item, error) {
	if i := slices.IndexFunc(review, func(item Item) bool { return item.Event != nil && sameEvent(*item.Event, event) }); i >= 0 {
		return review[i], nil
	}
	return Item{}, fmt.Errorf("no such %s was found at frame %d", event.Verb, event.Key)
}

func (e *editor) accept(events []timeline.Event, review []Item) error {
	for _, event := range events {
		item, err := itemOf(event, review)
		if err != nil {
			return err
		}
		if item.Status != Accepted {
			e.dropReminders(*item.Event)
			e.add("events", encoded(e.inFile(Mark{event.Verb, event.Roles, &event.Key, &item.Event.Span})))
		}
	}
	return nil
}

func (e *editor) reject(events []timeline.Event, review []Item) error {
	var labelled []int
	for _, event := range events {
		item, err := itemOf(event, review)
		if err != nil {
			return err
		}
		if item.Labelled != nil {
			labelled = append(labelled, *item.Labelled)
		}
		if e.cover(event.Verb); e.labels.Partial {
			e.labelledName(event.Roles.Get("patient")) // lists it, since partial labels score only the objects that they list
		}
		e.dropReminders(event)
	}
	for _, index := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(labelled)))) {
		e.remove("events", index)
	}
	return nil
}

func (e *editor) mark(m Mark, replace *int, review []Item) error {
	last := e.analysis.Frames - 1
	switch {
	case (m.Key == nil) == (m.Span == nil):
		return errors.New("a label needs either a frame, or a first and a last one")
	case m.Span != nil && m.Start > m.End:
		return fmt.Errorf("the end, frame %d, comes before the start, frame %d", m.End, m.Start)
	case m.Key != nil && (*m.Key < 0 || *m.Key > last), m.Span != nil && (m.Start < 0 || m.End > last):
		return fmt.Errorf("a label must lie within the clip's frames, which are 0 to %d", last)
	case replace == nil:
		e.add("events", encoded(e.inFile(m)))
		return nil
	}
	if err := e.checkIndex(*replace); err != nil {
		return err
	}
	isReplaced := func(item Item) bool { return item.Labelled != nil && *item.Labelled == *replace }
	was := review[slices.IndexFunc(review, isReplaced)].Label
	written := e.inFile(m)
	label := &e.items("events")[*replace]
	set(label, "verb", written.Verb)
	set(label, "roles", written.Roles)
	sameKey := m.Key != nil && was.Key != nil && *m.Key == *was.Key
	sameSpan := m.Span != nil && was.Span != nil && *m.Span == *was.Span
	switch {
	case sameKey, sameSpan: // its time stays as it was written
	case m.Key != nil:
		set(label, "key", written.Key)
		if span := e.labels.Events[*replace].Span; span == nil || !span.Contains(*m.Key) {
			unset(label, "start", "end")
		}
		unset(label, "period")
	default:
		set(label, "start", written.Start)
		set(label, "end", written.End)
		unset(label, "key", "period")
	}
	return nil
}

// inFile translates a mark into the file's names and frames, and sees to it that its verb is scored.
func (e *editor) inFile(m Mark) Mark {
	e.cover(m.Verb)
	m.Roles = rename.Roles(m.Roles, e.labelledName)
	if m.Key != nil {
		m.Key = new(e.fileFrame(*m.Key))
	}
	if m.Span != nil {
		m.Span = new(e.fileSpan(*m.Span))
	}
	return m
}

// cover adds a verb to those that were labelled. A file that lists none gets the list that was assumed for it.
func (e *editor) cover(verb string) {
	if slices.Contains(e.labels.Verbs, verb) {
		return
	}
	if len(e.items("verbs")) == 0 {
		set(&e.top, "verbs", jsonrows.List(slices.Compact(slices.Sorted(slices.Values(e.labels.Verbs)))))
	}
	e.add("verbs", encoded(verb))
	e.labels.Verbs = append(slices.Clip(e.labels.Verbs), verb)
}

// labelledName returns what the labels call an object of the analysis, and lists it among theirs if they do not know it.
func (e *editor) labelledName(ours string) string {
	if name, known := e.names[ours]; known {
		return name
	}
	i := slices.IndexFunc(e.analysis.Objects, func(o timeline.Object) bool { return o.Name == ours })
	if i < 0 {
		return strings.TrimPrefix(ours, viewer.UnmatchedPrefix) // it is theirs already
	}
	added := timeline.LabelledObject{Name: ours, Segments: e.analysis.Objects[i].Segments, Agent: e.analysis.Objects[i].Agent}
	for n := 2; slices.ContainsFunc(e.labels.Objects, func(o timeline.LabelledObject) bool { return o.Name == added.Name }); n++ {
		added.Name = fmt.Sprintf("%s-%d", ours, n)
	}
	e.add("objects", encoded(added))
	e.names[ours], e.labels.Objects = added.Name, append(slices.Clip(e.labels.Objects), added)
	return added.Name
}
