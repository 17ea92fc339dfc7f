package workbench

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/perception/pipeline"
)

// revision is the text of a lexicon, and the earlier text with which it is compared.
type revision struct {
	Text    string `json:"text"`
	Against string `json:"against"`
}

// lexicons takes the built-in verbs for an earlier text that is faulty, as the rest of the workbench does.
func (v *verbsFile) lexicons(r revision) (now, before *events.Lexicon, err error) {
	if now, err = v.parse(r.Text); err != nil {
		return nil, nil, err
	}
	if before, err = v.parse(r.Against); err != nil {
		before, err = pipeline.Lexicon()
	}
	return now, before, err
}

// checked is Checked in web/verbs.js. It has a fault, or the verbs that the text defines, changes or removes.
type checked struct {
	Fault *fault        `json:"fault,omitempty"`
	Verbs []checkedVerb `json:"verbs"`
}

// fault counts lines and letters from 1. They are 0 for one that lies elsewhere.
type fault struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

type checkedVerb struct {
	Name string `json:"name"`
	// Change is new, changed or removed, or else empty.
	Change string `json:"change"`
	// Line is where the text defines it, or 0.
	Line int `json:"line"`
}

var lineAndColumn = regexp.MustCompile(`(?s)^:(\d+):(\d+)(?:: (.*))?$`)

// locate takes apart a text that begins with a position, if that lies in the file.
func (v *verbsFile) locate(text string) fault {
	rest, here := strings.CutPrefix(text, v.name)
	parts := lineAndColumn.FindStringSubmatch(rest)
	if !here || parts == nil {
		return fault{Message: text}
	}
	line, _ := strconv.Atoi(parts[1]) // they are digits
	column, _ := strconv.Atoi(parts[2])
	return fault{line, column, parts[3]}
}

func (s *Server) checkVerbs(_ context.Context, r revision) (checked, error) {
	result := checked{Verbs: []checkedVerb{}}
	now, before, err := s.verbs.lexicons(r)
	if err != nil {
		result.Fault = new(s.verbs.locate(err.Error()))
		return result, nil
	}
	own, _ := syntax.Parse(s.verbs.name, r.Text) // it has just been parsed
	for _, verb := range now.Verbs() {
		v := checkedVerb{Name: verb.Name}
		if i := slices.IndexFunc(own, func(d *syntax.Definition) bool { return d.Pos.String() == verb.Position && d.Name == verb.Name }); i >= 0 {
			v.Line = own[i].Pos.Line
		}
		if !hasVerb(before, verb.Name) {
			v.Change = "new"
		} else if definition(now, verb.Name) != definition(before, verb.Name) {
			v.Change = "changed"
		}
		if v.Line > 0 || v.Change != "" {
			result.Verbs = append(result.Verbs, v)
		}
	}
	for _, verb := range before.Verbs() {
		if !hasVerb(now, verb.Name) {
			result.Verbs = append(result.Verbs, checkedVerb{Name: verb.Name, Change: "removed"})
		}
	}
	return result, nil
}

func hasVerb(l *events.Lexicon, name string) bool {
	return slices.ContainsFunc(l.Verbs(), func(v events.Verb) bool { return v.Name == name })
}

// definition returns a verb's source with all that it calls.
func definition(l *events.Lexicon, verb string) string {
	text, _ := l.Text(verb) // the caller knows it to be there
	return text
}
