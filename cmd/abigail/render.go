package main

import (
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

func newRenderCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "render MOVIE... --out FILE",
		Short: "Draw a figure, a frame or a video of a movie or a scene",
		Long: "Draw a movie in the form that the extension of --out names:\n\n" +
			"  .svg, .pdf  a figure for a paper: key frames above timeline bars\n" +
			"  .png        one frame, or with --figure the figure\n" +
			"  .gif        an animation\n" +
			"  .mp4        a video, for which ffmpeg must be installed\n\n" +
			"Several movies give one figure, in which they stand side by side.\n" +
			"A scene is drawn with the forces that hold it up, or with the motion by which it falls.",
		Example: "  abigail render corpus/data/cartoon/paper.json.gz --out paper.svg\n" +
			"  abigail render drop.json throw.json --out both.pdf\n" +
			"  abigail render movie.json --frame 12 --show forces,motion --out frame.png\n" +
			"  abigail render movie.json --plain --out stimulus.mp4",
		Args: cobra.MinimumNArgs(1),
	}
	flags := addRenderFlags(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		if err := flags.check(paths); err != nil {
			return err
		}
		flags.Read = func(path string) (*movie.Movie, error) { return flags.read(command, path) }
		flags.Options, flags.Source = flags.options, flags.source.path
		flags.FrameGiven, flags.ToGiven, flags.ShowGiven = flags.given("frame"), flags.given("to"), flags.given("show")
		return flags.Write(command.Context(), paths)
	}
	return command
}
