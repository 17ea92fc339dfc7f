package main

import (
	"fmt"
	"io"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

func init() { commands = append(commands, newViewCommand) }

func newViewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "view MOVIE --out FILE.html",
		Short: "Write a web page that plays a movie above its timelines",
		Long: "Write one self-contained page that plays the movie, with its support timelines and events beneath it.\n" +
			"A click on an event explains it. Labels that lie beside the movie are shown too, with the disagreements marked.",
		Example: "  abigail view corpus/data/cartoon/paper.json.gz --out paper.html",
		Args:    cobra.ExactArgs(1),
	}
	flags := addPerceptionFlags(command)
	out := command.Flags().String("out", "", "the page to write, or - for standard output")
	labels := command.Flags().String("labels", "", "labels to compare with, or none (default NAME.labels.json beside the movie)")
	source := addSourceFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if *out == "" {
			return usagef("say where the page goes: --out FILE.html")
		}
		if err := spareInputs(*out, append([]string{args[0], *labels, source.path, clips.LabelsBeside(args[0])}, flags.lexicons...)...); err != nil {
			return err
		}
		options, err := flags.options()
		if err != nil {
			return err
		}
		m, err := flags.read(command, args[0])
		if err != nil {
			return err
		}
		known, err := viewLabels(command, m, args[0], *labels)
		if err != nil {
			return err
		}
		clip, err := viewer.Perceive(command.Context(), m, options, known.Movie)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if known.Scene != nil {
			clip.Labels = known.Scene.Against(clip.Analysis)
		}
		if clip.Stage.Source, err = source.open(command.Context(), args[0], m); err != nil {
			return err
		}
		defer clip.Stage.Source.Close()
		if clip.Stage.Source != nil && len(m.Frames) > viewer.MostSourceFrames {
			warn(command, fmt.Sprintf("a page holds the source pictures of at most %d frames, so this one has none; render a part with --from and --to", viewer.MostSourceFrames))
		}
		return writeData(command, *out, func(w io.Writer) error { return viewer.Write(command.Context(), w, clip) })
	}
	return command
}

// viewLabels reads the labels that were asked for, or else those beside the movie. A fault in the latter is only a warning.
func viewLabels(command *cobra.Command, m *movie.Movie, moviePath, asked string) (viewer.Labels, error) {
	path := asked
	if asked == "" && moviePath != clips.Stdin {
		path = clips.LabelsBeside(moviePath)
	}
	if path == "" || asked == "none" {
		return viewer.Labels{}, nil
	}
	labels, err := viewer.ReadLabels(path, m)
	for _, warning := range labels.Warnings {
		warn(command, path+": "+warning)
	}
	if err != nil && asked == "" {
		warn(command, err.Error()+"; the page has no labels")
		return viewer.Labels{}, nil
	}
	return labels, err
}
