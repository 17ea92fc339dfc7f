package timeline

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/timebase"
)

// usualFPS is the rate where neither the labels nor a movie give one.
const usualFPS = 30

// For returns the labels as those of a movie of that rate and length, of which either is 0 if it is not known.
// The movie supplies what the labels leave out. Labels at another rate are converted by time, unless they have
// as many frames as the movie: then they count the same frames. Frames still differs from the movie's if the
// labels are for a longer or shorter one. l is not changed.
func (l *Labels) For(fps float64, frames int) *Labels {
	fitted := *l
	fps, frames = max(fps, 0), max(frames, 0)
	fitted.FPS, fitted.Events = cmp.Or(l.FPS, fps, usualFPS), slices.Clone(l.Events)
	fitted.dateEvents()
	if fps > 0 && timebase.RateOf(fps) != timebase.RateOf(fitted.FPS) {
		scale := fps / fitted.FPS
		sameLength := math.Abs(float64(l.Frames)*scale-float64(frames)) <= max(scale, 1)
		if l.Frames == 0 || l.Frames != frames {
			fitted.retime(scale)
			fitted.FPS = fps
		} else if !sameLength {
			fitted.Warnings = append(slices.Clip(l.Warnings),
				fmt.Sprintf("the labels say %g fps and the movie %g, but both have %d frames, so they are compared frame by frame", l.FPS, fps, frames))
			fitted.FPS = fps
		}
		if sameLength {
			fitted.Frames = frames
		}
	}
	if fitted.Frames = cmp.Or(fitted.Frames, frames); fitted.Frames == 0 {
		fitted.Frames = fitted.lastFrame() + 1
	}
	return &fitted
}

// dateEvents gives each event that has no key the middle of its stretch for one, and a period.
func (l *Labels) dateEvents() {
	rate := timebase.RateOf(l.FPS)
	for i := range l.Events {
		switch e := &l.Events[i]; {
		case !e.undated:
		case e.Period != nil:
			e.Key = rate.Frame((e.Period.Start + e.Period.End) / 2)
		default:
			e.Key, e.Period = (e.Start+e.End)/2, &Period{rate.Millis(e.Start), rate.Millis(e.End + 1)}
		}
		l.Events[i].undated = false
	}
}

// retime converts to a rate that is scale times as high. It changes Events in place, and no other list.
func (l *Labels) retime(scale float64) {
	frame := func(f int) int { return int(min(math.Round(float64(f)*scale), maxFrame)) }
	span := func(s Span) Span { return Span{frame(s.Start), max(frame(s.Start), frame(s.End+1)-1)} }
	l.Frames, l.Relations, l.Unscored = frame(l.Frames), slices.Clone(l.Relations), slices.Clone(l.Unscored)
	for i := range l.Events {
		e := &l.Events[i]
		// A key is known only to half of one of the labels' frames, which may be several of the movie's.
		e.Key, e.Slack = frame(e.Key), int(min((float64(e.Slack)+0.5)*scale, maxFrame))
		if e.Span != nil {
			e.Span = new(span(*e.Span))
		}
	}
	l.Objects = slices.Clone(l.Objects)
	for i, o := range l.Objects {
		l.Objects[i].Boxes = slices.Clone(o.Boxes)
		for k, box := range o.Boxes {
			l.Objects[i].Boxes[k][0] = math.RoundToEven(box[0] * scale)
		}
	}
	for i, r := range l.Relations {
		l.Relations[i].Span = span(r.Span)
	}
	for i, u := range l.Unscored {
		l.Unscored[i].Span = span(u.Span)
	}
}

// lastFrame returns the latest frame at which something is labelled.
func (l *Labels) lastFrame() (last int) {
	for _, e := range l.Events {
		if last = max(last, e.Key); e.Span != nil {
			last = max(last, e.End)
		}
	}
	for _, r := range l.Relations {
		last = max(last, r.End)
	}
	return last
}
