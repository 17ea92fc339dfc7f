// Package gallery writes a web page with pictures of a formula's matches.
package gallery

import (
	"bytes"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"sync"

	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/timeline"
)

// MostPictured is the number of matches for which a gallery has pictures. It lists the others.
const MostPictured = 200

//go:embed gallery.html
var galleryText string

var galleryPage = sync.OnceValue(func() *template.Template { return template.Must(template.New("gallery").Parse(galleryText)) })

// Gallery is a page of a formula's matches.
type Gallery struct {
	Formula string
	Clips   int
	Matches []match
}

type match struct {
	Clip string
	timeline.Event
	// Picture is an SVG figure, or empty.
	Picture template.HTML
}

// Add lists the events of a clip.
func (g *Gallery) Add(name string, c viewer.Clip) (err error) {
	for _, e := range c.Analysis.Events {
		shown := match{Clip: name, Event: e}
		if len(g.Matches) < MostPictured {
			if shown.Picture, err = picture(c, e); err != nil {
				return err
			}
		}
		g.Matches = append(g.Matches, shown)
	}
	return nil
}

// picture draws an event at its start, key and end.
func picture(c viewer.Clip, e timeline.Event) (template.HTML, error) {
	const width = 640
	alone := *c.Analysis
	alone.Events = []timeline.Event{e}
	f := figure.Figure{Drawing: c.Drawing, Analysis: &alone, Frames: timeline.Span{End: alone.Frames - 1}, Width: width}
	for _, role := range e.Roles {
		f.Objects = append(f.Objects, role.Object)
	}
	canvas, err := f.Strip(slices.Compact([]int{e.Start, e.Key, e.End}))
	if err != nil {
		return "", err
	}
	var svg bytes.Buffer
	err = canvas.WriteSVG(&svg)
	return template.HTML(svg.String()), err // the canvas escapes all text
}

// Write writes the page.
func (g *Gallery) Write(w io.Writer) error { return galleryPage().Execute(w, g) }
