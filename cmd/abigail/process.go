package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/reason/process"
	"github.com/abigail/abigail/internal/report/explain"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

type processFlags struct {
	*perceptionFlags
	outputs  *reasonerOutputs
	examples *exampleFlags
	stream   bool
	until    float64
	explain  string
	at       int
}

func newProcessCommand() *cobra.Command {
	var f processFlags
	command := &cobra.Command{
		Use:   "process DOMAIN.json MOVIE",
		Short: "Follow filling, heating and other processes that a movie sets going",
		Long: "Process runs the processes of a domain beside a movie: what is perceived starts and interrupts them,\n" +
			"and the landmarks that they pass can be used in verbs. With --stream, another program drives them instead.",
		Example: "  abigail process --example glass\n" +
			"  abigail process --example kettle --save .\n" +
			"  abigail process kettle.json kettle-movie.json --lexicon kettle.ev --picture kettle.svg\n" +
			"  abigail process --example glass --explain fill\n" +
			"  abigail process kettle.json --stream < events.jsonl",
		Args: cobra.MaximumNArgs(2),
		RunE: f.run,
	}
	f.perceptionFlags = addPerceptionFlags(command)
	f.outputs = addReasonerOutputs(command, "the processes and quantities over time")
	f.examples = addExampleFlags(command, process.Examples())
	command.Flags().BoolVar(&f.stream, "stream", false, "read events as JSON lines on standard input, and answer each as it comes")
	command.Flags().Float64Var(&f.until, "until", 0, "go on past the movie's end, to this many `seconds`")
	command.Flags().StringVar(&f.explain, "explain", "", "say why this `verb` applies or does not, in place of the history")
	command.Flags().IntVar(&f.at, "at", 0, "with --explain, the `frame` to ask about")
	return command
}

// check returns the path of the movie, which is empty for a stream and for an example's own.
func (f *processFlags) check(command *cobra.Command, args []string) (string, error) {
	if err := f.examples.check(); err != nil {
		return "", err
	}
	movies := args
	if f.examples.name == "" && len(args) > 0 {
		movies = args[1:]
	}
	var needsMovie string
	command.Flags().Visit(func(flag *pflag.Flag) {
		asksForJSON := flag.Name == "format" && flag.Value.String() == "json"
		if goesWithStream := asksForJSON || slices.Contains([]string{"stream", "example", "save"}, flag.Name); !goesWithStream {
			needsMovie = flag.Name
		}
	})
	lacksInput := f.examples.name == "" && (len(args) == 0 || len(movies) == 0 && !f.stream)
	switch {
	case lacksInput, len(movies) > 1:
		return "", usage.Errorf("give a domain file or --example, and then a movie or --stream")
	case f.stream && (len(movies) > 0 || slices.Contains(args, "-")):
		return "", usage.Errorf("--stream reads its events from standard input, and takes no movie")
	case f.stream && needsMovie != "":
		return "", usage.Errorf("--%s does not go with --stream, which always answers in JSON lines", needsMovie)
	case slices.Equal(args, []string{"-", "-"}):
		return "", usage.Errorf("only one file can be read from standard input")
	case !(f.until >= 0 && f.until <= process.MaxSeconds):
		return "", usage.Errorf("--until must be from 0 to %g seconds", process.MaxSeconds)
	case !command.Flags().Changed("at"):
		f.at = events.Anywhere
	case f.explain == "" || f.at < 0:
		return "", usage.Errorf("--at goes with --explain, and counts frames from 0")
	}
	path := ""
	if len(movies) == 1 {
		path = movies[0]
	}
	return path, f.outputs.check(slices.Concat(args, f.lexicons))
}

func (f *processFlags) run(command *cobra.Command, args []string) error {
	path, err := f.check(command, args)
	if err != nil {
		return err
	}
	file, err := f.examples.read(command, args)
	if err != nil {
		return err
	}
	if f.examples.save != "" {
		return f.save(command, file)
	}
	domain, err := process.Read(file.Name, file.Data)
	if err != nil {
		return err
	}
	if f.stream {
		return processStream(command, domain)
	}
	return f.watch(command, domain, path)
}

func processStream(command *cobra.Command, domain *process.Domain) error {
	var refused error
	err := domain.Stream(command.Context(), clips.StdinName, command.InOrStdin(), console.Stdout, func(err error) {
		console.Complain(err)
		refused = errReported
	})
	if err != nil {
		return err
	}
	return refused
}

func (f *processFlags) save(command *cobra.Command, domain userfile.File) error {
	others, err := process.ExampleFiles(command.Context(), f.examples.name)
	if err != nil {
		return err
	}
	return f.examples.saveFiles(slices.Insert(others, 0, domain)...)
}

func (f *processFlags) movieAt(command *cobra.Command, path string) (*movie.Movie, error) {
	if path != "" {
		return f.read(command, path)
	}
	file, err := process.ExampleMovieFile(command.Context(), f.examples.name)
	if err != nil {
		return nil, err
	}
	m, _, err := movie.Read(bytes.NewReader(file.Data), file.Name, f.overrides())
	return m, err
}

// lexicon knows the domain's predicates, an example's own verbs, and then those of the files.
func (f *processFlags) lexicon(domain *process.Domain, files []events.File) (*events.Lexicon, error) {
	if f.examples.name == "" {
		return domain.Lexicon(files...)
	}
	own, err := process.ExampleLexicon(f.examples.name)
	if err != nil {
		return nil, err
	}
	return domain.Lexicon(slices.Insert(files, 0, own)...)
}

func (f *processFlags) watch(command *cobra.Command, domain *process.Domain, path string) error {
	options, err := f.optionsWith(func(files ...events.File) (*events.Lexicon, error) { return f.lexicon(domain, files) })
	if err != nil {
		return err
	}
	if f.explain != "" {
		if _, err := options.Lexicon.Select([]string{f.explain}); err != nil {
			return usage.Errorf("--explain: %v", err)
		}
	}
	m, err := f.movieAt(command, path)
	if err != nil {
		return err
	}
	result, err := domain.Perceive(command.Context(), m, options, f.until)
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(path, m.Name), err)
	}
	for _, name := range result.Absent {
		console.Warn(fmt.Sprintf(`the movie has no object called %q, so it is left out; if it is not meant to be drawn, mark it "unseen"`, name))
	}
	all := options.Verbs != nil
	picture := func() *draw.Canvas { return result.Picture(text.Shown(result.Events, all, options.Lexicon)) }
	if f.explain == "" {
		return reasonerWrite(f.outputs, result, picture, func(w io.Writer) error { return text.Process(w, result, all, options.Lexicon) })
	}
	if f.at >= result.Frames {
		return fmt.Errorf("%s: there is no frame %d: the movie has frames 0 to %d", cmp.Or(path, m.Name), f.at, result.Frames-1)
	}
	why, err := options.Lexicon.Explain(result.Source(), f.explain, f.at)
	if err != nil {
		return err
	}
	return reasonerWrite(f.outputs, why, picture, func(w io.Writer) error {
		_, err := io.WriteString(w, explain.Verb(why, f.at))
		return err
	})
}
