package labelling

import (
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/timeline"
	"github.com/tailscale/hujson"
)

// reminder is an unscored stretch around an event that the user has yet to judge.
type reminder struct {
	timeline.Unscored
	Note string `json:"note"`
}

const notReviewed = "found, and not reviewed yet"

// keepUnreviewed leaves unscored what the edit has brought into the scoring without the user's word, and nothing that it rejects.
func (e *editor) keepUnreviewed(before []Item, rejected []timeline.Event, score Scorer) error {
	labels, err := score(e.bytes())
	if err != nil {
		return err
	}
	unreviewed := map[int]bool{}
	for _, item := range before {
		if item.Status == Unreviewed {
			unreviewed[*item.Found] = !slices.ContainsFunc(rejected, func(r timeline.Event) bool { return sameEvent(r, *item.Event) })
		}
	}
	reach := rubric.KeyReach(timeline.LabelledEvent{}, e.analysis.FPS) // so that it outlasts a correction which shifts the key
	for _, item := range Review(labels, e.analysis) {
		if item.Status == Rejected && unreviewed[*item.Found] {
			around := timeline.Span{Start: max(item.Frame-reach, 0), End: min(item.Frame+reach, e.analysis.Frames-1)}
			open := timeline.Unscored{Verb: item.Event.Verb, Patient: e.labelledName(item.Event.Roles.Get("patient")), Span: e.fileSpan(around)}
			e.add("unscored", encoded(reminder{open, notReviewed}))
		}
	}
	for _, event := range rejected {
		e.scoreAt(event)
	}
	return nil
}

// covers returns the frames of an unscored stretch of the file, and whether it excuses an event.
func (e *editor) covers(stretch *hujson.Value, event timeline.Event) (timeline.Span, bool) {
	frame := func(key string) int {
		number, _ := strconv.ParseFloat(text(member(stretch, key)), 64) // the reader has checked it
		return int(number)
	}
	span, patient := timeline.Span{Start: frame("start"), End: frame("end")}, e.names[event.Roles.Get("patient")]
	concerns := text(member(stretch, "verb")) == event.Verb && text(member(stretch, "patient")) == patient
	return span, concerns && span.Contains(e.fileFrame(event.Key))
}

func (e *editor) dropReminders(event timeline.Event) {
	for i, stretch := range slices.Backward(e.items("unscored")) {
		if _, covers := e.covers(&stretch, event); covers && text(member(&stretch, "note")) == notReviewed {
			e.remove("unscored", i)
		}
	}
}

// scoreAt cuts an event's key frame out of the unscored stretches that would excuse it.
func (e *editor) scoreAt(event timeline.Event) {
	key := e.fileFrame(event.Key)
	for i, stretch := range slices.Backward(e.items("unscored")) {
		span, covers := e.covers(&stretch, event)
		if !covers {
			continue
		}
		for _, rest := range (timeline.Spans{span}).Subtract(timeline.Spans{{Start: key, End: key}}) {
			piece := stretch.Clone()
			set(&piece, "start", rest.Start)
			set(&piece, "end", rest.End)
			piece.AfterExtra = nil
			e.add("unscored", piece)
		}
		e.remove("unscored", i)
	}
}
