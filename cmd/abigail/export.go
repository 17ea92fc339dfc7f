package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/study/annotation/tidy"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/export"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/spf13/cobra"
)

type exportRun struct {
	*batchFlags
	format                *choice
	out, date, conditions string
	timelines             export.Timelines
	tables                tidy.Options
}

func newExportCommand() *cobra.Command {
	run := &exportRun{}
	command := &cobra.Command{
		Use:   "export MOVIE|ANALYSIS|FOLDER... --out DIR",
		Short: "Write timelines and events for ELAN, Praat, video players or R",
		Long: `Write the support, contact and attachment timelines and the events of movies or saved analyses.

The formats eaf, textgrid and vtt give a file for each clip. The format csv gives tidy tables for all
clips together: clips.csv, intervals.csv, events.csv, verdicts.csv and features.csv.`,
		Example: `  abigail export clips --format eaf --compact --out elan
  abigail export clips --format textgrid --compact --blank --out templates
  abigail export results --format csv --conditions conditions.csv --out tables`,
		Args: cobra.MinimumNArgs(1),
		RunE: run.export,
	}
	run.batchFlags = addBatchFlags(command)
	run.format = addChoice(command, "format", "form of the output", "eaf", "textgrid", "vtt", "csv")
	flags := command.Flags()
	flags.StringVar(&run.out, "out", "", "write into this `folder`")
	flags.BoolVar(&run.timelines.Blank, "blank", false, "eaf, textgrid: write a coder's template, with tiers and vocabulary but no answers")
	flags.BoolVar(&run.timelines.Compact, "compact", false, "eaf, textgrid: put all events on one tier, and leave out tiers that hold nothing")
	flags.BoolVar(&run.timelines.Video, "video", false, "eaf: link each file to NAME.mp4 beside it, unless it was made from a video that ELAN can play")
	flags.StringVar(&run.date, "date", "", "eaf: the files' `date`, such as 2030-01-31 (default: SOURCE_DATE_EPOCH, or 1970-01-01)")
	flags.BoolVar(&run.tables.Frames, "frames", false, "csv: add frames.csv, with a row for each frame and pair of objects")
	flags.StringVar(&run.conditions, "conditions", "", "csv: add the columns of this `file` to clips.csv, by its clip_id column")
	flags.BoolVar(&run.tables.Raw, "raw", false, "csv: put no apostrophe before text that a spreadsheet would run as a formula")
	flags.BoolVar(&run.tables.Spreadsheet, "spreadsheet", false, "csv: start with a byte order mark, which Excel needs to read UTF-8")
	cobra.CheckErr(command.MarkFlagRequired("out"))
	return command
}

func (r *exportRun) export(command *cobra.Command, paths []string) error {
	if err := r.checkUsage(command); err != nil {
		return err
	}
	p, err := r.perceiver()
	if err != nil {
		return err
	}
	p.Saved = true
	b := &batch.Batch{Dir: r.out, Label: r.format.value, Provenance: batchProvenance(command, p, "conditions")}
	if b.Files, err = batchInputs(paths, clips.Options{Analyses: true, Skip: r.out}); err != nil {
		return err
	}
	warnOfStale(clips.Paths(b.Files))
	if r.format.value == "csv" {
		return r.exportTables(command, b, p)
	}
	return r.exportTimelines(command, b, p)
}

func (r *exportRun) checkUsage(command *cobra.Command) error {
	if r.out == "" || r.out == "-" {
		return usage.Errorf("--out must name a folder")
	}
	for _, only := range []struct {
		formats, flags []string
	}{
		{[]string{"eaf", "textgrid"}, []string{"blank", "compact"}},
		{[]string{"eaf"}, []string{"video", "date"}},
		{[]string{"csv"}, []string{"frames", "conditions", "raw", "spreadsheet", "sensitivity"}},
	} {
		if i := slices.IndexFunc(only.flags, command.Flags().Changed); i >= 0 && !slices.Contains(only.formats, r.format.value) {
			return usage.Errorf("--%s goes only with --format %s", only.flags[i], strings.Join(only.formats, " or "))
		}
	}
	return nil
}

func (r *exportRun) exportTables(command *cobra.Command, b *batch.Batch, p *perceiver.Perceiver) error {
	r.tables.Suffix = r.shard.Suffix()
	if r.conditions != "" {
		if err := export.ReadConditions(b, &r.tables, r.conditions, console.Warn); err != nil {
			return err
		}
	}
	add := export.Tables(b, p, &r.tables, console.Warn)
	for _, name := range b.Tables {
		if path := filepath.Join(r.out, name); atomicfile.Replaces(path, r.conditions) {
			return output.ErrIsInput(path)
		}
	}
	return r.run(command, b, add)
}

func (r *exportRun) exportTimelines(command *cobra.Command, b *batch.Batch, p *perceiver.Perceiver) (err error) {
	t := &r.timelines
	t.Format, t.Version = export.Format(r.format.value), version()
	if t.Format == export.EAF {
		if t.Date, err = export.Date(r.date, os.Getenv("SOURCE_DATE_EPOCH")); err != nil {
			return err
		}
	}
	t.SetUp(b, p)
	return r.run(command, b, func(batch.Outcome) error { return nil })
}
