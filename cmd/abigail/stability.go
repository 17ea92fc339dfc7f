package main

import (
	"fmt"
	"io"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/lpsolve"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/stability"
	"github.com/abigail/abigail/ontology"
	"github.com/spf13/cobra"
)

type stabilityFlags struct {
	*observeFlags
	*reportFlags
	request         stability.Request
	solver, support *choice
	program         string
	sampling        *samplingFlags
}

func newStabilityCommand() *cobra.Command {
	f := &stabilityFlags{}
	command := &cobra.Command{
		Use:   "stability SCENE",
		Short: "Say whether one frame is stable, with the proof, and what holds what",
		Long: `Say whether one frame is stable, and prove it: by the forces that balance every weight,
or by the motion in which the scene starts to fall. The file's model is used if it gives one,
and otherwise one is hypothesised. With --samples, also give the chance that each object moves
and that it falls, as people judge it. The exit status is 0 for stable and unstable alike.`,
		Example: `  abigail stability scene.json
  abigail stability --without pillar scene.json
  abigail stability --without pillar --samples 200 --figure chances.svg scene.json
  abigail stability --frame 40 --format json movie.json
  abigail stability --verdict-only --export-lp scene.lp scene.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usage.Errorf("give one scene or movie, or - for standard input")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return f.run(command, args[0]) },
	}
	f.observeFlags = addObserveFlags(command)
	f.reportFlags = addReportFlags(command)
	f.sampling = addSamplingFlags(command)
	f.solver = addChoice(command, "solver", "who decides the verdict; lpsolve needs a build with that tag", "embedded", "lpsolve")
	f.support = addChoice(command, "support", "test of support: by the initial acceleration, or the paper's own", "acceleration", stability.PaperTest)
	set := command.Flags()
	set.IntVar(&f.request.Frame, "frame", 0, "the frame of a movie to ask about, counted from 0")
	set.StringArrayVar(&f.request.Without, "without", nil, "take this `object`, or ground, away and say what falls (repeatable)")
	set.BoolVar(&f.request.VerdictOnly, "verdict-only", false, "give only the verdict and its certificate, which is much faster on large scenes")
	set.StringVar(&f.program, "export-lp", "", "also write the linear program to this `file`, in CPLEX LP format")
	return command
}

func (f *stabilityFlags) run(command *cobra.Command, path string) (err error) {
	if err := f.check(command, path); err != nil {
		return err
	}
	var engine ontology.Engine
	if f.solver.value == "lpsolve" {
		if engine.Solver, err = lpsolve.New(); err != nil {
			return err
		}
	}
	m, err := f.read(command, path)
	if err != nil {
		return err
	}
	if len(m.Frames) > 1 && !command.Flags().Changed("frame") {
		console.Warn(fmt.Sprintf("%s has %d frames, and this is the first; choose another with --frame", path, len(m.Frames)))
	}
	f.request.Friction, f.request.Sampled = f.friction, f.sampling.Samples > 0
	subject, err := stability.Choose(command.Context(), m, f.request)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if subject.HeldUpByGuess() {
		console.Warn(path + ` has no "model", and one frame cannot show anything falling, so joints or unseen supports are assumed to keep it up; give a model to test the scene as drawn`)
	}
	if f.program != "" { // first, so that a program that cannot be certified can be taken to another solver
		if err := output.Write(f.program, func(w io.Writer) error { return engine.WriteLP(w, subject.Scene()) }); err != nil {
			return err
		}
		if f.program == "-" && f.out == "" {
			return nil
		}
	}
	chances, err := f.sampling.sample(command, path, subject)
	if err != nil {
		return fmt.Errorf("%s: frame %d: %w", path, f.request.Frame, err)
	}
	var answer stability.Answer
	if f.request.VerdictOnly {
		answer, err = subject.BriefAnswer(&engine, chances)
	} else {
		answer, err = subject.FullAnswer(&engine, f.solver.value, f.support.value, chances, console.Warn)
	}
	if err != nil {
		return fmt.Errorf("%s: frame %d: %w", path, f.request.Frame, err)
	}
	if err := f.sampling.draw(subject, chances); err != nil {
		return err
	}
	if f.format.value == "json" {
		return output.Write(f.out, answer.WriteJSON)
	}
	return output.Write(f.out, answer.WriteText)
}

func (f *stabilityFlags) check(command *cobra.Command, path string) error {
	switch {
	case f.request.Frame < 0:
		return usage.Errorf("--frame counts from 0")
	case f.request.VerdictOnly && f.support.value == stability.PaperTest:
		return usage.Errorf("--support is about objects, which --verdict-only leaves out")
	case f.program == "-" && f.out == "-":
		return usage.Errorf("--export-lp and --out cannot both be standard output")
	}
	if err := f.sampling.check(command); err != nil {
		return err
	}
	return output.Check([]string{path}, f.out, f.program, f.sampling.figure)
}
