package folder

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/clips"
)

func open(t *testing.T, dir string) History {
	t.Helper()
	f, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return History{f, []string{"a", "b"}}
}

func pathOf(h History, name string) string { return filepath.Join(h.Folder.root.Name(), name) }

// contents words the two files, with - for one that is not there.
func contents(h History) (both string) {
	for _, name := range h.Names {
		data, err := os.ReadFile(pathOf(h, name))
		if err != nil {
			data = []byte("-")
		}
		both += string(data) + ";"
	}
	return both
}

func TestStepsAreUndoneAfterARestartButNotOverAnEdit(t *testing.T) {
	dir := t.TempDir()
	h := open(t, dir)
	expect := func(err error, want string) {
		t.Helper()
		if got := contents(h); err != nil || got != want {
			t.Fatalf("the files are %q, want %q (%v)", got, want, err)
		}
	}
	expect(h.Do(t.Context(), Step{"first", []Change{{"a", nil, []byte{}}}}), ";-;")
	expect(h.Do(t.Context(), Step{"second", []Change{{"a", []byte{}, []byte("1")}, {"b", nil, []byte("2")}}}), "1;2;")
	h = open(t, dir)
	expect(h.Undo(t.Context()), ";-;")
	if undo, redo := h.Next(); undo != "first" || redo != "second" {
		t.Errorf("next are %q and %q", undo, redo)
	}
	expect(h.Undo(t.Context()), "-;-;")
	expect(errors.Join(h.Redo(t.Context()), h.Redo(t.Context())), "1;2;")
	expect(os.WriteFile(filepath.Join(dir, "b"), []byte("theirs"), 0o666), "1;theirs;")
	if err := h.Undo(t.Context()); err != (Conflict{"b"}) {
		t.Errorf("got %v, want a conflict", err)
	}
	expect(nil, "1;theirs;")
	if left := h.Folder.Glob(".abigail-*"); len(left) != 1 || left[0] != private {
		t.Errorf("the folder is left with %q", left)
	}
}

func TestOfRivalChangesOneIsMade(t *testing.T) {
	dir := t.TempDir()
	var rivals sync.WaitGroup
	var made, refused atomic.Int32
	for i := range 8 {
		h := open(t, dir) // as another process would
		rivals.Go(func() {
			switch err := h.Do(t.Context(), Step{"", []Change{{"a", nil, fmt.Append(nil, i)}}}); err {
			case nil:
				made.Add(1)
			case Conflict{"a"}:
				refused.Add(1)
			}
		})
	}
	if rivals.Wait(); made.Load() != 1 || refused.Load() != 7 {
		t.Errorf("%d were made, and %d refused", made.Load(), refused.Load())
	}
}

func TestAStoredHistoryChangesOnlyItsOwnFiles(t *testing.T) {
	h := open(t, t.TempDir())
	movie := pathOf(h, "movie.json")
	planted := steps{Done: []Step{{"", []Change{{"movie.json", []byte("x"), []byte("frames")}}}}}
	if err := errors.Join(os.WriteFile(movie, []byte("frames"), 0o666), h.store().Put(t.Context(), h.key(), planted)); err != nil {
		t.Fatal(err)
	}
	err := h.Undo(t.Context())
	if data, _ := os.ReadFile(movie); err == nil || string(data) != "frames" {
		t.Errorf("the movie holds %q (%v)", data, err)
	}
}

func TestALinkAndPermissionsOutlastAChange(t *testing.T) {
	h := open(t, t.TempDir())
	real, link := pathOf(h, "real"), pathOf(h, "a")
	if err := errors.Join(os.WriteFile(real, []byte("1"), 0o600), os.Symlink("real", link)); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	err := h.Do(t.Context(), Step{"", []Change{{"a", []byte("1"), []byte("2")}}})
	info, _ := os.Stat(real)
	if target, _ := os.Readlink(link); err != nil || target != "real" || contents(h) != "2;-;" || info.Mode().Perm() != 0o600 {
		t.Errorf("the link leads to %q, with %s and the mode %v (%v)", target, contents(h), info.Mode(), err)
	}
	if err := os.Chmod(real, 0o400); err != nil || h.Undo(t.Context()) == nil {
		t.Errorf("a read-only file was replaced (%v)", err)
	}
}

func TestOnlyAbandonedDraftsOfThisFolderAreCleared(t *testing.T) {
	dir := t.TempDir()
	f := open(t, dir).Folder
	abandon := func(f *Folder, name string) string {
		draft, err := atomicfile.DraftWithin(f.root, name, strings.NewReader("half"))
		if err != nil {
			t.Fatal(err)
		}
		return filepath.Join(f.root.Name(), draft.Name)
	}
	own := []string{abandon(f, "a"), abandon(f, "day/a"), abandon(f, private+"/undo/a")}
	ofAnotherFolder := abandon(open(t, filepath.Join(dir, "day")).Folder, "a")
	err := atomicfile.Create(filepath.Join(dir, "result"), func(ofACommand string) error {
		f.ClearDrafts(t.Context())
		if slices.ContainsFunc(own, clips.Exists) || !clips.Exists(ofAnotherFolder) || !clips.Exists(ofACommand) {
			t.Errorf("the folder is left with %q and %q", f.Glob("*"), f.Glob("day/*"))
		}
		return nil
	})
	if locks := f.Glob(".abigail-lock*"); err != nil || locks != nil {
		t.Errorf("the folder is left with %q (%v)", locks, err)
	}
}

func TestADraftInUseIsNotCleared(t *testing.T) {
	dir := t.TempDir()
	running, starting := open(t, dir), open(t, dir)
	err := running.Folder.Add(t.Context(), "a", strings.NewReader("whole"), func(string) error {
		ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer stop()
		starting.Folder.ClearDrafts(ctx)
		return starting.Do(t.Context(), Step{"", []Change{{"b", nil, []byte("meanwhile")}}})
	})
	if got := contents(running); err != nil || got != "whole;meanwhile;" {
		t.Errorf("the files are %q (%v)", got, err)
	}
}
