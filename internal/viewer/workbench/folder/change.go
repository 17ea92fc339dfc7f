package folder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/folderlock"
	"github.com/abigail/abigail/internal/base/jsonfile"
)

// Change replaces the content of a file. Nil stands for no file.
type Change struct {
	Name   string `json:"name"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

// Conflict is the error for a file that no longer holds what a change was made from.
type Conflict struct{ Name string }

func (c Conflict) Error() string {
	return c.Name + " has been changed elsewhere, in another tab or by another program, and was left as it is"
}

// exclusively runs a function while no other workbench, in any process, writes to the folder.
func (f *Folder) exclusively(ctx context.Context, write func() error) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	release, err := f.acquire(ctx, folderlock.Claim{Kind: "workbench"})
	if err != nil {
		return err
	}
	defer release()
	return write()
}

// apply makes all the changes, or none if a file has moved on. The drafts are written first, so that
// a full disk changes nothing, and only an instant lies between the last look and the renaming.
func (f *Folder) apply(ctx context.Context, changes []Change) error {
	drafts := make([]*atomicfile.Draft, len(changes))
	for i, c := range changes {
		if c.After == nil {
			continue
		}
		draft, discard, err := f.draft(ctx, f.resolved(c.Name), bytes.NewReader(c.After))
		if err != nil {
			return err
		}
		defer discard()
		drafts[i] = draft
	}
	for _, c := range changes {
		if err := f.mayChange(c); err != nil {
			return err
		}
	}
	for i, c := range changes {
		var err error
		if drafts[i] != nil {
			err = drafts[i].Place()
		} else if c.Before != nil {
			err = atomicfile.Failure(c.Name, f.root.Remove(c.Name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) mayChange(c Change) error {
	now, err := f.Read(c.Name, jsonfile.MaxBytes)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, c.Before) || (now == nil) != (c.Before == nil) {
		return Conflict{c.Name}
	}
	if info, err := f.root.Stat(c.Name); err == nil && info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only, and was left as it is", c.Name)
	}
	return nil
}

// resolved follows a link within the folder, so that what it points to is replaced and the link stays.
func (f *Folder) resolved(name string) string {
	target, err := filepath.EvalSymlinks(filepath.Join(f.root.Name(), name))
	if err == nil {
		target, err = filepath.Rel(f.root.Name(), target)
	}
	if err != nil || !filepath.IsLocal(target) {
		return name
	}
	return target
}

// Add stores a new file, unless accept refuses its draft or the name is taken.
func (f *Folder) Add(ctx context.Context, name string, content io.Reader, accept func(draft string) error) error {
	vacant := func() error {
		if _, err := f.root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is in the folder already, and was left as it is; to add this file too, rename it", name)
		}
		return nil
	}
	if err := vacant(); err != nil {
		return err
	}
	draft, discard, err := f.draft(ctx, name, content)
	if err != nil {
		return err
	}
	defer discard()
	if err := accept(draft.Name); err != nil {
		return err
	}
	return f.exclusively(ctx, func() error {
		if err := vacant(); err != nil {
			return err
		}
		return draft.Place()
	})
}
