package perceiver

import (
	"bytes"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
)

func TestSavedAnalysisMayBeGzipped(t *testing.T) {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := w.Write([]byte(`{"format": "abigail-analysis/1", "fps": 30, "frames": 7}`)); err != nil || w.Close() != nil {
		t.Fatal("cannot compress: ", err)
	}
	read := func(data []byte) (result *Result, sum string, err error) {
		sum, _, err = batch.Use(clips.File{Name: "clip", Path: clips.Stdin}, bytes.NewReader(data), func(in *batch.Input) error {
			result, err = (&Perceiver{Saved: true}).Perceive(t.Context(), in)
			return err
		})
		return result, sum, err
	}
	if result, sum, err := read(zipped.Bytes()); err != nil || result.Frames != 7 || sum != batch.SumOfData(zipped.Bytes()) {
		t.Errorf("got %v with the hash %s, and %v", result, sum, err)
	}
	if _, _, err := read(zipped.Bytes()[:zipped.Len()-4]); err == nil || !strings.HasPrefix(err.Error(), "clip: ") {
		t.Errorf("a truncated file gave %v", err)
	}
}
