package folder

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/folderlock"
)

// draftsLock is shared by all who have a draft in the folder, so whoever holds it alone knows that every draft is abandoned.
const draftsLock = "workbench-drafts"

// acquire waits for a lock on the folder, which all processes respect.
func (f *Folder) acquire(ctx context.Context, claim folderlock.Claim) (release func(), err error) {
	claim.Dir, claim.Warn = f.root.Name(), func(string) {}
	if info, err := f.root.Lstat(claim.File()); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is in the way of a lock; delete it", claim.File())
	}
	return claim.Acquire(ctx)
}

// draft writes what is to become a file. The caller must call discard, whether or not it has placed the draft.
func (f *Folder) draft(ctx context.Context, name string, content io.Reader) (d *atomicfile.Draft, discard func(), err error) {
	release, err := f.acquire(ctx, folderlock.Claim{Kind: draftsLock, Part: rand.Int(), Parts: math.MaxInt}) // parts do not wait for each other
	if err != nil {
		return nil, nil, err
	}
	if d, err = atomicfile.DraftWithin(f.root, name, content); err != nil {
		release()
		return nil, nil, err
	}
	return d, func() { d.Discard(); release() }, nil
}

// ClearDrafts removes what a workbench of this folder was writing when it was killed. It first waits for the writes
// of any that still runs, and leaves the drafts of other commands alone. A draft that it cannot remove does no harm.
func (f *Folder) ClearDrafts(ctx context.Context) {
	var drafts []string
	fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && isHidden(name) && name != private:
			return fs.SkipDir
		case entry.Type().IsRegular() && atomicfile.IsDraftWithin(name):
			drafts = append(drafts, name)
		}
		return nil
	})
	if drafts == nil {
		return
	}
	release, err := f.acquire(ctx, folderlock.Claim{Kind: draftsLock})
	if err != nil {
		return
	}
	defer release()
	for _, name := range drafts {
		f.root.Remove(name)
	}
}
