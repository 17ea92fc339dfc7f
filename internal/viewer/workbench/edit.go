package workbench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"

	"github.com/abigail/abigail/internal/viewer/workbench/folder"
	"github.com/abigail/abigail/internal/viewer/workbench/labelling"
	"github.com/abigail/abigail/timeline"
)

// clipEdit is one act of the user on a clip: a correction, a change of labels, or a step back or forth.
type clipEdit struct {
	Clip string `json:"clip"`
	// Version is that of the view on which the user acted.
	Version string `json:"version"`
	// What names the act, for undoing it.
	What    string          `json:"what"`
	Correct *correction     `json:"correct"`
	Label   *labelling.Edit `json:"label"`
	Undo    bool            `json:"undo"`
	Redo    bool            `json:"redo"`
}

func (s *Server) edit(ctx context.Context, e clipEdit) (*clipView, error) {
	now, err := s.library.stateOf(ctx, e.Clip)
	if err != nil {
		return nil, err
	}
	if e.Version != now.version() {
		return nil, folder.Conflict{Name: now.name}
	}
	defer s.library.touch()
	switch history := now.history(s.folder); {
	case e.Undo:
		err = history.Undo(ctx)
	case e.Redo:
		err = history.Redo(ctx)
	case e.Correct != nil:
		err = s.correct(ctx, now, e.What, *e.Correct)
	case e.Label != nil:
		err = s.label(ctx, now, e.What, *e.Label)
	default:
		err = errors.New("the edit changes nothing")
	}
	if err != nil {
		return nil, err
	}
	return s.view(ctx, clipQuestion{e.Clip})
}

// correct saves a correction only once the clip has been perceived under it, so that one which is refused leaves no trace.
func (s *Server) correct(ctx context.Context, now *state, what string, c correction) error {
	corrected, err := c.apply(now)
	if err != nil {
		return err
	}
	if bytes.Equal(corrected, now.corrections) {
		return nil
	}
	after := s.library.observe(ctx, now.clip, now.seen, corrected)
	if after.err != nil && !c.Clear {
		// A line and a column would be those of a file that was never saved.
		place := regexp.MustCompile(`(^|\S*)` + regexp.QuoteMeta(path.Base(now.correctionsName())) + `(:\d+:\d+)?: `)
		return errors.New(place.ReplaceAllString(after.err.Error(), ""))
	}
	step := folder.Step{What: what, Changes: []folder.Change{{Name: now.correctionsName(), Before: now.corrections, After: corrected}}}
	if now.observed != nil && after.err == nil && now.labelsFrom == now.labelsName() {
		if followed := labelling.Follow(now.labels, now.seen.observed.Objects(), after.observed.Objects()); followed != nil {
			step.Changes = append(step.Changes, folder.Change{Name: now.labelsName(), Before: now.labels, After: followed})
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	now.working.Lock() // or a worker would see the new file, and observe the clip once more
	defer now.working.Unlock()
	if err := now.history(s.folder).Do(ctx, step); err != nil {
		return err
	}
	s.library.keep(now.clip, after)
	return nil
}

// label edits NAME.labels.json. Where only a coder's file is there, that stays as it is, and the new file begins as a copy of it.
func (s *Server) label(ctx context.Context, now *state, what string, edit labelling.Edit) (err error) {
	if now.failure != nil {
		return fmt.Errorf("a clip that cannot be perceived cannot be labelled: %w", now.failure)
	}
	change, from := folder.Change{Name: now.labelsName()}, labelling.Blank(now.analysis)
	switch {
	case now.labelsFrom == change.Name && now.scored.Err != nil:
		return fmt.Errorf("the labels cannot be read, and were left as they are: %w", now.scored.Err)
	case now.labelsFrom == change.Name:
		change.Before, from = now.labels, now.labels
	case now.scored.Labels != nil:
		var copied bytes.Buffer
		labels := *now.scored.Labels
		labels.Format = timeline.LabelsFormat
		if err := labels.Write(&copied); err != nil {
			return err
		}
		from = copied.Bytes()
	}
	change.After, err = edit.Apply(from, now.analysis, func(data []byte) (*timeline.Labels, error) {
		scored := now.against(change.Name, data)
		return scored.Labels, scored.Err
	})
	if err != nil || bytes.Equal(change.After, change.Before) {
		return err
	}
	return now.history(s.folder).Do(ctx, folder.Step{What: what, Changes: []folder.Change{change}})
}
