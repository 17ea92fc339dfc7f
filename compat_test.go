package abigail_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// TestStoredFilesOpenWhole reads each released sample and writes it again. Every value must survive, though fields may be added.
// The formats that are only read are tested by the command's compat script.
func TestStoredFilesOpenWhole(t *testing.T) {
	copyMovie := func(path string, w io.Writer) error { return movie.Write(w, read(t, path)) }
	for name, rewrite := range map[string]func(string, io.Writer) error{
		"movie.json":             copyMovie,
		"scene.json":             copyMovie,
		"movie.labels.json":      copying(timeline.ReadLabels),
		"movie.corrections.json": copyCorrections,
		"loose.labels.json":      copying(timeline.ReadLabels),
		"analysis.json":          copying(timeline.ReadAnalysis),
	} {
		paths, _ := filepath.Glob(filepath.Join("testdata", "compat", "*", name))
		if len(paths) == 0 {
			t.Errorf("there is no sample %s", name)
		}
		for _, path := range paths {
			stored, err := os.ReadFile(path)
			var again bytes.Buffer
			if err == nil {
				err = rewrite(path, &again)
			}
			if err != nil {
				t.Fatal(err)
			}
			if where := lost(stored, again.Bytes()); where != "" {
				t.Errorf("%s loses %s", path, where)
			}
		}
	}
}

func copyCorrections(path string, w io.Writer) error {
	file, _, err := corrections.Beside(strings.TrimSuffix(path, ".corrections.json")).Parse()
	if err == nil {
		_, err = w.Write(file.Encode())
	}
	return err
}

func copying[File interface{ Write(io.Writer) error }](open func(string) (File, error)) func(string, io.Writer) error {
	return func(path string, w io.Writer) error {
		file, err := open(path)
		if err != nil {
			return err
		}
		return file.Write(w)
	}
}

// lost returns the place of a value of one JSON text that another lacks or has otherwise, or "".
func lost(old, now json.RawMessage) string {
	var oldFields, nowFields map[string]json.RawMessage
	var oldItems, nowItems []json.RawMessage
	switch {
	case json.Unmarshal(old, &oldFields) == nil && json.Unmarshal(now, &nowFields) == nil:
		for key, value := range oldFields {
			if where := lost(value, nowFields[key]); where != "" {
				return "." + key + where
			}
		}
	case json.Unmarshal(old, &oldItems) == nil && json.Unmarshal(now, &nowItems) == nil && len(oldItems) == len(nowItems):
		for i := range oldItems {
			if where := lost(oldItems[i], nowItems[i]); where != "" {
				return "[]" + where
			}
		}
	case !bytes.Equal(old, now):
		return " = " + string(old)
	}
	return ""
}

func read(t *testing.T, path string) *movie.Movie {
	t.Helper()
	m, _, err := movie.ReadFile(path, movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}
