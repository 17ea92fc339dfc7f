package main

import (
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/spf13/cobra"
)

// addCoderFlags adds the flags of a command that reads coders' files.
func addCoderFlags(command *cobra.Command) *annotation.Reading {
	f := &annotation.Reading{}
	command.Flags().StringVar(&f.MappingPath, "map", "", "JSON `file` that translates the coders' names of tiers, labels and objects")
	command.Flags().StringArrayVar(&f.Tiers, "tier", nil, "read only the tier with this `name` or number (repeatable)")
	command.Flags().BoolVar(&f.IgnoreRoles, "ignore-roles", false, "match events by verb and time alone, whoever takes part")
	return f
}

func addLabelsFlag(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "labels", "", "take the labels from this folder or file (`path`), not from beside the movies")
}
