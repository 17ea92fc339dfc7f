package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

// movieFlags are the flags that override what a movie file says.
type movieFlags struct {
	given movie.Overrides
	names *castFlags
}

func addMovieFlags(command *cobra.Command) *movieFlags {
	f := &movieFlags{names: addCastFlags(command)}
	add := func(name, kind, usage string, set func(string) error, completions ...string) {
		command.Flags().Var(&movieFlag{kind: kind, set: func(text string) error {
			if err := set(text); err != nil {
				return err
			}
			return f.given.Check()
		}}, name, usage)
		cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(completions, cobra.ShellCompDirectiveNoFileComp)))
	}
	add("fps", "number", "frames a second, in place of the file's", movieFlagAboveZero(&f.given.FPS))
	add("y-axis", "up|down", "which way y points, in place of the file's", f.setYAxis, "up", "down")
	add("ground", "y|none|auto", "the floor's y in the file's coordinates, no floor, or estimate it", f.setGround, "none", "auto")
	add("tolerance", "number", "distance within which two things touch, in place of the file's", movieFlagAboveZero(&f.given.Tolerance))
	return f
}

// movieFlag is a flag that is checked as it is set, so that a bad value is wrong usage.
type movieFlag struct {
	kind, text string
	set        func(string) error
}

func (f *movieFlag) String() string { return f.text }
func (f *movieFlag) Type() string   { return f.kind }

func (f *movieFlag) Set(text string) error {
	f.text = text
	return f.set(text)
}

func movieFlagAboveZero(into *float64) func(string) error {
	return func(text string) (err error) {
		if *into, err = strconv.ParseFloat(text, 64); err != nil || !(*into > 0) {
			return errors.New("give a number above 0")
		}
		return nil
	}
}

func (f *movieFlags) setYAxis(text string) error {
	if f.given.YAxis = strings.ToLower(text); f.given.YAxis != "up" && f.given.YAxis != "down" {
		return errors.New("choose one of up, down")
	}
	return nil
}

func (f *movieFlags) setGround(text string) error {
	switch strings.ToLower(text) {
	case "none", "null":
		f.given.Ground = &movie.Ground{Absent: true}
	case "auto":
		f.given.Ground = &movie.Ground{Estimated: true}
	default:
		level, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return errors.New("give the floor's y, none or auto")
		}
		f.given.Ground = &movie.Ground{Level: level}
	}
	return nil
}

func (f *movieFlags) overrides() movie.Overrides {
	o := f.given
	o.Cast = f.names.cast()
	return o
}

// load reads the movie at path with its corrections, or one on standard input for "-".
func (f *movieFlags) load(command *cobra.Command, path string) (*movie.Movie, []movie.Warning, error) {
	if path == "-" {
		return trace.Loader{Overrides: f.overrides()}.Read(command.Context(), command.InOrStdin(), clips.StdinName)
	}
	return corrections.Load(command.Context(), path, f.overrides())
}

// read is load, with the warnings printed.
func (f *movieFlags) read(command *cobra.Command, path string) (*movie.Movie, error) {
	m, warnings, err := f.load(command, path)
	for _, warning := range warnings {
		console.Warn(warning.String())
	}
	return m, err
}
