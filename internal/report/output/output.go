// Package output sends a command's results to files or to standard output, and refuses a path that would cost an input.
package output

import (
	"bufio"
	"encoding/json"
	"io"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/movie"
)

// IsStdout reports whether the value of a flag such as --out means standard output.
func IsStdout(path string) bool { return path == "" || path == "-" || path == "/dev/stdout" }

// Write sends text or JSON to the file that --out names, whole or not at all, or else to standard output.
func Write(path string, fill func(io.Writer) error) error {
	if !IsStdout(path) {
		return atomicfile.Write(path, fill)
	}
	return writeBuffered(console.Stdout, fill)
}

// WriteData is [Write] for a format in which an escape would change the meaning. Only a terminal gets it escaped.
func WriteData(path string, fill func(io.Writer) error) error {
	if IsStdout(path) && !console.Stdout.IsTerminal() {
		return writeBuffered(console.Stdout.Verbatim(), fill)
	}
	return Write(path, fill)
}

func writeBuffered(w io.Writer, fill func(io.Writer) error) error {
	buffered := bufio.NewWriter(w)
	if err := fill(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// WriteMovie writes a movie to a file, gzipped if the path ends in .gz.
func WriteMovie(path string, m *movie.Movie) error {
	return atomicfile.Write(path, atomicfile.Zipped(path, func(w io.Writer) error { return movie.Write(w, m) }))
}

// JSON writes a result as indented JSON.
func JSON[T any](w io.Writer, result T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
