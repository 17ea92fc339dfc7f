package corrections

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/movie"
)

// MaxBytes bounds the size of a corrections file. It has room for every segment of the widest movie, in UTF-16.
const MaxBytes = 16 << 20

// PathFor returns where the corrections of a movie, a video or a folder of pictures are, or would be.
func PathFor(clip string) string { return clips.Beside(clip) + clips.CorrectionsSuffix }

// Load reads a movie of any kind, and applies the corrections beside it. The flags take the place of what either file says.
func Load(ctx context.Context, path string, flags movie.Overrides) (*movie.Movie, []movie.Warning, error) {
	return Beside(path).Load(ctx, flags, func(o movie.Overrides) (*movie.Movie, []movie.Warning, error) {
		return trace.Loader{Overrides: o}.Load(ctx, path)
	})
}

// Stored is what a clip's corrections file held at one time. The zero value stands for a clip that has none.
type Stored struct {
	Path string
	// Sum is the file's SHA-256. It is that of no bytes if the file could not be read, and empty if there is none.
	Sum string

	data []byte
	err  error
}

// Beside reads the corrections file of a clip. A failure shows when the result is used.
func Beside(clip string) Stored {
	s := Stored{Path: clips.CorrectionsBeside(clip)}
	if s.Path != "" {
		s.data, s.err = bounded.ReadFile(s.Path, MaxBytes)
		sum := sha256.Sum256(s.data)
		s.Sum = hex.EncodeToString(sum[:])
	}
	return s
}

// Parse is [Parse] for a stored file. Where there is none, it returns one that corrects nothing.
func (s Stored) Parse() (*File, []movie.Warning, error) {
	if s.Path == "" || s.err != nil {
		return &File{}, nil, s.err
	}
	return Parse(s.Path, s.data)
}

// Load is [Load] for a caller that has its own way to read the movie under some overrides.
func (s Stored) Load(ctx context.Context, flags movie.Overrides, read func(movie.Overrides) (*movie.Movie, []movie.Warning, error)) (*movie.Movie, []movie.Warning, error) {
	if s.Path == "" {
		return read(flags)
	}
	f, own, err := s.Parse()
	if err != nil {
		return nil, nil, err
	}
	m, warnings, err := read(f.Settings(flags))
	if err == nil {
		m, err = f.Apply(ctx, m, flags)
	}
	return m, slices.Concat(warnings, own), err
}
