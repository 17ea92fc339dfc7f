package main

import (
	"bytes"
	"cmp"
	"context"
	"os"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/termtext"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/draw/bars"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/sensitivity"
	"github.com/spf13/cobra"
)

type perceiveRun struct {
	*batchFlags
	format           *choice
	out              string
	models, timeline bool

	// width and colour are those of the timeline's bars.
	width  int
	colour bool
}

func newPerceiveCommand() *cobra.Command {
	run := &perceiveRun{}
	command := &cobra.Command{
		Use:   "perceive MOVIE|FOLDER...",
		Short: "Say what happened in movies",
		Long: `Say what happened in movies: a table of events, or with --format json the whole analysis.

A drawn video, a GIF or a folder of numbered pictures is traced, and stands for a movie in every command.

A folder stands for all the movies below it, and - for standard input. With --out, each movie's
analysis goes to DIR/NAME.json beside a manifest, and a second run does only what is left to do.`,
		Example: `  abigail perceive movie.json
  abigail perceive clip.mp4
  abigail perceive --timeline movie.json
  abigail perceive --format json --out results clips/`,
		Args: cobra.MinimumNArgs(1),
		RunE: run.perceive,
	}
	run.batchFlags, run.format = addBatchFlags(command), addFormat(command)
	command.Flags().StringVar(&run.out, "out", "", "write a file for each movie into this `folder`; JSON unless --format text is given")
	command.Flags().BoolVar(&run.models, "models", false, "add the layer and joint models that were hypothesised")
	command.Flags().BoolVar(&run.timeline, "timeline", false, "draw supports and events as bars below the table")
	return command
}

func (r *perceiveRun) perceive(command *cobra.Command, paths []string) error {
	if r.out == "-" {
		r.out = ""
	}
	if r.out != "" && !command.Flags().Changed("format") && !r.timeline {
		r.format.value = "json"
	}
	if r.timeline && r.format.value == "json" {
		return usagef("--timeline draws text, and does not go with --format json")
	}
	p, err := r.perceiver()
	if err != nil {
		return err
	}
	p.Options.Models = r.models
	b := &batch.Batch{Dir: r.out, Extension: ".json", Make: p.Encode}
	if b.Files, err = batchInputs(command, paths, clips.Options{Skip: r.out}); err != nil {
		return err
	}
	if r.format.value == "text" {
		b.Extension, b.Label = ".txt", "text"
		b.Make = func(ctx context.Context, in *batch.Input) ([]byte, error) {
			result, err := p.Perceive(ctx, in)
			if err != nil {
				return nil, err
			}
			var out bytes.Buffer
			err = r.writeText(&out, result, p.Options.Lexicon)
			return out.Bytes(), err
		}
	}
	if r.out == "" {
		r.width, r.colour = stdout.width()
		r.colour = r.colour && os.Getenv("NO_COLOR") == ""
	} else {
		r.width, b.Provenance = defaultWidth, batchProvenance(command, p)
	}
	gap, screen := "", command.OutOrStdout()
	if r.colour && r.timeline {
		screen = verbatim{stdout} // writeText has escaped all but the colours
	}
	return r.run(command, b, func(o batch.Outcome) error {
		if r.out != "" || o.Err != nil {
			return nil
		}
		heading := ""
		if r.format.value == "text" && len(b.Files) > 1 {
			heading, gap = gap+termtext.Line(o.Name)+"\n", "\n"
		}
		_, err := screen.Write(append([]byte(heading), o.Result...))
		return err
	})
}

func (r *perceiveRun) writeText(out *bytes.Buffer, result *perceiver.Result, lexicon *events.Lexicon) error {
	all, escaped := len(r.verbs) > 0, termtext.NewWriter(out)
	err := text.Events(escaped, result.Analysis, all, lexicon)
	if r.timeline {
		shown := *result.Analysis
		shown.Events = text.Shown(shown.Events, all, lexicon)
		out.WriteByte('\n')
		err = cmp.Or(err, bars.Write(out, &shown, r.width, r.colour))
	}
	if r.models {
		out.WriteByte('\n')
		err = cmp.Or(err, text.Models(escaped, result.Models))
	}
	if r.sensitivity {
		out.WriteByte('\n')
		err = cmp.Or(err, sensitivity.Write(escaped, result.Sensitivity, result.FPS))
	}
	return err
}
