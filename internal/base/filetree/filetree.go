// Package filetree lets one piece of code read either the whole file system or only what lies below an [os.Root].
package filetree

import (
	"errors"
	"io/fs"
	"os"
)

// Tree is where paths are looked up. The zero value is the whole file system.
type Tree struct{ root *os.Root }

// Below returns the tree whose paths begin at a root. No path and no link leads out of it.
func Below(root *os.Root) Tree { return Tree{root} }

// Open is [os.Open] in the tree.
func (t Tree) Open(path string) (*os.File, error) {
	if t.root == nil {
		return os.Open(path)
	}
	return t.root.Open(path)
}

// Stat is [os.Stat] in the tree.
func (t Tree) Stat(path string) (fs.FileInfo, error) {
	if t.root == nil {
		return os.Stat(path)
	}
	return t.root.Stat(path)
}

// Lstat is [os.Lstat] in the tree.
func (t Tree) Lstat(path string) (fs.FileInfo, error) {
	if t.root == nil {
		return os.Lstat(path)
	}
	return t.root.Lstat(path)
}

// ReadDir is [os.ReadDir] in the tree.
func (t Tree) ReadDir(path string) ([]fs.DirEntry, error) {
	if t.root == nil {
		return os.ReadDir(path)
	}
	folder, err := t.root.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return fs.ReadDir(folder.FS(), ".")
}

// Exists reports whether there is a file or a folder at a path.
func (t Tree) Exists(path string) bool {
	_, err := t.Stat(path)
	return err == nil
}

// IsFolder reports whether there is a folder at a path.
func (t Tree) IsFolder(path string) bool {
	info, err := t.Stat(path)
	return err == nil && info.IsDir()
}

var errNotRegular = errors.New("this is not an ordinary file")

// OpenRegular is [Tree.Open] for a regular file only. Opening a pipe may never end, and a look into one would use it up.
func (t Tree) OpenRegular(path string) (*os.File, error) {
	if info, err := t.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	return t.Open(path)
}
