// Package coded finds coders' files and reads them, whichever of the formats they are in.
package coded

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/base/textenc"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/boris"
	"github.com/abigail/abigail/internal/study/annotation/eaf"
	"github.com/abigail/abigail/internal/study/annotation/elantab"
	"github.com/abigail/abigail/internal/study/annotation/textgrid"
)

// maxBytes is the size of the largest file that is read.
const maxBytes = 64 << 20

// Extensions returns the endings of coders' files, the most trusted first. BORIS writes .textGrid.
func Extensions() []string {
	return []string{".eaf", ".TextGrid", ".textGrid", ".tsv", ".tab", ".txt", ".csv"}
}

// rank returns the place of a path's extension among the [Extensions], or -1.
func rank(path string) int {
	return slices.IndexFunc(Extensions(), func(e string) bool { return strings.EqualFold(e, filepath.Ext(path)) })
}

// Is reports whether a path has the extension of a coder's file.
func Is(path string) bool { return rank(path) >= 0 }

// ClipOf returns the NAME of a path such as folder/NAME.eaf or NAME.labels.csv.
func ClipOf(path string) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:] // an export names files as on the coder's machine
	return annotation.Clean(strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".labels"))
}

// Below returns the coders' files below a folder, by the path of their folder relative to it, and clip.
func Below(folder string) (map[string]string, error) { return below(folder, Is) }

// LabelsBelow is [Below] for labels files in our own format.
func LabelsBelow(folder string) (map[string]string, error) {
	return below(folder, func(path string) bool { return strings.HasSuffix(path, clips.LabelsSuffix) })
}

func below(folder string, wanted func(path string) bool) (map[string]string, error) {
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(relative string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return clips.Located(filepath.Join(folder, relative), err)
		case relative != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || !wanted(relative):
			return nil
		}
		clip := filepath.Join(filepath.Dir(relative), ClipOf(relative))
		if known, ok := found[clip]; !ok || rank(relative) < rank(known) {
			found[clip] = filepath.Join(folder, relative)
		}
		return nil
	})
	return found, err
}

// Read reads a coder's file. Its content decides the format, and failing that its extension.
func Read(path string, columns *annotation.Columns) (*annotation.Document, error) {
	data, err := bounded.ReadFile(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data, columns)
}

// Parse is [Read] for a file that is already in memory.
func Parse(path string, data []byte, columns *annotation.Columns) (d *annotation.Document, err error) {
	const headBytes = 200
	head, _ := textenc.UTF8(data[:min(len(data), headBytes)]) // a fault shows again in the format's own reader
	has := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(head, []byte(mark)) })
	}
	isXML := has("<?xml", "<ANNOTATION_DOCUMENT")
	isPraat := has("ooTextFile", "ooBinaryFile", "Praat chronological")
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case isPraat, !isXML && extension == ".textgrid":
		d, err = textgrid.Decode(data)
	case isXML, extension == ".eaf":
		d, err = eaf.Decode(data)
	default:
		d, err = decodeTable(data, columns)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

// decodeTable reads a table as BORIS's if it has that header, unless the user has said where things stand.
func decodeTable(data []byte, columns *annotation.Columns) (*annotation.Document, error) {
	if columns == nil || columns.Begin == 0 {
		if d, err := boris.Decode(data); !errors.Is(err, boris.ErrOtherTable) {
			return d, err
		}
	}
	return elantab.Decode(data, columns)
}

// ByClip splits an export of several files into a document for each. Any other document is the one for fallback.
func ByClip(d *annotation.Document, fallback string) map[string]*annotation.Document {
	if !slices.ContainsFunc(d.Tiers, func(t annotation.Tier) bool { return t.File != "" }) {
		return map[string]*annotation.Document{fallback: d}
	}
	parts, clashes := map[string]*annotation.Document{}, map[string]error{}
	for _, tier := range d.Tiers {
		clip := ClipOf(tier.File)
		if parts[clip] == nil {
			parts[clip] = &annotation.Document{Notes: d.Notes}
		}
		parts[clip].Tiers = append(parts[clip].Tiers, tier)
		if first := parts[clip].Tiers[0].File; first != tier.File {
			clashes[clip] = fmt.Errorf("%s and %s are for clips of the same name; export them apart", first, tier.File)
		}
	}
	for clip, clash := range clashes {
		for i := range parts[clip].Tiers {
			parts[clip].Tiers[i].Err = clash
		}
	}
	return parts
}
