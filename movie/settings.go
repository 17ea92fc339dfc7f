package movie

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/abigail/abigail/internal/base/lenient"
)

// Overrides take the place of what a file says. The zero value changes nothing.
type Overrides struct {
	FPS float64
	// YAxis is "up", "down" or empty.
	YAxis string
	// Ground has its Level in the coordinates of the file. If it is Estimated, the level is taken from where things stand.
	Ground    *Ground
	Tolerance float64
	// Cast is a pointer so that overrides can be compared.
	Cast *Cast
}

// Check reports a value that no movie may have.
func (o Overrides) Check() error {
	switch {
	case o.FPS != 0 && !(o.FPS >= MinFPS && o.FPS <= MaxFPS):
		return fmt.Errorf("fps must be above 0, within the limits of %g to %g, not %g", MinFPS, MaxFPS, o.FPS)
	case o.YAxis != "" && o.YAxis != "up" && o.YAxis != "down":
		return fmt.Errorf(`y_axis must be "up" or "down", not %.40q`, o.YAxis)
	case o.Ground != nil && !(math.Abs(o.Ground.Level) <= MaxCoordinate):
		return fmt.Errorf("ground must be within the limit of ±%g, not %g", MaxCoordinate, o.Ground.Level)
	case !(o.Tolerance >= 0 && o.Tolerance <= MaxCoordinate):
		return fmt.Errorf("tolerance must be a distance from 0 to %g, not %g", MaxCoordinate, o.Tolerance)
	}
	return nil
}

// readSettings fills in the movie's single values. The floor is still in the file's coordinates.
func (r *reader) readSettings(header lenient.Fields, o Overrides) error {
	for _, key := range []string{"fps", "y_axis", "ground", "tolerance"} {
		if _, present := header[key]; present {
			if err := o.fillFrom(header, key); err != nil {
				return header[key].Errorf("%v", err)
			}
		}
	}
	m := r.movie
	if o.FPS != 0 {
		m.FPS = o.FPS
	}
	m.YDown, m.Tolerance = o.YAxis == "down", o.Tolerance
	m.Ground.Estimated = m.YDown
	if o.Ground != nil {
		m.Ground = *o.Ground
	}
	return nil
}

// fillFrom takes one setting from the file, unless it is overridden: then even a bad value does no harm.
func (o *Overrides) fillFrom(header lenient.Fields, key string) error {
	v, given := header.Given(key)
	n, notNumber := lenient.Number(v, key)
	if notNumber != nil {
		notNumber = fmt.Errorf("%q must be a finite number, not %s", key, v.Describe())
	}
	var err error
	switch {
	case key == "ground" && o.Ground == nil && !given:
		o.Ground = &Ground{Absent: true}
	case !given:
	case key == "ground" && o.Ground == nil:
		o.Ground, err = &Ground{Level: n}, notNumber
	case key == "tolerance" && o.Tolerance == 0:
		o.Tolerance, err = n, notNumber
	case key == "fps" && o.FPS == 0:
		if o.FPS, err = n, notNumber; n == 0 && err == nil {
			err = errors.New("fps must be above 0")
		}
	case key == "y_axis" && o.YAxis == "":
		if o.YAxis = strings.ToLower(strings.TrimSpace(v.Text)); o.YAxis == "" {
			err = fmt.Errorf(`y_axis must be "up" or "down", not %s`, v.Describe())
		}
	}
	if err != nil {
		return err
	}
	return o.Check()
}
