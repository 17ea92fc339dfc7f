package workbench

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/study/annotation/coded"
	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
	"golang.org/x/text/unicode/norm"
)

// tooLarge is the error for an upload past a limit of so many bytes.
type tooLarge int64

func (limit tooLarge) Error() string {
	return fmt.Sprintf("the file is larger than the limit of %d MiB for one that is dropped; copy it into the folder instead", limit>>20)
}

// upload adds a clip to the top of the folder, or a file that goes beside one. It replaces nothing, and keeps nothing that cannot be read.
func (s *Server) upload(w http.ResponseWriter, r *http.Request) error {
	name, limit := r.URL.Query().Get("name"), s.options.MaxUpload
	if r.ContentLength > limit {
		return fmt.Errorf("%s: %w", name, tooLarge(limit))
	}
	if !isPlainName(name) {
		return fmt.Errorf("%.80q cannot be the name of a file in the folder", name)
	}
	check, isClip, err := s.checkerFor(name)
	if err != nil {
		return err
	}
	defer s.library.touch()
	err = s.folder.Add(r.Context(), name, http.MaxBytesReader(w, r.Body, limit), func(draft string) error {
		if err := check(r.Context(), draft); err != nil {
			return errors.New(strings.ReplaceAll(err.Error(), draft, name))
		}
		return nil
	})
	if errors.As(err, new(*http.MaxBytesError)) {
		return fmt.Errorf("%s: %w", name, tooLarge(limit))
	} else if err != nil {
		return err
	}
	return writeJSON(w, isClip)
}

// isPlainName reports whether a name is that of a visible file at the top of the folder.
func isPlainName(name string) bool {
	const longest = 200 // bytes, which leaves room for the endings of the files beside it
	atTop := fs.ValidPath(name) && filepath.IsLocal(name) && !strings.ContainsAny(name, `/\`)
	return atTop && !strings.HasPrefix(name, ".") && len(name) <= longest && !strings.ContainsFunc(name, unicode.IsControl)
}

// checkerFor returns the test that the content of a file of some name must pass.
func (s *Server) checkerFor(name string) (check func(ctx context.Context, draft string) error, isClip bool, err error) {
	parsed := func(parse func(data []byte) error) func(context.Context, string) error {
		return func(_ context.Context, draft string) error {
			data, err := s.folder.Read(draft, jsonfile.MaxBytes)
			if err != nil {
				return err
			}
			return parse(data)
		}
	}
	switch lower := strings.ToLower(name); {
	case strings.HasSuffix(name, clips.LabelsSuffix):
		return parsed(func(data []byte) error { _, err := timeline.ParseLabels(name, data); return err }), false, nil
	case strings.HasSuffix(name, clips.CorrectionsSuffix):
		return parsed(func(data []byte) error { _, _, err := corrections.Parse(name, data); return err }), false, nil
	case strings.HasSuffix(lower, ".eaf"), strings.HasSuffix(lower, ".textgrid"):
		return parsed(func(data []byte) error { _, err := coded.Parse(name, data, nil); return err }), false, nil
	case footage.IsVideo(name):
		return s.checkVideo, true, s.checkStem(name)
	case strings.HasSuffix(lower, ".json"), strings.HasSuffix(lower, ".json.gz"):
		return s.checkMovie, true, s.checkStem(name)
	}
	return nil, false, fmt.Errorf("%s: this is not a video, a GIF, a movie (.json, .json.gz) or labels (.labels.json, .eaf, .TextGrid); "+
		"a tracker's file first needs the command abigail import", name)
}

// checkStem refuses a clip that would share the labels and corrections of another, or hide it.
func (s *Server) checkStem(name string) error {
	s.library.touch()
	all := s.library.all()
	i := slices.IndexFunc(all, func(c *clip) bool {
		return strings.EqualFold(norm.NFC.String(c.stem()), norm.NFC.String(clips.Stem(name)))
	})
	if i >= 0 {
		return fmt.Errorf("%s is in the folder already, and was left as it is; to add %s too, rename it", all[i].path, name)
	}
	return nil
}

func (s *Server) checkVideo(ctx context.Context, draft string) error {
	pictures, err := footage.Open(ctx, draft, footage.Options{Tree: s.folder.Tree()})
	if err != nil {
		return err
	}
	defer pictures.Close()
	if _, err := pictures.Next(); err != nil {
		return pictures.Locate(err)
	}
	return nil
}

func (s *Server) checkMovie(ctx context.Context, draft string) error {
	if kind := clips.KindIn(s.folder.Tree(), draft); kind != clips.Movie && kind != clips.Unstated {
		return fmt.Errorf("%s: this is not a movie, but says that it is abigail's %s", draft, kind)
	}
	_, err := s.library.load(ctx, draft, "", movie.Overrides{})
	return err
}
