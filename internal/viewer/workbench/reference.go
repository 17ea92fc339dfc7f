package workbench

import (
	"context"
	"strconv"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/perception/predicates"
)

// term is Term in web/editor.js: something that a definition can be made of.
type term struct {
	Call string `json:"call"`
	Doc  string `json:"doc"`
	// Source is a built-in verb's own definition.
	Source string `json:"source,omitempty"`
}

func reference(context.Context, none) (terms []term, err error) {
	for _, p := range predicates.Signatures() {
		names := make([]string, len(p.Params))
		for i, param := range p.Params {
			if names[i] = param.Name; len(param.Words) > 0 {
				names[i] = strconv.Quote(param.Words[0])
			}
		}
		t := term{Call: p.Name + "(" + strings.Join(names, ", ") + ")", Doc: p.Doc}
		if p.Unit != "" {
			t.Call, t.Doc = t.Call+" > 1", t.Doc+" In "+p.Unit+"."
		}
		terms = append(terms, t)
	}
	for _, file := range events.Builtin() {
		definitions, err := syntax.Parse(file.Name, file.Text)
		if err != nil {
			return nil, err
		}
		for _, d := range definitions {
			names := make([]string, len(d.Params))
			for i, param := range d.Params {
				names[i] = param.Text
			}
			t := term{Call: d.Name + "(" + strings.Join(names, ", ") + ")", Doc: strings.Join(strings.Fields(strings.ReplaceAll(d.Comment, "#", "")), " ")}
			if d.Verb {
				t.Source = strings.TrimSpace(strings.TrimSpace(d.Comment) + "\n" + d.Text)
			}
			terms = append(terms, t)
		}
	}
	return terms, nil
}
