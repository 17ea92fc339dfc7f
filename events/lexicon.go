package events

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/language/syntax"
)

// File is a text in the event language. Its name appears in errors and explanations.
type File struct{ Name, Text string }

// maxFileSize is the longest text that Parse takes, in bytes: room for some ten thousand verbs.
const maxFileSize = 4 << 20

//go:embed *.ev
var builtin embed.FS

// yieldingFile holds the built-in definitions whose names a lexicon may use for its own, as it may those of predicates that yield.
const yieldingFile = "everyday.ev"

// Builtin returns the definitions that come with the program, the main verbs first.
func Builtin() []File {
	var files []File
	for _, name := range []string{"verbs.ev", "more.ev", yieldingFile} {
		text, _ := builtin.ReadFile(name) // a test parses them
		files = append(files, File{name, string(text)})
	}
	return files
}

// builtinFiles gives the file of each built-in definition by its text, so that they keep their meaning in a lexicon that was printed and read back.
var builtinFiles = sync.OnceValue(func() map[string]string {
	files := map[string]string{}
	for _, file := range Builtin() {
		definitions, _ := syntax.Parse(file.Name, file.Text) // a test parses them
		for _, d := range definitions {
			files[syntax.OneLine(d.Text)] = file.Name
		}
	}
	return files
})

// builtinFile returns the name of the built-in file that has this very definition, or "".
func (d *definition) builtinFile() string { return builtinFiles()[syntax.OneLine(d.Text)] }

// Lexicon is a set of checked definitions. It never changes, and is safe for concurrent use.
type Lexicon struct {
	predicates  []Signature
	definitions []*definition
	byName      map[string]*definition
	verbs       []*verb
	words       []string
	hash        func() string
}

// verb is a definition that is reported, with what is worked out once about its shape.
type verb struct {
	*definition
	shape
	routes      func() [][]weakening
	concessions func() []concession
}

// Verb describes a definition whose occurrences are reported as events.
type Verb struct {
	Name  string   `json:"name"`
	Roles []string `json:"roles"`
	// Minor marks a verb that a table for people leaves out unless it is asked for.
	Minor bool `json:"minor"`
	// Doc is the comment above the definition, on one line.
	Doc string `json:"doc"`
	// Position is where the verb is defined, as file:line:column.
	Position string `json:"position"`
}

// Parse reads and checks definitions. One that comes later replaces an earlier one of the same name,
// for its callers too if it has as many parameters. An error begins with file:line:column.
//
// To find the objects that might fill a verb's roles, the matcher asks for the predicates in the order
// given here, so those that are cheap and seldom true should come first.
func Parse(predicates []Signature, files ...File) (*Lexicon, error) {
	l := &Lexicon{predicates: slices.Clone(predicates), byName: map[string]*definition{}}
	if err := l.read(files); err != nil {
		return nil, err
	}
	c := checker{Lexicon: l, predicateIndex: make(map[string]int, len(predicates))}
	for i, p := range predicates {
		if len(p.Params) > maxVariables {
			return nil, fmt.Errorf("the predicate %s has more than %d parameters", p.Name, maxVariables)
		}
		c.predicateIndex[syntax.Normal(p.Name)] = i
	}
	for _, d := range l.definitions {
		if err := c.definition(d); err != nil {
			return nil, err
		}
		if d.Verb {
			l.verbs = append(l.verbs, &verb{d, d.body.shape(), sync.OnceValue(d.body.routes), sync.OnceValue(d.body.concessions)})
		}
	}
	l.hash = sync.OnceValue(l.computeHash)
	return l, nil
}

func (l *Lexicon) read(files []File) error {
	var names []string
	order := 0
	for _, file := range files {
		if len(file.Text) > maxFileSize {
			return fmt.Errorf("%s:1:1: the file has more than the %d MB that a lexicon may have", file.Name, maxFileSize>>20)
		}
		parsed, err := syntax.Parse(file.Name, file.Text)
		if err != nil {
			return err
		}
		for _, source := range parsed {
			d := &definition{Definition: source, order: order, replaced: l.byName[source.Name]}
			if l.byName[d.Name], order = d, order+1; d.replaced == nil {
				names = append(names, d.Name)
			}
		}
	}
	for _, name := range names {
		l.definitions = append(l.definitions, l.byName[name])
	}
	return nil
}

// resolve finds the definition that a call means: the last of that name. But a replacement with another
// number of parameters cannot serve the calls that were written before it, so they keep what they had.
// So do the calls of built-in definitions to one that yields its name.
func (l *Lexicon) resolve(call *syntax.Expr, caller *definition) *definition {
	last := l.byName[call.Name]
	if last != nil && last.replaced != nil && caller.builtinFile() != "" {
		for d := last; d != nil; d = d.replaced {
			if d.builtinFile() == yieldingFile {
				return d
			}
		}
	}
	for d := last; d != nil; d = d.replaced {
		if len(d.Params) == len(call.Args) {
			return d
		}
		if d.order < caller.order {
			break
		}
	}
	return last
}

// Verbs lists the verbs in the order in which their names were first defined.
func (l *Lexicon) Verbs() []Verb {
	verbs := make([]Verb, len(l.verbs))
	for i, v := range l.verbs {
		var doc []string
		for line := range strings.Lines(v.Comment) {
			doc = append(doc, strings.Fields(strings.TrimLeft(line, " \t#"))...)
		}
		verbs[i] = Verb{v.Name, v.roleNames(), v.Minor, strings.Join(doc, " "), v.Pos.String()}
	}
	return verbs
}

func (d *definition) roleNames() []string {
	names := make([]string, len(d.params))
	for i, param := range d.params {
		names[i] = param.name
	}
	return names
}

// Select returns the named verbs in the lexicon's order and spelling, each once, or all verbs for no names.
// A name that is no verb is an error that suggests a spelling.
func (l *Lexicon) Select(names []string) ([]string, error) {
	verbs, err := l.pick(names)
	picked := make([]string, len(verbs))
	for i, v := range verbs {
		picked[i] = v.Name
	}
	return picked, err
}

func (l *Lexicon) pick(names []string) ([]*verb, error) {
	if len(names) == 0 {
		return l.verbs, nil
	}
	wanted := map[*definition]bool{}
	for _, name := range names {
		d := l.byName[syntax.Normal(name)]
		if d == nil {
			known, _ := l.Select(nil)
			return nil, fmt.Errorf("the lexicon has no verb %q%s", name, suggest.Hint(name, known))
		}
		if !d.Verb {
			return nil, fmt.Errorf(`%s is a helper, not a verb; to look for it, write "verb" in place of "define" at %s`, d.Name, d.Pos)
		}
		wanted[d] = true
	}
	return slices.DeleteFunc(slices.Clone(l.verbs), func(v *verb) bool { return !wanted[v.definition] }), nil
}

// Text returns, as source that [Parse] reads, the named definitions and all that they call, or every
// definition for no names. Each keeps the comment above it.
func (l *Lexicon) Text(names ...string) (string, error) {
	wanted := map[*definition]bool{}
	for _, name := range names {
		d := l.byName[syntax.Normal(name)]
		if d == nil {
			known := make([]string, len(l.definitions))
			for i, d := range l.definitions {
				known[i] = d.Name
			}
			return "", fmt.Errorf("the lexicon does not define %q%s", name, suggest.Hint(name, known))
		}
		d.markCalled(wanted)
	}
	for _, d := range l.definitions {
		if len(names) == 0 {
			d.markCalled(wanted)
		}
	}
	return l.print(wanted), nil
}

// print writes definitions out. A replaced one that is still called keeps its place, and its replacement follows all callers.
func (l *Lexicon) print(wanted map[*definition]bool) string {
	var printed, late []*definition
	for _, d := range l.definitions {
		var versions []*definition
		for ; d != nil; d = d.replaced {
			if wanted[d] {
				versions = slices.Insert(versions, 0, d)
			}
		}
		if len(versions) > 0 {
			printed, late = append(printed, versions[0]), append(late, versions[1:]...)
		}
	}
	slices.SortFunc(late, func(a, b *definition) int { return a.order - b.order })
	var blocks []string
	for _, d := range append(printed, late...) {
		blocks = append(blocks, strings.TrimSpace(d.Comment+"\n"+d.Text)+"\n")
	}
	return strings.Join(blocks, "\n")
}

func (d *definition) markCalled(marked map[*definition]bool) {
	if !marked[d] {
		marked[d] = true
		for _, callee := range d.calls {
			callee.markCalled(marked)
		}
	}
}

func (l *Lexicon) word(v value) string { return l.words[firstWord-v] }
