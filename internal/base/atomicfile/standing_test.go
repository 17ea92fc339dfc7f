package atomicfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyUntouchedOutputIsReplaced(t *testing.T) {
	const released = "WEBVTT\n\nNOTE Made by abigail\n"
	cases := map[string]struct {
		// written is what abigail wrote first, and typed what was then put there by other means.
		written, typed  string
		refusal, backup string
	}{
		"own":       {written: "old"},
		"empty":     {typed: "\x00"},
		"identical": {typed: "new"},
		"foreign":   {typed: "mine", refusal: "was not written by abigail"},
		"edited":    {written: released, typed: released + "mine", refusal: "has been changed"},
		"unmarked":  {typed: released, backup: released},
	}
	defer func(had bool) { hasAttributes = had }(hasAttributes)
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	for _, hasAttributes = range []bool{hasAttributes, false} {
		for name, c := range cases {
			path := filepath.Join(t.TempDir(), "result")
			if c.written != "" {
				WriteBytes(path, []byte(c.written))
			}
			if c.typed != "" {
				os.WriteFile(path, []byte(strings.Trim(c.typed, "\x00")), 0o666)
			}
			err, want, wantFiles := WriteBytes(path, []byte("new")), "new", 1
			if c.refusal != "" {
				want = c.typed
			} else if c.backup != "" {
				wantFiles++
			}
			content, _ := os.ReadFile(path)
			backup, _ := os.ReadFile(path + ".bak")
			files, _ := os.ReadDir(filepath.Dir(path))
			saysWhy := (err == nil) == (c.refusal == "") && strings.Contains(fmt.Sprint(err), c.refusal)
			if !saysWhy || string(content) != want || string(backup) != c.backup || len(files) != wantFiles {
				t.Errorf("%s, attributes %v: got error %v, content %q and files %v", name, hasAttributes, err, content, files)
			}
		}
	}
}

func TestTheLibraryOverwritesAnything(t *testing.T) {
	path := filepath.Join(t.TempDir(), "movie.json")
	os.WriteFile(path, []byte("mine"), 0o666)
	err := Overwrite(path, func(w io.Writer) error { return nil })
	if content, _ := os.ReadFile(path); err != nil || len(content) > 0 {
		t.Errorf("got %q and %v", content, err)
	}
}

func TestAFileThatTheShellOpenedIsAddedTo(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	path := fmt.Sprint("/dev/fd/", log.Fd())
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	log.WriteString("before ")
	err = WriteBytes(path, []byte("after"))
	if content, _ := os.ReadFile(log.Name()); err != nil || Check(path) != nil || string(content) != "before after" {
		t.Errorf("got %q and %v", content, err)
	}
}
