package workbench

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"
	"time"

	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/tidy"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/export"
	"github.com/abigail/abigail/internal/study/features"
	"github.com/abigail/abigail/internal/study/perceiver"
)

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

func (s *Server) writeClips(ctx context.Context, w io.Writer, chosen []*clip, o downloadForm) error {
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
