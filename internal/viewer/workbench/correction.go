package workbench

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// correction is Correction in web/corrections.js. One of its fields is set.
type correction struct {
	// Group makes some segments one thing, and so names, joins or splits.
	Group   *grouping    `json:"group"`
	Agent   *claim       `json:"agent"`
	Fixed   *claim       `json:"fixed"`
	Mass    *massClaim   `json:"mass"`
	Declare *declaration `json:"declare"`
	// Withdraw is the index of a declaration that is in force.
	Withdraw *int      `json:"withdraw"`
	Settings *settings `json:"settings"`
	// Clear removes the file.
	Clear bool `json:"clear"`
}

type grouping struct {
	Name     string `json:"name"`
	Segments []int  `json:"segments"`
}

type claim struct {
	Thing string `json:"thing"`
	Holds bool   `json:"holds"`
}

// massClaim has a mass of 0 for a thing that is to weigh as much as its lines are long.
type massClaim struct {
	Thing string  `json:"thing"`
	Mass  float64 `json:"mass"`
}

type declaration struct {
	Relation movie.Assumption `json:"relation"`
	Args     [2]string        `json:"args"`
	Holds    bool             `json:"holds"`
	Kind     string           `json:"kind"`
	timeline.Span
}

// settings are 0, nil or empty where the movie's own stand.
type settings struct {
	FPS       float64  `json:"fps"`
	YAxis     string   `json:"yAxis"`
	Tolerance float64  `json:"tolerance"`
	Friction  *float64 `json:"friction"`
	// Ground is a number, none or auto.
	Ground string `json:"ground"`
}

func settingsOf(f *corrections.File) settings {
	s := settings{FPS: f.FPS, YAxis: f.YAxis, Tolerance: f.Tolerance, Friction: f.Friction}
	switch g := f.Ground; {
	case g == nil:
	case g.Absent:
		s.Ground = "none"
	case g.Estimated:
		s.Ground = "auto"
	default:
		s.Ground = strconv.FormatFloat(g.Level, 'g', -1, 64)
	}
	return s
}

func (s settings) putInto(f *corrections.File) error {
	f.FPS, f.YAxis, f.Tolerance, f.Friction = s.FPS, s.YAxis, s.Tolerance, s.Friction
	switch word := strings.ToLower(strings.TrimSpace(s.Ground)); word {
	case "":
		f.Ground = nil
	case "none", "auto":
		f.Ground = &movie.Ground{Absent: word == "none", Estimated: word == "auto"}
	default:
		level, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return fmt.Errorf("the floor is %q, but must be a number, none or auto", s.Ground)
		}
		f.Ground = &movie.Ground{Level: level}
	}
	return nil
}

func (s *state) parseCorrections() (*corrections.File, error) {
	if s.corrections == nil {
		return new(corrections.File), nil
	}
	file, _, err := corrections.Parse(s.correctionsName(), s.corrections)
	return file, err
}

// apply returns the clip's corrections file with the correction made, or nil for no file.
func (c correction) apply(now *state) ([]byte, error) {
	if c.Clear {
		return nil, nil
	}
	file, err := now.parseCorrections()
	switch {
	case err != nil:
		err = fmt.Errorf("the corrections cannot be read, and were left as they are: %w", err)
	case c.Settings != nil:
		err = c.Settings.putInto(file)
	case now.failure != nil:
		err = fmt.Errorf("the things of a clip that cannot be perceived cannot be corrected: %w", now.failure)
	default:
		err = c.putInto(file, now.movie, now.analysis)
	}
	if err != nil {
		return nil, err
	}
	return file.Encode(), nil
}

func (c correction) putInto(f *corrections.File, m *movie.Movie, a *timeline.Analysis) error {
	switch {
	case c.Group != nil:
		return f.Group(c.Group.Name, c.Group.Segments, a.Objects)
	case c.Agent != nil:
		f.SetAgent(c.Agent.Thing, c.Agent.Holds, a)
	case c.Fixed != nil:
		f.SetFixed(c.Fixed.Thing, c.Fixed.Holds, a)
	case c.Mass != nil:
		if f.Mass == nil {
			f.Mass = map[string]float64{}
		}
		f.Mass[c.Mass.Thing] = c.Mass.Mass
	case c.Declare != nil:
		d := c.Declare
		if d.Start == 0 && d.End == a.Frames-1 {
			d.End = corrections.ToEnd
		}
		f.Declare(movie.Declaration{Assumption: d.Relation, Objects: d.Args, Holds: d.Holds, Kind: d.Kind, Start: d.Start, End: d.End}, m)
	case c.Withdraw != nil:
		return f.Withdraw(*c.Withdraw, m)
	default:
		return errors.New("the correction changes nothing")
	}
	return nil
}
