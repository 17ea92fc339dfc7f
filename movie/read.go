package movie

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/lenient"
)

// Warning is something about a file that its owner should know, though it could be read.
type Warning struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

func (w Warning) String() string { return w.File + ": " + w.Message }

// ReadFile reads the movie at path. See [Read].
func ReadFile(path string, o Overrides) (*Movie, []Warning, error) {
	return Follower(nil).ReadFile(path, o)
}

// ReadFile is [ReadFile] for movies with or without correspondence.
func (follow Follower) ReadFile(path string, o Overrides) (*Movie, []Warning, error) {
	file, err := os.Open(path)
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, nil, fmt.Errorf("%s: this is a folder; name a movie file in it", path)
	} else if err == nil && info.Size() > MaxBytes {
		return nil, nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return follow.Read(file, path, o)
}

// Read reads a movie, gzipped or not. Errors and warnings start with name, which also names a movie that has no name of its own.
// For videos, and for movies without correspondence, use Load in the package abigail.
func Read(r io.Reader, name string, o Overrides) (*Movie, []Warning, error) {
	return Follower(nil).Read(r, name, o)
}

// Read is [Read] for movies with or without correspondence.
func (follow Follower) Read(r io.Reader, name string, o Overrides) (*Movie, []Warning, error) {
	if err := o.Check(); err != nil {
		return nil, nil, err
	}
	source := sources.Get().(*source)
	defer source.release()
	text, err := source.open(r)
	if err != nil {
		return nil, nil, jsonscan.InFile(name, err)
	}
	reader := reader{scanner: jsonscan.New(text), file: name, follow: follow, movie: &Movie{Name: NameOf(name), FPS: DefaultFPS}}
	reader.keys = lenient.Keys{Places: places, Warn: func(message string) { reader.warnf("%s", message) }}
	defer reader.scanner.Release()
	reader.scanner.MaxSkipped = maxRemarks
	if err := reader.read(o); err != nil {
		return nil, nil, jsonscan.InFile(name, err)
	}
	return reader.movie, reader.warnings, nil
}

// NameOf returns the NAME of a path that ends in NAME.json or NAME.json.gz.
func NameOf(path string) string {
	name := filepath.Base(path)
	for _, extension := range []string{".gz", ".json"} {
		if stem := len(name) - len(extension); stem > 0 && strings.EqualFold(name[stem:], extension) {
			name = name[:stem]
		}
	}
	return name
}

// reader holds the state of reading one movie.
type reader struct {
	scanner  *jsonscan.Scanner
	file     string
	movie    *Movie
	warnings []Warning
	keys     lenient.Keys
	// ragged is the error of frames that differ in their number of segments.
	ragged error
	follow Follower
}

func (r *reader) warnf(format string, args ...any) {
	r.warnings = append(r.warnings, Warning{r.file, fmt.Sprintf(format, args...)})
}

func (r *reader) read(o Overrides) error {
	header, err := r.scanFile()
	if err != nil {
		return err
	}
	if err := r.readSettings(header, o); err != nil {
		return err
	}
	m := r.movie
	if m.YDown {
		flipY(m)
	}
	if err := r.findCorrespondence(header); err != nil {
		return err
	}
	if err := r.readNames(header); err != nil {
		return r.withMisspelling(err)
	}
	if err := r.readCast(header, o.Cast); err != nil {
		return r.withMisspelling(err)
	}
	if err := r.readMass(header); err != nil {
		return r.withMisspelling(err)
	}
	if m.Ground.Estimated {
		m.Ground = m.EstimateGround()
		if !m.Ground.Absent {
			r.warnf(`no floor is given, so it is estimated at y = %.6g, where things stand; set "ground" or --ground to change that (a tracker's boxes alone get no floor)`, m.FilePoint(Point{Y: m.Ground.Level}).Y)
		}
	}
	_, stated := header["ground"]
	for _, doubt := range m.doubts(!stated && o.Ground == nil) {
		r.warnf("%s", doubt)
	}
	return nil
}

// withMisspelling adds to an error about names the misspelt key that may be its cause, since no warning comes with an error.
func (r *reader) withMisspelling(err error) error {
	if located, ok := errors.AsType[*jsonscan.Error](err); ok && r.keys.Slip != "" {
		return located.Errorf("%s (%s)", located.Cause, r.keys.Slip)
	}
	return err
}

// flipY negates every y.
func flipY(m *Movie) {
	m.Ground.Level = 0 - m.Ground.Level
	for _, frame := range m.Frames {
		for i := range frame {
			s := &frame[i]
			s.A.Y, s.B.Y = 0-s.A.Y, 0-s.B.Y
		}
	}
}
