// Package clips turns the files and folders named on a command line into a list of clips with distinct names.
package clips

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/trace/footage"
	"golang.org/x/text/unicode/norm"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// StdinName stands for standard input in messages, and names a movie read from it.
const StdinName = "stdin"

// File is one input.
type File struct {
	// Name is the file's name without its folder and extensions, lengthened if another input has the same.
	Name string
	Path string
	// Err says why a path cannot be searched. It stands in the list so that the other inputs go ahead.
	Err error
	// Stray marks footage without labels that was found among movies. See [File.PassedOver].
	Stray bool
}

// Check says why the file could not be listed, or is not there.
func (f File) Check() error {
	if f.Err != nil {
		return f.Err
	}
	_, err := os.Stat(f.Path)
	return Located(f.Path, err)
}

// Options widen or narrow a search.
type Options struct {
	// Tree is where the paths are looked up.
	Tree filetree.Tree
	// Analyses takes a folder's saved analyses as well as its movies.
	Analyses bool
	// Orphans lists NAME.json for every NAME.labels.json that has no movie beside it.
	Orphans bool
	// Skip is a folder that is not entered, unless it is one of the paths: the place where results go.
	Skip string
	// NoFootage leaves out a folder's videos and pictures.
	NoFootage bool
	// Admit, if set, says which of a folder's files may be looked at.
	Admit func(path string) bool
	// Warn, if set, is told of footage that is passed over, and of corrections that belong to no clip.
	Warn func(message string)
}

// Find lists the inputs in the order of the paths, and those below a folder in the order of their names.
// Labels, corrections, manifests and hidden files are passed over, and a path that is given twice is listed once.
func Find(paths []string, o Options) []File {
	s := search{Options: o}
	if len(paths) > 1 {
		s.listed = map[string]bool{}
	}
	s.here, _ = os.Getwd()          // without it, relative paths are compared as they are
	s.skip, _ = s.Tree.Stat(o.Skip) // a folder that is not there needs no skipping
	for _, path := range paths {
		info, err := s.Tree.Stat(path)
		switch {
		case path == Stdin || err != nil: // reading it will give the cause
			s.add(path, nil)
		case info.IsDir():
			before := s.met
			if s.walk(path, true); s.met == before {
				s.add(path, fmt.Errorf("%s: no movies (NAME.json or NAME.json.gz), videos or numbered pictures in this folder", path))
			}
		case isLabels(path):
			if o.Orphans {
				s.add(movieFor(s.Tree, path), nil)
			}
		case isCorrections(s.Tree, path):
		case strings.HasPrefix(filepath.Base(path), "manifest") && KindIn(s.Tree, path) == Manifest:
		default:
			s.add(path, nil)
		}
	}
	if s.sortOutFootage(); s.namesClash() {
		s.nameApart()
	}
	return s.files
}

type search struct {
	Options
	here   string
	skip   fs.FileInfo
	files  []File
	listed map[string]bool // nil for a single path, which can repeat nothing
	met    int             // inputs met so far, repeats included
}

func (s *search) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.here, path)
}

func (s *search) add(path string, err error) {
	s.met++
	if s.listed != nil {
		key := s.absolute(path)
		if s.listed[key] {
			return
		}
		s.listed[key] = true
	}
	s.files = append(s.files, File{Name: Stem(path), Path: path, Err: err})
}

// walk adds the inputs below a folder, in the order of their names. A named folder is one that the user gave.
func (s *search) walk(folder string, named bool) {
	paths, err := s.candidates(folder)
	if err != nil {
		s.add(folder, Located(folder, err))
	}
	slices.Sort(paths)
	s.files = slices.Grow(s.files, len(paths))
	var pictures []string
	before := s.met
	for _, path := range paths {
		switch info, err := s.Tree.Lstat(path); {
		case err == nil && info.IsDir():
			if s.skip == nil || !os.SameFile(info, s.skip) {
				s.walk(path, false)
			}
		case isCorrections(s.Tree, path):
			if !hasClip(s.Tree, path) {
				s.Warn(path + " corrects nothing, since no clip of its name lies beside it")
			}
		case isLabels(path):
			s.add(movieFor(s.Tree, path), nil)
		case footage.IsVideo(path):
			s.addFootage(path, false)
		case footage.IsPicture(path):
			pictures = append(pictures, path)
		case hasSuffix(path, ".gz") || s.wants(path):
			s.add(path, nil)
		}
	}
	s.addPictures(folder, pictures, s.met == before, named)
}

// candidates returns the folders, the possible movies and the wanted orphans in a folder.
// It reads a few entries at a time, so that the other files cost no memory.
func (s *search) candidates(folder string) (paths []string, err error) {
	dir, err := s.Tree.Open(folder)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	const entriesAtOnce = 256
	for {
		entries, err := dir.ReadDir(entriesAtOnce)
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); s.isCandidate(path, entry) {
				paths = append(paths, path)
			}
		}
		if err == io.EOF {
			return paths, nil
		} else if err != nil {
			return paths, err
		}
	}
}

func (s *search) isCandidate(path string, entry fs.DirEntry) bool {
	switch {
	case strings.HasPrefix(entry.Name(), "."), s.Admit != nil && !entry.IsDir() && !s.Admit(path):
		return false
	case !entry.Type().IsRegular() && entry.Type() != fs.ModeSymlink:
		return entry.IsDir()
	case isCorrections(s.Tree, path):
		return s.Warn != nil
	case isLabels(path):
		return s.Orphans && !s.Tree.Exists(movieFor(s.Tree, path))
	case footage.IsVideo(path) || footage.IsPicture(path):
		return !s.NoFootage
	}
	return hasSuffix(path, ".json") || hasSuffix(path, ".json.gz")
}

// wants reports whether a JSON file is an input. An analysis beside its own movie is not a second clip.
func (s *search) wants(path string) bool {
	kind := KindIn(s.Tree, path)
	return kind == Unstated || kind == Movie || kind == Analysis && s.Analyses && !s.Tree.Exists(path+".gz")
}

func (s *search) namesClash() bool {
	names := make([]string, len(s.files))
	for i, file := range s.files {
		names[i] = fold(file.Name)
	}
	slices.Sort(names)
	return len(slices.Compact(names)) < len(s.files)
}

// nameApart puts folder names in front of the names that clash, and numbers those that still do.
func (s *search) nameApart() {
	groups := map[string][]int{}
	for i, file := range s.files {
		groups[fold(file.Name)] = append(groups[fold(file.Name)], i)
	}
	for _, file := range s.files {
		group := groups[fold(file.Name)]
		if len(group) < 2 {
			continue
		}
		groups[fold(file.Name)] = nil
		slices.SortFunc(group, func(i, j int) int {
			return strings.Compare(s.absolute(s.files[i].Path), s.absolute(s.files[j].Path))
		})
		for n, prefix := range s.prefixes(group) {
			wanted := prefix + s.files[group[n]].Name
			name := wanted
			for copy := 2; len(groups[fold(name)]) > 0; copy++ {
				name = fmt.Sprintf("%s-%d", wanted, copy)
			}
			s.files[group[n]].Name, groups[fold(name)] = name, group[n:n+1]
		}
	}
}

// prefixes returns each file's folders below the one that the whole group shares, each followed by a hyphen.
func (s *search) prefixes(group []int) []string {
	folders := make([][]string, len(group))
	shared := 0
	for n, i := range group {
		parts := strings.Split(filepath.ToSlash(s.absolute(s.files[i].Path)), "/")
		folders[n] = parts[:len(parts)-1]
		if n == 0 {
			shared = len(folders[0])
		}
		for shared > len(folders[n]) || !slices.Equal(folders[0][:shared], folders[n][:shared]) {
			shared--
		}
	}
	prefixes := make([]string, len(group))
	for n := range group {
		for _, folder := range folders[n][shared:] {
			prefixes[n] += strings.Trim(folder, ".:") + "-"
		}
	}
	return prefixes
}

// fold makes names equal that some file system would not tell apart.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Exists reports whether there is a file or folder at the path.
func Exists(path string) bool { return filetree.Tree{}.Exists(path) }

// Located rewords an error of the file system as "path: cause". It keeps nil.
func Located(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", path, failure.Err)
	}
	return err
}

// Paths returns the path of each file.
func Paths(files []File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}
