package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

// observeFlags are the flags of a command that infers models.
type observeFlags struct {
	*movieFlags
	friction *float64
}

func addObserveFlags(command *cobra.Command) *observeFlags {
	f := &observeFlags{movieFlags: addMovieFlags(command)}
	command.Flags().Var(&movieFlag{kind: "number", set: func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || !(value >= 0) || math.IsInf(value, 1) {
			return errors.New("give a number, 0 or more")
		}
		f.friction = &value
		return nil
	}}, "friction", fmt.Sprintf("Coulomb coefficient, in place of the model's or the %v that is assumed", observation.DefaultFriction))
	return f
}

// observe reads the movie at path and explains it.
func (f *observeFlags) observe(command *cobra.Command, path string) (*observation.Observation, error) {
	m, err := f.read(command, path)
	if err != nil {
		return nil, err
	}
	o, err := observation.Observe(command.Context(), m, observation.Options{Friction: f.friction})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, text := range o.Warnings() {
		console.Warn(movie.Warning{File: path, Message: text}.String())
	}
	return o, nil
}

// corpus says how to observe many movies. The caller adds the files.
func (f *observeFlags) corpus(command *cobra.Command, jobs *jobsFlag) perceiver.Corpus {
	return perceiver.Corpus{Overrides: f.overrides(), Friction: f.friction, Jobs: jobs.count(), Stdin: command.InOrStdin(), Warn: console.Warn}
}

// perceptionFlags are the flags of a command that finds events.
type perceptionFlags struct {
	*observeFlags
	lexicons, verbs []string
}

func addPerceptionFlags(command *cobra.Command) *perceptionFlags {
	f := &perceptionFlags{observeFlags: addObserveFlags(command)}
	addLexiconFlag(command, &f.lexicons)
	command.Flags().StringSliceVar(&f.verbs, "verbs", nil, "look for these `verbs` only, separated by commas, or for all")
	return f
}

func addLexiconFlag(command *cobra.Command, paths *[]string) {
	command.Flags().StringArrayVar(paths, "lexicon", nil, "`file` of definitions that add to the built-in ones or replace them (repeatable)")
}

// options reads the lexicon files. Its Lexicon is never nil, and its Verbs are nil unless some were picked.
func (f *perceptionFlags) options() (pipeline.Options, error) { return f.optionsWith(pipeline.Lexicon) }

// optionsWith is options for a command that has its own way to make a lexicon of the files.
func (f *perceptionFlags) optionsWith(parse func(...events.File) (*events.Lexicon, error)) (pipeline.Options, error) {
	files, err := userfile.ReadLexicons(f.lexicons)
	if err != nil {
		return pipeline.Options{}, err
	}
	options := pipeline.Options{Friction: f.friction}
	if options.Lexicon, err = parse(files...); err != nil || len(f.verbs) == 0 {
		return options, err
	}
	options.Verbs, err = options.Lexicon.Select(f.verbs)
	if err != nil && len(f.verbs) == 1 && f.verbs[0] == "all" {
		options.Verbs, err = options.Lexicon.Select(nil)
	}
	if err != nil {
		return options, usage.Errorf("--verbs: %v", err)
	}
	return options, nil
}
