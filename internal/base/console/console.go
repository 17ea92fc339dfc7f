// Package console is the program's standard output and standard error, with the progress that is shown on them.
package console

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"

	"github.com/abigail/abigail/internal/base/termtext"
	"golang.org/x/term"
)

// Stream is standard output or standard error. Whatever a command prints has its control characters
// escaped, in a pipe too, since that may end in a pager or a log. It is safe for concurrent use.
type Stream struct {
	file *os.File

	mutex   sync.Mutex
	escaped *termtext.Writer
	// bar is cleared before anything is printed. It may be nil.
	bar *Bar
}

// The program's two streams.
var Stdout, Stderr = newStream(os.Stdout), newStream(os.Stderr)

func newStream(file *os.File) *Stream {
	return &Stream{file: file, escaped: termtext.NewWriter(file)}
}

func (c *Stream) Write(text []byte) (int, error) { return c.write(c.escaped, text) }

func (c *Stream) write(w io.Writer, text []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bar != nil {
		c.bar.Clear()
	}
	return w.Write(text)
}

// Flush writes what the escaping has held back.
func (c *Stream) Flush() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.escaped.Flush() // an earlier write has reported any failure
}

// IsTerminal reports whether the stream is neither a file nor a pipe.
func (c *Stream) IsTerminal() bool { return term.IsTerminal(int(c.file.Fd())) }

// Verbatim returns a writer that escapes nothing, for text that has the program's own colours, and for data in a pipe.
func (c *Stream) Verbatim() io.Writer { return verbatim{c} }

type verbatim struct{ *Stream }

func (v verbatim) Write(data []byte) (int, error) { return v.write(v.file, data) }

// DefaultWidth is the number of columns where nothing says otherwise.
const DefaultWidth = 80

// Width returns the number of columns to fill, and whether the console is a terminal that can be drawn on.
func (c *Stream) Width() (width int, isTerminal bool) {
	width = DefaultWidth
	if c.IsTerminal() {
		isTerminal = os.Getenv("TERM") != "dumb"
		if columns, _, err := term.GetSize(int(c.file.Fd())); err == nil && columns > 0 {
			width = columns
		}
	}
	if columns, err := strconv.ParseUint(os.Getenv("COLUMNS"), 10, 12); err == nil && columns > 0 {
		width = int(columns)
	}
	return width, isTerminal
}

// Warn prints a warning on standard error.
func Warn(message string) {
	fmt.Fprintln(Stderr, "abigail: warning:", termtext.Line(message))
}

// Complain prints, on one line of standard error, a failure that does not end the run.
func Complain(err error) {
	fmt.Fprintln(Stderr, "abigail:", termtext.Line(err.Error()))
}
