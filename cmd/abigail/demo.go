package main

import (
	"io"

	"github.com/abigail/abigail/internal/report/demo"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/spf13/cobra"
)

func newDemoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Perceive the movie of figure 1 in Siskind's paper",
		Long:    "Demo perceives a built-in movie, rebuilt from figure 1 of Siskind's paper, and then matches the paper's own two formulas on it.",
		Example: "  abigail demo",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return output.Write("", func(w io.Writer) error { return demo.Write(command.Context(), w) })
		},
	}
}
