package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"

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
func batchInputs(command *cobra.Command, paths []string, options clips.Options) ([]clips.File, error) {
	options.Warn = warner(command)
	files := clips.Find(paths, options)
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: this holds labels, corrections or a manifest, not a movie", paths[0])
	}
	return files, nil
}

func pathsOf(files []clips.File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

// warnOfStale warns of the saved analyses among the paths that no longer stand for a movie.
func warnOfStale(command *cobra.Command, paths []string) {
	for _, warning := range batch.Stale(paths) {
		warn(command, warning)
	}
}

// run runs a batch, reports warnings and failures as they come, and hands each outcome to done.
func (f *batchFlags) run(command *cobra.Command, b *batch.Batch, done func(batch.Outcome) error) error {
	b.Jobs, b.Shard, b.Stdin = f.jobs.count(), f.shard, command.InOrStdin()
	b.Warn = warner(command)
	total, failed, reused := 0, 0, 0
	bar := newProgressBar(len(f.shard.Pick(b.Files)))
	defer bar.clear()
	b.Done = func(o batch.Outcome) error {
		if stem := clips.Stem(o.Input); o.Name != stem && b.Dir != "" && o.Err == nil {
			o.Warnings = append(o.Warnings, fmt.Sprintf("%s: another input is also called %s, so this one goes by %s", o.Input, stem, o.Name))
		}
		for _, warning := range o.Warnings {
			warn(command, warning)
		}
		if total++; o.Err != nil {
			failed++
			complain(command, o.Err)
		} else if o.Reused {
			reused++
		}
		defer bar.step()
		return done(o)
	}
	if err := b.Run(command.Context()); err != nil {
		return err
	}
	if total > 1 && (reused > 0 || bar.shown && b.Dir != "") {
		command.PrintErrf("%d movies: %d done now, %d done before, %d failed\n", total, total-reused-failed, reused, failed)
	}
	if failed > 0 {
		return errReported
	}
	return nil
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
