package footage

import (
	"bufio"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// report is what ffmpeg's log says of its input.
type report struct {
	// format is the name of the container's reader, such as "matroska,webm".
	format string
	// seconds is the length, or 0 if it is not stated.
	seconds float64
	// width, height and the rates are those of the first video stream, or 0. The mean rate is frames over length,
	// and the base rate is ffmpeg's guess at one on which all frames fall.
	width, height      int
	meanRate, baseRate float64
	// complaint is the first error, and damaged says that the container's reader gave one.
	complaint string
	damaged   bool
}

// logLine is a line under "-loglevel level+info": who speaks, if anyone, then the level and the text.
var (
	logLine    = regexp.MustCompile(`^(?:\[(\S+) @ \w+\] )*\[(\w+)\] (.*)$`)
	inputLine  = regexp.MustCompile(`^Input #0, (\S+), from `)
	lengthLine = regexp.MustCompile(`^  Duration: (\d+):(\d+):([\d.]+),`)
	streamLine = regexp.MustCompile(`^ {2,4}Stream #0:\d+\S*: Video: .*?, (\d+)x(\d+)\b`)
	streamRate = regexp.MustCompile(`, ([\d.]+)(k?) (fps|tbr)\b`)
)

// readReport reads a log to its end. It calls described once, when the input has been described or never will be.
func readReport(log io.Reader, described func(report)) report {
	var r report
	inputOver := false
	for lines := bufio.NewScanner(log); lines.Scan(); {
		parts := logLine.FindStringSubmatch(lines.Text())
		if parts == nil {
			continue
		}
		switch speaker, level, text := parts[1], parts[2], parts[3]; {
		case level == "error" || level == "fatal":
			fromContainer := r.format != "" && speaker == r.format
			if r.complaint == "" || fromContainer && !r.damaged {
				r.complaint = strings.TrimRight(text, ". ")
			}
			r.damaged = r.damaged || fromContainer
		case inputOver:
		case strings.HasPrefix(text, "Stream mapping:"), strings.HasPrefix(text, "Output #"):
			inputOver = true
			described(r)
		default:
			r.describe(text)
		}
	}
	if !inputOver {
		described(r)
	}
	_, _ = io.Copy(io.Discard, log) // after a line too long to scan, ffmpeg must not be left waiting
	return r
}

func (r *report) describe(text string) {
	number := func(digits string) float64 {
		value, _ := strconv.ParseFloat(digits, 64)
		return min(value, math.MaxInt32)
	}
	if parts := inputLine.FindStringSubmatch(text); parts != nil {
		r.format = parts[1]
	}
	if parts := lengthLine.FindStringSubmatch(text); parts != nil {
		r.seconds = 3600*number(parts[1]) + 60*number(parts[2]) + number(parts[3])
	}
	parts := streamLine.FindStringSubmatch(text)
	if parts == nil || r.width > 0 || strings.Contains(text, "(attached pic)") {
		return
	}
	r.width, r.height = int(number(parts[1])), int(number(parts[2]))
	for _, rate := range streamRate.FindAllStringSubmatch(text, -1) {
		value := number(rate[1])
		if rate[2] == "k" {
			value *= 1000
		}
		if rate[3] == "fps" {
			r.meanRate = value
		} else {
			r.baseRate = value
		}
	}
}

// even reports whether the frames seem to be evenly spaced.
func (r report) even() bool {
	return sameRate(r.meanRate, r.baseRate)
}
