package text

import (
	"fmt"
	"io"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/timeline"
)

// Models prints a line for each stretch, with its model as a movie file would give it.
func Models(w io.Writer, stretches []timeline.ModelStretch) error {
	for _, s := range stretches {
		model, err := jsonrows.Compact(s.Model)
		if err != nil {
			return err
		}
		verdict := "unstable"
		if s.Stable {
			verdict = "stable"
		}
		if _, err := fmt.Fprintf(w, "frames %d..%d, %s: %s\n", s.Start, s.End, verdict, model); err != nil {
			return err
		}
	}
	return nil
}
