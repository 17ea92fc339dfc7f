package main

import (
	"io"
	"os"
	"sync"

	"github.com/abigail/abigail/internal/base/termtext"
	"golang.org/x/term"
)

// console is standard output or standard error. Whatever a command prints has its control characters
// escaped, in a pipe too, since that may end in a pager or a log. It is safe for concurrent use.
type console struct {
	file *os.File

	mutex   sync.Mutex
	escaped *termtext.Writer
	// bar is cleared before anything is printed. It may be nil.
	bar *progressBar
}

var stdout, stderr = newConsole(os.Stdout), newConsole(os.Stderr)

func newConsole(file *os.File) *console {
	return &console{file: file, escaped: termtext.NewWriter(file)}
}

func (c *console) Write(text []byte) (int, error) { return c.write(c.escaped, text) }

func (c *console) write(w io.Writer, text []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bar != nil {
		c.bar.clear()
	}
	return w.Write(text)
}

func (c *console) flush() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.escaped.Flush() // an earlier write has reported any failure
}

func (c *console) isTerminal() bool { return term.IsTerminal(int(c.file.Fd())) }

// verbatim is a console that escapes nothing, for text that has the program's own colours, and for data in a pipe.
type verbatim struct{ *console }

func (v verbatim) Write(data []byte) (int, error) { return v.write(v.file, data) }
