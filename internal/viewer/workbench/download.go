package workbench

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/tidy"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/export"
	"github.com/abigail/abigail/internal/study/features"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/timeline"
)

// order is what a download is to hold.
type order struct {
	// form is the extension of the files, in small letters and without its dot.
	form    string
	compact bool
}

// download sends what the commands export, render, view and perceive would write: for one clip a file, and for all an archive.
func (s *Server) download(w http.ResponseWriter, r *http.Request) (err error) {
	query := r.URL.Query()
	o, name, chosen := order{query.Get("form"), query.Has("compact")}, s.folder.Title(), s.library.all()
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

func (o order) extension() string {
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

func (s *Server) writeClip(ctx context.Context, w io.Writer, c *state, o order) (warnings []string, err error) {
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

// archive is a zip file, with a last entry for whatever its reader should know.
type archive struct {
	*zip.Writer
	warnings []string
}

func (a *archive) add(name string, data []byte) error {
	earliest := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // that the format knows; the clock would change the bytes
	entry, err := a.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: earliest})
	if err == nil {
		_, err = entry.Write(data)
	}
	return err
}

func (a *archive) finish() error {
	if a.warnings != nil {
		if err := a.add("warnings.txt", []byte(strings.Join(a.warnings, "\n")+"\n")); err != nil {
			return err
		}
	}
	return a.Close()
}

// piece is a clip's share of an archive.
type piece struct {
	record   batch.Record
	file     []byte
	result   *perceiver.Result
	warnings []string
}

// eachPiece makes the pieces side by side, and hands them on in order. A clip that fails gives a piece that says so.
func (s *Server) eachPiece(ctx context.Context, chosen []*clip, into *archive, fill func(*state, *piece) error, take func(piece) error) error {
	return batch.Each(ctx, chosen, s.options.Jobs, func(ctx context.Context, c *clip) (p piece) {
		now, err := s.library.state(ctx, c)
		if err == nil {
			if p.record, err = now.record(), now.failure; err == nil {
				err = batch.Recovering(func() error { return fill(now, &p) })
			}
		}
		if err != nil {
			p.record.Failure = s.folder.Relative(err.Error())
			p.result, p.warnings = nil, []string{p.record.Name + " failed: " + p.record.Failure}
		}
		return p
	}, func(_ *clip, p piece) error {
		into.warnings = append(into.warnings, p.warnings...)
		return take(p)
	})
}

func (s *Server) writeClips(ctx context.Context, w io.Writer, chosen []*clip, o order) error {
	all := &archive{Writer: zip.NewWriter(w)}
	err := s.eachPiece(ctx, chosen, all, func(c *state, p *piece) (err error) {
		var file bytes.Buffer
		p.warnings, err = s.writeClip(ctx, &file, c, o)
		p.file = file.Bytes()
		return err
	}, func(p piece) error {
		if p.record.Failure != "" {
			return nil
		}
		return all.add(p.record.Name+o.extension(), p.file)
	})
	return cmp.Or(err, all.finish())
}

func (s *Server) writeTables(ctx context.Context, w io.Writer, chosen []*clip) error {
	all, lexicon := &archive{Writer: zip.NewWriter(w)}, s.verbs.current().lexicon
	options := &tidy.Options{Lexicon: annotation.LexiconVerbs(lexicon)}
	names := export.TableFiles(options)
	buffers, files := make([]bytes.Buffer, len(names)), make([]io.Writer, len(names))
	for i := range buffers {
		files[i] = &buffers[i]
	}
	provenance := batch.Provenance{Command: "serve", Version: s.options.Version, Build: batch.Build(), Settings: map[string]string{}, LexiconHash: lexicon.Hash()}
	tables, err := export.BeginTables(options, provenance, files, func(warning string) { all.warnings = append(all.warnings, warning) })
	if err != nil {
		return err
	}
	err = s.eachPiece(ctx, chosen, all, func(c *state, p *piece) (err error) {
		source := predicates.New(c.observed)
		p.result = &perceiver.Result{Analysis: c.analysis, Features: features.Of(source, c.analysis.Objects, c.analysis.Events)}
		p.result.Verdicts, err = c.vocabulary.lexicon.Verdicts(source, nil)
		return err
	}, func(p piece) error { return tables.Add(p.record, p.result) })
	for i := 0; err == nil && i < len(names); i++ {
		err = all.add(names[i], buffers[i].Bytes())
	}
	return cmp.Or(err, all.finish())
}

// picture sends a small drawing of one frame.
func (s *Server) picture(w http.ResponseWriter, r *http.Request) error {
	now, err := s.library.stateOf(r.Context(), r.URL.Query().Get("clip"))
	if err != nil {
		return err
	}
	frame, _ := strconv.Atoi(r.URL.Query().Get("frame")) // the first, unless another is named
	if now.failure != nil {
		return now.failure
	} else if err := checkFrame(now.movie, frame); err != nil {
		return err
	}
	const width, height, margin, line = 128, 72, 5, 1.1
	drawing, canvas := now.shown().Drawing, draw.New(width, height)
	shot := drawing.Shoot(drawing.Bounds(timeline.Span{Start: frame, End: frame}), draw.Rect{W: width, H: height}, margin, line)
	shot.Floor(canvas, true)
	shot.Actors(canvas, frame)
	w.Header().Set("Content-Type", "image/svg+xml")
	w.Header().Set("Cache-Control", "private, max-age=86400") // its address names the observation
	return canvas.WriteSVG(w)
}
