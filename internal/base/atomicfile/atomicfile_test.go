package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "result")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	for name, interrupt := range map[string]func() error{
		"error":   func() error { return broken },
		"abandon": func() error { Abandon(); return nil },
	} {
		err := Write(path, func(w io.Writer) error {
			io.WriteString(w, "half")
			return interrupt()
		})
		content, _ := os.ReadFile(path)
		files, _ := os.ReadDir(filepath.Dir(path))
		if err == nil || string(content) != "old" || len(files) != 1 {
			t.Errorf("%s: got error %v, content %q and files %v", name, err, content, files)
		}
	}
}

func TestReplaces(t *testing.T) {
	folder := t.TempDir()
	input := filepath.Join(folder, "movie.json")
	if err := WriteBytes(input, nil); err != nil {
		t.Fatal(err)
	}
	for output, want := range map[string]bool{folder + "/./movie.json": true, filepath.Join(folder, "other.json"): false, os.DevNull: false} {
		if Replaces(output, input) != want {
			t.Errorf("Replaces(%q) is %v", output, !want)
		}
	}
}
