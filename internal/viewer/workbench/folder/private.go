package folder

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/jsonfile"
)

// private is the hidden folder for what only the workbench reads: the steps that can be undone, and unsaved text.
const private = ".abigail-workbench"

// Store keeps values of one kind in the private folder, by keys that are fit to be names of files.
type Store[T any] struct {
	Folder *Folder
	Kind   string
}

func (s Store[T]) name(key string) string { return path.Join(private, s.Kind, key) }

// Get returns a value, or the zero value for one that is missing or damaged.
func (s Store[T]) Get(key string) (value T) {
	var read T
	if data, err := s.Folder.Read(s.name(key), jsonfile.MaxBytes); err != nil || json.Unmarshal(data, &read) != nil {
		return value
	}
	return read
}

// Put stores a value.
func (s Store[T]) Put(ctx context.Context, key string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	draft, discard, err := s.Folder.draft(ctx, s.name(key), bytes.NewReader(data))
	if err != nil {
		return err
	}
	defer discard()
	return draft.Place()
}

// Delete removes a value, if there is one.
func (s Store[T]) Delete(key string) error {
	if err := s.Folder.root.Remove(s.name(key)); !errors.Is(err, fs.ErrNotExist) {
		return atomicfile.Failure(s.name(key), err)
	}
	return nil
}

// Keys lists the keys in order.
func (s Store[T]) Keys() (keys []string) {
	entries, _ := fs.ReadDir(s.Folder.root.FS(), s.name("")) // there may be none yet
	for _, entry := range entries {
		if entry.Name()[0] != '.' {
			keys = append(keys, entry.Name())
		}
	}
	return keys
}
