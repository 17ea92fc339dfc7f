// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// Write creates or replaces the file at path with what fill writes, making its folder if needed.
// If fill fails, whatever was at path is left as it was. A device or pipe is written directly.
func Write(path string, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return stream(path, os.O_WRONLY, path, fill)
	}
	return Create(path, func(draft string) error { return stream(draft, os.O_WRONLY|os.O_TRUNC, path, fill) })
}

// WriteBytes is [Write] for content that is already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Create is [Write] for content that another program writes: fill is given the path of an empty draft.
func Create(path string, fill func(draft string) error) error {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return failure(path, err)
	}
	draft := filepath.Join(filepath.Dir(target), ".abigail-"+rand.Text()+".part")
	drafts.Store(draft, struct{}{})
	defer drafts.Delete(draft)
	defer os.Remove(draft)
	if err := os.WriteFile(draft, nil, 0o666); err != nil {
		return failure(path, err)
	}
	if err := fill(draft); err != nil {
		return err
	}
	if info, err := os.Stat(target); err == nil {
		if err := os.Chmod(draft, info.Mode().Perm()); err != nil {
			return failure(path, err)
		}
	}
	return failure(path, os.Rename(draft, target))
}

// drafts has the path of each draft that is being written as a key.
var drafts sync.Map

// Abandon removes the drafts that are being written, for a process that is about to exit.
func Abandon() {
	for draft := range drafts.Range {
		os.Remove(draft.(string))
	}
}

// Replaces reports whether writing to output would destroy the file at other, which need not exist yet.
func Replaces(output, other string) bool {
	a, errA := os.Stat(output)
	b, errB := os.Stat(other)
	if errA != nil || errB != nil {
		return filepath.Clean(output) == filepath.Clean(other)
	}
	return a.Mode().IsRegular() && os.SameFile(a, b)
}

// stream fills the file called name, and reports faults under the path that the user knows.
func stream(name string, flags int, path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(name, flags, 0)
	if err != nil {
		return failure(path, err)
	}
	defer file.Close()
	buffered := bufio.NewWriter(file)
	if err := fill(buffered); err != nil {
		if written := buffered.Flush(); written != nil {
			return failure(path, written)
		}
		return err
	}
	if err := buffered.Flush(); err != nil {
		return failure(path, err)
	}
	return failure(path, file.Close())
}

func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // the outer error names the draft
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
