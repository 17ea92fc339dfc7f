package clips

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/trace/footage"
)

// LabelsSuffix ends the name of a labels file.
const LabelsSuffix = ".labels.json"

// CorrectionsSuffix ends the name of a corrections file.
const CorrectionsSuffix = ".corrections.json"

// Stem returns the NAME of a path such as folder/NAME.json.gz.
func Stem(path string) string {
	if path == Stdin {
		return StdinName
	}
	return footage.NameOf(path)
}

func hasSuffix(name, suffix string) bool {
	cut := len(name) - len(suffix)
	return cut > 0 && strings.EqualFold(name[cut:], suffix)
}

func isLabels(path string) bool { return hasSuffix(path, LabelsSuffix) }

// isCorrections goes by the name, unless the file says that it is a movie or an analysis.
func isCorrections(tree filetree.Tree, path string) bool {
	return hasSuffix(path, CorrectionsSuffix) && !slices.Contains([]Kind{Movie, Analysis}, KindIn(tree, path))
}

// hasClip reports whether a movie, footage or a tracker's file lies beside a corrections file, under its name.
func hasClip(tree filetree.Tree, corrections string) bool {
	stem := corrections[:len(corrections)-len(CorrectionsSuffix)]
	if tree.Exists(stem) || tree.Exists(movieFor(tree, stem)) {
		return true
	}
	entries, _ := tree.ReadDir(filepath.Dir(stem)) // the folder has just been read
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := strings.TrimSuffix(entry.Name(), ".gz")
		return strings.TrimSuffix(name, filepath.Ext(name)) == filepath.Base(stem)
	})
}

// CorrectionsBeside returns the path of a clip's corrections file, or "" if it has none.
func CorrectionsBeside(clip string) string {
	path := Beside(clip) + CorrectionsSuffix
	if _, err := os.Lstat(path); err != nil || clip == Stdin || !isCorrections(filetree.Tree{}, path) { // a broken link is for its reader to report
		return ""
	}
	return path
}

// MovieFor returns the path at which the movie or the footage of a NAME.labels.json is, or should be.
func MovieFor(labels string) string { return movieFor(filetree.Tree{}, labels) }

func movieFor(tree filetree.Tree, labels string) string {
	stem := labels
	if isLabels(labels) {
		stem = labels[:len(labels)-len(LabelsSuffix)]
	}
	switch plain := stem + ".json"; {
	case tree.Exists(plain) && KindIn(tree, plain) != Analysis:
		return plain
	case tree.Exists(plain + ".gz"):
		return plain + ".gz"
	default:
		return cmp.Or(footageFor(tree, stem), plain)
	}
}

// Beside returns the path, without an ending, of the files that go with a movie.
func Beside(moviePath string) string { return filepath.Join(moviePath, "..", Stem(moviePath)) }

// LabelsBeside returns the path of a movie's labels file, or "" if it has none.
func LabelsBeside(moviePath string) string {
	if path := Beside(moviePath) + LabelsSuffix; Exists(path) {
		return path
	}
	return ""
}
