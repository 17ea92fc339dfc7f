// Package vtt writes timelines and events as WebVTT subtitles.
package vtt

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/timeline"
)

type cue struct {
	start, end int64
	kind, text string
}

// Encode returns a cue for each event and each state. Where none lasts to the end of the clip,
// a closing cue does, from lastFrame, the time at which the last frame begins.
func Encode(c *annotation.Coding, lastFrame int64, properties []annotation.Property) []byte {
	// With > escaped, no text can hold the arrow that marks a cue's times.
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", " ", "\r", " ")
	var out bytes.Buffer
	out.WriteString("WEBVTT\n\nNOTE Made by abigail\n")
	for _, p := range properties {
		fmt.Fprintf(&out, "%s: %s\n", p.Name, escape.Replace(p.Value))
	}
	cues := cuesOf(c)
	if !slices.ContainsFunc(cues, func(q cue) bool { return q.end == c.Duration }) {
		cues = append(cues, cue{lastFrame, c.Duration, "end", "(end of clip)"})
	}
	slices.SortStableFunc(cues, func(a, b cue) int { return cmp.Compare(a.start, b.start) })
	counts := map[string]int{}
	for _, q := range cues {
		counts[q.kind]++
		fmt.Fprintf(&out, "\n%s-%d\n%s --> %s\n%s\n", q.kind, counts[q.kind], timebase.Clock(q.start), timebase.Clock(q.end), escape.Replace(q.text))
	}
	return out.Bytes()
}

func cuesOf(c *annotation.Coding) []cue {
	var cues []cue
	for _, e := range c.Events {
		var roles []string
		for _, role := range e.Roles {
			roles = append(roles, role.Name+": "+role.Object)
		}
		cues = append(cues, cue{e.Start, e.End, "event", fmt.Sprintf("%s (%s)", e.Verb, strings.Join(roles, ", "))})
	}
	for _, t := range c.Timelines {
		for _, s := range t.States {
			cues = append(cues, cue{s.Start, s.End, t.Relation, describe(t, s)})
		}
	}
	return cues
}

func describe(t annotation.Timeline, s annotation.State) string {
	link, noun := "is supported by", "support"
	switch t.Relation {
	case timeline.Contacts:
		link, noun = "is in contact with", "contact"
	case timeline.Attached:
		link, noun = "is attached to", "attachment"
	}
	switch {
	case len(s.Partners) > 0 && s.Unknown:
		return fmt.Sprintf("%s %s %s; other %s unknown", t.Figure, link, strings.Join(s.Partners, ", "), noun)
	case len(s.Partners) > 0:
		return fmt.Sprintf("%s %s %s", t.Figure, link, strings.Join(s.Partners, ", "))
	case s.Unknown && !s.Holds:
		return fmt.Sprintf("%s: %s unknown", t.Figure, noun)
	}
	return t.Figure + " is " + s.Label()
}
