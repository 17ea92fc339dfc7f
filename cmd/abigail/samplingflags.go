package main

import (
	"path/filepath"
	"strings"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/reason/chance"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/stability"
	"github.com/spf13/cobra"
)

// samplingFlags ask stability for chances.
type samplingFlags struct {
	chance.Sampling
	jobs   *jobsFlag
	figure string
}

// noiseFlag is one parameter of the noise, with its default and its upper bound.
type noiseFlag struct {
	name, usage      string
	value            *float64
	fitted, greatest float64
}

func (f *samplingFlags) noises() []noiseFlag {
	fitted, greatest := chance.Fitted(), chance.Greatest()
	return []noiseFlag{
		{"shift", "noise in where things are seen, in `sizes` of a typical thing", &f.Shift, fitted.Shift, greatest.Shift},
		{"jolt", "mean `speed`, in sizes a second, that a removal gives to what lay on it", &f.Jolt, fitted.Jolt, greatest.Jolt},
		{"drift", "noise in the sideways `speed` of what moves, after it has gone one size", &f.Drift, fitted.Drift, greatest.Drift},
		{"focus", "`share` of the samples of a removal in which nothing else can be knocked over", &f.Focus, fitted.Focus, greatest.Focus},
		{"overlook", "the greatest `acceleration`, with gravity as 1, that can go unnoticed away from a removal", &f.Overlook, fitted.Overlook, greatest.Overlook},
	}
}

func addSamplingFlags(command *cobra.Command) *samplingFlags {
	f, set := &samplingFlags{jobs: addJobsFlag(command)}, command.Flags()
	set.Lookup("jobs").Usage = "how many samples to play at once (default: one for each core)"
	set.IntVar(&f.Samples, "samples", 0, "play the scene `N` times under noise, and give each object's chance of moving and of falling")
	set.Uint64Var(&f.Seed, "seed", 1, "the `number` from which the samples are drawn")
	set.StringVar(&f.figure, "figure", "", "also draw the scene shaded by chance, in this `file`: .svg, .pdf or .png")
	for _, noise := range f.noises() {
		set.Float64Var(noise.value, noise.name, noise.fitted, noise.usage)
	}
	return f
}

func (f *samplingFlags) check(command *cobra.Command) error {
	given := command.Flags().Changed
	switch {
	case given("samples") && (f.Samples < 1 || f.Samples > chance.MostSamples):
		return usage.Errorf("--samples must be from 1 to %d", chance.MostSamples)
	case given("figure") && !draw.IsFigureFile(strings.ToLower(filepath.Ext(f.figure))):
		return usage.Errorf("--figure must name a file that ends in .svg, .pdf or .png")
	}
	dependants := []string{"seed", "figure"}
	for _, noise := range f.noises() {
		dependants = append(dependants, noise.name)
		if !(*noise.value >= 0 && *noise.value <= noise.greatest) {
			return usage.Errorf("--%s must be from 0 to %g", noise.name, noise.greatest)
		}
	}
	for _, name := range dependants {
		if given(name) && f.Samples == 0 {
			return usage.Errorf("--%s goes with --samples, as in --samples 200", name)
		}
	}
	return nil
}

// sample returns the chances, or nil if none are asked for.
func (f *samplingFlags) sample(command *cobra.Command, path string, subject *stability.Subject) (*stability.Chances, error) {
	if f.Samples == 0 {
		return nil, nil
	}
	if subject.Scene().Model.Friction == 0 && !command.Flags().Changed("friction") {
		console.Warn(path + " has no friction, so whatever starts to slide in a sample never stops; give --friction, such as 0.6 for bricks")
	}
	return subject.Sample(command.Context(), f.Sampling, f.jobs.count())
}

func (f *samplingFlags) draw(subject *stability.Subject, chances *stability.Chances) error {
	if f.figure == "" {
		return nil
	}
	return output.WriteFigure(f.figure, subject.Figure(chances, 2*figure.ColumnWidth), draw.PrintScale)
}
