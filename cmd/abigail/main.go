// Abigail watches line-drawing movies and says what happened. Run "abigail help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/heap"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/spf13/cobra"
)

// Exit statuses, which are part of the public contract.
const (
	exitFailed = 1 // bad input or a failed run
	exitUsage  = 2
)

// interruptGrace is how long a command has, after Ctrl-C, to finish its records before the process ends anyway.
const interruptGrace = 500 * time.Millisecond

// commandGroups lists the commands as the help shows them, from those that most users need to those that few do.
var commandGroups = []struct {
	id, title string
	commands  []func() *cobra.Command
}{
	{"start", "Start here:", []func() *cobra.Command{newDemoCommand, newPerceiveCommand, newServeCommand, newViewCommand}},
	{"understand", "Ask why, and define verbs:", []func() *cobra.Command{newExplainCommand, newStabilityCommand, newLexiconCommand, newFindCommand, newLearnCommand}},
	{"movies", "Make, check and draw movies:", []func() *cobra.Command{newImportCommand, newCheckCommand, newRenderCommand, newSimulateCommand, newCorpusCommand}},
	{"study", "Run a study:", []func() *cobra.Command{newExportCommand, newEvalCommand, newAgreeCommand, newMapCommand}},
	{"help", "Get help:", nil}, // cobra adds "help" and "completion"
	{"reasoners", "Reasoners:", []func() *cobra.Command{newImagineCommand, newEnvisionCommand, newProcessCommand}},
}

func main() {
	defer runtime.KeepAlive(heap.Pace())
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(interruptGrace)
		atomicfile.Abandon()
		os.Exit(report(nil, context.Canceled))
	})
	command, err := newRootCommand().ExecuteContextC(footage.WithProgress(ctx, console.Tracing()))
	console.Stdout.Flush()
	os.Exit(report(command, err))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "abigail",
		Short:         "Watch line-drawing movies and say what happened",
		Example:       "  abigail demo\n  abigail perceive movie.json",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(console.Stdout)
	root.SetErr(console.Stderr)
	atomicfile.Warn = console.Warn
	for _, group := range commandGroups {
		root.AddGroup(&cobra.Group{ID: group.id, Title: group.title})
		for _, newCommand := range group.commands {
			command := newCommand()
			command.GroupID = group.id
			root.AddCommand(command)
		}
	}
	root.SetHelpCommandGroupID("help")
	root.SetCompletionCommandGroupID("help")
	markFailures(root)
	return root
}

// runError is an error from a command's own work. All others come from parsing the command line.
type runError struct{ error }

func (e runError) Unwrap() error { return e.error }

// errReported ends a run with status 1 when its causes have already been printed.
var errReported = errors.New("failed")

func markFailures(command *cobra.Command) {
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			err := run(command, args)
			if err == nil || usage.Is(err) {
				return err
			}
			return runError{err}
		}
	}
	for _, child := range command.Commands() {
		markFailures(child)
	}
}

// report prints the error, if any, and returns the exit status.
func report(command *cobra.Command, err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(console.Stderr, "abigail: interrupted")
	case errors.As(err, new(runError)):
		fmt.Fprintln(console.Stderr, "abigail:", err)
	default:
		fmt.Fprintf(console.Stderr, "abigail: %v\nRun \"%s --help\" for usage.\n", err, command.CommandPath())
		return exitUsage
	}
	return exitFailed
}
