package jsonfile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"reflect"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/textenc"
)

var kinds = [math.MaxUint8 + 1]jsonscan.Kind{
	'n': jsonscan.Null, 't': jsonscan.Bool, 'f': jsonscan.Bool, '0': jsonscan.Number, '"': jsonscan.String, '[': jsonscan.List, '{': jsonscan.Object,
}

// parser gives a line and a column to each token that the JSON library reads.
type parser struct {
	tokens *jsontext.Decoder
	text   []byte
	// The last token is text[start:end], at this position.
	start, end int
	at         jsonscan.Position
}

// parse reads the content of a file into a value.
func (d *decoder) parse(data []byte, into reflect.Value) error {
	text, err := textenc.UTF8(data)
	if err != nil {
		return err
	}
	// Remarks may repeat a key, and Python escapes a stray byte in a file's name as half of a surrogate pair.
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	d.parser = &parser{tokens: tokens, text: text, at: jsonscan.Position{Line: 1, Column: 1}}
	if !utf8.Valid(text) {
		return d.parser.explain(errors.New("the file is not UTF-8"))
	}
	top, err := d.parser.next()
	if err == nil {
		err = d.decode(top, into, site{})
	}
	if err != nil {
		return err
	}
	if _, err := tokens.ReadToken(); err != io.EOF {
		return d.parser.explain(err)
	}
	return nil
}

// next reads a token. Of a list or an object, that is only a bracket.
func (p *parser) next() (jsonscan.Value, error) {
	start := len(p.text) - len(bytes.TrimLeft(p.text[p.end:], " \t\r\n,:"))
	for _, r := range string(p.text[p.start:start]) {
		if p.at.Column++; r == '\n' {
			p.at = jsonscan.Position{Line: p.at.Line + 1, Column: 1}
		}
	}
	token, err := p.tokens.ReadToken()
	blanks := start - p.end
	p.start, p.end = start, int(p.tokens.InputOffset())
	if err != nil || p.tokens.StackDepth() > jsonscan.MaxDepth || max(blanks, p.end-p.start) > jsonscan.MaxToken {
		return jsonscan.Value{}, p.explain(cmp.Or(err, errors.New("this text, or the run of blanks before it, is too long")))
	}
	return jsonscan.Value{Position: p.at, Kind: kinds[token.Kind()], Text: token.String()}, nil
}

// eachItem reads the rest of a list or an object. A visit must read the rest of its own item.
func (p *parser) eachItem(v jsonscan.Value, visit func(jsonscan.Value) error) error {
	for p.tokens.PeekKind() != ']' && p.tokens.PeekKind() != '}' {
		var key jsonscan.Value
		var err error
		if v.Kind == jsonscan.Object {
			if key, err = p.next(); err != nil {
				return err
			}
		}
		item, err := p.next()
		if err != nil {
			if item = p.nonFinite(); item.Kind != jsonscan.Number {
				return err
			}
			err = item.Errorf("%s is not a JSON value; write a finite number, or null", item.Text)
		}
		item.Key, item.KeyAt = key.Text, key.Position
		if err := cmp.Or(visit(item), err); err != nil {
			return err
		}
	}
	_, err := p.next()
	return err
}

// nonFinite returns the NaN or Infinity that the library has refused, if it is one, so that the error can say what should stand there.
func (p *parser) nonFinite() jsonscan.Value {
	for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(p.text[p.start:], []byte(word)) {
			p.end = p.start + len(word)
			return jsonscan.Value{Position: p.at, Kind: jsonscan.Number, Text: word}
		}
	}
	return jsonscan.Value{}
}

// explain words a fault of syntax as it would be worded in a movie, with a hint at the cure.
func (p *parser) explain(err error) error {
	scanner := jsonscan.New(bytes.NewReader(p.text))
	defer scanner.Release()
	scanner.MaxSkipped = math.MaxInt
	return cmp.Or(scanner.Skip(), scanner.End(), p.at.Errorf("%v", cmp.Or(errors.Unwrap(err), err)))
}
