package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// batchFlags are the flags of a command that perceives many movies.
type batchFlags struct {
	*perceptionFlags
	jobs        *jobsFlag
	shard       batch.Shard
	sensitivity bool
}

func addBatchFlags(command *cobra.Command) *batchFlags {
	f := &batchFlags{perceptionFlags: addPerceptionFlags(command), jobs: addJobsFlag(command)}
	command.Flags().Var(&f.shard, "shard", "do only part I of N, counting from 1")
	command.Flags().BoolVar(&f.sensitivity, "sensitivity", false, "also report what changes when the tolerance or the friction is halved or doubled")
	return f
}

func (f *batchFlags) perceiver() (*perceiver.Perceiver, error) {
	options, err := f.options()
	return &perceiver.Perceiver{Overrides: f.overrides(), Options: options, Sensitivity: f.sensitivity}, err
}

// batchProvenance records every flag that has a value, so that a new flag cannot be forgotten. It leaves out
// those that only say where and how the work is done, and the lexicon's files, for which the hash stands.
func batchProvenance(command *cobra.Command, p *perceiver.Perceiver, ignored ...string) batch.Provenance {
	ignored = append(ignored, "out", "jobs", "shard", "lexicon")
	settings := map[string]string{}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if value := flag.Value.String(); !slices.Contains(ignored, flag.Name) && !slices.Contains([]string{"", "false", "[]"}, value) {
			settings[flag.Name] = value
		}
	})
	return batch.Provenance{Command: command.Name(), Version: version(), Build: batch.Build(), Settings: settings, LexiconHash: p.Options.Lexicon.Hash()}
}

// batchInputs lists the inputs, of which there must be one.
func batchInputs(paths []string, options clips.Options) ([]clips.File, error) {
	options.Warn = console.Warn
	files := clips.Find(paths, options)
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: this holds labels, corrections or a manifest, not a movie", paths[0])
	}
	return files, nil
}

// warnOfStale warns of the saved analyses among the paths that no longer stand for a movie.
func warnOfStale(paths []string) {
	for _, warning := range batch.Stale(paths) {
		console.Warn(warning)
	}
}

// jobsFlag is the number of movies worked on at once.
type jobsFlag int

func addJobsFlag(command *cobra.Command) *jobsFlag {
	jobs := new(jobsFlag)
	command.Flags().VarP(jobs, "jobs", "j", "how many movies to work on at once (default: one for each core)")
	return jobs
}

func (j *jobsFlag) String() string { return strconv.Itoa(int(*j)) }
func (j *jobsFlag) Type() string   { return "N" }

func (j *jobsFlag) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return errors.New("give a whole number, or 0 for one job for each core")
	}
	*j = jobsFlag(n)
	return nil
}

func (j *jobsFlag) count() int {
	if *j == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return int(*j)
}

// run runs a batch, and hands each outcome to done.
func (f *batchFlags) run(command *cobra.Command, b *batch.Batch, done func(batch.Outcome) error) error {
	b.Jobs, b.Shard, b.Stdin = f.jobs.count(), f.shard, command.InOrStdin()
	failed, err := b.RunOnConsole(command.Context(), done)
	if err == nil && failed > 0 {
		return errReported
	}
	return err
}
