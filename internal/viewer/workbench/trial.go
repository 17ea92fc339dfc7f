package workbench

import (
	"context"
	"slices"

	"github.com/abigail/abigail/events"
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
