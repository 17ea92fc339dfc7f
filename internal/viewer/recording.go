package viewer

import (
	"context"
	"encoding/json"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/timeline"
)

// head is the data of a player's page. It is Head in web/data.js.
type head struct {
	Frames       int               `json:"frames"`
	FPS          float64           `json:"fps"`
	Segments     int               `json:"segments"`
	Width        int32             `json:"width"`
	Height       int32             `json:"height"`
	Floor        *int32            `json:"floor"`
	Actors       []actor           `json:"actors"`
	LayerColours []string          `json:"layerColours"`
	Labelled     bool              `json:"labelled"`
	Zipped       bool              `json:"zipped"`
	Story        string            `json:"story"`
	Series       map[string]string `json:"series"`
	Source       *source           `json:"source"`
}

type actor struct {
	Name     string  `json:"name"`
	Short    string  `json:"short"`
	Remark   string  `json:"remark"`
	Colour   string  `json:"colour"`
	Agent    bool    `json:"agent"`
	Segments []int   `json:"segments"`
	Outlines [][]int `json:"outlines"`
}

// Recording is the pictures and mechanics of every frame: the costly part of a player's data, which neither labels nor verbs change.
type Recording struct {
	head   head
	series map[string][]byte
}

// Record solves every frame. An earlier recording, if there is one, must be of the same footage, and spares decoding that again.
func Record(ctx context.Context, s *depict.Drawing, earlier *Recording) (_ *Recording, err error) {
	m := s.Movie
	world := s.Bounds(timeline.Span{End: len(m.Frames) - 1})
	g := newGrid(world)
	h := head{Frames: len(m.Frames), FPS: m.FPS, Segments: len(m.Frames[0])}
	h.Width, h.Height = g.point(draw.Pt(world.Max.X, world.Min.Y))
	if !m.Ground.Absent {
		_, y := g.point(draw.Pt(world.Min.X, m.Ground.Level))
		h.Floor = &y
	}
	if s.Source != nil && len(m.Frames) <= MostSourceFrames {
		if earlier != nil && earlier.head.Source != nil && earlier.head.Frames == h.Frames {
			h.Source = new(*earlier.head.Source)
		} else if h.Source, err = newSource(s.Source, len(m.Frames)); err != nil {
			return nil, err
		}
		h.Source.place(s.Source.Box, g)
	}
	series, layers, err := record(ctx, s, g)
	if err != nil {
		return nil, err
	}
	const mostLayerColours = 40 // beyond which no eye tells them apart
	for layer := range max(1, min(layers, mostLayerColours)) {
		h.LayerColours = append(h.LayerColours, depict.LayerHue(layer).Hex())
	}
	return &Recording{h, series}, nil
}

// Data returns the Head of web/data.js for a clip whose drawing was recorded. Objects go by the analysis's names.
func (r *Recording) Data(clip Clip) (json.RawMessage, error) { return r.data(newStoryBuilder(clip)) }

func (r *Recording) data(t *storyBuilder) (json.RawMessage, error) {
	story, err := json.Marshal(t.build())
	if err != nil {
		return nil, err
	}
	h, abridger := r.head, lanes.Abridger(t.Analysis.Objects)
	h.pack(story, r.series)
	h.Labelled, h.Actors = t.Labels != nil, []actor{}
	for _, a := range t.Drawing.Actors {
		h.Actors = append(h.Actors, actor{
			Name: draw.Printable(a.Name), Short: draw.Printable(abridger.Replace(a.Name)), Remark: t.remark(a), Colour: a.Colour.Hex(),
			Agent: a.Agent, Segments: jsonrows.List(a.Segments), Outlines: jsonrows.List(a.Outlines),
		})
	}
	// Marshal escapes <, > and &, so no name can end the script element that holds the data.
	return json.Marshal(h)
}
