package stimuli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/sim/plots"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/timeline"
)

// Corpus describes a set of random clips.
type Corpus struct {
	Options plots.Options
	Count   int
	// Out is the folder of the clips, and Storyboards, if set, that of their storyboards.
	Out, Storyboards string
	Jobs             int
}

// Summary counts what was made.
type Summary struct {
	Clips  int            `json:"clips"`
	Frames int            `json:"frames"`
	Events map[string]int `json:"events"`
}

type madeClip struct {
	labels *timeline.Labels
	err    error
}

// Make writes the clips.
func (c *Corpus) Make(ctx context.Context) (*Summary, error) {
	release, err := lockClips(ctx, c.Out)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := c.checkOutputs(); err != nil {
		return nil, err
	}
	others := map[string]bool{}     // labels that were in the folder, and are not of this corpus
	entries, _ := os.ReadDir(c.Out) // if it cannot be read, writing will say why
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), clips.LabelsSuffix); ok {
			others[name] = true
		}
	}
	indices := make([]int, c.Count)
	for i := range indices {
		indices[i] = i
	}
	summary := &Summary{Clips: c.Count, Events: map[string]int{}}
	err = batch.Each(ctx, indices, c.Jobs, c.make, func(_ int, o madeClip) error {
		if o.err == nil {
			delete(others, o.labels.Movie)
			summary.Frames += o.labels.Frames
			for _, event := range o.labels.Events {
				summary.Events[event.Verb]++
			}
		}
		return o.err
	})
	if err != nil {
		return nil, err
	}
	if len(others) > 0 {
		console.Warn(fmt.Sprintf("%s also holds %d other labelled clips, such as %s, which would be scored with these",
			c.Out, len(others), slices.Min(slices.Collect(maps.Keys(others)))))
	}
	return summary, nil
}

// checkOutputs refuses, before any clip is made, a corpus that would replace somebody's work.
func (c *Corpus) checkOutputs() error {
	for index := range c.Count {
		name := c.Options.Name(index) + ".json"
		paths := []string{filepath.Join(c.Out, name), labelsPath(filepath.Join(c.Out, name))}
		if c.Storyboards != "" {
			paths = append(paths, filepath.Join(c.Storyboards, name))
		}
		if err := output.Check(nil, paths...); err != nil {
			return err
		}
	}
	return nil
}

func (c *Corpus) make(ctx context.Context, index int) madeClip {
	clip, board, err := plots.Make(ctx, c.Options, index)
	if err != nil {
		return madeClip{err: err}
	}
	err = save(filepath.Join(c.Out, board.Name+".json"), clip)
	if err == nil && c.Storyboards != "" {
		err = atomicfile.Write(filepath.Join(c.Storyboards, board.Name+".json"), func(w io.Writer) error { return output.JSON(w, board) })
	}
	return madeClip{clip.Labels, err}
}

// WriteText prints the counts of a corpus that lies in a folder.
func (s *Summary) WriteText(w io.Writer, folder string) error {
	_, err := fmt.Fprintf(w, "%s: %d clips, %d frames\n", folder, s.Clips, s.Frames)
	for _, verb := range truth.Verbs() {
		if err == nil {
			_, err = fmt.Fprintf(w, "%-9s %5d\n", verb, s.Events[verb])
		}
	}
	return err
}
