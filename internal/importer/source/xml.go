package source

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/abigail/abigail/internal/importer/drawing"
)

// Limits on an XML file.
const (
	// MaxDepth is how deeply elements may nest.
	MaxDepth = 256
	// maxElements bounds the elements of one file.
	maxElements = 10_000_000
	// maxEntityLength bounds an entity that a file declares. They hold namespaces and styles.
	maxEntityLength = 1000
	// maxEntityGrowth bounds the bytes that entities add to a file.
	maxEntityGrowth = 64 << 20
)

// Element is an XML element. Names are without their namespaces.
type Element struct {
	Name       string
	Line       int
	Text       string
	Attributes []xml.Attr
	Children   []*Element
}

// Get returns an attribute's value, or "".
func (e *Element) Get(name string) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name {
			return strings.TrimSpace(attribute.Value)
		}
	}
	return ""
}

// Child returns the first child of that name, or an empty element.
func (e *Element) Child(name string) *Element {
	for _, child := range e.Children {
		if child.Name == name {
			return child
		}
	}
	return &Element{}
}

// Errorf returns an error at the element's line.
func (e *Element) Errorf(format string, args ...any) error {
	return LineError(e.Line, format, args...)
}

// LineError returns an error that starts with a line number.
func LineError(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

var entityDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<!ENTITY\s+([\w.:-]+)\s+(?:"([^"&]*)"|'([^'&]*)')\s*>`)
})

// ParseXML returns the root of a text that is already UTF-8, whatever it declares.
// Only entities that stand for plain text are expanded, and nothing is fetched.
// The tree is charged to the allowance before it is made.
func ParseXML(text []byte, allowance *drawing.Allowance) (*Element, error) {
	const cellsPerElement, cellsPerAttribute = 6, 3
	elements := bytes.Count(text, []byte("<")) - bytes.Count(text, []byte("</"))
	if err := allowance.ReserveCells(cellsPerElement*int64(elements) + cellsPerAttribute*int64(bytes.Count(text, []byte("=")))); err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	decoder.Entity = map[string]string{"nbsp": " "}
	open := []*Element{{}}
	contents := [][]byte{nil}
	for count := 0; ; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if err == io.EOF && len(open[0].Children) > 0 {
			return open[0].Children[0], nil
		}
		if err != nil {
			return nil, xmlFault(err)
		}
		last := len(open) - 1
		switch token := token.(type) {
		case xml.StartElement:
			count++
			if count > maxElements || len(open) > MaxDepth {
				return nil, LineError(line, "over the limit of %d elements, or of %d levels of nesting", maxElements, MaxDepth)
			}
			child := &Element{Name: token.Name.Local, Line: line, Attributes: token.Attr}
			open[last].Children = append(open[last].Children, child)
			open = append(open, child)
			contents = append(contents, nil)
		case xml.EndElement:
			open[last].Text = string(bytes.TrimSpace(contents[last]))
			open, contents = open[:last], contents[:last]
		case xml.CharData:
			contents[last] = append(contents[last], token...)
		case xml.Directive:
			if err := declareEntities(decoder.Entity, token, bytes.Count(text, []byte("&"))); err != nil {
				return nil, LineError(line, "%w", err)
			}
		}
	}
}

func declareEntities(entities map[string]string, directive []byte, uses int) error {
	for _, match := range entityDeclaration().FindAllSubmatch(directive, -1) {
		value := string(match[2]) + string(match[3])
		if len(value) > maxEntityLength || int64(uses)*int64(len(value)) > maxEntityGrowth {
			return fmt.Errorf("the entity %q is over the limit of %d bytes, or of %d MiB in all", match[1], maxEntityLength, maxEntityGrowth>>20)
		}
		entities[string(match[1])] = value
	}
	return nil
}

func xmlFault(err error) error {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case err == io.EOF:
		return errors.New("this is not XML: it has no elements")
	case !ok:
		return err
	case strings.Contains(syntax.Msg, "EOF"):
		return LineError(syntax.Line, "the file ends too soon: it is truncated, or a closing tag is missing")
	}
	return LineError(syntax.Line, "bad XML: %s", syntax.Msg)
}
