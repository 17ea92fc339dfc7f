package clips

import (
	"bytes"
	"io"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/base/textenc"
)

// Kind is what a JSON file says it is: the word between "abigail-" and the version in its "format" field.
type Kind string

// The kinds that matter when looking for inputs. A movie need not state its format, so it may be Unstated.
const (
	Unstated    Kind = ""
	Movie       Kind = "movie"
	Analysis    Kind = "analysis"
	Labels      Kind = "labels"
	Manifest    Kind = "manifest"
	Corrections Kind = "corrections"
)

// HeadBytes is how much of a file is searched for its format.
const HeadBytes = 32 << 10

// KindOf looks at the start of a file. One that cannot be read is Unstated.
func KindOf(path string) Kind { return KindIn(filetree.Tree{}, path) }

// KindIn is [KindOf] for a path in a tree.
func KindIn(tree filetree.Tree, path string) Kind {
	file, err := tree.OpenRegular(path)
	if err != nil {
		return Unstated
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, HeadBytes)) // what could be read may be enough
	return KindOfData(head)
}

// KindOfData is [KindOf] for a file that is already in memory.
func KindOfData(data []byte) Kind {
	head := data[:min(len(data), HeadBytes)]
	if bytes.HasPrefix(head, []byte(textenc.GzipMagic)) {
		return Unstated
	}
	if bytes.IndexByte(head[:min(len(head), 4)], 0) >= 0 {
		head = bytes.ReplaceAll(head, []byte{0}, nil) // enough to read ASCII in UTF-16
	}
	for _, value := range bytes.Split(head, []byte(`"format"`))[1:] { // a manifest's settings have that key too
		rest, ours := bytes.CutPrefix(bytes.TrimLeft(value, ": \t\r\n"), []byte(`"abigail-`))
		if kind, _, versioned := bytes.Cut(rest, []byte("/")); ours && versioned {
			return Kind(kind)
		}
	}
	return Unstated
}
