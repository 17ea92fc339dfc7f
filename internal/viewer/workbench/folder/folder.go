// Package folder is the workbench's only way to files. It reaches nothing outside one folder, and replaces
// a file only if that still holds what the change was made from. Names are paths below the folder, with slashes.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/clips"
)

// Folder is safe for concurrent use.
type Folder struct {
	root *os.Root
	// writing spares the changes of one process from polling for the lock that all share.
	writing sync.Mutex
}

// Open opens a folder, which must be closed.
func Open(dir string) (*Folder, error) {
	whole, err := filepath.Abs(dir)
	if err == nil {
		whole, err = filepath.EvalSymlinks(whole)
	}
	if err != nil {
		return nil, clips.Located(dir, err)
	}
	if !clips.IsFolder(whole) {
		return nil, fmt.Errorf("%s: this is a file; name the folder that holds it", dir)
	}
	root, err := os.OpenRoot(whole)
	return &Folder{root: root}, clips.Located(dir, err)
}

// Close lets go of the folder.
func (f *Folder) Close() error { return f.root.Close() }

// Title is the folder's own name.
func (f *Folder) Title() string { return filepath.Base(f.root.Name()) }

// Tree lets other packages read the folder, and nothing outside it.
func (f *Folder) Tree() filetree.Tree { return filetree.Below(f.root) }

// Has reports whether a name is that of a file, or of a link that leads outside, which its reader will report.
func (f *Folder) Has(name string) bool {
	if _, err := f.root.Lstat(name); err != nil {
		return false
	}
	_, err := f.root.Stat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// Relative takes the folder's own path out of a message, or from before a name.
func (f *Folder) Relative(text string) string {
	return strings.ReplaceAll(text, strings.TrimSuffix(f.root.Name(), string(filepath.Separator))+string(filepath.Separator), "")
}

// Open opens a regular file.
func (f *Folder) Open(name string) (*os.File, error) {
	file, err := f.Tree().OpenRegular(name)
	return file, clips.Located(name, err)
}

// Read returns the content of a file of at most limit bytes. It is nil only if there is no such file.
func (f *Folder) Read(name string, limit int64) ([]byte, error) {
	file, err := f.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return bounded.ReadAll(name, file, limit)
}

// Stamp changes when a file is written. It is empty for one that cannot be reached.
func (f *Folder) Stamp(name string) string {
	info, err := f.root.Stat(name)
	if err != nil {
		return ""
	}
	return stampOf(info)
}

func stampOf(info fs.FileInfo) string { return fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano()) }

// Glob lists the names that fit a pattern, which is known to be valid.
func (f *Folder) Glob(pattern string) []string {
	names, _ := fs.Glob(f.root.FS(), pattern)
	return names
}

// File is one that [Folder.Scan] met.
type File struct {
	Name string
	// Stamp is empty for a link that is broken or leads outside.
	Stamp string
}

func isHidden(name string) bool { return name != "." && strings.HasPrefix(path.Base(name), ".") }

// Scan lists the files at any depth in order, but for hidden ones. It passes over what it cannot read.
func (f *Folder) Scan() (files []File) {
	fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := isHidden(name); {
		case err != nil:
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case entry.Type() == fs.ModeSymlink:
			files = append(files, File{name, f.Stamp(name)})
		default:
			if info, err := entry.Info(); err == nil {
				files = append(files, File{name, stampOf(info)})
			}
		}
		return nil
	})
	return files
}
