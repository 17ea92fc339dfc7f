package movie

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
)

// fields are the members of a JSON object, by their proper keys.
type fields map[string]jsonscan.Value

// given returns a member that is present and not null.
func (f fields) given(key string) (jsonscan.Value, bool) {
	v, ok := f[key]
	return v, ok && v.Kind != jsonscan.Null
}

// scanFile reads the frames into the movie, and returns all other fields.
func (r *reader) scanFile() (fields, error) {
	s, header := r.scanner, fields{}
	var unknown []string
	var err error
	switch s.Peek() {
	case '[':
		err = r.scanFrames()
	case '{':
		err = s.Each('{', func() error { return r.scanMember(header, &unknown) })
	default:
		err = s.Unexpected(`a movie's opening "{"`)
		if located, ok := err.(*jsonscan.Error); ok && strings.HasPrefix(located.Cause, "found") {
			located.Cause += `; for CSV, XML, BVH and SVG files, use "abigail import"`
		}
	}
	if err == nil {
		err = s.End()
	}
	if r.ragged != nil && !isLoose(header) {
		return header, r.ragged
	}
	if err == nil && r.movie.Frames == nil {
		err = notAMovie(header, unknown)
	}
	return header, err
}

func (r *reader) scanMember(header fields, unknown *[]string) error {
	s := r.scanner
	start := s.Position()
	written, err := s.Key()
	if err != nil {
		return err
	}
	key, known := properKey(string(written), inMovie.Keys)
	if _, twice := header[key]; twice {
		return start.Errorf("the key %q is given twice", key)
	}
	switch {
	case !known:
		if len(*unknown) < suggest.MaxKeyWarnings {
			*unknown = append(*unknown, string(written))
		}
		r.ignoreKey(inMovie, string(written), start.Line)
		return s.Skip()
	case key == "frames" && s.Peek() == '[':
		header[key] = jsonscan.Value{Position: start}
		return r.scanFrames()
	}
	if header[key], err = s.Value(); err != nil || key != "format" {
		return err
	}
	return checkFormat(header[key])
}

func checkFormat(v jsonscan.Value) error {
	switch format := strings.ToLower(strings.TrimSpace(v.Text)); {
	case v.Kind == jsonscan.Null || format == Format:
		return nil
	case strings.HasPrefix(format, "abigail-labels/"):
		return errors.New("this is a labels file, not a movie; the movie of NAME.labels.json is NAME.json or NAME.json.gz")
	case strings.HasPrefix(format, "abigail-analysis/"):
		return errors.New("this is an analysis, not a movie; give the movie that it was made from")
	}
	return v.Errorf(`"format" is %s, but this version of abigail reads only %q`, v.Describe(), Format)
}

// notAMovie explains a file that has no list of frames.
func notAMovie(header fields, unknown []string) error {
	frames, present := header["frames"]
	switch {
	case slices.Contains(unknown, "events") || slices.Contains(unknown, "stable"):
		return errors.New("this looks like an analysis or a labels file, not a movie; give the movie that it describes")
	case slices.Contains(unknown, "people"):
		return errors.New(`this looks like OpenPose output, not a movie; run "abigail import" on its folder`)
	case present:
		return frames.Errorf(`"frames" must be a list of frames, not %s`, frames.Describe())
	}
	return fmt.Errorf(`the key "frames" is missing%s`, misspeltAs("frames", unknown))
}

// members returns the known members of an object, and warns of the others.
func (r *reader) members(v jsonscan.Value, place suggest.Place) (fields, error) {
	if v.Kind != jsonscan.Object {
		return nil, v.Errorf("%s must be an object with the keys %s, not %s", place.Name, strings.Join(place.Keys, ", "), v.Describe())
	}
	found := fields{}
	for _, member := range v.Items {
		key, ok := properKey(member.Key, place.Keys)
		if _, twice := found[key]; twice {
			return nil, member.Errorf("the key %q is given twice", key)
		}
		if ok {
			found[key] = member
		} else {
			r.ignoreKey(place, member.Key, member.KeyAt.Line)
		}
	}
	return found, nil
}

// number reads a finite number, in quotes or not.
func number(v jsonscan.Value, what string) (float64, error) {
	n, ok := jsonscan.ParseNumber(v.Text)
	if !ok || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, v.Errorf("%s must be a finite number, not %s", what, v.Describe())
	}
	return n, nil
}

// wholeNumber reads a count or an index.
func wholeNumber(v jsonscan.Value) (int, bool) {
	n, ok := jsonscan.ParseNumber(v.Text)
	if !ok || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		return 0, false
	}
	return int(n), true
}

func truth(v jsonscan.Value, what string) (bool, error) {
	word := strings.ToLower(v.Text)
	if word != "true" && word != "false" {
		return false, v.Errorf("%s must be true or false, not %s", what, v.Describe())
	}
	return word == "true", nil
}

// items returns the items of a list. A lone name stands for a list of one, and null for an empty list.
func items(v jsonscan.Value, what string) ([]jsonscan.Value, error) {
	switch v.Kind {
	case jsonscan.List, jsonscan.Null:
		return v.Items, nil
	case jsonscan.String:
		return []jsonscan.Value{v}, nil
	}
	return nil, v.Errorf("%s must be a list, not %s", what, v.Describe())
}
