package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// MostKeys is the most panels that a strip can have: one for each letter.
const MostKeys = 26

const (
	// usualKeys is the most panels that a strip picks for itself, but for those that fill its last row.
	usualKeys = 6
	// stripRows is the most rows of supports, and of events, beneath a strip.
	stripRows = 12
	// fewActors is the most objects whose names fit into the smallest panels.
	fewActors = 5
	// trailSeconds is how far back a thing's way is dotted: long enough for a throw.
	trailSeconds = 1
)

// Strip returns the figure for a paper: lettered key frames above the timeline.
// The keys are in ascending order; with none, it picks its own.
func (f *Figure) Strip(keys []int) (*draw.Canvas, error) {
	if keys == nil {
		columns := f.columns(f.world(f.Frames))
		keys = f.keyFrames(columns, roundUp(usualKeys, columns))
	}
	var frames []timeline.Span
	for _, key := range keys {
		frames = append(frames, timeline.Span{Start: key, End: key})
	}
	world, gap := f.world(frames...), 0.5*f.size()
	rows := (len(keys) + f.columns(world) - 1) / f.columns(world)
	columns := (len(keys) + rows - 1) / rows
	width := (f.Width - 2*f.margin() - gap*float64(columns-1)) / float64(columns)
	height := heightFor(world, width, f.size(), 0.4, min(1.35, 16*f.size()/width))

	c := draw.New(f.Width, 0)
	c.Title = "Key frames of " + f.title()
	y, heading := f.margin(), 1.35*f.size()
	if f.Analysis == nil {
		heading = 0
	}
	var panels []*depict.NamePlacer
	for row := range rows {
		for i := row * columns; i < min((row+1)*columns, len(keys)); i++ {
			panel := draw.Rect{X: f.margin() + float64(i%columns)*(width+gap), Y: y + heading, W: width, H: height}
			placer, err := f.panel(c, panel, world, keys, i)
			if err != nil {
				return nil, err
			}
			panels = append(panels, placer)
		}
		y += heading + height + gap
	}
	if f.Analysis != nil {
		depict.WriteNames(c, panels...)
		c.Title += ", above a timeline of its support and events"
		chart := f.newChart(y+1.5*f.size(), stripRows)
		chart.guides(c, keys)
		y = chart.draw(c) + gap
	}
	c.Height = math.Ceil(y - gap + f.margin())
	return c, nil
}

// columns returns how many panels fit side by side, each wide enough for its heading and high enough to be read.
func (f *Figure) columns(world movie.Box) int {
	size := world.Max.Sub(world.Min)
	const narrowest, crowded, widest, lowest = 10, 15, 17, 5 // a panel's width, and its height, in units of the font's size
	const mostColumns = 6
	least := f.size() * max(narrowest, min(lowest*size.X/max(size.Y, size.X/10), widest))
	if len(f.Drawing.Actors) > fewActors {
		least = max(least, crowded*f.size())
	}
	return max(1, min(int(f.Width/least), mostColumns))
}

func (f *Figure) panel(c *draw.Canvas, panel draw.Rect, world movie.Box, keys []int, i int) (*depict.NamePlacer, error) {
	shot := f.Drawing.Shoot(world, panel, 0.75*f.size(), 0.115*f.size())
	if err := shot.Source(c, keys[i]); err != nil {
		return nil, err
	}
	if f.Analysis != nil {
		f.heading(c, panel, keys, i)
		if i > 0 {
			back := int(min(trailSeconds*f.Drawing.Movie.FPS, float64(keys[i]-keys[i-1])))
			shot.Trails(c, timeline.Span{Start: keys[i] - back, End: keys[i]})
		}
	}
	marks, err := f.paint(c, shot, keys[i])
	c.Rect(panel, draw.Style{Stroke: draw.Rule, Width: hairline})
	return shot.NamePlacer(keys[i], f.size(), marks), err
}

func letter(i int) string { return string(rune('a' + i)) }

// heading writes a panel's letter, the verbs whose key frame it shows, and that frame's number.
func (f *Figure) heading(c *draw.Canvas, panel draw.Rect, keys []int, i int) {
	var verbs []string
	frame := keys[i]
	for _, event := range f.events() {
		miss := distance(event.Key, frame)
		shown := miss <= f.alike() && !slices.ContainsFunc(keys, func(key int) bool { return distance(event.Key, key) < miss })
		if shown && !slices.Contains(verbs, event.Verb) {
			verbs = append(verbs, event.Verb)
		}
	}
	at, number := draw.Pt(panel.X, panel.Y-0.4*f.size()), strconv.Itoa(frame)
	write := func(text string, font draw.Font) {
		if text != "" {
			c.Text(at, text, font)
			at.X += font.Width(text) + 0.45*f.size()
		}
	}
	write(letter(i), draw.Font{Size: f.size(), Bold: true})
	write(f.font().Shorten(strings.Join(verbs, ", "), panel.Right()-at.X-f.font().Width(number)-f.size()), f.font())
	if len(verbs) == 0 && at.X+f.font().Width("frame "+number) < panel.Right() {
		number = "frame " + number
	}
	write(number, draw.Font{Size: f.size(), Colour: draw.Grey})
}

// guides marks each panel's frame on the timeline. Letters that would collide move apart, and a bent line leads to each.
func (c *chart) guides(canvas *draw.Canvas, keys []int) {
	room := 0.95 * c.size()
	places := make([]float64, len(keys))
	for i, key := range keys {
		places[i] = c.x(key)
		if i > 0 {
			places[i] = max(places[i], places[i-1]+room)
		}
	}
	for i, limit := len(keys)-1, c.plot.Right(); i >= 0; i, limit = i-1, places[i]-room {
		places[i] = min(places[i], limit)
	}
	for i, key := range keys {
		x, top := c.x(key), c.plot.Y-0.4*c.size()
		canvas.Path([]draw.Point{draw.Pt(places[i], top), draw.Pt(x, c.plot.Y+0.1*c.size()), draw.Pt(x, c.plot.Bottom())},
			draw.Style{Stroke: draw.Grey.Mix(draw.White, 0.45), Width: hairline, Dash: 1.5})
		canvas.Text(draw.Pt(places[i], top-0.3*c.size()), letter(i), draw.Font{Size: c.size(), Bold: true, Anchor: draw.Middle})
	}
}
