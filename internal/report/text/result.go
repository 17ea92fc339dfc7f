package text

import (
	"bytes"
	"cmp"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/termtext"
	"github.com/abigail/abigail/internal/draw/bars"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/sensitivity"
)

// Layout says what is printed of a movie's result, beside its table of events.
type Layout struct {
	// AllVerbs adds the minor verbs to the table.
	AllVerbs                      bool
	Timeline, Models, Sensitivity bool
	// Width and Colour are those of the timeline's bars.
	Width  int
	Colour bool
}

// Result returns the text of one movie's result. All of it is escaped, but for the colours of the bars.
func (l Layout) Result(result *perceiver.Result, lexicon *events.Lexicon) ([]byte, error) {
	out := new(bytes.Buffer)
	escaped := termtext.NewWriter(out)
	err := Events(escaped, result.Analysis, l.AllVerbs, lexicon)
	if l.Timeline {
		shown := *result.Analysis
		shown.Events = Shown(shown.Events, l.AllVerbs, lexicon)
		out.WriteByte('\n')
		err = cmp.Or(err, bars.Write(out, &shown, l.Width, l.Colour))
	}
	if l.Models {
		out.WriteByte('\n')
		err = cmp.Or(err, Models(escaped, result.Models))
	}
	if l.Sensitivity {
		out.WriteByte('\n')
		err = cmp.Or(err, sensitivity.Write(escaped, result.Sensitivity, result.FPS))
	}
	return out.Bytes(), err
}
