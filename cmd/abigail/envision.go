package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/reason/envision"
	"github.com/spf13/cobra"
)

type envisionFlags struct {
	options  envision.Options
	reasons  bool
	outputs  *reasonerOutputs
	examples *exampleFlags
}

func newEnvisionCommand() *cobra.Command {
	var f envisionFlags
	command := &cobra.Command{
		Use:   "envision DEVICE.json",
		Short: "Find every way in which a mechanism can move",
		Long: "Envision reads a device, which has bodies, contacts, springs and actuators but no measurements,\n" +
			"and lists every state that it can reach, with the events that lead from one to the next.",
		Example: "  abigail envision --example circuit-breaker\n" +
			"  abigail envision --example circuit-breaker --scenario trip --picture trip.svg\n" +
			"  abigail envision --example door-latch --save .\n" +
			"  abigail envision door-latch.json --format dot | dot -Tsvg > graph.svg",
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	f.outputs = addReasonerOutputs(command, "the configuration space", "dot")
	f.examples = addExampleFlags(command, envision.Examples())
	command.Flags().StringVar(&f.options.Scenario, "scenario", "", "start from the scenario of this `name` (default: the device's first)")
	command.Flags().IntVar(&f.options.MaxStates, "max-states", envision.DefaultMaxStates, "give up beyond this many states")
	command.Flags().BoolVar(&f.reasons, "reasons", false, "add the forces, and the events in each plane, to the text")
	return command
}

func (f *envisionFlags) check(args []string) error {
	switch {
	case (len(args) == 1) == (f.examples.name != ""):
		return usage.Errorf("give either a device file or --example")
	case f.options.MaxStates < 1:
		return usage.Errorf("--max-states must be at least 1")
	}
	if err := f.examples.check(); err != nil {
		return err
	}
	return f.outputs.check(args)
}

func (f *envisionFlags) run(command *cobra.Command, args []string) error {
	if err := f.check(args); err != nil {
		return err
	}
	file, err := f.examples.read(command, args)
	if err != nil {
		return err
	}
	if f.examples.save != "" {
		return f.examples.saveFiles(file)
	}
	device, err := envision.Read(file.Name, file.Data)
	if err != nil {
		return err
	}
	result, err := device.Envision(command.Context(), f.options)
	if errors.Is(err, envision.ErrTooLarge) {
		return fmt.Errorf("%s: %w; raise --max-states, or envision independent parts one at a time", file.Name, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	if id := slices.IndexFunc(result.States, func(s envision.State) bool { return s.Incompatible != nil }); id >= 0 {
		console.Warn(fmt.Sprintf("%s: incompatible inputs in state %d: %s", file.Name, id, result.States[id].Incompatible.Reason))
	}
	return reasonerWrite(f.outputs, result, result.Picture, func(w io.Writer) error {
		if f.outputs.format.value == "dot" {
			return result.WriteDOT(w)
		}
		return result.WriteText(w, f.reasons)
	})
}
