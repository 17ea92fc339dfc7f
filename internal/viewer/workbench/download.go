package workbench

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/export"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/timeline"
)

// downloadForm says what a download is to hold.
type downloadForm struct {
	// form is the extension of the files, in small letters and without its dot.
	form    string
	compact bool
}

// download sends what the commands export, render, view and perceive would write: for one clip a file, and for all an archive.
func (s *Server) download(w http.ResponseWriter, r *http.Request) (err error) {
	query := r.URL.Query()
	o, name, chosen := downloadForm{query.Get("form"), query.Has("compact")}, s.folder.Title(), s.library.all()
	var one *state
	if query.Has("clip") {
		if one, err = s.library.stateOf(r.Context(), query.Get("clip")); err != nil {
			return err
		}
		name, chosen = one.name, []*clip{one.clip}
	}
	var body bytes.Buffer
	switch {
	case o.form == "csv":
		name, err = name+"-tables.zip", s.writeTables(r.Context(), &body, chosen)
	case o.extension() == "":
		err = fmt.Errorf("there is no download in the form %.20q", o.form)
	case one != nil:
		name += o.extension()
		_, err = s.writeClip(r.Context(), &body, one, o)
	default:
		name, err = name+"-"+o.form+".zip", s.writeClips(r.Context(), &body, chosen, o)
	}
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Set("Abigail-Name", url.PathEscape(name)) // which a script can read more easily
	w.Write(body.Bytes())                                // a page that has gone needs no answer
	return nil
}

func (o downloadForm) extension() string {
	switch o.form {
	case "eaf", "textgrid", "vtt":
		return export.Format(o.form).Extension()
	case "json":
		return ".analysis.json" // so that it is not saved over its movie
	case "svg", "pdf", "png", "html":
		return "." + o.form
	}
	return ""
}

func (s *Server) writeClip(ctx context.Context, w io.Writer, c *state, o downloadForm) (warnings []string, err error) {
	if c.failure != nil {
		return nil, c.failure
	}
	switch o.form {
	case "json":
		return nil, (&perceiver.Result{Analysis: c.analysis}).Write(w)
	case "html":
		shown := c.shown()
		return nil, withFootage(ctx, c.seen, shown, func() error { return viewer.Write(ctx, w, shown) })
	case "svg", "pdf", "png":
		return nil, writeFigure(ctx, w, c, o.extension())
	}
	timelines := export.Timelines{
		Format: export.Format(o.form), Lexicon: annotation.LexiconVerbs(c.vocabulary.lexicon), Compact: o.compact,
		Version: s.options.Version, Date: time.Unix(0, 0).UTC(), Dir: path.Dir(c.path),
	}
	data, warnings, err := timelines.EncodeClip(clips.File{Name: c.name, Path: c.path}, c.film.sha256, c.analysis)
	if err == nil {
		_, err = w.Write(data)
	}
	return warnings, err
}

func (c *state) record() batch.Record {
	r := batch.Record{Name: c.name, Input: c.path}
	if c.film != nil {
		r.InputSHA256 = c.film.sha256
	}
	if c.corrections != nil {
		r.CorrectionsSHA256 = batch.SumOfData(c.corrections)
	}
	return r
}

// writeFigure draws the key frames above the timeline, across two columns of a journal.
func writeFigure(ctx context.Context, w io.Writer, c *state, extension string) error {
	shown := viewer.Seen(c.movie, c.observed, viewer.Shown(c.analysis, c.vocabulary.lexicon, nil))
	f := figure.Figure{Drawing: shown.Drawing, Analysis: shown.Analysis, Frames: timeline.Span{End: c.analysis.Frames - 1}, Width: 2 * figure.ColumnWidth}
	return withFootage(ctx, c.seen, shown, func() (err error) {
		var canvas *draw.Canvas
		if c.analysis.Frames == 1 {
			canvas, err = f.Reel().Canvas(0)
		} else {
			canvas, err = f.Strip(nil)
		}
		if err != nil {
			return err
		}
		return canvas.Writer(extension, draw.PrintScale)(w)
	})
}
