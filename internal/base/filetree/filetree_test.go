package filetree

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
)

// study returns a folder that holds the file own, and its tree. The file outside/secret lies beside the folder.
func study(t *testing.T) (string, Tree) {
	top := t.TempDir()
	dir, outside := filepath.Join(top, "study"), filepath.Join(top, "outside")
	must(t, errors.Join(os.Mkdir(dir, 0o777), os.Mkdir(outside, 0o777),
		os.WriteFile(filepath.Join(dir, "own"), []byte("own"), 0o666), os.WriteFile(filepath.Join(outside, "secret"), []byte("secret"), 0o666)))
	root, err := os.OpenRoot(dir)
	must(t, err)
	t.Cleanup(func() { root.Close() })
	return dir, Below(root)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func link(t *testing.T, target, path string) {
	if err := os.Symlink(target, path); err != nil {
		t.Skip("links cannot be made here:", err)
	}
}

// swap puts a link to the secret in the place of the file own.
func swap(t *testing.T, dir string) {
	must(t, os.Rename(filepath.Join(dir, "own"), filepath.Join(dir, "moved")))
	link(t, "../outside/secret", filepath.Join(dir, "own"))
}

func TestLinksAreFollowedOnlyWithinTheRoot(t *testing.T) {
	dir, tree := study(t)
	link(t, "own", filepath.Join(dir, "alias"))
	link(t, "../outside", filepath.Join(dir, "out"))
	if entries, err := tree.ReadDir("."); err != nil || len(entries) != 3 || entries[0].Name() != "alias" || !tree.Exists("alias") {
		t.Errorf("the folder holds %v (%v)", entries, err)
	}
	for _, path := range []string{"out", "../outside"} {
		_, errList := tree.ReadDir(path)
		_, errOpen := tree.OpenRegular(path + "/secret")
		if errList == nil || errOpen == nil || tree.IsFolder(path) || tree.Exists(path+"/secret") {
			t.Errorf("%s was reached", path)
		}
		if !(Tree{}).Exists(filepath.Join(dir, path, "secret")) {
			t.Errorf("%s is not in the whole file system", path)
		}
	}
}

func TestAnotherProgramReadsTheFileThatWasOpened(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files are shared by name here")
	}
	dir, tree := study(t)
	file, err := tree.OpenRegular("own")
	must(t, err)
	defer file.Close()
	swap(t, dir)
	for run := range 2 {
		shared, err := tree.Share(file)
		must(t, err)
		cat := exec.Command(testenv.Program(t, "cat"), shared.Path)
		cat.ExtraFiles = shared.Inherited
		if got, err := cat.Output(); err != nil || string(got) != "own" {
			t.Errorf("run %d read %q (%v)", run, got, err)
		}
		shared.Close()
	}
}

func TestANameThatLeadsToAnotherFileIsNotShared(t *testing.T) {
	dir, tree := study(t)
	file, err := tree.OpenRegular("own")
	must(t, err)
	defer file.Close()
	shared, err := shareByName(file)
	must(t, err)
	if got, _ := os.ReadFile(shared.Path); string(got) != "own" {
		t.Errorf("%s holds %q", shared.Path, got)
	}
	shared.Close()
	swap(t, dir)
	if shared, err := shareByName(file); err == nil {
		t.Errorf("%s was shared", shared.Path)
	}
}
