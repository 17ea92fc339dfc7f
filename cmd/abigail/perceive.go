package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/draw/bars"
	"github.com/abigail/abigail/internal/inputs"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/sensitivity"
	"github.com/abigail/abigail/timeline"
	"github.com/spf13/cobra"
)

func init() { commands = append(commands, newPerceiveCommand) }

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

A folder stands for all the movies below it, and - for standard input. With --out, each movie's
analysis goes to DIR/NAME.json beside a manifest, and a second run does only what is left to do.`,
		Example: `  abigail perceive movie.json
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
	if b.Files, err = batchInputs(paths, inputs.Options{Skip: r.out}); err != nil {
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
		r.width, r.colour = terminalWidth(command.OutOrStdout())
		r.colour = r.colour && os.Getenv("NO_COLOR") == ""
	} else {
		r.width, b.Provenance = defaultWidth, batchProvenance(command, p)
	}
	gap := ""
	return r.run(command, b, func(o batch.Outcome) error {
		if r.out != "" || o.Err != nil {
			return nil
		}
		heading := ""
		if r.format.value == "text" && len(b.Files) > 1 {
			heading, gap = gap+o.Name+"\n", "\n"
		}
		_, err := command.OutOrStdout().Write(append([]byte(heading), o.Result...))
		return err
	})
}

func (r *perceiveRun) writeText(out *bytes.Buffer, result *perceiver.Result, lexicon *events.Lexicon) error {
	all := len(r.verbs) > 0
	err := writeEventTable(out, result.Analysis, all, lexicon)
	if r.timeline {
		shown := *result.Analysis
		shown.Events = slices.DeleteFunc(slices.Clone(shown.Events), func(e timeline.Event) bool { return !all && isMinorVerb(lexicon, e.Verb) })
		out.WriteByte('\n')
		err = cmp.Or(err, bars.Write(out, &shown, r.width, r.colour))
	}
	if r.models {
		out.WriteByte('\n')
		err = cmp.Or(err, perceiveWriteModels(out, result.Models))
	}
	if r.sensitivity {
		out.WriteByte('\n')
		err = cmp.Or(err, sensitivity.Write(out, result.Sensitivity, result.FPS))
	}
	return err
}

func perceiveWriteModels(out *bytes.Buffer, stretches []timeline.ModelStretch) error {
	for _, s := range stretches {
		model, err := jsonrows.Compact(s.Model)
		if err != nil {
			return err
		}
		verdict := "unstable"
		if s.Stable {
			verdict = "stable"
		}
		fmt.Fprintf(out, "frames %d..%d, %s: %s\n", s.Start, s.End, verdict, model)
	}
	return nil
}

func isMinorVerb(lexicon *events.Lexicon, name string) bool {
	return slices.ContainsFunc(lexicon.Verbs(), func(v events.Verb) bool { return v.Minor && v.Name == name })
}
