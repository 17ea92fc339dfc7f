package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Draft is a file below a root that is written in full, but not yet in its place.
// What it becomes is the user's own work, so it gets no mark, and the caller decides what it may replace.
type Draft struct {
	root *os.Root
	// Name is where it lies meanwhile, below the root.
	Name, target string
}

// DraftWithin writes what is to become the named file below a root, and makes sure that it has reached the disk. It must be discarded.
func DraftWithin(root *os.Root, name string, content io.Reader) (*Draft, error) {
	d := &Draft{root, filepath.Join(filepath.Dir(name), draftPrefix(name)+rand.Text()+".part"), name}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return nil, Failure(name, err)
	}
	file, err := root.OpenFile(d.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, Failure(name, err)
	}
	drafts.Store(filepath.Join(root.Name(), d.Name), struct{}{})
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		d.Discard()
		return nil, Failure(name, err)
	}
	return d, nil
}

// draftPrefix begins the name of the draft of a file. It has the file's depth below the root, which tells
// the drafts of one root from those of a root above or below it, and from those of [Write].
func draftPrefix(name string) string {
	return fmt.Sprintf(".abigail-%d-", strings.Count(filepath.ToSlash(filepath.Clean(name)), "/"))
}

// IsDraftWithin reports whether a name below a root is such as [DraftWithin] gives below that same root.
func IsDraftWithin(name string) bool {
	return strings.HasPrefix(filepath.Base(name), draftPrefix(name)) && strings.HasSuffix(name, ".part")
}

// Place puts the draft in its place, with the permissions of the file that it replaces.
func (d *Draft) Place() error {
	if info, err := d.root.Stat(d.target); err == nil {
		if err := d.root.Chmod(d.Name, info.Mode().Perm()); err != nil {
			return Failure(d.target, err)
		}
	}
	return Failure(d.target, d.root.Rename(d.Name, d.target))
}

// Discard removes the draft, unless it was placed.
func (d *Draft) Discard() {
	d.root.Remove(d.Name)
	drafts.Delete(filepath.Join(d.root.Name(), d.Name))
}
