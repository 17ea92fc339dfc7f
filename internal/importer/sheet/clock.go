package sheet

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

var timeHeadings = []string{"time", "timems", "times", "timesec", "timeseconds", "timestamp", "timestampms", "timestamps", "timestampsec", "t", "ms", "seconds"}

// These find the unit in a heading such as time_ms or "Time (s)".
var (
	inMilliseconds = regexp.MustCompile(`(?i)(^|[ _.(\[])(ms|msec|milliseconds)\b`)
	inSeconds      = regexp.MustCompile(`(?i)(^|[ _.(\[])(s|sec|seconds)\b`)
)

// clock puts a table's rows on frames, by their frame numbers, or else their times, or else their order.
// Until all rows are read, each has a moment, which is whichever of those it gives.
type clock struct {
	// The columns are -1 if absent.
	frameColumn, timeColumn int
	timeHeading             string
	// times has the time of each moment, or NaN.
	times map[float64]float64
}

func newClock(header []string) *clock {
	c := &clock{frameColumn: column(header, frameHeadings...), timeColumn: column(header, timeHeadings...), times: map[float64]float64{}}
	if c.timeColumn >= 0 {
		c.timeHeading = header[c.timeColumn]
	}
	return c
}

func (c *clock) isGiven() bool { return c.frameColumn >= 0 || c.timeColumn >= 0 }

// read returns a row's moment. Beside a frame number, a time that is no number is passed over.
func (c *clock) read(s *Sheet, r row, header []string) (moment float64, err error) {
	time := math.NaN()
	if c.timeColumn >= 0 {
		if time, err = s.parse(r.cells[c.timeColumn]); err != nil || math.IsInf(time, 0) {
			time = math.NaN()
		}
	}
	switch {
	case c.frameColumn >= 0:
		frame, err := s.frame(r, c.frameColumn, header)
		moment = float64(frame)
		if err != nil {
			return 0, err
		}
	case c.timeColumn < 0:
		moment = float64(len(c.times))
	case !(time >= 0):
		return 0, r.errorf("the time %.40q is not a number from 0 up; give seconds or milliseconds, or a column of frames", r.cells[c.timeColumn])
	default:
		moment = time
	}
	c.times[moment] = time
	return moment, nil
}

// frames returns the frame of each moment, and gives the drawing its length and any rate that the times show.
func (c *clock) frames(d *drawing.Drawing) (map[float64]int, error) {
	moments := slices.Sorted(maps.Keys(c.times))
	numbers := moments
	if !c.isGiven() {
		d.Notef("no column gives a frame or a time, so each row is the next frame")
	} else if c.frameColumn < 0 {
		numbers = countSteps(moments, d)
	}
	last := len(moments) - 1
	if numbers[last] >= movie.MaxFrames {
		return nil, fmt.Errorf("the times span more than the limit of %d frames", movie.MaxFrames)
	}
	if step := (c.times[moments[last]] - c.times[moments[0]]) / (numbers[last] - numbers[0]); step > 0 {
		c.setRate(step, d)
	}
	frames := make(map[float64]int, len(moments))
	for i, moment := range moments {
		frames[moment] = int(numbers[i])
	}
	d.Frames = int(numbers[last]) + 1
	return frames, nil
}

// countSteps numbers times by their usual step, so that a frame without a row leaves a gap. Times of day start at frame 0.
func countSteps(times []float64, d *drawing.Drawing) []float64 {
	numbers := make([]float64, len(times))
	if len(times) == 1 {
		return numbers
	}
	steps := make([]float64, len(times)-1)
	for i := range steps {
		steps[i] = times[i+1] - times[i]
	}
	usual := median.Low(slices.Clone(steps))
	for i, step := range steps {
		numbers[i+1] = numbers[i] + max(1, math.Round(step/usual))
	}
	mean, drift := (times[len(steps)]-times[0])/numbers[len(steps)], 0.0
	start := math.Round(times[0] / mean)
	if start >= movie.MaxFrames {
		start = 0
	}
	for i, time := range times {
		drift = max(drift, math.Abs((time-times[0])/mean-numbers[i]))
		numbers[i] += start
	}
	if drift > 1 {
		d.Warnf("the times are uneven, so on one even rate some rows are up to %.0f frames early or late", math.Ceil(drift))
	}
	return numbers
}

// setRate takes the unit from the heading, or else from the step: no video has a frame a second, or a thousand.
func (c *clock) setRate(step float64, d *drawing.Drawing) {
	unit, perSecond := "seconds", 1.0
	switch {
	case inSeconds.MatchString(c.timeHeading):
	case inMilliseconds.MatchString(c.timeHeading) || step > 1:
		unit, perSecond = "milliseconds", 1000
	case step == 1:
		return // it counts frames
	}
	if rate, _ := strconv.ParseFloat(fmt.Sprintf("%.4g", perSecond/step), 64); (movie.Overrides{FPS: rate}).Check() == nil {
		d.FPS = rate
		d.Notef("the column %.40q is read as %s, which gives %g fps; --fps changes that", c.timeHeading, unit, rate)
	}
}
