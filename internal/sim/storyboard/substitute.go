package storyboard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
)

var (
	jsonString  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^"\$([\pL_][\pL\pN_-]*)"$`) })
)

// patchwork is a storyboard's text with a condition's values put in. It knows where in the file each piece is written.
type patchwork struct {
	text []byte
	// origins has the place in the file at which each line of the text begins.
	origins []jsonscan.Position
}

// add puts a piece that is written at a place on lines of its own, and returns the place at which it ends.
func (p *patchwork) add(piece []byte, at jsonscan.Position) jsonscan.Position {
	for i, line := range bytes.Split(piece, []byte("\n")) {
		if i > 0 {
			at = jsonscan.Position{Line: at.Line + 1, Column: 1}
		}
		p.text, p.origins = append(append(p.text, line...), '\n'), append(p.origins, at)
		at.Column += utf8.RuneCount(line)
	}
	return at
}

func (p *patchwork) origin(at jsonscan.Position) jsonscan.Position {
	start := p.origins[min(at.Line, len(p.origins))-1]
	return jsonscan.Position{Line: start.Line, Column: start.Column + at.Column - 1}
}

// substitute puts a row's values in the place of each "$column". If the row is in the same file, written is that row.
func substitute(file string, data []byte, row Condition, written jsonscan.Value) (*patchwork, error) {
	out, done, here := new(patchwork), 0, jsonscan.Position{Line: 1, Column: 1}
	for _, at := range jsonString().FindAllIndex(data, -1) {
		match := placeholder().FindSubmatch(data[at[0]:at[1]])
		if match == nil {
			continue
		}
		column := string(match[1])
		here = out.add(data[done:at[0]], here)
		value, known := row.cell(column)
		if !known {
			return nil, fmt.Errorf(`%s:%d: "$%s" needs a column %q in the table of conditions%s`, file,
				here.Line, column, column, suggest.Hint(column, slices.Sorted(maps.Keys(row))))
		}
		if cell := member(written, column); cell.Line > 0 {
			out.add(value, cell.Position)
		} else {
			var compact bytes.Buffer
			if err := json.Compact(&compact, value); err != nil {
				return nil, fmt.Errorf("%s: column %q: %w", file, column, err)
			}
			out.add(compact.Bytes(), here)
		}
		if len(out.text) > 2*maxBytes {
			return nil, fmt.Errorf("%s: with its conditions put in, the storyboard is over the limit of %d MiB", file, 2*maxBytes>>20)
		}
		done, here.Column = at[1], here.Column+utf8.RuneCount(match[0])
	}
	out.add(data[done:], here)
	return out, nil
}

// decode reads the storyboard, and gives each thing, agent and step its line in the file.
func (p *patchwork) decode(file string, b *Storyboard) error {
	if err := jsonfile.Decode(file, p.text, b); err != nil {
		if fault, ok := errors.AsType[*jsonscan.Error](err); ok {
			return jsonscan.InFile(file, p.origin(fault.Position).Errorf("%s", fault.Cause))
		}
		return err
	}
	root := scan(p.text)
	for i, thing := range member(root, "things").Items {
		b.Things[i].Line = p.origin(thing.Position).Line
	}
	for i, agent := range member(root, "agents").Items {
		b.Agents[i].Line = p.origin(agent.Position).Line
	}
	p.number(b.Steps, member(root, "steps"))
	return nil
}

func (p *patchwork) number(steps []Step, list jsonscan.Value) {
	for i, step := range list.Items {
		steps[i].Line = p.origin(step.Position).Line
		for j, track := range member(step, "tracks").Items {
			p.number(steps[i].Tracks[j], track)
		}
	}
}

// scan returns the values of a text that has been decoded once already, with their places.
func scan(data []byte) jsonscan.Value {
	scanner := jsonscan.New(bytes.NewReader(data))
	defer scanner.Release()
	scanner.MaxValues = len(data)
	root, _ := scanner.Value() // decoding would have met any fault
	return root
}

// member returns the value of an object under a key in any letter case, or else the zero Value.
func member(object jsonscan.Value, key string) (found jsonscan.Value) {
	for _, item := range object.Items {
		if item.Key == key || found.Key == "" && strings.EqualFold(item.Key, key) {
			found = item
		}
	}
	return found
}
