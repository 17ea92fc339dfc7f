package folder

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
)

// The most steps that are kept of one history, and the most bytes in all but the last of them.
const (
	mostSteps     = 100
	mostStepBytes = 4 << 20
)

// History makes changes to a few files that belong together, and undoes them. It outlasts the process.
type History struct {
	Folder *Folder
	// Names are the only files that it will change.
	Names []string
}

// Step is what one act of the user changed.
type Step struct {
	What    string   `json:"what"`
	Changes []Change `json:"changes"`
}

// steps has the latest of each list last.
type steps struct {
	Done   []Step `json:"done"`
	Undone []Step `json:"undone"`
}

func (h History) store() Store[steps] { return Store[steps]{h.Folder, "undo"} }
func (h History) key() string         { return fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(h.Names[0]))) }

// Next says what [History.Undo] and [History.Redo] would take back and do again, or is empty.
func (h History) Next() (undo, redo string) {
	all := h.store().Get(h.key())
	if n := len(all.Done); n > 0 {
		undo = all.Done[n-1].What
	}
	if n := len(all.Undone); n > 0 {
		redo = all.Undone[n-1].What
	}
	return undo, redo
}

// Do makes a step. The error is a [Conflict] if one of its files has moved on.
func (h History) Do(ctx context.Context, step Step) error {
	return h.advance(ctx, func(all *steps) ([]Change, error) {
		all.Done, all.Undone = append(withinLimits(all.Done), step), nil
		return step.Changes, nil
	})
}

// Undo takes the last step back, unless its files have been changed since.
func (h History) Undo(ctx context.Context) error {
	return h.advance(ctx, func(all *steps) ([]Change, error) { return reverse(&all.Done, &all.Undone) })
}

// Redo takes back the last [History.Undo].
func (h History) Redo(ctx context.Context) error {
	return h.advance(ctx, func(all *steps) ([]Change, error) { return reverse(&all.Undone, &all.Done) })
}

// reverse moves the last step of one list to the other, turned round, and returns its changes.
func reverse(from, to *[]Step) ([]Change, error) {
	if len(*from) == 0 {
		return nil, errors.New("there is no step left to take back")
	}
	step := (*from)[len(*from)-1]
	for i, c := range step.Changes {
		step.Changes[i] = Change{c.Name, c.After, c.Before}
	}
	*from, *to = (*from)[:len(*from)-1], append(*to, step)
	return step.Changes, nil
}

func (h History) advance(ctx context.Context, move func(*steps) ([]Change, error)) error {
	return h.Folder.exclusively(ctx, func() error {
		all := h.store().Get(h.key())
		changes, err := move(&all)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(changes, func(c Change) bool { return !slices.Contains(h.Names, c.Name) }); i >= 0 {
			return fmt.Errorf("%s is not a file that the workbench changes", changes[i].Name)
		}
		ctx := context.WithoutCancel(ctx) // a change that is made must also be recorded
		if err := h.Folder.apply(ctx, changes); err != nil {
			return err
		}
		if err := h.store().Put(ctx, h.key(), all); err != nil {
			return fmt.Errorf("the change is saved, but cannot be undone: %w", err)
		}
		return nil
	})
}

// withinLimits drops the oldest steps.
func withinLimits(done []Step) []Step {
	size := 0
	for i, step := range slices.Backward(done) {
		for _, c := range step.Changes {
			size += len(c.Before) + len(c.After)
		}
		if size > mostStepBytes || len(done)-i >= mostSteps {
			return done[i+1:]
		}
	}
	return done
}
