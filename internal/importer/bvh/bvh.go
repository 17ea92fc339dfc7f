package bvh

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

const axisNames = "xyz"

// Options say what a file cannot.
type Options struct {
	// Plane is two of the letters x, y and z. If it is empty, the plane of most travel is taken.
	Plane string
	// Up is x, y or z. If it is empty, it is y, or z where the plane has no y.
	Up string
	// RateGiven allows a file whose frame time is zero.
	RateGiven bool
}

// Read draws a file's bones, with y up.
func Read(text []byte, o Options, d *drawing.Drawing) error {
	c, err := parse(string(text), &d.Allowance)
	if err != nil {
		return err
	}
	if d.FPS = frameRate(c.frameTime); d.FPS == 0 && !o.RateGiven {
		return fmt.Errorf("the frame time is %s, which gives no usable frame rate; give --fps", c.frameTime)
	}
	if len(c.rows) != c.stated {
		d.Warnf(`"Frames:" states %d, but the file has %d rows, which are all kept`, c.stated, len(c.rows))
	}
	places := c.places()
	across, up, err := o.axes(places, d)
	if err != nil {
		return err
	}
	if startsWithJump(places) {
		d.Warnf("the pose jumps between frames 0 and 1, as after an added T-pose; the frames keep their numbers, and --offset -1 drops the first")
	}
	roots, objects := 0, make([]string, len(c.joints))
	for i, j := range c.joints {
		if j.parent < 0 {
			roots++
			objects[i] = "person"
			if roots > 1 {
				objects[i] += "-" + strconv.Itoa(roots)
			}
			continue
		}
		objects[i] = objects[j.parent]
		if hasLength := slices.ContainsFunc(places, func(at []vector) bool { return distance(at[i], at[j.parent]) > 0 }); !hasLength {
			continue
		}
		line, err := d.NewLine(c.joints[j.parent].name+"-"+j.name, objects[i])
		for frame := 0; frame < len(places) && err == nil; frame++ {
			a, b := project(places[frame][j.parent], across, up), project(places[frame][i], across, up)
			if a == b {
				a = drawing.Unseen() // seen end on
			}
			err = d.Show(line, frame, a, b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// project keeps a millionth of a unit, which is finer than any capture and keeps the movie small.
func project(v vector, across, up int) movie.Point {
	const steps = 1e6
	return movie.Point{X: math.Round(v[across]*steps) / steps, Y: math.Round(v[up]*steps) / steps}
}

// Check reports options that name no plane or axis.
func (o Options) Check() error {
	plane, up := strings.ToLower(o.Plane), strings.ToLower(o.Up)
	switch {
	case plane != "" && (len(plane) != 2 || strings.Trim(plane, axisNames) != "" || plane[0] == plane[1]):
		return fmt.Errorf("the plane must be xy, zy or xz, not %q", o.Plane)
	case len(up) > 1 || !strings.Contains(axisNames, up):
		return fmt.Errorf("the up axis must be x, y or z, not %q", o.Up)
	case plane != "" && !strings.Contains(plane, up):
		return errors.New("the plane must contain the up axis, since the movie is a view from the side")
	}
	return nil
}

// axes returns the axes that become the movie's x and y.
func (o Options) axes(places [][]vector, d *drawing.Drawing) (across, up int, err error) {
	if err := o.Check(); err != nil {
		return 0, 0, err
	}
	plane, upName := strings.ToLower(o.Plane), strings.ToLower(o.Up)
	if upName == "" && plane != "" && !strings.Contains(plane, "y") {
		upName = "z"
	}
	up = strings.Index(axisNames, cmp.Or(upName, "y"))
	const muchTaller = 1.5
	if body := extent(places[len(places)/2]); upName == "" && body[2] > muchTaller*body[1] {
		d.Warnf("the body is longer along z than along y, which is taken to be up; if z is up, as from Blender, give --up z")
	}
	if plane != "" {
		return strings.Index(axisNames, strings.Replace(plane, axisNames[up:up+1], "", 1)), up, nil
	}
	path := make([]vector, len(places))
	for frame := range places {
		path[frame] = places[frame][0]
	}
	travel, first, second := extent(path), min((up+1)%3, (up+2)%3), max((up+1)%3, (up+2)%3)
	across = first
	if travel[second] > travel[first] {
		across = second
	}
	d.Notef("projected on the plane %c%c, in which the body travels most; --plane chooses another", axisNames[across], axisNames[up])
	return across, up, nil
}

// extent returns the size of the box around some places.
func extent(places []vector) (size vector) {
	for axis := range size {
		low, high := math.Inf(1), math.Inf(-1)
		for _, place := range places {
			if v := place[axis]; !math.IsNaN(v) {
				low, high = min(low, v), max(high, v)
			}
		}
		size[axis] = max(0, high-low)
	}
	return size
}

// startsWithJump reports whether the first step is a large share of the body's size, and far larger than the next.
func startsWithJump(places [][]vector) bool {
	if len(places) < 3 {
		return false
	}
	step := func(frame int) (largest float64) {
		for i := range places[frame] {
			largest = max(largest, distance(places[frame][i], places[frame+1][i]))
		}
		return largest
	}
	const largeShare, farLarger = 0.1, 8
	return step(0) > largeShare*distance(extent(places[0]), vector{}) && step(0) > farLarger*step(1)
}

// frameRate returns the rate that a rounded frame time stands for, or 0 if there is none.
// Taken literally, 0.008333 is 120.005 fps, which is 17 frames off after an hour.
func frameRate(written string) float64 {
	time, err := strconv.ParseFloat(written, 64)
	if err != nil || !(time >= 1/movie.MaxFPS && time <= 1/movie.MinFPS) {
		return 0
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(written), "e")
	_, decimals, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.Atoi(exponent) // 0 if there is none
	lastDigit := math.Pow10(power - len(decimals))
	// As shares of the time: finest allows for a figure cut at four digits and padded with zeros, and coarsest for 0.017 as 60 fps.
	const exact, finest, coarsest = 1e-9, 2e-4, 0.025
	slack := min(max(lastDigit, finest*time), coarsest*time)
	whole := math.Round(1 / time)
	if math.Abs(whole*time-1) < exact {
		return whole
	}
	rates := []float64{24, 30, 60, 90, 120, 240}
	if tellsWholeRatesApart := lastDigit < time*time; tellsWholeRatesApart {
		rates = append(rates, whole, whole*1000/1001)
	}
	for _, rate := range rates {
		if math.Abs(1/rate-time) < slack {
			return rate
		}
	}
	return 1 / time
}
