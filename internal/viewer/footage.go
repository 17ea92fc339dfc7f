package viewer

import (
	"context"
	"fmt"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/draw/underlay"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/movie"
)

// OpenFootage returns the pictures to show beneath the movie that was read from moviePath, or nil if there are none.
// The source is a video's path, "none", or "" for the movie's own footage.
func OpenFootage(ctx context.Context, source, moviePath string, m *movie.Movie) (*underlay.Pictures, error) {
	switch {
	case source == "none", source == "" && !trace.IsFootage(moviePath):
		return nil, nil
	case source == "":
		return underlay.Open(ctx, filetree.Tree{}, moviePath)
	case !m.YDown:
		return nil, fmt.Errorf("%s: its y points up, so it is not in the pixels of %s", moviePath, source)
	}
	return underlay.Open(ctx, filetree.Tree{}, source)
}
