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

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/timeline"
)

//go:embed web
var web embed.FS

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(web, "web/*.html")) })

// joined returns embedded files end to end. Line ends are made those that a browser hashes, whatever a checkout did to them.
func joined(names ...string) string {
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
	Remark   string  `json:"remark"`
	Colour   string  `json:"colour"`
	Agent    bool    `json:"agent"`
	Segments []int   `json:"segments"`
	Outlines [][]int `json:"outlines"`
}

// Write writes the page that plays a clip.
func Write(ctx context.Context, w io.Writer, clip Clip) error {
	teller := newTeller(clip)
	story, err := json.Marshal(teller.tell())
	if err != nil {
		return err
	}
	data, err := newHead(ctx, clip.Stage, story)
	if err != nil {
		return err
	}
	data.Labelled = clip.Labels != nil
	for _, a := range clip.Stage.Actors {
		data.Actors = append(data.Actors, actor{draw.Printable(a.Name), teller.remark(a), a.Colour.Hex(), a.Agent, append([]int{}, a.Segments...), append([][]int{}, a.Outlines...)})
	}
	// Marshal escapes <, > and &, so no name can end the script element that holds the data.
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	script := joined("data.js", "dom.js", "names.js", "stage.js", "timeline.js", "notes.js", "player.js")
	hash := sha256.Sum256([]byte(script))
	return templates().ExecuteTemplate(w, "viewer.html", struct {
		Name, Summary, Back, ScriptHash string
		Style                           template.CSS
		Script, Data                    template.JS
	}{
		draw.Printable(clip.Stage.Movie.Name), summary(clip.Analysis), clip.Back, "sha256-" + base64.StdEncoding.EncodeToString(hash[:]),
		template.CSS(joined("base.css", "viewer.css")), template.JS(script), template.JS(encoded),
	})
}

func newHead(ctx context.Context, s *depict.Stage, story []byte) (*head, error) {
	m := s.Movie
	world := s.Bounds(timeline.Span{End: len(m.Frames) - 1})
	g := newGrid(world)
	h := &head{Frames: len(m.Frames), FPS: m.FPS, Segments: len(m.Frames[0]), Actors: []actor{}}
	h.Width, h.Height = g.point(draw.Pt(world.Max.X, world.Min.Y))
	if !m.Ground.Absent {
		_, y := g.point(draw.Pt(world.Min.X, m.Ground.Level))
		h.Floor = &y
	}
	for layer := range draw.Hues {
		h.LayerColours = append(h.LayerColours, depict.LayerColour(layer).Hex())
	}
	if s.Source != nil && len(m.Frames) <= MostSourceFrames {
		var err error
		if h.Source, err = newSource(s.Source, len(m.Frames), g); err != nil {
			return nil, err
		}
	}
	all, err := record(ctx, s, g)
	if err != nil {
		return nil, err
	}
	h.pack(story, all)
	return h, nil
}

func summary(a *timeline.Analysis) string {
	if a.Frames == 1 {
		return "a scene of " + suggest.Plural(len(a.Objects), "object")
	}
	return fmt.Sprintf("%s at %.5g a second, %s, %s", suggest.Plural(a.Frames, "frame"), a.FPS, suggest.Plural(len(a.Objects), "object"), suggest.Plural(len(a.Events), "event"))
}
