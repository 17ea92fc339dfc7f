// Package export turns the results of a batch into files for linguists' tools.
package export

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/eaf"
	"github.com/abigail/abigail/internal/study/annotation/textgrid"
	"github.com/abigail/abigail/internal/study/annotation/vtt"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/abigail/abigail/timeline"
)

// Format is a kind of file that holds one clip.
type Format string

// The formats for one clip.
const (
	EAF      Format = "eaf"
	TextGrid Format = "textgrid"
	VTT      Format = "vtt"
)

// Extension returns the ending of the format's files.
func (f Format) Extension() string {
	if f == TextGrid {
		return ".TextGrid"
	}
	return "." + string(f)
}

// Timelines says how to write a file for each clip.
type Timelines struct {
	Format  Format
	Lexicon []annotation.Verb
	Version string
	Date    time.Time
	// Blank leaves the answers out. Video links an EAF file to an MP4 file of the same name.
	Blank, Video bool
	// Compact picks [annotation.Coding.Compact] for the layout.
	Compact bool
	// Dir is the folder of the files, from which an EAF file leads to the video that it was made from.
	Dir string
}

// Source returns the path from Dir to an input that is a video, or "".
func (t *Timelines) Source(file clips.File) string {
	if t.Format != EAF || !footage.IsVideo(file.Path) {
		return ""
	}
	dir, _ := filepath.Abs(t.Dir) // Rel fails in turn
	video, _ := filepath.Abs(file.Path)
	if relative, err := filepath.Rel(dir, video); err == nil {
		return filepath.ToSlash(relative)
	}
	return filepath.Base(file.Path) // on another drive; ELAN then asks where it is
}

// Encode returns the file for the analysis of an input.
func (t *Timelines) Encode(in *batch.Input, a *timeline.Analysis) ([]byte, error) {
	data, warnings, err := t.EncodeClip(in.File, in.Sum(), a)
	in.Warnings = append(in.Warnings, warnings...)
	return data, err
}

// EncodeClip is [Timelines.Encode] outside a batch, for an input whose SHA-256 is sum.
func (t *Timelines) EncodeClip(file clips.File, sum string, a *timeline.Analysis) (data []byte, warnings []string, err error) {
	coding, err := annotation.FromAnalysis(a, t.Lexicon)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if t.Blank {
		coding = coding.Blank()
	}
	settings, err := jsonrows.Compact(a.Settings)
	if err != nil {
		return nil, nil, err
	}
	rate := timebase.RateOf(a.FPS)
	properties := []annotation.Property{
		{Name: "version", Value: t.Version}, {Name: "input_sha256", Value: sum}, {Name: "lexicon_hash", Value: a.LexiconHash},
		{Name: "frame_rate", Value: rate.String()}, {Name: "frames", Value: strconv.Itoa(a.Frames)},
		{Name: "duration_ms", Value: fmt.Sprint(coding.Duration)}, {Name: "settings", Value: string(settings)},
	}
	if a.Corrections != nil {
		properties = append(properties, annotation.Property{Name: "corrections", Value: a.Corrections.String()})
	}
	if t.Format == VTT {
		return vtt.Encode(coding, rate.Millis(a.Frames-1), properties), nil, nil
	}
	document := coding.Layout()
	if t.Compact {
		document = coding.Compact(t.Blank)
	}
	if t.Format == TextGrid {
		if !t.Blank || len(document.Tiers) == 0 { // Praat cannot open a grid without tiers
			document.Tiers = append(document.Tiers, coding.KeyTier())
		}
		return textgrid.Encode(document), nil, nil
	}
	header := eaf.Header{Date: t.Date, Properties: properties, Video: t.Source(file)}
	switch isGIF := strings.EqualFold(filepath.Ext(header.Video), ".gif"); {
	case isGIF && !t.Video:
		warnings = append(warnings, file.Path+": ELAN may not play a GIF; convert it to NAME.mp4 beside the .eaf file, and link that with --video")
	case t.Video && (isGIF || header.Video == ""):
		header.Video = annotation.ASCII(file.Name) + ".mp4"
		if header.Video != file.Name+".mp4" {
			warnings = append(warnings, fmt.Sprintf("%s: ELAN may not find a video with such a name, so call it %s", file.Path, header.Video))
		}
	}
	return eaf.Encode(document, header), warnings, nil
}

// SetUp makes a batch write a file for each clip into its folder, with tiers for the perceiver's verbs.
func (t *Timelines) SetUp(b *batch.Batch, p *perceiver.Perceiver) {
	t.Lexicon = annotation.LexiconVerbs(p.Options.Lexicon)
	if p.Options.Verbs != nil {
		for i := range t.Lexicon {
			t.Lexicon[i].Minor = false // a verb that was asked for always has tiers
		}
	}
	if t.Format == EAF {
		b.Provenance.Settings["date"] = t.Date.Format(time.RFC3339)
	}
	t.Dir, b.Basis = b.Dir, t.Source
	b.Extension, b.Editable = t.Format.Extension(), t.Format != VTT
	b.Make = func(ctx context.Context, in *batch.Input) ([]byte, error) {
		result, err := p.Perceive(ctx, in)
		if err != nil {
			return nil, err
		}
		return t.Encode(in, result.Analysis)
	}
}

// Date reads the --date flag, or else the value of SOURCE_DATE_EPOCH. It never looks at the clock, so that a rerun gives the same bytes.
func Date(flag, epoch string) (time.Time, error) {
	if flag == "" {
		const epochBits = 37 // which keeps the year to four digits
		seconds, err := strconv.ParseUint(cmp.Or(epoch, "0"), 10, epochBits)
		if err != nil {
			return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q, which is not a number of seconds since 1970", epoch)
		}
		return time.Unix(int64(seconds), 0).UTC(), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if date, err := time.Parse(layout, flag); err == nil && date.Year() > 0 {
			return date, nil
		}
	}
	return time.Time{}, usage.Errorf("--date: write it as 2030-01-31 or 2030-01-31T12:00:00Z")
}
