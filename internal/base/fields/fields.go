// Package fields checks the meaning of a decoded JSON file, and reports a fault at the line and column of its field.
package fields

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/base/textenc"
	"golang.org/x/text/unicode/norm"
)

const (
	// MaxBytes is the size of the largest file.
	MaxBytes = 4 << 20
	// MaxName is the length of the longest name, in characters.
	MaxName = 100
	// mostListed is how many names a message lists in full.
	mostListed = 12
)

// Path leads from the top of a file to a value, by keys and list indices.
type Path []string

// Key returns the path of a member of the object at p.
func (p Path) Key(key string) Path { return append(slices.Clip(p), key) }

// Item returns the path of an item of the list at p.
func (p Path) Item(index int) Path { return p.Key(strconv.Itoa(index)) }

// Checker keeps the first fault that is found in a file.
type Checker struct {
	name string
	top  jsonscan.Value
	err  error
}

// Header is embedded in the type of a whole file.
type Header struct {
	Format *string `json:"format"`
}

// Decode reads a file whose "format" field, if it has one, must have the given value.
func Decode[T any](name string, data []byte, format string, into *T) (*Checker, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: the file is larger than %d MiB; is it in the format %s?", name, MaxBytes>>20, format)
	}
	if bytes.HasPrefix(data, []byte(textenc.GzipMagic)) {
		return nil, fmt.Errorf("%s: the file is gzipped, as a movie may be; plain JSON in the format %s is needed here", name, format)
	}
	c := &Checker{name: name}
	if err := jsonfile.Decode(name, data, &c.top); err != nil {
		return nil, err
	}
	// A file of another format is better told so than told of its first unknown key.
	if stated := c.top.Member("format"); stated.Kind == jsonscan.String && stated.Text != format {
		return nil, c.Errorf(Path{"format"}, "the format is %q, where %q is needed", stated.Text, format)
	}
	return c, jsonfile.DecodeValue(name, c.top, into)
}

// Err returns the first fault.
func (c *Checker) Err() error { return c.err }

// Failed reports whether there has been a fault.
func (c *Checker) Failed() bool { return c.err != nil }

// Failf records a fault, unless there has been one.
func (c *Checker) Failf(at Path, format string, args ...any) {
	if c.err == nil {
		c.err = c.Errorf(at, format, args...)
	}
}

// Errorf returns an error at a value, or at the nearest one around it if the file leaves it out.
func (c *Checker) Errorf(at Path, format string, args ...any) error {
	value := c.top
	for _, step := range at {
		inner := value.Member(step)
		if index, err := strconv.Atoi(step); err == nil && value.Kind == jsonscan.List && 0 <= index && index < len(value.Items) {
			inner = value.Items[index]
		}
		if inner.Line == 0 {
			break
		}
		value = inner
	}
	return jsonscan.InFile(c.name, value.Errorf(format, args...))
}

// Count checks the length of the list at a path.
func (c *Checker) Count(at Path, count, least, most int) {
	if count < least {
		c.Failf(at, "%q needs at least %s", at[len(at)-1], suggest.Plural(least, "item"))
	} else if count > most {
		c.Failf(at, "%q has %d items; the limit is %d", at[len(at)-1], count, most)
	}
}

// Each checks the length of a list and reads its items. It stops at the first fault, so that each can rely on all before it.
func Each[T any](c *Checker, at Path, items []T, least, most int, read func(Path, T)) {
	c.Count(at, len(items), least, most)
	for i := 0; i < len(items) && !c.Failed(); i++ {
		read(at.Item(i), items[i])
	}
}

// Text checks that a string can be printed on one line.
func (c *Checker) Text(at Path, text string) {
	if utf8.RuneCountInString(text) > MaxName || strings.ContainsFunc(text, unicode.IsControl) {
		c.Failf(at, "a name is one line of at most %d characters", MaxName)
	}
}

// Names numbers the things of one kind in the order in which they are declared.
// Two ways to encode the same accented letters are one name.
type Names struct {
	// Kind is what a message calls one of them, such as "body".
	Kind  string
	List  []string
	index map[string]int
}

// Index returns the number of a name.
func (n *Names) Index(name string) (int, bool) {
	i, ok := n.index[norm.NFC.String(name)]
	return i, ok
}

// Add gives a name the next number, unless it has one.
func (n *Names) Add(name string) int {
	if i, ok := n.Index(name); ok {
		return i
	}
	if n.index == nil {
		n.index = map[string]int{}
	}
	n.index[norm.NFC.String(name)] = len(n.List)
	n.List = append(n.List, name)
	return len(n.List) - 1
}

// Unknown returns the error for a name that is not among them.
func (n *Names) Unknown(name string) error {
	hint := suggest.Hint(name, n.List)
	if hint == "" && len(n.List) > 0 && len(n.List) <= mostListed {
		hint = "; choose from " + strings.Join(n.List, ", ")
	}
	if name == "" {
		return fmt.Errorf("no %s is named here%s", n.Kind, hint)
	}
	return fmt.Errorf("unknown %s %q%s", n.Kind, name, hint)
}

// Declare adds a name, which must be new.
func (c *Checker) Declare(at Path, names *Names, name string) {
	c.Text(at, name)
	if _, taken := names.Index(name); taken {
		c.Failf(at, "the %s %q is declared twice", names.Kind, name)
	} else if strings.TrimSpace(name) == "" {
		c.Failf(at, "each %s needs a name", names.Kind)
	}
	names.Add(name)
}

// Find returns the number of a declared name. For any other it records a fault and returns 0.
func (c *Checker) Find(at Path, names *Names, name string) int {
	i, ok := names.Index(name)
	if !ok && !c.Failed() {
		c.Failf(at, "%v", names.Unknown(name))
	}
	return i
}
