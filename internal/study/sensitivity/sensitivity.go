// Package sensitivity finds which events and supports change when the tolerance or the friction is halved or doubled.
package sensitivity

import (
	"fmt"
	"io"
	"strings"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/timeline"
)

// Setting is a value on which perception depends.
type Setting string

// The settings that are varied.
const (
	Tolerance Setting = "tolerance"
	Friction  Setting = "friction"
)

// Variation is what came of scaling one setting.
type Variation struct {
	Setting Setting  `json:"setting"`
	Factor  float64  `json:"factor"`
	Value   float64  `json:"value"`
	Changes []Change `json:"changes"`
	// Failure says why the movie cannot be perceived at this value.
	Failure string `json:"failure,omitempty"`
}

// Change is an event, a stretch of support or an object that is "lost" or "gained".
type Change struct {
	Change   string         `json:"change"`
	Verb     string         `json:"verb,omitempty"`
	Roles    timeline.Roles `json:"roles,omitempty"`
	Relation string         `json:"relation,omitempty"`
	Args     []string       `json:"args,omitempty"`
	Object   string         `json:"object,omitempty"`
	timeline.Span
}

// Vary perceives the movie of base four more times, through again, and lists how each result differs.
// An event that merely moves by 0.2 s or less has not changed.
func Vary(base *timeline.Analysis, again func(Setting, float64) (*timeline.Analysis, error)) []Variation {
	variations := []Variation{
		{Setting: Tolerance, Factor: 0.5, Value: base.Settings.Tolerance}, {Setting: Tolerance, Factor: 2, Value: base.Settings.Tolerance},
		{Setting: Friction, Factor: 0.5, Value: base.Settings.Friction}, {Setting: Friction, Factor: 2, Value: base.Settings.Friction},
	}
	labels := asLabels(base)
	for i := range variations {
		v := &variations[i]
		v.Value, v.Changes = v.Value*v.Factor, []Change{}
		varied, err := again(v.Setting, v.Value)
		if err != nil {
			v.Failure = err.Error()
			continue
		}
		for _, d := range corpus.Compare(labels, varied).Disagreements {
			if d.Relation == timeline.Contacts || d.Relation == timeline.Attached || d.Kind != "" {
				continue
			}
			change := Change{"lost", d.Verb, d.Roles, d.Relation, d.Args, d.Object, d.Span}
			if d.Fault == corpus.False {
				change.Change = "gained"
			}
			v.Changes = append(v.Changes, change)
		}
	}
	return variations
}

// asLabels takes an analysis for the truth.
func asLabels(a *timeline.Analysis) *timeline.Labels {
	labels := &timeline.Labels{FPS: a.FPS, Frames: a.Frames, Verbs: a.Verbs, Relations: append([]timeline.Relation{}, a.Relations...)}
	for _, o := range a.Objects {
		labels.Objects = append(labels.Objects, timeline.LabelledObject{Name: o.Name, Segments: o.Segments, Movable: true})
	}
	for _, e := range a.Events {
		labels.Events = append(labels.Events, timeline.LabelledEvent{Verb: e.Verb, Roles: e.Roles, Span: &e.Span, Key: e.Key})
	}
	return labels
}

// Title names the variation, as in "tolerance halved".
func (v Variation) Title() string {
	if v.Factor < 1 {
		return string(v.Setting) + " halved"
	}
	return string(v.Setting) + " doubled"
}

func (c Change) String() string {
	if c.Object != "" {
		return fmt.Sprintf("%s object %s: its segments are grouped otherwise", c.Change, c.Object)
	}
	return corpus.Disagreement{Fault: corpus.Fault(c.Change), Verb: c.Verb, Roles: c.Roles, Relation: c.Relation, Args: c.Args}.String()
}

// Write lists the variations for people.
func Write(w io.Writer, variations []Variation, fps float64) error {
	var out strings.Builder
	rate := timebase.RateOf(fps)
	for _, v := range variations {
		fmt.Fprintf(&out, "%s to %.4g:", v.Title(), v.Value)
		if v.Failure != "" {
			fmt.Fprintf(&out, " failed: %s", v.Failure)
		} else if len(v.Changes) == 0 {
			out.WriteString(" no change")
		}
		for _, c := range v.Changes {
			fmt.Fprintf(&out, "\n  %s s  frames %d..%d  %s", timebase.Seconds(rate.Millis(c.Start)), c.Start, c.End, c)
		}
		out.WriteByte('\n')
	}
	_, err := io.WriteString(w, out.String())
	return err
}
