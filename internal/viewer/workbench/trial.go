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
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/query"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/timeline"
)

// outcome is Outcome in web/library.js: where a formula or a verb holds in one clip, and where it did before a change.
type outcome struct {
	Now    []timeline.Event `json:"now,omitempty"`
	Before []timeline.Event `json:"before,omitempty"`
	// Reason is the condition that fails, under whichever of the two definitions does not match.
	Reason  string `json:"reason,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// sweep puts a question to the observations of some clips. The page asks for a few at a time, and shows the answers as they come.
func (s *Server) sweep(ctx context.Context, paths []string, ask func(events.Source, *outcome) error) ([]outcome, error) {
	outcomes := []outcome{}
	err := batch.Each(ctx, paths, s.options.Jobs, func(ctx context.Context, path string) (o outcome) {
		seen, err := s.library.observed(ctx, path)
		if err == nil {
			err = batch.Recovering(func() error { return ask(predicates.New(seen.observed), &o) })
		}
		if err != nil {
			o.Failure = s.folder.Relative(err.Error())
		}
		return o
	}, func(_ string, o outcome) error {
		outcomes = append(outcomes, o)
		return nil
	})
	return outcomes, err
}

type searchQuestion struct {
	Formula string   `json:"formula"`
	Clips   []string `json:"clips"`
}

func (s *Server) search(ctx context.Context, q searchQuestion) ([]outcome, error) {
	sought, err := query.Parse(q.Formula, s.verbs.current().files...)
	if err != nil {
		return nil, err
	}
	return s.sweep(ctx, q.Clips, func(source events.Source, o *outcome) (err error) {
		o.Now, err = sought.Lexicon.Match(source, []string{sought.Verb})
		return err
	})
}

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

type tryQuestion struct {
	revision
	Verb  string   `json:"verb"`
	Clips []string `json:"clips"`
}

func (s *Server) tryVerb(ctx context.Context, q tryQuestion) ([]outcome, error) {
	now, before, err := s.verbs.lexicons(q.revision)
	if err != nil {
		return nil, err
	}
	isVerb, wasVerb := hasVerb(now, q.Verb), hasVerb(before, q.Verb)
	return s.sweep(ctx, q.Clips, func(source events.Source, o *outcome) (err error) {
		if isVerb {
			if o.Now, err = now.Match(source, []string{q.Verb}); err != nil {
				return err
			}
		}
		if wasVerb {
			o.Before, _ = before.Match(source, []string{q.Verb}) // a verb that could not be matched found nothing
		}
		if len(o.Now) == 0 && len(o.Before) > 0 {
			o.Reason = failedCondition(now, source, o.Before[0])
		} else if len(o.Now) > 0 && len(o.Before) == 0 {
			o.Reason = failedCondition(before, source, o.Now[0])
		}
		return nil
	})
}

// failedCondition says what keeps an event from being one under another lexicon, or is empty.
func failedCondition(l *events.Lexicon, source events.Source, e timeline.Event) string {
	why, err := l.ExplainFor(source, e.Verb, e.Key, rolesIn(l, e.Verb, e.Roles))
	if err != nil || why.Miss == nil {
		return ""
	}
	reason := why.Miss.Failed.Text
	for _, measured := range why.Miss.Measured {
		reason += "; " + measured.String()
	}
	return reason
}

// rolesIn leaves out the roles that a verb does not have in a lexicon.
func rolesIn(l *events.Lexicon, verb string, roles timeline.Roles) timeline.Roles {
	return slices.DeleteFunc(slices.Clone(roles), func(role timeline.Role) bool {
		return !slices.ContainsFunc(l.Verbs(), func(v events.Verb) bool { return v.Name == verb && slices.Contains(v.Roles, role.Name) })
	})
}

type whyQuestion struct {
	Text string `json:"text"`
	Verb string `json:"verb"`
	Clip string `json:"clip"`
	// Frame may be [events.Anywhere].
	Frame int            `json:"frame"`
	Roles timeline.Roles `json:"roles"`
}

func (s *Server) why(ctx context.Context, q whyQuestion) (viewer.Note, error) {
	lexicon, err := s.verbs.parse(q.Text)
	if err != nil {
		return viewer.Note{}, err
	}
	seen, err := s.library.observed(ctx, q.Clip)
	if err != nil {
		return viewer.Note{}, err
	}
	return viewer.Why(lexicon, predicates.New(seen.observed), q.Verb, q.Frame, rolesIn(lexicon, q.Verb, q.Roles)), nil
}

// term is Term in web/editor.js: something that a definition can be made of.
type term struct {
	Call string `json:"call"`
	Doc  string `json:"doc"`
	// Source is a built-in verb's own definition.
	Source string `json:"source,omitempty"`
}

func reference(context.Context, none) (terms []term, err error) {
	for _, p := range predicates.Signatures() {
		names := make([]string, len(p.Params))
		for i, param := range p.Params {
			if names[i] = param.Name; len(param.Words) > 0 {
				names[i] = strconv.Quote(param.Words[0])
			}
		}
		t := term{Call: p.Name + "(" + strings.Join(names, ", ") + ")", Doc: p.Doc}
		if p.Unit != "" {
			t.Call, t.Doc = t.Call+" > 1", t.Doc+" In "+p.Unit+"."
		}
		terms = append(terms, t)
	}
	for _, file := range events.Builtin() {
		definitions, err := syntax.Parse(file.Name, file.Text)
		if err != nil {
			return nil, err
		}
		for _, d := range definitions {
			names := make([]string, len(d.Params))
			for i, param := range d.Params {
				names[i] = param.Text
			}
			t := term{Call: d.Name + "(" + strings.Join(names, ", ") + ")", Doc: strings.Join(strings.Fields(strings.ReplaceAll(d.Comment, "#", "")), " ")}
			if d.Verb {
				t.Source = strings.TrimSpace(strings.TrimSpace(d.Comment) + "\n" + d.Text)
			}
			terms = append(terms, t)
		}
	}
	return terms, nil
}
