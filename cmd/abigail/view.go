package main

import (
	"fmt"
	"io"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/internal/viewer/labelled"
	"github.com/spf13/cobra"
)

func newViewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "view MOVIE --out FILE.html",
		Short: "Write a web page that plays a movie above its timelines",
		Long: "Write one self-contained page that plays the movie, with its support timelines and events beneath it.\n" +
			"A click on an event explains it. Labels that lie beside the movie are shown too, ours or a coder's,\nwith the disagreements marked.",
		Example: "  abigail view corpus/data/cartoon/paper.json.gz --out paper.html",
		Args:    cobra.ExactArgs(1),
	}
	flags := addPerceptionFlags(command)
	out := command.Flags().String("out", "", "the page to write, or - for standard output")
	labels, coder := new(labelled.Labels), addCoderFlags(command)
	command.Flags().StringVar(&labels.Asked, "labels", "", "labels or a coder's file to compare with, a folder of those, or none (default those beside the movie)")
	source := addSourceFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if *out == "" {
			return usage.Errorf("say where the page goes: --out FILE.html")
		}
		labels.Coder = *coder
		if err := labels.Find(args[0]); err != nil {
			return err
		}
		if err := output.Spare(*out, append([]string{args[0], labels.Path, coder.MappingPath, source.path}, flags.lexicons...)...); err != nil {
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
		clip, err := labels.Perceive(command.Context(), m, options)
		if err != nil {
			return err
		}
		if clip.Drawing.Source, err = viewer.OpenFootage(command.Context(), source.path, args[0], m); err != nil {
			return err
		}
		defer clip.Drawing.Source.Close()
		if clip.Drawing.Source != nil && len(m.Frames) > viewer.MostSourceFrames {
			console.Warn(fmt.Sprintf("a page holds the source pictures of at most %d frames, so this one has none; render a part with --from and --to", viewer.MostSourceFrames))
		}
		return output.WriteData(*out, func(w io.Writer) error { return viewer.Write(command.Context(), w, clip) })
	}
	return command
}
