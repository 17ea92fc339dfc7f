package movie

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/lenient"
	"github.com/abigail/abigail/internal/base/suggest"
)

// scanFile reads the frames into the movie, and returns all other fields.
func (r *reader) scanFile() (lenient.Fields, error) {
	s, header := r.scanner, lenient.Fields{}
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
	if r.ragged != nil && !lacksCorrespondence(header) {
		return header, r.ragged
	}
	if err == nil && r.movie.Frames == nil {
		err = notAMovie(r.file, header, unknown)
	}
	return header, err
}

func (r *reader) scanMember(header lenient.Fields, unknown *[]string) error {
	s := r.scanner
	start := s.Position()
	written, err := s.Key()
	if err != nil {
		return err
	}
	key, known := lenient.ProperKey(string(written), inMovie.Keys)
	if _, twice := header[key]; twice {
		return start.Errorf("the key %q is given twice", key)
	}
	switch {
	case !known:
		if len(*unknown) < suggest.MaxKeyWarnings {
			*unknown = append(*unknown, string(written))
		}
		r.keys.Ignore(inMovie, string(written), start.Line)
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

var errCorrections = errors.New("this is a corrections file, not a movie; give the movie or the video beside it, and it is applied")

func checkFormat(v jsonscan.Value) error {
	switch format := strings.ToLower(strings.TrimSpace(v.Text)); {
	case v.Kind == jsonscan.Null || format == Format:
		return nil
	case strings.HasPrefix(format, "abigail-labels/"):
		return errors.New("this is a labels file, not a movie; the movie of NAME.labels.json is NAME.json or NAME.json.gz")
	case strings.HasPrefix(format, "abigail-corrections/"):
		return errCorrections
	case strings.HasPrefix(format, "abigail-analysis/"):
		return errors.New("this is an analysis, not a movie; give the movie that it was made from")
	}
	return v.Errorf(`"format" is %s, but this version of abigail reads only %q`, v.Describe(), Format)
}

// notAMovie explains a file that has no list of frames.
func notAMovie(file string, header lenient.Fields, unknown []string) error {
	frames, present := header["frames"]
	switch {
	case strings.HasSuffix(file, ".corrections.json"):
		return errCorrections
	case slices.Contains(unknown, "events") || slices.Contains(unknown, "stable"):
		return errors.New("this looks like an analysis or a labels file, not a movie; give the movie that it describes")
	case slices.Contains(unknown, "people"):
		return errors.New(`this looks like OpenPose output, not a movie; run "abigail import" on its folder`)
	case present:
		return frames.Errorf(`"frames" must be a list of frames, not %s`, frames.Describe())
	}
	return fmt.Errorf(`the key "frames" is missing%s`, misspeltAs("frames", unknown))
}
