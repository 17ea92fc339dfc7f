package main

import (
	"fmt"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/report/explain"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/ontology"
	"github.com/spf13/cobra"
)

type explainFlags struct {
	*observeFlags
	lexicons     []string
	report       *reportFlags
	verb, object string
	at           int
}

func newExplainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "explain MOVIE (--verb NAME [--at FRAME] | --object NAME --at FRAME)",
		Short: "Say why a verb applies or does not, or what holds an object up",
		Long: "With --verb, show phase by phase why the verb applies; if it does not, show the nearest miss and the\n" +
			"first condition that failed. With --object, show what holds the object up, which joints and layers\n" +
			"were assumed, and what would fall without each.",
		Example: "  abigail explain movie.json --verb throw\n  abigail explain movie.json --verb throw --at 83\n" +
			"  abigail explain movie.json --object object-2 --at 60",
		Args: cobra.ExactArgs(1),
	}
	f := &explainFlags{observeFlags: addObserveFlags(command), report: addReportFlags(command)}
	addLexiconFlag(command, &f.lexicons)
	command.Flags().StringVar(&f.verb, "verb", "", "the `name` of the verb to explain")
	command.Flags().StringVar(&f.object, "object", "", "the `name` of the object to explain")
	command.Flags().IntVar(&f.at, "at", 0, "the `frame` to ask about, counted from 0")
	command.Flags().IntVar(&f.at, "frame", 0, "the same as --at")
	command.RunE = func(command *cobra.Command, args []string) error { return f.run(command, args[0]) }
	return command
}

func (f *explainFlags) run(command *cobra.Command, path string) error {
	switch {
	case (f.verb == "") == (f.object == ""):
		return usage.Errorf("give either --verb or --object")
	case f.at < 0:
		return usage.Errorf("--at: frames count from 0, so there is no frame %d", f.at)
	case !command.Flags().Changed("at") && !command.Flags().Changed("frame"):
		f.at = events.Anywhere
	}
	if err := output.Spare(f.report.out, append([]string{path}, f.lexicons...)...); err != nil {
		return err
	}
	files, err := userfile.ReadLexicons(f.lexicons)
	if err != nil {
		return err
	}
	lexicon, err := pipeline.Lexicon(files...)
	if err != nil {
		return err
	}
	if f.verb != "" {
		if _, err := lexicon.Select([]string{f.verb}); err != nil {
			return usage.Errorf("--verb: %v", err)
		}
	}
	o, err := f.observe(command, path)
	if err != nil {
		return err
	}
	if last := len(o.Movie().Frames) - 1; f.at > last {
		return fmt.Errorf("%s: there is no frame %d: the movie has frames 0 to %d", path, f.at, last)
	}
	if f.verb == "" {
		return f.explainObject(path, o)
	}
	why, err := lexicon.Explain(predicates.New(o), f.verb, f.at)
	if err != nil {
		return err
	}
	return writeReport(f.report, why, explain.Verb(why, f.at))
}

func (f *explainFlags) explainObject(path string, o *observation.Observation) error {
	if last := len(o.Movie().Frames) - 1; f.at == events.Anywhere && last > 0 {
		return usage.Errorf("--object needs --at, with a frame from 0 to %d", last)
	}
	frame := max(f.at, 0)
	holding, err := explain.Object(new(ontology.Engine), o, f.object, frame)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return writeReport(f.report, holding, holding.String())
}
