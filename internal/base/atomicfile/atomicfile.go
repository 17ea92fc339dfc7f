// Package atomicfile writes files that appear whole or not at all, and never at the cost of somebody's work.
//
// Each file is marked with its own hash. A later write replaces a file that still matches its mark, refuses one that was
// edited or is not abigail's, and keeps as NAME.bak one of which it cannot tell. To write the same bytes is always allowed.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// Write creates or replaces the file at path with what fill writes, making its folder if needed.
// If fill fails, whatever was at path is left as it was. A device or pipe is written directly.
func Write(path string, fill func(io.Writer) error) error { return write(path, fill, Create) }

// Overwrite is [Write] for the library's callers, who decide for themselves what may be replaced. It leaves no mark.
func Overwrite(path string, fill func(io.Writer) error) error {
	return write(path, fill, func(path string, fill func(draft string) error) error {
		return create(path, fill, func(draft, target string) error { return Failure(path, rename(draft, target)) })
	})
}

func write(path string, fill func(io.Writer) error, create func(string, func(draft string) error) error) error {
	if info, err := os.Stat(path); err == nil && isStream(path, info) {
		return stream(path, os.O_WRONLY|os.O_APPEND, path, fill)
	}
	return create(path, func(draft string) error { return stream(draft, os.O_WRONLY|os.O_TRUNC, path, fill) })
}

// isStream reports whether a path is a device, a pipe, or a file that the shell has opened, such as /dev/stdout.
func isStream(path string, info os.FileInfo) bool {
	under := func(prefix string) bool { return strings.HasPrefix(path, prefix) }
	return !info.Mode().IsRegular() || under("/dev/std") || under("/dev/fd/") || under("/proc/self/fd/")
}

// Zipped returns fill, with its output gzipped if path ends in .gz.
func Zipped(path string, fill func(io.Writer) error) func(io.Writer) error {
	if !strings.HasSuffix(strings.ToLower(path), ".gz") {
		return fill
	}
	return func(w io.Writer) error {
		zipped := gzip.NewWriter(w)
		if err := fill(zipped); err != nil {
			return err
		}
		return zipped.Close()
	}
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
	return create(path, fill, func(draft, target string) error {
		sum := SumOf(draft)
		if sum == "" {
			return Failure(path, os.ErrNotExist)
		}
		if err := makeWay(path, target, sum); err != nil {
			return err
		}
		return Failure(path, Publish(draft, target, sum))
	})
}

func create(path string, fill func(draft string) error, place func(draft, target string) error) error {
	target := resolved(path)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return Failure(path, err)
	}
	draft := filepath.Join(filepath.Dir(target), ".abigail-"+rand.Text()+".part")
	drafts.Store(draft, struct{}{})
	defer drafts.Delete(draft)
	defer os.Remove(draft)
	if err := os.WriteFile(draft, nil, 0o666); err != nil {
		return Failure(path, err)
	}
	if err := fill(draft); err != nil {
		return err
	}
	return place(draft, target)
}

// resolved follows the links in the path of a file that exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// rename puts a draft in place, with the permissions of the file that it replaces.
func rename(draft, target string) error {
	if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() {
		if err := os.Chmod(draft, info.Mode().Perm()); err != nil {
			return err
		}
	}
	return os.Rename(draft, target)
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
		return Failure(path, err)
	}
	defer file.Close()
	buffered := bufio.NewWriter(file)
	if err := fill(buffered); err != nil {
		if written := buffered.Flush(); written != nil {
			return Failure(path, written)
		}
		return err
	}
	if err := buffered.Flush(); err != nil {
		return Failure(path, err)
	}
	return Failure(path, file.Close())
}

// Failure words an error of the file system under the path that the user knows. It keeps nil.
func Failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // the outer error names the draft
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
