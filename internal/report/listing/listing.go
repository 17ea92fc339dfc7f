// Package listing describes a lexicon: its source, its verbs, and the predicates that they can use.
package listing

import (
	"fmt"
	"io"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/report/table"
)

// Listing is a lexicon as the lexicon command shows it.
type Listing struct {
	Hash       string        `json:"hash"`
	Verbs      []events.Verb `json:"verbs"`
	Predicates []Predicate   `json:"predicates"`
	Source     string        `json:"source"`
}

// Predicate is one of the predicates that definitions are made of.
type Predicate struct {
	Name string `json:"name"`
	// Params holds each parameter's name, or the words that it can be.
	Params []string `json:"params"`
	Doc    string   `json:"doc"`
	// Unit is set for a quantity.
	Unit string `json:"unit,omitempty"`
}

// New lists the built-in lexicon with the files at the paths added. With names, the source has only those definitions and what they call.
func New(paths, names []string) (*Listing, error) {
	files, err := userfile.ReadLexicons(paths)
	if err != nil {
		return nil, err
	}
	lexicon, err := pipeline.Lexicon(files...)
	if err != nil {
		return nil, err
	}
	report := &Listing{Hash: lexicon.Hash(), Verbs: lexicon.Verbs()}
	if report.Source, err = lexicon.Text(names...); err != nil {
		if strings.HasSuffix(names[0], ".ev") {
			return nil, usage.Errorf("%v; to read a file, write --lexicon %s", err, names[0])
		}
		return nil, usage.Errorf("%v", err)
	}
	if len(files)+len(names) == 0 { // as written, with the comments between definitions
		var texts []string
		for _, file := range events.Builtin() {
			texts = append(texts, file.Text)
		}
		report.Source = strings.Join(texts, "\n")
	}
	for _, signature := range predicates.Signatures() {
		predicate := Predicate{Name: signature.Name, Doc: signature.Doc, Unit: signature.Unit}
		for _, param := range signature.Params {
			if param.Sort == events.Word {
				if len(param.Words) > 0 {
					param.Name = strings.Join(param.Words, `"|"`)
				}
				param.Name = `"` + param.Name + `"`
			}
			predicate.Params = append(predicate.Params, param.Name)
		}
		report.Predicates = append(report.Predicates, predicate)
	}
	return report, nil
}

// WriteVerbs prints each verb with its roles and its meaning.
func (r *Listing) WriteVerbs(w io.Writer) error {
	var rows [][]string
	for _, verb := range r.Verbs {
		if verb.Minor {
			verb.Doc = "(minor) " + verb.Doc
		}
		rows = append(rows, []string{fmt.Sprintf("%s(%s)", verb.Name, strings.Join(verb.Roles, ", ")), verb.Doc})
	}
	return table.Write(w, rows)
}

// WritePredicates prints each predicate with its parameters and its meaning.
func (r *Listing) WritePredicates(w io.Writer) error {
	for _, p := range r.Predicates {
		comparison := ""
		if p.Unit != "" {
			comparison = " > NUMBER, in " + p.Unit
		}
		if _, err := fmt.Fprintf(w, "%s(%s)%s\n    %s\n", p.Name, strings.Join(p.Params, ", "), comparison, p.Doc); err != nil {
			return err
		}
	}
	return nil
}
