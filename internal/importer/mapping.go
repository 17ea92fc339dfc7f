package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/importer/bvh"
	"github.com/abigail/abigail/internal/importer/detection"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/movie"
)

// Mapping is a mapping file: what to import, and how. Its Options hold for each input that does not set them.
type Mapping struct {
	Name      string  `json:"name"`
	FPS       float64 `json:"fps"`
	Ground    Floor   `json:"ground"`
	Tolerance float64 `json:"tolerance"`
	Options
	Inputs []Input `json:"inputs"`
	// Scenery has objects that never move, as segments in the movie's coordinates.
	Scenery map[string][][4]float64 `json:"scenery"`
	// Objects groups segments by patterns of their ids, in place of the inputs' own groups.
	Objects map[string][]string `json:"objects"`
	Tags    map[string][]string `json:"tags"`
	// Agents and Fixed name objects, as in a movie, or a tracker's classes.
	Agents []Name `json:"agents"`
	Fixed  []Name `json:"fixed"`
	// unknownKeys are the warnings about keys that the file has and a mapping does not.
	unknownKeys []drawing.Note
}

// Input is one file or folder.
type Input struct {
	Path string `json:"path"`
	// FPS is the input's own rate, where it differs from the movie's.
	FPS float64 `json:"fps"`
	Options
}

// Options say how an input is read, drawn and placed.
type Options struct {
	Format string `json:"format"`
	YAxis  string `json:"y_axis"`
	// Offset is added to frame numbers. Points are multiplied by Scale, and then moved by Shift.
	Offset *int        `json:"offset"`
	Scale  *float64    `json:"scale"`
	Shift  *[2]float64 `json:"shift"`

	MinConfidence *float64          `json:"min_confidence"`
	Skeleton      string            `json:"skeleton"`
	People        People            `json:"people"`
	Limbs         [][]Name          `json:"limbs"`
	Midpoints     map[string][]Name `json:"midpoints"`
	Balls         map[string]Ball   `json:"balls"`
	Boxes         map[string]Box    `json:"boxes"`
	Picture       [2]float64        `json:"picture"`
	// Classes names a detector's classes, by their numbers.
	Classes detection.Classes `json:"classes"`

	Task    Name     `json:"task"`
	Plane   string   `json:"plane"`
	Up      string   `json:"up"`
	Include []string `json:"include"`
	Exclude []string `json:"exclude"`
}

// Ball is a circle around a keypoint.
type Ball struct {
	At     Name    `json:"at"`
	Radius float64 `json:"radius"`
}

// Box is an upright box of some size around a keypoint, or between two corners, or the polygon through three or more.
type Box struct {
	At      Name       `json:"at"`
	Size    [2]float64 `json:"size"`
	Corners []Name     `json:"corners"`
}

// maxMappingFile bounds a mapping file, in bytes.
const maxMappingFile = 16 << 20

// ReadMapping reads a mapping file. Its paths are taken from the file's own folder.
func ReadMapping(path string) (Mapping, error) {
	text, err := source.ReadFile(path, maxMappingFile)
	if err != nil {
		return Mapping{}, err
	}
	return parseMapping(path, text)
}

func parseMapping(path string, text []byte) (m Mapping, err error) {
	warnings, err := jsonfile.DecodeWarning(path, text, &m, nil)
	if err != nil {
		return m, err
	}
	for _, warning := range warnings {
		m.unknownKeys = append(m.unknownKeys, drawing.Note{Text: path + ": " + warning, Warning: true})
	}
	for i, input := range m.Inputs {
		if input.Path != "" && input.Path != Stdin && !filepath.IsAbs(input.Path) {
			m.Inputs[i].Path = filepath.Join(filepath.Dir(path), input.Path)
		}
	}
	if err = source.Failure(path, m.Check()); err != nil && len(warnings) > 0 {
		err = fmt.Errorf("%w\n%s", err, strings.Join(warnings, "\n")) // a misspelt key may be the cause
	}
	return m, err
}

// Check reports a value that can never be right.
func (m Mapping) Check() error {
	for i, input := range m.Inputs {
		if err := cmp.Or(input.check(), movie.Overrides{FPS: input.FPS}.Check()); err != nil {
			return fmt.Errorf("input %d: %w", i+1, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Scenery)) {
		if len(m.Scenery[name]) == 0 {
			return fmt.Errorf("the scenery %q has no segments", name)
		}
	}
	return cmp.Or(m.check(), movie.Overrides{FPS: m.FPS, Ground: m.Ground.Ground, Tolerance: m.Tolerance}.Check())
}

func (o Options) check() error {
	switch {
	case o.Format != "" && !slices.Contains(Formats, o.Format):
		return fmt.Errorf("no format is called %q%s; choose one of %s", o.Format, suggest.Hint(o.Format, Formats), strings.Join(Formats, ", "))
	case o.Scale != nil && !(*o.Scale > 0):
		return errors.New("the scale must be above 0")
	case o.Offset != nil && (*o.Offset >= movie.MaxFrames || *o.Offset <= -movie.MaxFrames):
		return fmt.Errorf("the offset is beyond the limit of %d frames", movie.MaxFrames)
	case o.MinConfidence != nil && !(*o.MinConfidence >= 0):
		return errors.New("the least confidence must be 0 or more")
	case o.Picture != [2]float64{} && !(o.Picture[0] > 0 && o.Picture[1] > 0):
		return errors.New("the picture's width and height must be above 0")
	case slices.ContainsFunc(o.Limbs, func(chain []Name) bool { return len(chain) < 2 }):
		return errors.New(`each of the "limbs" must be a chain of at least two keypoints`)
	}
	if _, err := pose.Skeleton(o.Skeleton); o.Skeleton != "" && err != nil {
		return err
	}
	_, err := o.plan()
	return cmp.Or(err, movie.Overrides{YAxis: o.YAxis}.Check(), bvh.Options{Plane: o.Plane, Up: o.Up}.Check())
}
