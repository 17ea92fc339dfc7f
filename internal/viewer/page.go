// Package viewer writes self-contained web pages: a player for one movie, and the scores of a corpus.
//
// Everything that a page shows is worked out here and embedded as data. The scripts in web only draw it.
package viewer

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/timeline"
)

//go:embed web
var web embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(web, "web/viewer.html", "web/report.html"))
})

// Joined returns embedded files of a folder called web, end to end. Line ends are made those that a browser hashes, whatever a checkout did to them.
func Joined(web embed.FS, names ...string) string {
	var all strings.Builder
	for _, name := range names {
		text, err := web.ReadFile("web/" + name)
		if err != nil {
			panic(err) // the files are compiled in
		}
		all.Write(text)
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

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

// Kit is the player, for a page that holds more than that. Its script defines the class Player, and starts nothing.
type Kit struct {
	Style  template.CSS
	Script template.JS
	// Markup is the picture with the timeline, and Keys the card that lists the shortcuts.
	Markup, Keys template.HTML
}

// PlayerKit returns the parts of the player.
var PlayerKit = sync.OnceValue(func() Kit {
	return Kit{
		Style:  template.CSS(Joined(web, "base.css", "viewer.css")),
		Script: template.JS(Joined(web, "data.js", "dom.js", "names.js", "stage.js", "timeline.js", "notes.js", "player.js")),
		Markup: template.HTML(Joined(web, "player.html")), Keys: template.HTML(Joined(web, "keys.html")),
	}
})

// ScriptHash returns the source by which a content security policy allows an inline script.
func ScriptHash(script template.JS) string {
	hash := sha256.Sum256([]byte(script))
	return "sha256-" + base64.StdEncoding.EncodeToString(hash[:])
}

// Write writes the page that plays a clip. Objects go by the names that its labels have for them.
func Write(ctx context.Context, w io.Writer, clip Clip) error {
	recording, err := Record(ctx, clip.Drawing, nil)
	if err != nil {
		return err
	}
	clip, foundAs := clip.underLabelledNames()
	teller := newTeller(clip)
	teller.foundAs = foundAs
	data, err := recording.data(teller)
	if err != nil {
		return err
	}
	kit := PlayerKit()
	kit.Script += template.JS(Joined(web, "page.js"))
	return templates().ExecuteTemplate(w, "viewer.html", struct {
		Kit
		Name, Summary, Back, ScriptHash string
		Data                            template.JS
	}{kit, draw.Printable(clip.Drawing.Movie.Name), Summary(clip.Analysis), clip.Back, ScriptHash(kit.Script), template.JS(data)})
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
func (r *Recording) Data(clip Clip) (json.RawMessage, error) { return r.data(newTeller(clip)) }

func (r *Recording) data(t *teller) (json.RawMessage, error) {
	story, err := json.Marshal(t.tell())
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

// Summary says how long a movie is, and how much is in it.
func Summary(a *timeline.Analysis) string {
	if a.Frames == 1 {
		return "a scene of " + suggest.Plural(len(a.Objects), "object")
	}
	return fmt.Sprintf("%s at %.5g a second, %s, %s", suggest.Plural(a.Frames, "frame"), a.FPS, suggest.Plural(len(a.Objects), "object"), suggest.Plural(len(a.Events), "event"))
}
