package process

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/textenc"
)

// maxLine is the length in bytes of the longest line of a stream.
const maxLine = 64 << 10

// reply ends the answer to a line.
type reply struct {
	Time float64 `json:"time"`
	// Kind is "ready", or "error" for a line that was refused and changed nothing.
	Kind string `json:"kind"`
	Line int    `json:"line"`
	// Next is when the next landmark or threshold is due, if nothing happens before it.
	Next       *float64   `json:"next"`
	Error      string     `json:"error,omitempty"`
	Note       string     `json:"note,omitempty"`
	Quantities []*Reading `json:"quantities,omitempty"`
}

// stream is an engine that a program drives.
type stream struct {
	*engine
	// predicates gives the arity of those that the domain tests.
	predicates fields.Names
	arity      []int
}

// Stream reads events as JSON lines, and writes the changes that each brings before it reads the next. Every answer
// ends with a line of kind "ready" or "error", and one is written before any input. A bad line, of which refuse is
// told, does not end the stream.
func (d *Domain) Stream(ctx context.Context, name string, in io.Reader, out io.Writer, refuse func(error)) error {
	buffered := bufio.NewWriter(out)
	defer buffered.Flush()
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	s := d.newStream(ctx, func(c Change) {
		c.Time = roundOff(c.Time)
		_ = encoder.Encode(c) // the writer keeps its error for the next flush
	})
	answer := func(r reply) error {
		if r.Time = roundOff(s.now); !math.IsInf(s.wait, 1) {
			r.Next = new(roundOff(s.now + s.wait))
		}
		return errors.Join(encoder.Encode(r), buffered.Flush())
	}
	if err := errors.Join(s.settle(), answer(reply{Kind: "ready"})); err != nil {
		return err
	}
	lines := decoded(in)
	for number := 1; ctx.Err() == nil; number++ {
		line, err := readLine(lines)
		if err == io.EOF {
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return fmt.Errorf("%s: %w", name, err)
		}
		r, err := s.respond(line, err)
		if r.Line = number; r.Error != "" {
			refuse(fmt.Errorf("%s:%d: %s", name, number, r.Error))
		}
		if err != nil {
			r.Kind, r.Error, err = "error", err.Error(), fmt.Errorf("%s:%d: %w", name, number, err)
		}
		if err := errors.Join(err, answer(r)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (d *Domain) newStream(ctx context.Context, emit func(Change)) *stream {
	s := &stream{engine: newEngine(ctx, d, emit), predicates: fields.Names{Kind: "predicate"}}
	for _, p := range d.processes {
		for _, pre := range p.preconditions {
			if s.predicates.Add(pre.predicate) == len(s.arity) {
				s.arity = append(s.arity, len(pre.roles))
			}
		}
	}
	for _, o := range d.objects {
		made, _, _ := d.instantiate(o) // Read has tried it
		s.admit(made)
	}
	s.assertGiven()
	return s
}

// decoded converts a stream that has a byte order mark. It waits for no more than the first byte of any other,
// because the driver may not send more until it has an answer.
func decoded(in io.Reader) *bufio.Reader {
	raw := bufio.NewReaderSize(in, maxLine)
	if first, _ := raw.Peek(1); len(first) == 0 || 0 < first[0] && first[0] <= unicode.MaxASCII {
		return raw
	}
	return bufio.NewReaderSize(textenc.Reader(raw), maxLine)
}

// readLine returns the next line. One that is too long is passed over, and gives [bufio.ErrBufferFull].
func readLine(r *bufio.Reader) ([]byte, error) {
	line, err := r.ReadSlice('\n')
	for rest := err; rest == bufio.ErrBufferFull; {
		_, rest = r.ReadSlice('\n')
	}
	if err == io.EOF && len(line) > 0 {
		err = nil
	}
	return line, err
}

// respond acts on one line. An error is one after which the engine cannot go on.
func (s *stream) respond(line []byte, tooLong error) (reply, error) {
	if tooLong != nil {
		return reply{Kind: "error", Error: fmt.Sprintf("the line is longer than %d KiB", maxLine>>10)}, nil
	}
	if len(bytes.TrimSpace(line)) == 0 {
		return reply{Kind: "ready"}, nil
	}
	var in input
	err := jsonfile.Decode("the line", line, &in)
	if located, ok := errors.AsType[*jsonscan.Error](err); ok {
		err = fmt.Errorf("column %d: %s", located.Column, strings.NewReplacer("the file", "the line", "a file", "a line").Replace(located.Cause))
	}
	var kind eventKind
	var act func()
	if err == nil {
		kind, err = in.kind()
	}
	if err == nil {
		act, err = s.plan(kind, in)
	}
	if err != nil {
		return reply{Kind: "error", Error: err.Error()}, nil
	}
	if in.Time != nil {
		if err := s.advance(*in.Time); err != nil {
			return reply{}, err
		}
	}
	act()
	r, err := reply{Kind: "ready", Note: s.note(kind)}, s.settle()
	if in.Event == "query" && err == nil {
		r.Quantities = s.readings()
	}
	return r, err
}

// note tells a driver why a basic event had no effect, if that is because no process looks for it.
func (s *stream) note(kind eventKind) string {
	tested := func(predicate string) bool { return slices.Contains(implyingPredicates(predicate), kind.predicate) }
	if kind.predicate == "" || slices.ContainsFunc(s.predicates.List, tested) {
		return ""
	}
	return fmt.Sprintf("no precondition tests %s; this domain tests %s", kind.predicate, cmp.Or(strings.Join(s.predicates.List, ", "), "nothing"))
}
