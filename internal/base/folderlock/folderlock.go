// Package folderlock makes runs that write the same files in a folder take turns.
//
// The locks are the operating system's, on hidden files in the folder, so a run that is killed holds none.
// The last run to leave removes the files.
package folderlock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/abigail/abigail/internal/base/atomicfile"
)

const (
	filePrefix = ".abigail-lock."
	// longestPause is the most time between two tries. Pauses are random, so that two rivals do not stay in step.
	longestPause = 100 * time.Millisecond
	// warnAfter is how long a run waits before it says so.
	warnAfter = time.Second
)

// Claim says what a run writes.
type Claim struct {
	Dir string
	// Kind names the set of files, in letters that a file's name can have. Runs of different kinds do not wait for each other.
	Kind string
	// Part and Parts say that the run writes only one of so many parts. The parts of one division run side by side. Zero is the whole.
	Part, Parts int
	// Warn is told of a long wait, and of a file system without locks.
	Warn func(message string)
}

// Acquire makes the folder, and waits until no other run has a claim that overlaps this one.
func (c Claim) Acquire(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return nil, atomicfile.Failure(c.Dir, err)
	}
	for start, told := time.Now(), false; ; {
		folder, part := newLock(c.path("")), newLock(c.path(fmt.Sprintf(".%d-of-%d", c.Part, c.Parts)))
		release = func() { c.release(folder, part) }
		held, err := c.try(folder, part)
		if held {
			return release, nil
		}
		release()
		if _, cannotOpen := errors.AsType[*fs.PathError](err); cannotOpen {
			return nil, atomicfile.Failure(c.Dir, err)
		} else if err != nil {
			c.Warn(fmt.Sprintf("%s cannot be locked (%v), so let no other run write there until this one ends", c.Dir, err))
			return func() { os.Remove(folder.Path()) }, nil
		}
		if !told && time.Since(start) > warnAfter {
			c.Warn(fmt.Sprintf("another run is writing to %s; waiting for it to end", c.Dir))
			told = true
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(rand.N(longestPause)):
		}
	}
}

// File is the name of the file in the folder that is locked.
func (c Claim) File() string { return filePrefix + c.Kind }

func (c Claim) path(suffix string) string { return filepath.Join(c.Dir, c.File()+suffix) }

// newLock leaves its file readable, which is all that another user of the folder needs.
func newLock(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(openFlags), flock.SetPermissions(0o644))
}

func (c Claim) try(folder, part *flock.Flock) (bool, error) {
	if c.Parts == 0 {
		return take(folder, folder.TryLock)
	}
	if held, err := take(folder, folder.TryRLock); !held {
		return false, err
	}
	if held, err := take(part, part.TryLock); !held {
		return false, err
	}
	for _, path := range c.partFiles() {
		if strings.HasSuffix(path, fmt.Sprint("-of-", c.Parts)) {
			continue
		}
		rival := newLock(path)
		idle, err := rival.TryRLock()
		if rival.Unlock(); !idle {
			return false, err
		}
	}
	return true, nil
}

// take tries a lock. One on a file that its last holder has meanwhile removed does not count.
func take(lock *flock.Flock, try func() (bool, error)) (bool, error) {
	if held, err := try(); !held {
		return false, err
	}
	locked, errLocked := lock.Stat()
	present, errPresent := os.Stat(lock.Path())
	if errLocked != nil || errPresent != nil || !os.SameFile(locked, present) {
		return false, lock.Unlock()
	}
	return true, nil
}

func (c Claim) partFiles() []string {
	names, _ := fs.Glob(os.DirFS(c.Dir), filePrefix+c.Kind+".*") // the pattern is valid
	for i, name := range names {
		names[i] = filepath.Join(c.Dir, name)
	}
	return names
}

// release lets go, and clears up if no other run is there.
func (c Claim) release(folder, part *flock.Flock) {
	part.Unlock()
	folder.Unlock()
	if alone, _ := take(folder, folder.TryLock); !alone {
		return
	}
	for _, path := range c.partFiles() {
		os.Remove(path)
	}
	// Unix must remove the file while it is locked. Windows can remove it only when nobody has it open, which is as safe.
	err := os.Remove(folder.Path())
	if folder.Unlock(); err != nil {
		os.Remove(folder.Path())
	}
}
