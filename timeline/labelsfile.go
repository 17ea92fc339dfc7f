package timeline

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/abigail/abigail/internal/base/jsonfile"
)

// labelsFile is [Labels] as a file gives them, in which what is left out differs from 0.
type labelsFile struct {
	Labels
	FPS     *float64     `json:"fps"`
	Frames  *int         `json:"frames"`
	Events  []eventFile  `json:"events"`
	Objects []objectFile `json:"objects"`
}

// objectFile leaves its boxes unread, since a file may use that word for a remark of its own.
type objectFile struct {
	LabelledObject
	Boxes json.RawMessage `json:"boxes"`
}

func (o objectFile) boxes() (boxes []Box, ok bool) {
	var rows [][]float64
	if o.Boxes != nil && json.Unmarshal(o.Boxes, &rows) != nil {
		return nil, false
	}
	for _, r := range rows {
		if len(r) != len(Box{}) || r[0] < 0 || r[0] > maxFrame {
			return nil, false
		}
		boxes = append(boxes, Box{r[0], min(r[1], r[3]), min(r[2], r[4]), max(r[1], r[3]), max(r[2], r[4])})
	}
	return boxes, true
}

type eventFile struct {
	LabelledEvent
	Key   *int `json:"key"`
	Start *int `json:"start"`
	End   *int `json:"end"`
}

// unreadKeys are no mistake in labels, which may have been made by correcting an analysis.
// The usual roles are listed so that one written beside "roles" can be sent there.
var unreadKeys = jsonfile.Unread{
	"":        {"settings", "agents", "fixed", "lexicon_hash", "unknown", "models", "sensitivity", "verdicts"},
	"objects": {"parts", "tags"},
	"events":  {"interval"},
	"roles":   {"agent", "patient", "source", "goal", "recipient", "surface", "container"},
}

// ParseLabels is [ReadLabels] for a file that is already in memory. Errors begin with name.
// An event with a start and an end but no key gets a [Period], as soon as the rate is known.
func ParseLabels(name string, data []byte) (*Labels, error) {
	var file labelsFile
	warnings, err := jsonfile.DecodeWarning(name, data, &file, unreadKeys)
	if err != nil {
		return nil, err
	}
	l, err := file.labels()
	switch {
	case err != nil && len(warnings) > 0: // the key may be the cause, and no warning comes with an error
		return nil, fmt.Errorf("%s: %w (%s)", name, err, warnings[0])
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	l.Warnings = append(warnings, l.Warnings...)
	return l, nil
}

func (f *labelsFile) labels() (*Labels, error) {
	l := &f.Labels
	if err := checkHeader(cmp.Or(l.Format, LabelsFormat), LabelsFormat, given(f.FPS, 1), given(f.Frames, 1)); err != nil {
		return nil, err
	}
	l.FPS, l.Frames = given(f.FPS, 0), given(f.Frames, 0)
	if f.Objects != nil {
		l.Objects = make([]LabelledObject, len(f.Objects))
	}
	for i, written := range f.Objects {
		var ok bool
		l.Objects[i] = written.LabelledObject
		if l.Objects[i].Boxes, ok = written.boxes(); !ok {
			l.Warnings = append(l.Warnings, fmt.Sprintf(`objects[%d]: "boxes" is ignored, since it is not a list of [frame, x0, y0, x1, y1]`, i))
		}
	}
	if f.Events != nil {
		l.Events = make([]LabelledEvent, len(f.Events))
	}
	for i, written := range f.Events {
		e := written.LabelledEvent
		if written.Start != nil || written.End != nil {
			e.Span = &Span{given(written.Start, 0), given(written.End, 0)}
		}
		if written.Key == nil && written.End == nil && e.Period == nil {
			return nil, fmt.Errorf(`events[%d]: give a "key" frame, or a "start" and an "end"`, i)
		}
		e.Key, e.undated = given(written.Key, 0), written.Key == nil
		l.Events[i] = e
	}
	if err := l.check(); err != nil {
		return nil, err
	}
	if l.FPS > 0 {
		l.dateEvents()
	}
	return l, nil
}

func given[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}
