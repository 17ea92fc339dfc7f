// Package userfile reads the small files that users write, such as lexicons, storyboards and devices, and saves examples for them to edit.
package userfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/internal/base/textenc"
	"github.com/abigail/abigail/internal/clips"
)

// File is the name and content of a file.
type File struct {
	Name string
	Data []byte
}

// Read reads the file at a path, or standard input for "-". It stops just beyond [fields.MaxBytes], so that the decoder can refuse a larger file in its own words.
func Read(path string, stdin io.Reader) (File, error) {
	name, source := clips.StdinName, stdin
	if path != clips.Stdin {
		file, err := os.Open(path)
		if err != nil {
			return File{}, clips.Located(path, err)
		}
		defer file.Close()
		name, source = path, file
	}
	data, err := io.ReadAll(io.LimitReader(source, fields.MaxBytes+1))
	return File{name, data}, clips.Located(name, err)
}

// Save writes files into a folder, and lists their paths. It replaces nothing: a copy may have been edited.
func Save(folder string, list io.Writer, files ...File) error {
	for _, file := range files {
		path := filepath.Join(folder, file.Name)
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s is already there; move it, or save to another folder", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return clips.Located(path, err)
		}
	}
	for _, file := range files {
		path := filepath.Join(folder, file.Name)
		if err := atomicfile.WriteBytes(path, file.Data); err != nil {
			return err
		}
		fmt.Fprintln(list, path)
	}
	return nil
}

// MaxLexiconFile is the size of the longest lexicon in the widest encoding, in bytes.
const MaxLexiconFile = 16 << 20

// ReadLexicons reads files of definitions, in any of the usual encodings.
func ReadLexicons(paths []string) ([]events.File, error) {
	var files []events.File
	for _, path := range paths {
		data, err := bounded.ReadFile(path, MaxLexiconFile)
		if err != nil {
			return nil, err
		}
		data, _, err = textenc.Decode(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		files = append(files, events.File{Name: path, Text: string(data)})
	}
	return files, nil
}
