package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

// castFlags take the place of a movie's "agents" and "fixed".
type castFlags struct{ agents, fixed namesFlag }

func addCastFlags(command *cobra.Command) *castFlags {
	f, flags := &castFlags{}, command.Flags()
	flags.Var(&f.agents, "agent", "an object that moves itself; these and no others are the agents, in place of the file's (repeatable)")
	flags.Var(&f.fixed, "fixed", "an object that unseen means keep in place, such as a wall, in place of the file's (repeatable)")
	flags.BoolVar(&f.agents.none, "no-agents", false, "nothing moves itself, whatever the file says")
	flags.BoolVar(&f.fixed.none, "no-fixed", false, "ignore the file's list of fixed objects")
	command.MarkFlagsMutuallyExclusive("agent", "no-agents")
	command.MarkFlagsMutuallyExclusive("fixed", "no-fixed")
	return f
}

// cast is nil if none of the flags was given.
func (f *castFlags) cast() *movie.Cast {
	agents, fixed := f.agents.list(), f.fixed.list()
	if agents == nil && fixed == nil {
		return nil
	}
	return &movie.Cast{Agents: agents, Fixed: fixed}
}

// namesFlag gathers a name each time that it is given. It keeps them sorted, so that their order does not change a batch's seal.
type namesFlag struct {
	names []string
	none  bool
}

func (f *namesFlag) Type() string { return "name" }

func (f *namesFlag) String() string {
	if f.names == nil {
		return ""
	}
	return fmt.Sprintf("%q", f.names)
}

func (f *namesFlag) Set(name string) error {
	if name == "" {
		return errors.New("give an object's name; for none, use --no-agents or --no-fixed")
	}
	f.names = slices.Compact(slices.Sorted(slices.Values(append(f.names, name))))
	return nil
}

// list is nil if nothing was said, and empty for none.
func (f *namesFlag) list() []string {
	if f.none {
		return []string{}
	}
	return f.names
}
