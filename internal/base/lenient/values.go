// Package lenient reads the keys and values that movies and corrections share, in the ways in which people write them.
// Every error is a [*jsonscan.Error], with the place of the value.
package lenient

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"golang.org/x/text/unicode/norm"
)

// MaxNameLength bounds a name, in bytes.
const MaxNameLength = 1000

// Number reads a finite number, in quotes or not.
func Number(v jsonscan.Value, what string) (float64, error) {
	n, ok := jsonscan.ParseNumber(v.Text)
	if !ok || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, v.Errorf("%s must be a finite number, not %s", what, v.Describe())
	}
	return n, nil
}

// Whole reads a count or an index.
func Whole(v jsonscan.Value) (int, bool) {
	n, ok := jsonscan.ParseNumber(v.Text)
	if !ok || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		return 0, false
	}
	return int(n), true
}

// Truth reads true or false, in quotes or not.
func Truth(v jsonscan.Value, what string) (bool, error) {
	word := strings.ToLower(v.Text)
	if word != "true" && word != "false" {
		return false, v.Errorf("%s must be true or false, not %s", what, v.Describe())
	}
	return word == "true", nil
}

// Items returns the items of a list. A lone name stands for a list of one, and null for an empty list.
func Items(v jsonscan.Value, what string) ([]jsonscan.Value, error) {
	switch v.Kind {
	case jsonscan.List, jsonscan.Null:
		return v.Items, nil
	case jsonscan.String:
		return []jsonscan.Value{v}, nil
	}
	return nil, v.Errorf("%s must be a list, not %s", what, v.Describe())
}

// isControl reports the characters that would garble a table or a terminal, or that XML cannot hold.
func isControl(r rune) bool {
	reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
	return unicode.IsControl(r) || reorders || r == '\u2028' || r == '\u2029' || r == '\ufffe' || r == '\uffff'
}

// Printable makes any text fit to be a name or part of a message.
func Printable(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if isControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

// CleanName returns a name in composed form (NFC), so that names that look alike are alike.
func CleanName(name string) (string, error) {
	switch {
	case strings.TrimSpace(name) == "":
		return "", errors.New("is empty")
	case len(name) > MaxNameLength:
		return "", fmt.Errorf("is longer than the limit of %d bytes", MaxNameLength)
	case strings.ContainsFunc(name, isControl):
		return "", fmt.Errorf("has a control character, such as a tab or a line break: %.60q", name)
	}
	return norm.NFC.String(name), nil
}

// Name reads a name, which may be written as a number.
func Name(v jsonscan.Value, what string) (string, error) {
	if v.Kind != jsonscan.String && v.Kind != jsonscan.Number {
		return "", v.Errorf("%s must be text, not %s", what, v.Describe())
	}
	name, err := CleanName(v.Text)
	if err != nil {
		return "", v.Errorf("%s %v", what, err)
	}
	return name, nil
}
