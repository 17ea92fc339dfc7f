package console

import (
	"strings"
	"testing"
)

func TestProgressBarFitsAndCleansUp(t *testing.T) {
	var out strings.Builder
	bar := &Bar{w: &out, shown: true, width: 15, total: 2}
	bar.Step()
	bar.Step()
	bar.Clear()
	if want := "\r[####----] 1/2\r[########] 2/2\r              \r"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}
