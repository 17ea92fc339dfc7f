package main

import (
	"io"
	"os"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/termtext"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/spf13/cobra"
)

type perceiveRun struct {
	*batchFlags
	format *choice
	out    string
	layout text.Layout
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
	command.Flags().BoolVar(&run.layout.Models, "models", false, "add the layer and joint models that were hypothesised")
	command.Flags().BoolVar(&run.layout.Timeline, "timeline", false, "draw supports and events as bars below the table")
	return command
}

func (r *perceiveRun) perceive(command *cobra.Command, paths []string) error {
	if r.out == "-" {
		r.out = ""
	}
	if r.out != "" && !command.Flags().Changed("format") && !r.layout.Timeline {
		r.format.value = "json"
	}
	if r.layout.Timeline && r.format.value == "json" {
		return usage.Errorf("--timeline draws text, and does not go with --format json")
	}
	p, err := r.perceiver()
	if err != nil {
		return err
	}
	p.Options.Models = r.layout.Models
	b := &batch.Batch{Dir: r.out, Extension: ".json", Make: p.Encode}
	if b.Files, err = batchInputs(paths, clips.Options{Skip: r.out}); err != nil {
		return err
	}
	if r.out == "" {
		r.layout.Width, r.layout.Colour = console.Stdout.Width()
		r.layout.Colour = r.layout.Colour && os.Getenv("NO_COLOR") == ""
	} else {
		r.layout.Width, b.Provenance = console.DefaultWidth, batchProvenance(command, p)
	}
	if r.format.value == "text" {
		b.Extension, b.Label = ".txt", "text"
		r.layout.AllVerbs, r.layout.Sensitivity = len(r.verbs) > 0, r.sensitivity
		b.Make = r.layout.Maker(p)
	}
	gap, screen := "", io.Writer(console.Stdout)
	if r.layout.Colour && r.layout.Timeline {
		screen = console.Stdout.Verbatim() // the layout has escaped all but the colours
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
