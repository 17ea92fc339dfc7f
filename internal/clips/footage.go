package clips

import (
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"slices"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/abigail/abigail/internal/trace/paint"
)

// PassedOver returns a warning if a failure only shows that a [File.Stray] was never meant as a clip, and otherwise "".
func (f File) PassedOver(err error) string {
	untraceable := errors.Is(err, paint.ErrNotDrawn) || errors.Is(err, footage.ErrNoFFmpeg)
	if f.Stray && err != nil && (untraceable || IsFolder(f.Path)) {
		return fmt.Sprintf("passed over %v", err)
	}
	return ""
}

// IsFolder reports whether there is a folder at the path. As an input, it holds numbered pictures.
func IsFolder(path string) bool { return filetree.Tree{}.IsFolder(path) }

// addPictures adds what the pictures in a folder stand for. Those with labels are scenes. Where the folder holds nothing
// else, numbered pictures are one animation; and unnumbered ones are scenes, if the user named the folder.
func (s *search) addPictures(folder string, pictures []string, alone, named bool) {
	labelled := slices.DeleteFunc(slices.Clone(pictures), func(path string) bool { return !s.hasLabels(path) })
	numbered := 0
	for _, path := range pictures {
		if _, _, ok := footage.FrameNumber(filepath.Base(path)); ok {
			numbered++
		}
	}
	switch {
	case len(labelled) > 0 || !alone:
		pictures = labelled
	case 2*numbered > len(pictures) && (numbered > 1 || named):
		pictures = []string{folder}
	case !named:
		pictures = nil
	}
	for _, path := range pictures {
		s.addFootage(path, named && path == folder)
	}
}

func (s *search) hasLabels(clip string) bool { return s.Tree.Exists(Beside(clip) + LabelsSuffix) }

func (s *search) addFootage(path string, named bool) {
	before := len(s.files)
	if s.add(path, nil); len(s.files) > before {
		s.files[before].Stray = !named
	}
}

// sortOutFootage keeps a folder of movies what it is, whatever footage lies in it. Footage that was only found gives way
// to a movie of its name, and is no clip if abigail drew it, unless it has labels and no movie has.
func (s *search) sortOutFootage() {
	if !slices.ContainsFunc(s.files, func(f File) bool { return f.Stray }) {
		return
	}
	movies := map[string][]string{}
	for _, file := range s.files {
		if !file.Stray && file.Err == nil && !footage.IsIn(s.Tree, file.Path) {
			movies[fold(file.Name)] = append(movies[fold(file.Name)], filepath.Dir(file.Path))
		}
	}
	kept := s.files[:0]
	for _, file := range s.files {
		switch folders := movies[fold(file.Name)]; {
		case !file.Stray:
		case slices.Contains(folders, filepath.Dir(file.Path)):
			continue
		case len(movies) == 0 || s.hasLabels(file.Path):
			file.Stray = false
		case len(folders) > 0:
			continue
		case isRendered(s.Tree, file.Path):
			if s.Warn != nil {
				s.Warn(fmt.Sprintf("passed over %s, which abigail drew; name it to have it traced", file.Path))
			}
			continue
		}
		kept = append(kept, file)
	}
	s.files = kept
}

// isRendered reports whether footage was made by abigail, now or in a release that left no marks.
func isRendered(tree filetree.Tree, path string) bool {
	if frames, _, err := footage.Frames(tree, path); err == nil {
		path = frames[0]
	}
	standing := atomicfile.StandingIn(tree, path)
	if standing != atomicfile.Unmarked || footage.IsVideo(path) {
		return standing == atomicfile.Untouched || standing == atomicfile.Unmarked
	}
	const usualWidth = 960 // pixels; many programs lay a PNG out as abigail does
	file, err := tree.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	config, _, _ := image.DecodeConfig(file) // what is no picture has no width
	return config.Width == usualWidth
}

// footageFor returns the path of the video, picture or folder of pictures that has a stem, or "".
func footageFor(tree filetree.Tree, stem string) string {
	for _, ending := range append(footage.Endings(), "") {
		if tree.Exists(stem+ending) && footage.IsIn(tree, stem+ending) {
			return stem + ending
		}
	}
	return ""
}
