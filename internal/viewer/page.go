// Package viewer writes self-contained web pages: a player for one movie, and the scores of a corpus.
//
// Everything that a page shows is worked out here and embedded as data. The scripts in web only draw it.
package viewer

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/draw"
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
	builder := newStoryBuilder(clip)
	builder.foundAs = foundAs
	data, err := recording.data(builder)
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

// Summary says how long a movie is, and how much is in it.
func Summary(a *timeline.Analysis) string {
	if a.Frames == 1 {
		return "a scene of " + suggest.Plural(len(a.Objects), "object")
	}
	return fmt.Sprintf("%s at %.5g a second, %s, %s", suggest.Plural(a.Frames, "frame"), a.FPS, suggest.Plural(len(a.Objects), "object"), suggest.Plural(len(a.Events), "event"))
}
