package workbench

import (
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"sync"

	"github.com/abigail/abigail/internal/viewer"
)

//go:embed web
var web embed.FS

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(web, "web/workbench.html")) })

// kit is the player with the workbench's own styles and scripts after its own.
var kit = sync.OnceValue(func() viewer.Kit {
	k := viewer.PlayerKit()
	k.Style += template.CSS(viewer.Joined(web, "workbench.css"))
	k.Script += template.JS(viewer.Joined(web, "server.js", "parts.js", "library.js", "clips.js", "upload.js", "review.js", "marking.js",
		"picker.js", "corrections.js", "clip.js", "editor.js", "trial.js", "verbs.js", "score.js", "workbench.js"))
	return k
})

func (s *Server) page(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; script-src '%s'; style-src 'unsafe-inline'; img-src 'self' data:; "+
		"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'", viewer.ScriptHash(kit().Script)))
	pageTemplate().Execute(w, struct { // it fails only if the browser has gone
		viewer.Kit
		Title, Lexicon string
		MaxUpload      int64
	}{kit(), s.folder.Title(), s.verbs.name, s.options.MaxUpload})
}
