package text

import (
	"bytes"
	"cmp"
	"context"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/termtext"
	"github.com/abigail/abigail/internal/draw/bars"
	"github.com/abigail/abigail/internal/study/batch"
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

// Maker returns the function with which a batch perceives each input, and lays its result out.
func (l Layout) Maker(p *perceiver.Perceiver) func(context.Context, *batch.Input) ([]byte, error) {
	return func(ctx context.Context, in *batch.Input) ([]byte, error) {
		result, err := p.Perceive(ctx, in)
		if err != nil {
			return nil, err
		}
		return l.text(result, p.Options.Lexicon)
	}
}

// text returns that of one movie's result. All of it is escaped, but for the colours of the bars.
func (l Layout) text(result *perceiver.Result, lexicon *events.Lexicon) ([]byte, error) {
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
