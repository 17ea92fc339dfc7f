package filetree

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// Shared is an open file as another program can reach it.
type Shared struct {
	// Path is what the program is to open.
	Path string
	// Inherited are the [os/exec.Cmd.ExtraFiles] that it must be given.
	Inherited []*os.File

	pinned *os.File
}

// Share lets one run of another program read a file that was opened in the tree. Below a root, the program reads that
// very file, whatever its name has come to lead to. The result must be closed when the run has ended.
func (t Tree) Share(file *os.File) (Shared, error) {
	switch {
	case t.root == nil:
		path, err := filepath.Abs(file.Name())
		return Shared{Path: path}, err
	case runtime.GOOS == "windows":
		return shareByName(file)
	}
	_, err := file.Seek(0, io.SeekStart) // on macOS the program shares the offset
	return Shared{Path: "/dev/fd/3", Inherited: []*os.File{file}}, err
}

// shareByName serves Windows, where a program inherits no descriptors, but a file that [os.Open] holds can be neither renamed nor replaced.
func shareByName(file *os.File) (Shared, error) {
	path, err := filepath.EvalSymlinks(file.Name())
	if err != nil {
		return Shared{}, err
	}
	pinned, err := os.Open(path)
	if err != nil {
		return Shared{}, err
	}
	opened, errOpened := file.Stat()
	named, errNamed := pinned.Stat()
	if errOpened != nil || errNamed != nil || !os.SameFile(opened, named) {
		pinned.Close()
		return Shared{}, errors.New("the file was replaced while it was being read")
	}
	return Shared{Path: path, pinned: pinned}, nil
}

// Close ends the sharing. The file itself stays open.
func (s Shared) Close() {
	if s.pinned != nil {
		s.pinned.Close()
	}
}
