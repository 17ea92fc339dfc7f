package main

import (
	"github.com/spf13/cobra"
)

// sourceFlag names the footage to show beneath a movie's lines.
type sourceFlag struct{ path string }

func addSourceFlag(command *cobra.Command) *sourceFlag {
	f := &sourceFlag{}
	command.Flags().StringVar(&f.path, "source", "", "show this `video` beneath the lines that were traced from it, or none (default the input, if it is footage)")
	return f
}
