package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/reason/imagine"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/stability"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

type imagineFlags struct {
	*observeFlags
	outputs *reasonerOutputs
	options imagine.Options
	frame   int
	forces  []string
	goal    []float64
	movie   string
}

func newImagineCommand() *cobra.Command {
	var f imagineFlags
	command := &cobra.Command{
		Use:   "imagine SCENE --object NAME",
		Short: "Let one object go, and see whether it stays, topples or falls",
		Long: "Imagine lays a scene, or a frame of a movie, on a grid and lets one object move while all else stands still.\n" +
			"It tells where the object pivots and comes to rest, beside the linear program's verdict.",
		Example: "  abigail imagine scene.json --object block --picture block.svg\n" +
			"  abigail imagine movie.json --frame 40 --object ball --movie imagined.json\n" +
			"  abigail imagine scene.json --object peg --force up:2,right:3,down --goal 4,0.5",
		Args: cobra.ExactArgs(1),
		RunE: f.run,
	}
	f.observeFlags, f.outputs = addObserveFlags(command), addReasonerOutputs(command, "the object's way")
	flags := command.Flags()
	flags.StringVar(&f.options.Object, "object", "", "`name` of the object that moves")
	flags.IntVar(&f.frame, "frame", 0, "the frame to start from")
	flags.StringSliceVar(&f.forces, "force", nil, "forces to apply in turn in place of gravity, each `DIRECTION[:DISTANCE]`: "+strings.Join(imagine.Directions, ", "))
	flags.Float64SliceVar(&f.goal, "goal", nil, "the place `X,Y` where the centre of mass is meant to end")
	flags.Float64Var(&f.options.Cell, "cell", 0, "side of a cell, in the movie's units (default: a hundredth of the object's diagonal)")
	flags.IntVar(&f.options.MaxSteps, "max-steps", imagine.DefaultMaxSteps, "stop after this many steps")
	flags.StringVar(&f.movie, "movie", "", "write what was imagined as a movie to this `file`")
	flags.Lookup("goal").DefValue = ""
	cobra.CheckErr(command.MarkFlagRequired("object"))
	return command
}

// check completes the options from the flags.
func (f *imagineFlags) check(command *cobra.Command, args []string) error {
	finite := func(x float64) bool { return math.Abs(x) <= movie.MaxCoordinate }
	switch {
	case f.goal != nil && (len(f.goal) != 2 || !finite(f.goal[0]) || !finite(f.goal[1])):
		return usage.Errorf("--goal takes two numbers, as in --goal 4,0.5")
	case command.Flags().Changed("cell") && !(f.options.Cell > 0 && finite(f.options.Cell)):
		return usage.Errorf("--cell must be a number above 0")
	case f.options.MaxSteps < 1 || f.options.MaxSteps > imagine.MostSteps:
		return usage.Errorf("--max-steps must be from 1 to %d", imagine.MostSteps)
	case f.frame < 0:
		return usage.Errorf("--frame counts from 0")
	case f.movie == "-":
		return usage.Errorf("--movie needs the name of a file")
	case f.goal != nil:
		f.options.Goal = (*imagine.Point)(f.goal)
	}
	for _, text := range f.forces {
		push, err := imagine.ParsePush(text)
		if err != nil {
			return usage.Errorf("--force: %v", err)
		}
		f.options.Path = append(f.options.Path, push)
	}
	return f.outputs.check(args, f.movie)
}

func (f *imagineFlags) run(command *cobra.Command, args []string) error {
	if err := f.check(command, args); err != nil {
		return err
	}
	m, err := f.read(command, args[0])
	if err != nil {
		return err
	}
	subject, err := stability.Choose(command.Context(), m, stability.Request{Frame: f.frame, Friction: f.friction})
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	result, err := imagine.Imagine(command.Context(), m, f.frame, subject.Scene(), f.options)
	if err != nil {
		return fmt.Errorf("%s: frame %d: %w", args[0], f.frame, err)
	}
	if result.Legs[len(result.Legs)-1].Outcome == imagine.Moving {
		console.Warn(fmt.Sprintf("%s is still moving after %d steps; raise --max-steps or --cell", result.Object, f.options.MaxSteps))
	}
	if f.movie != "" {
		if err := output.WriteMovie(f.movie, result.Film()); err != nil {
			return err
		}
	}
	return reasonerWrite(f.outputs, result, result.Picture, result.WriteText)
}
