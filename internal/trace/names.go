package trace

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// names calls each thing by its colour and shape. Those that look alike are numbered in their order.
func names(things []sighted) []string {
	all, count := make([]string, len(things)), map[string]int{}
	for i, thing := range things {
		if all[i] = shapeWord(thing.Kind, thing.view); thing.Colour.A > 0 {
			all[i] = colourWord(thing.Colour) + "-" + all[i]
		}
		count[all[i]]++
	}
	numbers := map[string]int{}
	for i, name := range all {
		if numbers[name]++; count[name] > 1 {
			all[i] = fmt.Sprintf("%s-%d", name, numbers[name])
		}
	}
	return all
}

// colourWord returns the nearest of the eleven basic colour terms of English, or cyan.
func colourWord(c color.NRGBA) string {
	r, g, b := float64(c.R)/255, float64(c.G)/255, float64(c.B)/255
	value, chroma := max(r, g, b), max(r, g, b)-min(r, g, b)
	hue := math.Mod(360+math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b)*180/math.Pi, 360) // degrees from red
	neutral, reddish, pale := chroma < 0.13, hue < 14 || hue >= 340, value > 0.75 && chroma < 0.45*value
	switch {
	case neutral && value < 0.25:
		return "black"
	case neutral && value > 0.88:
		return "white"
	case neutral:
		return "grey"
	case reddish && pale:
		return "pink"
	case reddish:
		return "red"
	case hue < 45 && value < 0.78:
		return "brown"
	case hue < 42:
		return "orange"
	case hue < 70:
		return "yellow"
	case hue < 168:
		return "green"
	case hue < 195:
		return "cyan"
	case hue < 255:
		return "blue"
	case hue < 310 || value < 0.7:
		return "purple"
	}
	return "pink"
}

// The measures of a shape are shares, taken from the smallest rectangle around it.
const (
	// slender is the width over the length below which a shape is a bar.
	slender = 0.2
	// A rectangle fills all of its rectangle, a disc π/4 and a triangle half.
	boxFill, triangleFill = 0.88, 0.6
	// roundness is the least distance from the middle to a disc's rim over the greatest, and discCorners the fewest corners on that rim.
	roundness, discCorners = 0.8, 8
	// upright is the sine of the steepest tilt that still looks level or plumb.
	upright = 0.1
)

// shapeWord says what a thing looks like, with y down.
func shapeWord(kind track.Kind, view movie.Frame) string {
	if kind == track.Figure {
		return "figure"
	}
	lines := slices.DeleteFunc(slices.Clone(view), func(s movie.Segment) bool { return !s.Seen() })
	hull := geom.HullOf(lines)
	along, length, width := hull.Rectangle()
	if width <= slender*length {
		return barWord(kind, along)
	}
	box, reach := movie.Bounds(lines), slender*width/2
	middle := geom.Centre(box)
	drawnAt := func(y float64) bool {
		return !slices.ContainsFunc([]float64{0.3, 0.5, 0.7}, func(share float64) bool {
			return geom.DistanceTo(lines, movie.Point{X: box.Min.X + share*(box.Max.X-box.Min.X), Y: y}) > reach
		})
	}
	outer, open := 0.0, false
	for i, p := range hull {
		q := hull[(i+1)%len(hull)]
		outer = max(outer, p.Sub(middle).Len())
		open = open || geom.DistanceTo(lines, p.Add(q).Scale(0.5)) > reach
	}
	switch fill, top, bottom := hull.Area()/(length*width), drawnAt(box.Min.Y), drawnAt(box.Max.Y); {
	case open && top && !bottom && fill > triangleFill:
		return "table"
	case open && bottom && !top && fill > triangleFill:
		return "cup"
	case open:
		return "shape"
	case len(hull) >= discCorners && hull.Depth(middle) > roundness*outer:
		return "ball"
	case fill > boxFill:
		return "box"
	case fill < triangleFill:
		return "triangle"
	}
	return "shape"
}

func barWord(kind track.Kind, along movie.Point) string {
	switch {
	case kind != track.Still:
		return "bar"
	case math.Abs(along.Y) < upright:
		return "shelf"
	case math.Abs(along.X) < upright:
		return "wall"
	}
	return "slope"
}
