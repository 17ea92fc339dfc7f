package timeline

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
)

// maxFrame is the highest frame number that a file may hold: over a year at 60 frames a second.
const maxFrame = math.MaxInt32

func (a *Analysis) check() error {
	if err := checkHeader(a.Format, AnalysisFormat, a.FPS, a.Frames); err != nil {
		return err
	}
	named := map[string]bool{}
	return cmp.Or(
		checkEach("verbs", a.Verbs, checkName),
		checkEach("objects", a.Objects, func(o Object) error { return checkObject(o.Name, named) }),
		checkEach("relations", a.Relations, func(r Relation) error { return r.check(a.Frames - 1) }),
		checkEach("unknown", a.Unknown, func(r Relation) error { return r.check(a.Frames - 1) }),
		checkEach("events", a.Events, func(e Event) error {
			return cmp.Or(checkEvent(e.Verb, e.Roles), e.Span.check(a.Frames-1), Span{e.Key, e.Key}.check(a.Frames-1))
		}))
}

func (l *Labels) check() error {
	if l.Events == nil {
		return errors.New(`"events" is missing; write "events": [] for a movie in which nothing happens`)
	}
	named := map[string]bool{}
	return cmp.Or(
		checkEach("tags", l.Tags, checkName),
		checkEach("verbs", l.Verbs, checkName),
		checkEach("objects", l.Objects, func(o LabelledObject) error { return checkObject(o.Name, named) }),
		checkEach("events", l.Events, LabelledEvent.check),
		checkEach("relations", l.Relations, func(r Relation) error { return cmp.Or(r.check(maxFrame), checkName(cmp.Or(r.Kind, r.Relation))) }),
		checkEach("unscored", l.Unscored, Unscored.check))
}

func checkHeader(format, want string, fps float64, frames int) error {
	switch {
	case format != want:
		return fmt.Errorf(`"format" is %q, but %q is needed here`, format, want)
	case fps <= 0:
		return errors.New(`"fps" must be a rate above 0`)
	case frames < 1 || frames > maxFrame:
		return fmt.Errorf(`"frames" must be the number of frames, from 1 to %d`, maxFrame)
	}
	return nil
}

func checkEach[T any](field string, items []T, check func(T) error) error {
	for i, item := range items {
		if err := check(item); err != nil {
			return fmt.Errorf("%s[%d]: %w", field, i, err)
		}
	}
	return nil
}

func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("a name is missing or empty")
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q holds a control character", name)
	}
	return nil
}

func checkObject(name string, named map[string]bool) error {
	if named[name] {
		return fmt.Errorf("two objects are called %q", name)
	}
	named[name] = true
	return checkName(name)
}

func checkEvent(verb string, roles Roles) error {
	if verb == "" {
		return errors.New(`"verb" is missing`)
	}
	return cmp.Or(checkName(verb), checkEach("roles", roles, func(r Role) error { return cmp.Or(checkName(r.Name), checkName(r.Object)) }))
}

func (s Span) check(last int) error {
	switch {
	case s.End < s.Start:
		return fmt.Errorf("the end, frame %d, comes before the start, frame %d", s.End, s.Start)
	case s.Start < 0:
		return fmt.Errorf("frame %d is before the first, which is 0", s.Start)
	case s.End > last:
		return fmt.Errorf("frame %d is past the last, which is %d", s.End, last)
	}
	return nil
}

func (r Relation) check(last int) error {
	want := len(r.Args)
	switch r.Relation {
	case "":
		return errors.New(`"relation" is missing`)
	case Supported:
		want = 1
	case Supports, Contacts, Attached:
		want = 2
	}
	if len(r.Args) != want {
		return fmt.Errorf(`"args" of %s must name %d, not %d`, r.Relation, want, len(r.Args))
	}
	return cmp.Or(checkName(r.Relation), checkEach("args", r.Args, checkName), r.Span.check(last))
}

func (e LabelledEvent) check() error {
	if e.Span != nil {
		if err := e.Span.check(maxFrame); err != nil {
			return err
		}
	}
	switch p := e.Period; {
	case e.Slack < 0 || e.Slack > maxFrame:
		return fmt.Errorf(`"slack" must be from 0 to %d frames`, maxFrame)
	case p != nil && (p.Start < 0 || p.End <= p.Start || p.End > math.MaxUint32):
		return errors.New(`"period" must start at 0 ms or later, and end after its start and within 49 days`)
	}
	return cmp.Or(checkEvent(e.Verb, e.Roles), Span{e.Key, e.Key}.check(maxFrame))
}

func (u Unscored) check() error {
	if u.Verb == "" && len(u.Args) == 0 {
		return errors.New(`give a "relation" with its "args", or a "verb" with its "patient"`)
	}
	return nil
}
