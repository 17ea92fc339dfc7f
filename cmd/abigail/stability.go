package main

import (
	"fmt"
	"io"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/lpsolve"
	"github.com/abigail/abigail/internal/report/stability"
	"github.com/abigail/abigail/ontology"
	"github.com/spf13/cobra"
)

// stabilityManyObjects is the number of objects from which the work for each of them can be felt.
const stabilityManyObjects = 2000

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
				return usagef("give one scene or movie, or - for standard input")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return f.run(command, args[0]) },
	}
	f.observeFlags, f.reportFlags, f.sampling = addObserveFlags(command), addReportFlags(command), addSamplingFlags(command)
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
		warn(command, fmt.Sprintf("%s has %d frames, and this is the first; choose another with --frame", path, len(m.Frames)))
	}
	f.request.Friction, f.request.Sampled = f.friction, f.sampling.Samples > 0
	subject, err := stability.Choose(command.Context(), m, f.request)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if scene := subject.Scene(); scene.Hypothesised && len(m.Frames) == 1 && len(scene.Model.Joints)+len(scene.Model.Grounded) > 0 {
		warn(command, path+` has no "model", and one frame cannot show anything falling, so joints or unseen supports are assumed to keep it up; give a model to test the scene as drawn`)
	}
	if f.program != "" { // first, so that a program that cannot be certified can be taken to another solver
		if err := writeOut(command, f.program, func(w io.Writer) error { return engine.WriteLP(w, subject.Scene()) }); err != nil {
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
	result, err := f.answer(command, &engine, subject, chances)
	if err != nil {
		return fmt.Errorf("%s: frame %d: %w", path, f.request.Frame, err)
	}
	if err := f.sampling.draw(command, subject, chances); err != nil {
		return err
	}
	return writeOut(command, f.out, func(w io.Writer) error {
		if err := result(w); err != nil || chances == nil || f.format.value == "json" {
			return err
		}
		return chances.WriteText(w)
	})
}

func (f *stabilityFlags) check(command *cobra.Command, path string) error {
	switch {
	case f.request.Frame < 0:
		return usagef("--frame counts from 0")
	case f.request.VerdictOnly && f.support.value == stability.PaperTest:
		return usagef("--support is about objects, which --verdict-only leaves out")
	case f.program == "-" && f.out == "-":
		return usagef("--export-lp and --out cannot both be standard output")
	}
	if err := f.sampling.check(command); err != nil {
		return err
	}
	return checkOutputs([]string{path}, f.out, f.program, f.sampling.figure)
}

// answer does the work, and returns what prints it. JSON takes in the chances, which may be nil.
func (f *stabilityFlags) answer(command *cobra.Command, engine *ontology.Engine, subject *stability.Subject, chances *stability.Chances) (func(io.Writer) error, error) {
	text, asJSON := stability.Text{Scene: subject.Scene()}, f.format.value == "json"
	if f.request.VerdictOnly {
		verdict, err := subject.Decide(engine)
		return func(w io.Writer) error {
			if asJSON {
				return jsonrows.Write(w, struct {
					stability.Verdict
					*stability.Chances
				}{verdict, chances})
			}
			return text.WriteVerdict(w, verdict)
		}, err
	}
	if count := len(subject.Scene().Objects); count >= stabilityManyObjects {
		warn(command, fmt.Sprintf("taking away each of %d objects in turn can be slow; --verdict-only skips that", count))
	}
	report, err := subject.Describe(engine, f.solver.value, f.support.value)
	return func(w io.Writer) error {
		if asJSON {
			return jsonrows.Write(w, struct {
				*stability.Report
				*stability.Chances
			}{report, chances})
		}
		return text.WriteReport(w, report)
	}, err
}
