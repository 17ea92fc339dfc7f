package main

import (
	"context"
	"fmt"

	"github.com/abigail/abigail/internal/draw/underlay"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

// sourceFlag names the footage to show beneath a movie's lines.
type sourceFlag struct{ path string }

func addSourceFlag(command *cobra.Command) *sourceFlag {
	f := &sourceFlag{}
	command.Flags().StringVar(&f.path, "source", "", "show this `video` beneath the lines that were traced from it, or none (default the input, if it is footage)")
	return f
}

// open returns the pictures for the movie that was read from moviePath, or nil if there are none to show.
func (f sourceFlag) open(ctx context.Context, moviePath string, m *movie.Movie) (*underlay.Pictures, error) {
	switch {
	case f.path == "none", f.path == "" && !trace.IsFootage(moviePath):
		return nil, nil
	case f.path == "":
		return underlay.Open(ctx, moviePath)
	case !m.YDown:
		return nil, fmt.Errorf("%s: its y points up, so it is not in the pixels of %s", moviePath, f.path)
	}
	return underlay.Open(ctx, f.path)
}
